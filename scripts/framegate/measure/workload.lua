-- What is measured: a scene, a program or a recording. Code above this folder knows only the
-- interface below, and never asks which of them it has.

local context = require "framegate.measure.context"
local options = require "framegate.util.options"
local program = require "framegate.measure.program"
local program_workload = require "framegate.measure.program.workload"
local scene_workload = require "framegate.measure.scene.workload"
local scenes = require "framegate.scene"

local workload = {}

---@class Workload
---@field name string
---@field label string tells it from another of the same name
---@field params table<string, any>
---@field has_end boolean whether it can be measured to its end, with frames = "all"
---@field takes_size boolean whether the run's `size` decides what it draws
---@field memory_is_known boolean its sides are also a SweepSide, so a sweep can keep many alive at once
---@field with fun(self: Workload, params: table<string, any>): Workload with those parameters changed
---@field settings (fun(self: Workload): table<string, string>)? what else decides its frames, as text
---@field named_files (fun(self: Workload): string[])? if it reads files that no script opens for it
---@field may_dispatch fun(self: Workload, plan: RunPlan): boolean
---@field measure fun(self: Workload, plan: RunPlan): Measurement its frames, with the GPU to itself
---@field open_turns fun(self: Workload, plan: RunPlan): Side to draw frames in turns with others

-- By the metatable of the value that a script holds, which has the `name` and `params` too. fg.load
-- makes its recording directly.
local KINDS = {
  [scenes.METATABLE] = scene_workload.new,
  [program.METATABLE] = program_workload.new,
}

---@type Rule
workload.rule = {
  expects = "a scene, from fg.scene or fg.scenes, or a program",
  accepts = function(value)
    return KINDS[getmetatable(value)] ~= nil
  end,
}

---The workload behind an argument of a public function.
---@param call string
---@param role string such as "the scene", for the error
---@param value any
---@return Workload
function workload.of(call, role, value)
  options.check_value(call, role, value, workload.rule)
  return KINDS[getmetatable(value)](value)
end

---With the parameters that --set changes.
---@param work Workload
---@return Workload
function workload.apply_set(work)
  local changes = {}
  for name, typed in pairs(context.settings.set) do
    if work.params[name] ~= nil then
      context.emit("set_used", name)
      changes[name] = scenes.parse_param(name, typed, work.params[name])
    end
  end
  return work:with(changes)
end

return workload
