local fg = require "framegate"
local support = require "support"
local gfx, equal = fg.gfx, support.equal

local OPTIONS = { frames = 3, warmup = 1, size = { 32, 32 } }
local GROUPS = {
  "draw_api",
  "upload_api",
  "texture_api",
  "wait_api",
  "shader_api",
  "wait_render",
  "wait_transfer",
}
local COUNTS = { "draw_calls", "dispatches", "triangles", "upload_bytes" }
local FLAT = "out vec4 color; void main() { color = vec4(1.0); }"
local PLACED = "in vec3 position; void main() { gl_Position = vec4(position, 1.0); }"

local function resources()
  return {
    flat = gfx.shader { fragment = FLAT },
    placed = gfx.shader { vertex = PLACED, fragment = FLAT },
    cube = gfx.mesh { shape = "cube" },
    buffer = gfx.buffer { size = 1000 },
    texture = gfx.texture { size = { 8, 4 } },
  }
end

-- Each kind of work, the groups that it lands in, and its counts.
local KINDS = {
  draw = {
    "draw_api",
    { 1, 0, 1, 0 },
    function(s)
      gfx.draw { shader = s.flat }
    end,
  },
  cubes = {
    "draw_api",
    { 1, 0, 60, 0 },
    function(s)
      gfx.draw { shader = s.placed, mesh = s.cube, instances = 5 }
    end,
  },
  strip = {
    "draw_api",
    { 1, 0, 4, 0 },
    function(s)
      gfx.draw { shader = s.flat, primitive = "triangle_strip", vertices = 6 }
    end,
  },
  points = {
    "draw_api",
    { 1, 0, 0, 0 },
    function(s)
      gfx.draw { shader = s.flat, primitive = "points", vertices = 6 }
    end,
  },
  clear = {
    "draw_api",
    { 0, 0, 0, 0 },
    function()
      gfx.pass { clear = true }
    end,
  },
  buffer = {
    "upload_api",
    { 0, 0, 0, 100 },
    function(s)
      s.buffer:update(("x"):rep(100))
    end,
  },
  zeros = {
    "",
    { 0, 0, 0, 0 },
    function()
      gfx.buffer({ size = 64 }):release()
    end,
  },
  texture = {
    "upload_api texture_api",
    { 0, 0, 0, 128 },
    function(s)
      s.texture:update(("x"):rep(128))
    end,
  },
  wait = { "wait_api wait_render", { 0, 0, 0, 0 }, gfx.wait },
  readback = {
    "wait_transfer",
    { 0, 0, 0, 0 },
    function(s)
      gfx.readback(s.texture)
    end,
  },
  nothing = { "", { 0, 0, 0, 0 }, function() end },
}

local mixed = fg.scene {
  setup = resources,
  frame = function(state)
    local _ <close> = fg.section "all"
    for name, kind in pairs(KINDS) do
      local _ <close> = fg.section(name)
      kind[3](state)
    end
  end,
}

local function stats_of(run, path, names)
  local values = {}
  for index, name in ipairs(names) do
    values[index] = run:stat(path, name, "max")
  end
  return values
end

for _, timer in ipairs { "async", "serial" } do
  fg.test("each kind of work lands in its own group and section alone, in " .. timer, function()
    local run = fg.run(mixed, { frames = 3, warmup = 1, size = { 32, 32 }, timer = timer })
    for name, kind in pairs(KINDS) do
      local busy = {}
      for index, time in ipairs(stats_of(run, "all/" .. name, GROUPS)) do
        busy[#busy + 1] = time > 0 and GROUPS[index] or nil
      end
      equal({ name, table.concat(busy, " ") }, { name, kind[1] })
      equal(stats_of(run, "all/" .. name, COUNTS), kind[2])
    end
    equal(stats_of(run, "frame", COUNTS), { 4, 0, 65, 228 })
    for _, group in ipairs(GROUPS) do
      equal(run:samples("frame", group), run:samples("all", group))
      assert(run:stat("frame", group, "sum") <= run:stat("frame", "cpu", "sum"))
    end
  end)
end

fg.test("an empty frame has no driver time, whatever the runner does around it", function()
  equal(
    stats_of(fg.run(fg.scene { frame = function() end }, OPTIONS), "frame", GROUPS),
    { 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0 }
  )
end)

fg.test("a script's own group times its calls, in later runs", function()
  local before = fg.run(mixed, OPTIONS)
  fg.counter_group("binds", { "glBindBuffer", "vkCmdCopyBuffer" })
  fg.counter_group("instanced", { "glDrawElementsInstanced", "vkCmdDrawIndexed" })
  local run = fg.run(mixed, OPTIONS)
  assert(run:stat("all/buffer", "binds") > 0)
  assert(run:stat("all/draw", "binds") == 0)
  equal(run:samples("frame", "instanced"), run:samples("all/cubes", "draw_api"))
  run:budget { frame = { binds = { p95 = "1s" } } }
  equal(
    select(2, before:has("frame", "binds")),
    "binds is unavailable: the group was defined after this run"
  )
  support.refuses('did you mean "glBindTexture"', fg.counter_group, "x", { "glBindTextur" })
  support.refuses("already names", fg.counter_group, "p95", { "glFlush" })
  support.refuses("has no calls", fg.counter_group, "x", {})
end)

fg.test(
  "shader runs are counted for each nested section",
  { requires = { "compute", "pipeline_statistics" } },
  function()
    local scene = fg.scene {
      setup = function()
        local state = resources()
        -- A driver may shade a vertex once for all instances, unless they differ.
        state.instanced = gfx.shader {
          vertex = [[void main() {
          gl_Position = vec4(vec2(gl_VertexID == 1, gl_VertexID == 2) * 4.0 - 1.0, gl_InstanceID * 0.1, 1.0);
        }]],
          fragment = FLAT,
        }
        state.count = gfx.shader {
          compute = "layout(local_size_x = 16) in; buffer B { uint n; }; void main() { atomicAdd(n, 1u); }",
        }
        return state
      end,
      frame = function(state, frame)
        local _ <close> = fg.section "outer"
        gfx.draw { shader = state.flat }
        fg.section("inner", function()
          gfx.draw { shader = state.instanced, scissor = { 0, 0, 64, 64 }, instances = 2 }
        end)
        fg.section("compute", function()
          gfx.dispatch {
            shader = state.count,
            groups = { frame.index, 2 },
            uniforms = { B = state.buffer },
          }
        end)
      end,
    }
    local run = fg.run(scene, { frames = 3, warmup = 1, size = { 128, 128 }, pipeline = true })
    equal(run:samples("outer/compute", "invocations"), { 32, 64, 96 })
    equal(run:samples("frame", "invocations"), { 32, 64, 96 })
    equal(run:samples("frame", "dispatches"), { 1, 1, 1 })
    equal({ run:stat("outer/inner", "vertices"), run:stat("outer", "vertices") }, { 6, 9 })
    equal(run:stat("outer/compute", "fragments"), 0)
    -- Drivers shade whole blocks along edges.
    assert(math.abs(run:stat("outer/inner", "fragments") / (2 * 64 * 64) - 1) < 0.1)
    assert(math.abs(run:stat("frame", "fragments") / (2 * 64 * 64 + 128 * 128) - 1) < 0.1)
    equal(
      select(2, fg.run(scene, OPTIONS):has("frame", "vertices")),
      "vertices is unavailable: the run needs pipeline = true"
    )
  end
)

fg.test("set-up and the first frame are apart from the measured frames", function()
  local function spin()
    local ends = os.clock() + 0.2
    repeat
    until os.clock() > ends
  end
  local first = true
  local function frame()
    first = first and spin()
  end
  local run = fg.run(fg.scene { setup = spin, frame = frame }, OPTIONS)
  assert(run.setup_time > 50)
  assert(run.first_frame_time > 50)
  assert(run:stat("frame", "frame_time") < 50)
end)

fg.test("a busy script loads the CPU, and a sleeping one does not", function()
  local function load_with(frame)
    return fg.run(fg.scene { frame = frame }, OPTIONS):stat("frame", "cpu_load")
  end
  local busy = load_with(function()
    for _ = 1, 3000000 do
      math.random()
    end
  end)
  assert(busy > 2 * load_with(function()
    assert(os.execute "sleep 0.05")
  end))
end)

fg.test("batching and virtualising show in the list's counts", function()
  local function counts(params)
    local run = fg.run(fg.scenes.list(params), { frames = 1, warmup = 1, size = { 320, 400 } })
    return run:stat("list", "draw_calls"), run:stat("list", "triangles")
  end
  local draws, triangles = counts { items = 100 }
  assert(counts { items = 100, batch = false } > 3 * draws)
  assert(select(2, counts { items = 100, virtualize = false }) > 5 * triangles)
  equal({ counts { items = 100000 } }, { draws, select(2, counts { items = 200000 }) })
end)

fg.test(
  "shader runs are refused if the extra frames differ from the measured ones",
  { requires = "pipeline_statistics" },
  function()
    local fading = fg.scene {
      setup = resources,
      frame = function(state)
        state.left = (state.left or 5) - 1
        gfx.draw { shader = state.flat, instances = math.max(0, state.left) }
      end,
    }
    local run = fg.run(fading, { frames = 4, warmup = 0, size = { 8, 8 }, pipeline = true })
    assert(select(2, run:has("frame", "vertices")):find "drew other things")
  end
)
