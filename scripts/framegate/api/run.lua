-- fg.run: measures one scene or program on its own.

local context = require "framegate.measure.context"
local options = require "framegate.util.options"
local program = require "framegate.measure.program"
local run_list = require "framegate.measure.run_list"
local run_options = require "framegate.measure.run_options"
local run_result = require "framegate.api.run_result"
local workload = require "framegate.measure.workload"

local run = {}

---@param scene fg.Scene
---@param given fg.RunOptions?
---@return fg.Run
function run.measure(scene, given)
  local work = workload.of("fg.run", "the scene", scene)
  program.refuse_own_options("fg.run", given)
  local own = options.check("fg.run", given, run_options.rules)
  local plan = run_options.make_plan(work, own, context.settings)
  work = workload.apply_set(work)
  local listed = run_list.add(work, work.params, plan, own.against)
  local measured = run_list.measure(listed, work, plan)
  run_list.read_limits(own.against, { measured })
  return run_result.new(measured)
end

return run
