-- gfx.texture { image = ... }: reads an image file, and makes a texture of it. The C binding of
-- gfx.texture calls this when it finds that option.

local errors = require "framegate.util.errors"
local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local native = require "framegate.native"
local options = require "framegate.util.options"
local script_file = require "framegate.util.script_file"
local tables = require "framegate.util.tables"

local image = {}

image.MAX_BYTES = 1 << 30

---@param given fg.TextureOptions
---@return fg.Texture
function image.texture(given)
  options.check_value("gfx.texture", "image", given.image, script_file.or_string)
  for _, key in ipairs { "size", "data", "layers", "cube" } do
    if given[key] then
      errors.raise("gfx.texture: give either image or %s", key)
    end
  end
  local path = script_file.path_of(given.image)
  local bytes, problem = files.read(path, image.MAX_BYTES)
  if not bytes then
    errors.raise("gfx.texture: cannot read %s", problem)
  end
  local decoded, fault = native.assets.image(bytes --[[@as string]], given.format)
  if not decoded then
    errors.raise("gfx.texture: %s %s", path, fault)
  end
  local settings = tables.merge({ label = filepath.name(path) }, given, decoded)
  settings.image = nil
  return native.gfx.texture(settings)
end

return image
