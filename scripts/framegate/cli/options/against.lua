-- --against, and the limits of the comparison that it asks for.

local option_types = require "framegate.cli.options.types"
local quantity = require "framegate.util.quantity"
local verdict = require "framegate.analysis.compare.verdict"

local against_options = {}

---@param parser any
---@param what string
---@param placeholder string
function against_options.add(parser, what, placeholder)
  parser:option("--against", what):argname(placeholder)
  option_types.add_parsed(
    parser,
    "--max-regression",
    "PERCENT",
    "How much slower a section may be (default: 3%).",
    "like 3%",
    function(typed)
      local percent = verdict.parse_limit(typed)
      -- Only a whole number may go without "%": a bare 0.05 could mean 5%.
      if not percent and not typed:find "[.,]" then
        percent = verdict.parse_limit(typed .. "%")
      end
      return percent or nil
    end
  )
  option_types.add_parsed(
    parser,
    "--min-delta",
    "TIME",
    "A growth under this is no regression (default: 20us).",
    "a time with its unit, like 20us",
    function(typed)
      local time = quantity.parse(typed)
      if time and not time.rate and (time.unit == "ms" or time.value == 0) then
        return time.value
      end
    end
  )
  parser:flag("--fail-on-removed", "Fail if the base has a test or a section that is gone.")
end

---@param arguments table
---@return Gate? gate nil without --against
---@return string? problem
function against_options.read_gate(arguments)
  if not arguments.against then
    if arguments.max_regression or arguments.min_delta or arguments.fail_on_removed then
      return nil, "--max-regression, --min-delta and --fail-on-removed need --against"
    end
    return nil
  end
  return {
    percent = arguments.max_regression or 3,
    min_delta = arguments.min_delta or 0.02,
    fail_on_removed = arguments.fail_on_removed,
    seconds = arguments.compare_time,
  }
end

return against_options
