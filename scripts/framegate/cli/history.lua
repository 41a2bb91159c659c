-- `framegate history`: plots a figure from a run store. output/store/series.lua gathers the points,
-- and output/store/steps.lua finds where their level changes.

local columns = require "framegate.util.columns"
local connection = require "framegate.output.store.connection"
local filter_option = require "framegate.cli.options.filter"
local format = require "framegate.util.format"
local metrics = require "framegate.results.metrics"
local native = require "framegate.native"
local option_types = require "framegate.cli.options.types"
local plot = require "framegate.output.store.plot"
local respond = require "framegate.cli.respond"
local run_options = require "framegate.measure.run_options"
local section_paths = require "framegate.results.section_paths"
local series = require "framegate.output.store.series"
local stats = require "framegate.util.stats"
local steps = require "framegate.output.store.steps"
local store_options = require "framegate.cli.options.store"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local wording = require "framegate.results.wording"

local command = { summary = "Plot a section over the recorded commits, and mark its steps." }

local POINTS = 60

function command.configure(parser)
  store_options.add_argument(parser)
  parser:argument("section", "A path or a pattern (default: frame)."):argname("SECTION"):args "?"
  parser:option("--metric", "What to plot (default: gpu)."):argname "NAME"
  option_types.add_parsed(
    parser,
    "--statistic",
    "NAME",
    "Of each run's frames (default: median, but max for counts and bytes).",
    "one of " .. table.concat(stats.NAMES, ", ") .. ", or another percentile",
    function(typed)
      return stats.exists(typed) and typed or nil
    end
  )
  filter_option.add(parser)
  parser:option("--device", "Only devices with this in their name."):argname "TEXT"
  local modes = tables.filter(run_options.rules.timer.choices, function(mode)
    return mode ~= "auto"
  end)
  option_types.add_choice(parser, "--timer", "Only runs in this boundary mode.", modes)
  option_types.add_number(parser, "--last", ("Commits to plot (default: %d)."):format(POINTS))
  parser:flag("--list", "Also list every point.")
end

---@param one Series
---@param statistic string
---@return string[] lines
local function heading(one, statistic)
  local row = one.row
  local run = (text.line(row.run) .. " " .. wording.params(native.json.decode(row.params)))
  return {
    text.line(("%s  %s %s"):format(section_paths.short(row.section), row.metric, statistic)),
    text.line(("%s  %s"):format(row.file, row.test)),
    ("%s%s at %dx%d, timer %s, on %s"):format(
      run:gsub(" $", ""),
      one.repetition > 1 and (" (repeat %d)"):format(one.repetition) or "",
      row.width,
      row.height,
      text.line(row.timer),
      text.line(row.device or "an unknown device")
    ),
  }
end

---@param point Point
---@return string
local function origin(point)
  local row = point.rows[1]
  local about = text.line(row.subject or row.started)
  return ("%s  %s (invocation %d)"):format(wording.stored_commit(row), about, row.invocation)
end

---@param one Series
---@param step Step
---@return string
local function describe_step(one, step)
  local before, after = format.apart(step.before, step.after, one.row.unit)
  local change = step.before > 0 and format.change(100 * (step.after / step.before - 1))
  local earlier, later = one.points[step.at - 1].rows[1], one.points[step.at].rows[1]
  local changed = earlier.driver ~= later.driver and "driver" or "device"
  local old, new = earlier[changed], later[changed]
  return text.line(
    ("%s step  %s -> %s%s  at %s%s"):format(
      step.after > step.before and "▲" or "▼",
      before,
      after,
      change and " (" .. change .. ")" or "",
      origin(one.points[step.at]),
      old ~= new and ("; the driver changed from %s to %s"):format(old, new) or ""
    )
  )
end

---@param one Series
---@param exact boolean
---@param listed boolean
---@return string[] lines
local function describe(one, exact, listed)
  local values, rows = {}, {}
  for at, point in ipairs(one.points) do
    values[at] = point.value
    local label = ""
    if at == #one.points then
      label = "latest"
    elseif at == 1 then
      label = "first"
    end
    if listed or label ~= "" then
      rows[#rows + 1] = { label, text.line(format.value(point.value, one.row.unit)), origin(point) }
    end
  end
  local found = steps.find(values, exact)
  local lines = plot.render(values, found, one.row.unit, native.system.terminal_width(1) or 100)
  tables.append(lines, columns.align(rows, "lrl"))
  for _, step in ipairs(found) do
    lines[#lines + 1] = describe_step(one, step)
  end
  if #found == 0 then
    local enough = #values >= (exact and 2 or 2 * steps.SHORTEST)
    local verdict = enough and "no step in %s" or "%s: too few to look for steps"
    lines[#lines + 1] = verdict:format(text.count(#values, "point"))
  end
  return lines
end

function command.run(arguments)
  local name = arguments.metric or "gpu"
  local metric = metrics.find(name)
  -- A store may hold metrics that scripts defined, which are all times.
  local exact, default_statistic = false, "median"
  if metric then
    exact = metrics.is_exact(metric) and not metric.noisy
    default_statistic = metrics.default_statistic(metric)
  end
  local statistic = arguments.statistic or default_statistic
  local list, problem = connection.read(arguments.store, function(store)
    return series.find(store, {
      section = arguments.section or "frame",
      metric = name,
      statistic = statistic,
      filters = arguments.filter,
      device = arguments.device,
      timer = arguments.timer,
      last = arguments.last or POINTS,
    })
  end)
  if not list then
    return respond.with_error(problem)
  end
  local lines = {}
  for _, one in ipairs(list) do
    if #lines > 0 then
      lines[#lines + 1] = ""
    end
    tables.append(lines, heading(one, statistic))
    tables.append(lines, describe(one, exact, arguments.list))
  end
  return respond.with_output(lines)
end

return command
