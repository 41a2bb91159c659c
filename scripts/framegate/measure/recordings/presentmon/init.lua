-- Makes a measurement of one swap chain in a PresentMon CSV file.

local choice = require "framegate.measure.recordings.presentmon.choice"
local context = require "framegate.measure.context"
local errors = require "framegate.util.errors"
local format = require "framegate.util.format"
local measurement = require "framegate.measure.measurement"
local metrics = require "framegate.results.metrics"
local native = require "framegate.native"
local numbers = require "framegate.measure.recordings.presentmon.numbers"
local rows = require "framegate.measure.recordings.presentmon.rows"
local run_data = require "framegate.results.run_data"
local run_doubts = require "framegate.results.run_doubts"
local stats = require "framegate.util.stats"
local text = require "framegate.util.text"

local presentmon = {
  name = "a PresentMon file",
  extension = "csv",
  options = { process = true, swap_chain = true },
  recognizes = rows.has_header,
}

local RENDERER = "a GPU that PresentMon does not name"
local METRICS = { "gpu", "cpu", "frame_time", "wait_api" }
local NO_COLUMN = {
  gpu = "the file has no column MsGPUBusy, GPUBusy or msGPUActive; PresentMon 1 needs -track_gpu",
  cpu = "the file has no column MsCPUBusy or CPUBusy, which PresentMon 2 writes",
  frame_time = "the file has no column for the time between the application's frames",
  wait_api = "the file has no column MsInPresentAPI or CPUWait",
}
-- Up to this share of the frames may lack a figure, and are then left out. With more, the metric is.
local MOST_MISSING = 0.05
-- Longer than this, it is a difference of time stamps that wrapped round.
local DAY_MS = 24 * 3600 * 1000

---@param path string
---@return string[]
function presentmon.processes(path)
  return choice.table(rows.read(path))
end

---@param chain PresentMonChain
---@return integer[] frames as positions in the chain
---@return boolean is_sure
local function in_time_order(chain)
  local order, keys, seen, has_all, has_ties = {}, {}, {}, true, false
  for frame = 1, #chain.lines do
    local key = numbers.sort_key(chain.cells.time[frame] or "")
    order[frame], keys[frame] = frame, key
    if key then
      has_ties, seen[key] = has_ties or seen[key], true
    else
      has_all = false
    end
  end
  if has_all then
    table.sort(order, function(a, b)
      return keys[a] < keys[b] or (keys[a] == keys[b] and a < b)
    end)
  end
  return order, has_all and not has_ties
end

---@param path string
---@param chain PresentMonChain
---@param plan RunPlan
---@param warnings string[]
---@return integer[] frames
local function measured_frames(path, chain, plan, warnings)
  local order, is_sure = in_time_order(chain)
  local warmup, needed = plan.warmup or 0, plan.to_exit and 1 or plan.frames
  if #order - warmup < needed then
    local problem = "%s: it has %s after a warm-up of %d, and needs %d"
    local count = text.count(math.max(0, #order - warmup), "measured frame")
    errors.unmeasured(problem:format(path, count, warmup, needed))
  elseif not is_sure then
    table.insert(
      warnings,
      "its time stamps are missing or rounded, so the frames are in the file's order"
    )
  end
  return table.move(order, warmup + 1, plan.to_exit and #order or warmup + needed, 1, {})
end

---Generated frames are presented too, so the time between presents would flatter the application.
---@param file PresentMonFile
---@param chain PresentMonChain
---@param metric string
---@return string field
local function field_of(file, chain, metric)
  if metric ~= "frame_time" then
    return metric
  elseif file.titles.between_presents and chain.generated == 0 then
    return "between_presents"
  end
  return "between_starts"
end

---@class PresentMonColumn
---@field values (number|false)[] for each measured frame
---@field rounding number? how far a value may be off, if that is over 1% of the median

---PresentMon writes 0 for what it did not track, and only the present call can take no time.
---@param reader NumberReader
---@param chain PresentMonChain
---@param frames integer[]
---@param metric string
---@return PresentMonColumn?
---@return string? reason why it is unavailable
local function read_column(reader, chain, frames, metric)
  local field = field_of(reader.file, chain, metric)
  local title, cells = reader.file.titles[field], chain.cells[field]
  if not title then
    return nil, NO_COLUMN[metric]
  end
  local values, known, step = {}, {}, math.huge
  for at, frame in ipairs(frames) do
    local value, own_step = reader:read(cells[frame], title, chain.lines[frame])
    values[at] = false
    if value and value < DAY_MS and (value > 0 or value == 0 and metric == "wait_api") then
      values[at], known[#known + 1], step = value, value, math.min(step, own_step)
    end
  end
  local missing = #frames - #known
  if stats.sum(known) == 0 then
    return nil, ("%s is 0 or NA in every frame, so it was not tracked"):format(title)
  elseif missing > MOST_MISSING * #frames then
    return nil, ("%s has no figure in %d of %d frames"):format(title, missing, #frames)
  end
  return { values = values, rounding = step / 2 > 0.01 * stats.median(known) and step / 2 or nil }
end

---@param found table<string, PresentMonColumn>
---@param count integer
---@param warmup integer
---@return native.Samples samples of the frames that have all those figures
local function samples_of(found, count, warmup)
  local samples, began = native.samples.new(), 0.0
  for at = 1, count do
    local frame, is_whole = {}, true
    for metric, column in pairs(found) do
      frame[metric] = column.values[at]
      is_whole = is_whole and frame[metric] ~= false
    end
    began = began + (frame.frame_time or 0)
    if is_whole then
      samples:add(warmup + at - 1, began, frame.gpu, frame.cpu, frame.frame_time, frame.wait_api)
    end
  end
  return samples
end

---@param file PresentMonFile
---@param chain PresentMonChain
---@param plan RunPlan
---@param warnings string[]
---@return RunData
local function data_of(file, chain, plan, warnings)
  local frames = measured_frames(file.path, chain, plan, warnings)
  local reader, found, reasons = numbers.reader(file), {}, {}
  for _, metric in ipairs(METRICS) do
    found[metric], reasons[metric] = read_column(reader, chain, frames, metric)
  end
  reader:check_mark()
  if not (found.gpu or found.cpu or found.frame_time) then
    errors.unmeasured(
      ("%s: it has no times: %s; %s"):format(file.path, reasons.frame_time, reasons.gpu)
    )
  end
  local data = run_data.new(samples_of(found, #frames, plan.warmup or 0), { { name = "frame" } })
  for _, metric in ipairs(metrics.all) do
    local name = metric.name == "gpu_self" and "gpu" or metric.name
    if not (found[name] or name == "entries") then
      data.unavailable[metric.name] = reasons[name] or "PresentMon does not record it"
    end
  end
  if data.frames < #frames then
    data.left_out, data.why_left_out = #frames - data.frames, "for which PresentMon has NA or 0"
  end
  data.rounding = {}
  for _, metric in ipairs(METRICS) do
    local rounding = found[metric] and found[metric].rounding
    if rounding then
      data.rounding[metric] = rounding
      local warning = run_doubts.OPENING.rounded .. "the file gives %s only to the nearest %s"
      table.insert(warnings, warning:format(metric, format.value(2 * rounding, "ms")))
    end
  end
  data.rounding.gpu_self = data.rounding.gpu
  return data
end

---@param path string
---@param wanted RecordingChoice
---@param plan RunPlan
---@return Measurement
function presentmon.measure(path, wanted, plan)
  local file = rows.read(path)
  local process = choice.process(file, wanted.process)
  local chain, left_out = choice.chain(file, process, wanted.swap_chain)
  if context.settings.require_gpu then
    errors.unmeasured(("--require-gpu: %s does not say what rendered its frames"):format(path))
  end
  local warnings = { left_out }
  if file.is_cut then
    table.insert(warnings, "the file was cut short, so its last row is left out")
  end
  if chain.generated > 0 then
    table.insert(warnings, "left out " .. text.count(chain.generated, "generated frame"))
  end
  local data = data_of(file, chain, plan, warnings)
  local field = field_of(file, chain, "frame_time")
  if field == "between_starts" and not data.unavailable.frame_time then
    local warning = "frame_time is %s, which runs from CPU start to CPU start, not between presents"
    table.insert(warnings, warning:format(file.titles[field]))
  end
  return measurement.new {
    name = plan.name,
    scene = plan.name,
    params = {},
    size = { 0, 0 },
    warmup = plan.warmup or 0,
    timer = "none",
    data = data,
    call_totals = {},
    warnings = warnings,
    renderer = RENDERER,
    origin = {
      api = "presentmon",
      renderer = RENDERER,
      timer_checked = false,
      executable = text.line(process.name),
    },
  }
end

return presentmon
