-- Reads the calls that one of glad's headers declares, for the scripts that generate wrappers.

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
      arguments[#arguments + 1] = parameter:match "([%w_]+)%s*$"
    end
  end
  return arguments
end

return prototypes
