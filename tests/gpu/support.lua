-- Helpers for the tests that run on a real driver.

local fg = require "framegate"
local gfx = fg.gfx

local support = {}

support.QUICK = { frames = 1, warmup = 0, size = { 16, 16 } }

local function run_one_frame(scene)
  local run = fg.run(fg.scene(scene), support.QUICK)
  assert(run:has("frame", "cpu"))
  return run
end

--- Runs `fn` as a scene's setup, where commands take effect at once.
function support.in_setup(fn)
  return run_one_frame { setup = fn, frame = function() end }
end

--- Runs one frame of `frame(state, frame)`.
function support.in_frame(setup, frame, finish)
  return run_one_frame { setup = setup, frame = frame, finish = finish }
end

--- Work that takes milliseconds in software drowns in a GPU's latency and its timer's error. This
--- calls `measure(scale)` with 1, 2, 4 and so on up to `most`, until the section takes `ms`.
function support.grow_until(path, ms, most, measure)
  local scale, run = 1, measure(1)
  while scale < most and run:stat(path, "gpu", "min") < ms do
    scale = 2 * scale
    run = measure(scale)
  end
  return scale, run
end

--- A target with colour and depth, and a function that reads it as pixel(x, y) from the top left.
function support.surface(width, height)
  local color = gfx.texture { size = { width, height } }
  local depth = gfx.texture { size = { width, height }, format = "depth24" }
  local function read()
    local bytes = color:read()
    return function(x, y)
      local at = ((height - 1 - y) * width + x) * 4 + 1
      return bytes:byte(at, at + 3)
    end,
      bytes
  end
  return gfx.target { color = color, depth = depth }, read
end

local function show(value)
  if type(value) == "string" then
    return ("%q"):format(value)
  elseif math.type(value) == "float" and tonumber(tostring(value)) ~= value then
    return ("%.17g"):format(value) -- or two that differ could look alike
  end
  return tostring(value)
end

--- Says how two values differ, or gives nil. `place` names an element of a list, as in "[2][1]".
local function difference(actual, expected, place)
  local where = place == "" and "" or "element " .. place .. ": "
  if type(actual) == "table" and type(expected) == "table" then
    if #actual ~= #expected then
      return ("%sgot %d elements, expected %d"):format(where, #actual, #expected)
    end
    for index = 1, #expected do
      local found = difference(actual[index], expected[index], ("%s[%d]"):format(place, index))
      if found then
        return found
      end
    end
  elseif actual ~= expected or math.type(actual) ~= math.type(expected) then
    return ("%sgot %s, expected %s"):format(where, show(actual), show(expected))
  end
end

--- Asserts that two values, or two lists element by element, are the same. 1 and 1.0 are not.
function support.equal(actual, expected)
  local found = difference(actual, expected, "")
  assert(not found, found)
end

--- Asserts that `fn` raises an error that holds `words`, and returns its text.
function support.refuses(words, fn, ...)
  local finished, raised = pcall(fn, ...)
  assert(not finished, "no error; expected: " .. words)
  raised = tostring(raised)
  assert(raised:find(words, 1, true), ("got: %s\nexpected: %s"):format(raised, words))
  return raised
end

return support
