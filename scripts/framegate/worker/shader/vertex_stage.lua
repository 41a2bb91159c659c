-- Writes the vertex shader for a fragment shader that is run on its own: one triangle over the
-- target, with an output for each input that the fragment shader declares.

local tables = require "framegate.util.tables"
local variables = require "framegate.glsl.variables"

local vertex_stage = {}

-- An extension that a driver lacks is only a warning.
local TEMPLATE = [[
#version %s
#extension GL_ARB_separate_shader_objects : enable
#extension GL_ARB_enhanced_layouts : enable
#extension GL_EXT_shader_io_blocks : enable
%s
void main() {
  vec2 fg_at = vec2(gl_VertexID == 1, gl_VertexID == 2) * 2.0;
  gl_Position = vec4(fg_at * 2.0 - 1.0, 0.0, 1.0);
  %s
}]]

local VALUES = { vec2 = "fg_at", vec3 = "vec3(fg_at, 1.0)", vec4 = "vec4(fg_at, 1.0, 1.0)" }

---The qualifiers that the two stages must agree on.
---@param member GlslMember
---@return string
local function qualifiers_of(member)
  local component = member.component and ", component = " .. member.component or ""
  local layout = member.location and ("layout(location = %d%s) "):format(member.location, component)
  return (layout or "") .. table.concat(member.qualifiers, " ")
end

---@param members GlslMember[]
---@param has_qualifiers boolean as a block's have, and a struct's do not
---@return string
local function body_of(members, has_qualifiers)
  local lines = tables.map(members, function(member)
    local qualifiers = has_qualifiers and qualifiers_of(member) or ""
    return ("%s %s %s%s;"):format(
      qualifiers,
      member.type,
      member.name,
      variables.brackets(member.lengths)
    )
  end)
  return ("{ %s }"):format(table.concat(lines, " "))
end

---Declares the structs that a variable is made of, the innermost first.
---@param declarations string[] is added to
---@param member GlslMember|GlslVariable
local function add_structs(declarations, member)
  for _, part in ipairs(member.members or {}) do
    add_structs(declarations, part)
  end
  if member.members and not member.instance then
    local struct = ("struct %s %s;"):format(member.type, body_of(member.members, false))
    if not tables.find(declarations, struct) then
      table.insert(declarations, struct)
    end
  end
end

---@param input GlslVariable
---@return string
local function output_for(input)
  local declarator = input.name
  if input.instance then
    declarator = body_of(input.members, true) .. " " .. input.instance
  end
  local brackets = variables.brackets(input.lengths)
  return ("%s out %s %s%s;"):format(qualifiers_of(input), input.type, declarator, brackets)
end

---@param fragment Reflection
---@param version string as it follows #version
---@return string
function vertex_stage.for_fragment(fragment, version)
  local declarations, assignments = {}, {}
  for _, input in ipairs(fragment.variables) do
    if input.storage == "in" then
      add_structs(declarations, input)
      table.insert(declarations, output_for(input))
      for _, leaf in ipairs(variables.leaves(input)) do
        local value = VALUES[leaf.type] or leaf.type .. "(1)"
        table.insert(assignments, ("%s = %s;"):format(leaf.expression, value))
      end
    end
  end
  if (tonumber(version:match "%d+") or 0) < 300 then
    version = "330 core"
  end
  return TEMPLATE:format(
    version,
    table.concat(declarations, "\n"),
    table.concat(assignments, "\n  ")
  )
end

return vertex_stage
