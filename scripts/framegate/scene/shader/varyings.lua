-- Checks that each stage's inputs are the outputs of the stage before it. GLSL makes it an error if
-- they are not, but Mesa reads zeros from an input that is missing, and NVIDIA links other types.

local tables = require "framegate.util.tables"
local variables = require "framegate.glsl.variables"

local varyings = {}

-- These hold an array, with an element for each vertex.
local PER_VERTEX = {
  ["in"] = { tess_control = true, tess_evaluation = true, geometry = true },
  out = { tess_control = true },
}

---@param member GlslMember
---@param first_length integer?
---@return string
local function type_of(member, first_length)
  local name = member.type
  if member.members then
    local parts = tables.map(member.members, function(part)
      return type_of(part)
    end)
    name = ("{ %s }"):format(table.concat(parts, ", "))
  end
  return name .. variables.brackets { table.unpack(member.lengths, first_length or 1) }
end

---@param variable GlslVariable
---@param stage string
---@return string
local function type_for_one_vertex(variable, stage)
  local first = variable.members and variable.members[1] or variable
  local is_patch = tables.find(variable.qualifiers, "patch")
    or tables.find(first.qualifiers, "patch")
  return type_of(variable, PER_VERTEX[variable.storage][stage] and not is_patch and 2 or 1)
end

---@param producer Reflection
---@param input GlslVariable
---@return GlslVariable?
local function output_for(producer, input)
  for _, output in ipairs(input.location and producer.variables or {}) do
    local is_there = output.location == input.location
    if
      output.storage == "out"
      and is_there
      and (output.component or 0) == (input.component or 0)
    then
      return output
    end
  end
  return producer:find("out", input.name)
end

---Whether it may be fed by a part of an output, which only a linker can judge.
---@param producer Reflection
---@param input GlslVariable
---@return boolean
local function may_overlap(producer, input)
  local location = input.location or input.members and input.members[1].location
  for _, output in ipairs(location and producer.variables or {}) do
    local has_parts = output.members or output.lengths[1] or output.type:find "mat"
    if output.storage == "out" and (has_parts or output.location == location) then
      return true
    end
  end
  return false
end

---@param producer Reflection
---@param consumer Reflection
---@param input GlslVariable
---@param is_default boolean the producer is the default vertex shader
---@return string?
local function problem_with(producer, consumer, input, is_default)
  local output = output_for(producer, input)
  local from = is_default and "default vertex" or producer.stage
  if output then
    local given = type_for_one_vertex(output, producer.stage)
    local taken = type_for_one_vertex(input, consumer.stage)
    local problem = 'the %s shader reads "%s" as %s, but the %s shader writes it as %s'
    return given ~= taken and problem:format(consumer.stage, input.name, taken, from, given) or nil
  elseif
    input.is_used
    and not producer.rejected[input.name]
    and not may_overlap(producer, input)
  then
    local cause = is_default and 'supplies only "uv"' or "has no such output"
    local problem = 'the %s shader reads "%s", but the %s shader %s'
    return problem:format(consumer.stage, input.name, from, cause)
  end
end

---@param stages Reflection[] in the order that they run
---@param has_default_vertex boolean
---@return string? problem
function varyings.check(stages, has_default_vertex)
  for at = 2, #stages do
    local producer, consumer = stages[at - 1], stages[at]
    local is_known = not producer.depends_on_driver and not consumer.depends_on_driver
    for _, input in ipairs(is_known and not producer.is_spirv and consumer.variables or {}) do
      local problem = input.storage == "in"
        and problem_with(producer, consumer, input, has_default_vertex and at == 2)
      if problem then
        return problem
      end
    end
  end
end

return varyings
