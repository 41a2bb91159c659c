-- Finds the uniforms, blocks and inputs that GLSL source declares, even those a compiler will remove.
-- That tells a misspelt uniform from an unused one. It matches patterns, and is no full parser.

local declarations = {}

---@class Declarations
---@field names table<string, boolean> what `uniforms` may name
---@field writable table<string, boolean> those of them with a declaration that is not `readonly`
---@field block_of table<string, string> for a block's members and its instance name

---@param glsl string
---@param word string
---@return boolean
local function has_word(glsl, word)
  return glsl:find("%f[%w_]" .. word .. "%f[^%w_]") ~= nil
end

---Adds what one top-level statement declares, if it is a uniform or a storage block.
---@param found Declarations
---@param statement string
local function add_statement(found, statement)
  -- A body in braces belongs to a block, a struct or an initialiser.
  local head, body, tail = statement:match "^(.-)(%b{})(.*)$"
  head = (head or statement):gsub("%b()", " "):gsub("%b[]", " ")
  if not has_word(head, "uniform") and not has_word(head, "buffer") then
    return
  end
  local declarators = head
  local members = "" -- of a block, with its instance name
  if body and not head:find "=" then
    if has_word(head, "struct") then
      declarators = tail
    else
      members = (body .. tail .. ";"):gsub("%b[]", " ")
    end
  end
  for declarator in declarators:gsub("%b[]", " "):gmatch "[^,]+" do
    local name = declarator:gsub("=.*", ""):match "([%a_][%w_]*)%s*$"
    if name then
      found.names[name] = true
      found.writable[name] = found.writable[name] or not has_word(head, "readonly")
      for member in members:gmatch "([%a_][%w_]*)%s*[;,]" do
        found.block_of[member] = name
      end
    end
  end
end

---@param codes string[] each stage, with comments blanked out
---@return Declarations
function declarations.find(codes)
  local found = { names = {}, writable = {}, block_of = {} }
  for _, code in ipairs(codes) do
    code = ("\n" .. code):gsub("\\\n", " "):gsub("\n[ \t]*#[^\n]*", "\n")
    local start, depth = 1, 0
    for position, mark in code:gmatch "()([{};])" do
      local at = position --[[@as integer]]
      if mark == "{" then
        depth = depth + 1
      elseif mark == "}" then
        depth = depth - 1
      end
      if depth == 0 and mark == ";" then
        add_statement(found, code:sub(start, at - 1))
        start = at + 1
      elseif depth == 0 and code:sub(start, at):find "^[^{]*%)%s*{" then
        start = at + 1 -- a function's body ends with no semicolon
      end
    end
  end
  return found
end

---@param glsl string
---@param name string
---@return integer
local function mentions(glsl, name)
  local _, count = glsl:gsub("%f[%w_]" .. name .. "%f[^%w_]", "")
  return count
end

---An input that the fragment stage reads, and that the vertex stage does not even mention. GLSL
---makes that an error, but Mesa links it and reads zeros.
---@param fragment Source
---@param vertex Source
---@return string?
function declarations.unfed_input(fragment, vertex)
  if fragment.code:find "#%s*if" or vertex.text:find "##" then
    return nil -- only a preprocessor can tell
  end
  for statement in fragment.code:gsub("#[^\n]*", ""):gmatch "[^;}]+" do
    local names = statement:match "^[%a%s]-%f[%w_]in%s+([%w_%s,]+)$" or ""
    for name in (names .. ","):gmatch "([%a_][%w_]*)%s*," do
      local is_read = not name:find "^gl_" and mentions(fragment.code, name) > 1
      if is_read and mentions(vertex.text, name) == 0 then
        return name
      end
    end
  end
end

-- Stands for a length that only a compiler can work out.
local ANY_LENGTH = 1 << 20

---The length that an array of values is declared with, or nil if it is no array.
---@param glsl string the stages, with their defines and without comments
---@param uniform string its name, or the path to a struct's member
---@return integer?
function declarations.array_length(glsl, uniform)
  local name = uniform:match "[%w_]*$"
  local scope = "%f[%w_]uniform%s[^;{]-"
  if uniform ~= name then
    scope = "%f[%w_]struct%s[^}]-"
  end
  -- Either `float name[4]` or `float[4] name`.
  local length = glsl:match(scope .. "%f[%w_]" .. name .. "%s*%[%s*(.-)%s*%]")
    or glsl:match(scope .. "%[%s*([^%]]-)%s*%]%s*" .. name .. "%f[^%w_]")
  if not length then
    return nil
  end
  -- A macro is followed only if it has a single definition.
  local _, definitions = glsl:gsub("#%s*define%s+" .. length:gsub("[^%w_]", "%%%0") .. "%s", "")
  if definitions == 1 and length:find "^[%w_]+$" then
    length = glsl:match("#%s*define%s+" .. length .. "%s+([^\n]*)")
  end
  return math.tointeger(tonumber(length)) or ANY_LENGTH
end

return declarations
