-- Lists the runs that a test asks for, measured or not, so that --against can account for each.

local apis = require "framegate.results.apis"
local context = require "framegate.measure.context"
local device = require "framegate.measure.device"
local errors = require "framegate.util.errors"
local format = require "framegate.util.format"
local limit = require "framegate.analysis.budget.limit"
local limits = require "framegate.analysis.compare.limits"
local metrics = require "framegate.results.metrics"
local passes = require "framegate.results.passes"
local run_document = require "framegate.results.run_document"
local section_paths = require "framegate.results.section_paths"
local stats = require "framegate.util.stats"
local run_options = require "framegate.measure.run_options"
local tables = require "framegate.util.tables"

local run_list = {}

---@class ListedRun
---@field name string
---@field params table<string, any>
---@field size integer[]? nil if the workload chooses its own
---@field api Api? of a scene
---@field key string from those four
---@field outside integer? its number among the runs that the file makes before any test
---@field files string[]? for a program: the real paths of what its command and `env` name
---@field frames integer|"all"
---@field warmup integer? nil for the default
---@field least_warmup integer
---@field fitted { name: string, value: integer? }? the parameter that fg.fit chose; it is not in `params`
---@field left_out boolean? by against = false
---@field limits ChangeLimit[]? from its `against` option
---@field lacks_device boolean? on one side of --against: that option has no limits for this device
---@field settings table<string, string> what else the script chose for it, to show what changed
---@field work_settings table<string, string>? those whose change could hide a regression
---@field measured boolean?
---@field frame_time number? a quick frame's, if it was measured alone
---@field problem string? why a point of a sweep was not
---@field run integer? its number in the test's results

local AGAINST = { call = "against", entry = "against", allows_false = true }

local outside_count = 0

---Puts a run on the running test's list. One that was made outside it joins when the test uses it.
---The list keeps the order in which a fresh worker makes the runs.
---@param listed ListedRun
function run_list.join(listed)
  local list = context.test and context.test.listed
  if not list or tables.find(list, listed) then
    return
  end
  local earlier = tables.filter(list, function(other)
    return not listed.outside or (other.outside and other.outside < listed.outside)
  end)
  table.insert(list, #earlier + 1, listed)
end

---@param work Workload
---@param params table<string, any> that tell this run from others
---@param plan RunPlan
---@param against (boolean|table)? the run's option
---@return ListedRun
function run_list.add(work, params, plan, against)
  local settings = work.settings and work:settings() or {}
  if type(against) == "table" and next(against) then
    -- Read for any device, so that a mistake shows before the frames run.
    for _, entry in ipairs(limits.read(AGAINST, against, limit.ANY_DEVICE)) do
      local name = ("limit on %s %s"):format(entry.path, entry.metric)
      settings[name] = entry.percent and format.change(entry.percent) or "not judged"
    end
  end
  local size, plain = work.takes_size and plan.size or nil, run_document.params(params)
  local api = work.on and (work.api or plan.api)
  local listed = {
    name = plan.name,
    api = api,
    params = plain,
    size = size,
    key = apis.qualify(run_document.key(plan.name, plain, size), { api = api }),
    frames = plan.to_exit and "all" or plan.frames,
    warmup = plan.warmup,
    least_warmup = plan.warmup or run_options.WARMUP,
    left_out = against == false or nil,
    settings = settings,
    work_settings = work.work_settings and work:work_settings(),
    files = work.named_files and work:named_files(),
  }
  if not context.test then
    -- A test lists only those that it uses, so their order cannot tell like runs apart.
    outside_count = outside_count + 1
    listed.outside, listed.key = outside_count, ("%s outside %d"):format(listed.key, outside_count)
  end
  run_list.join(listed)
  return listed
end

---@param listed ListedRun
---@param measured Measurement
---@return Measurement
function run_list.note_measured(listed, measured)
  listed.measured, measured.listed = true, listed
  local data = measured.data
  local times = data:values(data.sections[1], metrics.require("fg.run", "frame_time"))
  listed.frame_time = times and stats.lower_quartile(times)
  return measured
end

---Measures a run on its own, unless this worker is one side of --against.
---@param listed ListedRun
---@param work Workload
---@param plan RunPlan
---@return Measurement
function run_list.measure(listed, work, plan)
  if context.server then
    return run_list.note_measured(listed, context.server:measure(listed, work, plan))
  end
  return run_list.note_measured(listed, work:measure(plan))
end

---A path that is in none of the runs is an error, as in a budget: its limit would never be checked.
---@param own ChangeLimit[]
---@param measurements Measurement[]
local function check_paths(own, measurements)
  for _, entry in ipairs(own) do
    local with_path = tables.filter(measurements, function(measured)
      return measured.data:matches(entry.path)[1]
    end)
    local data = (with_path[1] or measurements[1]).data
    local is_of_comparison = section_paths.full(entry.path) == passes.ADDED
    for _, section in ipairs(is_of_comparison and {} or data:require_matches(entry.path)) do
      local problem = metrics.check_path(metrics.require("against", entry.metric), section.path)
      if problem then
        errors.raise("against: %s", problem)
      end
    end
  end
end

---Reads the `against` option for runs that were made with it.
---@param against (boolean|table)?
---@param measurements Measurement[]
function run_list.read_limits(against, measurements)
  if type(against) ~= "table" or not next(against) or not measurements[1] then
    return
  end
  local chooser = device.chooser(measurements[1])
  local stop, own
  if context.server then
    -- Its runs are cut short, and may lack sections. And a base may be older than this device.
    stop, own = errors.catch(limits.read, AGAINST, against, chooser)
  else
    own = limits.read(AGAINST, against, chooser)
    check_paths(own, measurements)
  end
  for _, measured in ipairs(measurements) do
    measured.listed.limits, measured.listed.lacks_device = own, stop and true
  end
end

return run_list
