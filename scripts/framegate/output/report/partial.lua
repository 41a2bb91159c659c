-- Keeps a run's results so far on disk, marked incomplete, for when it is killed.

local growing_file = require "framegate.util.growing_file"
local native = require "framegate.native"
local report = require "framegate.output.report"
local tables = require "framegate.util.tables"

local encode, now = native.json.encode, native.system.now

local partial = {}

partial.INCOMPLETE = {
  status = "unmeasured",
  message = "these results are incomplete: the run was killed, or is still going",
}
-- Trackers would take a part for the whole, so the other formats get no tests until the end.
local REFRESHED = { junit = true, markdown = true, html = true }
-- Those reports are made whole each time, so the next waits this many times as long as one took.
local REFRESH_PAUSE = 50
-- It also waits for the tests that have come since, which make it slower, but no longer than this.
local LONGEST_PAUSE_SECONDS = 30
local JSON_END = "]}\n"

---@class PartialResults
---@field document Results
---@field kept TestResult[] of earlier rounds of --watch, which do not run again
---@field json_files ReportFile[]
---@field other_files ReportFile[]
---@field growing table<ReportFile, GrowingFile> the JSON files that can be added to
---@field head string? what the JSON files have before their tests
---@field written integer how many tests they have
---@field refreshed { at: number, seconds: number, cpu_per_test: number }? the last time
local Partial = {}
Partial.__index = Partial

---@return Results copy
function Partial:marked_incomplete()
  local invocation = tables.merge(self.document.invocations[1])
  invocation.problems = tables.merge(invocation.problems)
  table.insert(invocation.problems, partial.INCOMPLETE)
  local tests = self.document.tests
  if self.kept[1] then
    tests = tables.merge(self.kept)
    tables.append(tests, self.document.tests)
  end
  return tables.merge(self.document, { invocations = { invocation }, tests = tests })
end

---@param tests TestResult[]
---@param first integer
---@return string[] pieces the JSON of that test and the later ones, to follow those before it
local function encode_from(tests, first)
  local pieces = {}
  for at = first, #tests do
    tables.append(pieces, { at > 1 and "," or "", encode(tests[at]) })
  end
  return pieces
end

---The tests come last in the file, so that a new one costs only its own bytes.
---@param document Results
function Partial:update_json(document)
  local rest = tables.merge(document)
  rest.tests = nil
  local head = encode(rest):sub(1, -2) .. ',"tests":['
  for _, file in ipairs(self.json_files) do
    local growing = head == self.head and self.growing[file]
    if not (growing and growing:add(encode_from(document.tests, self.written + 1))) then
      local pieces = encode_from(document.tests, 1)
      table.insert(pieces, 1, head)
      self.growing[file] = growing_file.start(file.path, pieces, JSON_END)
    end
  end
  self.head, self.written = head, #document.tests
end

---For a run that ends without writing its reports.
function Partial:close()
  for _, growing in pairs(self.growing) do
    growing:close()
  end
end

---@return boolean
function Partial:is_refresh_due()
  local last = self.refreshed
  if not last then
    return true
  end
  local for_all_tests = REFRESH_PAUSE * last.cpu_per_test * #self.document.tests
  local pause =
    math.max(REFRESH_PAUSE * last.seconds, math.min(for_all_tests, LONGEST_PAUSE_SECONDS))
  return now() >= last.at + pause
end

---@param document Results
function Partial:refresh(document)
  local began, cpu_began = now(), os.clock()
  for _, file in ipairs(self.other_files) do
    if REFRESHED[file.output.name] then
      report.write_file(file, document)
    end
  end
  local cpu_per_test = (os.clock() - cpu_began) / #document.tests
  self.refreshed = { at = now(), seconds = now() - began, cpu_per_test = cpu_per_test }
end

---Call it when a test has finished. A failure to write is left for the last write to report.
function Partial:update()
  local document = self:marked_incomplete()
  if self.json_files[1] then
    self:update_json(document)
  end
  if self:is_refresh_due() then
    self:refresh(document)
  end
end

---Replaces the outputs of the last run with what this one has so far.
---@param document Results
---@param arguments table
---@param kept TestResult[]?
---@return PartialResults
function partial.start(document, arguments, kept)
  local self = setmetatable({
    document = document,
    kept = kept or {},
    json_files = {},
    other_files = {},
    growing = {},
    written = 0,
  }, Partial)
  for _, file in ipairs(report.replaceable_files(arguments)) do
    report.replace_or_remove(file, self:marked_incomplete())
    table.insert(file.output.name == "json" and self.json_files or self.other_files, file)
  end
  return self
end

return partial
