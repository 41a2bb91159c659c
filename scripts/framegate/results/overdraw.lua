-- A target's overdraw as the result document holds it: its figures, and a picture in bands of colour.

local picture = require "framegate.results.picture"
local tables = require "framegate.util.tables"

local overdraw = {}

local LONGEST_SIDE = 640

-- Each band's least count. The colours grow lighter, so their order shows without hue too.
local BANDS = {
  { from = 0, color = 0x000000 },
  { from = 1, color = 0x23306E },
  { from = 2, color = 0x2A6CB0 },
  { from = 3, color = 0x1FA08C },
  { from = 5, color = 0x7CC242 },
  { from = 9, color = 0xF2B01E },
  { from = 17, color = 0xFFD9A8 },
  { from = 33, color = 0xFFFFFF },
}

---@class OverdrawBand
---@field from integer
---@field to integer? nil for the last
---@field color string as in "#23306e"
---@field percent number of the pixels

---@class OverdrawDocument
---@field size integer[] of the target
---@field fragments integer in all
---@field covered number percent of the pixels that got a fragment
---@field mean number fragments at each of those
---@field max integer
---@field bands OverdrawBand[]
---@field picture Thumbnail?

---@param count integer
---@return integer
local function band_of(count)
  local at = #BANDS
  while count < BANDS[at].from do
    at = at - 1
  end
  return at
end

---It picks pixels and blends none, so that every colour is one of the legend's.
---@param counted Overdraw
---@return Picture
local function paint(counted)
  local step = math.ceil(math.max(counted.width, counted.height) / LONGEST_SIDE)
  local colors = tables.map(BANDS, function(band)
    return string.pack(">I3", band.color)
  end)
  local pixels = {}
  for y = 0, counted.height - 1, step do
    for x = 1, counted.width, step do
      pixels[#pixels + 1] = colors[band_of(counted.counts[y * counted.width + x])]
    end
  end
  return {
    rgb = table.concat(pixels),
    width = math.ceil(counted.width / step),
    height = math.ceil(counted.height / step),
  }
end

---@param counted Overdraw
---@param with_picture boolean?
---@return OverdrawDocument
function overdraw.describe(counted, with_picture)
  local pixels_by_count, pixels = {}, counted.width * counted.height
  for _, count in ipairs(counted.counts) do
    pixels_by_count[count] = (pixels_by_count[count] or 0) + 1
  end
  local bands = tables.map(BANDS, function(band, at)
    local above = BANDS[at + 1]
    local color = ("#%06x"):format(band.color)
    return { from = band.from, to = above and above.from - 1, color = color, percent = 0 }
  end)
  local fragments, max = 0, 0
  for count, found in pairs(pixels_by_count) do
    local band = bands[band_of(count)]
    band.percent = band.percent + 100 * found / pixels
    fragments, max = fragments + count * found, math.max(max, count)
  end
  local covered = pixels - (pixels_by_count[0] or 0)
  return {
    size = { counted.width, counted.height },
    fragments = fragments,
    covered = 100 * covered / pixels,
    mean = fragments / math.max(covered, 1),
    max = max,
    bands = bands,
    picture = with_picture and picture.lossless(paint(counted)) or nil,
  }
end

return overdraw
