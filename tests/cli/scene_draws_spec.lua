-- --draws for scenes, from the command line to the reports.

local cli = require "tests.cli.support"

local FILES = {
  ["glow.frag"] = "out vec4 color; void main() { color = vec4(1); }",
  ["scene.lua"] = [[
    local fg = require "framegate"
    return fg.scene {
      setup = function() return fg.gfx.shader { fragment = fg.file "glow.frag" } end,
      frame = function(shader)
        fg.section("few", function() fg.gfx.draw { shader = shader, label = "<b>halo" } end)
        fg.section("many", function()
          for _ = 1, 1001 do fg.gfx.draw { shader = shader, label = "spark" } end
        end)
      end,
    }]],
  ["a_test.lua"] = [[
    local fg = require "framegate"
    fg.test("t", function() fg.run(fg.scene { frame = function() end }, { frames = 1 }):draws() end)]],
}

describe("--draws", function()
  it("lists a scene's draws on the console, in the results and on the page", function()
    local folder <close> = cli.folder(FILES)
    local command =
      "$FG profile scene.lua --draws --frames 2 --size 8x8 --json r.json --html r.html"
    local output = folder:expect(command, 0, "draws by section")
    assert.matches("spark %(1001 draws%) +many .* 1,001 .* glow.frag +scene.lua:7", output)
    assert.matches("\n +many +1,001 .* x%d", output)
    local rows = folder:json("r.json").tests[1].runs[1].draws.rows
    assert.same({ 2, "<b>halo", "scene.lua:5" }, { #rows, rows[2].label, rows[2].source })
    folder:expect("cat r.html", 0, "&lt;b&gt;halo")
    folder:expect_valid "r.json"
    folder:expect("$FG report r.json --html again.html && cmp r.html again.html", 0)
  end)

  it("gives a CI service no command in a label or a section's name", function()
    local scene = FILES["scene.lua"]:gsub("<b>halo", "::error::x"):gsub("few", "##[error]y")
    local folder <close> = cli.folder { ["scene.lua"] = scene, ["glow.frag"] = FILES["glow.frag"] }
    local command = "$FG profile scene.lua --draws --frames 2 --size 8x8"
    local output = folder:expect(command, 0, "error::x", "error]y")
    assert.is_nil(output:find "\n%s*::" or output:find "##%[", output)
  end)

  it("is needed for run:draws, unless the run asks", function()
    local folder <close> = cli.folder(FILES)
    folder:expect("$FG test", 3, "the run needs draws = true")
    folder:expect("$FG test --draws", 0, "no draws or dispatches")
  end)
end)
