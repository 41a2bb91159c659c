-- A run as the result document holds it: plain tables with a summary of every metric of every
-- section. The worker builds it from a measurement, and sends it to the supervisor.

local long_columns = require "framegate.results.long_columns"
local metrics = require "framegate.results.metrics"
local native = require "framegate.native"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"
local timer_error = require "framegate.results.timer_error"

local run_document = {}

-- Timelines are kept for the first frames, up to this many sections in all.
local TIMELINE_SPANS = 2000

---@class Summary
---@field min number
---@field median number
---@field mean number
---@field p95 number
---@field max number
---@field samples number[]? left out when they are all equal

---@class SectionDocument
---@field path string
---@field name string
---@field depth integer
---@field frames integer[]? those in which it ran, if that is not all
---@field metrics table<string, Summary>
---@field timer_doubt TimerDoubt?
---@field passes Pass[]?
---@field picture Thumbnail? of a pass

---@class Timeline
---@field frame integer
---@field began number
---@field spans { section: integer, gpu_start: number?, gpu_end: number?, cpu_start: number, cpu_end: number }[]

---@class RunDocument
---@field name string
---@field scene string
---@field params table<string, any>
---@field size integer[]
---@field frames integer
---@field warmup integer
---@field timer string
---@field api Api? of a scene
---@field timer_error_ms number?
---@field dropped { index: integer, reason: string }[]
---@field unavailable table<string, string>
---@field warnings string[]
---@field units table<string, Unit> of each metric
---@field setup Setup?
---@field origin Origin?
---@field file LoadedFile?
---@field limits { path: string, metric: string, percent: number? }[]? from its `against` option
---@field first_frame_ms number?
---@field calls CallCost[]
---@field memory MemoryDocument?
---@field probe boolean?
---@field draws DrawTable? without its shaders
---@field draws_problem string?
---@field shader_statistics ShaderStatistics?
---@field experiments ExperimentOutcome[]?
---@field driver_memory DriverMemory?
---@field sections SectionDocument[]
---@field timelines Timeline[]
---@field picture Thumbnail?
---@field picture_problem string? why a program has none
---@field image string? the last frame at full size, under --out
---@field median_frame integer
---@field worst_frame integer

---@param values number[]
---@param send fun(column: LongColumn)
---@return Summary
local function summarize(values, send)
  local sorted = stats.sorted(values)
  return {
    min = sorted[1],
    median = stats.percentile(sorted, 50),
    mean = stats.sum(values) / #values,
    p95 = stats.percentile(sorted, 95),
    max = sorted[#sorted],
    samples = sorted[1] ~= sorted[#sorted] and long_columns.send_ahead(values, send) or nil,
  }
end

---@param data RunData
---@param section Section
---@param send fun(column: LongColumn)
---@return SectionDocument
local function describe_section(data, section, send)
  local summaries, positions = {}, data:positions(section)
  for _, metric in ipairs(metrics.all) do
    local applies = not (metric.frame_only and section.parent)
    local values = applies and data:values(section, metric)
    if values then
      summaries[metric.name] = summarize(values, send)
    end
  end
  return {
    path = section.path,
    name = section.name,
    depth = section.depth,
    frames = #positions < data.frames and positions or nil,
    metrics = summaries,
    passes = section.passes,
    timer_doubt = timer_error.doubt(data, section, "gpu"),
  }
end

---@param data RunData
---@return integer median
---@return integer worst
local function median_and_worst_frames(data)
  local root = data.sections[1]
  local first = tables.filter({ "gpu", "cpu", "frame_time", "memory_driver" }, function(name)
    return not data.unavailable[name]
  end)[1]
  local metric = metrics.find(first) --[[@as Metric]]
  local times = data:values(root, metric) --[[@as number[] ]]
  local sorted = stats.sorted(times)
  local median = tables.find(times, sorted[(#sorted + 1) // 2])
  local worst = tables.find(times, sorted[#sorted])
  return median or 1, worst or 1
end

---@param data RunData
---@param always table<integer, boolean> frames to keep even beyond TIMELINE_SPANS
---@return Timeline[]
local function timelines(data, always)
  if data.unavailable.cpu then
    return {} -- every span has CPU times
  end
  local numbers, kept, room = {}, {}, TIMELINE_SPANS
  for number, section in ipairs(data.sections) do
    numbers[section.id] = number
  end
  for position = 1, data.frames do
    if room > 0 or always[position] then
      local spans, _, began = data:timeline(position)
      for _, span in ipairs(spans) do
        span.section = numbers[span.path]
        span.path, span.parent = nil, nil
      end
      kept[#kept + 1] = { frame = position, began = began, spans = spans }
      room = room - #spans
    end
  end
  return kept
end

---A parameter may be any Lua value. One that JSON cannot hold becomes text, without its address.
---@param value any
---@param depth integer
---@return any
local function to_json_value(value, depth)
  if type(value) == "table" and not getmetatable(value) and depth < 3 then
    local copy, is_array = {}, #tables.keys(value) == #value
    for key, item in pairs(value) do
      copy[is_array and key or tostring(key)] = to_json_value(item, depth + 1)
    end
    return copy
  end
  local finite = type(value) == "number" and math.abs(value) < math.huge
  if finite or type(value) == "boolean" then
    return value
  end
  return (tostring(value):gsub(": 0x%x+$", ""))
end

---@param params table<string, any>
---@return table<string, any>
function run_document.params(params)
  return native.json.object(to_json_value(params, 0))
end

---Results are shared and stored, and the source of shaders does not belong there.
---@param found DrawTable
---@return DrawTable
local function without_shaders(found)
  local copy = tables.merge(found)
  copy.shaders = nil
  return copy
end

---@param measurement Measurement
---@return table[]? limits with no percent where the script has false
local function own_limits(measurement)
  local limits = measurement.listed and measurement.listed.limits
  return limits
    and tables.map(limits, function(limit)
      return { path = limit.path, metric = limit.metric, percent = limit.percent or nil }
    end)
end

---@param measurement Measurement
---@param send fun(column: LongColumn)
---@return RunDocument run that needs long_columns.restore
function run_document.build(measurement, send)
  local data = measurement.data
  local median, worst = median_and_worst_frames(data)
  local units = {}
  for _, metric in ipairs(metrics.all) do
    units[metric.name] = metric.unit
  end
  -- Readers take a reason for GPU time to mean that no section has it. A warning names those that lack it.
  local gaps = tables.merge(data.gaps)
  gaps.gpu, gaps.gpu_self = nil, nil
  return {
    name = measurement.name,
    scene = measurement.scene,
    params = run_document.params(measurement.params),
    probe = measurement.probe,
    size = measurement.size,
    frames = data.frames,
    warmup = measurement.warmup,
    timer = measurement.timer,
    api = measurement.api,
    timer_error_ms = data.timer_error_ms,
    dropped = measurement.dropped,
    unavailable = native.json.object(tables.merge(gaps, data.unavailable)),
    warnings = measurement.warnings,
    units = units,
    setup = measurement.setup,
    origin = measurement.origin,
    file = measurement.file,
    limits = own_limits(measurement),
    first_frame_ms = measurement.first_frame_ms,
    calls = measurement.calls,
    draws = measurement.draws and without_shaders(measurement.draws),
    draws_problem = measurement.draws_problem,
    shader_statistics = measurement.shader_statistics,
    experiments = measurement.experiments,
    memory = measurement.memory,
    driver_memory = measurement.driver_memory,
    sections = tables.map(data.sections, function(section)
      return describe_section(data, section, send)
    end),
    timelines = timelines(data, { [median] = true, [worst] = true }),
    median_frame = median,
    worst_frame = worst,
  }
end

---What makes two runs the same run, in two results or on two sides of a comparison.
---@param name string
---@param params table
---@param size integer[]?
---@return string
function run_document.key(name, params, size)
  return native.json.encode { name, native.json.object(params), size }
end

return run_document
