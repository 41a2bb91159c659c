-- fg.sweep: a run for every combination of some parameters' values.

local attempt = require "framegate.api.whatif.attempt"
local batch = require "framegate.api.whatif.batch"
local context = require "framegate.measure.context"
local device = require "framegate.measure.device"
local errors = require "framegate.util.errors"
local metrics = require "framegate.results.metrics"
local native = require "framegate.native"
local options = require "framegate.util.options"
local quantity = require "framegate.util.quantity"
local run_document = require "framegate.results.run_document"
local run_list = require "framegate.measure.run_list"
local run_options = require "framegate.measure.run_options"
local run_result = require "framegate.api.run_result"
local stats = require "framegate.util.stats"
local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"
local unit_costs = require "framegate.analysis.whatif.unit_costs"
local workload = require "framegate.measure.workload"

local sweep = {}

local MOST_POINTS, MOST_COLUMNS = 1000, 8

local RULES = tables.merge(run_options.rules, {
  memory = {
    expects = 'a number of bytes above 0, such as "1GiB"',
    accepts = function(value)
      local parsed = quantity.parse(value)
      return parsed and (parsed.unit or "bytes") == "bytes" and parsed.value > 0
    end,
  },
})

---@class SweepPoint
---@field values any[] along each axis
---@field ms table<string, number> each of the sweep's paths' median
---@field margin_ms table<string, number>? how far each may be from the truth
---@field problem string?

---@class SweepDocument
---@field name string
---@field axes string[]
---@field metric string
---@field paths string[] the frame and its first few children
---@field points SweepPoint[]
---@field batches integer
---@field costs UnitCost[]

---@param work Workload
---@param given any
---@return string[] axes by name
---@return any[][] combinations with the last axis changing fastest
local function combine(work, given)
  options.check_value("fg.sweep", "the parameters", given, options.filled_table)
  local axes, combinations = tables.keys(given), { {} }
  local known = tables.merge({ size = work.takes_size or nil, api = work.on }, work.params)
  for _, axis in ipairs(axes) do
    if known[axis] == nil then
      errors.raise("fg.sweep: %s", suggest.unknown("parameter", axis, tables.keys(known)))
    end
    options.check_value(
      "fg.sweep",
      axis,
      given[axis],
      options.array("an array of values", options.anything)
    )
    options.check_value("fg.sweep", axis, given[axis], options.filled_table)
    if #combinations * #given[axis] > MOST_POINTS then
      errors.raise("fg.sweep: more than the limit of %d points", MOST_POINTS)
    end
    local longer = {}
    for _, start in ipairs(combinations) do
      for _, value in ipairs(given[axis]) do
        longer[#longer + 1] = tables.merge(start, { [#start + 1] = value })
      end
    end
    combinations = longer
  end
  return axes, combinations
end

---@param work Workload
---@param plan RunPlan
---@param axes string[]
---@param values any[]
---@return Point
local function make_point(work, plan, axes, values)
  local point, params = { plan = plan, values = tables.merge(values) }, {}
  for at, axis in ipairs(axes) do
    if axis == "size" and work.params.size == nil then
      options.check_value("fg.sweep", "each size", values[at], run_options.rules.size)
      point.plan = tables.merge(point.plan, { size = tables.map(values[at], math.floor) })
      point.values[at] = table.concat(point.plan.size, "x")
    elseif axis == "api" and work.params.api == nil then
      options.check_value("fg.sweep", "each api", values[at], run_options.rules.api)
      point.plan = tables.merge(point.plan, { api = values[at] })
    else
      params[axis] = values[at]
    end
  end
  point.stop, point.work = attempt.point(work.with, work, params)
  point.params = tables.merge(work.params, params)
  return point
end

---@param points Point[]
---@return string metric GPU time, unless a point lacks it
local function metric_of(points)
  for _, point in ipairs(points) do
    if point.measurement and point.measurement.data.unavailable.gpu then
      return "cpu"
    end
  end
  return "gpu"
end

---The medians of the frame and its children. Those that are new become columns, while there is room.
---@param document SweepDocument
---@param data RunData
---@return table<string, number> medians
---@return table<string, number> margins
local function medians_of(document, data)
  local metric, ms, margins = metrics.find(document.metric), {}, {}
  for _, section in ipairs(data.sections) do
    local is_column = tables.find(document.paths, section.path) ~= nil
    if not is_column and section.depth <= 1 and #document.paths < MOST_COLUMNS then
      table.insert(document.paths, section.path)
      is_column = true
    end
    if is_column then
      local values = data:values(section, metric --[[@as Metric]]) or {}
      if values[1] then
        ms[section.path], margins[section.path] = stats.median(values), unit_costs.margin(values)
      end
    end
  end
  return ms, margins
end

---@param name string
---@param axes string[]
---@param points Point[]
---@param batches integer
---@return SweepDocument
local function describe(name, axes, points, batches)
  local document = {
    name = name,
    axes = axes,
    metric = metric_of(points),
    paths = {},
    points = {},
    batches = batches,
    costs = {},
  }
  for number, point in ipairs(points) do
    local ms, margins = {}, {}
    if point.measurement then
      ms, margins = medians_of(document, point.measurement.data)
    end
    document.points[number] = {
      values = setmetatable(run_document.params(point.values), nil), -- an array, in JSON
      ms = native.json.object(ms),
      margin_ms = native.json.object(margins),
      problem = point.stop and point.stop.message,
    }
  end
  document.costs = unit_costs.of(document)
  return document
end

---@param scene fg.Scene
---@param values table<string, any[]>
---@param given fg.SweepOptions?
---@return fg.Run[]
function sweep.run(scene, values, given)
  local work = workload.of("fg.sweep", "the scene", scene)
  local own = options.check("fg.sweep", given, RULES)
  local room = quantity.parse(own.memory or "1GiB") --[[@as Quantity]]
  local plan = run_options.make_plan(work, own, context.settings)
  work = workload.apply_set(work)
  local axes, combinations = combine(work, values)
  local points = tables.map(combinations, function(combination)
    local point = make_point(work, plan, axes, combination)
    if work.on then
      device.get(point.plan.api) -- a missing device is no mere invalid point
    end
    point.listed = run_list.add(work, point.params, point.plan, own.against)
    return point
  end)

  native.breadcrumbs.mark("sweeping " .. plan.name)
  local batches = batch.measure(work, points, room.value)
  native.breadcrumbs.mark()
  local measured = {}
  for _, point in ipairs(points) do
    if point.measurement then
      table.insert(measured, run_list.note_measured(point.listed, point.measurement))
    else
      point.listed.problem = point.stop.message
    end
    if point.stop and point.stop.status == "failed" then
      errors.rethrow(point.stop) -- a wrong result is no mere invalid point
    end
  end
  if not measured[1] then
    errors.rethrow(points[1].stop)
  end
  run_list.read_limits(own.against, measured)
  context.emit("sweep", describe(plan.name, axes, points, batches))
  return tables.map(points, function(point)
    if point.measurement then
      return run_result.new(point.measurement)
    end
    return run_result.unmeasured(point.params, point.plan.size, point.stop.message)
  end)
end

return sweep
