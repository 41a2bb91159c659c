-- Whether the shards in a merged document make a whole. `framegate report` asks after merging, so
-- that a CI job that never delivered its part cannot pass unnoticed.

local tables = require "framegate.util.tables"

local shards = {}

local MOST_LISTED = 20

---@class Shard
---@field index integer
---@field count integer
---@field suite string? a digest of all the selected tests, this shard's or not, and their API
---@field unused_sets string[]? parameters of --set that none of its scenes had
---@field inputs table<string, string>? digests of its files, its options and its tree

---@param invocations Invocation[]
---@return table<string, string> disputed the first digest of each input in which shards differ
local function disputed_inputs(invocations)
  local first, disputed = {}, {}
  for _, invocation in ipairs(invocations) do
    for name, digest in pairs(invocation.shard and invocation.shard.inputs or {}) do
      first[name] = first[name] or digest
      if first[name] ~= digest then
        disputed[name] = first[name]
      end
    end
  end
  return disputed
end

---Shards belong together if they split the same tests in the same way, with the same inputs.
---@param invocations Invocation[]
---@param disputed table<string, string>
---@return Invocation[][]
local function group_shards(invocations, disputed)
  local by_key, some_suite = {}, nil
  for _, invocation in ipairs(invocations) do
    if invocation.shard and not some_suite then
      some_suite = invocation.shard.suite
    end
  end
  for _, invocation in ipairs(invocations) do
    local shard = invocation.shard
    if shard then
      local key = ("%d %s %s"):format(
        shard.count,
        shard.suite or some_suite, -- it stopped before listing the tests, and says why
        invocation.commit and invocation.commit.id
      )
      for _, name in ipairs(tables.keys(disputed)) do
        -- Release 0.1.0 recorded no inputs, and a runner without git cannot tell its changes.
        key = key .. " " .. ((shard.inputs or {})[name] or disputed[name])
      end
      by_key[key] = by_key[key] or {}
      table.insert(by_key[key], invocation)
    end
  end
  return tables.map(tables.keys(by_key), function(key)
    return by_key[key]
  end)
end

---Shards may run on different devices. But a suite that ran on two needs each shard on two.
---@param group Invocation[]
---@return integer[] indices the first few
local function missing(group)
  local seen, devices, most = {}, {}, 0
  for _, invocation in ipairs(group) do
    local index = invocation.shard.index
    local key = index .. " " .. (invocation.device and invocation.device.renderer or invocation.id)
    if not seen[key] then
      seen[key] = true
      devices[index] = (devices[index] or 0) + 1
      most = math.max(most, devices[index])
    end
  end
  local absent = {}
  for index = 1, group[1].shard.count do
    if (devices[index] or 0) < most then
      absent[#absent + 1] = index
    end
    if #absent == MOST_LISTED then
      break
    end
  end
  return absent
end

---@param group Invocation[]
---@return string[] parameters that no shard used
local function unused_everywhere(group)
  return tables.filter(group[1].shard.unused_sets or {}, function(name)
    for _, invocation in ipairs(group) do
      if not tables.find(invocation.shard.unused_sets or {}, name) then
        return false
      end
    end
    return true
  end)
end

---@param invocations Invocation[]
---@return Stop[]
function shards.problems(invocations)
  local disputed = disputed_inputs(invocations)
  local problems, all = {}, group_shards(invocations, disputed)
  for _, group in ipairs(all) do
    local absent = missing(group)
    if absent[1] and next(disputed) then
      local names = table.concat(tables.keys(disputed), ", ")
      local message = "the shards do not make one run, since they differ in " .. names
      return { { status = "unmeasured", message = message } }
    elseif absent[1] then
      local message = ("shard %s of %d is missing"):format(
        table.concat(absent, ", "),
        group[1].shard.count
      )
      if #all > 1 then
        message = message
          .. "; the shards differ in their count, their commit, their API or their list of tests"
      end
      problems[#problems + 1] = { status = "unmeasured", message = message }
    else
      for _, name in ipairs(unused_everywhere(group)) do
        problems[#problems + 1] = {
          status = "error",
          message = ("--set %s: no scene in any shard has this parameter"):format(name),
        }
      end
    end
  end
  return problems
end

return shards
