-- framegate devices

local shared = require "framegate.cli.shared"
local text = require "framegate.util.text"
local wording = require "framegate.results.wording"

local command =
  { summary = "List the devices that --device can choose.", configure = shared.add_platform }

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
  local supervisor = shared.supervisor(arguments)
  local platform, usable = supervisor.settings.platform, false
  local stop, count = ask_alone(supervisor, "count_devices", platform)
  for index = 0, (count or 0) - 1 do
    local failure, device =
      ask_alone(supervisor, "describe_device", { platform = platform, index = index })
    usable = usable or not failure
    supervisor.console:line(
      index
        .. "  "
        .. (failure and "unusable: " .. text.line(failure.message) or wording.device(device))
    )
  end
  local cause = stop and stop.message or "none is usable"
  return usable and 0
    or shared.unmeasured(("no device: %s; `framegate doctor` has advice"):format(cause))
end

return command
