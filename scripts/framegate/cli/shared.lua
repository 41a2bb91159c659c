-- Options and steps that several commands share.

local console = require "framegate.output.report.console"
local filepath = require "framegate.util.filepath"
local git = require "framegate.util.git"
local metrics = require "framegate.results.metrics"
local native = require "framegate.native"
local quantity = require "framegate.util.quantity"
local report = require "framegate.output.report"
local results = require "framegate.results"
local run_options = require "framegate.measure.run_options"
local stats = require "framegate.util.stats"
local suggest = require "framegate.util.suggest"
local supervisors = require "framegate.supervisor"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local verdict = require "framegate.analysis.compare.verdict"
local wording = require "framegate.results.wording"

local shared = {}

---@param problem string?
---@return integer status for wrong usage
function shared.refuse(problem)
  io.stderr:write("error: ", text.lines(problem or ""), "\n")
  return 2
end

---@param message string
---@return integer status for "could not measure"
function shared.unmeasured(message)
  io.stderr:write(wording.stop { status = "unmeasured", message = message }, "\n")
  return 3
end

---For output that is the command's whole result, so that losing it is an error.
---@param pieces string[]
---@param ending string? what follows each; a newline by default
---@return integer status
function shared.print(pieces, ending)
  local cause = nil
  for _, piece in ipairs(pieces) do
    cause = cause or select(2, io.stdout:write(piece, ending or "\n"))
  end
  cause = cause or select(2, io.stdout:flush())
  return cause and shared.refuse("cannot write the output: " .. cause) or 0
end

---Adds an option whose text `parse` turns into a value, or into nil if it is wrong.
---@param parser any
---@param name string
---@param placeholder string
---@param help string
---@param expects string
---@param parse fun(typed: string): any
---@return any option
function shared.option(parser, name, placeholder, help, expects, parse)
  return parser:option(name, help):argname(placeholder):convert(function(typed)
    local value = parse(typed)
    return value, value == nil and ('%s must be %s, not "%s"'):format(name, expects, typed) or nil
  end)
end

---@param parser any
---@param name string
---@param help string
---@param choices string[]
---@return any option
function shared.choice(parser, name, help, choices)
  return parser:option(name, help):argname(table.concat(choices, "|")):convert(function(typed)
    local chosen = suggest.closest(typed, choices)
    if chosen and chosen:lower() == typed:lower() then
      return chosen
    end
    return nil, suggest.unknown(name, typed, choices)
  end)
end

---@param parser any
---@param name string
---@param help string
---@return any option
function shared.add_number(parser, name, help)
  return shared.option(parser, name, "N", help, "a whole number from 1", function(typed)
    local number = math.tointeger(tonumber(typed))
    return number and number >= 1 and number or nil
  end)
end

---@param parser any
function shared.add_scene(parser)
  parser
    :argument("scene", "A built-in scene's name, or a file: a Lua scene, a shader or a model.")
    :argname "SCENE"
end

---A near miss of a built-in name is more likely a slip than the program of that name.
---@param name string
---@return string? problem
function shared.check_scene(name)
  local known = require("framegate.scene").built_in_names()
  if not (name:find "[./]" or native.system.kind(name) or tables.find(known, name)) then
    return suggest.closest(name, known) and suggest.unknown("scene", name, known)
  end
end

---@param parser any
function shared.add_filter(parser)
  parser
    :option("--filter", "Only tests with this in their name, in any letter case.")
    :argname("TEXT")
    :count "*"
end

---@param parser any
function shared.add_require_gpu(parser)
  parser:flag("--require-gpu", "Exit 3 if the device is a software renderer.")
end

---@param parser any
function shared.add_platform(parser)
  shared.choice(
    parser,
    "--platform",
    "Where the context comes from (default: egl, which needs no display).",
    { "egl", "glfw", "sdl" }
  )
end

---@param parser any
function shared.add_device_options(parser)
  shared.add_platform(parser)
  parser
    :option("--device", "A device's number, or part of its name (default: the first GPU).")
    :argname "DEVICE"
  shared.add_require_gpu(parser)
end

---@param parser any
---@param name string
---@param help string
local function add_count(parser, name, help)
  local rule = run_options.rules[name]
  shared.option(parser, "--" .. name, "N", help, rule.expects, function(typed)
    local value = math.tointeger(tonumber(typed)) or typed
    return rule.accepts(value) and value or nil
  end)
end

---@param parser any
---@param name string
---@param help string
function shared.add_seconds(parser, name, help)
  shared.option(parser, name, "SECONDS", help, "a time above 0", function(typed)
    return quantity.seconds(typed) or quantity.seconds(typed .. " s")
  end)
end

---@param parser any
---@param what string
---@param placeholder string
function shared.add_against(parser, what, placeholder)
  parser:option("--against", what):argname(placeholder)
  shared.option(
    parser,
    "--max-regression",
    "PERCENT",
    "How much slower a section may be (default: 3%).",
    "like 3%",
    function(typed)
      -- A bare 0.05 could mean 5%.
      local bare = not typed:find "[.,]" and verdict.parse_limit(typed .. "%")
      return verdict.parse_limit(typed) or bare or nil
    end
  )
  shared.option(
    parser,
    "--min-delta",
    "TIME",
    "A growth under this is no regression (default: 20us).",
    "a time with its unit, like 20us",
    function(typed)
      local time = quantity.parse(typed)
      return time and (time.unit == "ms" or time.value == 0) and not time.rate and time.value or nil
    end
  )
  parser:flag("--fail-on-removed", "Fail if the base has a test or a section that is gone.")
end

---@param arguments table
---@return Gate? gate
---@return string? problem
function shared.gate(arguments)
  if not arguments.against then
    local stray = arguments.max_regression or arguments.min_delta or arguments.fail_on_removed
    return nil, stray and "--max-regression, --min-delta and --fail-on-removed need --against"
  end
  return {
    percent = arguments.max_regression or 3,
    min_delta = arguments.min_delta or 0.02,
    fail_on_removed = arguments.fail_on_removed,
    seconds = arguments.compare_time,
  }
end

---@param parser any
function shared.add_scene_options(parser)
  shared.option(
    parser,
    "--size",
    "WxH",
    "The size of each run's target.",
    "like 1920x1080",
    run_options.parse_size
  )
  shared
    .option(
      parser,
      "--set",
      "NAME=VALUE",
      "Change a parameter of every scene that has it.",
      "like lights=16",
      function(typed)
        local name, value = typed:match "^([^=]+)=(.*)$"
        return name and { name = name, value = value }
      end
    )
    :count "*"
  shared.choice(
    parser,
    "--timer",
    "The boundary mode (default: auto, from the timer check).",
    run_options.rules.timer.choices
  )
end

---@param parser any
function shared.add_run_options(parser)
  add_count(parser, "frames", 'Frames to measure in each run; "all" runs a program to its exit.')
  add_count(parser, "warmup", "Frames to run before those.")
  shared.add_scene_options(parser)
  parser:flag("--pipeline", "Also count shader runs, in extra frames.")
  local help = ("The time that each test may take (default: %d)."):format(
    supervisors.DEFAULT_TIMEOUT
  )
  shared.add_seconds(parser, "--timeout", help)
  parser:option("--commit", "The commit to name in the results (default: ask git)."):argname "ID"
  shared.add_device_options(parser)
end

---@param parser any
function shared.add_budget(parser)
  local help = "A limit on a section. PATH may end in :METRIC, :STATISTIC or both."
  shared
    .option(parser, "--budget", "PATH=LIMIT", help, "like shadows=4ms or frame:p95=12ms", function(typed)
      local subject, limit = typed:match "^(.+)=([^=]+)$"
      return subject and { subject = subject, limit = limit }
    end)
    :count "*"
end

---The --budget options as a table for run:budget.
---@param arguments table
---@return table? budget nil if there are none
---@return string? problem
function shared.budget(arguments)
  local budget = {}
  for _, given in ipairs(arguments.budget) do
    local path, metric, statistic = given.subject, "gpu", nil
    local rest, last = path:match "^(.+):([^:]+)$"
    if last and stats.exists(last) then
      path, statistic = rest, last
      rest, last = path:match "^(.+):([^:]+)$"
    end
    if last and metrics.find(last) then
      path, metric = rest, last
    end
    budget[path] = budget[path] or {}
    statistic = statistic or metrics.default_statistic(metrics.find(metric) --[[@as Metric]])
    local limits = budget[path][metric] or {}
    if limits[statistic] then
      return nil, ("--budget: %s has two limits on its %s %s"):format(path, metric, statistic)
    end
    budget[path][metric], limits[statistic] = limits, given.limit
  end
  return next(budget) and budget or nil
end

---@param parser any
function shared.add_outputs(parser)
  for _, output in ipairs(report.outputs) do
    parser:option("--" .. output.name:gsub("_", "-"), output.help):argname "FILE"
  end
  parser:option("--out", "Write every report, and the images, into this folder."):argname "DIR"
  parser:option("--record", "Append the results to a run store."):argname "FILE"
end

---@param arguments table
---@param subject string? a file under test, whose commit the results name
---@return Supervisor
function shared.supervisor(arguments, subject)
  local screen, set = console.new(), native.json.object {}
  for _, pair in ipairs(arguments.set or {}) do
    set[pair.name] = pair.value
  end
  local kept = report.any(arguments)
  local supervisor = supervisors.new(arguments.words, {
    platform = arguments.platform or "egl",
    device = arguments.device,
    device_key = arguments.device_key,
    require_gpu = arguments.require_gpu,
    frames = arguments.frames,
    warmup = arguments.warmup,
    size = arguments.size,
    timer = arguments.timer,
    pipeline = arguments.pipeline,
    set = set,
    progress = screen.live,
    thumbnails = kept,
    out = arguments.out,
    compare_seconds = arguments.compare_time,
    update_images = arguments.update_images,
    watch = arguments.watch,
  }, screen, arguments.timeout)
  if kept and subject then
    supervisor.invocation.commit = arguments.commit and { id = arguments.commit }
      or git.commit(filepath.folder(subject))
  end
  return supervisor
end

---Writes the outputs that were asked for.
---@param document Results
---@param arguments table
---@return integer status
function shared.conclude(document, arguments)
  local status = results.exit_status(document)
  for _, problem in ipairs(report.write(document, arguments)) do
    status = shared.refuse(problem)
  end
  return status
end

return shared
