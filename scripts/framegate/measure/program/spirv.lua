-- Turns the SPIR-V that the Vulkan layer sends into text: the source that its compiler embedded, or
-- else a disassembly by spirv-dis.

local files = require "framegate.util.files"
local process = require "framegate.util.process"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local spirv = {}

-- From the specifications of SPIR-V and of NonSemantic.Shader.DebugInfo.100.
local HEADER_BYTES = 20
local SOURCE_CONTINUED, SOURCE, NAME, MEMBER_NAME, STRING, LINE = 2, 3, 5, 6, 7, 8
local EXT_INST_IMPORT, EXT_INST, MODULE_PROCESSED = 11, 12, 330
local DEBUG_SOURCE, DEBUG_SOURCE_CONTINUED = 35, 102
local IS_DEBUG = {}
for _, opcode in ipairs {
  SOURCE_CONTINUED,
  SOURCE,
  NAME,
  MEMBER_NAME,
  STRING,
  LINE,
  MODULE_PROCESSED,
} do
  IS_DEBUG[opcode] = true
end

local SECONDS = 20

---@param module string
---@return fun(): integer?, string opcode and operands, up to the end or to damage
local function instructions(module)
  local at = HEADER_BYTES + 1
  return function()
    if at + 3 > #module then
      return nil, ""
    end
    local opcode, length = string.unpack("<I2I2", module, at)
    local first = at + 4
    at = at + 4 * length
    return length > 0 and at <= #module + 1 and opcode or nil, module:sub(first, at - 1)
  end
end

---@param operands string
---@param place integer from 1
---@return integer?
local function word(operands, place)
  return #operands >= 4 * place and string.unpack("<I4", operands, 4 * place - 3) or nil
end

---@param operands string
---@param place integer
---@return string
local function literal(operands, place)
  return operands:match("^[^%z]*", 4 * place - 3) or ""
end

---@param module string
---@return { file: string?, text: string }[] sources the main file, and those that it includes
local function embedded_in(module)
  local strings, sources, debug_set = {}, {}, nil
  for opcode, operands in instructions(module) do
    local debug = opcode == EXT_INST and word(operands, 3) == debug_set and word(operands, 4)
    local last = sources[#sources] or { text = "" }
    if opcode == STRING then
      strings[word(operands, 1) or 0] = literal(operands, 2)
    elseif opcode == EXT_INST_IMPORT and literal(operands, 2):find "Shader%.DebugInfo" then
      debug_set = word(operands, 1)
    elseif opcode == SOURCE then
      table.insert(sources, { file = strings[word(operands, 3)], text = literal(operands, 4) })
    elseif opcode == SOURCE_CONTINUED then
      last.text = last.text .. literal(operands, 1)
    elseif debug == DEBUG_SOURCE then
      local file, source = strings[word(operands, 5)], strings[word(operands, 6)]
      table.insert(sources, { file = file, text = source or "" })
    elseif debug == DEBUG_SOURCE_CONTINUED then
      last.text = last.text .. (strings[word(operands, 5)] or "")
    end
  end
  return tables.filter(sources, function(source)
    -- glslang puts its options before the text, which would move every line.
    source.text = source.text:gsub("^// OpModuleProcessed.-\n#line 1\n", "")
    return source.text ~= ""
  end)
end

---The same source can give other code, through a macro or an option of the compiler.
---@param module string
---@return string
local function digest_of_code(module)
  local code = {}
  for opcode, operands in instructions(module) do
    code[#code + 1] = not IS_DEBUG[opcode] and opcode .. operands or nil
  end
  return text.digest(table.concat(code))
end

---@param module string
---@return string
local function disassemble(module)
  local folder <close>, problem = files.temporary_folder "framegate-spirv"
  local path = folder and folder.path .. "/shader.spv"
  if path and files.write(path, module) then
    local result = process.run { argv = { "spirv-dis", "--no-header", path }, timeout = SECONDS }
    if result.status == 0 then
      return result.stdout
    end
    problem = result.status and "spirv-dis cannot read it" or "install spirv-tools to see it"
  end
  local line = "; SPIR-V with no source, and the digest %s (%s)\n"
  return line:format(digest_of_code(module), problem or "it could not be written to a file")
end

---@param sent string a stage's field, as runtime/inject/vulkan/sources.c spells it
---@return string? text nil if the field is not SPIR-V
---@return string? file that the source came from
function spirv.read(sent)
  local digits, settings = sent:match "^SPIR%-V (%x*)\n(.*)$"
  if not digits then
    return nil
  end
  local module = digits:gsub(("%x"):rep(8), function(number)
    return string.pack("<I4", tonumber(number, 16))
  end)
  local sources = embedded_in(module)
  if not sources[1] then
    return text.valid(disassemble(module) .. settings:gsub("[^\n]+", "; %0"))
  end
  local parts = tables.map(sources, function(source)
    return source.text:match "\n$" and source.text or source.text .. "\n"
  end)
  settings = ("%scompiled to SPIR-V with the digest %s\n"):format(settings, digest_of_code(module))
  return text.valid(table.concat(parts) .. settings:gsub("[^\n]+", "// %0")), sources[1].file
end

return spirv
