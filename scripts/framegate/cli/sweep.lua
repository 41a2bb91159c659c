-- `framegate sweep`: the command line's form of `fg.sweep`.

local measure_options = require "framegate.cli.options.measure"
local one_scene = require "framegate.cli.one_scene"
local output_options = require "framegate.cli.options.outputs"
local respond = require "framegate.cli.respond"
local scene_options = require "framegate.cli.options.scene"

local command = { summary = "Measure a scene at every combination of some parameters' values." }

function command.configure(parser)
  scene_options.add_argument(parser)
  parser
    :argument("axes", "Such as lights=1,2,4,8 or size=640x360,1280x720.")
    :argname("NAME=VALUE,...")
    :args "+"
  parser
    :option("--memory", "How much the points that take turns may hold together (default: 1GiB).")
    :argname "BYTES"
  measure_options.add(parser)
  output_options.add(parser)
end

function command.run(arguments)
  local axes = {}
  for _, typed in ipairs(arguments.axes) do
    local name, list = typed:match "^%s*([^=]-)%s*=(.*[^,%s].*)$"
    if not name or name == "" then
      return respond.with_error(('an axis must be like lights=1,2,4, not "%s"'):format(typed))
    end
    axes[name] = axes[name] or {}
    for value in list:gmatch "[^,%s][^,]*" do
      table.insert(axes[name], (value:gsub("%s+$", "")))
    end
  end
  return one_scene.what_if(arguments, { axes = axes, memory = arguments.memory })
end

return command
