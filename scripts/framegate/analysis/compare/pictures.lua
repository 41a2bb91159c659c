-- Compares what the two sides of a comparison drew. A side that draws something else is not doing the
-- same work, however fast it is.

local native = require "framegate.native"
local picture = require "framegate.results.picture"
local tables = require "framegate.util.tables"

local pictures = {}

-- Each side's pictures from several rounds show how much it differs from itself.
local ROUNDS = 3
-- Scaling down evens out edges and noise, and keeps the workers' replies short.
local LONGEST_SIDE = 400
-- Of 255: how far a channel may be off before its pixel differs.
local TOLERANCE = 12
-- In percent of what is drawn: pictures that differ much, and those that are the same.
local MUCH, SAME = 20, 2
-- Sides that differ this many times as much as one does from itself do not differ by chance.
local BEYOND_SPREAD = 10
-- What is drawn counts as at least this share of the pixels, so that a lone figure is not everything.
local LEAST_DRAWN = 0.01

---@class SidePicture One side's, from one round, in a form that JSON can hold.
---@field hex string? its RGB, scaled down
---@field width integer?
---@field height integer?
---@field size string? before that
---@field problem string? why there is none

---@class ComparedPictures
---@field base Thumbnail?
---@field new Thumbnail?
---@field difference Thumbnail?
---@field differing number? percent of what is drawn
---@field repeats boolean? each side draws the same picture in every round
---@field problem string? why one is missing

local TO_HEX, FROM_HEX = {}, {}
for byte = 0, 255 do
  local character, digits = string.char(byte), ("%02x"):format(byte)
  TO_HEX[character], FROM_HEX[digits] = digits, character
end

---@param measured { picture: Picture?, picture_problem: string? }
---@return SidePicture
function pictures.pack(measured)
  local full = measured.picture
  if not full then
    return { problem = measured.picture_problem }
  end
  local small = picture.scale_down(full, LONGEST_SIDE)
  return {
    hex = small.rgb:gsub(".", TO_HEX),
    width = small.width,
    height = small.height,
    size = ("%dx%d"):format(full.width, full.height),
  }
end

---@param packed SidePicture
---@return Picture
local function unpack_picture(packed)
  return { rgb = packed.hex:gsub("..", FROM_HEX), width = packed.width, height = packed.height }
end

---@param all Rounds
---@return Round[] those in which both sides gave a picture
local function pictured_rounds(all)
  return tables.filter(all.list, function(round)
    return (round.base.picture or {}).hex and (round.new.picture or {}).hex
  end)
end

---Whether the next round's sides should give their pictures.
---@param all Rounds
---@return boolean
function pictures.are_wanted(all)
  return all.count < 2 * ROUNDS and #pictured_rounds(all) < ROUNDS
end

---@param base Picture
---@param new Picture
---@return number percent of what either draws
---@return Picture? difference nil if their shapes differ
local function difference_of(base, new)
  if base.width ~= new.width or base.height ~= new.height then
    return 100
  end
  local differing, base_drawn, marked = native.image.compare(new.rgb, base.rgb, TOLERANCE)
  local _, new_drawn = native.image.compare(base.rgb, new.rgb, TOLERANCE)
  local drawn = math.max(base_drawn, new_drawn, LEAST_DRAWN * base.width * base.height)
  return math.min(100, 100 * differing / drawn), tables.merge(base, { rgb = marked })
end

---@param list Picture[]
---@return number percent by which they differ from the first, at most
local function spread_of(list)
  local most = 0
  for at = 2, #list do
    most = math.max(most, (difference_of(list[1], list[at])))
  end
  return most
end

---@param list Picture[]
---@return integer how many have one colour all over
local function count_blank(list)
  return #tables.filter(list, picture.is_blank)
end

---@param list Picture[]
---@return number percent by which the two that are most alike differ
local function least_spread_of(list)
  local least = list[2] and math.huge or 0
  for first = 1, #list do
    for second = first + 1, #list do
      least = math.min(least, (difference_of(list[first], list[second])))
    end
  end
  return least
end

---@class PictureFindings
---@field document ComparedPictures
---@field warning string?
---@field is_other boolean? it surely shows something else than the base's

---@param all Rounds
---@return PictureFindings?
local function find_problem(all)
  for number = #all.list, 1, -1 do
    local base, new = all.list[number].base.picture or {}, all.list[number].new.picture or {}
    if base.hex and new.problem then
      local warning = "the base has a picture, and the new side has none: " .. new.problem
      return { document = { problem = new.problem }, warning = warning }
    elseif base.problem or new.problem then
      return { document = { problem = new.problem or base.problem } }
    end
  end
end

---@param all Rounds
---@return PictureFindings?
function pictures.compare(all)
  local rounds, base, new = pictured_rounds(all), {}, {}
  if not rounds[1] then
    return find_problem(all)
  end
  -- The round in which they are most alike stands for all: an animation's phase explains the rest.
  local least, shown, difference = math.huge, 1, nil
  for at, round in ipairs(rounds) do
    base[at], new[at] = unpack_picture(round.base.picture), unpack_picture(round.new.picture)
    local percent, marked = difference_of(base[at], new[at])
    if percent < least then
      least, shown, difference = percent, at, marked
    end
  end
  local spread = math.max(spread_of(base), spread_of(new))
  local found = {
    document = {
      base = picture.thumbnail(base[shown]),
      new = picture.thumbnail(new[shown]),
      difference = difference and picture.thumbnail(difference),
      differing = least,
      repeats = spread <= SAME,
    },
  }
  if all:has_fixed_clock() then
    -- One odd start must not excuse a difference that every round has.
    spread = math.max(least_spread_of(base), least_spread_of(new))
  end
  local base_size, new_size = rounds[shown].base.picture.size, rounds[shown].new.picture.size
  local differ = ("the two sides' pictures differ in %.0f%% of what is drawn"):format(least)
  if count_blank(new) == #new and count_blank(base) == 0 and least > 0 then
    found.is_other, found.warning = true, "the new side's picture is blank, and the base's is not"
  elseif base_size ~= new_size then
    found.is_other = true
    found.warning = ("the base's picture is %s, and the new side's %s"):format(base_size, new_size)
  elseif least >= MUCH and least >= BEYOND_SPREAD * spread then
    found.is_other, found.warning = true, differ .. ", so they may not do the same work"
  elseif least >= MUCH and least > spread then
    local hint = all:has_fixed_clock()
        and ", in spite of the fixed clock; does it use random numbers, or load in a thread?"
      or "; does it follow the wall clock?"
    found.warning = differ .. ", but they do not repeat either" .. hint
  end
  return found
end

return pictures
