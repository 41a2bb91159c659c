-- Stored results for the specs of the gate and its reports, so that few of them need to measure.

local json = require "dkjson"
local support = require "tests.cli.support"

local gate_support = {}

local function fixture()
  local file <close> = assert(io.open(support.root .. "/tests/fixtures/results-v1.json"))
  return json.decode(file:read "a")
end

local function constant(value)
  return { min = value, median = value, mean = value, p95 = value, max = value }
end

--- A run of 30 equal frames, whose one section, "paint", takes `ms`.
function gate_support.run(name, ms)
  local run = fixture().tests[1].runs[1]
  local metrics = { gpu = constant(ms), cpu = constant(0.1), entries = constant(1) }
  run.name, run.params, run.frames = name, setmetatable({}, { __jsontype = "object" }), 30
  run.warnings, run.timelines, run.picture = {}, {}, nil
  run.sections = {
    { path = "frame", name = "frame", depth = 0, metrics = metrics },
    { path = "frame/paint", name = "paint", depth = 1, metrics = metrics },
  }
  return run
end

--- Results with these tests, as JSON. A test needs only the fields that matter to the spec.
function gate_support.results(tests, invocation_fields)
  local document = fixture()
  for key, value in pairs(invocation_fields or {}) do
    document.invocations[1][key] = value
  end
  for position, test in ipairs(tests) do
    test.invocation, test.position, test.seconds = 1, position, 1
    test.file, test.line = test.file or "perf/a_test.lua", position
    test.status = test.status or "passed"
    for _, list in ipairs { "tags", "runs", "checks", "records" } do
      test[list] = test[list] or {}
    end
  end
  document.tests = tests
  return json.encode(document)
end

function gate_support.last_line(output)
  return output:match "([^\n]*)\n$"
end

return gate_support
