-- What only the Vulkan backend decides: its barriers, its pipelines and its memory.

local device = require "framegate.measure.device"
local fg = require "framegate"
local helpers = require "gfx_support"
local support = require "support"
local gfx, equal = fg.gfx, support.equal

local OPTIONS = { frames = 3, warmup = 1, size = { 16, 16 }, timer = "async" }

local function test(name, body)
  fg.test(name, function()
    if device.default_api() ~= "vulkan" then
      fg.skip "it needs --api vulkan"
    end
    body()
  end)
end

test("a barrier comes only where work depends on earlier work", function()
  fg.counter_group("barriers", { "vkCmdPipelineBarrier" })
  fg.counter_group("passes_begun", { "vkCmdBeginRendering" })
  local function count_in(state, buffer)
    gfx.dispatch { shader = state.count, groups = { 1 }, uniforms = { B = buffer } }
  end
  local function draw_to(state, target)
    gfx.pass({ target = target }, function()
      helpers.fill(state.flat, 1, 0)
    end)
  end
  -- Each with whether it sets a barrier, and whether it begins a pass.
  local steps = {
    {
      "write a",
      false,
      false,
      function(s)
        count_in(s, s.a)
      end,
    },
    {
      "write b",
      false,
      false,
      function(s)
        count_in(s, s.b)
      end,
    },
    {
      "write a again",
      true,
      false,
      function(s)
        count_in(s, s.a)
      end,
    },
    {
      "write b again",
      false,
      false,
      function(s)
        count_in(s, s.b)
      end,
    },
    {
      "update a part",
      false,
      false,
      function(s)
        s.c:update("abcd", { offset = 0 })
      end,
    },
    {
      "update the next",
      false,
      false,
      function(s)
        s.c:update("abcd", { offset = 4 })
      end,
    },
    {
      "update both",
      true,
      false,
      function(s)
        s.c:update("abcd", { offset = 2 })
      end,
    },
    {
      "draw",
      false,
      true,
      function(s)
        draw_to(s, s.target)
      end,
    },
    {
      "draw more",
      false,
      false,
      function(s)
        draw_to(s, s.target)
      end,
    },
    {
      "draw elsewhere",
      false,
      true,
      function(s)
        draw_to(s, nil)
      end,
    },
    {
      "sample",
      true,
      true,
      function(s)
        gfx.draw { shader = s.copy, uniforms = { t = s.texture } }
      end,
    },
    {
      "sample more",
      false,
      false,
      function(s)
        gfx.draw { shader = s.copy }
      end,
    },
    {
      "draw over the sampled",
      true,
      true,
      function(s)
        draw_to(s, s.target)
      end,
    },
  }
  local scene = fg.scene {
    setup = function()
      local target, texture = helpers.sheet(4, 4, "rgba8")
      return {
        a = gfx.buffer { size = 16 },
        b = gfx.buffer { size = 16 },
        c = gfx.buffer { size = 16 },
        target = target,
        texture = texture,
        flat = helpers.flat(),
        copy = helpers.painter("uniform sampler2D t;", "texture(t, uv)"),
        count = gfx.shader {
          compute = "layout(local_size_x = 1) in; buffer B { uint n; }; void main() { n++; }",
        },
      }
    end,
    frame = function(state)
      for _, step in ipairs(steps) do
        local _ <close> = fg.section(step[1])
        step[4](state)
      end
    end,
  }
  local run = fg.run(scene, OPTIONS)
  for _, step in ipairs(steps) do
    local name = step[1]
    local barriers, passes =
      run:stat(name, "barriers", "max"), run:stat(name, "passes_begun", "max")
    equal({ name, barriers > 0, passes > 0 }, { name, step[2], step[3] })
  end
end)

test("a frame that makes a pipeline says so", function()
  local function blending_from(first)
    return fg.scene {
      setup = helpers.flat,
      frame = function(shader, frame)
        gfx.draw { shader = shader }
        -- Depth, culling and the scissor need none.
        gfx.draw { shader = shader, depth = frame.index > 1 and "less" or nil, cull = "back" }
        fg.section("waits", gfx.wait)
        fg.section("blends", function()
          gfx.draw { shader = shader, blend = frame.index >= first and "add" or nil }
        end)
      end,
    }
  end
  local late = fg.run(blending_from(2), OPTIONS)
  equal(late:samples("frame", "shader_compiles"), { 0, 1, 0 })
  -- After the wait, the GPU's clock would be running.
  equal(late:samples("waits", "shader_compiles"), { 0, 1, 0 })

  local early = fg.run(blending_from(-math.huge), OPTIONS)
  equal(early:samples("frame", "shader_compiles"), { 0, 0, 0 })
end)

test("more buffers than a driver has allocations keep their own bytes", function()
  local function bytes_of(number)
    return string.pack("I4", number):rep(1 + number % 97)
  end
  local function setup()
    local buffers = {}
    for number = 1, 6000 do
      buffers[number] = gfx.buffer { data = bytes_of(number) }
      if number % 5 == 0 then
        buffers[number - 2]:release()
        buffers[number - 2] = nil
      end
    end
    for number = 1, 6000, 35 do
      equal(buffers[number]:read(), bytes_of(number))
    end
  end
  fg.run(fg.scene { setup = setup, frame = function() end }, OPTIONS)
end)

test("each draw has its own uniforms, however many a frame has", function()
  local DRAWS = 1500 -- with 2 KiB each, they take several chunks of scratch memory
  local scene = fg.scene {
    setup = function()
      local target, texture = helpers.sheet(DRAWS, 1)
      local shader = helpers.painter("uniform vec4 many[128];", "many[int(uv.y)].x")
      return { target = target, texture = texture, shader = shader }
    end,
    frame = function(state, frame)
      gfx.pass({ target = state.target }, function()
        for x = 1, DRAWS do
          local uniforms = { many = { x + frame.index, 0, 0, 0 } }
          gfx.draw { shader = state.shader, uniforms = uniforms, scissor = { x - 1, 0, 1, 1 } }
        end
      end)
    end,
    finish = function(state)
      local values = { string.unpack(("f"):rep(DRAWS), state.texture:read()) }
      for x = 1, DRAWS do
        equal(values[x], x + OPTIONS.frames + 0.0)
      end
    end,
  }
  fg.run(scene, OPTIONS)
end)
