-- Stored results may lack a run because they were cut short. That run must not pass as a new one.

local filepath = require "framegate.util.filepath"
local results = require "framegate.results"
local shards = require "framegate.results.shards"

local unfinished_base = {}

---@param base Results
---@param test TestResult of the new results, with a run that the base lacks
---@param base_tests TestResult[]? the same test in the base, on each device
---@return string? reason why the base may never have reached the run
function unfinished_base.explain(base, test, base_tests)
  local stop
  for _, earlier in ipairs(base_tests or {}) do
    stop = stop or earlier.stop
  end
  if not base_tests then
    stop = shards.problems(base.invocations)[1]
    for _, problem in ipairs(results.problems(base)) do
      if problem.status == "unmeasured" then
        stop = problem
      end
    end
    for _, earlier in ipairs(base.tests) do
      local is_its_file = filepath.name(earlier.file) == filepath.name(test.file)
      if is_its_file and earlier.name == results.LOADING then
        stop = earlier.stop
      end
    end
  end
  return stop and "the base lacks this run, and is not whole: " .. stop.message:match "[^\n]*"
end

return unfinished_base
