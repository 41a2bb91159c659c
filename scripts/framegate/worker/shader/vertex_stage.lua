-- Writes the vertex shader for a fragment shader that is run on its own: one triangle over the
-- target, with an output for each input that the fragment shader declares.

local vertex_stage = {}

local TEMPLATE = [[
#version %s
%s
void main() {
  vec2 fg_at = vec2(gl_VertexID == 1, gl_VertexID == 2) * 2.0;
  gl_Position = vec4(fg_at * 2.0 - 1.0, 0.0, 1.0);
  %s
}]]

local VALUES = { vec2 = "fg_at", vec3 = "vec3(fg_at, 1.0)", vec4 = "vec4(fg_at, 1.0, 1.0)" }

---@param name string
---@param glsl_type string
---@return string
local function assignment(name, glsl_type)
  return ("%s = %s;"):format(name, VALUES[glsl_type] or glsl_type .. "(1)")
end

---Those that the two stages must agree on.
---@param before string what stands before `in`
---@return string
local function qualifiers(before)
  local kept = { before:match "layout%s*%b()" }
  for _, word in ipairs { "flat", "noperspective", "centroid" } do
    kept[#kept + 1] = before:match("%f[%w_]" .. word .. "%f[^%w_]")
  end
  return table.concat(kept, " ")
end

---@param assembled Source
---@return string
function vertex_stage.for_fragment(assembled)
  local outputs, assignments, seen = {}, {}, {}
  local code = (";" .. assembled.code)
    :gsub("\\\n", " ")
    :gsub("#[^\n]*", "")
    :gsub("%f[%w_]varying%s", "in ")
  code = code:gsub("%)%s*%b{}", ");") -- the bodies of functions
  local block = ";([^;]-)%f[%w_]in%s+([%w_]+)%s*(%b{})%s*([%w_]*)"
  code = code:gsub(block, function(before, name, members, instance)
    outputs[#outputs + 1] = ("%s out %s %s %s;"):format(qualifiers(before), name, members, instance)
    for glsl_type, member in members:gmatch "([%w_]+)%s+([%w_]+)%s*;" do
      assignments[#assignments + 1] = assignment(instance:gsub(".$", "%0.") .. member, glsl_type)
    end
    return ";"
  end)
  for statement in code:gmatch "[^;]+" do
    local before, glsl_type, names =
      statement:gsub("%f[%w_]%l+p%s", ""):match "^(.-)%f[%w_]in%s+([%w_]+)%s+([%w_%s,%[%]]+)$"
    for name, length in (names or ""):gmatch "([%a_][%w_]*)%s*([^,]*)" do
      if not seen[name] and not name:find "^gl_" then
        seen[name] = true
        outputs[#outputs + 1] = ("%s out %s %s%s;"):format(
          qualifiers(before),
          glsl_type,
          name,
          length
        )
        for index = 0, (tonumber(length:match "%d+") or 1) - 1 do
          local element = length == "" and name or ("%s[%d]"):format(name, index)
          assignments[#assignments + 1] = assignment(element, glsl_type)
        end
      end
    end
  end
  return TEMPLATE:format(
    (tonumber(assembled.version:match "%d+") or 0) < 300 and "330 core" or assembled.version,
    table.concat(outputs, "\n"),
    table.concat(assignments, "\n  ")
  )
end

return vertex_stage
