-- `framegate view`: starts the worker that shows the window (worker/view/), and reports on closing.

local budget = require "framegate.analysis.budget"
local budget_option = require "framegate.cli.options.budget"
local device_options = require "framegate.cli.options.device"
local errors = require "framegate.util.errors"
local native = require "framegate.native"
local option_types = require "framegate.cli.options.types"
local picture = require "framegate.results.picture"
local respond = require "framegate.cli.respond"
local results = require "framegate.results"
local scene_options = require "framegate.cli.options.scene"
local supervisor_setup = require "framegate.cli.supervisor_setup"
local tables = require "framegate.util.tables"
local wording = require "framegate.results.wording"

local command =
  { summary = "Show a scene in a window, with live figures; saving a file reloads it." }

local START_SECONDS = 30

function command.configure(parser)
  scene_options.add_argument(parser)
  scene_options.add(parser)
  budget_option.add(parser)
  option_types.add_number(parser, "--frames", "Close after this many frames.")
  parser:option("--image", "On closing, save the window's picture as a PNG."):argname "FILE"
  parser:option("--out", "The folder for pictures that a key saves (default: .)."):argname "DIR"
  local help = ("The time that the scene may take to start (default: %d)."):format(START_SECONDS)
  option_types.add_seconds(parser, "--timeout", help)
  option_types.add_choice(
    parser,
    "--platform",
    "The window library (default: glfw, or sdl without it).",
    { "glfw", "sdl" }
  )
  device_options.add_api(parser)
  device_options.add_require_gpu(parser)
end

---The command that opens the window again as the user left it.
---@param arguments table
---@param state { sets: Sets, size: integer[] }
---@return string
local function command_line(arguments, state)
  local line = { "framegate", "view", arguments.scene }
  if arguments.size or state.size[1] ~= 1280 or state.size[2] ~= 720 then
    tables.append(line, { "--size", table.concat(state.size, "x") })
  end
  if arguments.api then
    tables.append(line, { "--api", arguments.api })
  end
  if arguments.timer then
    tables.append(line, { "--timer", arguments.timer })
  end
  for _, given in ipairs(arguments.budget) do
    tables.append(line, { "--budget", given.subject .. "=" .. given.limit })
  end
  for _, name in ipairs(tables.keys(state.sets)) do
    tables.append(line, { "--set", name .. "=" .. state.sets[name] })
  end
  return wording.command(line)
end

---@param arguments table
---@param limits table?
---@return string? problem
local function check(arguments, limits)
  local stop = limits and errors.catch(budget.validate, limits)
  if stop then
    return stop.message
  end
  local problem = scene_options.check_name(arguments.scene)
  if not problem and arguments.image then
    return picture.check_destination(arguments.image)
  end
  return problem
end

---@return boolean
local function has_display()
  for _, name in ipairs { "DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER" } do
    if (os.getenv(name) or "") ~= "" then
      return true
    end
  end
  return false
end

---With --frames nobody may be looking at the window, so the status has to tell.
---@param checks Check[]
---@return integer status
local function verdict(checks)
  return results.EXIT_STATUS[checks[1] and results.status_of { checks = checks } or "unmeasured"]
end

function command.run(arguments)
  local limits, problem = budget_option.read(arguments)
  problem = problem or check(arguments, limits)
  if problem then
    return respond.with_error(problem)
  end
  if not arguments.platform then
    arguments.platform = native.device.list "glfw" and "glfw" or "sdl"
  end
  arguments.window = true
  local supervisor = supervisor_setup.new(arguments)
  local state = nil
  function supervisor.listeners.state(latest)
    state = latest
  end
  if not has_display() then
    return respond.unmeasured "there is no display to open a window on; `framegate profile` needs none"
  elseif not supervisor:check_device() then
    supervisor.console:problem(supervisor.invocation.problems[1])
    return 3
  end

  local worker <close> = supervisor:start_worker()
  local stop, last = worker:ask("view", {
    scene = arguments.scene,
    budget = limits,
    frames = arguments.frames,
    image = arguments.image,
    seconds = arguments.timeout or START_SECONDS,
  }, math.huge)
  -- Once the window is open, Ctrl+C is one more way to close it, unless it cut work short.
  if state and native.process.interrupted() and not (arguments.frames or arguments.image) then
    stop = nil
  end
  if stop then
    supervisor.console:problem(stop)
  end
  supervisor.console:checks(last and last.checks or {})
  for _, mistake in ipairs(last and last.mistakes or {}) do
    respond.with_error("--budget: " .. mistake)
  end
  if state then
    supervisor.console:line(command_line(arguments, state))
  end
  if stop then
    return stop.status == "unmeasured" and 3 or 2
  end
  if last and (last.broken or last.mistakes[1]) then
    return 2
  end
  if last and last.cut_short then
    return respond.unmeasured "the window was closed before the last of --frames"
  end
  if arguments.frames and limits then
    return verdict(last and last.checks or {})
  end
  return 0
end

return command
