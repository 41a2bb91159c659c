-- Indirect draws and dispatches, by the pixels and the counts that they leave.

local fg = require "framegate"
local helpers = require "gfx_support"
local support = require "support"
local gfx, equal = fg.gfx, support.equal
local test, both_ways, holds, refuses =
  helpers.test, helpers.both_ways, helpers.holds, helpers.refuses

local INDIRECT, COUNTED = { requires = "indirect" }, { requires = "indirect_count" }
local NUMBERED = { requires = "indirect_instance_id" }

local function words(values)
  return gfx.buffer { data = gfx.pack("u32", values) }
end

--- Gives a function that draws points into a row of 4 pixels, and the row. Vertex n is at pixel n.
--- Each instance adds its `weight`: 1, 10, 100.
local function row(indices, value)
  local target, texture = helpers.sheet(4, 1)
  local shader = gfx.shader {
    vertex = ([[
      in float x, weight;
      flat out float value;
      void main() {
        gl_Position = vec4((x + 0.5) / 2.0 - 1.0, 0.0, 0.0, 1.0);
        gl_PointSize = 1.0;
        value = %s;
      }
    ]]):format(value or "weight"),
    fragment = "flat in float value; out vec4 color; void main() { color = vec4(value); }",
  }
  local mesh = gfx.mesh {
    attributes = {
      x = { data = { 0, 1, 2, 3 }, components = 1 },
      weight = { data = { 1, 10, 100 }, components = 1, per_instance = true },
    },
    indices = indices,
    primitive = "points",
  }
  return function(indirect)
    gfx.pass({ target = target }, function()
      gfx.draw { shader = shader, mesh = mesh, blend = "add", indirect = indirect }
    end)
  end,
    texture
end

--- Gives a function that has a compute shader write `values` to the start of a buffer.
local function writer(buffer)
  local shader = gfx.shader {
    compute = [[
      layout(local_size_x = 8) in;
      uniform uint values[8];
      layout(std430) buffer Out { uint words[]; };
      void main() { words[gl_LocalInvocationIndex] = values[gl_LocalInvocationIndex]; }
    ]],
  }
  return function(values)
    gfx.dispatch { shader = shader, groups = 1, uniforms = { Out = buffer, values = values } }
  end
end

both_ways("an indirect draw takes its range and instances from a buffer", INDIRECT, function()
  local draw, texture = row()
  local arguments = words { 2, 2, 1, 0, 4, 1, 0, 0 }
  return function()
    draw(arguments)
    draw { buffer = arguments, count = 0 }
  end, function()
    holds(texture, "f32", { 0, 11, 11, 0 })
  end
end)

both_ways("a multi-draw has an offset, a stride and first instances", INDIRECT, function()
  local draw, texture = row()
  local arguments = words { 99, 1, 1, 0, 2, 99, 2, 2, 2, 1, 99, 4, 0, 0, 0 }
  return function()
    draw { buffer = arguments, offset = 4, stride = 20, count = 3 }
  end, function()
    holds(texture, "f32", { 100, 0, 110, 110 })
  end
end)

both_ways("with indices, each draw has a first index and a first vertex", INDIRECT, function()
  local draw, texture = row { 0, 0, 1 }
  local arguments = words { 2, 1, 0, 0, 0, 1, 1, 2, 2, 1 }
  return function()
    draw { buffer = arguments, count = 2 }
  end, function()
    holds(texture, "f32", { 2, 0, 0, 10 })
  end
end)

test("gl_InstanceID counts from 0 whatever the first instance is", NUMBERED, function()
  local draw, texture = row(nil, "float(gl_InstanceID) + 0.5")
  draw(words { 1, 2, 0, 1 })
  holds(texture, "f32", { 2, 0, 0, 0 })
end)

both_ways("draws see the arguments that compute wrote just before each", INDIRECT, function()
  local draw, texture = row()
  local arguments = gfx.buffer { size = 32 }
  local write = writer(arguments)
  return function()
    write { 1, 1, 0, 0 }
    draw(arguments)
    write { 1, 3, 2, 0 }
    draw(arguments)
    arguments:update(gfx.pack("u32", { 1, 2, 3, 0 }))
    draw(arguments)
  end, function()
    holds(texture, "f32", { 1, 0, 111, 11 })
  end
end)

for _, indices in ipairs { false, { 0, 1, 2, 3 } } do
  local name = "the GPU can write the count of draws, "
    .. (indices and "with" or "without")
    .. " indices"
  both_ways(name, COUNTED, function()
    local draw, texture = row(indices or nil)
    local arguments = words { 1, 1, 0, 0, 0, 1, 1, 1, 0, 0, 1, 1, 2, 0, 0, 1, 1, 3, 0, 0 }
    local counts = gfx.buffer { size = 32 }
    local write = writer(counts)
    return function()
      write { 0, 3, 9 }
      draw { buffer = arguments, stride = 20, count_buffer = counts }
      draw { buffer = arguments, stride = 20, count_buffer = counts, count_offset = 4 }
      draw { buffer = arguments, stride = 20, count_buffer = counts, count_offset = 8, count = 2 }
    end, function()
      holds(texture, "f32", { 2, 2, 1, 0 })
    end
  end)
end

both_ways("a dispatch takes the groups that another wrote", INDIRECT, function()
  local arguments, total = gfx.buffer { size = 32 }, gfx.buffer { size = 4 }
  local write = writer(arguments)
  local count = gfx.shader {
    compute = [[
      layout(local_size_x = 1) in;
      layout(std430) buffer Total { uint total; };
      void main() { atomicAdd(total, 1u); }
    ]],
  }
  return function()
    write { 2, 3, 4, 100, 1, 1 }
    gfx.dispatch { shader = count, indirect = arguments, uniforms = { Total = total } }
    gfx.dispatch { shader = count, indirect = { buffer = arguments, offset = 12 } }
  end, function()
    holds(total, "u32", { 124 })
  end
end)

fg.test("an indirect call counts once, and its triangles are unavailable", INDIRECT, function()
  local scene = fg.scene {
    setup = function()
      return { shader = helpers.painter("", "1"), arguments = words { 3, 2, 0, 0, 3, 1, 0, 0 } }
    end,
    frame = function(state)
      fg.section("indirect", function()
        gfx.draw { shader = state.shader, indirect = { buffer = state.arguments, count = 2 } }
      end)
      fg.section("direct", function()
        gfx.draw { shader = state.shader }
      end)
    end,
  }
  local run =
    fg.run(scene, { frames = 2, warmup = 0, size = { 4, 4 }, draws = true, pipeline = true })
  equal({ run:stat("indirect", "draw_calls"), run:stat("direct", "triangles") }, { 1, 1 })
  assert(not run:has("frame", "triangles"))
  assert(select(2, run:has("indirect", "triangles")):find "the GPU decides")
  equal(
    { run:draws("indirect")[1].triangles == nil, run:draws("direct")[1].triangles },
    { true, 1 }
  )
  -- Not vertices, which a driver may shade once for all three triangles.
  if run:has("indirect", "fragments") then
    equal(run:stat("indirect", "fragments"), 3 * run:stat("direct", "fragments"))
  end
end)

test("arguments outside their buffer are refused", INDIRECT, function()
  local draw, arguments = row(), gfx.buffer { size = 32, label = "a" }
  for expected, indirect in pairs {
    ["(a) of 32 bytes has room for 2, not 3"] = { buffer = arguments, count = 3 },
    ["from offset 20 the buffer (a) of 32 bytes has room for 0"] = {
      buffer = arguments,
      offset = 20,
    },
    ["from offset 400"] = { buffer = arguments, offset = 400 },
    ["offset must be a multiple of 4 bytes, not 2"] = { buffer = arguments, offset = 2 },
    ["stride must be a multiple of 4 bytes, not 18"] = { buffer = arguments, stride = 18 },
    ["stride of 12 is too short"] = { buffer = arguments, stride = 12 },
    ["count_offset needs a count_buffer"] = { buffer = arguments, count_offset = 4 },
    ["buffer is missing"] = { count = 1 },
    ["indirect must be a buffer"] = 4,
  } do
    support.refuses(expected, draw, indirect)
  end
  support.refuses("a draw with indices takes 20 bytes", row { 0 }, gfx.buffer { size = 16 })
  refuses("takes its instances from the buffer", function()
    gfx.draw { shader = helpers.flat(), indirect = arguments, instances = 2 }
  end)
  local shader = gfx.shader { compute = "layout(local_size_x = 1) in; void main() {}" }
  refuses("takes its groups from the buffer", function()
    gfx.dispatch { shader = shader, indirect = arguments, groups = 1 }
  end)
  refuses("a dispatch takes 12 bytes", function()
    gfx.dispatch { shader = shader, indirect = { buffer = arguments, offset = 24 } }
  end)
end)

test("a count outside its buffer is refused", COUNTED, function()
  local buffer = gfx.buffer { size = 18 }
  local indirect = { buffer = buffer, count_buffer = buffer, count_offset = 16 }
  support.refuses("a count at offset 16 is out of range", (row()), indirect)
end)
