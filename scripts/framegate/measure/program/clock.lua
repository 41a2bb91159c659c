-- A program's fixed clock. runtime/inject/clock/clock.h has the contract.
--
-- It must stand still from a process's first instruction, and only in one that draws: an X server
-- or a wrapper script needs the real one. So the program is started once, to see what draws.

local filepath = require "framegate.util.filepath"
local failure_report = require "framegate.measure.program.failure_report"
local program = require "framegate.measure.program"
local program_process = require "framegate.measure.program.process"
local stream_collector = require "framegate.measure.stream_collector"
local tables = require "framegate.util.tables"

local clock = {}

-- The share of the wait for a frame after which a clock that stands still begins to run.
local PATIENCE = 0.25

---@param description Program
---@param timer Timing
---@return string[] file_names of the executables that draw
local function find_executables(description, timer)
  local waiting = {}
  local collector = stream_collector.new {
    frames = math.huge,
    warmup = 0,
    start = description.start,
    passes = description.passes, -- a rule may name the start
    on_frame = function(source)
      table.insert(waiting, source)
    end,
  }
  local running <close> = program_process.new(description, collector, timer)
  -- In turns, so that it is still there to be asked.
  running:start(tables.merge(timer:program_variables(), { FRAMEGATE_TURNS = "1" }))
  local started = running:await(function()
    while waiting[1] and not collector.started do
      running:give_turn(table.remove(waiting))
    end
    return collector.started
  end, true)
  if not started then
    running:fail(failure_report.ending(running.ending))
  end
  local names = {}
  for source, sender in pairs(running.of_source) do
    if not (source.preloaded and sender.executable) then
      running:fail "cannot have a fixed clock, since the C library alone sees its frames; give the engine a fixed time step"
    end
    names[filepath.name(sender.executable)] = true
  end
  return tables.keys(names)
end

---@type table<string, string[]> by what was started
local found = {}

---@param description Program
---@param timer Timing
---@return table<string, string> variables that give the program its clock, if it has one
function clock.variables(description, timer)
  if not description.clock then
    return {}
  end
  local key = table.concat(
    { description.cwd, description.start or "", program.invocation(description) },
    "\0"
  )
  found[key] = found[key] or find_executables(description, timer)
  -- Rounded up, or a limiter with the same rate would find each frame too short.
  local step = math.ceil(description.clock * 1e9 - 1e-3)
  return {
    FRAMEGATE_CLOCK = ("%d %.0f"):format(step, PATIENCE * description.seconds * 1e9),
    FRAMEGATE_CLOCK_FOR = "/" .. table.concat(found[key], "/") .. "/",
  }
end

return clock
