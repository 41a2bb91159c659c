-- Whether a GLSL shader may branch on what it reads from a texture. Tiny textures hold other values,
-- so such a shader may then do less arithmetic, which is no saving of the textures.
--
-- It follows names through assignments and calls, with no regard to order or scope. So it errs
-- towards "may".

local texture_branches = {}

local NAME = "[%a_][%w_]*"
local KEYWORDS = { "if", "for", "while", "switch" }

---@param code string
---@param sampled table<string, boolean> the names that may hold a texture's values
---@return boolean
local function uses(code, sampled)
  for name, after in code:gmatch("%f[%w_.](" .. NAME .. ")%s*(%(?)") do
    local is_read = name:find "^texture" or name:find "^texelFetch" or name:find "^shadow%dD"
    if sampled[name] or (is_read and after == "(") then
      return true
    end
  end
  return false
end

---@class Flow
---@field code string if it uses a texture's values,
---@field names string[] then these may hold them

---@param source string
---@param flows Flow[]
local function add_functions(source, flows)
  for name, parameters, body in source:gmatch("(" .. NAME .. ")%s*(%b())%s*(%b{})") do
    local names = {}
    for parameter in parameters:gsub("%b[]", ""):gmatch("(" .. NAME .. ")%s*[,)]") do
      table.insert(names, parameter)
    end
    table.insert(flows, { code = body, names = { name } })
    for arguments in source:gmatch("%f[%w_]" .. name .. "%s*(%b())") do
      table.insert(flows, { code = arguments, names = names })
      if parameters:find "out%s" then
        local written = {}
        for argument in arguments:gmatch(NAME) do
          table.insert(written, argument)
        end
        table.insert(flows, { code = body, names = written })
      end
    end
  end
end

---@param source string
---@return Flow[]
local function flows_of(source)
  local flows = {}
  for statement in source:gmatch "[^;{}]+" do
    local assignment = "%f[%w_.](" .. NAME .. ")[%w_.]*%s*[-+*/|&^]?=()[^=]"
    local plain = statement:gsub("(%b[])([%w_.]*%s*[-+*/|&^]?=)", "%2")
    for name, after in plain:gmatch(assignment) do
      table.insert(flows, { code = plain:sub(after), names = { name } })
    end
  end
  for name, code in source:gmatch("#%s*define%s+(" .. NAME .. ")([^\n]*)") do
    table.insert(flows, { code = code, names = { name } })
  end
  add_functions(source, flows)
  return flows
end

---@param source string
---@return boolean
function texture_branches.may_branch(source)
  source = source:gsub("/%*.-%*/", " "):gsub("//[^\n]*", "")
  local flows, sampled = flows_of(source), {}
  repeat
    local grew = false
    for at, flow in pairs(flows) do
      if uses(flow.code, sampled) then
        for _, name in ipairs(flow.names) do
          sampled[name] = true
        end
        flows[at], grew = nil, true
      end
    end
  until not grew
  for _, keyword in ipairs(KEYWORDS) do
    for condition in source:gmatch("%f[%w_]" .. keyword .. "%s*(%b())") do
      if uses(condition, sampled) then
        return true
      end
    end
  end
  return false
end

return texture_branches
