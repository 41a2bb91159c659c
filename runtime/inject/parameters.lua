-- Vendors name the same parameter differently. These let one rule serve all forms of a call.

local parameters = {}

---@alias Parameters table<string, string> the declaration of each that a call has

---@param has Parameters
---@param ... string
---@return string? name the first that the call has
function parameters.first(has, ...)
  for _, name in ipairs { ... } do
    if has[name] then
      return name
    end
  end
end

local SPELLINGS = {
  program = { "program", "programObj", "containerObj" },
  shader = { "shader", "shaderObj", "attachedObj", "obj" },
  object = { "shader", "shaderObj", "program", "programObj", "obj" },
}

---@param code string with $program or $shader for that parameter, or $object for either
---@return fun(has: Parameters): string
function parameters.with_handles(code)
  return function(has)
    local function spell(kind)
      local name = parameters.first(has, table.unpack(SPELLINGS[kind]))
      return assert(name, ("no %s for %s"):format(kind, code))
    end
    return (code:gsub("%$(%a+)", spell))
  end
end

return parameters
