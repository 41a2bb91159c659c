-- `framegate explain`, on a scene whose sections have known costs.

local cli = require "tests.cli.support"

-- "mask" hides the left half from "shade", which draws three layers of arithmetic.
local SCENE = [=[
local fg = require "framegate"
local gfx = fg.gfx
local VERTEX = [[uniform float z; void main() {
  gl_Position = vec4(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0, z, 1.0); }]]
return fg.scene {
  name = "layers",
  setup = function()
    return {
      plain = gfx.shader { vertex = VERTEX, fragment = "out vec4 c; void main() { c = vec4(0.5); }" },
      heavy = gfx.shader { vertex = VERTEX, fragment = [[out vec4 c; void main() { c = gl_FragCoord;
        for (int i = 0; i < 60; i++) c = fract(sin(c * 3.7) + c.yzwx); c *= 0.2; }]] },
    }
  end,
  frame = function(state, frame)
    fg.section("mask", function()
      gfx.draw { shader = state.plain, depth = true, uniforms = { z = -0.5 }, scissor = { 0, 0, frame.width // 2, frame.height } }
    end)
    fg.section("<b>shade", function()
      for _ = 1, 3 do
        gfx.draw { shader = state.heavy, label = "<i>layer", blend = "add", depth = { test = "less", write = false }, uniforms = { z = 0 } }
      end
    end)
    fg.section("empty", function() end)
  end,
}
]=]

-- "use" covers the picture if "size" has written its texture, and otherwise half of it.
local GROWING = [=[
local fg = require "framegate"
local gfx = fg.gfx
return fg.scene {
  setup = function()
    local size = gfx.texture { size = { 256, 256 } }
    return {
      size = size,
      target = gfx.target { color = size },
      white = gfx.shader { fragment = "out vec4 c; void main() { c = vec4(1.0); }" },
      grown = gfx.shader { fragment = "out vec4 c; void main() { c = vec4(1.0); }", vertex = [[
        uniform sampler2D size; void main() { float far = 1.0 + 2.0 * texelFetch(size, ivec2(9), 0).r;
        gl_Position = vec4(gl_VertexID == 1 ? far : -1.0, gl_VertexID == 2 ? far : -1.0, 0.0, 1.0); }]] },
    }
  end,
  frame = function(state)
    fg.section("size", function()
      gfx.pass({ target = state.target }, function() gfx.draw { shader = state.white, instances = 50, blend = "add" } end)
    end)
    fg.section("use", function() gfx.draw { shader = state.grown, uniforms = { size = state.size } } end)
  end,
}
]=]

local EXPLAIN = "$FG explain scene.lua --size 128x128 --frames 2 --warmup 1 --compare-time 10 "

local function by_kind(explanation)
  local found = {}
  for _, experiment in ipairs(explanation.experiments) do
    found[experiment.kind] = experiment
  end
  return found
end

describe("framegate explain", function()
  it("names the bound of the costly section, in every report", function()
    local folder <close> = cli.folder { ["scene.lua"] = SCENE }
    local output =
      folder:expect(EXPLAIN .. "--json r.json --html r.html", 0, "<i>layer", "scene.lua:20")
    assert.matches("<b>shade: [^\n]*\n  bound by shading", output)
    assert.matches("tiny_textures +%- +nothing to change", output)

    local explanation = folder:json("r.json").tests[1].explanations[1]
    local flat = by_kind(explanation).flat_shader
    assert.is_true(flat.rounds >= 9 and flat.saves.interval[1] > 50)
    assert.is_true(
      flat.saves.interval[1] <= flat.saves.percent and flat.saves.percent <= flat.saves.interval[2]
    )
    assert.same(
      { 3, 3, 50 },
      { explanation.overdraw.max, explanation.overdraw.mean, explanation.overdraw.covered }
    )
    folder:expect_valid "r.json"

    local page = folder:read "r.html"
    assert.matches("data:image/png;base64,", page, 1, true)
    assert.matches('<b>3–4</b><div class="note">50%', page, 1, true)
    assert.matches("<h1>explain scene.lua</h1>", page, 1, true)
    assert.not_matches(">PASS<", page)
    assert.is_nil(page:find "<b>shade" or page:find "<i>layer")
    folder:expect("$FG report r.json --html again.html && grep -q 'bound by shading' again.html", 0)
  end)

  it("notes what an experiment changes in a later section", function()
    local folder <close> = cli.folder { ["scene.lua"] = GROWING }
    folder:expect(
      EXPLAIN .. "--compare-time 1 --section size --json r.json",
      0,
      "skip also changes other sections: use"
    )
    local skip = by_kind(folder:json("r.json").tests[1].explanations[1]).skip
    local fragments = skip.side_effects[#skip.side_effects]
    assert.same({ "frame/use", "fragments" }, { fragments.path, fragments.metric })
    assert.near(0.5, fragments.new / fragments.base, 0.1)
  end)

  it("explains a program's section", function()
    local folder <close> = cli.folder()
    local program = cli.quote(cli.framegate:match "(.*)/" .. "/tests/programs/layers")
    local options = "--section stripes --frames 2 --warmup 1 --compare-time 1 --json r.json"
    folder:expect(("$FG explain %s -- %s"):format(options, program), 0, "looping")
    local explanation = folder:json("r.json").tests[1].explanations[1]
    assert.equal("shading", explanation.bound or "shading", explanation.reason)
    assert.is_true(by_kind(explanation).flat_shader.saves.percent > 50)
    assert.same({ 1, 50 }, { explanation.overdraw.max, explanation.overdraw.covered })
  end)

  it("says why it cannot tell, and refuses what it cannot do", function()
    local folder <close> = cli.folder { ["scene.lua"] = SCENE }
    folder:expect(EXPLAIN .. "--section empty", 0, "cannot tell what bounds it: it has no draws")
    folder:expect(
      EXPLAIN .. "--section masks",
      2,
      'no section matches "masks"; did you mean "mask"?'
    )
    folder:expect("$FG explain --frames all -- true", 2, "give it a number")
  end)
end)
