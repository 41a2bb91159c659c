-- Writes fg_gl_calls: a wrapper for every OpenGL call, which times it on the meter. The build runs it.
-- Usage: lua generate_wrappers.lua counters/groups.lua counters/prototypes.lua gl.h OUTPUT.c

local table_file, reader_file, header_file, output_file = ...
local definitions, reader = dofile(table_file), dofile(reader_file)

---@param prototypes Prototype[]
---@return table<string, string> bits for each grouped call, as C
local function group_bits(prototypes)
  local bits = {}
  for _, group in ipairs(definitions.groups) do
    for _, patterns in ipairs(group.calls) do
      for _, pattern in ipairs(patterns) do
        local used = false
        for _, call in ipairs(prototypes) do
          if call.name:match("^" .. pattern .. "$") then
            used = true
            bits[call.name] = ("%s | 1U << FG_COUNTER_%s"):format(
              bits[call.name] or "0",
              group.name:upper()
            )
          end
        end
        assert(used, pattern .. " matches no call")
      end
    end
  end
  return bits
end

local WRAPPER = [[
static $result GLAD_API_PTR timed_$name($parameters) {
  fg_meter *meter_ = fg_current_meter;
  uint64_t began_ = fg_stopwatch_read(&meter_->watch);
  $keep(($result(GLAD_API_PTR *)($parameters))meter_->calls[$index].real)($arguments);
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
      parameters = call.parameters,
      index = index,
      arguments = table.concat(arguments, ", "),
      keep = returns and call.result .. " result_ = " or "",
      give = returns and "\n  return result_;" or "",
    })
  )
end

local prototypes = reader.read(header_file)
for _, call in ipairs(definitions.extra) do
  prototypes[#prototypes + 1] = call
end
reader.sorted(prototypes)
local bits = group_bits(prototypes)
local rows = {}
local output <close> = assert(io.open(output_file, "w"))
output:write '// Generated from groups.lua.\n#include <glad/gl.h>\n#include "counters/meter.h"\n\n'
for number, call in ipairs(prototypes) do
  output:write(wrapper(call, number - 1))
  rows[number] = ('  {"%s", (fg_proc)timed_%s, %s},\n'):format(
    call.name,
    call.name,
    bits[call.name] or "0"
  )
end
output:write("\nstatic const fg_call calls[] = {\n", table.concat(rows), "};\n")
output:write(("const fg_call_table fg_gl_calls = {calls, %d};\n"):format(#prototypes))
