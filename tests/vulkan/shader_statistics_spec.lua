-- Shader statistics, from the RADV that is installed.

local against = require "tests.cli.against_support"
local cli = require "tests.cli.support"
local support = require "tests.vulkan.support"

local CRASHING = "FRAMEGATE_RADV=" .. cli.quote(support.programs .. "/libvulkan_crashing_radv.so")

-- "sum" dispatches with a local array of `length` floats, "paint" draws, and "idle" does neither.
local SCENE = [=[
local SUM = [[
  layout(local_size_x = 64) in;
  layout(std430) buffer Data { float values[]; };
  void main() {
    float history[N];
    for (int i = 0; i < N; i++) history[i] = sin(values[gl_LocalInvocationIndex + i]);
    values[gl_LocalInvocationIndex] = history[int(values[0]) & 3];
  }]]
local function summing(length)
  return fg.scene { name = "sums", setup = function()
    return { paint = tiny.setup(), data = gfx.buffer { size = 4096 }, sum = gfx.shader { label = "history", defines = { N = length }, compute = SUM } }
  end, frame = function(s)
    fg.section("work", function()
      fg.section("sum", function() gfx.dispatch { shader = s.sum, groups = { 1 }, uniforms = { Data = s.data } } end)
    end)
    fg.section("paint", function() paint(s.paint) end)
    fg.section("idle", function() end)
  end }
end
quick.compile_for = "navi21"
]=]

local function with_test(body)
  return cli.with_test(SCENE .. ('fg.test("t", function() %s end)'):format(body))
end

local function figure(run, path, metric)
  for _, section in ipairs(run.sections) do
    if section.path == path then
      return (section.metrics["shader_" .. metric] or {}).max
    end
  end
  error("no section " .. path)
end

local function runs_of(folder, prefix, options, status, ...)
  folder:expect(("%s $FG test --json r.json %s"):format(prefix, options), status, ...)
  return folder:json("r.json").tests[1].runs
end

describe("shader statistics of a scene", function()
  it("fail the example when its local array grows", function()
    local folder <close> = cli.folder()
    local command = "$FG test " .. cli.quote(cli.root .. "/scripts/examples/occupancy_test.lua")
    folder:expect(command, 0, "1 passed")
    local output =
      folder:expect(command .. " --set window=63", 1, "the shader: median.comp (compute)")
    assert.matches("shader_waves min +%d+ +< +16", output)
    assert.matches("shader_scratch max .* > +0 B", folder:expect(command .. " --set window=95", 1))
  end)

  it("give each section the worst of its shaders, whatever the API and the environment", function()
    local folder <close> = with_test [[
      fg.run(summing(4), quick):budget { ["**"] = { shader_waves = 32, shader_scratch = 0 } }
      local run = fg.run(summing(60), quick)
      assert(not run:has("idle", "shader_waves") and run:stat("idle", "shader_registers") == 0)
      fg.run(summing(96), quick)]]
    local small, large, spilling = table.unpack(runs_of(folder, "", "", 0))
    assert(figure(large, "frame/work/sum", "registers") > 60)
    assert(figure(large, "frame/work/sum", "waves") <= figure(small, "frame/work/sum", "waves") / 2)
    assert.equal(96 * 4 * 64, figure(spilling, "frame", "scratch"))
    assert.equal(0, figure(spilling, "frame/paint", "scratch"))
    for _, metric in ipairs { "registers", "waves" } do
      assert.equal(figure(large, "frame/work/sum", metric), figure(large, "frame", metric))
      assert.equal(figure(small, "frame/paint", metric), figure(large, "frame/paint", metric))
    end
    assert.matches("^Mesa %d", large.shader_statistics.compiler)
    local again = runs_of(folder, "RADV_PERFTEST=cswave32 XDG_RUNTIME_DIR=$PWD", "--api vulkan", 0)
    assert.same(large.shader_statistics, again[2].shader_statistics)
    folder:expect("$FG report r.json --html r.html && grep -c 'shaders for navi21 by' r.html", 0)
  end)

  it("follow the target, the mask and the vertex format, and outlive a shader", function()
    local folder <close> = with_test [=[
      fg.run(fg.scene { setup = function()
        local function target(format) return gfx.target { color = gfx.texture { size = { 8, 8 }, format = format } } end
        local function mesh(type, size) return gfx.mesh { attributes = { p = { type = type, components = type == "u8" and 3 or 4, data = ("\0"):rep(3 * size), normalized = type == "u8" or nil } } } end
        return { one = target "r32f", four = target "rgba32f", floats = mesh("f32", 16), bytes = mesh("u8", 3),
          shader = gfx.shader { vertex = "in vec4 p; void main() { gl_Position = p; }", fragment = "out vec4 c; void main() { c = sin(gl_FragCoord * 3.0); }" } }
      end, frame = function(s, f)
        local function draw(name, target, mesh, mask)
          fg.section(name, function() gfx.pass({ target = target }, function() gfx.draw { shader = s.shader, mesh = mesh, color_mask = mask } end) end)
        end
        draw("four", s.four, s.floats)
        draw("one", s.one, s.floats)
        draw("masked", s.four, s.floats, false)
        draw("bytes", s.four, s.bytes)
        if f.index == 4 then s.shader:release() end
      end }, quick)]=]
    local fragments, vertices = {}, {}
    for _, row in ipairs(runs_of(folder, "", "", 0)[1].shader_statistics.rows) do
      for _, path in ipairs(row.sections) do
        (row.stage == "fragment" and fragments or vertices)[path] = row.figures.shader_instructions
      end
    end
    assert(fragments["frame/one"] < fragments["frame/four"])
    assert(fragments["frame/masked"] < fragments["frame/four"])
    assert.equal(fragments["frame/four"], fragments["frame/bytes"])
    assert.not_equal(vertices["frame/four"], vertices["frame/bytes"])
  end)

  it("are unavailable where the compiler crashes, and nowhere else", function()
    local folder <close> = with_test [[
      local run = fg.run(summing(4), quick)
      run:budget { ["**"] = { shader_registers = 256 } }]]
    local run =
      runs_of(folder, CRASHING, "", 3, "history was not compiled: the compiler crashed")[1]
    assert.is_nil(figure(run, "frame", "registers"))
    assert.is_nil(figure(run, "frame/work", "instructions"))
    assert(figure(run, "frame/paint", "registers") > 0)
    assert.equal("Mock confined", run.shader_statistics.compiler)
  end)

  it("say what to install, and which chips there are", function()
    local folder <close> = with_test "fg.run(tiny, quick):budget { frame = { shader_scratch = 0 } }"
    folder:expect("FRAMEGATE_RADV=./absent.so $FG test", 3, "install mesa-vulkan-drivers")
    folder:expect("$FG test --compile-for navi99", 2, "navi21", "vangogh")
    folder:expect("$FG shaders list", 2, "needs --compile-for")
    folder:write("a_test.lua", (folder:read("a_test.lua"):gsub('"navi21"', "nil")))
    folder:expect("$FG test", 3, "the run needs compile_for")
  end)

  it("are listed for a file, for fg.world and for fg.canvas", function()
    local folder <close> =
      cli.folder { ["glow.frag"] = "out vec4 c; void main() { c = sin(gl_FragCoord); }" }
    local command = "$FG shaders --size 32x32 --frames 1 --compile-for "
    assert.matches(
      "glow.frag +fragment +%d+ +0 B",
      folder:expect(command .. "polaris10 glow.frag", 0)
    )
    assert.matches(
      "world surface #%d +vertex +%d+ .- geometry",
      folder:expect(command .. "gfx1100 shadow_lights", 0)
    )
    assert.matches("canvas.- fragment +%d+ ", folder:expect(command .. "vangogh list", 0))
  end)

  it("go into a budget file and a suggestion, with waves as the least", function()
    local folder <close> =
      with_test 'fg.run(summing(tonumber(os.getenv "N")), quick):budget(fg.file "b.lua")'
    folder:expect("N=4 $FG test --update-budgets", 0)
    local written = folder:read "b.lua"
    assert.matches('"t: sums, for navi21"', written, 1, true)
    assert.matches("shader_scratch = 0, shader_instructions = %d+, shader_waves = 32", written)
    folder:write("b.lua", (written:gsub('"[%d.]+ms"', '"100s"')))
    folder:expect("N=4 $FG test", 0)
    assert.matches("work/sum +shader_waves min +%d+ +< +32", folder:expect("N=60 $FG test", 1))
    folder:write("a.frag", "out vec4 c; void main() { c = vec4(1); }")
    local suggest =
      "$FG profile a.frag --suggest --size 8x8 --frames 1 --warmup 0 --compile-for navi21"
    folder:expect(suggest, 0, "shader_waves = 32", 'compile_for = "navi21"')
  end)

  it("are one series only for one chip and one compiler", function()
    local folder <close> = with_test "fg.run(summing(4), quick)"
    folder:expect("$FG test --record s.db --json a.json && $FG test --record s.db", 0)
    folder:expect("$FG test --record s.db --compile-for vega10 --json b.json", 0)
    folder:expect(CRASHING .. " $FG test --record s.db", 0)
    local function series(metric)
      local output = folder:expect("$FG history s.db paint --metric " .. metric, 0)
      return select(2, output:gsub("paint  " .. metric, "")), output
    end
    local count, output = series "shader_waves"
    assert.equal(3, count, output)
    assert.matches("shader_waves min.*compiled for vega10 by Mesa", output)
    assert.equal(1, (series "draw_calls"))
    assert.matches("shaders were not compared", (folder:shell "$FG report b.json --against a.json"))
    local gated = " --against a.json --gate shader_waves --min-delta 9s"
    folder:expect("$FG report b.json" .. gated .. " | grep 'checks: shaders were not'", 0)
    folder:expect("$FG report a.json" .. gated .. " | grep 'frame shader_waves .* within'", 0)
  end)
end)

describe("shader statistics under --against", function()
  local function sides(base, new, limits)
    local test = "quick.frames = 1; quick.against = %s; if not NEW then quick.compile_for = nil end\n"
      .. 'fg.test("t", function() fg.run(summing(NEW and %d or %d), quick) end)'
    return against.sides(test:format(limits, new, base), cli.PRELUDE .. SCENE)
  end

  it("name the shader, and fail by --gate on fewer waves", function()
    local folder <close> = sides(4, 60)
    local options = against.ANY_TIME .. "--gate shader_waves=+10%"
    local tests, output = against.compare(folder, options, 1, "history (compute) changed on navi21")
    assert.matches("registers %d+ to %d+, instructions %d+ to %d+, waves 32 to %d+", output)
    local comparison = tests.t.compared.sums
    local row = against.row(comparison, "frame/work/sum", "shader_waves")
    assert.same({ "regressed", 32, -10 }, { row.verdict, row.base, row.limit })
    assert.is_nil(against.row(comparison, "frame/paint", "shader_waves"))
    assert.equal(1, #comparison.shaders.rows)
  end)

  -- One section dispatches a shader for each length. They have labels if they are given by name.
  -- A word in place of a length gives an unrelated shader.
  local function beside(base, new)
    local test = [[
      quick.frames = 1
      local OTHER = "layout(local_size_x = 1) in; buffer Data { uint n; }; void main() { atomicAdd(n, 1u); }"
      local lengths = NEW and %s or %s
      fg.test("t", function() fg.run(fg.scene { name = "sums", setup = function()
        local s = { data = gfx.buffer { size = 4096 } }
        for key, length in pairs(lengths) do
          table.insert(s, gfx.shader { label = not tonumber(key) and key or nil, defines = { N = length }, compute = tonumber(length) and SUM or OTHER })
        end
        return s
      end, frame = function(s)
        local _ <close> = fg.section "work"
        for _, sum in ipairs(s) do gfx.dispatch { shader = sum, groups = { 1 }, uniforms = { Data = s.data } } end
      end }, quick) end)]]
    return against.sides(test:format(new, base), cli.PRELUDE .. SCENE)
  end
  local NO_FEWER_WAVES = against.ANY_TIME .. "--gate shader_waves=+0%"

  it("fail a light shader that loses waves beside a heavier one", function()
    local folder <close> = beside("{ light = 4, heavy = 60 }", "{ light = 50, heavy = 60 }")
    local tests = against.compare(folder, NO_FEWER_WAVES, 1, "the shader: light (compute)")
    local row = against.row(tests.t.compared.sums, "frame/work", "shader_waves")
    assert.same({ "regressed", 32 }, { row.verdict, row.base })
  end)

  it("pass a new shader that shifts the numbers of the others", function()
    local folder <close> = beside("{ 4, 60 }", "{ 50, 4, 60 }")
    against.compare(folder, NO_FEWER_WAVES, 0)
  end)

  it("fail an unlabelled shader that loses waves, though another gains as many", function()
    local folder <close> = beside("{ 4, 60 }", "{ 50, 8 }")
    local tests = against.compare(folder, NO_FEWER_WAVES, 1, "the shader: shader 1 (compute)")
    assert.equal(32, against.row(tests.t.compared.sums, "frame/work", "shader_waves").base)
  end)

  it("pass unlabelled shaders that are only made in another order", function()
    local folder <close> = beside("{ 4, 60 }", "{ 60, 4 }")
    against.compare(folder, NO_FEWER_WAVES, 0)
  end)

  it("follow an edited shader whose number a new one has taken", function()
    local folder <close> = beside("{ 4, 60 }", "{ 'other', 50, 8 }")
    against.compare(folder, NO_FEWER_WAVES, 1, "the shader: shader 2 (compute)")
    local harmless <close> = beside("{ 4, 60 }", "{ 'other', 8, 58 }")
    against.compare(harmless, NO_FEWER_WAVES, 0)
  end)

  it("pass more waves and fewer registers", function()
    local folder <close> =
      sides(60, 4, '{ ["**"] = { shader_waves = "+0%", shader_registers = "+0%" } }')
    local tests = against.compare(folder, against.ANY_TIME, 0)
    local row = against.row(tests.t.compared.sums, "frame/work", "shader_waves")
    assert.same({ "within", 32 }, { row.verdict, row.new })
  end)
end)

describe("shader statistics of a program", function()
  local OPTIONS = '{ frames = 2, warmup = 1, compile_for = "navi21" }'
  local function run(words)
    return ("fg.run(%s, %s)"):format(support.program(words), OPTIONS)
  end

  it("follow its constants, its entry points, its labels and its libraries", function()
    local folder <close> = support.tests {
      constants = run "specialized 20 96",
      libraries = run "varied 20",
      passes = run "labelled passes 20 plain light",
      secondary = run "labelled secondary 20 light",
    }
    local tests = support.results(folder, 0, support.LAVAPIPE .. " " .. support.VALIDATION)
    assert.equal("", folder:read "said")
    local constants = tests.constants.runs[1]
    assert.equal(0, figure(constants, "frame/short", "scratch"))
    assert.equal(96 * 4 * 64, figure(constants, "frame/long", "scratch"))
    assert.equal("history", constants.shader_statistics.rows[2].shader)
    local whole = figure(tests.libraries.runs[1], "frame/static", "instructions")
    assert(whole > 0)
    assert.equal(whole, figure(tests.libraries.runs[1], "frame/linked", "instructions"))
    assert.equal(whole, figure(tests.passes.runs[1], "frame/pass 2", "instructions"))
    assert.equal(whole, figure(tests.secondary.runs[1], "frame/four", "instructions"))
  end)

  it("are compared with another build's", function()
    local compare = 'fg.compare(%s, %s, %s):budget { long = { shader_scratch = "+0%%" } }'
    local base, new = support.program "specialized 99 4", support.program "specialized 99 96"
    local folder <close> = support.tests { t = compare:format(base, new, OPTIONS) }
    local _, output = support.results(folder, 1)
    assert.matches("history %(compute%) changed on navi21: .*scratch 0 B to 24", output)
  end)
end)
