-- The object that fg.run gives a script.

local budget = require "framegate.analysis.budget"
local context = require "framegate.measure.context"
local device = require "framegate.measure.device"
local draws = require "framegate.results.draws"
local errors = require "framegate.util.errors"
local filepath = require "framegate.util.filepath"
local metrics = require "framegate.results.metrics"
local options = require "framegate.util.options"
local picture = require "framegate.results.picture"
local picture_check = require "framegate.api.picture_check"
local run_document = require "framegate.results.run_document"
local run_list = require "framegate.measure.run_list"
local script_file = require "framegate.util.script_file"
local section_paths = require "framegate.results.section_paths"
local stats = require "framegate.util.stats"
local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"

local run_result = {}

---@class Run: fg.Run
local Run = {}
local RUN = options.strict("run", Run, { "api", "problem", "setup_time", "first_frame_time" })

---Kept apart from the object, so that it shows scripts nothing but its public fields.
---@type table<Run, Measurement>
local measurements = setmetatable({}, { __mode = "k" })

---The fields that are figures. The object does not hold them, so that reading one is noticed.
---@param self Run
---@return table<string, number>
local function figure_fields(self)
  local measurement = measurements[self] or {}
  return {
    setup_time = measurement.setup and measurement.setup.ms,
    first_frame_time = measurement.first_frame_ms,
  }
end

local find_method = RUN.__index

function RUN.__index(self, key)
  local figure = figure_fields(self)[key]
  if not figure then
    return find_method(self, key)
  end
  context.note_figure_read()
  return figure
end

function RUN.__pairs(self)
  local fields = figure_fields(self)
  for key, value in next, self do
    fields[key] = value
  end
  return next, fields
end

---@param self any
---@return Measurement
local function measurement_of(self)
  if not measurements[self] and getmetatable(self) == RUN then
    errors.unmeasured("this point of the sweep was not measured: " .. self.problem)
  end
  return measurements[self]
    or errors.raise "a run's methods are called with a colon, as in run:budget" --[[@as Measurement]]
end

---@param call string
---@param measurement Measurement
---@return Picture
local function picture_of(call, measurement)
  local fetch = measurement.fetch_picture
  if fetch then
    measurement.fetch_picture = nil
    measurement.picture, measurement.picture_problem = fetch()
  end
  if measurement.picture_problem then
    errors.unmeasured(
      ("%s has no picture: %s"):format(measurement.name, measurement.picture_problem)
    )
  end
  return measurement.picture or errors.raise("%s: a capture has no picture", call) --[[@as Picture]]
end

---Puts the run into the current test's results, once, and gives its number there.
---@param measurement Measurement
---@return integer
local function attach(measurement)
  local attached = context.test.runs
  if not attached[measurement] then
    context.test.run_count = context.test.run_count + 1
    attached[measurement] = context.test.run_count
    measurement.listed.run = context.test.run_count
    run_list.join(measurement.listed)
    local document = run_document.build(measurement, function(column)
      context.emit("long_column", column)
    end)
    local out = context.settings.out
    local last = measurement.picture
    document.picture_problem = measurement.picture_problem
    if last and context.settings.thumbnails then
      document.picture = picture.thumbnail(last)
    end
    for at, section in ipairs(measurement.data.sections) do
      document.sections[at].picture = section.picture and picture.thumbnail(section.picture)
    end
    if last and out then
      document.image = context.image_stem() .. ".png"
    end
    context.emit("run", document)
    if last and out then
      picture.save(last, filepath.join(out, document.image))
    end
  end
  return attached[measurement]
end

---@param measurement Measurement
---@return Run
function run_result.new(measurement)
  local self = setmetatable({
    frames = measurement.data.frames,
    dropped = #measurement.dropped,
    timer = measurement.timer,
    api = (measurement.origin or measurement).api,
    params = tables.merge(measurement.params),
    size = tables.merge(measurement.size),
  }, RUN)
  measurements[self] = measurement
  if context.test then
    attach(measurement)
  end
  return self
end

---Stands for a point of a sweep that could not be measured, so that no budget on it can pass.
---@param params table<string, any>
---@param size integer[]
---@param problem string
---@return Run
function run_result.unmeasured(params, size, problem)
  local self = {
    frames = 0,
    dropped = 0,
    timer = "none",
    params = params,
    size = tables.merge(size),
    problem = problem,
  }
  return setmetatable(self, RUN)
end

---@param self Run
---@param call string
---@param path string
---@param metric Metric
---@return number[]
local function values_of(self, call, path, metric)
  local data = measurement_of(self).data
  options.check_value(call, "the path", path, options.name)
  local sections = data:require_matches(path)
  local misfit = metrics.check_path(metric, sections[1].path)
  if #sections > 1 then
    errors.raise('%s: "%s" matches %d sections, and one is needed', call, path, #sections)
  elseif misfit then
    errors.raise("%s: %s", call, misfit)
  end
  local values, reason = data:values(sections[1], metric)
  context.note_figure_read()
  return values or errors.unmeasured(reason --[[@as string]]) --[[@as number[] ]]
end

function Run:samples(path, metric)
  return values_of(self, "run:samples", path, metrics.require("run:samples", metric))
end

function Run:stat(path, metric, statistic)
  local known = metrics.require("run:stat", metric)
  if statistic == nil then
    statistic = metrics.default_statistic(known)
  elseif not stats.exists(statistic) then
    errors.raise("run:stat: %s", suggest.unknown("statistic", statistic, stats.NAMES))
  end
  local value = stats.compute(statistic, values_of(self, "run:stat", path, known))
  return value or errors.unmeasured(statistic .. " needs at least two frames") --[[@as number]]
end

function Run:has(path, metric)
  if getmetatable(self) == RUN and self.problem then
    return false, self.problem
  end
  local data = measurement_of(self).data
  options.check_value("run:has", "the path", path, options.name)
  local known, sections = metrics.require("run:has", metric), data:matches(path)
  context.note_figure_read()
  if #sections == 0 then
    return false, section_paths.explain_no_match(path, data:paths())
  end
  for _, section in ipairs(sections) do
    local wrong_path = metrics.check_path(known, section.path)
    if wrong_path then
      return false, wrong_path
    end
    local values, reason = data:values(section, known)
    if not values then
      return false, reason
    end
  end
  return true
end

function Run:sections()
  context.note_figure_read()
  return measurement_of(self).data:paths()
end

function Run:frame(number)
  local data = measurement_of(self).data
  options.check_value("run:frame", "the frame", number, options.integer(1, data.frames))
  context.note_figure_read()
  local nodes = {}
  for at, span in ipairs((data:timeline(number))) do
    local section = data.by_id[span.path]
    nodes[at] = {
      name = section.name,
      path = section.path,
      gpu_start = span.gpu_start,
      gpu_end = span.gpu_end,
      cpu_start = span.cpu_start,
      cpu_end = span.cpu_end,
      children = {},
    }
    if span.parent then
      table.insert(nodes[span.parent].children, nodes[at])
    end
  end
  return nodes[1]
end

function Run:draws(path)
  local measured = measurement_of(self)
  if path ~= nil then
    options.check_value("run:draws", "the path", path, options.name)
    measured.data:require_matches(path)
  end
  context.note_figure_read()
  if not measured.draws then
    local reason = measured.draws_problem or "the run needs draws = true"
    errors.unmeasured("the draws are unavailable: " .. reason)
  end
  return tables.map(draws.within(measured.draws, path or "frame"), function(row)
    return tables.merge(row, { samples = tables.merge(row.samples) })
  end)
end

function Run:memory()
  local measured = measurement_of(self)
  local memory = measured.memory
    or errors.unmeasured(
      "memory is unavailable: " .. (measured.data.unavailable.memory or "none was sent")
    ) --[[@as MemoryDocument]]
  context.note_figure_read()
  local summary = { bytes = memory.bytes, peak = memory.peak, kinds = {}, labels = {} }
  for _, account in ipairs(memory.kinds) do
    summary.kinds[account.kind] = account.bytes
  end
  for _, account in ipairs(memory.labels) do
    summary.labels[account.label] = (summary.labels[account.label] or 0) + account.bytes
  end
  return summary
end

function Run:budget(limits)
  local measurement = measurement_of(self)
  context.require_test "run:budget"
  local chooser = device.chooser(measurement)
  local checks
  if script_file.is(limits) then
    checks = require("framegate.api.budget_file").check(tostring(limits), measurement, chooser)
  else
    checks = budget.check(measurement.data, limits, chooser)
  end
  local added = { run = attach(measurement), place = errors.place() }
  for _, check in ipairs(checks) do
    context.emit("check", tables.merge(check, added))
  end
end

function Run:save_image(path)
  local measurement = measurement_of(self)
  options.check_value("run:save_image", "the path", path, script_file.or_string)
  if not context.settings.silent then
    picture.save(picture_of("run:save_image", measurement), tostring(path))
  end
end

function Run:expect_image(reference, given)
  local measurement = measurement_of(self)
  context.require_test "run:expect_image"
  options.check_value("run:expect_image", "the reference", reference, script_file.or_string)
  if context.settings.silent then
    return
  end
  local path = script_file.path_of(reference)
  local check = picture_check.check(picture_of("run:expect_image", measurement), path, given)
  if check.status == "failed" and check.value and measurement.follows_wall_clock then
    check.note = 'a program that animates needs a fixed clock, such as clock = "60fps"'
  end
  check.run = attach(measurement)
  context.emit("check", check)
end

return run_result
