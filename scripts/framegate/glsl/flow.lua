-- Follows values through a shader's code: which variables it uses and may write, and whether a
-- branch depends on some of them. Order is ignored, so each answer errs towards "may".

local spirv = require "framegate.glsl.spirv"

local OP = spirv.OP

local flow = {}

-- These leave a buffer or an image as it is. Any other use counts as a write.
local ONLY_READS = {
  [OP.Load] = true,
  [OP.AccessChain] = true,
  [OP.ImageTexelPointer] = true,
  [OP.ArrayLength] = true,
  [OP.AtomicLoad] = true,
  [OP.ImageRead] = true,
  [OP.ImageQuerySize] = true,
  [OP.ImageQuerySamples] = true,
  [OP.FunctionCall] = true, -- what the function does is followed
}

---@alias Edges table<integer, integer[]> the ids that each id leads to

---@param edges Edges
---@param from integer
---@param to integer
local function connect(edges, from, to)
  edges[from] = edges[from] or {}
  table.insert(edges[from], to)
end

---@param edges Edges
---@param starts integer[] is used up
---@return table<integer, true>
local function reach(edges, starts)
  local reached = {}
  while starts[1] do
    local id = table.remove(starts)
    if not reached[id] then
      reached[id] = true
      local further = edges[id] or {}
      table.move(further, 1, #further, #starts + 1, starts)
    end
  end
  return reached
end

---@param module SpirvModule
---@param id integer
---@return boolean whether it stands for memory, and not for a copy of what that holds
local function is_reference(module, id)
  local definition = module.definitions[id]
  local declared = definition and module.definitions[definition.type]
  return declared ~= nil and (declared.op == OP.TypePointer or declared.op == OP.TypeImage)
end

---From each reference to those that it was made from, and from a parameter to its arguments.
---@param module SpirvModule
---@return Edges
local function origins(module)
  local edges, parameters = {}, {}
  for _, instruction in ipairs(module.code) do
    if instruction.op == OP.FunctionParameter then
      connect(parameters, instruction.owner, instruction.id)
    end
  end
  for _, instruction in ipairs(module.code) do
    if instruction.op == OP.FunctionCall then
      for index, parameter in ipairs(parameters[instruction[1]] or {}) do
        connect(edges, parameter, instruction[index + 1])
      end
    elseif instruction.op ~= OP.Variable and instruction[1] then
      if is_reference(module, instruction.id) then
        connect(edges, instruction.id, instruction[1])
      end
    end
  end
  return edges
end

---@param module SpirvModule
---@return table<integer, true> used by id
---@return table<integer, true> written by id
function flow.uses(module)
  local used, written = {}, {}
  for _, instruction in ipairs(module.code) do
    for _, id in ipairs(instruction.ids) do
      used[id] = true
      if not ONLY_READS[instruction.op] and is_reference(module, id) then
        written[#written + 1] = id
      end
    end
  end
  return used, reach(origins(module), written)
end

---From each id to those whose value may depend on it.
---@param module SpirvModule
---@return Edges
local function dependents(module)
  local edges = {}
  -- What is stored through a reference shows in the variable, and in every other reference to it.
  for reference, sources in pairs(origins(module)) do
    for _, source in ipairs(sources) do
      connect(edges, reference, source)
      connect(edges, source, reference)
    end
  end
  for _, instruction in ipairs(module.code) do
    local op = instruction.op
    local result = instruction.id
    if op == OP.Store then
      result = instruction[1]
    elseif op == OP.ReturnValue then
      result = instruction.owner -- which is an operand of each call
    end
    if result then
      for _, id in ipairs(instruction.ids) do
        connect(edges, id, result)
        if not ONLY_READS[op] and is_reference(module, id) then
          connect(edges, result, id)
        end
      end
    end
  end
  return edges
end

---@param module SpirvModule
---@param sources integer[] ids of variables
---@return boolean branches whether a condition may depend on them
---@return table<integer, true> reached the ids that may
function flow.follow(module, sources)
  local reached = reach(dependents(module), sources)
  for _, instruction in ipairs(module.code) do
    local is_branch = instruction.op == OP.BranchConditional or instruction.op == OP.Switch
    if is_branch and reached[instruction[1]] then
      return true, reached
    end
  end
  return false, reached
end

return flow
