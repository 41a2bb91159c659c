-- fg.counter_group: a script's own groups of driver calls.

local errors = require "framegate.util.errors"
local metrics = require "framegate.results.metrics"
local native = require "framegate.native"
local options = require "framegate.util.options"
local stats = require "framegate.util.stats"
local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"

local counter_groups = {}

local own = {} ---@type Metric[]

---@type Rule
local NAME = {
  expects = "made of letters, digits and underscores",
  accepts = function(value)
    return type(value) == "string" and value:match "^[%a_][%w_]*$"
  end,
}

---@param calls string[]
local function check_calls(calls)
  options.check_value(
    "fg.counter_group",
    "the calls",
    calls,
    options.array("an array of names", options.name)
  )
  if #calls == 0 then
    errors.raise "fg.counter_group: the group has no calls"
  end
  local known = tables.map(native.counters.calls(), function(call)
    return call.name
  end)
  for _, call in ipairs(calls) do
    if not tables.find(known, call) then
      local hint = suggest.closest(call, known) and suggest.hint(call, known)
        or "; `framegate counters --all` lists them"
      errors.raise('fg.counter_group: unknown call "%s"%s', call, hint)
    end
  end
end

---@param name string
---@param calls string[]
function counter_groups.define(name, calls)
  options.check_value("fg.counter_group", "the name", name, NAME)
  check_calls(calls)
  local existing = metrics.find(name)
  local existing_calls = existing and existing.calls or {}
  if table.concat(existing_calls, " ") == table.concat(calls, " ") then
    return
  elseif existing or stats.exists(name) then
    errors.raise('fg.counter_group: "%s" already names a metric or a statistic', name)
  elseif #own == native.counters.MAX_OWN_GROUPS then
    errors.raise("fg.counter_group: a file may define up to %d groups", #own)
  end
  own[#own + 1] = { name = name, unit = "ms", group = true, calls = tables.merge(calls) }
  table.insert(metrics.all, own[#own])
end

---Has the open device time every group that has been defined. Defining one needs no device.
function counter_groups.install()
  for number, metric in ipairs(own) do
    metric.column = metric.column or native.counters.define(number, metric.calls)
  end
end

return counter_groups
