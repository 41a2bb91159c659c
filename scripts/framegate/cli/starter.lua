-- `framegate init`: writes a first test file. (cli/init.lua is the command line itself.)

local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local native = require "framegate.native"
local respond = require "framegate.cli.respond"
local tables = require "framegate.util.tables"

local FOLDER, NAME = "perf", "starter_test.lua"
local PATH = filepath.join(FOLDER, NAME)

local STARTER = [=[
-- `framegate test` runs every *_test.lua under the current folder.

local fg = require "framegate"
local gfx = fg.gfx

local RIPPLE = [[
  in vec2 uv;
  out vec4 color;
  uniform float time;
  void main() { color = vec4(0.1 + 0.1 * sin(40.0 * distance(uv, vec2(0.5)) - time)); }
]]

local ripples = fg.scene {
  name = "ripples",
  params = { layers = 4 }, -- `framegate test --set layers=8` breaks the budget
  setup = function()
    return { ripple = gfx.shader { fragment = RIPPLE } }
  end,
  frame = function(state, frame)
    fg.section("paint", function()
      for _ = 1, frame.params.layers do
        gfx.draw { shader = state.ripple, blend = "add", uniforms = { time = frame.time } }
      end
    end)
  end,
}

fg.test("the ripples fit their budget", function()
  local run = fg.run(ripples, { frames = 30, size = { 320, 180 } })
  run:budget {
    -- The time is loose enough for a software renderer. Tighten it to what your GPU shows.
    paint = { median = "250ms", draw_calls = 4 },
  }
end)
]=]

local command = { summary = ("Write a starter test, %s."):format(PATH) }

function command.run()
  -- The folder's listing also has a link that leads nowhere.
  if tables.find(native.system.list(FOLDER) or {}, NAME) then
    return respond.with_error(PATH .. " exists already, and was left as it is")
  end
  local written, problem = files.write(PATH, STARTER)
  if not written then
    return respond.with_error(problem)
  end
  print(("Wrote %s. Run it with `framegate test`."):format(PATH))
  return 0
end

return command
