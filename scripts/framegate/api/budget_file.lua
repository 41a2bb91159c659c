-- run:budget with an fg.file: judges a run by its entry there. With --update-budgets it sends the
-- run's figures to supervisor/budget_update.lua instead, so no worker ever writes such a file.

local budget = require "framegate.analysis.budget"
local budget_file = require "framegate.analysis.budget.file"
local context = require "framegate.measure.context"
local errors = require "framegate.util.errors"
local file_syntax = require "framegate.analysis.budget.file_syntax"
local files = require "framegate.util.files"
local margins = require "framegate.analysis.budget.margins"
local native = require "framegate.native"
local program_faults = require "framegate.results.program_faults"
local run_warnings = require "framegate.results.run_warnings"
local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local api = {}

local MOST_LISTED = 5

---@class BudgetUse One call of run:budget with a file, in one round of --update-budgets.
---@field path integer[] as bytes, since JSON would mend a name that is not UTF-8
---@field device string
---@field run string
---@field sections SectionFigures[]

---With the options that change what is measured, since limits from other work would be wrong.
---@return string
local function update_command()
  local settings = context.settings
  local command = "framegate test --update-budgets " .. text.shell_quote(context.test_file)
  local function add(option, value)
    if value then
      command = ("%s --%s %s"):format(command, option, text.shell_quote(tostring(value)))
    end
  end
  for _, name in ipairs { "api", "device", "device_key", "frames", "warmup", "timer", "compile_for" } do
    add(name:gsub("_", "-"), settings[name])
  end
  add("size", settings.size and ("%dx%d"):format(table.unpack(settings.size)))
  for _, name in ipairs(tables.keys(settings.set)) do
    add("set", name .. "=" .. settings.set[name])
  end
  return command
end

---The run's entry is named by its test and its workload. Parameters are no part of that, so a run
---that is given more to do breaks its limits. Each chip of `compile_for` has limits of its own.
---@param path string
---@param measurement Measurement
---@param device_name string
---@return string
local function name_run(path, measurement, device_name)
  local test = context.test --[[@as RunningTest]]
  local name = text.valid(("%s: %s"):format(test.name, measurement.name))
  if measurement.shader_statistics then
    name = ("%s, for %s"):format(name, measurement.shader_statistics.chip)
  end
  local use = table.concat({ files.resolve(path), device_name, name }, "\0")
  test.budget_uses = test.budget_uses or {}
  test.budget_uses[use] = (test.budget_uses[use] or 0) + 1
  return test.budget_uses[use] > 1 and ("%s #%d"):format(name, test.budget_uses[use]) or name
end

---@param path string
---@return BudgetField? root nil if there is no such file
local function read(path)
  local bytes, problem = files.read(path, budget_file.LARGEST)
  if not bytes and native.system.kind(path) then
    errors.raise("cannot read %s", problem)
  end
  return bytes and budget_file.parse(path, bytes)
end

---@param path string
---@param measurement Measurement
---@param device_name string
---@param run_name string
local function send_figures(path, measurement, device_name, run_name)
  local data = measurement.data
  local sections, problem = margins.figures(data)
  problem = problem
    or (measurement.shader_statistics or {}).problem
    or data.gaps.shader_waves
    or data.why_passes_end
    or (data.left_out and run_warnings.left_out(data.left_out, data.why_left_out))
    or tables.first(measurement.warnings, program_faults.is_fault)
  if problem then
    errors.unmeasured(("no limits can be taken from %s: %s"):format(measurement.name, problem))
  end
  context.note_figure_read()
  local use =
    { path = { path:byte(1, -1) }, device = device_name, run = run_name, sections = sections }
  -- Not through context.emit: the workers of the later rounds are silent.
  context.supervisor:send { event = "budget_use", value = use }
end

---@param path string
---@param root BudgetField?
---@param device_name string
---@param run_name string
---@return BudgetField
local function require_entry(path, root, device_name, run_name)
  local own = root and budget_file.find_device(root, device_name)
  local entry = file_syntax.find(own, run_name)
  if entry then
    return entry
  end
  local problem = "does not exist"
  if own then
    problem = ('has no entry for the run "%s" on "%s"'):format(run_name, device_name)
  elseif root then
    local others = tables.map(root.fields, function(other)
      return ('"%s"'):format(other.key)
    end)
    problem = ('has no entry for the device "%s"'):format(device_name)
      .. (others[1] and ", only for " .. table.concat(others, ", ") or "")
  end
  return errors.raise("%s %s; to write it, run: %s", path, problem, update_command()) --[[@as BudgetField]]
end

---@param path string
---@param entry BudgetField
---@param data RunData
---@param chooser Chooser
---@return Check[]
local function judge(path, entry, data, chooser)
  local paths = {} -- the file has a name that is not UTF-8 in its mended form
  for _, section in ipairs(data.sections) do
    paths[margins.key(section)] = section_paths.short(section.path)
  end
  local limits, covered, gone = {}, {}, {}
  for _, line in ipairs(entry.fields) do
    local pattern = paths[line.key] or line.key
    local own, optional = budget_file.limits(line)
    local matches = data:matches(pattern)
    for _, section in ipairs(matches) do
      local is_own = section.path == section_paths.full(pattern)
      covered[section] = covered[section] or is_own or budget_file.stands_in(line)
    end
    if matches[1] then
      limits[pattern] = own or nil
    elseif not optional then
      table.insert(gone, line.key)
    end
  end
  local checks = next(limits) and budget.check(data, limits, chooser) or {}

  local wide, first = margins.too_wide(checks, data)
  if first then
    local warning = "%s has far more room than this run needs (%s); to tighten it, run: %s"
    first.warning = warning:format(path, wide, update_command())
  end

  local function fail(keys, problem)
    if keys[1] then
      local quoted = tables.map(keys, function(key)
        return '"' .. key .. '"'
      end)
      local shown = text.list(quoted, MOST_LISTED)
      local reason = problem:format(path, shown) .. "; if that is meant, run: " .. update_command()
      table.insert(checks, { name = "sections", status = "failed", reason = reason })
    end
  end
  fail(
    tables.filter_map(data.sections, function(section)
      return not covered[section] and margins.key(section) or nil
    end),
    "%s has no limit for %s"
  )
  fail(gone, "%s has %s, which did not run")
  return checks
end

---@param path string
---@param measurement Measurement
---@param chooser Chooser
---@return Check[]
function api.check(path, measurement, chooser)
  if context.settings.silent and not context.settings.update_budgets then
    return {} -- a side of --against, whose runs are cut short, and which may lack the file
  end
  local device_name = budget_file.device_key(
    text.valid(chooser.key or budget_file.device_name(chooser.renderer())),
    (measurement.origin or measurement).api
  )
  local root, run_name = read(path), name_run(path, measurement, device_name)
  if context.settings.update_budgets then
    send_figures(path, measurement, device_name, run_name)
    return {}
  end
  local entry = require_entry(path, root, device_name, run_name)
  return tables.map(judge(path, entry, measurement.data, chooser), function(check)
    return tables.merge(check, { key = check.path and device_name })
  end)
end

return api
