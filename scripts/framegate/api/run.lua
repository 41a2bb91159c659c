-- fg.run: measures one scene or program on its own.

local context = require "framegate.measure.context"
local options = require "framegate.util.options"
local run_options = require "framegate.measure.run_options"
local run_result = require "framegate.api.run_result"
local workload = require "framegate.measure.workload"

local run = {}

---@param scene fg.Scene
---@param given fg.RunOptions?
---@return fg.Run
function run.measure(scene, given)
  local work = workload.of("fg.run", "the scene", scene)
  local own = options.check("fg.run", given, run_options.rules)
  local plan = run_options.settle(work, own, context.settings)
  work = workload.apply_set(work)
  local server = context.server()
  if server then
    server:offer(work, plan)
    plan = server:shorten(plan)
  end
  return run_result.new(work:measure(plan))
end

return run
