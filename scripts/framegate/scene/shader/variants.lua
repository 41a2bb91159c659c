-- Writes the fragment stages that experiments put in the place of a shader's own.

local variants = {}

local NAME = "[%a_][%w_]*"

---@param glsl string
---@param word string
---@return integer
local function mentions(glsl, word)
  local _, count = glsl:gsub("%f[%w_]" .. word .. "%f[^%w_]", "")
  return count
end

---@param glsl string
---@return string
local function without_comments(glsl)
  return (glsl:gsub("//[^\n]*", ""):gsub("/%*.-%*/", " "))
end

---@class Variable
---@field type string
---@field name string as an expression
---@field word string as the source mentions it
---@field is_array boolean

---@param declaration string such as "flat vec2 a, b[2]"
---@param prefix string for each name
---@return Variable[]
local function variables_of(declaration, prefix)
  local found = {}
  local plain = declaration:gsub("%b()", " "):gsub("%b[]", "@")
  local type_name, of_all = plain:match("(" .. NAME .. ")(%s*@?)%s+" .. NAME .. "%s*@?%s*%f[,\0]")
  for declarator in (type_name and plain or ""):gmatch "[^,]+" do
    local word, own = declarator:match("(" .. NAME .. ")%s*(@?)%s*$")
    if word and not word:find "^gl_" then
      local is_array = (of_all .. own):find "@" ~= nil
      table.insert(
        found,
        { type = type_name, name = prefix .. word, word = word, is_array = is_array }
      )
    end
  end
  return found
end

---@param statement string at the top level, without its semicolon
---@return "in"|"out"|nil
---@return Variable[]
local function read_statement(statement)
  local head, block, tail = statement:match "^(.-)(%b{})(.*)$"
  local qualifiers = (head or statement):gsub("%b()", " ")
  local direction = mentions(qualifiers, "out") > 0 and "out" or nil
  if mentions(qualifiers, "in") + mentions(qualifiers, "varying") > 0 then
    direction = "in"
  end
  if not direction or not block then
    return direction, direction and variables_of(statement, "") or {}
  end
  local instance, members = tail:match(NAME), {}
  for member in block:sub(2, -2):gmatch "[^;]+" do
    local found = variables_of(member, instance and instance .. "." or "")
    table.move(found, 1, #found, #members + 1, members)
  end
  return direction, members
end

---@param variable Variable an input
---@return string? statement that adds all of it to fg_sum
local function read_input(variable)
  local size = variable.type:match "^[iud]?vec(%d)$"
  local value = variable.name .. (variable.is_array and "[0]" or "")
  if size then
    return ("fg_sum += dot(vec%s(%s), vec%s(1.0));"):format(size, value, size)
  elseif variable.type:find "^mat" then
    return ("for (int i = 0; i < %s.length(); i++) fg_sum += length(%s[i]);"):format(value, value)
  elseif variable.type == "float" or variable.type:find "^u?int$" then
    return ("fg_sum += float(%s);"):format(value)
  end
end

---@param variable Variable an output
---@return string statement
local function write_output(variable)
  local value = ("%s(fg_value)"):format(variable.type)
  if not variable.is_array then
    return ("%s = %s;"):format(variable.name, value)
  end
  local loop = "for (int i = 0; i < %s.length(); i++) %s[i] = %s;"
  return loop:format(variable.name, variable.name, value)
end

---Calls `visit` with each top-level statement, and puts what it returns after that statement.
---@param code string
---@param visit fun(statement: string): string
---@return string
local function after_each_statement(code, visit)
  local blanked = ("\n" .. code):gsub("\\\n", "  "):gsub("\n[ \t]*#[^\n]*", function(directive)
    return (" "):rep(#directive)
  end)
  blanked = blanked:sub(2)
  local parts, copied, start, depth = {}, 0, 1, 0
  for position, mark in blanked:gmatch "()([{};])" do
    local at = position --[[@as integer]]
    depth = depth + (mark == "{" and 1 or 0) - (mark == "}" and 1 or 0)
    if depth == 0 and mark == ";" then
      table.insert(parts, code:sub(copied + 1, at) .. visit(blanked:sub(start, at - 1)))
      copied, start = at, at + 1
    elseif depth == 0 and blanked:sub(start, at):find "^[^{]*%)%s*{" then
      start = at + 1 -- a function's body ends with no semicolon
    end
  end
  return table.concat(parts) .. code:sub(copied + 1)
end

-- The uniform is never set, but a compiler cannot know that.
local FLAT_MAIN = [[

uniform highp float fg_never;
void main() {
  highp float fg_sum = 0.0;
  %s
  highp float fg_value = fg_never > 0.0 ? fg_sum : 1.0;
  %s
}
]]

---The shader with a main function that writes 1 to each output. Its declarations stay, so it fits the
---same targets, and only the driver's preprocessor decides which of them count.
---@param fragment string
---@param reads_inputs boolean without that, a linker would strip the vertex stage's work for them
---@return string
function variants.flat(fragment, reads_inputs)
  local code = without_comments(fragment)
  local statements, marks = { ["in"] = {}, out = {} }, 0
  local marked = after_each_statement(code, function(statement)
    local direction, variables = read_statement(statement)
    if not variables[1] then
      return ""
    end
    marks = marks + 1
    for _, variable in ipairs(variables) do
      local is_read = reads_inputs and mentions(code, variable.word) > 1
      local use = direction == "out" and write_output(variable) or is_read and read_input(variable)
      if use then
        table.insert(statements[direction], ("\n#ifdef FG_HAS_%d\n%s\n#endif\n"):format(marks, use))
      end
    end
    return ("\n#define FG_HAS_%d\n"):format(marks)
  end)
  if mentions(code, "gl_FragColor") > 0 and not statements.out[1] then
    table.insert(statements.out, "gl_FragColor = vec4(fg_value);")
  end
  if mentions(code, "gl_FragDepth") > 0 then
    table.insert(statements.out, "gl_FragDepth = gl_FragCoord.z;")
  end
  local main = FLAT_MAIN:format(table.concat(statements["in"]), table.concat(statements.out))
  return marked:gsub("%f[%w_]main%f[^%w_]", "fg_replaced_main") .. main
end

---@param fragment string of the shader that it stands in for
---@return string
function variants.counting(fragment)
  -- GLSL ES links only with GLSL ES.
  local version = fragment:match "^#version (%d+ es)" or "330 core"
  return ("#version %s\nout highp float count;\nvoid main() { count = 1.0; }\n"):format(version)
end

---@param fragment string
---@return boolean whether it may discard fragments, or give them another depth
function variants.decides_depth(fragment)
  local code = without_comments(fragment)
  return mentions(code, "discard") + mentions(code, "gl_FragDepth") > 0
end

return variants
