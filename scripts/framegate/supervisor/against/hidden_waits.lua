-- Finds a program whose frame rate has fallen although its turns look the same. A wait for the wall
-- clock, such as a frame limiter's, runs out during the other side's turn, and then no figure has it.

local describe = require "framegate.analysis.compare.describe"
local format = require "framegate.util.format"
local tables = require "framegate.util.tables"

local hidden_waits = {}

-- A frame rate has fallen if a frame takes this much longer, in each of so many runs alone.
local SLOWER_RATIO, SLOWER_MS, RUNS = 1.5, 0.5, 3
local LEAST_FRAMES = 10

---@class HiddenWaits
---@field sides Sides
---@field alone table<string, ListedRun[][]> each side's runs, for each time that its test ran alone
local HiddenWaits = {}
HiddenWaits.__index = HiddenWaits

---@param sides Sides
---@return HiddenWaits
function hidden_waits.new(sides)
  return setmetatable({ sides = sides, alone = { base = {}, new = {} } }, HiddenWaits)
end

---All of a test's runs share the times that it runs alone.
---@param side "base"|"new"
---@param wanted WantedRun
---@param number integer
---@return number ms infinite if the run was not measured
function HiddenWaits:frame_time(side, wanted, number)
  if not self.alone[side][number] then
    self.sides[side].in_full = true
    self.alone[side][number] = self.sides[side]:list_runs()
  end
  local run = tables.filter(self.alone[side][number], function(listed)
    return listed.key == wanted.key
  end)[wanted.occurrence]
  return run and run.frame_time or math.huge
end

---@param all Rounds
---@return number ms that the turns found added to a frame, on the CPU and the GPU together
local function added_in_turns(all)
  local added = 0
  for _, metric in ipairs { "gpu", "cpu" } do
    local estimate = all:estimate("frame", metric)
    added = added + (estimate and math.max(0, estimate.new - estimate.base) or 0)
  end
  return added
end

---@param pair PairedRun
---@return string? finding
function HiddenWaits:find(pair)
  local base, new = math.huge, pair.listed.new.frame_time
  if not (pair.solo.origin and new) or pair.solo.frames < LEAST_FRAMES then
    return nil
  end
  local explained = added_in_turns(pair.rounds)
  for number = 1, RUNS do
    base = math.min(base, self:frame_time("base", pair.wanted.base, number))
    if number > 1 then
      new = math.min(new, self:frame_time("new", pair.wanted.new, number))
    end
    if new <= SLOWER_RATIO * base + SLOWER_MS or explained > (new - base) / 2 then
      return nil
    end
  end
  local finding = "alone, a frame takes %s where the base's takes %s, and the turns do not show why"
  if not pair.rounds:has_fixed_clock() then
    finding = finding
      .. '; does it wait for the wall clock, as a frame limiter does? With clock = "60fps", turns show such a wait'
  end
  return finding:format(format.value(new, "ms"), format.value(base, "ms"))
end

---Warns of such a wait, and takes back a pass of the frame's CPU time.
---@param pair PairedRun
---@param document ComparisonDocument
---@param checks Check[]
function HiddenWaits:check(pair, document, checks)
  local finding = self:find(pair)
  if not finding then
    return
  end
  describe.doubt(document, finding)
  for _, check in ipairs(checks) do
    if check.path == "frame" and check.metric == "cpu" and check.status == "passed" then
      check.status, check.reason = "unmeasured", "the turns hide a wait"
    end
  end
end

return hidden_waits
