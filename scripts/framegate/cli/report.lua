-- `framegate report`: does with stored results what `framegate test` does with fresh ones.

local against_options = require "framegate.cli.options.against"
local console = require "framegate.output.report.console"
local output_options = require "framegate.cli.options.outputs"
local report = require "framegate.output.report"
local respond = require "framegate.cli.respond"
local results_file = require "framegate.output.results_file"
local store_options = require "framegate.cli.options.store"

local command =
  { summary = "Merge stored results, write any report, and exit as the merged run would." }

function command.configure(parser)
  parser:argument("results", "Result files and run stores."):argname("RESULTS"):args "+"
  store_options.add_invocation(parser)
  against_options.add(
    parser,
    "Also compare with these stored results, though not in turns.",
    "RESULTS"
  )
  against_options.add_gate(parser, false)
  output_options.add(parser)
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
  local gate, gate_problem = against_options.read_gate(arguments)
  if not gate then
    return gate_problem
  end
  local base, problem = results_file.read(arguments.against)
  if not base then
    return problem
  end
  local stored = require "framegate.analysis.compare.stored"
  return stored.compare(document, base, arguments.against, gate)
end

function command.run(arguments)
  local documents, any_store = {}, false
  for index, path in ipairs(arguments.results) do
    local document, problem = results_file.read(path, arguments.invocation)
    if not document then
      return respond.with_error(problem)
    end
    documents[index] = document
    any_store = any_store or results_file.is_store(path)
  end
  if arguments.invocation and not any_store then
    return respond.with_error "--invocation needs a run store"
  end
  local merged = results_file.merge(documents)
  local problem = compare(merged, arguments) or report.check(arguments)
  if problem then
    return respond.with_error(problem)
  end
  show(merged)
  return respond.with_results(merged, arguments)
end

return command
