-- One file of GLSL, or one string of it, split into lines for includes.lua to join.

local errors = require "framegate.util.errors"

local unit = {}

---@class GlslUnit A file, or source given as a string.
---@field name string
---@field origin string what to put before a line's number
---@field folder string where its includes are looked for first
---@field written string[] its lines
---@field code string[] the same, without comments
---@field once boolean whether it has #pragma once
---@field guard string? the macro of its include guard
---@field number integer? among the files of one stage; a string has none

---Keeps the newlines, so that lines keep their numbers.
---@param glsl string
---@return string
local function blank_comments(glsl)
  local pieces, from = {}, 1
  while true do
    local start = glsl:find("/[/*]", from)
    if not start then
      return table.concat(pieces) .. glsl:sub(from)
    end
    local is_block = glsl:sub(start + 1, start + 1) == "*"
    local _, finish = glsl:find(is_block and "*/" or "\n", start + 2, true)
    finish = finish or #glsl
    pieces[#pieces + 1] = glsl:sub(from, start - 1) .. glsl:sub(start, finish):gsub("[^\n]+", " ")
    from = finish + 1
  end
end

---@param glsl string
---@return string[]
local function split(glsl)
  local lines = {}
  for line in (glsl .. "\n"):gmatch "([^\n]*)\n" do
    lines[#lines + 1] = line
  end
  return lines
end

---How a directive changes the depth of #if blocks.
---@param directive string its name, such as "ifdef"
---@return -1|0|1
function unit.nesting_change(directive)
  if directive:find "^if" then
    return 1
  elseif directive == "endif" then
    return -1
  end
  return 0
end

---The macro of an `#ifndef X`, `#define X` ... `#endif` around all of the code.
---@param code string
---@return string?
local function guard_of(code)
  local macro, defined, body = code
    :gsub("^%s*#%s*if%s*!%s*defined[%s(]+([%w_]+)[ )]*", "#ifndef %1")
    :match "^%s*#%s*ifndef%s+([%w_]+)%s+#%s*define%s+([%w_]+)[^\n]*(.*)"
  if not macro or macro ~= defined then
    return nil
  end
  local depth = 1
  for name, after in body:gmatch "\n[ \t]*#[ \t]*(%a+)()" do
    depth = depth + unit.nesting_change(name)
    if depth == 1 and name:find "^el" then
      return nil -- the #ifndef has an #else
    elseif depth == 0 and body:find("%S", after) then
      return nil -- there is code after its #endif
    elseif depth == 0 then
      return macro
    end
  end
end

---@param glsl string
---@param name string
---@param origin string
---@param folder string
---@return GlslUnit
function unit.new(glsl, name, origin, folder)
  if glsl:find("\0", 1, true) then
    errors.raise("gfx.shader: %s holds a zero byte, so it is not text", name)
  end
  -- Some drivers refuse accents even in comments, so none is sent. Web pages indent with U+00A0.
  local code = blank_comments(glsl):gsub("\u{A0}", " ")
  return {
    name = name,
    origin = origin,
    folder = folder,
    written = split(glsl),
    code = split(code),
    once = code:find "#%s*pragma%s+once%f[^%w_]" ~= nil,
    guard = guard_of(code),
  }
end

return unit
