-- What a scene cost beside its sections' times: its set-up, its driver calls and its memory.

local tables = require "framegate.util.tables"

local costs = {}

---@class Setup
---@field ms number until the GPU had finished it
---@field shader_api number
---@field upload_api number
---@field upload_bytes integer

---@class CallCost For one frame, on average.
---@field name string
---@field ms number
---@field count number

---@class Account The memory of one kind of resource, or of one label within a kind.
---@field kind string
---@field label string?
---@field bytes integer
---@field peak integer
---@field resources integer

---@class MemoryDocument
---@field bytes integer after the last frame
---@field peak integer set-up included
---@field kinds Account[]
---@field labels Account[]
---@field events { frame: integer, bytes: integer }[]

---@param totals CallCost[] over all the frames
---@param frames integer those submitted for measuring, dropped ones included
---@return CallCost[] costliest first
function costs.of_calls(totals, frames)
  local calls = tables.map(totals, function(call)
    return { name = call.name, ms = call.ms / frames, count = call.count / frames }
  end)
  table.sort(calls, function(a, b)
    return a.ms > b.ms
  end)
  return calls
end

---@param a Account
---@param b Account
---@return boolean
local function larger(a, b)
  if a.peak ~= b.peak then
    return a.peak > b.peak
  end
  return a.kind .. (a.label or "") < b.kind .. (b.label or "")
end

---@param accounts { name: string, parent: integer?, bytes: integer, peak: integer, resources: integer }[]
---@param samples native.Samples
---@return MemoryDocument
function costs.of_memory(accounts, samples)
  -- They form a tree: the total comes first, kinds are its children, and labels are theirs.
  local memory =
    { bytes = accounts[1].bytes, peak = accounts[1].peak, kinds = {}, labels = {}, events = {} }
  for number = 2, #accounts do
    local account = accounts[number]
    local entry = { bytes = account.bytes, peak = account.peak, resources = account.resources }
    if account.parent == 1 then
      entry.kind = account.name
      table.insert(memory.kinds, entry)
    else
      entry.kind = accounts[account.parent].name
      entry.label = account.name
      table.insert(memory.labels, entry)
    end
  end
  table.sort(memory.kinds, larger)
  table.sort(memory.labels, larger)

  local per_frame = samples:column(1, "memory") or {}
  per_frame[#per_frame + 1] = 0 -- closing the scene frees it all
  for frame, bytes in ipairs(per_frame) do
    if bytes ~= per_frame[frame - 1] then
      table.insert(memory.events, { frame = frame, bytes = bytes })
    end
  end
  return memory
end

return costs
