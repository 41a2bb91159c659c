-- A model file on a floor, scaled to fit the view, under a sun and two fill lights.

local fg = require "framegate"
local check = require "framegate.scenes.support.check"
local orbit = require "framegate.scenes.support.orbit"

local FOV = 35

---Scales the model into a sphere of radius 1 around the origin.
---@param model fg.Model
---@return number bottom
local function fit(model)
  local low, high = model.bounds.low, model.bounds.high
  local squares = (high[1] - low[1]) ^ 2 + (high[2] - low[2]) ^ 2 + (high[3] - low[3]) ^ 2
  local scale = squares > 0 and 2 / math.sqrt(squares) or 1
  local position = {}
  for axis = 1, 3 do
    position[axis] = -scale * (low[axis] + high[axis]) / 2
  end
  model:set { scale = scale, position = position }
  return scale * (low[2] - high[2]) / 2
end

return fg.scene {
  name = "model",
  description = "A glTF, OBJ, FBX or PLY file, framed and lit",
  params = { file = "", shadow_size = 2048, yaw = 30, pitch = 20, zoom = 1 },

  setup = function(params)
    local shadow_size = check.integer(params, "shadow_size", 16, 8192)
    local world = fg.world { ambient = { 0.2, 0.21, 0.24 }, background = { 0.03, 0.035, 0.045 } }
    world:camera { fov = FOV }
    local bottom = fit(world:model { file = check.file(params, "file") })
    world:object {
      mesh = fg.gfx.mesh { shape = "plane", label = "floor" },
      material = world:material { color = { 0.12, 0.12, 0.13 }, roughness = 0.9 },
      position = { 0, bottom - 0.005, 0 },
      scale = 400,
      casts_shadow = false,
    }
    world:light {
      kind = "directional",
      direction = { 0.45, -0.8, -0.6 },
      color = { 1, 0.96, 0.9 },
      intensity = 0.8,
      shadow_size = shadow_size,
    }
    for _, direction in ipairs { { -0.9, -0.2, -0.3 }, { 0.3, -0.3, 0.9 } } do
      world:light {
        kind = "directional",
        direction = direction,
        intensity = 0.22,
        casts_shadow = false,
      }
    end
    return world
  end,

  frame = function(world, frame)
    -- The distance at which the model's sphere just fits the narrower side of the view.
    local slope = math.tan(math.rad(FOV / 2)) * math.min(1, frame.width / frame.height)
    world:camera(orbit.camera(frame.params, { 0, 0, 0 }, 1 / math.sin(math.atan(slope))))
    world:draw()
  end,
}
