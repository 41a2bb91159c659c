-- `framegate counters`: lists which driver calls each metric such as draw_api times.

local apis = require "framegate.results.apis"
local device_options = require "framegate.cli.options.device"
local metrics = require "framegate.results.metrics"
local native = require "framegate.native"
local respond = require "framegate.cli.respond"

local command = { summary = "List the driver calls in each timed group." }

function command.configure(parser)
  parser:flag("--all", "Also list the calls that only fg.counter_group times.")
  device_options.add_api(parser)
end

---@param lines string[]
---@param api Api
---@param heading string
---@param belongs fun(groups: table<string, boolean>): any
local function list(lines, api, heading, belongs)
  local line = " "
  lines[#lines + 1] = heading
  for _, call in ipairs(native.counters.calls(api)) do
    if belongs(call.groups) then
      if #line + #call.name >= 100 then
        lines[#lines + 1] = line
        line = " "
      end
      line = line .. " " .. call.name
    end
  end
  lines[#lines + 1] = line .. "\n"
end

function command.run(arguments)
  local lines, api = {}, apis.of(arguments)
  for _, metric in ipairs(metrics.all) do
    if metric.group then
      list(lines, api, metric.name, function(groups)
        return groups[metric.name]
      end)
    end
  end
  if arguments.all then
    list(lines, api, "in no group", function(groups)
      return not next(groups)
    end)
  end
  return respond.with_output(lines)
end

return command
