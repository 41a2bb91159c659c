-- Finds what each section of a scene takes alone. A timestamp holds nothing back, so a section that
-- runs beside earlier work reads only what it adds to the frame. Some of the measured frames are drawn
-- again: once as they were, and once for each depth of the tree, with a barrier before the sections of
-- that depth. So a parent's parts still overlap each other.

local native = require "framegate.native"
local run_data = require "framegate.results.run_data"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"
local timer_error = require "framegate.results.timer_error"

local overlap = {}

-- About so many frames are drawn in all, but every depth gets the least.
local EXTRA_FRAMES, LEAST_SAMPLED = 64, 5
local TOLERANCE = 0.05
-- A section that overlaps in some frames only must double in this share of them, which noise does not do.
local SOME_FRAMES = 0.1

---Whether a section has other work around it, behind which it could hide.
---@param data RunData
---@return boolean
function overlap.is_possible(data)
  local all = timer_error.work_calls(data, data.sections[1])
  for _, section in ipairs(data.sections) do
    if timer_error.work_calls(data, section) < all then
      return true
    end
  end
  return false
end

---@param data RunData
---@param count integer
---@return integer[] positions spread over the run, with one at least for each section
local function sample_positions(data, count)
  local chosen = {}
  for at = 0, count - 1 do
    chosen[at * data.frames // count + 1] = true
  end
  for _, section in ipairs(data.sections) do
    local positions = data:positions(section)
    local sampled = tables.filter(positions, function(position)
      return chosen[position]
    end)
    chosen[sampled[1] or positions[1]] = true
  end
  local positions = tables.keys(chosen)
  table.sort(positions)
  return positions
end

---@param data RunData?
---@param path string
---@param name "gpu"|"entries"
---@return table<integer, number> values by the frame's index
local function by_index(data, path, name)
  local section, found = data and data.by_path[path], {}
  if data and section then
    local values = data.samples:column(section.id, name, name == "gpu" and 1e6 or nil) or {}
    local indices = data.samples:indices()
    for row, position in ipairs(data:positions(section)) do
      found[indices[position]] = values[row]
    end
  end
  return found
end

---@param running Instance
---@param data RunData
---@return table<integer, RunData?> passes by the depth that had barriers; 0 had none
local function draw_again(running, data)
  local deepest, samples, indices = 0, {}, data.samples:indices()
  for _, section in ipairs(data.sections) do
    deepest = math.max(deepest, section.depth)
  end
  local count = math.max(LEAST_SAMPLED, EXTRA_FRAMES // (deepest + 1))
  running:step("async", 1) -- the GPU has been idle, and the instance may be new
  for _, position in ipairs(sample_positions(data, count)) do
    for depth = 0, deepest do
      samples[depth] = samples[depth] or native.samples.new()
      running.source:isolate(depth)
      running:step("async", indices[position], samples[depth])
    end
  end
  running.source:isolate(0)
  running.source:drain()
  local passes, paths = {}, running.source:paths()
  for depth, taken in pairs(samples) do
    passes[depth] = taken:count() > 0 and run_data.new(taken, paths) or nil
  end
  return passes
end

---@param usual number[]
---@param alone number[] in the same frames
---@param noise_ms number
---@return boolean
local function takes_longer_alone(usual, alone, noise_ms)
  local doubled = 0
  for at, ms in ipairs(usual) do
    if alone[at] > 2 * (ms + noise_ms) then
      doubled = doubled + 1
    end
  end
  local median = stats.median(usual)
  return stats.median(alone) - median > math.max(TOLERANCE * median, noise_ms)
    or doubled >= math.max(2, SOME_FRAMES * #usual)
end

---@param data RunData
---@param passes table<integer, RunData?>
---@param section Section
---@param check TimerCheck
---@return TimeAlone? nil if the section did not run again
local function time_alone(data, passes, section, check)
  local path, isolated = section.path, passes[section.depth]
  local readings, again = by_index(data, path, "gpu"), by_index(passes[0], path, "gpu")
  local frames, frames_again = by_index(data, "frame", "gpu"), by_index(passes[0], "frame", "gpu")
  local times, entries = by_index(isolated, path, "gpu"), by_index(isolated, path, "entries")
  local indices, usual, alone, scaled, barriers_ms = data.samples:indices(), {}, {}, {}, 0
  local latest
  for _, index in ipairs(indices) do
    if times[index] and again[index] and readings[index] then
      barriers_ms = check.drain_ms * entries[index]
      table.insert(usual, again[index])
      table.insert(alone, math.max(0, times[index] - barriers_ms))
      -- The GPU's clock may have changed since the measured frame.
      local speed = frames_again[index] > 0 and frames[index] / frames_again[index] or 1
      scaled[index] = alone[#alone] * speed
      latest = latest or scaled[index]
    end
  end
  if not latest then
    return nil
  end
  -- A frame that was not drawn again is taken to be like the last one that was, unless it read longer.
  local ms = tables.map(data:positions(section), function(position)
    local index = indices[position]
    latest = scaled[index] or latest
    return scaled[index] or math.max(latest, readings[index])
  end)
  local noise_ms = math.max(check.tick_ms or 0, barriers_ms / 2)
  return { ms = ms, overlaps = takes_longer_alone(usual, alone, noise_ms) }
end

---@param running Instance
---@param data RunData measured in async mode
---@param check TimerCheck that has a `drain_ms`
---@return table<string, TimeAlone> by path
function overlap.measure(running, data, check)
  local passes, found = draw_again(running, data), {}
  for _, section in ipairs(data.sections) do
    found[section.path] = section.parent and time_alone(data, passes, section, check)
  end
  return found
end

return overlap
