-- `framegate summary`: lists a run store's invocations, and shows one recording in full.

local check_wording = require "framegate.results.check_wording"
local columns = require "framegate.util.columns"
local connection = require "framegate.output.store.connection"
local option_types = require "framegate.cli.options.types"
local reader = require "framegate.output.store.reader"
local respond = require "framegate.cli.respond"
local results = require "framegate.results"
local store_options = require "framegate.cli.options.store"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local tree = require "framegate.output.report.tree"
local wording = require "framegate.results.wording"

local command = { summary = "List what a store holds, and show a recording's sections." }

local LISTED, INDENT = 10, "      "

function command.configure(parser)
  store_options.add_argument(parser)
  store_options.add_invocation(parser)
  option_types.add_number(parser, "--last", ("Invocations to list (default: %d)."):format(LISTED))
end

---@param store Connection
---@param last integer
---@return string[] lines
local function listing(store, last)
  local sql = [[SELECT *, json_array_length(json, '$.problems') AS problems
    FROM (SELECT * FROM invocations ORDER BY id DESC LIMIT ?) ORDER BY id]]
  local rows = { { "invocation", "started", "commit", "device", "tests" } }
  for _, row in ipairs(store:query(sql, last)) do
    local tests = store:query("SELECT status FROM tests WHERE invocation = ?", row.id)
    rows[#rows + 1] = {
      tostring(row.id),
      text.line(row.started),
      wording.stored_commit(row),
      text.line(row.device or "no device"),
      wording.tally { tests = tests } --[[@as any]]
        .. (row.problems > 0 and "; " .. text.count(row.problems, "problem") or ""),
    }
  end
  local lines = columns.align(rows, "rllll")
  local earlier = store:value "SELECT count(*) FROM invocations" - (#rows - 1)
  if earlier > 0 then
    lines[#lines + 1] = ("and %d earlier, which --last lists"):format(earlier)
  end
  return lines
end

---@param test TestResult
---@return string[] lines
local function describe(test)
  local details = {}
  for _, run in ipairs(test.runs) do
    details[#details + 1] = wording.run(run)
    tables.append(details, tree.render(run))
    for _, warning in ipairs(run.warnings) do
      details[#details + 1] = "warning: " .. text.line(warning)
    end
  end
  for _, check in ipairs(test.checks) do
    if check.status ~= "passed" then
      details[#details + 1] = check_wording.line(check)
    end
  end
  for _, warning in ipairs(test.warnings or {}) do
    details[#details + 1] = "warning: " .. text.line(warning)
  end
  tables.append(details, tables.map(test.records, wording.record))
  if test.stop then
    details[#details + 1] = wording.stop(test.stop)
  end
  local lines = tables.map(details, function(line)
    return INDENT .. line:gsub("\n", "\n" .. INDENT)
  end)
  local label = wording.LABELS[test.status]
  table.insert(lines, 1, ("%s  %s  %s"):format(label, wording.place(test), text.line(test.name)))
  return lines
end

---@param store Connection
---@param arguments table
---@return string[] lines
local function summarize(store, arguments)
  local document, numbers = reader.document(store, { invocation = arguments.invocation })
  local lines = listing(store, arguments.last or LISTED)
  for position, invocation in ipairs(document.invocations) do
    local device = invocation.device and wording.device(invocation.device) or "no device"
    lines[#lines + 1] = ("\ninvocation %d: %s"):format(numbers[position], device)
    for _, test in ipairs(document.tests) do
      if test.invocation == position then
        tables.append(lines, describe(test))
      end
    end
  end
  lines[#lines + 1] = "\n" .. wording.tally(document)
  tables.append(lines, tables.map(results.problems(document), wording.stop))
  return lines
end

function command.run(arguments)
  local lines, problem = connection.read(arguments.store, function(store)
    return summarize(store, arguments)
  end)
  if not lines then
    return respond.with_error(problem)
  end
  return respond.with_output(lines)
end

return command
