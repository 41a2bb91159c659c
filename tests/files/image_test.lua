local fg = require "framegate"
local helpers = require "gfx_support"
local scratch = require "scratch"
local support = require "support"
local gfx, test, holds, refuses = fg.gfx, helpers.test, helpers.holds, support.refuses

local function images()
  local folder = scratch.folder()
  assert(os.execute(("/usr/bin/python3 '%s' '%s'"):format(fg.file "make_images.py", folder.path)))
  return folder
end

-- The picture of make_images.py, from its bottom row.
local function expected(grey, alpha)
  local values = {}
  for y = 2, 0, -1 do
    for x = 0, 4 do
      local texel = grey and { 50 * x, 50 * x, 50 * x } or { 50 * x, 100 * y, 200 - 40 * x }
      texel[4] = alpha and 255 - 10 * y or 255
      table.move(texel, 1, 4, #values + 1, values)
    end
  end
  return values
end

local function sample(texture)
  return helpers.evaluate(
    helpers.painter("uniform sampler2D map;", "texelFetch(map, ivec2(0), 0)"),
    { map = texture }
  )
end

-- Nine texels a row, which makes the rows run-length encoded: 8, 0.5, 0 above and 0.25 below.
local HDR = "#?RADIANCE\nFORMAT=32-bit_rle_rgbe\n\n-Y 2 +X 9\n"
  .. "\2\2\0\9\137\128\137\8\137\0\137\132"
  .. "\2\2\0\9\137\128\137\128\137\128\137\127"

test("every kind of 8-bit image gives the same upright texture", function()
  local folder <close> = images()
  for _, name in ipairs {
    "rgba.png",
    "rgb.PNG",
    "grey.png",
    "grey-alpha.png",
    "palette.png",
    "palette-alpha.png",
    "rgba.tga",
    "rle-from-top.tga",
    "grey.tga",
    "palette.tga",
    "rgb.bmp",
    "rgb.jpg",
    "progressive.jpeg",
    "grey.jpg",
  } do
    local texture = gfx.texture { image = folder:file(name) }
    support.equal({ texture:size() }, { 5, 3 })
    local values = expected(name:find "grey", name:find "rgba" or name:find "alpha")
    holds(texture, "u8", values, name:find "%.jpe?g" and 3 or 0)
  end
end)

test("16-bit and HDR images keep their precision and range", function()
  local folder <close> = images()
  holds(
    gfx.texture { image = folder:file "deep.png" },
    "u16",
    { 65535, 32769, 257, 65535, 1, 2, 3, 65535 }
  )
  holds(
    gfx.texture { image = folder:file "deep-grey.png", format = "r32f" },
    "f32",
    { 40001 / 65535 },
    1e-7
  )
  local sky = folder:write("sky.hdr", HDR)
  local texels = gfx.unpack("f16", gfx.texture({ image = sky, mipmaps = true }):read())
  support.equal({ table.unpack(texels, 33, 40) }, { 0.25, 0.25, 0.25, 1.0, 8.0, 0.5, 0.0, 1.0 })
  holds(
    sample(gfx.texture { image = sky, format = "srgba8" }),
    "f32",
    { 0.25, 0.25, 0.25, 1 },
    0.005
  )
end)

test("srgba8 decodes colour but not alpha, and other formats leave values alone", function()
  local folder <close> = scratch.folder { ["a.tga"] = scratch.tga(1, 1, "\188\0\255\51") }
  local path = folder.path .. "/a.tga"
  holds(sample(gfx.texture { image = path, format = "srgba8" }), "f32", { 0.503, 0, 1, 0.2 }, 0.005)
  for _, format in ipairs { "rgba8", "rgba16", "rgba16f", "rgba32f" } do
    holds(
      sample(gfx.texture { image = path, format = format }),
      "f32",
      { 188 / 255, 0, 1, 0.2 },
      0.001
    )
  end
  holds(gfx.texture { image = path, format = "rg8" }, "u8", { 188, 0 })
end)

test("an image that is cut anywhere is an error that names it", function()
  local folder <close> = images()
  folder:write("sky.hdr", HDR)
  for _, name in ipairs {
    "rgba.png",
    "rgb.jpg",
    "progressive.jpeg",
    "large.jpg",
    "large.tga",
    "rle-from-top.tga",
    "sky.hdr",
  } do
    local whole = folder:file(name):read()
    -- The footer of a TGA file holds no texels, and nor does the last chunk of a PNG.
    local needed = #whole - (name:find "tga" and 26 or name:find "png" and 12 or 0)
    for _, size in ipairs { 0, 10, needed // 2, needed * 9 // 10, needed - 1 } do
      refuses(
        "/cut-" .. name .. " is ",
        gfx.texture,
        { image = folder:write("cut-" .. name, whole:sub(1, size)) }
      )
    end
  end
  refuses(
    "wide.png is 20000x1, past the limit of 16384",
    gfx.texture,
    { image = folder:file "wide.png" }
  )
end)

test("what is no image, or makes no sense with one, is refused", function()
  local folder <close> =
    scratch.folder { ["page.png"] = "<html>404</html>", ["a.png"] = "RIFF1234WEBP" }
  local dot = folder:write("dot.tga", scratch.tga(1, 1, "\0\0\0\0"))
  for words, settings in pairs {
    ["page.png is not a PNG, JPEG, WebP, TGA, HDR or BMP image"] = {
      image = folder:file "page.png",
    },
    ["a.png is a WebP file"] = { image = folder:file "a.png" },
    ["tests/files/gone.png: No such file"] = { image = "gone.png" },
    ["give either image or size"] = { image = dot, size = { 1, 1 } },
    ["cannot fill the format r32ui"] = { image = dot, format = "r32ui" },
    ["image must be a string or an fg.file"] = { image = 5 },
  } do
    refuses(words, function()
      gfx.texture(settings)
    end)
  end
  refuses("must be a texture", gfx.buffer({ size = 4 }).size, gfx.buffer { size = 4 })
end)
