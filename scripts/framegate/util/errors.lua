-- The ways in which a script can stop, and how each is told apart when it is caught.
-- The API and the bindings raise through this module; whoever runs a test calls `errors.catch`.

local errors = {}

---The limit on a script's Lua memory.
errors.SCRIPT_GIB = 4

---@alias Status "passed"|"failed"|"error"|"unmeasured"|"skipped"

---Why a test or a script did not run to its end.
---@class Stop
---@field status Status
---@field message string
---@field place string? file:line
---@field exhausted boolean? memory, or a limit on size, ran out

local Stop = {}

---@param stop Stop
---@return string
function Stop.__tostring(stop)
  if stop.place then
    return stop.place .. ": " .. stop.message
  end
  return stop.message
end

---Script errors are raised as plain strings, as `pcall` users expect. This keeps the last one's parts.
---@type Stop?
local last_raised

---The first "could not measure" since it was last cleared. Catching one does not make it a pass.
---@type Stop?
errors.first_unmeasured = nil

---The innermost line of the user's own files.
---@return string?
function errors.place()
  return require("framegate.native").breadcrumbs.place()
end

---@param place string?
---@param message string
function errors.raise_at(place, message)
  last_raised = setmetatable({ status = "error", message = message, place = place }, Stop)
  error(tostring(last_raised), 0)
end

---Raises a script error. With more arguments, `message` is a format.
---@param message string
---@param ... any
function errors.raise(message, ...)
  if select("#", ...) > 0 then
    message = message:format(...)
  end
  errors.raise_at(errors.place(), message)
end

---@param status Status
---@param message string
---@return Stop
local function new_stop(status, message)
  return setmetatable({ status = status, message = message, place = errors.place() }, Stop)
end

---Raises a stop again, such as one that `errors.catch` gave.
---@param stop Stop
function errors.rethrow(stop)
  if stop.status == "unmeasured" and not errors.first_unmeasured then
    errors.first_unmeasured = stop
  end
  error(setmetatable(stop, Stop))
end

---Ends the test as "could not measure".
---@param message string
function errors.unmeasured(message)
  errors.rethrow(new_stop("unmeasured", message))
end

---@param message string
function errors.out_of_memory(message)
  local stop = new_stop("unmeasured", message)
  stop.exhausted = true
  errors.rethrow(stop)
end

---A script error, but one that fg.fit takes for "does not fit".
---@param message string
function errors.too_large(message)
  last_raised = new_stop("error", message)
  last_raised.exhausted = true
  error(tostring(last_raised), 0)
end

---@param reason string
function errors.skip(reason)
  error(new_stop("skipped", reason))
end

---Raises at the line that opened the section, if that is known. The bindings call it.
---@param opener function?
---@param line integer
---@param name string
function errors.section_left_open(opener, line, name)
  local file = opener and debug.getinfo(opener, "S").source:match "^@(.*)"
  local advice = 'pass a function, or write: local _ <close> = fg.section "%s"'
  local place = errors.place()
  if file and line > 0 then
    place = file .. ":" .. line
  end
  errors.raise_at(place, ('section "%s" is never closed; ' .. advice):format(name, name))
end

---A `<close>` value for a function that makes `object`, and hands it on only if nothing is raised.
---@param object { __close: function }
---@return table
function errors.close_on_error(object)
  return setmetatable({}, {
    __close = function(_, raised)
      if raised ~= nil then
        object:__close()
      end
    end,
  })
end

---Lua puts a shortened file name before a message. This finds the whole name on the stack.
---@param message string
---@return string message
---@return string? place
local function split_place(message)
  for level = 2, 200 do
    local frame = debug.getinfo(level, "Sl")
    if not frame then
      break
    end
    local prefix = ("%s:%d: "):format(frame.short_src, frame.currentline)
    if frame.source:sub(1, 1) == "@" and message:sub(1, #prefix) == prefix then
      return message:sub(#prefix + 1), frame.source:sub(2) .. ":" .. frame.currentline
    end
  end
  return message, errors.place()
end

---The handler of `xpcall`: it runs while the stack that raised is still there.
---@param raised any
---@return Stop
local function classify(raised)
  if getmetatable(raised) == Stop then
    return raised
  elseif last_raised and raised == tostring(last_raised) then
    return last_raised
  end
  local thrower = debug.getinfo(2, "f")
  local message, place = split_place(tostring(raised))
  local from_assert = thrower and thrower.func == assert
  local status = from_assert and "failed" or "error"
  return setmetatable({ status = status, message = message, place = place }, Stop)
end

---Calls `fn`, and says what stopped it, if anything did.
---@param fn function
---@param ... any
---@return Stop? stop
---@return any result
function errors.catch(fn, ...)
  local finished, result = xpcall(fn, classify, ...)
  if finished then
    return nil, result
  end
  -- Lua calls no handler when memory runs out.
  if result == "not enough memory" then
    local message =
      "not enough memory: the script passed its limit of %d GiB, or the machine has no more"
    return { status = "error", message = message:format(errors.SCRIPT_GIB), exhausted = true }
  elseif type(result) == "table" then
    return result
  end
  return { status = "error", message = tostring(result) }
end

return errors
