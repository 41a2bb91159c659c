-- Writes a backend's table of calls: a wrapper for each call of its API, which times it on the meter.
-- The build runs it.
-- Usage: lua generate_wrappers.lua gl groups.lua gl.h OUTPUT.c
--        lua generate_wrappers.lua vulkan inject/vulkan/calls.lua vulkan_core.h OUTPUT.c

local call_patterns = require "counters.call_patterns"
local reader = require "counters.prototypes"

local api_name, table_file, header_file, output_file = ...
local definitions = dofile(table_file)

---@return Prototype[] calls
---@return table<string, string> groups of each call that has any, with spaces between
local function read_gl()
  local calls, groups = reader.read(header_file), {}
  for _, call in ipairs(definitions.extra) do
    calls[#calls + 1] = call
  end
  for _, group in ipairs(definitions.groups) do
    for _, patterns in ipairs(group.calls) do
      for _, call in ipairs(calls) do
        if call_patterns.match(call.name, patterns) then
          groups[call.name] = (groups[call.name] or "") .. " " .. group.name
        end
      end
      call_patterns.assert_used(patterns)
    end
  end
  return calls, groups
end

---The groups are those that a program's calls have in the Vulkan layer.
---@return Prototype[] calls
---@return table<string, string> groups
local function read_vulkan()
  local calls, groups = reader.read_vulkan(header_file), {}
  for _, call in ipairs(calls) do
    local rule = definitions.find(call.name)
    groups[call.name] = definitions.own[call.name] or rule and rule.groups
  end
  return calls, groups
end

local api = ({
  gl = { read = read_gl, header = "glad/gl.h", convention = "GLAD_API_PTR", table = "fg_gl_calls" },
  vulkan = {
    read = read_vulkan,
    header = "vulkan/vulkan_core.h",
    convention = "VKAPI_PTR",
    table = "fg_vulkan_call_table",
  },
})[api_name]

local WRAPPER = [[
static $result $convention timed_$name($parameters) {
  fg_meter *meter_ = fg_current_meter;
  uint64_t began_ = fg_stopwatch_read(&meter_->watch);
  $keep(($result($convention *)($parameters))meter_->calls[$index].real)($arguments);
  fg_meter_add(meter_, $index, began_);$give
}
]]

---@param call Prototype
---@param index integer
---@return string
local function wrapper(call, index)
  local arguments = reader.arguments(call)
  local returns = call.result ~= "void"
  return (
    WRAPPER:gsub("%$(%a+)", {
      name = call.name,
      result = call.result,
      convention = api.convention,
      parameters = call.parameters,
      index = index,
      arguments = table.concat(arguments, ", "),
      keep = returns and call.result .. " result_ = " or "",
      give = returns and "\n  return result_;" or "",
    })
  )
end

local prototypes, groups = api.read()
reader.sorted(prototypes)
local rows = {}
local output <close> = assert(io.open(output_file, "w"))
output:write(('// Generated.\n#include <%s>\n#include "counters/meter.h"\n\n'):format(api.header))
for number, call in ipairs(prototypes) do
  output:write(wrapper(call, number - 1))
  local bits = call_patterns.counter_bits(groups[call.name] or "")
  rows[number] = ('  {"%s", (fg_proc)timed_%s, %s},\n'):format(call.name, call.name, bits)
end
output:write("\nstatic const fg_call calls[] = {\n", table.concat(rows), "};\n")
output:write(("const fg_call_table %s = {calls, %d};\n"):format(api.table, #prototypes))
