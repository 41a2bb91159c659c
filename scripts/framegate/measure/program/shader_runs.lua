-- pipeline = true for a program. Counting shader runs stalls the GPU, so the program is started again,
-- untimed, and that start's counts are taken if its frames issued the same work.

local launch = require "framegate.measure.program.launch"
local metrics = require "framegate.results.metrics"

local shader_runs = {}

---@param description Program
---@return string
local function why_other_work(description)
  local remedy = description.clock and "its frames must depend on nothing but the clock"
    or 'give it clock = "60fps" (--clock 60fps)'
  return "the program drew other things when it was started again; " .. remedy
end

---@param first ProgramProcess
---@param data RunData
---@return string? reason why there are none
---@return table<string, string>? gaps why, for each metric that some sections lack
local function count(first, data)
  if not first.collector.sources[1].preloaded then
    return "only the preloaded library counts shader runs"
  end
  local second = first.collector:for_same_frames()
  local wanted = { FRAMEGATE_PIPELINE = "1", FRAMEGATE_TIMER = "none" }
  local running <close> = launch.start(first.program, second, first.timer, wanted)
  local problem = launch.await_again(running, "shader runs")
  if problem then
    return problem
  elseif not data:adopt_pipeline(second.samples) then
    return why_other_work(first.program)
  end
  return nil, second.unavailable
end

---@param first ProgramProcess whose frames were measured
---@param measured Measurement
function shader_runs.add(first, measured)
  local data = measured.data
  local reason, gaps = count(first, data)
  for _, metric in ipairs(metrics.all) do
    if metric.pipeline then
      -- Work that is missing from the frames is missing from these counts too.
      local why = reason or (first.collector.other_process and data.unavailable[metric.name])
      data.unavailable[metric.name] = why or nil
      if gaps and not data:column(data.sections[1], metric) then
        data.gaps[metric.name] = gaps[metric.name] or "the program did not report it"
      end
    end
  end
  if reason then
    table.insert(measured.warnings, "shader runs are unavailable: " .. reason)
  end
end

return shader_runs
