-- A short text that stands for a pipeline's code, so that a comparison can tell which of the base's
-- shaders each new one was (analysis/compare/shader_alignment.lua). Equal code has equal text, and
-- an edited shader keeps most of its lines.

local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local shader_fingerprint = {}

local WORD = 8 -- hexadecimal digits
local HEADER_WORDS = 5
local OP_NAME, OP_CONSTANT = 5, 43

---Adds the names, the constants and the pairs of neighbouring opcodes. Those survive an edit, where
---ids do not.
---@param code string SPIR-V in hexadecimal
---@param lines table<string, true>
local function add_features(code, lines)
  local at, previous = HEADER_WORDS * WORD + 1, 0
  while at + WORD <= #code + 1 do
    local head = string.unpack("<I4", string.pack(">I4", tonumber(code:sub(at, at + WORD - 1), 16)))
    local op, after = head & 0xFFFF, at + WORD * math.max(head >> 16, 1)
    lines[previous .. " " .. op] = true
    if op == OP_NAME then
      lines["name " .. code:sub(at + 2 * WORD, after - 1)] = true
    elseif op == OP_CONSTANT then
      lines["value " .. code:sub(at + 3 * WORD, after - 1)] = true
    end
    at, previous = after, op
  end
end

---@param description string as runtime/radv/description.h has it
---@return DrawShader
function shader_fingerprint.of(description)
  local lines, whole = {}, {}
  for line, word in description:gmatch "((%l+)[^\n]*)" do
    if word == "code" then
      add_features(line:match "=(%x*)", lines)
    end
    if word == "code" or word == "stage" or word == "constant" then
      table.insert(whole, line)
    end
  end
  lines[text.digest(table.concat(whole))] = true
  return { stages = { all = table.concat(tables.keys(lines), "\n") } }
end

return shader_fingerprint
