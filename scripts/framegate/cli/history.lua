-- `framegate history`: plots a figure from a run store. output/store/series.lua gathers the points,
-- and output/store/steps.lua finds where their level changes. output/report/html/history.lua is the page.

local columns = require "framegate.util.columns"
local connection = require "framegate.output.store.connection"
local files = require "framegate.util.files"
local filter_option = require "framegate.cli.options.filter"
local format = require "framegate.util.format"
local history_page = require "framegate.output.report.html.history"
local metrics = require "framegate.results.metrics"
local native = require "framegate.native"
local option_types = require "framegate.cli.options.types"
local plot = require "framegate.output.store.plot"
local ranking = require "framegate.output.store.ranking"
local report = require "framegate.output.report"
local respond = require "framegate.cli.respond"
local run_options = require "framegate.measure.run_options"
local series = require "framegate.output.store.series"
local series_wording = require "framegate.output.store.series_wording"
local stats = require "framegate.util.stats"
local steps = require "framegate.output.store.steps"
local store_options = require "framegate.cli.options.store"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local command = { summary = "Plot a section over the recorded commits, and mark its steps." }

local POINTS = 60

function command.configure(parser)
  store_options.add_argument(parser)
  parser
    :argument("section", "A path or a pattern (default: frame, but all with --html).")
    :argname("SECTION")
    :args "?"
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
  parser:option("--html", "Write one self-contained page instead, worst first."):argname "FILE"
end

---@param one StoredSeries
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
      rows[#rows + 1] =
        { label, text.line(format.value(point.value, one.row.unit)), series_wording.origin(point) }
    end
  end
  local found = steps.find(values, exact)
  local lines = plot.render(values, found, one.row.unit, native.system.terminal_width(1) or 100)
  tables.append(lines, columns.align(rows, "lrl"))
  for _, step in ipairs(found) do
    lines[#lines + 1] = series_wording.step(one, step)
  end
  local jump = steps.jump(values, found, exact)
  if jump then
    lines[#lines + 1] = series_wording.step(one, jump, "jump")
    lines[#lines + 1] = "  " .. series_wording.unconfirmed(one, jump)
  elseif #found == 0 then
    lines[#lines + 1] = series_wording.no_step(#values, exact)
  end
  return lines
end

---@param store string
---@param path string
---@param query SeriesQuery
---@param options HistoryOptions
---@return integer status
local function write_page(store, path, query, options)
  local problem = report.check { html = path }
  local real = native.system.real_path(path)
  if problem or (real and real == native.system.real_path(store)) then
    return respond.with_error(problem or ("--html would overwrite the store " .. path))
  end
  local list, read_problem = connection.read(store, function(opened)
    return series.any(opened) and series.find(opened, query) or {}
  end, { may_be_empty = true })
  if not list then
    return respond.with_error(read_problem)
  end
  local ranked = ranking.worst_first(list, options.exact, options.more_is_better)
  local written, write_problem = files.write(path, history_page.render(ranked, query, options))
  if not written then
    return respond.with_error(write_problem)
  end
  return respond.with_output { text.line(path .. ": " .. history_page.headline(ranked, query)) }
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
  local query = {
    section = arguments.section or (not arguments.html and "frame" or nil),
    metric = name,
    statistic = statistic,
    filters = arguments.filter,
    device = arguments.device,
    timer = arguments.timer,
    last = arguments.last or POINTS,
  }
  if arguments.html then
    local options =
      { exact = exact, listed = arguments.list, more_is_better = metric and metric.more_is_better }
    return write_page(arguments.store, arguments.html, query, options)
  end
  local list, problem = connection.read(arguments.store, function(store)
    return series.find(store, query)
  end)
  if not list then
    return respond.with_error(problem)
  end
  local lines = {}
  for _, one in ipairs(list) do
    if #lines > 0 then
      lines[#lines + 1] = ""
    end
    tables.append(lines, series_wording.heading(one, statistic))
    tables.append(lines, describe(one, exact, arguments.list))
  end
  return respond.with_output(lines)
end

return command
