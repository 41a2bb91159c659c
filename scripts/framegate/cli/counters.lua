-- `framegate counters`: lists which driver calls each metric such as draw_api times.

local metrics = require "framegate.results.metrics"
local native = require "framegate.native"
local respond = require "framegate.cli.respond"

local command = { summary = "List the driver calls in each timed group." }

function command.configure(parser)
  parser:flag("--all", "Also list the calls that only fg.counter_group times.")
end

---@param lines string[]
---@param heading string
---@param belongs fun(groups: table<string, boolean>): any
local function list(lines, heading, belongs)
  local line = " "
  lines[#lines + 1] = heading
  for _, call in ipairs(native.counters.calls()) do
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
  local lines = {}
  for _, metric in ipairs(metrics.all) do
    if metric.group then
      list(lines, metric.name, function(groups)
        return groups[metric.name]
      end)
    end
  end
  if arguments.all then
    list(lines, "in no group", function(groups)
      return not next(groups)
    end)
  end
  return respond.with_output(lines)
end

return command
