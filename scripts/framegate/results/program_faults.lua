-- Signs that a program did not draw what it meant to, so that its times say little: API errors,
-- frames with no work, and a black window. They are warnings of its run, and --strict fails on them.

local metrics = require "framegate.results.metrics"
local picture = require "framegate.results.picture"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local program_faults = {}

local SHOWN_MESSAGES = 4
local DREW_NOTHING = "it drew nothing: no measured frame has a draw or a dispatch"
local EMPTY_DRAWS =
  "it drew nothing: no draw of a measured frame has enough vertices for a triangle"
local IF_MEANT = "; if that is meant, give fg.program blank = true"
local BLACK = "it draws to its window, but its last frame is black all over" .. IF_MEANT
local ONE_COLOUR = "it draws, but its window is one colour all over in the last frame" .. IF_MEANT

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
---@param only_triangles boolean it is known to draw no points, lines or pixels
---@return string[]
function program_faults.warnings(data, made, only_triangles)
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
  local triangles = only_triangles and of_frame(data, "triangles")
  if not (draws and dispatches) or stats.sum(dispatches) > 0 then
    return warnings
  elseif stats.sum(draws) == 0 then
    table.insert(warnings, DREW_NOTHING)
  elseif triangles and stats.sum(triangles) == 0 then
    table.insert(warnings, EMPTY_DRAWS)
  end
  return warnings
end

---Debug groups do not say what they draw to, so a program that has only those may draw anywhere.
---@param data RunData
---@return boolean
local function draws_off_screen(data)
  local has_passes = false
  for _, section in ipairs(data.sections) do
    for _, pass in ipairs(section.passes or {}) do
      if pass.formats[1] == "window" and pass.shaders[1] then
        return false
      end
      has_passes = has_passes or pass.kind == "pass"
    end
  end
  return has_passes
end

---Only black is a fault: a test of fill rate may well paint the window in another colour.
---@param measured Measurement of a program whose frames end by showing its window
---@return string? warning
function program_faults.of_window(measured)
  local shown, said = measured.picture, measured.warnings
  local is_said = tables.find(said, DREW_NOTHING) or tables.find(said, EMPTY_DRAWS)
  if is_said or not (shown and picture.is_blank(shown)) then
    return nil
  end
  local is_black = shown.rgb:sub(1, 3) == "\0\0\0"
  return is_black and not draws_off_screen(measured.data) and BLACK or ONE_COLOUR
end

---@param warning string of a run
---@return boolean
function program_faults.is_about_nothing_drawn(warning)
  return warning == DREW_NOTHING or warning == EMPTY_DRAWS or warning == BLACK
end

---@param warning string of a run
---@return boolean
function program_faults.is_fault(warning)
  return program_faults.is_about_nothing_drawn(warning) or warning:find "^API error" ~= nil
end

return program_faults
