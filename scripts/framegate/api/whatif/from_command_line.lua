-- A sweep or a fit as the shell gives it, run in a worker.

local errors = require "framegate.util.errors"
local fit = require "framegate.api.whatif.fit"
local run_options = require "framegate.measure.run_options"
local scenes = require "framegate.scene"
local sweep = require "framegate.api.whatif.sweep"
local tables = require "framegate.util.tables"

local from_command_line = {}

---@param scene fg.Scene
---@param question { axes: table<string, string[]>, memory: string? }
function from_command_line.sweep(scene, question)
  local values = {}
  for name, list in pairs(question.axes) do
    values[name] = tables.map(list, function(word)
      if scene.params[name] ~= nil then
        return scenes.parse_param(name, word, scene.params[name], name)
      elseif name ~= "size" then
        return word -- an API, or a name that fg.sweep refuses
      end
      return run_options.parse_size(word)
        or errors.raise('size: each value must be like 1920x1080, not "%s"', word)
    end)
  end
  sweep.run(scene, values, { memory = question.memory })
end

---@param scene fg.Scene
---@param question { name: string, min: integer, max: integer, budget: table }
function from_command_line.fit(scene, question)
  local range = { [question.name] = { min = question.min, max = question.max } }
  if not fit.run(scene, range, question.budget) then
    local message = ("not even %s = %d fits"):format(question.name, question.min)
    errors.rethrow { status = "failed", message = message }
  end
end

return from_command_line
