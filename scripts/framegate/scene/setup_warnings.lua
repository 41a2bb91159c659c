-- Warnings from a scene's setup, such as a missing texture, on their way to the run's results.
-- measure/scene/instance.lua starts a list for each scene that it sets up, and loaders add to it.

local tables = require "framegate.util.tables"

local setup_warnings = {}

local current = {}

---Starts a list that takes the warnings from now on.
---@return string[]
function setup_warnings.collect()
  current = {}
  return current
end

---A warning that the list already has is not repeated.
---@param message string a format
---@param ... any
function setup_warnings.add(message, ...)
  message = message:format(...)
  if not tables.find(current, message) then
    current[#current + 1] = message
  end
end

return setup_warnings
