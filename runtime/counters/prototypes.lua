-- Reads the calls that one of glad's headers or Vulkan's declares, for the scripts that generate wrappers.

local prototypes = {}

---@class Prototype
---@field name string
---@field result string
---@field parameters string

---@param header_file string
---@return Prototype[]
function prototypes.read(header_file)
  local file <close> = assert(io.open(header_file))
  local header = file:read "a"
  local by_type, calls = {}, {}
  for result, pointer_type, parameters in
    header:gmatch "typedef ([^\n(]-) ?%(GLAD_API_PTR %*(PFNGL[%w_]+PROC)%)%((.-)%);"
  do
    by_type[pointer_type] = { result = result, parameters = parameters }
  end
  for pointer_type, name in header:gmatch "\n    (PFNGL[%w_]+PROC) ([%w_]+);" do
    by_type[pointer_type].name = "gl" .. name
    calls[#calls + 1] = by_type[pointer_type]
  end
  return calls
end

local ON_A_DEVICE = { VkDevice = true, VkQueue = true, VkCommandBuffer = true }

---Those on a device, a queue or a command buffer.
---@param header_file string vulkan_core.h
---@return Prototype[]
function prototypes.read_vulkan(header_file)
  local file <close> = assert(io.open(header_file))
  local calls = {}
  for result, name, parameters in
    file:read("a"):gmatch "typedef ([%w_]+) +%(VKAPI_PTR %*PFN_(vk%w+)%)%((.-)%);"
  do
    if ON_A_DEVICE[parameters:match "^%w+"] then
      calls[#calls + 1] = { name = name, result = result, parameters = parameters }
    end
  end
  return calls
end

---For a binary search.
---@param calls Prototype[]
---@return Prototype[]
function prototypes.sorted(calls)
  table.sort(calls, function(a, b)
    return a.name < b.name
  end)
  return calls
end

---@param call Prototype
---@return string[] the names of its parameters
function prototypes.arguments(call)
  local arguments = {}
  for parameter in call.parameters:gmatch "[^,]+" do
    if parameter ~= "void" then
      arguments[#arguments + 1] = parameter:gsub("%b[]", ""):match "([%w_]+)%s*$"
    end
  end
  return arguments
end

return prototypes
