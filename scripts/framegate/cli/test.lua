-- `framegate test`: checks its options, then hands the files to supervisor/suite.lua, or with
-- --watch to supervisor/watch.lua.

local acceptance = require "framegate.analysis.compare.acceptance"
local against_options = require "framegate.cli.options.against"
local files = require "framegate.util.files"
local filter_option = require "framegate.cli.options.filter"
local measure_options = require "framegate.cli.options.measure"
local native = require "framegate.native"
local option_types = require "framegate.cli.options.types"
local output_options = require "framegate.cli.options.outputs"
local report = require "framegate.output.report"
local respond = require "framegate.cli.respond"
local results = require "framegate.results"
local shard_inputs = require "framegate.cli.shard_inputs"
local suite = require "framegate.supervisor.suite"
local supervisor_setup = require "framegate.cli.supervisor_setup"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local watch = require "framegate.supervisor.watch"
local wording = require "framegate.results.wording"

local command = { summary = "Run test files, and every *_test.lua under folders." }

function command.configure(parser)
  parser
    :argument("paths", "Files and folders (default: the current folder).")
    :argname("PATH")
    :args "*"
  filter_option.add_with_tags(parser)
  option_types.add_parsed(
    parser,
    "--shard",
    "I/N",
    "Only every Nth test, from the Ith on.",
    "like 1/4, with I from 1 to N",
    function(typed)
      local index, count = typed:match "^(%d%d?%d?%d?%d?)/(%d%d?%d?%d?%d?)$"
      index, count = tonumber(index), tonumber(count)
      if index and index >= 1 and index <= count then
        return { index = index, count = count }
      end
    end
  )
  parser:flag("--update-images", "Write the reference of every run:expect_image.")
  parser:flag("--update-budgets", "Write this device's limits into the tests' budget files.")
  parser:flag("--list", "List the tests instead of running them.")
  parser:flag("--watch", "Keep going, and rerun the tests whose files change.")
  parser:flag("--fail-on-skip", "Count a skipped test as failed.")
  parser:flag("--strict", "Fail on a skip, on anything removed, and on every doubt about a pass.")
  parser
    :option("--device-key", "Take this entry of every fg.per_device and budget file.")
    :argname "KEY"
  against_options.add(
    parser,
    "Also compare every run, in turns, with the same run there.",
    "REV_OR_DIR"
  )
  against_options.add_for_turns(parser)
  measure_options.add(parser)
  output_options.add(parser)
end

---@param supervisor Supervisor
---@param paths string[]
---@param selection Selection
---@param json string? a file to write the list to
---@return integer status
local function list(supervisor, paths, selection, json)
  local listed = suite.list(supervisor, paths, selection)
  for _, entry in ipairs(listed) do
    local tags = entry.tags[1] and "  [" .. table.concat(entry.tags, ", ") .. "]" or ""
    supervisor.console:line(wording.place(entry) .. "  " .. text.line(entry.name .. tags))
  end
  if native.process.interrupted() then
    return respond.unmeasured("interrupted by " .. native.process.interrupted())
  end
  if json then
    local written, problem = files.write(json, native.json.encode { tests = listed } .. "\n")
    if not written then
      return respond.with_error(problem)
    end
  end
  -- A file that failed to load is recorded as a test.
  if #supervisor.document.tests > 0 then
    return results.exit_status(supervisor:finish())
  elseif #listed == 0 then
    return respond.with_error "no test was selected"
  end
  return 0
end

---@param arguments table
---@return string? problem
local function check_watch(arguments)
  for _, name in ipairs { "list", "shard", "record", "update_images", "update_budgets" } do
    if arguments.watch and arguments[name] then
      return "--watch cannot be used with --" .. name:gsub("_", "-")
    end
  end
end

---@param supervisor Supervisor
---@param paths string[]
---@param arguments table
---@return Base?
---@return string? problem
---@return Status? status of the problem
local function open_base(supervisor, paths, arguments)
  return require("framegate.supervisor.base").open(arguments.against, paths, {
    build = arguments.build,
    say = function(line)
      supervisor.console:line(supervisor.console:paint("dim", text.line(line)))
    end,
  })
end

---Gives a function that runs tests and compares them with the base.
---@param base Base
---@param gate Gate
---@return fun(supervisor: Supervisor, paths: string[], selection: Selection)
local function comparing_with(base, gate)
  local malformed = acceptance.add_trailers(gate, base.trailers)
  local known = {} ---@type TestTitle[] over all rounds of --watch
  return function(supervisor, paths, selection)
    -- This is asked of every test in the files, before filters and shards leave any out.
    local function admits(path, name)
      table.insert(known, { file = path, name = name })
      return not selection.admits or selection.admits(path, name)
    end
    local against = require("framegate.supervisor.against").new(supervisor, base, gate)
    suite.run(supervisor, paths, tables.merge(selection, { admits = admits }), against)

    -- Only the first shard loads all of the base's tests, so it speaks for all.
    local invocation, shard = supervisor.invocation, selection.shard
    if invocation.against and (not shard or shard.index == 1) then
      for _, path in ipairs(tables.keys(against.base_tests)) do
        for _, declared in ipairs(against.base_tests[path]) do
          table.insert(known, { file = base:name(path), name = declared.name })
        end
      end
      results.add_warnings(invocation, malformed)
      results.add_warnings(invocation, acceptance.check_names(gate, known))
    end
  end
end

function command.run(arguments)
  local roots = arguments.paths[1] and arguments.paths or { "." }
  local paths, problem = suite.find_files(roots)
  local gate, gate_problem = against_options.read_gate(arguments)
  problem = problem or gate_problem or check_watch(arguments) or report.check(arguments)
  if not paths or problem then
    return respond.with_error(problem)
  end
  local supervisor = supervisor_setup.new(arguments, paths[1])
  local selection = filter_option.selection(arguments, roots)
  if arguments.list then
    return respond.with_verdict(list(supervisor, paths, selection, arguments.json))
  end
  supervisor_setup.start_outputs(supervisor, arguments)
  local function conclude(current)
    local document = current:finish()
    current.console:summary(document)
    return respond.with_results(document, arguments)
  end
  local opened, refusal, status
  if gate then
    opened, refusal, status = open_base(supervisor, paths, arguments)
  end
  local base <close> = opened
  if selection.shard then
    selection.shard.inputs = shard_inputs.digests(arguments, paths, base)
    if not arguments.update_budgets then
      supervisor.listeners.read = shard_inputs.module_listener(selection.shard.inputs, paths)
    end
  end
  if status == "unmeasured" then
    supervisor.invocation.shard = selection.shard
    supervisor:add_problem { status = status, message = refusal or "" }
    return conclude(supervisor)
  elseif refusal then
    return respond.with_error(refusal)
  end
  local run_suite = suite.run
  if base and gate then
    run_suite = comparing_with(base, gate)
  end
  -- --watch calls this again after each change, with a new supervisor and fewer files.
  local function run(current, chosen, admits)
    local narrowed = admits and { admits = admits, roots = chosen } or {}
    run_suite(current, chosen, tables.merge(selection, narrowed))
  end
  if arguments.watch then
    local function new_supervisor(kept)
      local fresh = supervisor_setup.new(arguments, paths[1])
      supervisor_setup.start_outputs(fresh, arguments, kept)
      return fresh
    end
    local steps = { supervisor = new_supervisor, run = run, conclude = conclude }
    return respond.with_verdict(watch.run(roots, paths, steps))
  end
  run(supervisor, paths)
  return conclude(supervisor)
end

return command
