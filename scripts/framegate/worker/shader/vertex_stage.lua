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

---The qualifiers that the two stages must agree on.
---@param before string what stands before `in`
---@return string
local function qualifiers(before)
  local kept = { before:match "layout%s*%b()" }
  for _, word in ipairs { "flat", "noperspective", "centroid" } do
    if before:find("%f[%w_]" .. word .. "%f[^%w_]") then
      kept[#kept + 1] = word
    end
  end
  return table.concat(kept, " ")
end

---What goes into the template.
---@class VertexParts
---@field outputs string[] declarations
---@field assignments string[] statements of main

---Adds an output block for each input block.
---@param parts VertexParts
---@param code string
---@return string code without those blocks
local function add_blocks(parts, code)
  local pattern = ";([^;]-)%f[%w_]in%s+([%w_]+)%s*(%b{})%s*([%w_]*)"
  local rest = code:gsub(pattern, function(before, name, members, instance)
    local output = ("%s out %s %s %s;"):format(qualifiers(before), name, members, instance)
    table.insert(parts.outputs, output)
    local prefix = instance ~= "" and instance .. "." or ""
    for glsl_type, member in members:gmatch "([%w_]+)%s+([%w_]+)%s*;" do
      table.insert(parts.assignments, assignment(prefix .. member, glsl_type))
    end
    return ";"
  end)
  return rest
end

---Adds an output for each input that is a plain variable or an array.
---@param parts VertexParts
---@param code string
local function add_variables(parts, code)
  local seen = {}
  for statement in code:gmatch "[^;]+" do
    local plain = statement:gsub("%f[%w_]%l+p%s", "") -- without precision qualifiers
    local before, glsl_type, names = plain:match "^(.-)%f[%w_]in%s+([%w_]+)%s+([%w_%s,%[%]]+)$"
    for name, length in (names or ""):gmatch "([%a_][%w_]*)%s*([^,]*)" do
      if not seen[name] and not name:find "^gl_" then
        seen[name] = true
        local output = ("%s out %s %s%s;"):format(qualifiers(before), glsl_type, name, length)
        table.insert(parts.outputs, output)
        for index = 0, (tonumber(length:match "%d+") or 1) - 1 do
          local element = length == "" and name or ("%s[%d]"):format(name, index)
          table.insert(parts.assignments, assignment(element, glsl_type))
        end
      end
    end
  end
end

---@param assembled Source
---@return string
function vertex_stage.for_fragment(assembled)
  local code = (";" .. assembled.code)
    :gsub("\\\n", " ")
    :gsub("#[^\n]*", "")
    :gsub("%f[%w_]varying%s", "in ")
  code = code:gsub("%)%s*%b{}", ");") -- the bodies of functions
  local parts = { outputs = {}, assignments = {} }
  code = add_blocks(parts, code)
  add_variables(parts, code)
  local version = assembled.version
  if (tonumber(version:match "%d+") or 0) < 300 then
    version = "330 core"
  end
  return TEMPLATE:format(
    version,
    table.concat(parts.outputs, "\n"),
    table.concat(parts.assignments, "\n  ")
  )
end

return vertex_stage
