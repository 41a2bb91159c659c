-- Helpers for the tests of fg.gfx.

local fg = require "framegate"
local support = require "support"
local gfx = fg.gfx

-- `test` and `both_ways` end in a tail call, so that a test is listed at its own line.
local helpers = { COMPUTE = { requires = "compute" } }

--- Declares a test whose body runs in setup, where commands take effect at once.
function helpers.test(name, options, body)
  if not body then
    options, body = {}, options
  end
  return fg.test(name, options, function()
    support.in_setup(body)
  end)
end

--- Declares a test that runs twice: at once, then recorded in a frame and replayed.
--- `prepare` runs in setup, and returns the work and the check of its outcome.
function helpers.both_ways(name, options, prepare)
  if not prepare then
    options, prepare = {}, options
  end
  return fg.test(name, options, function()
    support.in_setup(function()
      local work, check = prepare()
      work()
      check()
    end)
    support.in_frame(function()
      return { prepare() }
    end, function(state)
      if not state.done then -- the runner may repeat a frame to check its timer
        state.done = true
        state[1]()
      end
    end, function(state)
      state[2]()
    end)
  end)
end

--- Asserts that `fn` raises an error that holds `words`, and starts with a line inside `fn`.
function helpers.refuses(words, fn)
  local raised, own = support.refuses(words, fn), debug.getinfo(fn, "S")
  local file, line = raised:match "^(.-):(%d+): "
  line = tonumber(line)
  assert(file == own.source:sub(2), "the wrong place: " .. raised)
  assert(line >= own.linedefined, "the wrong place: " .. raised)
  assert(line <= own.lastlinedefined, "the wrong place: " .. raised)
  return raised
end

--- Asserts that a string or a resource holds these numbers, each to within `tolerance`.
function helpers.holds(data, scalar, expected, tolerance)
  local actual = gfx.unpack(scalar, type(data) == "string" and data or data:read())
  local close = #actual == #expected
  for i, value in ipairs(expected) do
    close = close and math.abs(actual[i] - value) <= (tolerance or 0)
  end
  local shown = "got %s, expected %s"
  assert(close, shown:format(table.concat(actual, " "), table.concat(expected, " ")))
end

--- A fragment shader that writes `expression`.
function helpers.painter(declarations, expression, defines)
  local source = "%s\nin vec2 uv; out vec4 color; void main() { color = vec4(%s); }"
  return gfx.shader { fragment = source:format(declarations, expression), defines = defines }
end

--- A shader that writes the uniform `value` at depth `z`, from 0 to 1.
function helpers.flat()
  return gfx.shader {
    vertex = [[
      uniform float z;
      void main() {
        vec2 corner = vec2(gl_VertexID == 1, gl_VertexID == 2) * 4.0 - 1.0;
        gl_Position = vec4(corner, z * 2.0 - 1.0, 1.0);
      }
    ]],
    fragment = "uniform vec4 value; out vec4 color; void main() { color = value; }",
  }
end

function helpers.fill(shader, value, z)
  gfx.draw { shader = shader, uniforms = { value = { value, value, value, value }, z = z } }
end

--- A target and its texture, of one float for each pixel unless `format` says otherwise.
function helpers.sheet(width, height, format)
  local texture = gfx.texture { size = { width, height }, format = format or "r32f" }
  return gfx.target { color = texture }, texture
end

--- Draws one pixel, and gives its four floats as a string.
function helpers.evaluate(shader, uniforms)
  local target, texture = helpers.sheet(1, 1, "rgba32f")
  gfx.pass({ target = target }, function()
    gfx.draw { shader = shader, uniforms = uniforms }
  end)
  return texture:read()
end

return helpers
