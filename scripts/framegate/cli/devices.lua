-- `framegate devices`: opens each device of an API, and describes it or says why it failed.

local device_options = require "framegate.cli.options.device"
local respond = require "framegate.cli.respond"
local supervisor_setup = require "framegate.cli.supervisor_setup"
local text = require "framegate.util.text"
local wording = require "framegate.results.wording"

local command = { summary = "List the devices that --device can choose." }

function command.configure(parser)
  device_options.add_api(parser)
  device_options.add_platform(parser)
end

---Each device is opened in a worker of its own, so that a broken driver hides no other.
---@param supervisor Supervisor
---@param request string
---@param argument any
---@return Stop? stop
---@return any answer
local function ask_alone(supervisor, request, argument)
  local worker <close> = supervisor:start_worker()
  return supervisor:ask(worker, request, argument, 30)
end

function command.run(arguments)
  local supervisor = supervisor_setup.new(arguments)
  local usable = false
  local stop, count = ask_alone(supervisor, "count_devices")
  for index = 0, (count or 0) - 1 do
    local failure, device = ask_alone(supervisor, "describe_device", index)
    if failure then
      supervisor.console:line(index .. "  unusable: " .. text.line(failure.message))
    else
      supervisor.console:line(index .. "  " .. wording.device(device))
      usable = true
    end
  end
  if usable then
    return 0
  end
  local cause = stop and stop.message or "none is usable"
  return respond.unmeasured(("no device: %s; `framegate doctor` has advice"):format(cause))
end

return command
