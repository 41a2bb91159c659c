-- Statistics and budget checks over some of the viewer's frames: the numbers that the overlay shows.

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
---@field cache table<string, LiveFigure|false> by metric and path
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
    cache = {},
  }, Figures)
  -- One by one, since an edit may take a section away and leave the others.
  limits = limits or {}
  for _, pattern in ipairs(tables.keys(limits)) do
    local single = { [pattern] = limits[pattern] }
    local stop, checks = errors.catch(budget.check, self.data, single, device.chooser())
    if stop then
      table.insert(self.mistakes, stop.message)
    else
      tables.append(self.checks, checks)
    end
  end
  for _, check in ipairs(self.checks) do
    self.checks_of[check.path] = self.checks_of[check.path] or {}
    table.insert(self.checks_of[check.path], check)
  end
  return self
end

---@param data RunData
---@param path string
---@param metric Metric
---@return LiveFigure?
local function summarise(data, path, metric)
  local section = data.by_path[path]
  local values = section and data:values(section, metric)
  if not values then
    return nil
  end
  local sorted = stats.sorted(values)
  return {
    value = stats.percentile(sorted, metrics.is_exact(metric) and 100 or 50),
    p95 = stats.percentile(sorted, 95),
    low = stats.percentile(sorted, 25),
    high = stats.percentile(sorted, 75),
    firm = metrics.is_exact(metric) or #sorted >= LEAST_FRAMES,
  }
end

---@param path string
---@param name string a metric's
---@return LiveFigure? figure nil if the section did not run, or the metric is unavailable
function Figures:get(path, name)
  local key = name .. " " .. path
  if self.cache[key] == nil then
    local metric = metrics.find(name) --[[@as Metric]]
    self.cache[key] = summarise(self.data, path, metric) or false
  end
  return self.cache[key] or nil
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
      local high = check.high --[[@as number]]
      local fails = check.status == "failed"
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
  local percent = 0
  if now.value ~= pinned.value then
    percent = 100 * (now.value / pinned.value - 1)
  end
  local apart = now.low > pinned.high or now.high < pinned.low
  return percent, now.firm and pinned.firm and apart
end

return figures
