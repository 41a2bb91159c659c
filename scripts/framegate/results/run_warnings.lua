-- Warnings about a run whose figures are true, but could mislead. They are made once, when the run
-- ends, and are stored with it.

local format = require "framegate.util.format"
local run_doubts = require "framegate.results.run_doubts"
local section_paths = require "framegate.results.section_paths"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local timer_error = require "framegate.results.timer_error"

local run_warnings = {}

local NAN = 0 / 0

-- Below this, submitting and running take about as long on any GPU, and nothing is gained by a change.
local LEAST_MS = 0.1
-- With fewer, there is little to merge. Budgets and tables then say which times are too short.
local MANY_ENTRIES = 20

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

---@param count integer of a program's frames that were dropped as incomplete
---@param why string? if they were left out for another reason
---@return string
function run_warnings.left_out(count, why)
  return ("%s%s, perhaps the heaviest, %s"):format(
    run_doubts.OPENING.left_out,
    text.count(count, "frame"),
    why or "whose sections were unbalanced or past a limit"
  )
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
---@return number entries into sections, in a frame
local function entries_of_frame(data)
  local entries = 0
  for _, section in ipairs(data.sections) do
    entries = entries + stats.sum(data.samples:column(section.id, "entries") or {})
  end
  return entries / data.frames
end

---Serial boundaries lengthen the GPU's frame; asynchronous ones only take CPU time.
---@param data RunData
---@return string?
local function costly_boundaries(data)
  local root, entries = data.sections[1], entries_of_frame(data)
  local metric, cost = "frame_time", median(data, root, "boundary_cost")
  if data.mode == "serial" and data.timer_error_ms then
    metric, cost =
      "gpu", data.timer_error_ms * stats.median(timer_error.intervals(data, root, "gpu"))
  elseif data.mode == "serial" then
    metric, cost = "gpu", 2 * cost -- a boundary makes two round trips, and only the second is timed
  end
  local frame = median(data, root, metric)
  if entries >= MANY_ENTRIES and cost > LEAST_MS and cost > 0.1 * frame then
    local warning = "the boundaries of %.0f sections add %s to the frame's %s of %s; "
      .. "use fewer sections, or more work in each"
    local added = format.value(math.min(cost, frame), "ms")
    return warning:format(entries, added, metric, format.value(frame, "ms"))
  end
end

---A GPU that waits for a section's commands reads about as long as they take to submit. One that
---reads far shorter got them in one batch.
---@param data RunData
---@return string?
local function starved_gpu(data)
  local frame = median(data, data.sections[1], "gpu")
  for _, section in ipairs(data.sections) do
    local gpu, cpu = median(data, section, "gpu"), median(data, section, "cpu")
    local blocked = median(data, section, "wait_render")
    if blocked > 0 then
      cpu = cpu - blocked -- there it was the CPU that waited
    end
    local is_large = gpu > 0.1 * frame and gpu > LEAST_MS
    if #section.children == 0 and is_large and cpu > 0.8 * gpu and cpu < 2 * gpu then
      local warning = "%s takes %s to submit and %s on the GPU, which may have been waiting for "
        .. "commands; batch its calls, or budget its cpu instead"
      return warning:format(
        section_paths.short(section.path),
        format.value(cpu, "ms"),
        format.value(gpu, "ms")
      )
    end
  end
end

---A scene on Vulkan makes a pipeline when it first draws with a shader in some state.
---@param data RunData
---@return string?
local function late_pipelines(data)
  local counts = data.samples:column(data.sections[1].id, "shader_compiles") or {}
  local frames = #tables.filter(counts, function(count)
    return count > 0
  end)
  if frames > 0 then
    local warning = "%s made %s, whose compile time is in cpu and frame_time, and on a software "
      .. "renderer in gpu; draw with each shader, blend and target in setup or in the warm-up"
    local pipelines = text.count(math.floor(stats.sum(counts)), "pipeline")
    return warning:format(text.count(frames, "measured frame"), pipelines)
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
  warnings[#warnings + 1] = data.left_out
    and run_warnings.left_out(data.left_out, data.why_left_out)
  if not measurement.origin then
    warnings[#warnings + 1] = late_pipelines(data)
  end
  if measurement.origin and measurement.origin.api == "etl" then
    return warnings -- nobody expects times of it
  elseif data.unavailable.gpu then
    warnings[#warnings + 1] = "GPU time is unavailable: " .. data.unavailable.gpu
  elseif measurement.timer ~= "none" then -- otherwise another tool gave the busy time
    warnings[#warnings + 1] = costly_boundaries(data)
    -- A scene on Vulkan sends a frame only when all of it is recorded.
    if not software and measurement.api ~= "vulkan" then
      warnings[#warnings + 1] = starved_gpu(data)
    end
  end
  return warnings
end

return run_warnings
