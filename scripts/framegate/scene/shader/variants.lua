-- Writes the fragment stages that experiments put in the place of a shader's own.

local glsl = require "framegate.glsl"
local variables = require "framegate.glsl.variables"

local variants = {}

---@param input GlslLeaf
---@return string statement that adds all of it to fg_sum
local function read_input(input)
  local size, value = input.type:match "vec(%d)$", input.expression
  if size then
    return ("fg_sum += dot(vec%s(%s), vec%s(1.0));"):format(size, value, size)
  elseif input.type:find "mat" then
    local loop = "for (int fg_i = 0; fg_i < %s; fg_i++) fg_sum += float(length(%s[fg_i]));"
    return loop:format(input.type:match "mat(%d)", value)
  end
  return ("fg_sum += float(%s);"):format(value)
end

-- The uniform is never set, but a compiler cannot know that.
local FLAT = [[
%s
#define main fg_replaced_main
%s
#undef main
uniform highp float fg_never;
void main() {
  highp float fg_sum = 0.0;
  %s
  highp float fg_value = fg_never > 0.0 ? fg_sum : 1.0;
  %s
}
]]

---The shader with a main function that writes 1 to each output. Its declarations stay, so it fits the
---same targets. It reads the same inputs, or a linker would strip the vertex stage's work for them.
---@param fragment string
---@return string
function variants.flat(fragment)
  local reads, writes = {}, {}
  for _, variable in ipairs(glsl.reflect("fragment", fragment).variables) do
    local is_read = variable.storage == "in" and variable.is_used
    for _, leaf in
      ipairs((is_read or variable.storage == "out") and variables.leaves(variable) or {})
    do
      if is_read then
        table.insert(reads, read_input(leaf))
      else
        table.insert(writes, ("%s = %s(fg_value);"):format(leaf.expression, leaf.type))
      end
    end
  end
  local words = glsl.words("fragment", fragment)
  if words.gl_FragColor and not writes[1] then
    table.insert(writes, "gl_FragColor = vec4(fg_value);")
  end
  if words.gl_FragDepth then
    table.insert(writes, "gl_FragDepth = gl_FragCoord.z;")
  end
  local version, rest = fragment:match "([^\n]*)\n(.*)"
  return FLAT:format(version, rest, table.concat(reads, "\n  "), table.concat(writes, "\n  "))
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
  local words = glsl.words("fragment", fragment)
  return words.discard or words.gl_FragDepth or false
end

return variants
