-- Makes GLSL that was written for the web, or for an old version, mean the same to every driver.

local glsl = require "framegate.glsl"
local native = require "framegate.native"

local webgl = {}

---Says that a stage is WebGL's, whatever its #version.
webgl.PRAGMA = "#pragma framegate_webgl"

local VERSIONS = { ["100"] = true, ["300 es"] = true }

---WebGL 2 leaves the name `packed` free, and Mesa does not. Reflection takes the prefix off again
---(runtime/shader/dialect.h).
---@param text string preprocessed
---@return string
local function rename_packed(text)
  local renamed = text:gsub("%f[%w_]packed%f[^%w_]", "fg_word_packed")
  return (
    renamed:gsub("%f[%w_]layout%s*%b()", function(layout)
      return (layout:gsub("fg_word_packed", "packed"))
    end)
  )
end

---Starts WebGL's variables at zero, and replaces old words where the version is our choice. A stage
---that needs neither reaches the driver as it was written.
---@param assembled Source is changed
---@param stage string
---@return Source assembled
function webgl.adapt(assembled, stage)
  local version = assembled.version:gsub("%s+", " ")
  local is_marked = assembled.text:find(webgl.PRAGMA, 1, true) ~= nil
  local is_webgl = is_marked or VERSIONS[version]
  -- Starting glslang takes long, so first look at all the words, with those of the macros.
  local may_be_old = not assembled.has_own_version
    and native.glsl.dialect(stage, (assembled.text:gsub("#", " "))) == "old"
  if not is_webgl and not may_be_old then
    return assembled
  end
  local preprocessed, is_valid = native.glsl.preprocess(stage, assembled.text)
  if not is_valid then
    -- Most often the driver refuses it too, and says why.
    assembled.warning = is_webgl
        and "glslang cannot preprocess a shader, so its unset variables are not zero as in WebGL"
      or nil
    return assembled
  end
  local text = is_webgl and rename_packed(native.glsl.zero_variables(stage, preprocessed))
    or preprocessed
  local dialect = native.glsl.dialect(stage, text)
  local has_old_output = text:find "gl_FragColor" or text:find "gl_FragData"
  local is_old = dialect == "old" or (dialect == "modern" and is_marked and has_old_output)
  if is_old and version == "330 core" then
    text = native.glsl.modernize(stage, text)
  end
  if text ~= preprocessed then
    -- The original still has the uniforms that are under a false #if.
    assembled.reflection, assembled.text = glsl.reflect(stage, assembled.text), text
  end
  return assembled
end

return webgl
