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
local JSON_END = "]}\n"

---@class PartialResults
---@field document Results
---@field json_files ReportFile[]
---@field other_files ReportFile[]
---@field head string? what the JSON files have before their tests; nil if they must be rewritten
---@field written integer how many tests they have
---@field size integer? their bytes before JSON_END
---@field refresh_due number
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
local function add_before_end(path, at, more)
  local file <close> = io.open(path, "r+b")
  if not file then
    return false
  end
  file:setvbuf "no" -- one write, so that a kill does not come between two
  return file:seek("end", -#JSON_END) == at and file:write(more .. JSON_END) ~= nil
end

---The tests come last in the file, so that a new one costs only its own bytes.
---@param document Results
function Partial:update_json(document)
  local rest = tables.merge(document)
  rest.tests = nil
  local head = encode(rest):sub(1, -2) .. ',"tests":['
  local appends = head == self.head
  local pieces = {}
  for at = appends and self.written + 1 or 1, #document.tests do
    table.insert(pieces, (at > 1 and "," or "") .. encode(document.tests[at]))
  end
  local tests = table.concat(pieces)
  local size = appends and self.size or #head
  self.head, self.written, self.size = head, #document.tests, size + #tests
  for _, file in ipairs(self.json_files) do
    if appends and not add_before_end(file.path, size, tests) then
      self.head = nil
    elseif not appends and not files.write(file.path, head .. tests .. JSON_END) then
      self.head = nil
    end
  end
end

---Call it when a test has finished. A failure to write is left for the last write to report.
function Partial:update()
  local document = marked_incomplete(self.document)
  if self.json_files[1] then
    self:update_json(document)
  end
  local began = now()
  if began >= self.refresh_due then
    for _, file in ipairs(self.other_files) do
      if REFRESHED[file.output.name] then
        report.write_file(file, document)
      end
    end
    self.refresh_due = now() + REFRESH_PAUSE * (now() - began)
  end
end

---Replaces the outputs of the last run with those of this one, which has no tests yet.
---@param document Results
---@param arguments table
---@return PartialResults
function partial.start(document, arguments)
  local self = setmetatable(
    { document = document, json_files = {}, other_files = {}, written = 0, refresh_due = 0 },
    Partial
  )
  for _, file in ipairs(report.replaceable_files(arguments)) do
    if report.write_file(file, marked_incomplete(document)) then
      os.remove(file.path) -- on a full disk too, the last run's pass must go
    end
    table.insert(file.output.name == "json" and self.json_files or self.other_files, file)
  end
  return self
end

return partial
