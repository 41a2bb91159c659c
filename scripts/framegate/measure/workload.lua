-- What is measured: a scene, a program or a recording. Code above this folder knows only the
-- interface below, and never asks which of them it has.

local context = require "framegate.measure.context"
local errors = require "framegate.util.errors"
local experiment = require "framegate.measure.experiment"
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
---@field on (fun(self: Workload, api: Api): Workload)? on that API, whatever the plan says; a program chooses its own
---@field api Api? that `on` gave it
---@field settings (fun(self: Workload): table<string, string>)? what else decides its frames, as text
---@field work_settings (fun(self: Workload): table<string, string>)? those of them that could lighten its work
---@field named_files (fun(self: Workload): string[])? if it reads files that no script opens for it
---@field may_dispatch fun(self: Workload, plan: RunPlan): boolean
---@field measure fun(self: Workload, plan: RunPlan): Measurement its frames, with the GPU to itself
---@field open_turns fun(self: Workload, plan: RunPlan): Side to draw frames in turns with others
---@field altered (fun(self: Workload, experiments: Experiments): Workload)? with those sections altered; `with` keeps them
---@field experiment_kinds (fun(self: Workload): ExperimentKind[])? those that it can do; a program knows after a run
---@field overdraw (fun(self: Workload, plan: RunPlan, path: string): Overdraw?, string?)? of that section, or why not

-- By the metatable of the value that a script holds, which has the `name` and `params` too. fg.load
-- makes its recording directly.
local KINDS = {
  [scenes.METATABLE] = scene_workload.new,
  [program.METATABLE] = program_workload.new,
}

KINDS[experiment.METATABLE] = function(value)
  local base, entries = experiment.describe(value)
  local work = KINDS[getmetatable(base)](base)
  if not work.altered then
    errors.raise("%s cannot be altered by an experiment", work.label)
  end
  return work:altered(entries)
end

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

---fg.experiment.
---@param value fg.Scene
---@param entries Experiments
---@return fg.Scene
function workload.experiment(value, entries)
  options.check_value("fg.experiment", "the scene", value, workload.rule)
  return experiment.new(value, entries)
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
