-- Compiles the declarations of a shader that glslang rejects as a whole. Drivers take more than it
-- does, such as their own extensions, and nearly all of that is in the bodies of functions.

local native = require "framegate.native"

local outline = {}

local MAX_TRIES = 64

-- Some drivers allow what these do without being asked.
local LENIENCE = {
  "#extension GL_ARB_shading_language_420pack : enable",
  "#extension GL_ARB_enhanced_layouts : enable",
}

---Cuts code at its top level, and makes each piece one line.
---@param code string preprocessed, with no directives
---@return string[] declarations
---@return string[] functions
local function split(code)
  local declarations, functions = {}, {}
  local start, depth, is_function = 1, 0, false
  code = code:gsub("%s+", " ")
  for position, mark in code:gmatch "()([{};])" do
    local at = position --[[@as integer]]
    if mark == "{" and depth == 0 then
      is_function = code:sub(math.max(at - 2, start), at):find "%) ?{" ~= nil
    end
    depth = depth + (mark == "{" and 1 or 0) - (mark == "}" and 1 or 0)
    if depth == 0 and (mark == ";" or is_function) then
      table.insert(is_function and functions or declarations, code:sub(start, at))
      start, is_function = at + 1, false
    end
  end
  return declarations, functions
end

---@class GlslOutline
---@field spirv SpirvInstruction[]? nil if not even an empty shader of that version compiles
---@field rejected string the declarations that were left out
---@field functions string their text

---@param stage string
---@param preprocessed string
---@return GlslOutline
function outline.compile(stage, preprocessed)
  local lines = {}
  local code = ("\n" .. preprocessed):gsub("\n[ \t]*(#%s*(%a*)[^\n]*)", function(directive, name)
    if name == "version" or name == "extension" then
      lines[#lines + 1] = directive
    end
    return "\n"
  end)
  table.move(LENIENCE, 1, #LENIENCE, #lines + 1, lines)
  local declarations, functions = split(code)
  table.move(declarations, 1, #declarations, #lines + 1, lines)
  local rejected = {}
  local compiled, log
  for _ = 1, MAX_TRIES do
    compiled, log = native.glsl.compile(stage, table.concat(lines, "\n") .. "\nvoid main() {}\n")
    local number = log and tonumber(log:match "ERROR: %d+:(%d+):")
    if not number or (lines[number] or "") == "" then
      break
    end
    table.insert(rejected, lines[number])
    lines[number] = ""
  end
  return {
    spirv = compiled,
    rejected = table.concat(compiled and rejected or declarations, "\n"),
    functions = table.concat(functions, "\n"),
  }
end

return outline
