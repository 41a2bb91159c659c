-- Rewrites a compiler's log to name the author's files and lines, and to show each line.

local glsl = require "framegate.glsl"
local includes = require "framegate.scene.shader.includes"
local tables = require "framegate.util.tables"

local compiler_log = {}

-- One mistake sets off many more, and a list of every overload.
local MESSAGES_PER_LINE = 3

---@param entry string a line of the log
---@return integer? number of the line that it is about
---@return string? message
local function parse(entry)
  local number, message = entry:match "^%d+:(%d+)%(%d+%): (.*)" -- Mesa
  if not number then
    number, message = entry:match "^%d+%((%d+)%) ?: (.*)" -- NVIDIA
  end
  if not number then
    local severity
    severity, number, message = entry:match "^(%u+): %d+:(%d+): (.*)" -- AMD, and glslang
    message = severity and severity:lower() .. ": " .. message
  end
  return math.tointeger(tonumber(number)), message
end

---The messages about one line of source, which are shown together.
---@class LineMessages
---@field line Line
---@field messages string[]

---@param group LineMessages
---@param message string
local function add_message(group, message)
  local messages = group.messages
  if group.line.problem then
    -- The line is an #error of ours, so the driver's words about it would only confuse.
    messages[1] = "error: " .. group.line.problem
  elseif #messages < MESSAGES_PER_LINE and not tables.find(messages, message) then
    messages[#messages + 1] = message
  end
end

---Entries that name no line of source are kept as they are.
---@param log string
---@param assembled Source? nil if the log is the linker's
---@return string
function compiler_log.explain(log, assembled)
  local entries = {} ---@type (string|LineMessages)[]
  local group_of = {} ---@type table<Line, LineMessages>
  for entry in log:gmatch "[^\r\n]+" do
    local number, message = parse(entry)
    -- An error at the end of the text may name the line after it.
    local line = assembled and number and assembled.lines[math.min(number, #assembled.lines)]
    if line then
      if not group_of[line] then
        group_of[line] = { line = line, messages = {} }
        entries[#entries + 1] = group_of[line]
      end
      add_message(group_of[line], message --[[@as string]])
    else
      entries[#entries + 1] = entry
    end
  end
  local shown = tables.map(entries, function(entry)
    if type(entry) == "string" then
      return entry
    end
    return includes.describe(entry.line, entry.messages)
  end)
  return table.concat(shown, "\n")
end

---As `explain`, for a stage of GLSL. After an unclosed brace a compiler blames whatever function
---comes next, which may be one that the author has never seen. So that brace is named in its place.
---@param log string
---@param assembled Source
---@param stage string
---@return string
function compiler_log.explain_glsl(log, assembled, stage)
  local number = glsl.line_of_unclosed_brace(stage, assembled.text)
  if number and assembled.lines[number] then
    local heading = log:match "^[^\n]*"
    local problem = "error: this { is never closed; a } is missing in its block"
    return heading .. "\n" .. includes.describe(assembled.lines[number], { problem })
  end
  return compiler_log.explain(log, assembled)
end

return compiler_log
