-- Finds the sections that run beside earlier work. A timestamp holds nothing back, so on a wide GPU
-- such a section reads only what it adds to the frame. The last frames of the warm-up take turns with
-- and without a barrier at each boundary, and the two are compared.

local native = require "framegate.native"
local run_data = require "framegate.results.run_data"
local stats = require "framegate.util.stats"

local overlap = {}

overlap.FRAMES = 10
local TOLERANCE = 0.05

---@param data RunData
---@param section Section
---@param column string
---@param divisor number?
---@return number
local function median(data, section, column, divisor)
  return stats.median(data.samples:column(section.id, column, divisor) or { 0 })
end

---Draws that many frames of warm-up.
---@param running Instance
---@param frames integer
---@param check TimerCheck that has a `drain_ms`
---@return table<string, number>? alone_ms by path, for the sections that take longer alone
function overlap.measure(running, frames, check)
  local samples = { async = native.samples.new(), drained = native.samples.new() }
  for frame = 1, frames do
    local mode = (frames - frame) % 2 == 0 and "async" or "drained"
    running:step(mode, 1, samples[mode], frame)
  end
  running.source:drain()
  if samples.async:count() == 0 or samples.drained:count() == 0 then
    return nil
  end
  local paths = running.source:paths()
  local usual, drained = run_data.new(samples.async, paths), run_data.new(samples.drained, paths)
  local alone_ms = {}
  for _, section in ipairs(usual.sections) do
    local twin = drained.by_path[section.path]
    -- The barriers inside a parent change its own work.
    if twin and section.parent and not section.children[1] then
      local ms = median(usual, section, "gpu", 1e6)
      local alone = median(drained, twin, "gpu", 1e6)
        - check.drain_ms * median(drained, twin, "entries")
      if alone - ms > math.max(TOLERANCE * ms, check.tick_ms or 0) then
        alone_ms[section.path] = alone
      end
    end
  end
  return next(alone_ms) and alone_ms or nil
end

return overlap
