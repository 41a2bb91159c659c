-- framegate test

local files = require "framegate.util.files"
local native = require "framegate.native"
local report = require "framegate.output.report"
local results = require "framegate.results"
local shared = require "framegate.cli.shared"
local suite = require "framegate.supervisor.suite"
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
  shared.add_filter(parser)
  parser:option("--tag", "Only tests with this tag."):argname("TAG"):count "*"
  parser:option("--test", "Only the test of exactly this name."):argname("NAME"):count "*"
  shared.option(
    parser,
    "--shard",
    "I/N",
    "Only every Nth test, from the Ith on.",
    "like 1/4, with I from 1 to N",
    function(typed)
      local index, count = typed:match "^(%d%d?%d?%d?%d?)/(%d%d?%d?%d?%d?)$"
      index, count = tonumber(index), tonumber(count)
      return index and index >= 1 and index <= count and { index = index, count = count } or nil
    end
  )
  parser:flag("--update-images", "Write the reference of every run:expect_image.")
  parser:flag("--list", "List the tests instead of running them.")
  parser:flag("--watch", "Keep going, and rerun the tests whose files change.")
  parser:flag("--fail-on-skip", "Count a skipped test as failed.")
  parser:option("--device-key", "Take this entry of every fg.per_device."):argname "KEY"
  shared.add_against(
    parser,
    "Also compare every run, in turns, with the same run there.",
    "REV_OR_DIR"
  )
  shared.add_seconds(
    parser,
    "--compare-time",
    "How long a comparison may go on while its verdict is open (default: 60)."
  )
  shared.add_run_options(parser)
  shared.add_outputs(parser)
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
    return shared.unmeasured("interrupted by " .. native.process.interrupted())
  end
  local problem = json
    and select(2, files.write(json, native.json.encode { tests = listed } .. "\n"))
  if problem then
    return shared.refuse(problem)
  end
  if #supervisor.document.tests > 0 then
    return results.exit_status(supervisor:finish())
  end
  return #listed > 0 and 0 or shared.refuse "no test was selected"
end

---@param arguments table
---@return string? problem
local function check_watch(arguments)
  for _, name in ipairs(arguments.watch and { "list", "shard", "record", "update_images" } or {}) do
    if arguments[name] then
      return "--watch cannot be used with --" .. name:gsub("_", "-")
    end
  end
end

function command.run(arguments)
  local roots = arguments.paths[1] and arguments.paths or { "." }
  local paths, problem = suite.find_files(roots)
  local gate, stray = shared.gate(arguments)
  problem = problem or stray or check_watch(arguments) or report.check(arguments)
  if not paths or problem then
    return shared.refuse(problem)
  end
  local function new_supervisor()
    return shared.supervisor(arguments, paths[1])
  end
  local supervisor = new_supervisor()
  local selection = {
    filters = arguments.filter,
    tags = arguments.tag,
    names = arguments.test,
    roots = roots,
    shard = arguments.shard,
    fail_on_skip = arguments.fail_on_skip,
  }
  if arguments.list then
    return list(supervisor, paths, selection, arguments.json)
  end
  local opened, refusal
  if gate then
    opened, refusal = require("framegate.supervisor.base").open(arguments.against, paths)
  end
  local base <close> = opened
  if refusal then
    return shared.refuse(refusal)
  end
  local function run(by, chosen, admits)
    local against = base and gate and require("framegate.supervisor.against").new(by, base, gate)
    local narrowed = admits and { admits = admits, roots = chosen } or {}
    suite.run(by, chosen, tables.merge(selection, narrowed), against)
  end
  local function conclude(by)
    local document = by:finish()
    by.console:summary(document)
    return shared.conclude(document, arguments)
  end
  if arguments.watch then
    return watch.run(roots, paths, { supervisor = new_supervisor, run = run, conclude = conclude })
  end
  run(supervisor, paths)
  return conclude(supervisor)
end

return command
