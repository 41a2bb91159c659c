-- Limits: a plain bound, fg.between, fg.at_least, fg.exactly and fg.per_device.
-- `limit.bounds` turns any of them into numbers for this device, and `limit.holds` tests a figure.

local errors = require "framegate.util.errors"
local options = require "framegate.util.options"
local quantity = require "framegate.util.quantity"
local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local limit = {}

local Range = { __name = "range" }
local PerDevice = { __name = "per-device limit" }

---@param call string
---@param ends { low: any, high: any }
---@param needed string[]
---@return fg.Limit
local function range(call, ends, needed)
  for _, key in ipairs(needed) do
    if ends[key] == nil then
      errors.raise("%s: a bound is missing", call)
    end
  end
  return setmetatable(ends, Range)
end

---@param low fg.Limit
---@param high fg.Limit
---@return fg.Limit
function limit.between(low, high)
  return range("fg.between", { low = low, high = high }, { "low", "high" })
end

---@param low fg.Limit
---@return fg.Limit
function limit.at_least(low)
  return range("fg.at_least", { low = low }, { "low" })
end

---@param value fg.Limit
---@return fg.Limit
function limit.exactly(value)
  return range("fg.exactly", { low = value, high = value }, { "low" })
end

---@param entries table<string, any>
---@return fg.Limit
function limit.per_device(entries)
  options.check_value("fg.per_device", "its argument", entries, options.table)
  if not next(entries) then
    errors.raise "fg.per_device: the table is empty"
  end
  for key in pairs(entries) do
    options.check_value("fg.per_device", "each key", key, options.name)
  end
  return setmetatable({ entries = entries }, PerDevice)
end

---@class Chooser Picks among per-device entries.
---@field renderer fun(): string
---@field key string? from --device-key

---Takes any entry, for checking those that this device does not use.
---@type Chooser
limit.ANY_DEVICE = {
  renderer = function()
    return ""
  end,
}

---Of several keys that match the renderer, the longest wins, if it contains all the others.
---@param keys string[]
---@param chooser Chooser
---@return string
local function choose_key(keys, chooser)
  if chooser == limit.ANY_DEVICE then
    return keys[1]
  end
  local found = tables.filter(keys, function(key)
    if chooser.key then
      return key:lower() == chooser.key:lower()
    end
    return key ~= "default" and text.contains(chooser.renderer(), key)
  end)
  if #found == 0 and chooser.key then
    -- No falling back to `default`: a mistyped key would quietly loosen every limit.
    errors.raise(
      "fg.per_device has no entry for --device-key %s%s",
      chooser.key,
      suggest.hint(chooser.key, keys)
    )
  elseif #found == 0 and not tables.find(keys, "default") then
    local problem = 'fg.per_device has no entry for "%s", and no default; its keys are %s'
    errors.raise(problem, chooser.renderer(), table.concat(keys, ", "))
  end
  table.sort(found, function(a, b)
    return #a > #b or (#a == #b and a < b)
  end)
  for index = 2, #found do
    if #found[index] == #found[1] or not text.contains(found[1], found[index]) then
      local problem = 'fg.per_device: "%s" and "%s" both match "%s"; choose with --device-key'
      errors.raise(problem, found[1], found[index], chooser.renderer())
    end
  end
  return found[1] or "default"
end

---Every entry of a per-device value. A mistake in one should show here, not first on its device.
---@param value any
---@return any[]
function limit.alternatives(value)
  if getmetatable(value) ~= PerDevice then
    return {}
  end
  return tables.map(tables.keys(value.entries), function(key)
    return value.entries[key]
  end)
end

---This device's entry of a per-device value; any other value as it is.
---@param value any
---@param chooser Chooser
---@param key string? the key of an enclosing choice
---@return any value
---@return string? key
function limit.for_device(value, chooser, key)
  while getmetatable(value) == PerDevice do
    key = choose_key(tables.keys(value.entries), chooser)
    value = value.entries[key]
  end
  return value, key
end

---Whether a value, already chosen for the device, is a table of limits rather than one.
---@param value any
---@return boolean
function limit.is_table(value)
  return type(value) == "table" and getmetatable(value) ~= Range
end

---@class Bounds
---@field low number?
---@field high number?
---@field share boolean? the bounds are percentages of the frame
---@field key string? the per-device key that gave them
---@field warning string? they may not mean what was intended

---@class Subject What a limit is put on.
---@field label string for messages
---@field name string
---@field unit string?
---@field statistic string?
---@field shares boolean? whether a percentage means a share of the frame
---@field fewer_is_worse boolean? so a plain limit is the least that is allowed
---@field own_unit boolean? the unit is the script's own, and a limit may repeat it

local NOT_A_RATE = { min = true, sum = true, stddev = true, growth = true }
local UNIT_WORDS = { ms = "a time", bytes = "in bytes", count = "a count", ["%"] = "a percentage" }

---Reads "20 GB/s" for a figure in GB/s, or "500ms" for one in seconds.
---@param given any
---@param unit string
---@return Quantity?
local function in_own_unit(given, unit)
  if type(given) == "string" and given:lower():sub(-#unit) == unit:lower() then
    local bare = quantity.parse(given:sub(1, -#unit - 1))
    if bare and not bare.unit then
      return bare
    end
  end
  local one, parsed = quantity.parse("1 " .. unit), quantity.parse(given)
  if one and parsed and parsed.unit == one.unit and not (one.rate or parsed.rate) then
    return { value = parsed.value / one.value }
  end
end

---@param given any
---@param subject Subject
---@return Quantity
local function read_bound(given, subject)
  local converted = subject.own_unit and subject.unit and in_own_unit(given, subject.unit)
  if converted then
    return converted
  end
  local parsed, problem = quantity.parse(given)
  if not parsed then
    errors.raise("%s: the limit %s", subject.label, problem)
  end
  ---@cast parsed Quantity
  local is_share = parsed.unit == "%" and subject.shares
  if parsed.rate and subject.name ~= "frame_time" then
    errors.raise('%s: "%s" fits frame_time alone, not %s', subject.label, given, subject.name)
  elseif parsed.unit and parsed.unit ~= subject.unit and not is_share then
    local words = UNIT_WORDS[subject.unit] or "a plain number"
    errors.raise(
      '%s: the unit of "%s" does not fit %s, which is %s',
      subject.label,
      given,
      subject.name,
      words
    )
  end
  return parsed
end

---"+3%" is how comparisons spell a change, but here it is a share, as "3%" is.
---@param given any a bound
---@param subject Subject
---@return string?
local function warn_of_change(given, subject)
  if subject.shares and type(given) == "string" and given:find "^%s*%+.*%%%s*$" then
    local warning = '%s: "%s" is a share of the frame here, not a change. For a change, use '
      .. '--against and the run option `against`, or fg.compare; for a share, drop the "+"'
    return warning:format(subject.label, given)
  end
end

---Raises a script error if the limit does not suit its subject, on this device or on any other.
---@param given any
---@param subject Subject
---@param chooser Chooser
---@param key string?
---@return Bounds
function limit.bounds(given, subject, chooser, key)
  for _, other in ipairs(limit.alternatives(given)) do
    limit.bounds(other, subject, limit.ANY_DEVICE)
  end
  given, key = limit.for_device(given, chooser, key)
  local plain = { [subject.fewer_is_worse and "low" or "high"] = given }
  local ends = getmetatable(given) == Range and given or plain
  local read = {} ---@type table<string, Quantity>
  local warning ---@type string?
  for _, side in ipairs { "low", "high" } do
    for _, other in ipairs(limit.alternatives(ends[side])) do
      read_bound((limit.for_device(other, limit.ANY_DEVICE)), subject)
    end
    if ends[side] ~= nil then
      given, key = limit.for_device(ends[side], chooser, key)
      read[side] = read_bound(given, subject)
      warning = warning or warn_of_change(given, subject)
    end
  end
  local low, high = read.low, read.high
  if not low and subject.own_unit and (subject.unit or ""):lower() == "fps" then
    errors.raise(
      "%s: a plain limit on a frame rate has two readings; use fg.at_least or fg.between",
      subject.label
    )
  elseif low and low.rate and not high then
    local problem =
      '%s: at least a frame rate has two readings; a plain "%s" means that fast or faster'
    errors.raise(problem, subject.label, given)
  elseif low and high and low.rate and high.rate and low.value > high.value then
    low, high = high, low -- the lower frame rate is the longer time
  end
  local share = nil
  if subject.shares and (high or low).unit == "%" then
    share = true
  end
  if low and high then
    local mixed = (low.unit == "%") ~= (high.unit == "%")
    if subject.shares and mixed and low.value ~= 0 then
      errors.raise("%s: one bound is a share, and the other is not", subject.label)
    elseif low.value > high.value then
      errors.raise("%s: the low bound is above the high one", subject.label)
    end
  end
  if share and subject.statistic == "sum" then
    errors.raise("%s: shares cannot be summed; use mean", subject.label)
  elseif (high or low).rate and NOT_A_RATE[subject.statistic] then
    errors.raise(
      "%s: %s of frame_time is no frame rate; for the slowest frame, use max",
      subject.label,
      subject.statistic
    )
  end
  return {
    low = low and low.value,
    high = high and high.value,
    share = share,
    key = key,
    warning = warning,
  }
end

---Sums of milliseconds carry rounding errors, which must not decide a verdict.
local ROUNDING = 1e-12

---@param bounds Bounds
---@param value number
---@return boolean
function limit.holds(bounds, value)
  return value >= (bounds.low or -math.huge) * (1 - ROUNDING)
    and value <= (bounds.high or math.huge) * (1 + ROUNDING)
end

return limit
