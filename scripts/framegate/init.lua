-- The module that scripts require: the whole public surface. types/ describes it.

local device = require "framegate.device"
local gfx = require "framegate.gfx"
local limit = require "framegate.budget.limit"
local native = require "framegate.native"
local options = require "framegate.options"
local scene = require "framegate.scene"
local test = require "framegate.test"

---@type fg
local fg = {
  test = test.declare,
  skip = test.skip,
  record = require("framegate.record").add,
  device = function()
    local found = device.get()
    return {
      renderer = found.renderer,
      vendor = found.vendor,
      version = found.version,
      software = found.software,
    }
  end,

  scene = scene.new,
  scenes = setmetatable({}, {
    __index = function(_, name)
      return scene.built_in(name)
    end,
  }),
  program = require("framegate.program").new,
  file = require("framegate.file").new,
  section = native.gfx.section,
  gfx = setmetatable(gfx, options.strict("fg.gfx", {})),
  world = native.world.new,
  canvas = native.canvas.new,

  run = require("framegate.measure").run,
  load = require("framegate.capture").load,
  compare = require("framegate.compare").new,
  sweep = require("framegate.whatif.sweep").run,
  fit = require("framegate.whatif.fit").run,
  counter_group = require("framegate.groups").define,
  between = limit.between,
  at_least = limit.at_least,
  exactly = limit.exactly,
  per_device = limit.per_device,
}

return setmetatable(fg, options.strict("fg", {}))
