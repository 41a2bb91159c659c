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

---A file's blocks cannot be converted or filtered, so the options can only choose among what it has.
---@param path string
---@param bytes string
---@param given fg.TextureOptions
---@return table? texture options; nil for a file of another kind
---@return string? fault
local function read_compressed(path, bytes, given)
  local wanted = given.mipmaps
  if type(wanted) == "boolean" then
    wanted = not wanted and 1 or nil
  elseif wanted then
    options.check_value("gfx.texture", "mipmaps", wanted, options.integer(1, 32))
  end
  local found, fault = native.assets.compressed(bytes, wanted)
  if not found then
    return nil, fault
  end
  local least = wanted or (given.mipmaps and math.max(table.unpack(found.size)) > 1 and 2 or 1)
  if found.mipmaps < least then
    local problem = "gfx.texture: %s has %d of the mip levels, and no more can be made from %s"
    errors.raise(problem, path, found.mipmaps, found.format)
  end
  local format = given.format or found.format
  if tostring(format):match "^bc%d" ~= found.format:match "^bc%d" then
    errors.raise("gfx.texture: %s holds %s, which cannot become %s", path, found.format, format)
  end
  found.format = format
  return found
end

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
  ---@cast bytes string
  local decoded, fault = read_compressed(path, bytes, given)
  if not decoded and not fault then
    decoded, fault = native.assets.image(bytes, given.format)
  end
  if not decoded then
    errors.raise("gfx.texture: %s %s", path, fault)
  end
  local settings = tables.merge({ label = filepath.name(path) }, given, decoded)
  settings.image = nil
  return native.gfx.texture(settings)
end

return image
