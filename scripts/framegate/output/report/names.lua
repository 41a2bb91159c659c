-- Names by which other tools follow a test or a run from one result to the next.

local apis = require "framegate.results.apis"
local filepath = require "framegate.util.filepath"
local native = require "framegate.native"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local names = {}

---At most `limit` bytes, cut between characters.
---@param value string valid UTF-8
---@param limit integer
---@return string
function names.clip(value, limit)
  if #value <= limit then
    return value
  end
  return value:sub(1, utf8.offset(value, 0, limit - 2) - 1) .. "..."
end

---The same, with a hash of the whole, so that long names stay distinct.
---@param name string
---@param limit integer
---@return string
function names.shorten(name, limit)
  if #name <= limit then
    return name
  end
  return names.clip(name, limit - 16) .. text.digest(name)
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
  return filepath.without_leading_dot(text.line(file))
end

---Mesa puts the versions of LLVM, Vulkan and the kernel in a renderer's name, and an upgrade
---should not end a history.
---@param invocation Invocation
---@param test TestResult
---@return string
function names.device(invocation, test)
  local renderer = apis.device_name(apis.device_of(invocation, test.runs[1] or {})) or "no device"
  renderer = renderer:gsub(" Vulkan %d+%.%d+%(", " ("):gsub(" %([^()]*%d%.%d[^()]*%)", "")
  return text.line(renderer)
end

---@param document Results
---@return boolean
local function has_several_devices(document)
  local seen = {}
  for _, invocation in ipairs(document.invocations) do
    if invocation.device then
      seen[apis.device_name(invocation.device)] = true
    end
  end
  return #tables.keys(seen) > 1
end

---The test's name, with its device where the document has several.
---@param document Results
---@param test TestResult
---@return string
function names.test(document, test)
  if not has_several_devices(document) then
    return text.line(test.name)
  end
  return ("%s [%s]"):format(
    text.line(test.name),
    names.device(document.invocations[test.invocation], test)
  )
end

---What was drawn, and nothing of how it was measured: "list items=1000 1280x720".
---@param run RunDocument
---@return string
function names.run(run)
  local parts = { run.name }
  for _, key in ipairs(tables.keys(run.params)) do
    local value = run.params[key]
    local shown = type(value) == "table" and native.json.encode(value) or tostring(value)
    parts[#parts + 1] = key .. "=" .. shown
  end
  parts[#parts + 1] = ("%dx%d"):format(run.size[1], run.size[2])
  return text.line(apis.qualify(table.concat(parts, " "), run))
end

return names
