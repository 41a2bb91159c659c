-- Finds the uniforms, blocks and inputs that GLSL source declares, even those a compiler will remove.

local declarations = {}

---@class Declarations
---@field names table<string, boolean> what `uniforms` may name
---@field writable table<string, boolean> those of them with a declaration that is not `readonly`
---@field block_of table<string, string> for a block's members and its instance name

---@param found Declarations
---@param statement string
local function add(found, statement)
  local head, body, tail = statement:match "^(.-)(%b{})(.*)$"
  head = (head or statement):gsub("%b()", " "):gsub("%b[]", " ")
  if not head:find "%f[%w_]uniform%f[^%w_]" and not head:find "%f[%w_]buffer%f[^%w_]" then
    return
  end
  local is_block = body and not head:find "%f[%w_]struct%f[^%w_]" and not head:find "="
  local declarators = is_block and head or body and not head:find "=" and tail or head
  for declarator in declarators:gsub("%b[]", " "):gmatch "[^,]+" do
    local name = declarator:gsub("=.*", ""):match "([%a_][%w_]*)%s*$"
    if name then
      found.names[name] = true
      found.writable[name] = found.writable[name] or not head:find "%f[%w_]readonly%f[^%w_]"
      for member in
        (is_block and body .. tail .. ";" or ""):gsub("%b[]", " "):gmatch "([%a_][%w_]*)%s*[;,]"
      do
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
      depth = depth + (mark == "{" and 1 or mark == "}" and -1 or 0)
      if depth == 0 and mark == ";" then
        add(found, code:sub(start, at - 1))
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
  return (select(2, glsl:gsub("%f[%w_]" .. name .. "%f[^%w_]", "")))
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
    local names = statement:match "^[%a%s]-%f[%w_]in%s+([%w_%s,]+)$"
    for name in (names and names .. "," or ""):gmatch "([%a_][%w_]*)%s*," do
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
  local scope = uniform == name and "%f[%w_]uniform%s[^;{]-" or "%f[%w_]struct%s[^}]-"
  local length = glsl:match(scope .. "%f[%w_]" .. name .. "%s*%[%s*(.-)%s*%]")
    or glsl:match(scope .. "%[%s*([^%]]-)%s*%]%s*" .. name .. "%f[^%w_]")
  if not length then
    return nil
  end
  local _, definitions = glsl:gsub("#%s*define%s+" .. length:gsub("[^%w_]", "%%%0") .. "%s", "")
  if definitions == 1 and length:find "^[%w_]+$" then
    length = glsl:match("#%s*define%s+" .. length .. "%s+([^\n]*)")
  end
  return math.tointeger(tonumber(length)) or ANY_LENGTH
end

return declarations
