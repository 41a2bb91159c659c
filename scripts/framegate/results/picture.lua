-- A rendered picture as a file, and as a thumbnail in the result document.

local errors = require "framegate.util.errors"
local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local native = require "framegate.native"

local picture = {}

local THUMBNAIL_SIDE = 640
local DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

---@class Picture
---@field rgb string
---@field width integer
---@field height integer

---@class Thumbnail
---@field media_type string
---@field base64 string
---@field width integer
---@field height integer

---@param group string one to three bytes
---@return string
local function base64_group(group)
  local bits = string.unpack(">I3", group .. "\0\0")
  local digits = {}
  for place = 1, 4 do
    local digit = (bits >> 6 * (4 - place) & 63) + 1
    digits[place] = place <= #group + 1 and DIGITS:byte(digit) or ("="):byte()
  end
  return string.char(table.unpack(digits))
end

---@param full Picture
---@param longest_side integer
---@return Picture
function picture.scale_down(full, longest_side)
  local side = math.max(full.width, full.height)
  if side <= longest_side then
    return full
  end
  local width = math.ceil(full.width * longest_side / side)
  local height = math.ceil(full.height * longest_side / side)
  local rgb = native.image.resize(full.rgb, full.width, full.height, width, height)
  return { rgb = rgb, width = width, height = height }
end

---@param full Picture
---@return boolean is_blank it has one colour all over
function picture.is_blank(full)
  return full.rgb == full.rgb:sub(1, 3):rep(full.width * full.height)
end

---@param full Picture
---@return Thumbnail
function picture.thumbnail(full)
  local small = picture.scale_down(full, THUMBNAIL_SIDE)
  local jpeg = native.image.encode_jpeg(small.rgb, small.width, small.height)
  return {
    media_type = "image/jpeg",
    base64 = jpeg:gsub("..?.?", base64_group),
    width = small.width,
    height = small.height,
  }
end

---At its full size, for a picture whose exact colours have a meaning.
---@param full Picture
---@return Thumbnail
function picture.lossless(full)
  local png = native.image.encode_png(full.rgb, full.width, full.height)
  local base64 = png:gsub("..?.?", base64_group)
  return { media_type = "image/png", base64 = base64, width = full.width, height = full.height }
end

---@param path string
---@return string?
local function extension_problem(path)
  if filepath.extension(path) ~= "png" then
    return ('pictures are written as PNG, so "%s" must end in .png'):format(path)
  end
end

---@param path string
---@return string? problem why a picture could not be saved there
function picture.check_destination(path)
  local problem = extension_problem(path)
  if problem then
    return problem
  end
  local _, write_problem = files.check_writable(path)
  return write_problem
end

---Raises if it cannot.
---@param full Picture
---@param path string
function picture.save(full, path)
  local problem = extension_problem(path)
  if problem then
    errors.raise("%s", problem)
  end
  local png = native.image.encode_png(full.rgb, full.width, full.height)
  local _, write_problem = files.write(path, png)
  if write_problem then
    errors.raise("%s", write_problem)
  end
end

---Raises if the file is no image.
---@param path string
---@return Picture
function picture.load(path)
  local bytes, problem = files.read(path, 1 << 30)
  if not bytes then
    errors.raise("cannot read %s", problem)
  end
  local rgb, width, height = native.image.decode(bytes --[[@as string]])
  if not rgb then
    local cause = width -- the second result, on failure
    errors.raise("cannot read %s: %s", path, cause)
  end
  return { rgb = rgb, width = width, height = height }
end

return picture
