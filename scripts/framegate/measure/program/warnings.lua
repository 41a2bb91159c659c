-- Warnings about figures that are true of a program, but not of its work on the GPU.

local format = require "framegate.util.format"
local section_paths = require "framegate.results.section_paths"
local stats = require "framegate.util.stats"

local warnings = {}

local REFRESH_RATES = { 30, 50, 60, 72, 75, 90, 100, 120, 144, 165, 240 }
local LEAST_FRAMES = 8
local UNEXPLAINED_RATIO, UNEXPLAINED_MS = 2, 2

---@param data RunData
---@param section Section
---@param column string
---@return number[]?
local function times(data, section, column)
  return data.samples:column(section.id, column, 1e6)
end

-- The driver's time, where the stream has no sum of all the timed calls, as on Vulkan.
local DRIVER = { "draw_api", "upload_api", "shader_api", "wait_api", "wait_transfer" }

---@param data RunData
---@param section Section
---@return number[]? own the CPU time outside timed driver calls
local function own_time(data, section)
  local own = times(data, section, "cpu") --[[@as number[] ]]
  local groups = times(data, section, "driver time") and { "driver time" } or DRIVER
  for _, group in ipairs(groups) do
    local spent = times(data, section, group)
    if not spent then
      return nil
    end
    for row, ms in ipairs(spent) do
      own[row] = own[row] - ms
    end
  end
  return own
end

---Paced frames end on a grid, so however they jitter, they add up to a whole number of periods.
---@param intervals number[]
---@param period number
---@return boolean
local function sits_on(intervals, period)
  local periods, near = 0, 0
  for _, interval in ipairs(intervals) do
    periods = periods + math.floor(interval / period + 0.5)
    near = near + (math.abs(interval / period - 1) < 0.15 and 1 or 0)
  end
  return near > #intervals / 2 and math.abs(stats.sum(intervals) / (periods * period) - 1) < 0.007
end

---Frames that take a refresh interval because they are that much work are no cause for a warning.
---@param data RunData
---@return string?
function warnings.paced(data)
  local root = data.sections[1]
  local intervals, loads = times(data, root, "frame_time"), data.samples:column(1, "cpu_load", 1)
  if not intervals or not loads or #intervals < LEAST_FRAMES or stats.median(loads) > 70 then
    return nil
  end
  local usual = stats.median(intervals)
  -- A limiter may sleep between the last draw and the swap, where the GPU's clock runs on.
  local has_slack = stats.median(times(data, root, "gpu") or { 0 }) < 0.8 * usual
    or stats.median(own_time(data, root) or { 0 }) > 0.2 * usual
  if not has_slack then
    return nil
  end
  for _, rate in ipairs(REFRESH_RATES) do
    if sits_on(intervals, 1000 / rate) then
      local warning = "frames sit on the %d Hz refresh interval although vsync was turned off: "
        .. "frame_time is that of a compositor or a frame limiter; turn that off, or budget gpu and cpu"
      return warning:format(rate)
    end
  end
end

---The net under all that the preloaded library might miss: a `gpu` budget says little about such frames.
---@param data RunData
---@return string?
function warnings.unexplained(data)
  local function usual(column)
    return stats.median(times(data, data.sections[1], column) or { 0 })
  end
  local whole, explained = usual "frame_time", usual "gpu" + usual "cpu" + usual "wait_api"
  if whole > UNEXPLAINED_RATIO * explained and whole > explained + UNEXPLAINED_MS then
    local warning = "a frame takes %s, and its GPU, CPU and wait times explain only %s: the program "
      .. "sleeps or computes before it draws, or draws in a way that is not seen; budget frame_time too"
    return warning:format(format.value(whole, "ms"), format.value(explained, "ms"))
  end
end

---The frame's `cpu` then holds the time between their parts, and its `gpu` does not.
---@param data RunData
---@return boolean
local function has_other_contexts(data)
  return data.by_path["frame/context 2"] ~= nil or data.by_path["frame/window 2"] ~= nil
end

---A serial boundary empties the GPU's queue, so the GPU's clock runs while the program computes.
---@param data RunData
---@return string?
function warnings.cpu_in_gpu_time(data)
  local frame = stats.median(times(data, data.sections[1], "gpu") or { 0 })
  local worst, most, of = nil, 0, 0
  for _, section in ipairs(data.sections) do
    local own, gpu = own_time(data, section), times(data, section, "gpu")
    if own and gpu and (section.parent or not has_other_contexts(data)) then
      local ms, whole = stats.median(own), stats.median(gpu)
      -- The innermost section that holds most of it is the one to name.
      if ms > 0.25 * whole and ms > 0.05 * frame and ms > 0.1 and ms > 0.7 * most then
        worst, most, of = section, ms, whole
      end
    end
  end
  local warning = "%s spends %s in the program's own code, which serial mode counts in its GPU time "
    .. "of %s; put the draws in a section of their own, and budget that"
  return worst
    and warning:format(
      section_paths.short(worst.path),
      format.value(most, "ms"),
      format.value(of, "ms")
    )
end

---@param asked integer[]
---@param size integer[]
---@return string?
function warnings.other_size(asked, size)
  if asked[1] ~= size[1] or asked[2] ~= size[2] then
    local warning =
      "the run asks for %dx%d, but a program chooses its own size; set it in its arguments"
    return warning:format(asked[1], asked[2])
  end
end

return warnings
