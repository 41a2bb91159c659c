-- Decides which run of the base's test is which run of the new side's.

local apis = require "framegate.results.apis"
local native = require "framegate.native"
local run_document = require "framegate.results.run_document"
local tables = require "framegate.util.tables"

local pairing = {}

---@class Pairing
---@field partner table<ListedRun, ListedRun> for the runs of both sides that have one
---@field ambiguous table<ListedRun, boolean> new runs that may be any of several of the base's

---@param value any
---@return string
local function spell(value)
  return native.json.encode { value }
end

---The parameters, and the size as one more.
---@param run ListedRun
---@return table<string, any>
local function traits_of(run)
  local traits = tables.merge(run.params)
  traits[" size"] = run.size and table.concat(run.size, "x")
  return traits
end

---The traits that tell one of these runs from another, such as the axes of a sweep.
---@param runs ListedRun[]
---@return table<string, boolean>
local function telling_traits(runs)
  local telling, first = {}, runs[1] and traits_of(runs[1])
  for _, run in ipairs(runs) do
    for name, value in pairs(traits_of(run)) do
      telling[name] = telling[name] or spell(value) ~= spell(first[name]) or nil
    end
  end
  return telling
end

---Pairs the runs still without a partner that have the same key.
---@param partner table<ListedRun, ListedRun>
---@param sides ListedRun[][] the base's and the new side's
---@param key_of fun(run: ListedRun): string
---@param in_order boolean whether several with one key pair in their order, or not at all
local function pair_by(partner, sides, key_of, in_order)
  local by_key = {}
  for side, runs in ipairs(sides) do
    for _, run in ipairs(runs) do
      if not partner[run] then
        local key = key_of(run)
        by_key[key] = by_key[key] or { {}, {} }
        table.insert(by_key[key][side], run)
      end
    end
  end
  for _, twins in pairs(by_key) do
    local base, new = twins[1], twins[2]
    if in_order or (#base == 1 and #new == 1) then
      for at = 1, math.min(#base, #new) do
        partner[base[at]], partner[new[at]] = new[at], base[at]
      end
    end
  end
end

---@param result Pairing
---@param base ListedRun[] all of one name
---@param new ListedRun[]
local function pair_namesakes(result, base, new)
  local partner, sides = result.partner, { base, new }
  pair_by(partner, sides, function(run)
    return run_document.key(run.name, run.params, run.size)
  end, true)
  local telling = tables.keys(tables.merge(telling_traits(base), telling_traits(new)))
  pair_by(partner, sides, function(run)
    local traits = traits_of(run)
    return table.concat(tables.map(telling, function(name)
      return spell(traits[name])
    end))
  end, true)
  pair_by(partner, sides, function()
    return ""
  end, false)
  local function unpaired(run)
    return not partner[run]
  end
  if tables.first(base, unpaired) then
    for _, run in ipairs(tables.filter(new, unpaired)) do
      result.ambiguous[run] = true
    end
  end
end

---Runs of one name and API pair if all their parameters are equal. Failing that, if those are that tell
---them from their namesakes; and last, if only one is left on each side.
---@param base ListedRun[]
---@param new ListedRun[]
---@return Pairing
function pairing.of(base, new)
  local result, done = { partner = {}, ambiguous = {} }, {}
  for _, run in ipairs(new) do
    local name = apis.qualify(run.name, run)
    local function is_namesake(other)
      return apis.qualify(other.name, other) == name
    end
    if not done[name] then
      done[name] = true
      pair_namesakes(result, tables.filter(base, is_namesake), tables.filter(new, is_namesake))
    end
  end
  return result
end

---@param value any
---@return string
local function show(value)
  if type(value) == "table" then
    return native.json.encode(value)
  end
  if type(value) == "string" and value:find " " then
    return '"' .. value .. '"'
  end
  return value == nil and "none" or tostring(value)
end

---@param base ListedRun
---@param new ListedRun
---@return string[] changes such as "lights 8 to 16"
function pairing.changes(base, new)
  local function all_of(run)
    local all = tables.merge(traits_of(run), { [" frames"] = run.frames, [" warmup"] = run.warmup })
    for name, value in pairs(run.settings or {}) do
      all[" " .. name] = value
    end
    if run.fitted then
      all[" the most " .. run.fitted.name .. " that fits,"] = run.fitted.value
    end
    return all
  end
  local before, after = all_of(base), all_of(new)
  return tables.filter_map(tables.keys(tables.merge(before, after)), function(name)
    if spell(before[name]) ~= spell(after[name]) then
      return ("%s %s to %s"):format(name:gsub("^ ", ""), show(before[name]), show(after[name]))
    end
  end)
end

---@param base ListedRun
---@param new ListedRun
---@return string? name of a parameter that both have, with another value; or "size"
local function changed_trait(base, new)
  local before, after = traits_of(base), traits_of(new)
  local name = tables.first(tables.keys(before), function(name)
    local is_fitted = new.fitted and new.fitted.name == name
    return not is_fitted and after[name] ~= nil and spell(before[name]) ~= spell(after[name])
  end)
  return name and (name:gsub("^ ", ""))
end

---@param base ListedRun
---@param new ListedRun
---@return string? name such as "command" or "env.QUALITY"
local function changed_setting(base, new)
  local before, after = base.work_settings or {}, new.work_settings or {}
  return tables.first(tables.keys(tables.merge(before, after)), function(name)
    return before[name] ~= after[name]
  end)
end

---A change to the test after which the sides no longer do the same frames or the same work. It could
---hide a regression that came with it.
---@param base ListedRun
---@param new ListedRun
---@return string? doubt
function pairing.doubt(base, new)
  local trait = changed_trait(base, new) or changed_setting(base, new)
  if base.settings.start ~= new.settings.start then
    return "its `start` changed, so the two sides may not have drawn the same frames"
  elseif new.frames ~= "all" and (base.frames == "all" or base.frames > new.frames) then
    return ("only the first %d of the base's frames were compared"):format(new.frames)
  elseif new.least_warmup > base.least_warmup then
    return "its `warmup` is longer, so it may skip frames that the base measures"
  elseif trait then
    return ("its `%s` changed, so the two sides may not do the same work"):format(trait)
  end
end

return pairing
