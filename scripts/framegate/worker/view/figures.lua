-- Statistics and budget checks over some of the viewer's frames.

local budget = require "framegate.analysis.budget"
local device = require "framegate.measure.device"
local errors = require "framegate.util.errors"
local history = require "framegate.worker.view.history"
local metrics = require "framegate.results.metrics"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"

local figures = {}

-- Fewer frames say too little of their own noise.
local LEAST_FRAMES = 10

---@class LiveFigure
---@field value number by the metric's default statistic
---@field p95 number
---@field low number the first quartile
---@field high number the third
---@field firm boolean it is a count, or has frames enough

---@class Figures
---@field data RunData
---@field last PastFrame
---@field checks Check[]
---@field checks_of table<string, Check[]> by path
---@field mistakes string[] of the budget, such as a path that matches nothing
---@field known table<string, LiveFigure|false>
local Figures = {}
Figures.__index = Figures

---@param frames PastFrame[] of one epoch, and at least one
---@param limits table? as run:budget takes
---@return Figures
function figures.new(frames, limits)
  local self = setmetatable({
    data = history.data(frames),
    last = frames[#frames],
    checks = {},
    checks_of = {},
    mistakes = {},
    known = {},
  }, Figures)
  -- One by one, since an edit may take a section away and leave the others.
  for _, pattern in ipairs(tables.keys(limits or {})) do
    local own = { [pattern] = (limits or {})[pattern] }
    local stop, checks = errors.catch(budget.check, self.data, own, device.chooser())
    tables.append(self.checks, checks or {})
    self.mistakes[#self.mistakes + 1] = stop and stop.message
  end
  for _, check in ipairs(self.checks) do
    self.checks_of[check.path] = self.checks_of[check.path] or {}
    table.insert(self.checks_of[check.path], check)
  end
  return self
end

---@param path string
---@param name string a metric's
---@return LiveFigure? figure nil if the section did not run, or the metric is unavailable
function Figures:get(path, name)
  local key, section = name .. " " .. path, self.data.by_path[path]
  if self.known[key] == nil then
    local metric = metrics.find(name) --[[@as Metric]]
    local values = section and self.data:values(section, metric)
    local sorted = values and stats.sorted(values)
    self.known[key] = sorted
        and {
          value = stats.percentile(sorted, metrics.is_exact(metric) and 100 or 50),
          p95 = stats.percentile(sorted, 95),
          low = stats.percentile(sorted, 25),
          high = stats.percentile(sorted, 75),
          firm = metrics.is_exact(metric) or #sorted >= LEAST_FRAMES,
        }
      or false
  end
  return self.known[key] or nil
end

---The limit to draw against a section's figure: one that fails, or else the lowest.
---@param path string
---@param name string a metric's
---@return number? limit in the metric's unit
---@return boolean? failed
function Figures:limit(path, name)
  local lowest, failed
  for _, check in ipairs(self.checks_of[path] or {}) do
    if check.metric == name and check.high and check.value then
      local high, fails =
        check.high, --[[@as number]]
        check.status == "failed"
      if check.share then
        high = high / 100 * self:get("frame", name).value
      end
      if not lowest or (fails and not failed) or (fails == failed and high < lowest) then
        lowest, failed = high, fails
      end
    end
  end
  return lowest, failed
end

---@param now LiveFigure
---@param pinned LiveFigure
---@return number percent
---@return boolean clear whether the middle halves of their frames lie apart
function figures.change(now, pinned)
  local percent = now.value == pinned.value and 0 or 100 * (now.value / pinned.value - 1)
  return percent, now.firm and pinned.firm and (now.low > pinned.high or now.high < pinned.low)
end

return figures
