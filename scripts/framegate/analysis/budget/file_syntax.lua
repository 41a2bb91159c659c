-- The text of a budget file: `return` and nested Lua tables of strings, numbers and booleans. It is
-- parsed, never run. Each field keeps its line and its own text, so that a mistake has a place, and
-- an update can leave the other fields as they were typed.

local errors = require "framegate.util.errors"
local text = require "framegate.util.text"

local file_syntax = {}

local DEEPEST = 8
local BOOLEANS = { ["true"] = true, ["false"] = false }

---@class BudgetField `key = value`, or a table of fields. The root has no key.
---@field key string
---@field value (string|number|boolean)?
---@field fields BudgetField[]?
---@field line integer?
---@field source string? as it was typed; clear it after changing the field
---@field before string? the space and comments above it
---@field after string? the comment at the end of its line
---@field closing string? the space and comments before its `}`

---@class BudgetParser
---@field path string
---@field source string
---@field at integer
---@field line integer
local Parser = {}
Parser.__index = Parser

---Moves past the pattern, if it comes next.
---@param pattern string with no captures
---@return string?
function Parser:take(pattern)
  local taken = self.source:match("^" .. pattern, self.at)
  if taken then
    self.at = self.at + #taken
    self.line = self.line + select(2, taken:gsub("\n", ""))
  end
  return taken
end

---@param message string
function Parser:fail(message)
  errors.raise_at(self.path .. ":" .. self.line, message)
end

---@param wanted string
function Parser:unexpected(wanted)
  local found = self.source:match("^[^\n]*", self.at)
  if found:find "^<<<<<<<" then
    self:fail "a merge conflict is not resolved"
  end
  found = found == "" and "the end of the file" or ("`%s`"):format(text.line(found:sub(1, 30)))
  self:fail(("expected %s, not %s; a budget file holds only data"):format(wanted, found))
end

---@return string? comment
function Parser:comment()
  local level = self.source:match("^%-%-%[(=*)%[", self.at)
  if level then
    return self:take(".-%]" .. level .. "%]") or self:fail "this comment is never closed"
  end
  return self:take "%-%-[^\n]*"
end

---@return string skipped space and comments
function Parser:skip()
  local from = self.at
  repeat
    self:take "%s+"
  until not self:comment()
  return self.source:sub(from, self.at - 1)
end

---@param pattern string
---@param wanted string
function Parser:expect(pattern, wanted)
  self:skip()
  if not self:take(pattern) then
    self:unexpected(wanted)
  end
end

---@return string?
function Parser:string()
  local from, quote = self.at, self:take "[\"']"
  if not quote then
    return nil
  end
  while not self:take(quote) do
    if not (self:take "\\." or self:take "[^\n]") then
      self:fail "this string is never closed"
    end
  end
  local literal = load("return " .. self.source:sub(from, self.at - 1), "=", "t", {})
  return literal and literal() or self:fail "this string has an invalid escape sequence"
end

---@param field BudgetField gets the value
---@param depth integer
function Parser:value(field, depth)
  self:skip()
  if self:take "{" then
    return self:fields(field, depth + 1)
  end
  field.value = self:string()
  if field.value then
    return
  end
  local word = self.source:match("^%-?[%d.]+[eE][+-]?%d+", self.at)
    or self.source:match("^%-?[%w._]*", self.at)
  field.value = tonumber(word) or BOOLEANS[word]
  if field.value == nil then
    self:unexpected 'a limit such as "4ms" or 12, or a table'
  end
  self.at = self.at + #word
end

---@return string
function Parser:key()
  if not self:take "%[" then
    return self:take "[%a_][%w_]*" or self:unexpected 'a key such as ["name"], or `}`' --[[@as string]]
  end
  self:skip()
  local key = self:string() or self:unexpected "a name in quotes"
  self:expect("%]", "`]`")
  return key --[[@as string]]
end

---Reads from after a `{` to after its `}`.
---@param parent BudgetField
---@param depth integer
function Parser:fields(parent, depth)
  if depth > DEEPEST then
    self:fail "the tables are nested too deeply"
  end
  parent.fields = {}
  local lines, space = {}, self:skip()
  while not self:take "}" do
    local from, field = self.at, { line = self.line, before = space }
    field.key = self:key()
    if lines[field.key] then
      self:fail(('"%s" is also on line %d'):format(field.key, lines[field.key]))
    end
    lines[field.key] = field.line
    self:expect("=", "`=`")
    self:value(field, depth)
    field.source = self.source:sub(from, self.at - 1)
    table.insert(parent.fields, field)

    space = self:skip()
    if self:take "[,;]" then
      space = space .. self:skip()
    elseif not self.source:find("^}", self.at) then
      self:unexpected "`,` or `}`"
    end
    local comment = space:match "^[ \t]*%-%-[^\n]*"
    if comment and not comment:find "%-%-%[=*%[" then
      field.after, space = comment, space:sub(#comment + 1)
    end
  end
  parent.closing = space
end

---Raises a script error at the line of a mistake.
---@param path string
---@param source string decoded; it may be empty
---@return BudgetField root
function file_syntax.parse(path, source)
  local parser = setmetatable({ path = path, source = source, at = 1, line = 1 }, Parser)
  local root = { key = "", fields = {}, before = parser:skip(), after = "\n" }
  if parser.at <= #source then
    parser:expect("return%f[^%w_]", "`return {`")
    parser:expect("{", "`{`")
    parser:fields(root, 1)
    root.after = parser:skip()
  end
  if parser.at <= #source then
    parser:unexpected "nothing more"
  end
  return root
end

---@param parent BudgetField?
---@param key string
---@return BudgetField?
function file_syntax.find(parent, key)
  for _, field in ipairs(parent and parent.fields or {}) do
    if field.key == key then
      return field
    end
  end
end

---@param field BudgetField
---@return any value with its fields as a plain table
function file_syntax.plain(field)
  if not field.fields then
    return field.value
  end
  local plain = {}
  for _, inner in ipairs(field.fields) do
    plain[inner.key] = file_syntax.plain(inner)
  end
  return plain
end

-- Devices, runs and sections get a line each. A section's limits share its line.
local LEVELS_OF_LINES = 3

---@param field BudgetField
---@param depth integer
---@return string
local function render_value(field, depth)
  if not field.fields then
    local value = field.value
    return type(value) == "string" and text.lua_string(value) or tostring(value)
  end
  local pieces, on_lines = {}, depth < LEVELS_OF_LINES
  local function new_line(space, level)
    if space and space:find "\n" then
      return space
    end
    return (space or ""):gsub("%s+$", "") .. "\n" .. ("  "):rep(level)
  end
  for at, inner in ipairs(field.fields) do
    local key = on_lines and ("[%s]"):format(text.lua_string(inner.key)) or inner.key
    pieces[at] = inner.source or (key .. " = " .. render_value(inner, depth + 1))
    if on_lines then
      pieces[at] = new_line(inner.before, depth + 1) .. pieces[at] .. "," .. (inner.after or "")
    end
  end
  if on_lines then
    return "{" .. table.concat(pieces) .. new_line(field.closing, depth) .. "}"
  end
  return "{ " .. table.concat(pieces, ", ") .. " }"
end

---@param root BudgetField
---@return string
function file_syntax.render(root)
  local before = root.before or ""
  if before:find "[^\n]$" then
    before = before .. "\n" -- it may end in a comment
  end
  return before .. "return " .. render_value(root, 0) .. root.after
end

return file_syntax
