-- glslViewer and glslCanvas run one file several times: with BUFFER_0 defined it draws u_buffer0, and
-- with DOUBLE_BUFFER_0 it draws u_doubleBuffer0.

local setup_warnings = require "framegate.scene.setup_warnings"
local tables = require "framegate.util.tables"

local viewer_buffers = {}

local KINDS = {
  { macro = "BUFFER_", uniform = "u_buffer" },
  { macro = "DOUBLE_BUFFER_", uniform = "u_doubleBuffer" },
}
-- The macros of passes that are not run, with or without a number.
local OTHER_PASSES = { "CONVOLUTION_PYRAMID", "PYRAMID", "FLOOD", "POSTPROCESSING", "BACKGROUND" }
local MAX_SIDE = 16384

---@class ViewerBuffer
---@field macro string
---@field uniform string
---@field name string of its section
---@field comment string after the uniform's declaration

---The macros that conditions test, and that neither the file nor the user defines.
---@param assembled Source
---@return table<string, true?>
local function open_conditions(assembled)
  local tested, defined = {}, {}
  for _, line in ipairs(assembled.lines) do
    local directive, rest = line.code:match "^%s*#%s*(%a+)(.*)"
    if directive == "define" then
      table.insert(defined, rest:match "[%w_]+" or "")
    elseif directive == "elif" or (directive or ""):find "^if" then
      for word in rest:gmatch "[%w_]+" do
        tested[word] = true
      end
    end
  end
  for _, macro in ipairs(defined) do
    tested[macro] = nil
  end
  return tested
end

---@param assembled Source
---@param uniform string
---@return string? comment nil if no line names it
local function comment_on(assembled, uniform)
  for _, line in ipairs(assembled.lines) do
    if line.unit and line.code:find("%f[%w_]" .. uniform .. "%f[^%w_]") then
      return (line.unit.written[line.number] or ""):match "//%s*(.-)%s*$" or ""
    end
  end
end

---@param assembled Source
---@return ViewerBuffer[] in the order that they are drawn
function viewer_buffers.find(assembled)
  local macros, found = tables.keys(open_conditions(assembled)), {}
  table.sort(macros, function(one, other)
    return #one < #other or (#one == #other and one < other)
  end)
  for _, kind in ipairs(KINDS) do
    for _, macro in ipairs(macros) do
      local number = macro:match("^" .. kind.macro .. "(%d+)$")
      local comment = number and comment_on(assembled, kind.uniform .. number)
      if comment then
        local uniform = kind.uniform .. number
        table.insert(
          found,
          { macro = macro, uniform = uniform, name = macro:lower(), comment = comment }
        )
      end
    end
  end
  return found
end

---@param assembled Source
function viewer_buffers.warn_of_other_passes(assembled)
  for _, macro in ipairs(tables.keys(open_conditions(assembled))) do
    if tables.find(OTHER_PASSES, (macro:gsub("_%d+$", ""))) then
      local warning =
        "glslViewer's pass %s is not run; --set defines=%s runs it in the image's place"
      setup_warnings.add(warning, macro, macro)
    end
  end
end

---A comment may give a size, as `// 512x512`, or a share of the view's, as `// 0.5`.
---@param buffer ViewerBuffer
---@param view { width: integer, height: integer }
---@return integer[]
function viewer_buffers.size(buffer, view)
  local width, height = buffer.comment:match "^(%d+)x(%d+)"
  local scale = tonumber(buffer.comment:match "^%d*%.%d+$") or 1
  local size = { tonumber(width) or view.width * scale, tonumber(height) or view.height * scale }
  return tables.map(size, function(side)
    return math.floor(math.max(1, math.min(side, MAX_SIDE)))
  end)
end

return viewer_buffers
