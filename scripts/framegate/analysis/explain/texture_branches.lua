-- Whether a shader may branch on what it reads from a texture. Tiny textures hold other values, so
-- such a shader may then do less arithmetic, which is no saving of the textures.

local flow = require "framegate.glsl.flow"
local glsl = require "framegate.glsl"
local tables = require "framegate.util.tables"

local texture_branches = {}

---@param variable GlslMember
---@return boolean
local function holds_sampler(variable)
  local is_texture = variable.type:find "^[iu]?sampler" ~= nil
  return is_texture or tables.first(variable.members or {}, holds_sampler) ~= nil
end

---A stage that glslang cannot read exactly may do anything.
---@param stages table<string, string> the whole text of each
---@return boolean
function texture_branches.may_branch(stages)
  local passed = {} -- the names and locations of the last stage's outputs that textures decide
  for _, stage in ipairs(glsl.STAGES) do
    local text = stages[stage]
    if text then
      -- A program's shader may have no #version. This one reads the default of GLSL ES too.
      local reflection =
        glsl.reflect(stage, text:find "#%s*version" and text or "#version 120\n" .. text)
      if not reflection:is_exact() then
        return true
      end
      local sources = tables.filter_map(reflection.variables, function(variable)
        local is_passed = passed[variable.name] or passed[variable.location]
        local is_source = holds_sampler(variable) or variable.storage == "in" and is_passed
        return is_source and variable.id or nil
      end)
      local branches, reached = flow.follow(reflection.module, sources)
      if branches then
        return true
      end
      passed = {}
      for _, variable in ipairs(reflection.variables) do
        if variable.storage == "out" and reached[variable.id] then
          passed[variable.name], passed[variable.location or variable.name] = true, true
        end
      end
    end
  end
  return false
end

return texture_branches
