-- Reads a script's table of limits on changes: that of comparison:budget, or a run's `against`.

local limit = require "framegate.analysis.budget.limit"
local metrics = require "framegate.results.metrics"
local options = require "framegate.util.options"
local tables = require "framegate.util.tables"
local verdict = require "framegate.analysis.compare.verdict"

local limits = {}

---@class ChangeLimit
---@field path string a pattern
---@field metric string
---@field percent number|false false: shown, not judged
---@field key string? of the fg.per_device entry that it came from

---@class LimitTable
---@field call string for errors about the whole table
---@field entry string for errors about one path's entry
---@field allows_false boolean?

---@param found ChangeLimit[]
---@param form LimitTable
---@param within { path: string?, metric: string?, key: string? }
---@param given any the table, a path's entry or a limit
---@param chooser Chooser
local function collect(found, form, within, given, chooser)
  for _, other in ipairs(limit.alternatives(given)) do
    collect({}, form, within, other, limit.ANY_DEVICE) -- a mistake for another device is one too
  end
  local value, key = limit.for_device(given, chooser, within.key)
  local label = within.path and ('%s "%s"'):format(form.entry, within.path) or form.call
  if within.metric or (within.path and not limit.is_table(value)) then
    local entry =
      { path = within.path, metric = metrics.require(label, within.metric).name, key = key }
    if value == false and form.allows_false then
      entry.percent = false
    else
      entry.percent = verdict.require_limit(label, value)
    end
    table.insert(found, entry)
    return
  end
  local role = within.path and "the entry" or "the budget"
  options.check_value(label, role, value, options.filled_table)
  for _, name in ipairs(tables.keys(value)) do
    options.check_value(label, "each key", name, options.name)
    local inner = { path = within.path or name, metric = within.path and name, key = key }
    collect(found, form, inner, value[name], chooser)
  end
end

---@param form LimitTable
---@param given any
---@param chooser Chooser
---@return ChangeLimit[]
function limits.read(form, given, chooser)
  local found = {}
  collect(found, form, {}, given, chooser)
  return found
end

return limits
