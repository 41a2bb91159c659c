-- fg.counter_group: a script's own groups of driver calls.

local apis = require "framegate.results.apis"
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

---@param api Api
---@return string[]
local function calls_of(api)
  return tables.map(native.counters.calls(api), function(call)
    return call.name
  end)
end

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
  local known = {}
  for _, api in ipairs(apis.ALL) do
    tables.append(known, calls_of(api))
  end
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

local installed = { gl = {}, vulkan = {} } ---@type table<Api, string[][]> each group's calls there

---Has an open device time every group that has been defined. Defining one needs no device.
---@param api Api
function counter_groups.install(api)
  for number = #installed[api] + 1, #own do
    local known = calls_of(api)
    local calls = tables.filter(own[number].calls, function(call)
      return tables.find(known, call)
    end)
    own[number].column = native.counters.define(number, calls, api)
    installed[api][number] = calls
  end
end

---A group of the other API's calls would read 0, and pass any budget.
---@param data RunData
---@param api Api
function counter_groups.refuse_foreign(data, api)
  for number, calls in ipairs(installed[api]) do
    if not calls[1] then
      data.unavailable[own[number].name] = ("the group has no call of %s"):format(apis.TITLES[api])
    end
  end
end

return counter_groups
