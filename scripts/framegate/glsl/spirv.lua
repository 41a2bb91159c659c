-- Sorts a stage's SPIR-V, as runtime/shader/module.h has parsed it, into declarations and code.

local spirv = {}

-- stylua: ignore
local OP = {
  Name = 5, MemberName = 6, ExecutionMode = 16,
  TypeImage = 25, TypeArray = 28, TypeRuntimeArray = 29, TypeStruct = 30, TypePointer = 32,
  ConstantTrue = 41, Constant = 43, ConstantComposite = 44, SpecConstant = 50,
  Function = 54, FunctionParameter = 55, FunctionCall = 57, Variable = 59, ImageTexelPointer = 60,
  Load = 61, Store = 62, AccessChain = 65, ArrayLength = 68, Decorate = 71, MemberDecorate = 72,
  ImageRead = 98, ImageQuerySize = 104, ImageQuerySamples = 107, AtomicLoad = 227,
  BranchConditional = 250, Switch = 251, ReturnValue = 254,
}
spirv.OP = OP

local LOCAL_SIZE = 17

---@class SpirvInstruction Its operands are its array part.
---@field op integer
---@field type integer? of its result
---@field id integer? of its result
---@field ids integer[] those of its operands that are ids
---@field name string? that it gives; or in GLSL, of the number, vector, matrix or texture type that it declares
---@field format string? of an image type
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

---@param instructions SpirvInstruction[]
---@return SpirvModule
function spirv.read(instructions)
  local module = { definitions = {}, notes = new_notes(), globals = {}, code = {} }
  local owner
  for _, instruction in ipairs(instructions) do
    local op, target = instruction.op, instruction[1]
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
      module.notes[target].name = instruction.name
    elseif op == OP.MemberName then
      module.notes[target].members[instruction[2]].name = instruction.name
    elseif op == OP.Decorate then
      module.notes[target][instruction[2]] = instruction[3] or true
    elseif op == OP.MemberDecorate then
      module.notes[target].members[instruction[2]][instruction[3]] = instruction[4] or true
    elseif op == OP.ExecutionMode and instruction[2] == LOCAL_SIZE then
      module.local_size = { table.unpack(instruction, 3, 5) }
    end
  end
  return module
end

return spirv
