-- Warnings from a scene's setup, such as a missing texture, on their way to the run's results.

local tables = require "framegate.util.tables"

local setup_warnings = {}

local current = {}

---Starts a list that takes the warnings from now on.
---@return string[]
function setup_warnings.collect()
  current = {}
  return current
end

---@param message string a format
---@param ... any
function setup_warnings.add(message, ...)
  message = message:format(...)
  current[#current + 1] = not tables.find(current, message) and message or nil
end

return setup_warnings
