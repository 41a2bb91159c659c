-- Tries one point of a what-if question, whose failure is an answer and not the end of the test.

local errors = require "framegate.util.errors"
local native = require "framegate.native"

local attempt = {}

---A lost device still ends the test, and so does a skip.
---@param fn function
---@param ... any
---@return Stop? stop
---@return any result
function attempt.point(fn, ...)
  local before = errors.first_unmeasured
  local stop, result = errors.catch(fn, ...)
  if stop and (native.device.lost() or stop.status == "skipped") then
    errors.rethrow(stop)
  end
  errors.first_unmeasured = before
  return stop, result
end

return attempt
