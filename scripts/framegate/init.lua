-- The module that scripts require: the whole public surface. types/ describes it.

local apis = require "framegate.results.apis"
local device = require "framegate.measure.device"
local gfx = require "framegate.scene.gfx"
local limit = require "framegate.analysis.budget.limit"
local native = require "framegate.native"
local options = require "framegate.util.options"
local scene = require "framegate.scene"
local test = require "framegate.api.test"

---@type fg
local fg = {
  test = test.declare,
  skip = test.skip,
  record = require("framegate.api.record").add,
  device = function(api)
    if api ~= nil then
      options.check_value("fg.device", "the API", api, options.choice(apis.ALL))
    end
    local found = device.get(api)
    return {
      api = found.api,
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
  program = require("framegate.measure.program").new,
  experiment = require("framegate.measure.workload").experiment,
  file = require("framegate.util.script_file").new,
  section = native.gfx.section,
  gfx = setmetatable(gfx, options.strict("fg.gfx", {})),
  world = native.world.new,
  canvas = native.canvas.new,

  run = require("framegate.api.run").measure,
  load = require("framegate.api.load").load,
  compare = require("framegate.api.compare").new,
  sweep = require("framegate.api.whatif.sweep").run,
  fit = require("framegate.api.whatif.fit").run,
  counter_group = require("framegate.measure.counter_groups").define,
  between = limit.between,
  at_least = limit.at_least,
  exactly = limit.exactly,
  per_device = limit.per_device,
}

return setmetatable(fg, options.strict("fg", {}))
