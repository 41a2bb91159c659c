-- Rewrites a compiler's log to name the author's files and lines, and to show each line.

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

---@param log string
---@param assembled Source? nil if the log is the linker's
---@return string
function compiler_log.explain(log, assembled)
  local entries, by_line = {}, {}
  for entry in log:gmatch "[^\r\n]+" do
    local number, message = parse(entry)
    -- An error at the end of the text may name the line after it.
    local line = assembled and number and assembled.lines[math.min(number, #assembled.lines)]
    if not line then
      entries[#entries + 1] = entry
    elseif not by_line[line] then
      by_line[line] = { line = line, line.problem and "error: " .. line.problem or message }
      entries[#entries + 1] = by_line[line]
    elseif not line.problem and #by_line[line] < MESSAGES_PER_LINE then
      table.insert(by_line[line], not tables.find(by_line[line], message) and message or nil)
    end
  end
  return table.concat(
    tables.map(entries, function(entry)
      return type(entry) == "string" and entry or includes.describe(entry.line, entry)
    end),
    "\n"
  )
end

return compiler_log
