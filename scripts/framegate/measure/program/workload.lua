-- A program as a workload. It runs in processes of its own, and streams its frames to this one.

local experiments = require "framegate.measure.program.experiments"
local filepath = require "framegate.util.filepath"
local overdraw = require "framegate.measure.program.overdraw"
local program = require "framegate.measure.program"
local program_draws = require "framegate.measure.program.draws"
local program_run = require "framegate.measure.program.program_run"
local program_side = require "framegate.measure.program.side"
local script_file = require "framegate.util.script_file"
local tables = require "framegate.util.tables"

local program_workload = {}

---@class ProgramWorkload: Workload
---@field program Program
---@field experiments Experiments?
local ProgramWorkload = { has_end = true, takes_size = false, memory_is_known = false }
ProgramWorkload.__index = ProgramWorkload

---@param description Program
---@param entries Experiments?
---@return Workload
local function of_description(description, entries)
  return setmetatable({
    experiments = entries,
    program = description,
    name = description.name,
    label = tostring(description.command[1]),
    params = description.params,
  }, ProgramWorkload)
end

---@param value fg.Scene from fg.program
---@return Workload
function program_workload.new(value)
  return of_description(program.describe(value))
end

function ProgramWorkload:with(params)
  return of_description(program.with_params(self.program, params), self.experiments)
end

function ProgramWorkload:altered(entries)
  return of_description(self.program, tables.merge(self.experiments or {}, entries))
end

function ProgramWorkload:experiment_kinds()
  return experiments.kinds_for(self.program)
end

---@param self ProgramWorkload
---@param plan RunPlan
---@return Program
local function to_start(self, plan)
  return self.experiments and experiments.apply(self.program, self.experiments, plan)
    or self.program
end

function ProgramWorkload:overdraw(plan, path)
  return overdraw.of(self.program, self.experiments, plan, path)
end

---@param description Program
---@param spell fun(word: string|number|fg.File): string
---@return table<string, string>
local function settings_of_work(description, spell)
  local settings = { start = description.start, delimiter = description.delimiter }
  settings.clock = description.clock and ("%.6g ms"):format(description.clock * 1000)
  settings.command = table.concat(tables.map(description.command, spell), " ")
  for name, value in pairs(description.env) do
    settings["env." .. name] = spell(value)
  end
  return settings
end

---As the script wrote it. A file goes by its name, since its folder is each side's own.
---@param word string|number|fg.File
---@return string
local function as_written(word)
  local is_path = script_file.is(word) or filepath.is_absolute(tostring(word))
  return is_path and filepath.name(tostring(word)) or tostring(word)
end

---An absolute path may differ with no change to the script, as that of os.tmpname does.
---@param word string|number|fg.File
---@return string
local function without_absolute_path(word)
  if script_file.is(word) then
    return as_written(word)
  end
  return (tostring(word):gsub("^/.*", "/"):gsub("=/.*", "=/"))
end

function ProgramWorkload:settings()
  local settings = settings_of_work(self.program, as_written)
  if self.program.blank then
    settings.blank = "true"
  end
  return settings
end

function ProgramWorkload:work_settings()
  return settings_of_work(self.program, without_absolute_path)
end

function ProgramWorkload:named_files()
  return program.named_files(self.program, 1)
end

---It may start to at any time.
function ProgramWorkload:may_dispatch()
  return true
end

function ProgramWorkload:measure(plan)
  if plan.draws_at then
    plan = tables.merge(plan, program_draws.frames_before(plan))
  end
  return program_run.measure(to_start(self, plan), plan)
end

function ProgramWorkload:open_turns(plan)
  return program_side.open(to_start(self, plan), plan)
end

return program_workload
