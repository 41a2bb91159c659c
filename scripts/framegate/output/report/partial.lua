-- Keeps a run's results so far on disk, marked incomplete, for when it is killed.

local files = require "framegate.util.files"
local native = require "framegate.native"
local report = require "framegate.output.report"
local tables = require "framegate.util.tables"

local encode, now = native.json.encode, native.system.now

local partial = {}

local INCOMPLETE = {
  status = "unmeasured",
  message = "these results are incomplete: the run was killed, or is still going",
}
-- The other formats cannot say that they are incomplete, so they stay empty until the end.
local REFRESHED = { junit = true, markdown = true, html = true }
-- Those reports are made whole each time, so the next waits this many times as long as one took.
local REFRESH_PAUSE = 50
-- It also waits for the tests that have come since, which make it slower, but no longer than this.
local LONGEST_PAUSE_SECONDS = 30
local JSON_END = "]}\n"

---@class PartialResults
---@field document Results
---@field json_files ReportFile[]
---@field other_files ReportFile[]
---@field head string? what the JSON files have before their tests; nil if they must be rewritten
---@field written integer how many tests they have
---@field size integer? their bytes before JSON_END
---@field refreshed { at: number, seconds: number, cpu_per_test: number }? the last time
local Partial = {}
Partial.__index = Partial

---@param document Results
---@return Results copy
local function marked_incomplete(document)
  local invocation = tables.merge(document.invocations[1])
  invocation.problems = tables.merge(invocation.problems)
  table.insert(invocation.problems, INCOMPLETE)
  return tables.merge(document, { invocations = { invocation } })
end

---@param path string
---@param at integer where its end starts, unless something else has changed the file
---@param more string
---@return boolean written
local function replace_end(path, at, more)
  local file <close> = io.open(path, "r+b")
  if not file then
    return false
  end
  file:setvbuf "no" -- one write, so that a kill does not come between two
  return file:seek("end", -#JSON_END) == at and file:write(more) ~= nil
end

---@param head string
---@param tests TestResult[]
function Partial:rewrite_json(head, tests)
  local pieces = { head }
  for at, test in ipairs(tests) do
    tables.append(pieces, { at > 1 and "," or "", encode(test) })
  end
  self.head, self.size = head, 0
  for _, piece in ipairs(pieces) do
    self.size = self.size + #piece
  end
  table.insert(pieces, JSON_END)
  for _, file in ipairs(self.json_files) do
    if not files.write(file.path, pieces) then
      self.head = nil
    end
  end
end

---@param test TestResult
function Partial:append_json(test)
  local more = "," .. encode(test) .. JSON_END
  for _, file in ipairs(self.json_files) do
    if not replace_end(file.path, self.size, more) then
      self.head = nil
    end
  end
  self.size = self.size + #more - #JSON_END
end

---The tests come last in the file, so that a new one costs only its own bytes.
---@param document Results
function Partial:update_json(document)
  local rest, tests = tables.merge(document), document.tests
  rest.tests = nil
  local head = encode(rest):sub(1, -2) .. ',"tests":['
  if head == self.head and #tests == self.written + 1 then
    self:append_json(tests[#tests])
  else
    self:rewrite_json(head, tests)
  end
  self.written = #tests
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
  local document = marked_incomplete(self.document)
  if self.json_files[1] then
    self:update_json(document)
  end
  if self:is_refresh_due() then
    self:refresh(document)
  end
end

---Replaces the outputs of the last run with those of this one, which has no tests yet.
---@param document Results
---@param arguments table
---@return PartialResults
function partial.start(document, arguments)
  local self =
    setmetatable({ document = document, json_files = {}, other_files = {}, written = 0 }, Partial)
  for _, file in ipairs(report.replaceable_files(arguments)) do
    if report.write_file(file, marked_incomplete(document)) then
      os.remove(file.path) -- on a full disk too, the last run's pass must go
    end
    table.insert(file.output.name == "json" and self.json_files or self.other_files, file)
  end
  return self
end

return partial
