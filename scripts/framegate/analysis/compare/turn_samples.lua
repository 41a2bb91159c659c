-- One side's samples from a round, as plain values for each turn.

local metrics = require "framegate.results.metrics"
local tables = require "framegate.util.tables"

local turn_samples = {}

---@param samples native.Samples whose frames have their turns as indices
---@param data RunData? nil if every frame was dropped
---@param turns integer
---@param wanted string[]? the metrics to collect; all by default
---@return TurnSamples
function turn_samples.of(samples, data, turns, wanted)
  local dropped = tables.map(samples:dropped(), function(frame)
    return frame.index
  end)
  local collected = { paths = {}, values = {}, dropped = dropped, unavailable = {} }
  if not data then
    return collected
  end
  local turn_of = samples:indices()
  collected.unavailable = data.unavailable
  for number, section in ipairs(data.sections) do
    local positions = data:positions(section)
    collected.paths[number], collected.values[section.path] = section.path, {}
    for _, name in ipairs(wanted or metrics.names()) do
      local column = not data.unavailable[name]
        and data:column(section, metrics.find(name) --[[@as Metric]])
      local by_turn = {}
      for turn = 1, turns do
        by_turn[turn] = false
      end
      for row, value in ipairs(column or {}) do
        by_turn[turn_of[positions[row]]] = value
      end
      collected.values[section.path][name] = column and by_turn or nil
    end
  end
  return collected
end

return turn_samples
