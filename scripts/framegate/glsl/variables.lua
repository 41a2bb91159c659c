-- The inputs, outputs, uniforms and blocks of a compiled stage, in GLSL's own terms. SPIRV-Cross
-- lists no uniform outside a block, and no initialiser, so they are read from the SPIR-V.

local spirv = require "framegate.glsl.spirv"
local tables = require "framegate.util.tables"

local OP = spirv.OP

local variables = {}

-- Decorations.
local BLOCK, BUFFER_BLOCK, NON_WRITABLE, LOCATION, COMPONENT = 2, 3, 24, 30, 31
local QUALIFIERS =
  { [13] = "noperspective", [14] = "flat", [15] = "patch", [16] = "centroid", [17] = "sample" }

-- By storage class.
local STORAGE = { [0] = "uniform", "in", "uniform", "out", [9] = "push_constant", [12] = "buffer" }

---@class GlslMember A variable, or a part of a struct or a block.
---@field name string a block's is its own, and not its instance's
---@field type string of an element, if it is an array
---@field lengths integer[] outermost first; 0 where the length is not known until it runs
---@field members GlslMember[]? of a struct or a block
---@field qualifiers string[] those that the stages must agree on, such as "flat"
---@field location integer?
---@field component integer?
---@field format string? of an image

---@class GlslVariable: GlslMember
---@field id integer
---@field storage "in"|"out"|"uniform"|"buffer"|"push_constant"
---@field instance string? only a block has one, which may be ""
---@field initial (number|boolean)[]?
---@field is_readonly boolean an image that is declared so
---@field is_used boolean?
---@field is_written boolean?

---@param module SpirvModule
---@param id integer of a type that is no array
---@return string
local function type_name(module, id)
  return (module.definitions[id] or {}).name or module.notes[id].name or "opaque"
end

---@param module SpirvModule
---@param id integer of a type
---@return integer element its id
---@return integer[] lengths
local function without_arrays(module, id)
  local lengths, declared = {}, module.definitions[id]
  while declared and (declared.op == OP.TypeArray or declared.op == OP.TypeRuntimeArray) do
    local length = module.definitions[declared[2]] or {}
    local is_known = length.op == OP.Constant or length.op == OP.SpecConstant
    lengths[#lengths + 1] = is_known and length[1] or 0
    id, declared = declared[1], module.definitions[declared[1]]
  end
  return id, lengths
end

---@param module SpirvModule
---@param type_id integer
---@param notes SpirvNotes
---@return GlslMember
local function describe(module, type_id, notes)
  local element, lengths = without_arrays(module, type_id)
  local declared = module.definitions[element] or {}
  local member = {
    name = notes.name or "",
    type = type_name(module, element),
    lengths = lengths,
    location = notes[LOCATION],
    component = notes[COMPONENT],
    format = declared.format,
    qualifiers = tables.filter_map(tables.keys(QUALIFIERS), function(decoration)
      return notes[decoration] and QUALIFIERS[decoration]
    end),
  }
  if declared.op == OP.TypeStruct then
    member.members = tables.map(declared, function(part, index)
      return describe(module, part, module.notes[element].members[index - 1])
    end)
  end
  return member
end

---The number with the fewest digits that is this float, as its author will have written it.
---@param word integer
---@return number
local function float_of(word)
  local bytes = string.pack("I4", word)
  local exact = string.unpack("f", bytes)
  for digits = 1, 8 do
    local short = tonumber(("%%.%dg"):format(digits):format(exact))
    if short and string.pack("f", short) == bytes then
      return short + 0.0
    end
  end
  return exact
end

---@param module SpirvModule
---@param id integer of a constant
---@param scalars (number|boolean)[] is added to
---@return (number|boolean)[] scalars
local function add_scalars(module, id, scalars)
  local constant = module.definitions[id]
  local scalar = type_name(module, constant.type)
  if constant.op == OP.ConstantComposite then
    for _, part in ipairs(constant) do
      add_scalars(module, part, scalars)
    end
  elseif scalar == "bool" then
    table.insert(scalars, constant.op == OP.ConstantTrue)
  elseif scalar == "float" then
    table.insert(scalars, float_of(constant[1]))
  elseif scalar == "int" then
    table.insert(scalars, (string.unpack("i4", string.pack("I4", constant[1]))))
  elseif scalar == "uint" then
    table.insert(scalars, constant[1])
  end
  return scalars
end

---All that the author declared, used or not, and nothing that is built in.
---@param module SpirvModule
---@return GlslVariable[]
function variables.list(module)
  return tables.filter_map(module.globals, function(global)
    local type_id = module.definitions[global.type][2]
    local notes = module.notes[global.id]
    local of_type = module.notes[without_arrays(module, type_id)]
    local variable = describe(module, type_id, notes) --[[@as GlslVariable]]
    variable.id = global.id
    variable.storage = of_type[BUFFER_BLOCK] and "buffer" or STORAGE[global[1]]
    variable.initial = global[2] and add_scalars(module, global[2], {})
    variable.is_readonly = notes[NON_WRITABLE] ~= nil
    if of_type[BLOCK] or of_type[BUFFER_BLOCK] then
      variable.instance, variable.name = variable.name, variable.type
    end
    return variable.storage and not variable.name:find "^gl_" and variable or nil
  end)
end

---@param lengths integer[]
---@return string such as "[2][3]"
function variables.brackets(lengths)
  return table.concat(tables.map(lengths, function(length)
    return length > 0 and ("[%d]"):format(length) or "[]"
  end))
end

---@alias GlslLeaf { expression: string, type: string }

---@param leaves GlslLeaf[] is added to
---@param member GlslMember
---@param expression string
---@param dimension integer the first that has no index yet
local function add_leaves(leaves, member, expression, dimension)
  if member.lengths[dimension] then
    for index = 0, member.lengths[dimension] - 1 do
      add_leaves(leaves, member, ("%s[%d]"):format(expression, index), dimension + 1)
    end
  elseif member.members then
    for _, part in ipairs(member.members) do
      add_leaves(leaves, part, (expression == "" and "" or expression .. ".") .. part.name, 1)
    end
  else
    leaves[#leaves + 1] = { expression = expression, type = member.type }
  end
end

---Each scalar, vector and matrix in an input or an output, as code would name it.
---@param variable GlslVariable
---@return GlslLeaf[]
function variables.leaves(variable)
  local leaves = {}
  add_leaves(leaves, variable, variable.instance or variable.name, 1)
  return leaves
end

return variables
