-- The camera of the 3D scenes, from their parameters `yaw`, `pitch` and `zoom`.

local orbit = {}

---At a yaw of 0 it looks along -z; a positive pitch looks down.
---@param params table<string, any>
---@param target number[]
---@param distance number at a zoom of 1
---@return fg.CameraOptions
function orbit.camera(params, target, distance)
  if params.zoom < 0.001 or params.zoom > 1000 then
    error(("parameter zoom must be from 0.001 to 1000, not %s"):format(params.zoom), 0)
  end
  local yaw, pitch = math.rad(params.yaw), math.rad(params.pitch)
  local x, z = math.sin(yaw), math.cos(yaw)
  local away = distance / params.zoom
  local level, rise = math.cos(pitch), math.sin(pitch)
  return {
    position = {
      target[1] + away * level * x,
      target[2] + away * rise,
      target[3] + away * level * z,
    },
    target = target,
    up = { -rise * x, level, -rise * z },
    near = away / 100,
    far = away + 1000,
  }
end

return orbit
