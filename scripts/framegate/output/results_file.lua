-- Reads result documents that were stored, and merges them, for `framegate report`. A file may come
-- from anywhere, so it is checked here, and the reports can then trust what they are given.

local files = require "framegate.util.files"
local json_schema = require "framegate.util.json_schema"
local native = require "framegate.native"
local results = require "framegate.results"
local shards = require "framegate.results.shards"
local store_schema = require "framegate.output.store.schema"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local results_file = {}

---@param test TestResult
---@param check Check
---@return boolean
local function check_is_consistent(test, check)
  if check.run and not test.runs[check.run] then
    return false
  elseif check.comparison and not (test.comparisons or {})[check.comparison] then
    return false
  end
  return check.value ~= nil or check.reason ~= nil
end

---@param run RunDocument
---@return boolean
local function run_is_consistent(run)
  for _, section in ipairs(run.sections) do
    for metric in pairs(section.metrics) do
      if not run.units[metric] then
        return false
      end
    end
  end
  for _, timeline in ipairs(run.timelines) do
    for _, span in ipairs(timeline.spans) do
      if not run.sections[span.section] then
        return false
      end
    end
  end
  return true
end

---@param document Results
---@param test TestResult
---@return boolean
local function test_is_consistent(document, test)
  if not document.invocations[test.invocation] or test.status ~= results.status_of(test) then
    return false
  end
  for _, check in ipairs(test.checks) do
    if not check_is_consistent(test, check) then
      return false
    end
  end
  for _, run in ipairs(test.runs) do
    if not run_is_consistent(run) then
      return false
    end
  end
  return true
end

---Only a recording from Windows may lack these metrics, and it says why.
---@param test TestResult
---@return string? place of the first that is missing
local function missing_metric(test)
  for number, run in ipairs(test.runs) do
    for position, section in ipairs(run.sections) do
      for _, metric in ipairs { "cpu", "entries" } do
        if not section.metrics[metric] and not (run.file and run.unavailable[metric]) then
          return (".runs[%d].sections[%d].metrics.%s"):format(number - 1, position - 1, metric)
        end
      end
    end
  end
end

---What a schema cannot say: that the parts agree with each other.
---@param document Results
---@return string? problem
local function check_references(document)
  for number, test in ipairs(document.tests) do
    local missing = missing_metric(test)
    if missing then
      return (".tests[%d]%s is missing"):format(number - 1, missing)
    elseif not test_is_consistent(document, test) then
      return (".tests[%d] contradicts itself"):format(number - 1)
    end
  end
end

---@param document any
---@return string? problem
function results_file.check(document)
  if type(document) ~= "table" or document.format ~= results.FORMAT then
    return "it is not a framegate result file"
  elseif
    type(document.format_version) == "number" and document.format_version > results.FORMAT_VERSION
  then
    local problem = "it has format version %s, and this framegate reads up to %d; use a newer one"
    return problem:format(document.format_version, results.FORMAT_VERSION)
  end
  local problem = json_schema.check(native.json.decode(native.results_schema), document)
    or check_references(document)
  return problem and "it is damaged: " .. problem
end

---@param path string
---@return any document
---@return string? problem
local function read_json(path)
  local bytes, problem = files.read(path, 2 << 30)
  if not bytes then
    return nil, problem
  end
  if bytes:sub(1, #native.stream.MAGIC) == native.stream.MAGIC then
    return nil, path .. ": it is a capture, not results; give it to fg.load in a test"
  end
  local document, mistake = native.json.decode(text.decode(bytes))
  return document, mistake and ("%s: it is cut, or is not JSON (%s)"):format(path, mistake)
end

---@param path string
---@return boolean
function results_file.is_store(path)
  if native.system.kind(path) ~= "file" then
    return false
  end
  local file <close> = io.open(path, "rb")
  return file ~= nil and file:read(#store_schema.MAGIC) == store_schema.MAGIC
end

---@param path string a result file or a run store
---@param recording integer? of a store; the latest by default
---@return Results? document
---@return string? problem
function results_file.read(path, recording)
  local document, problem
  if results_file.is_store(path) then
    document, problem = require("framegate.output.store").load(path, { invocation = recording })
  else
    document, problem = read_json(path)
  end
  if problem then
    return nil, problem
  end
  local flaw = results_file.check(document)
  if flaw then
    return nil, ("%s: %s"):format(path, flaw)
  end
  return document
end

---An invocation that is in several of the documents counts once.
---@param documents Results[]
---@return Results
function results_file.merge(documents)
  local merged = {
    format = results.FORMAT,
    format_version = results.FORMAT_VERSION,
    invocations = {},
    tests = {},
  }
  local seen = {}
  for _, document in ipairs(documents) do
    local numbers = {}
    for number, invocation in ipairs(document.invocations) do
      if not seen[invocation.id] then
        table.insert(merged.invocations, invocation)
        seen[invocation.id] = true
        numbers[number] = #merged.invocations
      end
    end
    for _, test in ipairs(document.tests) do
      local number = numbers[test.invocation]
      if number then
        table.insert(merged.tests, tables.merge(test, { invocation = number }))
      end
    end
  end

  -- By device, and then in the order that one unsharded run would have had.
  local sort_keys = {}
  for position, test in ipairs(merged.tests) do
    local device = merged.invocations[test.invocation].device
    sort_keys[test] = ("%s\1%09d %09d"):format(
      device and device.renderer or "",
      test.position or 0,
      position
    )
  end
  table.sort(merged.tests, function(a, b)
    return sort_keys[a] < sort_keys[b]
  end)
  merged.problems = shards.problems(merged.invocations)
  local first = merged.invocations[1]
  if first.against and first.shard and not results.problems(merged)[1] then
    merged.problems[1] = results.nothing_compared(merged, first.against.base)
  end
  return merged
end

return results_file
