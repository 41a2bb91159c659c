-- What a scene cost beside its sections' times: its set-up, its driver calls and its memory.

local native = require "framegate.native"
local tables = require "framegate.util.tables"

local now = native.system.now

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

---@class Account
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

---@param running Instance
---@return Setup
function costs.of_setup(running)
  local began, before = now(), native.counters.totals()
  running:set_up()
  local after = native.counters.totals()
  running.source:call(native.gfx.wait)
  return {
    ms = (now() - began) * 1000,
    shader_api = (after.shader_api - before.shader_api) / 1e6,
    upload_api = (after.upload_api - before.upload_api) / 1e6,
    upload_bytes = after.upload_bytes - before.upload_bytes,
  }
end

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
  return a.peak > b.peak
    or (a.peak == b.peak and a.kind .. (a.label or "") < b.kind .. (b.label or ""))
end

---@param source native.Source
---@param samples native.Samples
---@return MemoryDocument
function costs.of_memory(source, samples)
  local accounts = source:accounts()
  local memory =
    { bytes = accounts[1].bytes, peak = accounts[1].peak, kinds = {}, labels = {}, events = {} }
  for number = 2, #accounts do
    local account = accounts[number]
    local is_kind = account.parent == 1
    table.insert(is_kind and memory.kinds or memory.labels, {
      kind = is_kind and account.name or accounts[account.parent].name,
      label = not is_kind and account.name or nil,
      bytes = account.bytes,
      peak = account.peak,
      resources = account.resources,
    })
  end
  table.sort(memory.kinds, larger)
  table.sort(memory.labels, larger)

  local per_frame = samples:column(1, "memory") or {}
  per_frame[#per_frame + 1] = 0 -- closing the scene frees it all
  for frame, bytes in ipairs(per_frame) do
    memory.events[#memory.events + 1] = bytes ~= per_frame[frame - 1]
        and { frame = frame, bytes = bytes }
      or nil
  end
  return memory
end

return costs
