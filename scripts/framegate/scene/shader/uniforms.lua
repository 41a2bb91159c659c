-- The uniforms and blocks that a shader's source declares, even those that a compiler will remove.
-- That tells a misspelt uniform from an unused one, and says which resources need no barriers.

local errors = require "framegate.util.errors"
local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"

local uniforms = {}

-- Stands for the length of an array whose declaration glslang could not read.
local ANY_LENGTH = 1 << 20

---@param stages Reflection[]
---@return table<string, GlslMember> declared what `uniforms` may name
---@return table<string, string> block_of for a block's members and its instance name
local function list(stages)
  local declared, block_of = {}, {}
  for _, stage in ipairs(stages) do
    for _, variable in ipairs(stage.variables) do
      if variable.storage == "push_constant" then
        for _, member in ipairs(variable.members) do
          declared[member.name] = member
        end
      elseif variable.storage == "uniform" or variable.storage == "buffer" then
        declared[variable.name] = variable
        for _, member in ipairs(variable.instance and variable.members or {}) do
          block_of[member.name], block_of[variable.instance] = variable.name, variable.name
        end
      end
    end
  end
  return declared, block_of
end

---@param declared table<string, GlslMember>
---@param path string such as "lights[0].color"
---@return GlslMember?
local function find(declared, path)
  local found = declared[path:match "^[%w_]*"]
  for name in path:gmatch "%.([%w_]+)" do
    found = tables.filter(found and found.members or {}, function(member)
      return member.name == name
    end)[1]
  end
  return found
end

---@param stages Reflection[]
---@param question "has_unread"|"mentions"
---@param name string
---@return boolean
local function any_stage(stages, question, name)
  for _, stage in ipairs(stages) do
    if stage[question](stage, name) then
      return true
    end
  end
  return false
end

---What is wrong with setting a uniform that the compiled program lacks.
---@param slots table<string, integer|false>
---@param name any
---@param stages Reflection[]
---@return string? problem nil if the source has it, and the compiler merely removed it
local function problem_with(slots, name, stages)
  local declared, block_of = list(stages)
  local base = tostring(name):match "^[%a_][%w_]*"
  if not declared[base] and not slots[base] then
    if base and any_stage(stages, "has_unread", base) then
      return nil
    elseif block_of[base] then
      local problem = '"%s" is part of block %s; give the block a buffer, by its own name'
      return problem:format(name, block_of[base])
    end
    local hint = suggest.hint(name, tables.keys(declared))
    return ("the shader has no uniform %s%s"):format(suggest.describe(name), hint)
  elseif slots[base] then
    return ('uniform "%s" is set as a whole, not by "%s"'):format(base, name)
  end
  for _, active in ipairs(tables.keys(slots)) do
    if slots[active] and active:sub(1, #name) == name and active:find("^[.[]", #name + 1) then
      return ('uniform "%s" is set part by part, as in ["%s"]'):format(name, active)
    end
  end
  -- A struct's member may be under a false #if.
  for member in name:gmatch "%.([%w_]+)" do
    if not find(declared, name) and not any_stage(stages, "mentions", member) then
      local hint = suggest.hint(name, tables.keys(slots))
      return ('the shader has no uniform "%s"%s'):format(name, hint)
    end
  end
end

---@param stages Reflection[]
---@param name string of an active uniform
---@return integer? length nil if it is no array
local function declared_length(stages, name)
  local found = find(list(stages), name)
  if not found then
    return any_stage(stages, "has_unread", name:match "^[%w_]*") and ANY_LENGTH or nil
  end
  for _, stage in ipairs(stages) do
    if stage.depends_on_driver and found.lengths[1] then
      return ANY_LENGTH
    end
  end
  return found.lengths[#found.lengths]
end

---The table in which the C binding looks up each uniform that a draw sets. The binding fills it with
---the program's active uniforms. Any other name raises, or is noted as `false`, which means "ignore".
---@param stages Reflection[]
---@return table<string, integer|false>
function uniforms.new_slots(stages)
  return setmetatable({}, {
    lengths = setmetatable({}, {
      __index = function(self, name)
        local length = declared_length(stages, name)
        self[name] = length
        return length
      end,
    }),
    __index = function(self, name)
      local problem = problem_with(tables.merge(self), name, stages)
      if problem then
        errors.raise(problem)
      end
      self[name] = false
      return false
    end,
  })
end

---The storage blocks and images that no stage may write. None, if some stage was not read exactly.
---@param stages Reflection[]
---@return string[]
function uniforms.never_written(stages)
  local is_written = {}
  for _, stage in ipairs(stages) do
    if not stage:is_exact() then
      return {}
    end
    for _, variable in ipairs(stage.variables) do
      if variable.storage == "buffer" or variable.type:find "^[iu]?image" then
        is_written[variable.name] = is_written[variable.name] or variable.is_written or false
      end
    end
  end
  return tables.filter(tables.keys(is_written), function(name)
    return not is_written[name]
  end)
end

return uniforms
