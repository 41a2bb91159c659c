-- Warnings about a run whose figures are true, but could mislead. They are made once, when the run
-- ends, and are stored with it.

local format = require "framegate.util.format"
local section_paths = require "framegate.results.section_paths"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local run_warnings = {}

local NAN = 0 / 0

local DROP_REASONS = {
  disjoint = "the GPU's clock was disturbed",
  backwards = "the clock ran backwards",
  too_long = "longer than the wall clock allows",
  wrapped = "the counter may have wrapped",
  incomplete = "its sections were unbalanced, or could not all be noted",
  undelivered = "its timestamps never came",
}

---@param dropped integer
---@param frames integer that are wanted
---@return boolean
function run_warnings.too_many_drops(dropped, frames)
  return dropped > math.max(10, frames // 2)
end

---@param dropped { reason: string }[]
---@return string
function run_warnings.count_drops(dropped)
  local counts = {}
  for _, frame in ipairs(dropped) do
    counts[frame.reason] = (counts[frame.reason] or 0) + 1
  end
  local parts = tables.map(tables.keys(counts), function(reason)
    return ("%s (%s)"):format(text.count(counts[reason], "frame"), DROP_REASONS[reason])
  end)
  return table.concat(parts, ", ")
end

---@param data RunData
---@param section Section
---@param column string
---@return number median NaN if the source has no such figure, so that no comparison holds
local function median(data, section, column)
  local values = data.samples:column(section.id, column, 1e6)
  return values and stats.median(values) or NAN
end

---@param data RunData
---@param mode string
---@return string?
local function costly_boundaries(data, mode)
  local root = data.sections[1]
  -- Serial boundaries lengthen the GPU's frame; asynchronous ones only take CPU time.
  local frame = median(data, root, mode == "serial" and "gpu" or "frame_time")
  local cost = median(data, root, "boundary_cost")
  if root.children[1] and cost > 0.1 * frame then
    local warning =
      "section boundaries cost %s a frame, over 10%% of it; use fewer sections or more work"
    return warning:format(format.value(cost, "ms"))
  end
end

---A section that takes nearly as long to submit as to run may have left the GPU idle.
---@param data RunData
---@return string?
local function starved_gpu(data)
  local frame = median(data, data.sections[1], "gpu")
  for _, section in ipairs(data.sections) do
    local gpu, cpu = median(data, section, "gpu"), median(data, section, "cpu")
    if #section.children == 0 and gpu > 0.1 * frame and cpu > 0.8 * gpu then
      local warning =
        "%s takes %s to submit and %s on the GPU, which may have been waiting for commands"
      return warning:format(
        section_paths.short(section.path),
        format.value(cpu, "ms"),
        format.value(gpu, "ms")
      )
    end
  end
end

---@param measurement Measurement
---@param software boolean a software renderer does its work on the CPU anyway
---@return string[]
function run_warnings.warnings(measurement, software)
  local data, warnings = measurement.data, {}
  if #measurement.dropped > 0 then
    local lead = measurement.origin and "dropped: " or "dropped and measured again: "
    warnings[1] = lead .. run_warnings.count_drops(measurement.dropped)
  end
  if data.unavailable.gpu then
    warnings[#warnings + 1] = "GPU time is unavailable: " .. data.unavailable.gpu
  else
    warnings[#warnings + 1] = costly_boundaries(data, measurement.timer)
    if not software then
      warnings[#warnings + 1] = starved_gpu(data)
    end
  end
  return warnings
end

return run_warnings
