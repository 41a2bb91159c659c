-- Times each of a scene's draws and dispatches. Some of the measured frames are drawn again, with
-- every call alone on the GPU between boundaries of its own, and once more to count fragments.

local catalog = require "framegate.scene.shader.catalog"
local device = require "framegate.measure.device"
local draws = require "framegate.results.draws"
local native = require "framegate.native"
local section_paths = require "framegate.results.section_paths"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"
local timer_verdict = require "framegate.results.timer_verdict"

local each_draw = {}

-- After the least, frames are drawn only while there is time.
local LEAST_FRAMES, MOST_FRAMES, SECONDS = 5, 20, 3
-- Steps of this much of the run spread any number of frames over it, and fall in with no period.
local GOLDEN_RATIO = (math.sqrt(5) - 1) / 2

---@param data RunData
---@param only_last boolean?
---@return integer[] positions of measured frames
---@return integer least how many of them it takes to meet every section
local function choose_frames(data, only_last)
  local function spread(step)
    return math.floor(step * GOLDEN_RATIO % 1 * data.frames) + 1
  end
  local positions = {}
  for step = 1, LEAST_FRAMES do
    positions[step] = only_last and data.frames or spread(step)
  end
  if only_last then
    return positions, #positions
  end
  for _, section in ipairs(data.sections) do
    local own = data:positions(section)
    local is_met = #own == data.frames
      or tables.first(positions, function(position)
        return tables.find(own, position)
      end)
    positions[#positions + 1] = not is_met and own[1] or nil
  end
  local least = #positions
  for step = least + 1, MOST_FRAMES do
    positions[step] = spread(step)
  end
  return positions, least
end

---A barrier keeps calls apart at less cost than a wait, where the timer check found that it does.
---@param data RunData
---@param check TimerCheck
---@param dispatches boolean
---@return string mode
---@return string? why_untimed
local function choose_mode(data, check, dispatches)
  if data.unavailable.gpu then
    return "none", data.unavailable.gpu
  elseif data.mode == "serial" then
    return "serial"
  elseif check.drain_ms then
    return "drained"
  end
  local untrusted = timer_verdict.why_untrusted(check, "serial", dispatches)
  return untrusted and "none" or "serial", untrusted
end

---@param running Instance
---@param mode string
---@param index integer
---@return native.LoggedCall[]
local function draw_frame(running, mode, index)
  running:step(mode, index)
  running.source:drain()
  return running.source:logged_calls()
end

---@param timed native.LoggedCall[]
---@param counted native.LoggedCall[] of the same frame, drawn again
---@return boolean whether the two had the same calls
local function take_fragments(timed, counted)
  local is_same = #timed == #counted
  for at, call in ipairs(timed) do
    local again = counted[at]
    is_same = is_same
      and again.path == call.path
      and again.shader == call.shader
      and again.triangles == call.triangles
  end
  for at, call in ipairs(timed) do
    call.fragments = is_same and counted[at].fragments or nil
  end
  return is_same
end

---@param logged native.LoggedCall[][]
---@return table<integer, number> ms of an empty section, by the target that was bound
---@return number? ms over all targets
local function boundary_costs(logged)
  local by_target, all = {}, {}
  for _, calls in ipairs(logged) do
    for _, call in ipairs(calls) do
      if call.kind == "nothing" and call.gpu then
        by_target[call.target] = by_target[call.target] or {}
        table.insert(by_target[call.target], call.gpu)
        table.insert(all, call.gpu)
      end
    end
  end
  for target, times in pairs(by_target) do
    by_target[target] = stats.lower_quartile(times)
  end
  return by_target, stats.lower_quartile(all)
end

---@param running Instance
---@param logged native.LoggedCall[][]
---@return DrawTable
local function tabulate(running, logged)
  local paths = section_paths.of_tree(running.source:paths())
  local names, shaders = catalog.describe(running.shaders, running.source:shaders())
  local costs, boundary_ms = boundary_costs(logged)
  ---@param call native.LoggedCall
  ---@return DrawCall?
  local function describe(call)
    local is_draw = call.kind == "draw"
    return call.kind ~= "nothing"
        and {
          section = paths[call.path],
          kind = call.kind,
          label = call.label,
          shader = names[call.shader],
          source = call.source,
          gpu = call.gpu and math.max(0, call.gpu - costs[call.target]),
          triangles = is_draw and call.triangles or nil,
          fragments = is_draw and call.fragments or nil,
        }
      or nil
  end
  local frames = tables.map(logged, function(calls)
    return tables.filter_map(calls, describe)
  end)
  return tables.merge(draws.from_frames(frames, shaders), { boundary_ms = boundary_ms })
end

---@param calls native.LoggedCall[]
---@return integer
local function count_draws(calls)
  return #tables.filter(calls, function(call)
    return call.kind == "draw"
  end)
end

---The instance is good for no measured frames afterwards.
---@param running Instance
---@param data RunData
---@param check TimerCheck
---@param dispatches boolean
---@param only_last boolean? of the measured frames, a few times over
---@return DrawTable
function each_draw.measure(running, data, check, dispatches, only_last)
  local mode, why_untimed = choose_mode(data, check, dispatches)
  local counts_fragments, indices =
    device.get(running.api).pipeline_statistics, data.samples:indices()
  local measured_draws = data.samples:column(data.sections[1].id, "draw_calls") --[[@as integer[] ]]
  running.source:log_calls()
  draw_frame(running, mode, 1) -- the GPU has been idle, and the instance may be new

  local positions, least = choose_frames(data, only_last)
  local logged, is_repeatable, ends = {}, true, native.system.now() + SECONDS
  for at, position in ipairs(positions) do
    if at > least and native.system.now() > ends then
      break
    end
    logged[at] = draw_frame(running, mode, indices[position])
    local counted = counts_fragments and draw_frame(running, "pipeline", indices[position]) or {}
    local is_same = take_fragments(logged[at], counted) or not counts_fragments
    is_repeatable = is_repeatable
      and is_same
      and count_draws(logged[at]) == measured_draws[position]
  end

  local found, notes = tabulate(running, logged), {}
  notes[#notes + 1] = why_untimed and "times are unavailable: " .. why_untimed
  if not counts_fragments then
    table.insert(notes, "fragments are unavailable: this device has no pipeline statistics")
  end
  if not is_repeatable then
    table.insert(
      notes,
      "the scene drew other things when its frames ran again; make them depend on frame.index"
    )
  end
  found.notes = notes[1] and notes
  return found
end

return each_draw
