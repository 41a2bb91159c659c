local fg = require "framegate"
local support = require "support"
local gfx, refuses = fg.gfx, support.refuses

local SIZE = 200 -- the camera looks down on a floor 20 across, so a unit is 10 pixels
local ONE_FRAME = { frames = 1, warmup = 0, size = { SIZE, SIZE } }
local WHITE, BLACK = { 1, 1, 1 }, { 0, 0, 0 }

local function new_world()
  local world = fg.world { ambient = BLACK, bloom = 0, tone_mapping = "none", antialias = false }
  world:camera { position = { 0, 10, 0 }, up = { 0, 0, -1 }, fov = 90 }
  return world
end

local function add(world, shape, options)
  options.mesh = gfx.mesh { shape = shape }
  return world:object(options)
end

local function add_floor(world)
  local matt = world:material { color = { 0.5, 0.5, 0.5 }, roughness = 1 }
  return add(world, "plane", { material = matt, scale = 40 })
end

local function glowing(world, emissive)
  return world:material { color = BLACK, emissive = emissive }
end

-- `build` fills a world, and may return a function that draws in its place.
local function render(build)
  local bytes
  local scene = fg.scene {
    name = "world",
    setup = function()
      local world, texture = new_world(), gfx.texture { size = { SIZE, SIZE } }
      local target = gfx.target { color = texture }
      return { world = world, texture = texture, target = target, draw = build(world) }
    end,
    frame = function(state)
      gfx.pass({ target = state.target }, state.draw or function()
        state.world:draw()
      end)
    end,
    finish = function(state)
      bytes = state.texture:read()
    end,
  }
  return { run = fg.run(scene, ONE_FRAME), bytes = bytes }
end

-- The colour where the floor's point (x, 0, z) is seen.
local function at(picture, x, z)
  local first = (math.floor(SIZE / 2 - z * 10) * SIZE + math.floor(SIZE / 2 + x * 10)) * 4 + 1
  return picture.bytes:byte(first, first + 2)
end

local function srgb(light)
  return 255 * (1.055 * light ^ (1 / 2.4) - 0.055)
end

local function expect(what, expected, tolerance, actual)
  local problem = ("%s is %s, not %s"):format(what, actual, expected)
  assert(math.abs(actual - expected) <= tolerance, problem)
end

-- Each throws the shadow of a tile at (0, 2, 0) onto the floor at (4, 0, 0).
local LIGHTS = {
  { kind = "directional", direction = { 2, -1, 0 } },
  { kind = "spot", position = { -8, 6, 0 }, direction = { 2, -1, 0 }, range = 40, intensity = 200 },
  { kind = "point", position = { -8, 6, 0 }, range = 40, intensity = 200 },
}

local function render_tile(light, changes)
  return render(function(world)
    add_floor(world)
    add(world, "plane", { position = { 0, 2, 0 }, scale = 2 })
    world:light(light):set(changes)
  end)
end

for _, light in ipairs(LIGHTS) do
  fg.test(("a %s light casts a shadow with a filtered edge"):format(light.kind), function()
    local shadowed = render_tile(light, { shadow_size = 1024 })
    local plain = render_tile(light, { casts_shadow = false })
    assert(at(plain, 4, 0) > 80)
    expect("the shadow", 0, 0, at(shadowed, 4, 0))
    for _, lit in ipairs { { -3, 0 }, { 4, 2.5 }, { 4, -2.5 }, { 7, 0 }, { 0, 0 } } do
      local x, z = lit[1], lit[2]
      expect(("the light at %g, %g"):format(x, z), at(plain, x, z), 1, at(shadowed, x, z))
    end

    local coarse, shades = render_tile(light, { shadow_size = 128 }), 0
    for z = 0.05, 3, 0.1 do
      local part = at(coarse, 4, z) / at(plain, 4, z)
      shades = shades + (part > 0.03 and part < 0.97 and 1 or 0)
    end
    assert(shades >= 2, "the edge is hard")
  end)

  fg.test(("a surface does not shadow itself under a %s light"):format(light.kind), function()
    local function floor(casts_shadow)
      return render(function(world)
        add_floor(world)
        world:light(light):set { casts_shadow = casts_shadow, shadow_size = 256 }
      end).bytes
    end
    local shadowed, plain = floor(true), floor(false)
    for i = 1, #plain, 4 do
      assert(plain:byte(i) - shadowed:byte(i) <= 2, "acne")
    end
  end)
end

fg.test("each face of a point light puts its shadows in the right place", function()
  for axis = 1, 3 do
    for sign = -1, 1, 2 do
      local function turn(along, across, up)
        local v = {}
        v[axis], v[axis % 3 + 1], v[(axis + 1) % 3 + 1] = sign * along, across, up
        return v
      end
      local picture = render(function(world)
        world:camera { position = turn(-5, 0, 0), target = turn(5, 0, 0), up = turn(0, 0, 1) }
        world:light { kind = "point", intensity = 30 }
        add(world, "cube", { position = turn(25, 0, 0), scale = 40 })
        add(world, "cube", { position = turn(2.5, 1.5, 0.75), scale = 0.5 })
      end)
      local x = -3 * sign
      expect("the shadow", 0, 0, at(picture, x, -1.5))
      assert(at(picture, -x, -1.5) > 80)
      assert(at(picture, x, 1.5) > 80)
    end
  end
end)

fg.test("light falls off with distance squared, and stays within a spot's cone", function()
  for _, far in ipairs { 1000, 20 } do -- the nearer plane cuts the light's volume
    local picture = render(function(world)
      add_floor(world)
      world:camera { far = far }
      world:light { kind = "spot", position = { 0, 4, 0 }, intensity = 16, angle = 90, range = 99 }
    end)
    expect("the centre", srgb(0.5), 3, at(picture, 0, 0))
    expect("the side", srgb(0.5 * 0.8 ^ 1.5), 3, at(picture, 2, 0))
    expect("the outside", 0, 0, at(picture, 4.2, 0))
  end
end)

fg.test("culling leaves the picture as it is", function()
  local function field(culling)
    return render(function(world)
      world:set { culling = culling }
      add_floor(world)
      world:light { kind = "spot", position = { 2, 6, 0 }, intensity = 30 }
      world:light { kind = "point", position = { 90, 1, 0 } }
      for _, x in ipairs { 0, 10, 30, -30, 60 } do
        add(world, "cube", { position = { x, 0.5, 0 } })
      end
    end)
  end
  local culled, whole = field(true), field(false)
  assert(culled.bytes == whole.bytes)
  assert(at(culled, 2, 0) > 80)
end)

-- Drawing a released mesh is an error, which shows whether its object was drawn.
fg.test("culling skips an object that neither the camera nor a light sees", function()
  support.in_setup(function()
    local world, mesh = new_world(), gfx.mesh { shape = "cube" }
    local light = world:light { kind = "spot", position = { 0, 5, 0 } }
    world:object { mesh = mesh, position = { 15, 0, 0 } }
    mesh:release()
    world:draw()

    world:set { culling = false }
    refuses("released", world.draw, world)
    world:set { culling = true }
    light:set { position = { 15, 5, 0 } }
    refuses("released", world.draw, world)
    light:set { range = 6, position = { 19, 0, 0 }, direction = { -1, 0, 0 } } -- lights nothing seen
    world:draw()
    world:camera { fov = 120 }
    refuses("released", world.draw, world)
  end)
end)

fg.test("a caster out of view still casts", function()
  for _, light in ipairs(LIGHTS) do
    local picture = render(function(world)
      add_floor(world)
      add(world, "cube", { position = { -6, 5, 0 }, scale = 0.6 })
      world:light(light)
    end)
    expect("the shadow", 0, 0, at(picture, 4, 0))
    assert(at(picture, 4, 4) > 50)
  end
end)

fg.test("bloom spreads only what is brighter than white", function()
  local function lamp(light, bloom)
    return render(function(world)
      world:set { bloom = bloom }
      add(world, "plane", { material = glowing(world, { light, 0, 0 }), scale = 2 })
    end)
  end
  local bright = lamp(20, 0.5)
  assert(at(bright, 1.5, 0) > at(bright, 3, 0))
  assert(at(bright, 3, 0) > at(bright, 6, 0))
  assert(at(bright, 6, 0) > 0)
  expect("green", 0, 0, (select(2, at(bright, 1.5, 0))))
  expect("without bloom", 0, 0, at(lamp(20, 0), 1.5, 0))
  expect("a dim lamp's glow", 0, 0, at(lamp(0.9, 0.5), 1.5, 0))
end)

fg.test("tone mapping follows its curve, after exposure", function()
  local curves = { none = { 0.5, 1 }, reinhard = { 1 / 3, 0.75 }, aces = { 0.6163, 0.9537 } }
  for name, expected in pairs(curves) do
    local picture = render(function(world)
      world:set { background = { 0.25, 1.5, 0 }, exposure = 2, tone_mapping = name }
    end)
    local red, green, blue = at(picture, 0, 0)
    expect(name .. " of 0.5", srgb(expected[1]), 1, red)
    expect(name .. " of 3", srgb(expected[2]), 1, green)
    expect(name .. " of 0", 0, 0, blue)
  end
end)

fg.test("antialiasing softens an edge and leaves flat colour alone", function()
  local function count_shades(antialias)
    local picture = render(function(world)
      world:set { antialias = antialias }
      add(world, "plane", { material = glowing(world, WHITE), scale = 9, rotation = { 0, 20, 0 } })
    end)
    assert(at(picture, 0, 0) == 255)
    assert(at(picture, 9, 9) == 0)
    return select(2, picture.bytes:gsub("[\32-\224]", ""))
  end
  assert(count_shades(false) == 0)
  assert(count_shades(true) > 300)
end)

fg.test("a texture colours a surface by its uv", function()
  local picture = render(function(world)
    local data = "\255\0\0\255" .. "\0\255\0\255"
    local texture = gfx.texture { size = { 2, 1 }, data = data, filter = "nearest" }
    world:set { ambient = WHITE }
    local material = world:material { color = { 1, 0.5, 1 }, texture = texture }
    add(world, "plane", { material = material, scale = 10 })
  end)
  expect("the left half", 255, 0, at(picture, -2, 0))
  expect("red in the right half", 0, 0, at(picture, 2, 0))
  expect("green there", srgb(0.5), 1, (select(2, at(picture, 2, 0))))
end)

fg.test("backs show only if double-sided; mirrored and bare meshes are lit", function()
  local picture = render(function(world)
    world:light { kind = "directional", casts_shadow = false }
    local one_side = world:material { roughness = 1 }
    local two_sides = world:material { roughness = 1, double_sided = true }
    local over = { 180, 0, 0 }
    add(world, "plane", { material = one_side, position = { -4, 0, 0 }, rotation = over })
    add(world, "plane", { material = two_sides, position = { -2, 0, 0 }, rotation = over })
    add(world, "plane", { material = one_side, position = { 2, 0, 0 }, scale = { -1, 1, 1 } })
    local corners = gfx.pack("f32", { 3, 0, 1, 5, 0, 1, 4, 0, -1 })
    local bare = gfx.mesh { attributes = { position = { data = corners, components = 3 } } }
    world:object { mesh = bare, material = one_side }
  end)
  expect("a back", 0, 0, at(picture, -4, 0))
  for _, x in ipairs { -2, 2, 4 } do
    expect("the tile at " .. x, srgb(0.8), 3, at(picture, x, 0))
  end
end)

fg.test("an object is scaled, rotated, moved, and then put through its matrix", function()
  local picture = render(function(world)
    add(world, "plane", {
      material = glowing(world, WHITE),
      scale = { 3, 1, 0.5 },
      rotation = { 0, 90, 0 },
      position = { 1, 0, 0 },
      matrix = { 2, 0, 0, 0, 0, 2, 0, 0, 0, 0, 2, 0, 3, 0, 1, 1 },
    })
  end)
  assert(at(picture, 5, -1.8) == 255)
  assert(at(picture, 5, 3.8) == 255)
  assert(at(picture, 5, -2.2) == 0)
  assert(at(picture, 5.7, 1) == 0)
  assert(at(picture, 4.3, 1) == 0)
end)

fg.test("things change and go inside a frame", function()
  local picture = render(function(world)
    local material = glowing(world, BLACK)
    local tiles = {}
    for i = 1, 3 do
      tiles[i] = add(world, "plane", { material = material, position = { 2 * i, 0, 0 } })
    end
    return function()
      local light = world:light { kind = "point" }
      world:draw()
      light:set { shadow_size = 64 }
      world:draw()
      light:remove()
      material:set { emissive = WHITE }
      tiles[1]:set { position = { -2, 0, 0 } }
      tiles[2]:set { visible = false }
      add(world, "plane", { material = material }):remove()
      world:draw()
    end
  end)
  assert(at(picture, -2, 0) == 255)
  assert(at(picture, 6, 0) == 255)
  assert(at(picture, 2, 0) == 0)
  assert(at(picture, 4, 0) == 0)
  assert(at(picture, 0, 0) == 0)
end)

fg.test("a world draws into the current viewport alone", function()
  local picture = render(function(world)
    add(world, "plane", { material = glowing(world, WHITE), scale = 10 })
    return function()
      world:draw()
      gfx.pass({ viewport = { 150, 150, 50, 50 } }, function()
        world:draw()
      end)
    end
  end)
  assert(at(picture, 0, 0) == 255)
  assert(at(picture, 7.5, -7.5) == 255)
  assert(at(picture, 5.5, -7.5) == 0)
  assert(at(picture, 7.5, 7.5) == 0)
end)

fg.test("each light that casts shadows has a section, whose number it keeps", function()
  local picture = render(function(world)
    local first = world:light { kind = "spot" }
    world:light { kind = "point", casts_shadow = false }
    world:light { kind = "directional" }
    first:remove()
  end)
  local sections = table.concat(picture.run:sections(), ","):gsub("frame/", "")
  assert(sections == "frame,shadows,shadows/light 3,geometry,lighting,post", sections)
end)

fg.test("bad input is refused by name, and changes nothing", function()
  local picture = render(function(world)
    local tile = add(world, "plane", { material = glowing(world, WHITE) })
    local gone = add(world, "cube", {})
    gone:remove()
    local by_rows = { 1, 0, 0, 5, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1 }
    local integers = gfx.texture { size = { 1, 1 }, format = "r32ui" }
    refuses("exposure", fg.world, { exposur = 1 })
    refuses("aces", world.set, world, { exposure = 0, tone_mapping = "filmic" })
    refuses("must differ", world.camera, world, { target = { 0, 10, 0 } })
    refuses("beyond its near", world.camera, world, { near = 5, far = 2 })
    refuses("roughness must be from 0 to 1", world.material, world, { roughness = 2 })
    refuses("integer format", world.material, world, { texture = integers })
    refuses("mesh", world.object, world, {})
    refuses("kind", world.light, world, {})
    refuses("point light has no angle", world.light, world, { kind = "point", angle = 9 })
    refuses("not be zero", world.light, world, { kind = "spot", direction = BLACK })
    refuses("position", tile.set, tile, { position = { 0 / 0, 0, 0 } })
    refuses("column by column", tile.set, tile, { visible = false, matrix = by_rows })
    refuses("another world", tile.set, tile, { material = new_world():material() })
    refuses("was removed", gone.set, gone, {})
    refuses("was removed", gone.remove, gone)
    refuses("must be a world", world.draw)
    return function()
      refuses("in setup", fg.world)
      world:draw()
    end
  end)
  expect("the tile", 255, 0, at(picture, 0, 0))
end)

fg.test("a draw that fails leaves no pass or section open", function()
  local picture = render(function(world)
    local mesh = gfx.mesh { shape = "cube" }
    world:set { background = WHITE }
    world:light { kind = "directional" }
    return function()
      local broken = gfx.mesh { shape = "cube" }
      local object = world:object { mesh = broken }
      broken:release()
      refuses("released", world.draw, world)
      object:set { mesh = mesh }
      world:draw()
    end
  end)
  expect("the background", 255, 0, at(picture, 5, 5))
  expect("entries of shadows", 2, 0, picture.run:stat("shadows", "entries"))
end)

fg.test("a world and its parts serve one run", function()
  local kept, light
  render(function(world)
    kept, light = world, world:light { kind = "spot" }
  end)
  render(function()
    refuses("run", kept.draw, kept)
    refuses("run", light.set, light, {})
  end)
end)

fg.test("each light of shadow_lights adds a like share of the work", function()
  local function run_with(lights, scale)
    local options = { frames = 8, warmup = 1, size = { 320 * scale, 180 * scale } }
    return fg.run(fg.scenes.shadow_lights { lights = lights }, options)
  end
  local scale, many = support.grow_until("lighting", 0.25, 8, function(scale)
    return run_with(16, scale)
  end)
  local few = run_with(1, scale)
  local function least(run, path)
    return run:stat(path, "gpu", "min")
  end
  -- By triangles, since a busy machine can add a time slice to the same lights in every frame.
  local triangles = {}
  for i = 1, 16 do
    assert(least(many, "shadows/light " .. i) > 0)
    triangles[i] = many:stat("shadows/light " .. i, "triangles")
  end
  table.sort(triangles)
  assert(triangles[15] < 3 * triangles[2], table.concat(triangles, " "))
  assert(least(many, "lighting") > 2 * least(few, "lighting"))
end)
