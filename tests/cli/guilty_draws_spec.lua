-- What a failed --against says of draws and shaders. The changes are many times any noise.

local against = require "tests.cli.against_support"

local SHADERS = [[
local function setup() return { plain = tiny.setup(), water = gfx.shader { fragment = fg.file "water.frag" } } end
]]
local WATER = [[
uniform int steps;
out vec4 c;
void main() {
  c = gl_FragCoord;
  %s
}
]]
local LOOP = "for (int i = 0; i < steps; i++) c = sin(c);"

local function sides(frame, old_line, new_line)
  local test = 'fg.test("t", function() run(fg.scene { name = "s", setup = setup, frame = function(s, f) %s end }, '
    .. "{ frames = 4, against = {} }) end)"
  local folder = against.sides(SHADERS .. test:format(frame))
  folder:write("base/water.frag", WATER:format(old_line))
  folder:write("new/water.frag", WATER:format(new_line))
  return folder
end

local function named(found)
  local names = {}
  for at, change in ipairs(found.changes) do
    names[at] = change.change .. " " .. change.name
  end
  return table.concat(names, ", ")
end

describe("after a failure, --against", function()
  it("names the draw and the shader's line in every report, as text", function()
    local comment = " // <b>``` ]]> ##[error] \27[0m"
    local folder <close> = sides(
      [[work(s.plain, 1, "sky")
      fg.section("sea", function() paint(s.plain); gfx.draw { shader = s.water, label = "waves", uniforms = { steps = 200 } } end)]],
      "c += float(steps);",
      LOOP .. comment
    )
    local options =
      "--max-regression 200% --min-delta 1ms --html ../r.html --markdown ../r.md --junit ../r.xml"
    local tests, output = against.compare(folder, options, 1, "the draws of sea,", "water.frag:5")
    local found = tests.t.compared.s.draws
    assert.equal("grew waves", named(found))
    assert.matches("a_test.lua:%d+$", found.changes[1].source)
    assert.equal(1, #found.shaders)
    assert.matches(
      "\n-  c += float(steps);\n+  " .. LOOP .. comment,
      found.shaders[1].diff,
      1,
      true
    )
    assert.is_nil(output:find "\27" or output:find "##%[")

    assert.matches("<ins>+    5    for (int i = 0; i &lt; steps;", folder:read "r.html", 1, true)
    assert.matches("\n````diff\n@@ ", folder:read "r.md", 1, true)
    assert.matches("| grew | `waves` |", folder:read "r.md", 1, true)
    assert.matches("<failure.*&lt;b&gt;``` %]%]&gt;.*</failure>", folder:read "r.xml")
    -- It checks the schema as it reads.
    folder:expect("$FG report r.json --markdown again.md", 1)
    assert.equal(folder:read "r.md", folder:read "again.md")
  end)

  it("times the frame that regressed", function()
    local folder <close> = sides(
      [[fg.section("sea", function()
        paint(s.plain)
        if NEW and f.index == 3 then gfx.draw { shader = s.water, label = "splash", uniforms = { steps = 600 } } end
      end)]],
      LOOP,
      LOOP
    )
    local tests =
      against.compare(folder, "--max-regression 100% --min-delta 0.5ms", 1, "at frame 3")
    assert.equal("added splash", named(tests.t.compared.s.draws))
    assert.same({}, tests.t.compared.s.draws.shaders)
  end)

  it("finds the line of a shader that is a string in another file", function()
    local folder <close> = against.sides [[
      local function setup() return gfx.shader { fragment = require "glow" } end
      fg.test("t", function() run(scene("s", pick(1, 2), { setup = setup })) end)]]
    local module = "-- a comment\n\nreturn [[\n" .. WATER .. "]]"
    folder:write("base/glow.lua", module:format "")
    folder:write("new/glow.lua", module:format "c *= 0.5 + c;")
    against.compare(
      folder,
      against.ANY_TIME,
      1,
      "at glow.lua:8 (lines are numbered within the shader)"
    )
  end)

  it("keeps its verdict when the draws cannot be timed, and times none after a pass", function()
    -- Only the search for draws plays a frame more often than the run has frames.
    local folder <close> = against.sides [[
      local made = 0
      local function draws(f) made = made + 1; assert(made < 5, "no more"); return pick(1, 2) end
      fg.test("breaks", function() run(scene("s", draws)) end)
      fg.test("counts", function() run(scene("s", pick(1, 2))) end)
      fg.test("passes", function() run(scene("s", 1)) end)]]
    local tests = against.compare(folder, against.ANY_TIME, 1, "they could not be timed: ")
    assert.equal("failed", tests.breaks.status)
    assert.matches("no more", tests.breaks.compared.s.draws.problem)
    assert.matches("^added draw %d$", named(tests.counts.compared.s.draws))
    assert.is_nil(tests.passes.compared.s.draws)
  end)
end)
