-- A budget on a GPU time that the timer does not resolve: what else the figure could be.

local tables = require "framegate.util.tables"
local timer_error = require "framegate.results.timer_error"

local resolution = {}

---@param data RunData
---@param section Section
---@param rule BudgetRule
---@return TimerDoubt?
function resolution.doubt(data, section, rule)
  local metric = rule.metric.name
  if metric ~= "gpu" and metric ~= "gpu_self" then
    return nil
  end
  local doubt = timer_error.doubt(data, section, metric)
  if not rule.bounds.share or (doubt and doubt.error_ms) then
    return doubt
  end
  local of_frame = timer_error.doubt(data, data.sections[1], "gpu")
  if of_frame and of_frame.error_ms and not timer_error.had_no_work(data, section) then
    return tables.merge(doubt or {}, { error_ms = of_frame.error_ms, of_frame = true })
  end
  return doubt
end

---The error is in the frame as well as in the section, so each end goes with the frame's same end.
---@param data RunData
---@param section Section
---@param parts number[]
---@param wholes number[]
---@return number[] percents
local function shares(data, section, parts, wholes)
  return tables.map(data:positions(section), function(position, row)
    local part = parts[row]
    return part > 0 and 100 * part / math.max(wholes[position], part) or 0
  end)
end

---Other values that the section may really have had, each for all the frames in which it ran.
---@param data RunData
---@param section Section
---@param rule BudgetRule
---@param doubt TimerDoubt
---@return number[][]
function resolution.alternatives(data, section, rule, doubt)
  local found = {}
  if doubt.error_ms then
    found = { timer_error.range(data, section, rule.metric.name) }
  end
  if rule.bounds.share then
    -- A time alone is no share of a frame in which work overlaps.
    local wholes = { timer_error.range(data, data.sections[1], "gpu") }
    return tables.map(found, function(parts, at)
      return shares(data, section, parts, wholes[at])
    end)
  elseif doubt.alone_ms then
    found[#found + 1] = timer_error.alone(data, section, rule.metric.name)
  elseif doubt.hidden then
    -- It may have run for as long as the frame did.
    local _, frames = timer_error.range(data, data.sections[1], "gpu")
    found[#found + 1] = tables.map(data:positions(section), function(position)
      return frames[position]
    end)
  end
  return found
end

return resolution
