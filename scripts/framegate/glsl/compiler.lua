-- Has glslang compile GLSL as an OpenGL driver would read it, to SPIR-V that is only for reflection.

local native = require "framegate.native"

local compiler = {}

-- SPIR-V has nothing for these built-in functions, and glslang crashes on a call of one. Under
-- another name such a call is an error, while an author's own function of that name still compiles.
local WITHOUT_SPIRV = { ftransform = "ftransform", noise = "noise[1-4]" }

---@param stage string
---@param text string
---@return string? spirv
---@return string? log
function compiler.compile(stage, text)
  for stem, name in pairs(WITHOUT_SPIRV) do
    if text:find(stem, 1, true) then
      local preprocessed, is_valid = native.glsl.preprocess(stage, text)
      if is_valid then
        text = preprocessed:gsub("%f[%w_]" .. name .. "%s*%(", "fg_%0")
      end
    end
  end
  return native.glsl.compile(stage, text)
end

return compiler
