-- A music library that scrolls: the work of a typical user interface.

local check = require "framegate.scenes.support.check"
local fg = require "framegate"
local gfx = fg.gfx

local ROW_PITCH, ROW_HEIGHT, ICON_SIZE = 72, 66, 48
local HEADER_HEIGHT, SIDEBAR_WIDTH, MARGIN = 96, 232, 24
local PIXELS_PER_SECOND = 180
local COVERS_PER_SIDE = 8
local SELECTED_ITEM = 3
local DURATIONS = 173 -- every title and subtitle has also appeared within so many items

local ACCENT = { 0.47, 0.55, 1 }
local BRIGHT, MUTED = { 0.94, 0.95, 0.98 }, { 0.6, 0.63, 0.72 }
local STYLE = {
  page = { color = { 0.075, 0.082, 0.115 } },
  sidebar = { color = { 0.05, 0.055, 0.08 } },
  row = { color = { 0.115, 0.125, 0.17 }, radius = 12 },
  selected = { color = { 0.19, 0.22, 0.42 }, radius = 12 },
  field = { color = { 0.14, 0.15, 0.205 }, radius = 18 },
  thumb = { color = { 0.36, 0.39, 0.5 }, radius = 3 },
  accent = { color = ACCENT, radius = 2 },
  heading = { size = 28, bold = true, color = BRIGHT },
  brand = { size = 19, bold = true, color = BRIGHT },
  title = { size = 16, bold = true, color = BRIGHT },
  subtitle = { size = 14, color = MUTED },
  figure = { size = 14, color = MUTED, align = "right" },
  current = { size = 14, bold = true, color = BRIGHT },
}

---@param text string
---@return string[]
local function split(text)
  local parts = {}
  for part in text:gmatch "[^,%s][^,\n]*" do
    parts[#parts + 1] = part
  end
  return parts
end

local MOODS = split [[
  Midnight, Golden, Paper, Electric, Quiet, Northern, Velvet, Distant, Neon, Winter, Wild, Silver,
  Hollow]]
local THINGS = split [[
  Harbour, Avenue, Satellites, Café, Horizon, Rivers, Lanterns, Waltz, Tides, Gardens, Echoes]]
local ARTISTS = split [[
  Zoë Marchand, The Low Orbits, Søren Vík, Ελένη Νέρη, Niño Azul, Мира Волна, Łucja Brzeg,
  June & Atlas, Kite Theory, Çağla Deniz]]
local GENRES = split "Ambient, Jazz, Indie, Synthwave, Folk, Soul, Classical"
local PAGES = split "Home, Tracks, Albums, Artists, Radio"
local PLAYLISTS = split "Deep focus, Night drive, Sunday morning, Road trip"

local COVER_SHADER = [[
  #version 330
  uniform float covers_per_side, cover_size;
  in vec2 uv;
  out vec4 color;

  vec3 hue(float turn) { return 0.58 + 0.42 * cos(6.2832 * (turn + vec3(0.0, 0.33, 0.67))); }

  void main() {
    vec2 cell = floor(uv * covers_per_side), p = fract(uv * covers_per_side) - 0.5;
    float number = cell.x + cell.y * covers_per_side, turn = number * 0.618;
    float motifs[5] = float[](
      length(p) - 0.24,
      abs(length(p) - 0.22) - 0.05,
      (abs(p.x) + abs(p.y) - 0.3) * 0.7,
      max(abs(p.y - 0.09 * sin(p.x * 16.0)) * 0.7 - 0.035, abs(p.x) - 0.32),
      max(-p.x - 0.14, p.x * 0.5 + abs(p.y) * 0.866 - 0.13));
    float ink = clamp(0.5 - motifs[int(number) % 5] * cover_size, 0.0, 1.0);
    vec3 paper = mix(hue(turn), hue(turn + 0.16) * 0.7, 0.5 + 0.5 * (p.x - p.y));
    color = vec4(mix(paper, vec3(1.0), 0.88 * ink), 1.0);
  }
]]

---One texture holds every icon, so that they can share a batch.
---@return fg.Texture
local function paint_covers()
  local side = COVERS_PER_SIDE * ICON_SIZE
  local covers = gfx.texture { size = { side, side }, label = "list icons" }
  local shader = gfx.shader { fragment = COVER_SHADER }
  gfx.pass({ target = gfx.target { color = covers } }, function()
    local uniforms = { covers_per_side = COVERS_PER_SIDE, cover_size = ICON_SIZE }
    gfx.draw { shader = shader, uniforms = uniforms }
  end)
  return covers
end

---@return { radius: number, source: number[] }[]
local function cover_styles()
  local styles = {}
  for cover = 0, COVERS_PER_SIDE * COVERS_PER_SIDE - 1 do
    local x, y = cover % COVERS_PER_SIDE * ICON_SIZE, cover // COVERS_PER_SIDE * ICON_SIZE
    styles[cover + 1] = { radius = 10, source = { x, y, ICON_SIZE, ICON_SIZE } }
  end
  return styles
end

local COVERS = cover_styles()

---The lists' lengths share no factor, so their combinations take long to repeat.
---@generic T
---@param choices T[]
---@param item integer
---@return T
local function pick(choices, item)
  return choices[(item - 1) % #choices + 1]
end

---Such as "1,000 tracks".
---@param count integer
---@return string
local function count_tracks(count)
  local digits = tostring(count):reverse():gsub("%d%d%d", "%0,"):reverse():gsub("^,", "")
  return digits .. (count == 1 and " track" or " tracks")
end

---@param state table
local function draw_sidebar(state)
  local canvas = state.canvas
  canvas:rect(0, 0, SIDEBAR_WIDTH, state.height, STYLE.sidebar)
  for bar, height in ipairs { 10, 22, 16, 8 } do
    canvas:rect(22 + bar * 6, 44 - height / 2, 4, height, STYLE.accent)
  end
  canvas:text("Resonance", 62, 33, STYLE.brand)
  for index, page in ipairs(PAGES) do
    local y = HEADER_HEIGHT + (index - 1) * 42
    local current = page == "Tracks"
    if current then
      canvas:rect(14, y, SIDEBAR_WIDTH - 28, 38, STYLE.selected)
    end
    canvas:text(page, 28, y + 11, current and STYLE.current or STYLE.subtitle)
  end
  canvas:text("Playlists", 28, 340, STYLE.current)
  for index, playlist in ipairs(PLAYLISTS) do
    local y = 334 + index * 40
    canvas:image(state.covers, 28, y, 26, 26, COVERS[index * 7])
    canvas:text(playlist, 66, y + 5, STYLE.subtitle)
  end
end

---Everything but the list itself.
---@param state table
local function draw_chrome(state)
  local canvas = state.canvas
  if state.left > MARGIN then
    draw_sidebar(state)
  end
  canvas:text("Library", state.left, 20, STYLE.heading)
  canvas:text(state.summary, state.left, 58, STYLE.subtitle)
  if state.row_width > 440 then
    local x = state.left + state.row_width - 260
    canvas:rect(x, 30, 260, 36, STYLE.field)
    canvas:text("Search…", x + 18, 40, STYLE.subtitle)
  end
end

---Down to the end and back up, in whole pixels.
---@param time number
---@param range integer
---@return integer
local function scroll_offset(time, range)
  if range <= 0 then
    return 0
  end
  return range - math.abs(math.floor(time * PIXELS_PER_SECOND + 0.5) % (2 * range) - range)
end

---@param state table
---@param item integer
---@param y integer
local function draw_labels(state, item, y)
  local canvas, x = state.canvas, state.left + 74
  local seconds = 140 + item * 47 % DURATIONS
  local duration = ("%d:%02d"):format(seconds // 60, seconds % 60)
  canvas:text(pick(MOODS, item) .. " " .. pick(THINGS, item), x, y + 13, STYLE.title)
  canvas:text(pick(ARTISTS, item) .. " · " .. pick(GENRES, item), x, y + 36, STYLE.subtitle)
  canvas:text(duration, state.left + state.row_width - 20, y + 25, STYLE.figure)
end

---Fills the glyph atlas, so that no measured frame has to.
---@param state table
local function rasterise_labels(state)
  state.canvas:clip(0, 0, 0, 0, function()
    for item = 1, DURATIONS do
      draw_labels(state, item, 0)
    end
  end)
end

---Draws layer by layer and not row by row, so that each layer is one section and one batch.
---@param state table
---@param first integer
---@param last integer
---@param origin integer where the top of an item 0 would be
local function draw_items(state, first, last, origin)
  local canvas, left = state.canvas, state.left
  fg.section("rows", function()
    for item = first, last do
      local style = item == SELECTED_ITEM and STYLE.selected or STYLE.row
      canvas:rect(left, origin + item * ROW_PITCH, state.row_width, ROW_HEIGHT, style)
    end
  end)
  fg.section("icons", function()
    for item = first, last do
      local y = origin + item * ROW_PITCH
      canvas:image(state.covers, left + 10, y + 9, ICON_SIZE, ICON_SIZE, pick(COVERS, item))
    end
  end)
  fg.section("text", function()
    for item = first, last do
      draw_labels(state, item, origin + item * ROW_PITCH)
    end
  end)
end

---@param state table
---@param time number
local function draw_list(state, time)
  local height = math.max(state.height - HEADER_HEIGHT, 0)
  local range = state.items * ROW_PITCH - height
  local offset = scroll_offset(time, range)
  local first, last = 1, state.items
  if state.virtualize then
    first = offset // ROW_PITCH + 1
    last = math.min((offset + height) // ROW_PITCH + 1, state.items)
  end
  state.canvas:clip(state.left, HEADER_HEIGHT, state.row_width, height, function()
    draw_items(state, first, last, HEADER_HEIGHT - offset - ROW_PITCH)
  end)
  if range > 0 then
    local thumb = math.max(height * height / (range + height), 48)
    local y = HEADER_HEIGHT + (height - thumb) * offset / range
    state.canvas:rect(state.width - 15, y, 6, thumb, STYLE.thumb)
  end
end

return fg.scene {
  name = "list",
  description = "a scrolling list view with an icon, a title and a subtitle in each row",
  params = { items = 1000, virtualize = true, batch = true },
  setup = function(params, view)
    local items = check.integer(params, "items", 0, 10000000)
    local left = MARGIN + (view.width >= 800 and SIDEBAR_WIDTH or 0)
    local state = {
      canvas = fg.canvas { batch = params.batch },
      covers = paint_covers(),
      items = items,
      virtualize = params.virtualize,
      summary = count_tracks(items),
      width = view.width,
      height = view.height,
      left = left,
      row_width = math.max(view.width - left - MARGIN, 0),
    }
    rasterise_labels(state)
    return state
  end,
  frame = function(state, frame)
    fg.section("chrome", function()
      gfx.pass({ clear = STYLE.page.color }, function()
        draw_chrome(state)
      end)
    end)
    fg.section("list", function()
      draw_list(state, frame.time)
    end)
  end,
}
