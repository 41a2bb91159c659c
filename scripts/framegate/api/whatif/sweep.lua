-- fg.sweep: a run for every combination of some parameters' values.

local attempt = require "framegate.api.whatif.attempt"
local batch = require "framegate.api.whatif.batch"
local context = require "framegate.measure.context"
local errors = require "framegate.util.errors"
local metrics = require "framegate.results.metrics"
local native = require "framegate.native"
local options = require "framegate.util.options"
local program = require "framegate.measure.program"
local quantity = require "framegate.util.quantity"
local run_document = require "framegate.results.run_document"
local run_options = require "framegate.measure.run_options"
local run_result = require "framegate.api.run_result"
local scene_run = require "framegate.measure.scene.scene_run"
local scenes = require "framegate.scene"
local serving = require "framegate.measure.serving"
local stats = require "framegate.util.stats"
local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"
local unit_costs = require "framegate.analysis.whatif.unit_costs"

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
---@field problem string?

---@class SweepDocument
---@field name string
---@field axes string[]
---@field metric string
---@field paths string[] the frame and its first few children
---@field points SweepPoint[]
---@field batches integer
---@field costs UnitCost[]

---@param scene fg.Scene
---@param given any
---@return string[] axes by name
---@return any[][] combinations with the last axis changing fastest
local function combine(scene, given)
  options.check_value("fg.sweep", "the parameters", given, options.filled_table)
  local axes, combinations = tables.keys(given), { {} }
  for _, axis in ipairs(axes) do
    if scene.params[axis] == nil and (axis ~= "size" or program.of(scene)) then
      errors.raise(
        "fg.sweep: %s",
        suggest.unknown(
          "parameter",
          axis,
          tables.keys(tables.merge(scene.params, { size = axis ~= "size" or nil }))
        )
      )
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

---@param scene fg.Scene
---@param plan RunPlan
---@param axes string[]
---@param values any[]
---@return Point
local function make_point(scene, plan, axes, values)
  local point, params = { plan = plan, values = tables.merge(values) }, {}
  for at, axis in ipairs(axes) do
    if scene.params[axis] == nil then
      options.check_value("fg.sweep", "each size", values[at], run_options.rules.size)
      point.plan = tables.merge(plan, { size = tables.map(values[at], math.floor) })
      point.values[at] = table.concat(point.plan.size, "x")
    else
      params[axis] = values[at]
    end
  end
  point.stop, point.scene = attempt.point(scene, params)
  point.params = tables.merge(scene.params, params)
  return point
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
    metric = "gpu",
    paths = {},
    points = {},
    batches = batches,
    costs = {},
  }
  for _, point in ipairs(points) do
    document.metric = point.measurement and point.measurement.data.unavailable.gpu and "cpu"
      or document.metric
  end
  for number, point in ipairs(points) do
    local ms, data = native.json.object {}, point.measurement and point.measurement.data
    for _, section in ipairs(data and data.sections or {}) do
      local known = tables.find(document.paths, section.path)
      if data and section.depth <= 1 and (known or #document.paths < MOST_COLUMNS) then
        document.paths[known or #document.paths + 1] = section.path
        ms[section.path] =
          stats.median(data:values(section, metrics.find(document.metric) --[[@as Metric]]) or {})
      end
    end
    local values = setmetatable(run_document.params(point.values), nil)
    document.points[number] =
      { values = values, ms = ms, problem = point.stop and point.stop.message }
  end
  document.costs = unit_costs.of(document)
  return document
end

---@param scene fg.Scene
---@param values table<string, any[]>
---@param given fg.SweepOptions?
---@return fg.Run[]
function sweep.run(scene, values, given)
  options.check_value("fg.sweep", "the scene", scene, scenes.rule)
  local own = options.check("fg.sweep", given, RULES)
  local room = quantity.parse(own.memory or "1GiB") --[[@as Quantity]]
  local plan = run_options.settle(scene, own, context.settings)
  scene = scene_run.apply_set(scene)
  local axes, combinations = combine(scene, values)
  local points = tables.map(combinations, function(combination)
    local point = make_point(scene, plan, axes, combination)
    if point.scene then
      serving.offer(point.scene, point.plan)
    end
    point.plan = serving.shorten(point.plan)
    return point
  end)

  native.breadcrumbs.mark("sweeping " .. plan.name)
  local batches = batch.measure(points, room.value)
  native.breadcrumbs.mark()
  local measured = false
  for _, point in ipairs(points) do
    measured = measured or point.measurement ~= nil
    if point.stop and point.stop.status == "failed" then
      errors.rethrow(point.stop) -- a wrong result is no mere invalid point
    end
  end
  if not measured then
    errors.rethrow(points[1].stop)
  end
  context.emit("sweep", describe(plan.name, axes, points, batches))
  return tables.map(points, function(point)
    return point.measurement and run_result.new(point.measurement)
      or run_result.unmeasured(point.params, point.plan.size, point.stop.message)
  end)
end

return sweep
