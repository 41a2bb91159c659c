-- Names by which other tools follow a test or a run from one result to the next.

local native = require "framegate.native"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local names = {}

---At most `limit` bytes, cut between characters.
---@param value string valid UTF-8
---@param limit integer
---@return string
function names.clip(value, limit)
  return #value <= limit and value or value:sub(1, utf8.offset(value, 0, limit - 2) - 1) .. "..."
end

---The same, with a hash of the whole, so that long names stay distinct.
---@param name string
---@param limit integer
---@return string
function names.shorten(name, limit)
  return #name <= limit and name or names.clip(name, limit - 16) .. text.digest(name)
end

---Gives a function that adds " #2", " #3" and so on to a name that it has given before.
---@return fun(name: string): string
function names.distinct()
  local uses = {}
  return function(name)
    local given = name
    while uses[given] do
      uses[name] = uses[name] + 1
      given = ("%s #%d"):format(name, uses[name])
    end
    uses[given] = 1
    return given
  end
end

---@param file string
---@return string
function names.file(file)
  return (text.line(file):gsub("^%./+", ""))
end

---Mesa puts the versions of LLVM, Vulkan and the kernel in a renderer's name, and an upgrade
---should not end a history.
---@param invocation Invocation
---@return string
function names.device(invocation)
  local renderer = invocation.device and invocation.device.renderer or "no device"
  renderer = renderer:gsub(" Vulkan %d+%.%d+%(", " ("):gsub(" %([^()]*%d%.%d[^()]*%)", "")
  return text.line(renderer)
end

---@param document Results
---@return boolean
local function has_several_devices(document)
  local seen = {}
  for _, invocation in ipairs(document.invocations) do
    if invocation.device then
      seen[invocation.device.renderer] = true
    end
  end
  return #tables.keys(seen) > 1
end

---The test's name, with its device where the document has several.
---@param document Results
---@param test TestResult
---@return string
function names.test(document, test)
  local device = has_several_devices(document)
    and names.device(document.invocations[test.invocation])
  return text.line(test.name) .. (device and " [" .. device .. "]" or "")
end

---What was drawn, and nothing of how it was measured: "list items=1000 1280x720".
---@param run RunDocument
---@return string
function names.run(run)
  local parts = { run.name }
  for _, key in ipairs(tables.keys(run.params)) do
    local value = run.params[key]
    parts[#parts + 1] = key
      .. "="
      .. (type(value) == "table" and native.json.encode(value) or tostring(value))
  end
  parts[#parts + 1] = ("%dx%d"):format(run.size[1], run.size[2])
  return text.line(table.concat(parts, " "))
end

return names
