-- Signs that a program did not draw what it meant to, so that its times say little: API errors, and
-- frames with no work. They are warnings of its run, and --strict fails on them.

local metrics = require "framegate.results.metrics"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local program_faults = {}

local SHOWN_MESSAGES = 4
local DREW_NOTHING = "it drew nothing: no measured frame has a draw or a dispatch"

---@class ApiError
---@field message string the driver's, or a compiler's log
---@field frame integer by the program's own count; 0 is before its first
---@field pid integer?

---@param made ApiError
---@return string
function program_faults.message(made)
  return text.line((made.message:gsub("%s*\n%s*", " | "):gsub("[%s|]+$", "")))
end

---@param data RunData
---@param name string
---@return number[]?
local function of_frame(data, name)
  return (
    data:values(data.sections[1], metrics.find(name) --[[@as Metric]])
  )
end

---@param made ApiError[]
---@param in_measured_frames boolean
---@return string[]
local function messages(made, in_measured_frames)
  local lines, seen = {}, {}
  local function add(lead, of_frames)
    local most = #lines + SHOWN_MESSAGES
    for _, one in ipairs(made) do
      local is_of_frames = in_measured_frames and one.frame > 0
      if is_of_frames == of_frames and not seen[one.message] and #lines < most then
        seen[one.message] = true
        table.insert(lines, lead .. program_faults.message(one))
      end
    end
  end
  add("API error: ", true)
  add("API error while loading: ", false)
  return lines
end

---@param data RunData
---@param made ApiError[]
---@return string[]
function program_faults.warnings(data, made)
  local warnings = {}
  local counts = of_frame(data, "api_errors") or {}
  local faulty = tables.filter(counts, function(count)
    return count > 0
  end)
  if faulty[1] then
    local warning = "API errors: %d, in %d of %d measured frames; the driver skips such calls, so the "
      .. "times may be too low"
    table.insert(warnings, warning:format(stats.sum(faulty), #faulty, #counts))
  end
  tables.append(warnings, messages(made, faulty[1] ~= nil))
  local draws, dispatches = of_frame(data, "draw_calls"), of_frame(data, "dispatches")
  if draws and dispatches and stats.sum(draws) + stats.sum(dispatches) == 0 then
    table.insert(warnings, DREW_NOTHING)
  end
  return warnings
end

---@param warning string of a run
---@return boolean
function program_faults.is_fault(warning)
  return warning == DREW_NOTHING or warning:find "^API error" ~= nil
end

return program_faults
