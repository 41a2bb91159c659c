local fg = require "framegate"
local support = require "support"
local gfx, equal, refuses = fg.gfx, support.equal, support.refuses

local SIDE = 128
local RED, GREEN, BLUE = { color = { 1, 0, 0 } }, { color = { 0, 1, 0 } }, { color = { 0, 0, 1 } }
local YELLOW_SHADER = "out vec4 color; void main() { color = vec4(1, 1, 0, 1); }"

-- Runs draw(canvas, state) in a frame, on black. Gives pixel(x, y) and all the bytes.
local function paint(draw, options, setup)
  local pixel, bytes
  support.in_frame(function()
    local state = setup and setup() or {}
    state.target, state.read = support.surface(SIDE, SIDE)
    state.canvas = fg.canvas(options)
    return state
  end, function(state)
    gfx.pass({ target = state.target, clear = true }, function()
      draw(state.canvas, state)
    end)
  end, function(state)
    pixel, bytes = state.read()
  end)
  return pixel, bytes
end

local function expect(pixel, x, y, red, green, blue)
  local r, g, b = pixel(x, y)
  local gap = math.max(math.abs(r - red), math.abs(g - green), math.abs(b - blue))
  assert(gap <= 1, ("%d,%d is %d %d %d, not %d %d %d"):format(x, y, r, g, b, red, green, blue))
end

-- The box around all that has red in it, as left, top, right and bottom; and its area.
local function ink(pixel)
  local box, area = { SIDE, SIDE, 0, 0 }, 0
  for y = 0, SIDE - 1 do
    for x = 0, SIDE - 1 do
      if pixel(x, y) > 0 then
        area = area + pixel(x, y) / 255
        box[1], box[2] = math.min(box[1], x), math.min(box[2], y)
        box[3], box[4] = math.max(box[3], x + 1), math.max(box[4], y + 1)
      end
    end
  end
  return box, area
end

local function near(actual, expected, tolerance)
  assert(math.abs(actual - expected) <= tolerance, ("got %g, not %g"):format(actual, expected))
end

local function text_picture(text, style, x)
  local pixel, bytes = paint(function(canvas)
    canvas:text(text, x or 4, 4, style)
  end)
  return bytes, ink(pixel)
end

-- Red and green above blue and white.
local function quarters()
  local data = "\0\0\255\255" .. "\255\255\255\255" .. "\255\0\0\255" .. "\0\255\0\255"
  return { image = gfx.texture { size = { 2, 2 }, data = data } }
end

fg.test("a rectangle covers its pixels, and fractions of them", function()
  local box, area = ink(paint(function(canvas)
    canvas:rect(10, 20, 30, 40, RED)
    canvas:rect(60.5, 60.5, 0, 10, RED)
  end))
  equal(box, { 10, 20, 40, 60 })
  near(area, 30 * 40, 0)

  local pixel = paint(function(canvas)
    canvas:rect(10.5, 10.5, 10, 10)
    canvas:rect(30, 10.25, 10, 0.25)
    canvas:rect(-1e6, 40, 2e6, 10, BLUE)
    canvas:rect(0, 40, 10, 10, { color = { 1, 0, 0, 0.25 } })
  end)
  expect(pixel, 10, 15, 128, 128, 128)
  expect(pixel, 20, 20, 64, 64, 64)
  expect(pixel, 35, 10, 64, 64, 64)
  expect(pixel, 5, 45, 64, 0, 191)
  expect(pixel, SIDE - 1, 49, 0, 0, 255)
end)

fg.test("corners are round and smooth", function()
  local pixel = paint(function(canvas)
    canvas:rect(0, 0, 100, 60, { radius = 20 })
  end)
  near(select(2, ink(pixel)), 100 * 60 - (4 - math.pi) * 20 ^ 2, 2)
  for _, corner in ipairs { { 3, 3 }, { 96, 3 }, { 3, 56 }, { 96, 56 } } do
    expect(pixel, corner[1], corner[2], 0, 0, 0)
  end
  expect(pixel, 20, 0, 255, 255, 255)
  assert(pixel(4, 7) > 40)
  assert(pixel(4, 7) < 215)

  local _, circle = ink(paint(function(canvas)
    canvas:rect(10, 10, 80, 80, { radius = 1000 })
  end))
  near(circle, math.pi * 40 ^ 2, 3)
end)

fg.test("a line has its width and round ends", function()
  local pixel = paint(function(canvas)
    canvas:line(90, 20, 30, 100, { width = 8 })
  end)
  near(select(2, ink(pixel)), 100 * 8 + math.pi * 4 ^ 2, 3)
  expect(pixel, 60, 60, 255, 255, 255)
  expect(pixel, 30, 20, 0, 0, 0)
end)

fg.test("an image is upright, and can be cropped, tinted and rounded", function()
  local pixel = paint(function(canvas, state)
    canvas:image(state.image, 0, 0, 40, 40)
    canvas:image(state.image, 50, 0, 20, 20, { source = { 1, 0, 1, 1 } })
    canvas:image(state.image, 0, 50, 40, 40, { color = { 1, 0, 1, 0.5 }, radius = 10 })
  end, nil, quarters)
  expect(pixel, 0, 0, 255, 0, 0)
  expect(pixel, 39, 0, 0, 255, 0)
  expect(pixel, 0, 39, 0, 0, 255)
  expect(pixel, 39, 39, 255, 255, 255)
  expect(pixel, 50, 19, 0, 255, 0)
  expect(pixel, 35, 85, 128, 0, 128)
  expect(pixel, 0, 50, 0, 0, 0)
end)

fg.test("what a canvas drew to a texture comes back the same way up", function()
  local function picture(canvas)
    canvas:rect(0, 0, SIDE, SIDE, BLUE)
    canvas:text("Top", 3, 3, { size = 40 })
  end
  local _, copied = paint(
    function(canvas, state)
      gfx.pass({ target = state.layer }, function()
        picture(canvas)
      end)
      canvas:image(state.texture, 0, 0, SIDE, SIDE)
    end,
    nil,
    function()
      local texture = gfx.texture { size = { SIDE, SIDE }, filter = "nearest" }
      return { texture = texture, layer = gfx.target { color = texture } }
    end
  )
  assert(copied == select(2, paint(picture)))
end)

fg.test("text has the font's metrics, kerning and lines", function()
  support.in_setup(function()
    local canvas, big = fg.canvas(), { size = 1024 } -- half of the font's 2048 units
    equal({ canvas:measure("H", big) }, { 1540 / 2, 2384 / 2 })
    equal({ canvas:measure("H\r\nHH\n", big) }, { 1540.0, 3 * 2384 / 2 })
    equal(canvas:measure "", 0.0)
    equal(canvas:measure "\t", (canvas:measure "    "))
    equal(canvas:measure(42), (canvas:measure "42"))
    assert(canvas:measure("AV", big) < canvas:measure("A", big) + canvas:measure("V", big) - 20)
    assert(canvas:measure("H", { bold = true }) > canvas:measure "H")
  end)
  local style = { size = 40 }
  local _, one, area = text_picture("L", style)
  equal({ one[2], one[4] }, { 11, 41 }) -- the baseline is at 4 + 0.928 em
  local _, two, both = text_picture("L\nL", style)
  equal(two, { one[1], one[2], one[3], one[4] + 47 })
  near(both, 2 * area, 0.01)

  local pixel = paint(function(canvas)
    canvas:text("L", 4, 4, style)
  end)
  assert(pixel(22, 39) == 255, "the foot of an L is at its bottom right")
  assert(pixel(22, 14) == 0, "the foot of an L is at its bottom right")
end)

fg.test("each line is aligned by itself", function()
  local _, centered = text_picture("HHH\nH", { size = 30, align = "center" }, 64)
  near((centered[1] + centered[3]) / 2, 64, 1)
  local _, right = paint(function(canvas)
    canvas:text("HHH", 100 - canvas:measure "HHH", 4)
    canvas:text("\nH", 100 - canvas:measure "H", 4)
  end)
  assert(right == text_picture("HHH\nH", { align = "right" }, 100))
end)

fg.test("accents and other scripts have glyphs of their own", function()
  local style, seen = { size = 40 }, {}
  for _, character in ipairs { "e", "é", "ß", "Ω", "Ж", "א", "€", "😀", "\u{FFFD}", "漢" } do
    local bytes, _, area = text_picture(character, style)
    assert(area > 50, character)
    assert(not seen[bytes], character)
    seen[bytes] = true
  end
  assert(seen[text_picture("字", style)], "all that the font lacks is the same box")
  local _, plain = text_picture("e", style)
  local _, accented = text_picture("é", style)
  assert(accented[2] < plain[2] - 5)
  assert(accented[4] == plain[4])
end)

fg.test("broken UTF-8 is drawn as U+FFFD", function()
  for broken, repaired in pairs {
    ["a\xFFb"] = "a?b",
    ["\x80"] = "?",
    ["a\xE2\x82"] = "a?",
    ["\xF0\x9F\x98\nb"] = "?\nb",
    ["\xC0\xAF"] = "??",
    ["\xE0\x80\xAF"] = "???",
    ["\xED\xA0\x80"] = "???",
    ["\xF4\x90\x80\x80"] = "????",
  } do
    assert(text_picture(broken) == text_picture((repaired:gsub("?", "\u{FFFD}"))), repaired)
  end
end)

fg.test("text survives an atlas that grows and then overflows", function()
  local function picture(flood)
    return paint(function(canvas)
      canvas:text("before", 4, 4)
      for size = 1989, flood and 2000 or 0 do -- more texels than the largest atlas has
        canvas:text("W@‱", 200, 0, { size = size, bold = true })
      end
      canvas:text("before, after", 4, 40)
    end)
  end
  assert(select(2, picture(true)) == select(2, picture(false)))
end)

fg.test("text survives more tiny glyphs than the atlas has slots", function()
  local _, bytes = paint(function(canvas)
    canvas:text("kept", 4, 4)
    for step = 1, 5000 do
      canvas:text(". ", 200, 0, { size = 1 + step / 5000 })
    end
  end)
  assert(bytes == text_picture "kept")
end)

fg.test("clips nest, and end with their function", function()
  local pixel = paint(function(canvas)
    local result = canvas:clip(10, 10, 50, 50, function()
      canvas:clip(40, -20, 100, 50, function()
        canvas:rect(0, 0, SIDE, SIDE, RED)
      end)
      canvas:clip(70, 70, 20, 20, function()
        canvas:rect(0, 0, SIDE, SIDE, RED)
      end)
      canvas:rect(0, 50, SIDE, SIDE, GREEN)
      return "result"
    end)
    equal(result, "result")
    refuses("on purpose", canvas.clip, canvas, 0, 0, 1, 1, function()
      error "on purpose"
    end)
    canvas:rect(100, 100, 4, 4, BLUE)
  end)
  equal(ink(pixel), { 40, 10, 60, 30 })
  expect(pixel, 10, 59, 0, 255, 0)
  expect(pixel, 9, 59, 0, 0, 0)
  expect(pixel, 10, 60, 0, 0, 0)
  expect(pixel, 101, 101, 0, 0, 255)
end)

fg.test("batching does not change the picture", function()
  local function draw(canvas, state)
    for i = 0, 9 do
      canvas:rect(i * 9.3, i * 7.1, 40, 30, { color = { i / 9, 0.5, 1, 0.6 }, radius = i })
      canvas:image(state.image, i * 11, 60, 17, 23)
      canvas:line(0, i * 12, 120, 64)
      canvas:text("Größe " .. i, i * 5.4, i * 11, { size = 10 + i })
    end
  end
  local _, batched = paint(draw, { batch = true }, quarters)
  local _, single = paint(draw, { batch = false }, quarters)
  assert(batched == single)
end)

fg.test("batching makes many shapes cheaper to submit", function()
  local function submit_time(batch)
    local dots = fg.scene {
      setup = function()
        return fg.canvas { batch = batch }
      end,
      frame = function(canvas)
        for _ = 1, 2000 do
          canvas:rect(-10, -10, 1, 1)
        end
      end,
    }
    return fg.run(dots, { frames = 9, warmup = 2, size = { 8, 8 } }):stat("frame", "cpu", "min")
  end
  assert(submit_time(true) < submit_time(false))
end)

fg.test("a full batch loses no shape", function()
  local pixel = paint(function(canvas)
    canvas:rect(0, 0, 1, 1, BLUE)
    for index = 0, SIDE * SIDE - 1 do
      canvas:rect(index % SIDE, index // SIDE, 1, 1, RED)
    end
  end)
  near(select(2, ink(pixel)), SIDE * SIDE, 0)
end)

fg.test("shapes keep their order among other commands", function()
  local pixel = paint(
    function(canvas, state)
      canvas:rect(0, 0, 30, 10, RED)
      gfx.draw { shader = state.yellow, scissor = { 10, 0, 30, SIDE } }
      canvas:rect(20, 0, 30, 10, GREEN)
      state.other:rect(30, 0, 30, 10, BLUE)
      state.other = nil
      collectgarbage()
      canvas:rect(40, 0, 10, 10)

      local texel = gfx.texture { size = { 1, 1 }, data = "\255\0\0\255" }
      canvas:image(texel, 0, 20, 10, 10)
      texel:update "\0\255\0\255"
      canvas:image(texel, 10, 20, 10, 10)
      canvas:image(state.image, 20, 20, 10, 10)
      canvas:image(texel, 30, 20, 10, 10)
      texel:release()
      canvas:rect(40, 20, 10, 10, BLUE)
      gfx.target { color = state.image }
      canvas:rect(50, 20, 10, 10, RED)
    end,
    nil,
    function()
      local state = quarters()
      state.yellow, state.other = gfx.shader { fragment = YELLOW_SHADER }, fg.canvas()
      return state
    end
  )
  for index, color in ipairs { "100", "110", "010", "001", "111", "001" } do
    local r, g, b = color:match "(.)(.)(.)"
    expect(pixel, index * 10 - 10, 0, r * 255, g * 255, b * 255)
  end
  for index, color in ipairs { "100", "010", "100", "010", "001", "100" } do
    local r, g, b = color:match "(.)(.)(.)"
    expect(pixel, index * 10 - 10, 20, r * 255, g * 255, b * 255)
  end
end)

fg.test("shapes land in their own pass and section", function()
  local pixel = paint(function(canvas)
    canvas:rect(0, 0, 4, 4, GREEN)
    gfx.pass({ viewport = { 64, 0, 32, 32 } }, function()
      canvas:rect(2, 3, 100, 10, RED)
    end)
    canvas:rect(4, 0, 4, 4, BLUE)
  end)
  equal(ink(pixel), { 66, 99, 96, 109 })
  expect(pixel, 0, 0, 0, 255, 0)
  expect(pixel, 4, 0, 0, 0, 255)

  local run = support.in_frame(function()
    return fg.canvas()
  end, function(canvas)
    canvas:rect(0, 0, 1, 1)
    fg.section("before", function() end)
    fg.section("word", function()
      canvas:text("a bc", 0, 0)
    end)
    fg.section("after", function() end)
    canvas:rect(0, 0, 1, 1)
  end)
  -- Boundaries with no command between them share a timestamp.
  assert(run:stat("word", "draw_calls") > 0) -- its time may be under one tick
  assert(run:stat "before" == 0)
  assert(run:stat "after" == 0)
end)

fg.test("in setup, shapes are drawn at once", function()
  support.in_setup(function()
    local canvas = fg.canvas()
    local target, read = support.surface(4, 4)
    gfx.pass({ target = target }, function()
      canvas:rect(0, 0, 4, 4, GREEN)
      expect(read(), 1, 1, 0, 255, 0)
    end)
  end)
end)

fg.test("bad input is refused", function()
  local kept
  support.in_setup(function()
    local canvas, image = fg.canvas(), quarters().image
    local function bad(words, method, ...)
      refuses(words, canvas[method], canvas, ...)
    end
    refuses('did you mean "batch"', fg.canvas, { bach = true })
    refuses("with a colon", canvas.rect, 0, 0, 1, 1)
    bad("height must be a finite number", "rect", 0, 0, 1)
    bad("x must be a finite number", "rect", 0 / 0, 0, 1, 1)
    bad("y2 must be a number from -1e9 to 1e9", "line", 0, 0, 1, 1e300)
    bad("width must be a number from 0", "rect", 0, 0, -1, 1)
    bad("radius must be a number from 0", "rect", 0, 0, 1, 1, { radius = -1 })
    bad('did you mean "color"', "rect", 0, 0, 1, 1, { colour = { 1, 1, 1 } })
    bad("from 0 to 1, not 255", "rect", 0, 0, 1, 1, { color = { 255, 0, 0 } })
    bad("text must be a string", "text", nil, 0, 0)
    bad("size must be a number from 1 to 2000", "text", "a", 0, 0, { size = 0 })
    bad('did you mean "center"', "measure", "a", { align = "centre" })
    bad("must be a function", "clip", 0, 0, 1, 1)
    bad("texture", "image", gfx.buffer { size = 4 }, 0, 0, 1, 1)
    bad("only a 2D texture", "image", gfx.texture { size = { 1, 1 }, cube = true }, 0, 0, 1, 1)
    bad("r32ui", "image", gfx.texture { size = { 1, 1 }, format = "r32ui" }, 0, 0, 1, 1)
    bad("outside the 2x2 texture", "image", image, 0, 0, 1, 1, { source = { 1, 1, 2, 1 } })
    bad("above 0", "image", image, 0, 0, 1, 1, { source = { 0, 0, 0, 1 } })
    gfx.pass({ target = gfx.target { color = image } }, function()
      bad("the texture that this pass draws to", "image", image, 0, 0, 1, 1)
    end)
    image:release()
    bad("released", "image", image, 0, 0, 1, 1)
    kept = canvas
  end)
  refuses("only inside a scene", fg.canvas)
  support.in_frame(function() end, function()
    refuses("another run", kept.rect, kept, 0, 0, 1, 1)
    refuses("in setup", fg.canvas)
  end)
end)

fg.test("a frame that fails with shapes pending leaves nothing behind", function()
  refuses("on purpose", support.in_frame, function()
    return fg.canvas()
  end, function(canvas)
    canvas:rect(0, 0, SIDE, SIDE, RED)
    error "on purpose"
  end)
  local _, area = ink(paint(function(canvas)
    canvas:rect(0, 0, 2, 2, RED)
    collectgarbage()
  end))
  near(area, 4, 0)
end)
