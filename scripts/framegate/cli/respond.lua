-- How a command answers. Each function prints or writes something, and gives the exit status.

local report = require "framegate.output.report"
local results = require "framegate.results"
local standard_streams = require "framegate.util.standard_streams"
local text = require "framegate.util.text"
local wording = require "framegate.results.wording"

local respond = {}

-- The last error that was shown, unless the reports have been written since.
respond.unreported_error = nil ---@type string?

---@param problem string?
---@return integer status for wrong usage
function respond.with_error(problem)
  respond.unreported_error = problem
  local shown = text.without_commands(text.lines(problem or ""))
  standard_streams.write("stderr", "error: " .. shown .. "\n")
  return 2
end

---@param message string
---@return integer status for "could not measure"
function respond.unmeasured(message)
  local shown = wording.stop { status = "unmeasured", message = message }
  standard_streams.write("stderr", text.without_commands(shown) .. "\n")
  return 3
end

---@param stop Stop
---@return integer status
function respond.with_stop(stop)
  if stop.status == "unmeasured" then
    return respond.unmeasured(stop.message)
  end
  return respond.with_error(stop.message)
end

---For output that is the command's whole result, so that losing it is an error.
---@param pieces string[]
---@param ending string? what follows each; a newline by default
---@return integer status
function respond.with_output(pieces, ending)
  standard_streams.flush()
  local written, cause = true, nil ---@type any, string?
  for _, piece in ipairs(pieces) do
    written, cause = io.stdout:write(text.without_commands(piece), ending or "\n")
    if not written then
      break
    end
  end
  if written then
    written, cause = io.stdout:flush()
  end
  if not written then
    return respond.with_error("cannot write the output: " .. cause)
  end
  return 0
end

local FAILURES = { "failed", "error", "could not measure" }

---Ends the output of a command that fails with its verdict. The line before may well be
---"5 passed, 0 failed", and people and scripts go by the last one.
---@param status integer
---@return integer status the same
function respond.with_verdict(status)
  if FAILURES[status] then
    local verdict = ("result: %s (exit status %d)\n"):format(FAILURES[status], status)
    standard_streams.write("stdout", verdict)
  end
  return status
end

---Writes the reports that were asked for. The status is the results' own, unless writing failed.
---@param document Results
---@param arguments table
---@param status integer? in place of the results' own
---@return integer status
function respond.with_results(document, arguments, status)
  status = status or results.exit_status(document)
  for _, problem in ipairs(report.write(document, arguments)) do
    status = respond.with_error(problem)
  end
  respond.unreported_error = nil
  return respond.with_verdict(status)
end

return respond
