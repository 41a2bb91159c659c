-- The built-in scenes of 0.1.0, and the modules that users' copies of them require.

local fg = require "framegate"

local DEFAULTS = {
  draw_calls = { draws = 1000, instanced = false, shaders = 1, textures = 1 },
  list = { batch = true, items = 1000, virtualize = true },
  model = { file = "", pitch = 20, shadow_size = 2048, yaw = 30, zoom = 1 },
  overdraw = { blend = "alpha", layers = 6, loops = 2 },
  particles = { count = 20000, size = 4, steps = 4 },
  shadertoy = {
    buffer_a = "",
    buffer_b = "",
    buffer_c = "",
    buffer_d = "",
    channel0 = "noise",
    channel1 = "noise",
    channel2 = "noise",
    channel3 = "noise",
    common = "",
    defines = "",
    file = "",
    include_dir = "",
    mouse_x = 0,
    mouse_y = 0,
  },
  shadow_lights = { lights = 8, objects = 80, pitch = 39, shadow_size = 512, yaw = 0, zoom = 1 },
  uploads = { buffer_size = 1048576, texture_size = 512, updates = 1 },
}

fg.test("the scenes have their parameters and defaults", function()
  for name, defaults in pairs(DEFAULTS) do
    for parameter, default in pairs(defaults) do
      local actual = fg.scenes[name].params[parameter]
      assert(actual == default, ("%s.%s is %s, not %s"):format(name, parameter, actual, default))
    end
  end
end)

fg.test("a copied scene can check its parameters", function()
  local check = require "framegate.scenes.support.check"
  assert(check.integer({ n = 3 }, "n", 1, 4) == 3)
  assert(not pcall(check.integer, { n = 5 }, "n", 1, 4))
  assert(check.choice({ mode = "b" }, "mode", { "a", "b" }) == "b")
  assert(check.file({ file = "/models/a.obj" }, "file").path == "/models/a.obj")
  local defines = check.defines({ defines = "RADIUS=4 FAST" }, "defines")
  assert(defines.RADIUS == "4")
  assert(defines.FAST == true)
end)

fg.test("a copied scene can place its camera", function()
  local orbit = require "framegate.scenes.support.orbit"
  local camera = orbit.camera({ yaw = 0, pitch = 0, zoom = 2 }, { 0, 0, 1 }, 10)
  assert(camera.position[3] == 6)
end)

fg.test("a copied scene gets the same noise", function()
  local patterns = require "framegate.scenes.support.patterns"
  assert(patterns.noise(4) == "\xE7\xE3\xA8\xEA")
end)
