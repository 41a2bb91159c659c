-- Splits the SPIR-V that glslang makes into its declarations and its code.

local native = require "framegate.native"

local spirv = {}

-- stylua: ignore
local OP = {
  Name = 5, MemberName = 6, ExtInst = 12, ExecutionMode = 16,
  TypeVoid = 19, TypeBool = 20, TypeInt = 21, TypeFloat = 22, TypeVector = 23, TypeMatrix = 24,
  TypeImage = 25, TypeSampledImage = 27, TypeArray = 28, TypeRuntimeArray = 29, TypeStruct = 30,
  TypePointer = 32, TypePipe = 38,
  ConstantTrue = 41, ConstantFalse = 42, Constant = 43, ConstantComposite = 44, SpecConstant = 50,
  Function = 54, FunctionParameter = 55, FunctionCall = 57, Variable = 59, ImageTexelPointer = 60,
  Load = 61, Store = 62, AccessChain = 65, ArrayLength = 68, Decorate = 71, MemberDecorate = 72,
  VectorShuffle = 79, CompositeExtract = 81, CompositeInsert = 82,
  ImageSampleImplicitLod = 87, ImageRead = 98, ImageWrite = 99, ImageQuerySize = 104,
  ImageQuerySamples = 107, AtomicLoad = 227, LoopMerge = 246, SelectionMerge = 247,
  BranchConditional = 250, Switch = 251, ReturnValue = 254,
}
spirv.OP = OP

local HEADER_BYTES = 20
local LOCAL_SIZE = 17

---@class SpirvInstruction Its operands are its array part.
---@field op integer
---@field type integer? of its result
---@field id integer? of its result
---@field owner integer? the function that it is in
---@field [integer] integer

---@class SpirvNotes The name and decorations of an id, or of a struct's member.
---@field name string?
---@field members table<integer, SpirvNotes> from 0
---@field [integer] integer|true by decoration

---@class SpirvModule
---@field definitions table<integer, SpirvInstruction> by id
---@field notes table<integer, SpirvNotes> by id
---@field globals SpirvInstruction[] variables
---@field code SpirvInstruction[] of the functions that main reaches; glslang leaves out the others
---@field local_size integer[]?

---@return table<integer, SpirvNotes> that makes an entry on first use
local function new_notes()
  return setmetatable({}, {
    __index = function(self, key)
      self[key] = { members = new_notes() }
      return self[key]
    end,
  })
end

---@param bytes string
---@param at integer
---@return string
local function name_at(bytes, at)
  return native.glsl.original_name((string.unpack("z", bytes, at)))
end

---@param op integer
---@return boolean
local function declares_type(op)
  return op >= OP.TypeVoid and op <= OP.TypePipe
end

---@param module SpirvModule
---@param op integer
---@param bytes string
---@param at integer of the first word after the opcode
---@param count integer of those words
---@return SpirvInstruction
local function decode(module, op, bytes, at, count)
  local instruction = { op = op }
  for index = 1, count do
    instruction[index] = string.unpack("=I4", bytes, at + 4 * (index - 1))
  end
  -- Names and decorations come before all types. After them, a type is first only for a result.
  local first = module.definitions[instruction[1]]
  if declares_type(op) then
    instruction.id = table.remove(instruction, 1)
  elseif first and declares_type(first.op) then
    instruction.type = table.remove(instruction, 1)
    instruction.id = table.remove(instruction, 1)
  end
  return instruction
end

---@param bytes string
---@return SpirvModule
function spirv.read(bytes)
  local module = { definitions = {}, notes = new_notes(), globals = {}, code = {} }
  local at, owner = HEADER_BYTES + 1, nil
  while at < #bytes do
    local head = string.unpack("=I4", bytes, at)
    local op, words = head & 0xFFFF, math.max(head >> 16, 1)
    local instruction = decode(module, op, bytes, at + 4, words - 1)
    local target = instruction[1]
    if instruction.id then
      module.definitions[instruction.id] = instruction
    end
    if op == OP.Function then
      owner = instruction.id
    elseif owner then
      instruction.owner = owner
      module.code[#module.code + 1] = instruction
    elseif op == OP.Variable then
      table.insert(module.globals, instruction)
    elseif op == OP.Name then
      module.notes[target].name = name_at(bytes, at + 8)
    elseif op == OP.MemberName then
      module.notes[target].members[instruction[2]].name = name_at(bytes, at + 12)
    elseif op == OP.Decorate then
      module.notes[target][instruction[2]] = instruction[3] or true
    elseif op == OP.MemberDecorate then
      module.notes[target].members[instruction[2]][instruction[3]] = instruction[4] or true
    elseif op == OP.ExecutionMode and instruction[2] == LOCAL_SIZE then
      module.local_size = { table.unpack(instruction, 3, 5) }
    end
    at = at + 4 * words
  end
  return module
end

-- How many operands come before the first that is a plain number.
local IDS_BEFORE_LITERALS = {
  [OP.Variable] = 0,
  [OP.SelectionMerge] = 0,
  [OP.LoopMerge] = 0,
  [OP.Load] = 1,
  [OP.ArrayLength] = 1,
  [OP.CompositeExtract] = 1,
  [OP.Switch] = 1,
  [OP.Store] = 2,
  [OP.CompositeInsert] = 2,
  [OP.VectorShuffle] = 2,
}
for op = OP.ImageSampleImplicitLod, OP.ImageWrite do
  IDS_BEFORE_LITERALS[op] = 2
end

---Which operands of an instruction in a function are ids.
---@param instruction SpirvInstruction
---@return integer first
---@return integer last
function spirv.id_operands(instruction)
  return instruction.op == OP.ExtInst and 3 or 1,
    IDS_BEFORE_LITERALS[instruction.op] or #instruction
end

return spirv
