-- The functions of fg.gfx. All but `shader` are C bindings with no Lua wrapper, since they may run
-- for every draw.

local native = require "framegate.native"
local shader = require "framegate.scene.shader"

local gfx = {
  buffer = native.gfx.buffer,
  texture = native.gfx.texture,
  mesh = native.gfx.mesh,
  target = native.gfx.target,
  shader = shader.new,
  pass = native.gfx.pass,
  draw = native.gfx.draw,
  dispatch = native.gfx.dispatch,
  wait = native.gfx.wait,
  readback = native.gfx.readback,
  pack = native.gfx.pack,
  unpack = native.gfx.unpack,
}

return gfx
