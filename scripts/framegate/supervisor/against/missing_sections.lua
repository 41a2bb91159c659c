-- A test that stopped at a section which its program lacks. The program may have stopped drawing
-- it, which only a comparison can show, so such a test is compared in spite of its script error.

local pass_rules = require "framegate.results.pass_rules"
local results = require "framegate.results"
local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"

local missing_sections = {}

---@param test TestResult
---@param listed ListedRun[]
---@return boolean
function missing_sections.stopped(test, listed)
  local stop = test.stop
  local programs = tables.filter(listed, function(run)
    return run.files ~= nil and run.run ~= nil
  end)
  if not (stop and stop.status == "error" and programs[1]) then
    return false
  end
  return (pass_rules.unmatched_in(stop.message) or stop.message:match "^no section matches ") ~= nil
end

---If the base has the pass, the rule is right, and the program is at fault.
---@param test TestResult that has been compared
function missing_sections.conclude(test)
  local stop = test.stop --[[@as Stop]]
  local name = pass_rules.unmatched_in(stop.message)
  local ending = name and "/" .. section_paths.escape(name)
  for _, comparison in ipairs(ending and test.comparisons or {}) do
    for _, path in ipairs(comparison.removed or {}) do
      if ("/" .. path):sub(-#ending) == ending then
        local message = 'the base draws the pass "%s", and the new side does not\n%s'
        test.stop =
          { status = "failed", message = message:format(name, stop.message), place = stop.place }
      end
    end
  end
  test.status = results.status_of(test)
end

return missing_sections
