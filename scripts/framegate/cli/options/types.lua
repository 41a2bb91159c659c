-- Options whose text is checked and converted while parsing: numbers, times, choices or any other.

local quantity = require "framegate.util.quantity"
local suggest = require "framegate.util.suggest"

local option_types = {}

---Adds an option whose text `parse` turns into a value, or into nil if it is wrong.
---@param parser any
---@param name string
---@param placeholder string
---@param help string
---@param expects string
---@param parse fun(typed: string): any
---@return any option
function option_types.add_parsed(parser, name, placeholder, help, expects, parse)
  return parser:option(name, help):argname(placeholder):convert(function(typed)
    local value = parse(typed)
    if value == nil then
      return nil, ('%s must be %s, not "%s"'):format(name, expects, typed)
    end
    return value
  end)
end

---@param parser any
---@param name string
---@param help string
---@param choices string[]
---@return any option
function option_types.add_choice(parser, name, help, choices)
  return parser:option(name, help):argname(table.concat(choices, "|")):convert(function(typed)
    local chosen = suggest.closest(typed, choices)
    if chosen and chosen:lower() == typed:lower() then
      return chosen
    end
    return nil, suggest.unknown(name, typed, choices)
  end)
end

---@param parser any
---@param name string
---@param help string
---@return any option
function option_types.add_number(parser, name, help)
  return option_types.add_parsed(parser, name, "N", help, "a whole number from 1", function(typed)
    local number = math.tointeger(tonumber(typed))
    if number and number >= 1 then
      return number
    end
  end)
end

---@param parser any
---@param name string
---@param help string
function option_types.add_seconds(parser, name, help)
  option_types.add_parsed(parser, name, "SECONDS", help, "a time above 0", function(typed)
    return quantity.seconds(typed) or quantity.seconds(typed .. " s")
  end)
end

return option_types
