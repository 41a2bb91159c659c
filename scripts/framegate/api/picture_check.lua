-- run:expect_image: compares the last frame against a reference picture.

local context = require "framegate.measure.context"
local errors = require "framegate.util.errors"
local filepath = require "framegate.util.filepath"
local native = require "framegate.native"
local options = require "framegate.util.options"
local picture = require "framegate.results.picture"
local quantity = require "framegate.util.quantity"

local picture_check = {}

local RULES = {
  tolerance = {
    expects = "a number from 0 to under 1",
    accepts = function(value)
      return type(value) == "number" and value >= 0 and value < 1
    end,
  },
  pixels = {
    expects = 'a share under 100%, such as "1%"',
    accepts = function(value)
      local share = quantity.parse(value)
      return share and (share.unit == "%" or share.value == 0) and share.value < 100
    end,
  },
}

---Fills in the check's value and status, or its reason if the sizes differ.
---@param check Check
---@param actual Picture
---@param expected Picture
---@param tolerance number
---@return Picture? difference
local function compare(check, actual, expected, tolerance)
  if actual.width ~= expected.width or actual.height ~= expected.height then
    check.reason = ("the run is %dx%d, and the reference %dx%d"):format(
      actual.width,
      actual.height,
      expected.width,
      expected.height
    )
    return nil
  end
  local differing, drawn, marked =
    native.image.compare(actual.rgb, expected.rgb, math.floor(tolerance * 255))
  -- Of what is drawn, not of all pixels: or a sparse scene could vanish within the allowance.
  local counted = drawn > 0 and drawn or actual.width * actual.height
  check.value = math.min(100, 100 * differing / counted)
  check.status = check.value <= check.high and "passed" or "failed"
  return { rgb = marked, width = actual.width, height = actual.height }
end

---Saves what a person needs to judge a failure: under --out, or else beside the reference.
---@param check Check
---@param reference string
---@param pictures table<string, Picture>
local function save_failure_pictures(check, reference, pictures)
  local out = context.settings.out
  local stem = out and context.image_stem() or filepath.without_extension(reference)
  check.images, check.pictures = {}, {}
  for role, full in pairs(pictures) do
    check.images[role] = ("%s.%s.png"):format(stem, role)
    check.pictures[role] = picture.thumbnail(full)
    picture.save(full, filepath.join(out or ".", check.images[role]))
  end
end

---Removes what an earlier failure left beside the reference.
---@param reference string
local function remove_failure_pictures(reference)
  local stem = filepath.without_extension(reference)
  local had_failed = os.remove(stem .. ".actual.png")
  if had_failed then
    os.remove(stem .. ".expected.png")
    os.remove(stem .. ".difference.png")
  end
end

---@param actual Picture
---@param reference string a path
---@param given table?
---@return Check
function picture_check.check(actual, reference, given)
  given = options.check("run:expect_image", given, RULES)
  local allowed = quantity.parse(given.pixels or "1%") --[[@as Quantity]]
  ---@type Check
  local check = {
    name = "picture " .. reference,
    unit = "%",
    high = allowed.value,
    status = "failed",
    place = errors.place(),
  }
  if context.settings.update_images then
    picture.save(actual, reference)
    check.note = actual.rgb:find "[^\0]" and "reference written"
      or "reference written, and it is all black"
  end

  local pictures = { actual = actual }
  if native.system.kind(reference) then
    pictures.expected = picture.load(reference)
    pictures.difference = compare(check, actual, pictures.expected, given.tolerance or 0.02)
  else
    check.reason = "there is no reference; --update-images writes it"
  end
  if check.status == "failed" then
    save_failure_pictures(check, reference, pictures)
  else
    remove_failure_pictures(reference)
  end
  return check
end

return picture_check
