-- For the specs of --against: one test file that both sides share, and that knows which side it is.

local assert = require "luassert"
local support = require "tests.cli.support"

local against_support = {}

--- Limits that no GPU time exceeds, so that only counts and problems decide.
against_support.ANY_TIME = " --max-regression 10000000% "

-- `pick(a, b)` is a in the base and b on the new side. `scene(name, draws)` draws so many times in its
-- section "work", or as many as draws(frame) gives. `heavy` makes each of those draws take time.
local HELPERS = [[
local function pick(base, new) if NEW then return new end return base end
local function heavy() return gfx.shader { fragment = "out vec4 c; void main() { c = gl_FragCoord; for (int i = 0; i < 32; i++) c = sin(c); }" } end
local function work(s, count, name) fg.section(name or "work", function() for _ = 1, count do paint(s) end end) end
local function scene(name, draws, more)
  local description = { name = name, setup = tiny.setup, frame = function(s, f) work(s, type(draws) == "number" and draws or draws(f)) end }
  for key, value in pairs(more or {}) do description[key] = value end
  return fg.scene(description)
end
local function with(more)
  local options = { frames = 2, warmup = 1, size = { 64, 64 }, against = { frame = { draw_calls = "+0%" } } }
  for key, value in pairs(more or {}) do options[key] = value end
  return options
end
local function run(workload, more) return fg.run(workload, with(more)) end
]]

--- A folder with base/a_test.lua and new/a_test.lua.
function against_support.sides(body, prelude)
  local function side(is_new)
    return ("local NEW = %s; "):format(is_new) .. (prelude or support.PRELUDE .. HELPERS) .. body
  end
  return support.folder { ["base/a_test.lua"] = side(false), ["new/a_test.lua"] = side(true) }
end

against_support.COMMAND = "$FG test . --against ../base --timer serial --json ../r.json "

--- Compares the two sides, and asserts the exit status and the texts in the output.
--- Gives the tests by their names, and the output. A test's `compared` has its comparisons by name.
function against_support.compare(folder, options, status, ...)
  local output = folder:expect("cd new && " .. against_support.COMMAND .. options, status, ...)
  local tests = {}
  for _, test in ipairs(folder:json("r.json").tests) do
    tests[test.name], test.compared = test, {}
    for _, comparison in ipairs(test.comparisons or {}) do
      test.compared[comparison.name] = comparison
    end
  end
  return tests, output
end

--- A comparison's row for a section's GPU time, or for another metric of it.
function against_support.row(comparison, path, metric)
  assert.is_nil(comparison.not_compared)
  for _, row in ipairs(metric and comparison.others or comparison.sections) do
    if row.path == path and row.metric == metric then
      return row
    end
  end
end

--- The verdict on the draw calls of a frame, and their means in the base and on the new side.
function against_support.draws(comparison)
  local row = against_support.row(comparison, "frame", "draw_calls")
  return ("%s %g to %g"):format(row.verdict, row.base, row.new)
end

--- Asserts that a run was not compared, for this kind of reason, and that the reason has the text.
function against_support.expect_uncompared(comparison, kind, text)
  assert.equal(kind, comparison.uncompared, comparison.not_compared)
  assert.matches(text, comparison.not_compared, 1, true)
end

return against_support
