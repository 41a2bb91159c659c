-- JUnit XML: a suite for each file and invocation, and a case for each test.

local apis = require "framegate.results.apis"
local filepath = require "framegate.util.filepath"
local findings = require "framegate.output.report.findings"
local names = require "framegate.output.report.names"
local results = require "framegate.results"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local wording = require "framegate.results.wording"

local junit = {}

-- Readers count a skip as a success, so "could not measure" is an error.
local ELEMENTS = { failed = "failure", error = "error", unmeasured = "error", skipped = "skipped" }
local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;" }

---@class JunitSuite
---@field name string
---@field invocation Invocation?
---@field tests TestResult[]

---@param value string
---@return string
local function escape(value)
  return (text.lines(value):gsub('[&<>"]', ENTITIES))
end

---@param tag string
---@param attributes table<string, any>
---@param content string|string[] text, or child elements
---@return string
local function element(tag, attributes, content)
  local start = { tag }
  for _, key in ipairs(tables.keys(attributes)) do
    start[#start + 1] = ('%s="%s"'):format(key, escape(text.line(tostring(attributes[key]))))
  end
  local inner = ""
  if type(content) == "string" then
    inner = escape(content)
  elseif content[1] then
    inner = "\n" .. table.concat(content)
  end
  if inner == "" then
    return "<" .. table.concat(start, " ") .. "/>\n"
  end
  return "<" .. table.concat(start, " ") .. ">" .. inner .. "</" .. tag .. ">\n"
end

---@param tests TestResult[]
---@return table<string, any>
local function totals(tests)
  local counts, seconds = { failure = 0, error = 0, skipped = 0, none = 0 }, 0
  for _, test in ipairs(tests) do
    local kind = ELEMENTS[test.status] or "none"
    counts[kind] = counts[kind] + 1
    seconds = seconds + test.seconds
  end
  return {
    tests = #tests,
    failures = counts.failure,
    errors = counts.error,
    skipped = counts.skipped,
    time = ("%.3f"):format(seconds),
  }
end

---GitLab looks an attachment up from the project's root, and a job may run in a folder below it.
---@param image string
---@param invocation Invocation?
---@return string
local function attachment_path(image, invocation)
  local out = invocation and invocation.out
  local path = filepath.without_leading_dot(out and filepath.join(out, image) or image)
  local root, current = os.getenv "CI_PROJECT_DIR", os.getenv "PWD"
  return root and current and filepath.relative_to(root, filepath.join(current, path)) or path
end

---@param test TestResult
---@param invocation Invocation?
---@return string
local function output_of(test, invocation)
  local lines = tables.map(findings.remarks(test), text.without_attachments)
  for _, check in ipairs(test.checks) do
    local images = check.images or {}
    local image = images.difference or images.actual
    if image then
      lines[#lines + 1] = ("[[ATTACHMENT|%s]]"):format(
        text.without_attachments(text.line(attachment_path(image, invocation)))
      )
    end
  end
  if test.output then
    lines[#lines + 1] = text.without_attachments((test.output:gsub("\r\n", "\n")))
  end
  return table.concat(lines, "\n")
end

---@param test TestResult
---@param name string
---@param invocation Invocation?
---@return string
local function test_case(test, name, invocation)
  local children = {}
  local file = names.file(test.file)
  if ELEMENTS[test.status] then
    local attributes = { type = test.status, message = (findings.cause(test)) }
    children[1] = element(ELEMENTS[test.status], attributes, findings.faults(test))
  end
  local output = output_of(test, invocation)
  if output ~= "" then
    children[#children + 1] = element("system-out", {}, output)
  end
  return element("testcase", {
    name = name,
    classname = file,
    file = test.invocation and file,
    line = test.line,
    time = ("%.3f"):format(test.seconds),
  }, children)
end

---GitLab keeps only the first of two equal names.
---@param document Results
---@return table<TestResult, string>
local function case_names(document)
  local first_file, in_several_files = {}, {}
  for _, test in ipairs(document.tests) do
    local name = names.test(document, test)
    first_file[name] = first_file[name] or test.file
    if first_file[name] ~= test.file then
      in_several_files[name] = true
    end
  end
  local given, distinct = {}, names.distinct()
  for _, test in ipairs(document.tests) do
    local name = names.test(document, test)
    if in_several_files[name] then
      name = ("%s (%s)"):format(name, names.file(test.file))
    end
    given[test] = distinct(name)
  end
  return given
end

---@param document Results
---@return JunitSuite[]
local function suites_of(document)
  local suites, by_key = {}, {}
  for _, test in ipairs(document.tests) do
    local key = test.invocation .. " " .. test.file
    if not by_key[key] then
      local invocation = document.invocations[test.invocation]
      by_key[key] = { name = names.file(test.file), invocation = invocation, tests = {} }
      suites[#suites + 1] = by_key[key]
    end
    table.insert(by_key[key].tests, test)
  end
  return suites
end

---A fault that belongs to no test is shown as one, or the report could be all green.
---@param problem Stop
---@param number integer
---@return table
local function problem_as_test(problem, number)
  return {
    file = "framegate",
    name = ("(problem %d outside the tests)"):format(number),
    status = problem.status,
    stop = problem,
    seconds = 0,
    runs = {},
    checks = {},
    records = {},
  }
end

---@param suite JunitSuite
---@param case_name table<TestResult, string>
---@return string
local function test_suite(suite, case_name)
  local children = tables.map(suite.tests, function(test)
    return test_case(test, case_name[test] or test.name, suite.invocation)
  end)
  local attributes, invocation = totals(suite.tests), suite.invocation
  attributes.name = suite.name
  attributes.timestamp = invocation and (invocation.started:gsub("Z$", ""))
  if invocation and invocation.device then
    local devices = tables.map(apis.devices(invocation), function(opened)
      return element("property", { name = "device", value = wording.device(opened.device) }, "")
    end)
    table.insert(children, 1, element("properties", {}, devices))
  end
  return element("testsuite", attributes, children)
end

---Lines that belong to no test are the output of a suite without tests.
---@param name string
---@param lines string[]
---@return string[] elements none without lines
local function notes_suite(name, lines)
  if not lines[1] then
    return {}
  end
  local output = element("system-out", {}, text.without_attachments(table.concat(lines, "\n")))
  return { element("testsuite", tables.merge(totals {}, { name = name }), { output }) }
end

---@param document Results
---@return string
function junit.render(document)
  local suites, case_name = suites_of(document), case_names(document)
  local problems = tables.map(results.problems(document), problem_as_test)
  if problems[1] then
    suites[#suites + 1] = { name = "framegate", tests = problems }
  end
  local all = {}
  local children = tables.map(suites, function(suite)
    tables.append(all, suite.tests)
    return test_suite(suite, case_name)
  end)
  tables.append(children, notes_suite("removed tests", wording.removed_tests(document)))
  tables.append(children, notes_suite("warnings", wording.warnings(document)))
  return '<?xml version="1.0" encoding="UTF-8"?>\n'
    .. element("testsuites", tables.merge(totals(all), { name = "framegate" }), children)
end

return junit
