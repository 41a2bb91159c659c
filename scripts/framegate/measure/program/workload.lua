-- A program as a workload. It runs in processes of its own, and streams its frames to this one.

local filepath = require "framegate.util.filepath"
local program = require "framegate.measure.program"
local program_run = require "framegate.measure.program.program_run"
local program_side = require "framegate.measure.program.side"
local script_file = require "framegate.util.script_file"
local tables = require "framegate.util.tables"

local program_workload = {}

---@class ProgramWorkload: Workload
---@field program Program
local ProgramWorkload = { has_end = true, takes_size = false, memory_is_known = false }
ProgramWorkload.__index = ProgramWorkload

---@param description Program
---@return Workload
local function of_description(description)
  return setmetatable({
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
  return of_description(program.with_params(self.program, params))
end

function ProgramWorkload:settings()
  local description = self.program
  -- As the script wrote them. A file goes by its name, since its folder is each side's own.
  local function written(word)
    local is_path = script_file.is(word) or filepath.is_absolute(tostring(word))
    return is_path and filepath.name(tostring(word)) or tostring(word)
  end
  local settings = { start = description.start, delimiter = description.delimiter }
  settings.clock = description.clock and ("%.6g ms"):format(description.clock * 1000)
  settings.blank = description.blank and "true" or nil
  settings.command = table.concat(tables.map(description.command, written), " ")
  for name, value in pairs(description.env) do
    settings["env." .. name] = written(value)
  end
  return settings
end

function ProgramWorkload:named_files()
  return program.named_files(self.program, 1)
end

---It may start to at any time.
function ProgramWorkload:may_dispatch()
  return true
end

function ProgramWorkload:measure(plan)
  return program_run.measure(self.program, plan)
end

function ProgramWorkload:open_turns(plan)
  return program_side.open(self.program, plan)
end

return program_workload
