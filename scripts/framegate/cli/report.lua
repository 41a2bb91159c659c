-- framegate report

local console = require "framegate.output.report.console"
local report = require "framegate.output.report"
local results_file = require "framegate.output.results_file"
local shared = require "framegate.cli.shared"
local store_shared = require "framegate.cli.store_shared"

local command =
  { summary = "Merge stored results, write any report, and exit as the merged run would." }

function command.configure(parser)
  parser:argument("results", "Result files and run stores."):argname("RESULTS"):args "+"
  store_shared.add_invocation(parser)
  shared.add_against(
    parser,
    "Also compare with these stored results, though not in turns.",
    "RESULTS"
  )
  shared.add_outputs(parser)
end

---@param document Results
local function show(document)
  local screen, shown = console.new(), nil
  for _, test in ipairs(document.tests) do
    local device = document.invocations[test.invocation].device
    if device and device.renderer ~= shown then
      screen:device(device)
      shown = device.renderer
    end
    screen:test(test)
  end
  screen:summary(document)
end

---@param document Results
---@param arguments table
---@return string? problem
local function compare(document, arguments)
  local gate, stray = shared.gate(arguments)
  if not gate then
    return stray
  end
  local base, problem = results_file.read(arguments.against)
  return problem
    or require("framegate.analysis.compare.stored").compare(
      document,
      base --[[@as Results]],
      arguments.against,
      gate
    )
end

function command.run(arguments)
  local documents, chosen = {}, not arguments.invocation
  for index, path in ipairs(arguments.results) do
    local document, problem = results_file.read(path, arguments.invocation)
    if not document then
      return shared.refuse(problem)
    end
    documents[index], chosen = document, chosen or results_file.is_store(path)
  end
  if not chosen then
    return shared.refuse "--invocation needs a run store"
  end
  local merged = results_file.merge(documents)
  local problem = compare(merged, arguments) or report.check(arguments)
  if problem then
    return shared.refuse(problem)
  end
  show(merged)
  return shared.conclude(merged, arguments)
end

return command
