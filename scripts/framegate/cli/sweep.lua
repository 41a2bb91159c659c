-- framegate sweep

local one_scene = require "framegate.cli.one_scene"
local shared = require "framegate.cli.shared"

local command = { summary = "Measure a scene at every combination of some parameters' values." }

function command.configure(parser)
  shared.add_scene(parser)
  parser
    :argument("axes", "Such as lights=1,2,4,8 or size=640x360,1280x720.")
    :argname("NAME=VALUE,...")
    :args "+"
  parser
    :option("--memory", "How much the points that take turns may hold together (default: 1GiB).")
    :argname "BYTES"
  shared.add_run_options(parser)
  shared.add_outputs(parser)
end

function command.run(arguments)
  local axes = {}
  for _, typed in ipairs(arguments.axes) do
    local name, list = typed:match "^%s*([^=]-)%s*=(.*[^,%s].*)$"
    if not name or name == "" then
      return shared.refuse(('an axis must be like lights=1,2,4, not "%s"'):format(typed))
    end
    axes[name] = axes[name] or {}
    for value in list:gmatch "[^,%s][^,]*" do
      table.insert(axes[name], (value:gsub("%s+$", "")))
    end
  end
  return one_scene.what_if(arguments, { axes = axes, memory = arguments.memory })
end

return command
