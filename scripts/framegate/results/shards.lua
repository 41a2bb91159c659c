-- Whether the shards in a merged document make a whole.

local tables = require "framegate.util.tables"

local shards = {}

---@class Shard
---@field index integer
---@field count integer
---@field suite string? a digest of all the selected tests, this shard's or not
---@field unused_sets string[]? parameters of --set that none of its scenes had

---Shards belong together if they split the same tests of the same commit in the same way.
---@param invocations Invocation[]
---@return Invocation[][]
local function families(invocations)
  local by_key, some_suite = {}, nil
  for _, invocation in ipairs(invocations) do
    some_suite = some_suite or invocation.shard and invocation.shard.suite
  end
  for _, invocation in ipairs(invocations) do
    local shard = invocation.shard
    if shard then
      local key = ("%d %s %s"):format(
        shard.count,
        shard.suite or some_suite, -- it stopped before listing the tests, and says why
        invocation.commit and invocation.commit.id
      )
      by_key[key] = by_key[key] or {}
      table.insert(by_key[key], invocation)
    end
  end
  return tables.map(tables.keys(by_key), function(key)
    return by_key[key]
  end)
end

---Shards may run on different devices. But a suite that ran on two needs each shard on two.
---@param family Invocation[]
---@return integer[] indices the first few
local function missing(family)
  local seen, devices, most = {}, {}, 0
  for _, invocation in ipairs(family) do
    local index = invocation.shard.index
    local key = index .. " " .. (invocation.device and invocation.device.renderer or invocation.id)
    devices[index] = (devices[index] or 0) + (seen[key] and 0 or 1)
    seen[key], most = true, math.max(most, devices[index])
  end
  local absent = {}
  for index = 1, family[1].shard.count do
    absent[#absent + 1] = (devices[index] or 0) < most and index or nil
    if #absent == 20 then
      break
    end
  end
  return absent
end

---@param family Invocation[]
---@return string[] parameters that no shard used
local function unused_everywhere(family)
  return tables.map(family[1].shard.unused_sets or {}, function(name)
    for _, invocation in ipairs(family) do
      if not tables.find(invocation.shard.unused_sets or {}, name) then
        return nil
      end
    end
    return name
  end)
end

---@param invocations Invocation[]
---@return Stop[]
function shards.problems(invocations)
  local problems, all = {}, families(invocations)
  for _, family in ipairs(all) do
    local absent = missing(family)
    if absent[1] then
      local message = ("shard %s of %d is missing"):format(
        table.concat(absent, ", "),
        family[1].shard.count
      )
      local doubt = #all > 1
          and "; the shards differ in their count, their commit or their list of tests"
        or ""
      problems[#problems + 1] = { status = "unmeasured", message = message .. doubt }
    end
    for _, name in ipairs(absent[1] and {} or unused_everywhere(family)) do
      problems[#problems + 1] = {
        status = "error",
        message = ("--set %s: no scene in any shard has this parameter"):format(name),
      }
    end
  end
  return problems
end

return shards
