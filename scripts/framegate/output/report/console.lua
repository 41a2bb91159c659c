-- Results as they come in: colour and a progress bar on a terminal, plain lines in a log.

local analyses = require "framegate.output.report.analyses"
local check_wording = require "framegate.results.check_wording"
local draw_list = require "framegate.output.report.draw_list"
local columns = require "framegate.util.columns"
local native = require "framegate.native"
local overview = require "framegate.output.report.overview"
local results = require "framegate.results"
local standard_streams = require "framegate.util.standard_streams"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local timer_notes = require "framegate.results.timer_notes"
local wording = require "framegate.results.wording"

local console = {}

local COLORS = {
  passed = "32",
  failed = "1;31",
  error = "1;31",
  unmeasured = "1;33",
  skipped = "36",
  warning = "33",
  dim = "2",
}
local INDENT = "      "
-- A wildcard can match hundreds of sections, and only the closest calls among the passes matter.
-- Beside a failure, none does.
local PASSES_SHOWN = 8

---@class Console
---@field live boolean whether it may redraw a line
---@field colored boolean
---@field bar_shown integer? the width of the progress bar on the screen
---@field leaving_out boolean? a script's output is being dropped
---@field mid_line boolean? a script's output has not ended its line
local Console = {}
Console.__index = Console

---@return Console
function console.new()
  local live = native.system.terminal_width(1) ~= nil and os.getenv "TERM" ~= "dumb"
  return setmetatable(
    { live = live, colored = live and (os.getenv "NO_COLOR" or "") == "" },
    Console
  )
end

---@param style string
---@param value string
---@return string
function Console:paint(style, value)
  return self.colored and ("\27[%sm%s\27[0m"):format(COLORS[style], value) or value
end

---Writes the bytes as they are, after erasing the progress bar.
---@param stream "stdout"|"stderr"
---@param bytes string
function Console:pass_on(stream, bytes)
  if self.bar_shown then
    standard_streams.write("stdout", "\r" .. (" "):rep(self.bar_shown) .. "\r")
    self.bar_shown = nil
  end
  standard_streams.write(stream, bytes)
  if stream == "stdout" then
    self.mid_line = bytes:sub(-1) ~= "\n"
  end
end

---@param line string
function Console:line(line)
  self:pass_on("stdout", (self.mid_line and "\n" or "") .. text.without_commands(line) .. "\n")
end

---Passes on what a script prints, unless too much is waiting for the reader.
---@param stream "stdout"|"stderr"
---@param bytes string
function Console:script_output(stream, bytes)
  local backed_up = standard_streams.is_backed_up()
  if not backed_up then
    -- After a gap, the middle of a line must not come to start one, where CI reads commands.
    self:pass_on(stream, self.leaving_out and "..." .. bytes or bytes)
  elseif not self.leaving_out then
    self:line(
      self:paint("warning", "warning: some output is left out, since it was not being read")
    )
  end
  self.leaving_out = backed_up
end

---@param name string
---@param done integer
---@param total integer
function Console:progress(name, done, total)
  local filled = 20 * done // total
  local bar = ("[%s%s] %d/%d  %s"):format(
    ("#"):rep(filled),
    ("."):rep(20 - filled),
    done,
    total,
    text.line(name)
  )
  local room = (native.system.terminal_width(1) or 80) - 1
  if not self.mid_line then
    self:pass_on("stdout", bar:sub(1, (utf8.offset(bar, room + 1) or 0) - 1))
    self.bar_shown = math.min(room, text.width(bar))
    self.mid_line = false
  end
end

---@param device Device
function Console:device(device)
  self:line(
    self:paint(device.software and "warning" or "dim", "device: " .. wording.device(device))
  )
end

---@param check Check
---@return boolean
local function has_own_note(check)
  return check_wording.own_note(check) ~= nil
end

---@param checks Check[]
---@return Check[] shown
local function worth_showing(checks)
  local passes = tables.filter(checks, function(check)
    return check.status == "passed"
  end)
  table.sort(passes, function(a, b)
    if has_own_note(a) ~= has_own_note(b) then
      return has_own_note(a)
    end
    return results.limit_usage(a) > results.limit_usage(b)
  end)
  local closest = {}
  if #passes == #checks then
    closest = table.move(passes, 1, PASSES_SHOWN, 1, {})
  end
  return tables.filter(checks, function(check)
    return check.status ~= "passed" or tables.find(closest, check)
  end)
end

---@param checks Check[]
function Console:checks(checks)
  local shown, reasons = check_wording.share_reasons(worth_showing(checks))
  local rows = tables.map(shown, function(check)
    local row = { check_wording.subject(check) }
    tables.append(row, check_wording.cells(check))
    return row
  end)
  for at, line in ipairs(columns.align(rows, "llrlrl")) do
    local check = shown[at]
    self:line(INDENT .. (check.status == "passed" and line or self:paint(check.status, line)))
    for _, role in ipairs(tables.keys(check.images or {})) do
      self:line(INDENT .. text.line(role .. ": " .. check.images[role]))
    end
    if check_wording.parts(check) then
      self:line(INDENT .. check_wording.parts(check))
    end
  end
  for _, reason in ipairs(reasons) do
    self:line(INDENT .. reason)
  end
  if #shown < #checks then
    self:line(INDENT .. self:paint("dim", ("and %d more passed"):format(#checks - #shown)))
  end
  for _, note in ipairs(timer_notes.lines(checks)) do
    self:line(INDENT .. note)
  end
  for _, warning in ipairs(check_wording.limit_warnings(checks)) do
    self:line(INDENT .. self:paint("warning", warning))
  end
end

---@param owner RunDocument|TestResult
---@param indent string
function Console:warnings(owner, indent)
  for _, warning in ipairs(owner.warnings or {}) do
    self:line(indent .. self:paint("warning", "warning: " .. text.line(warning)))
  end
end

---@param test TestResult
---@param indent string
function Console:analyses(test, indent)
  for _, analysis in ipairs(analyses.of(test)) do
    self:line(indent .. self:paint("dim", analysis.heading))
    for _, line in ipairs(analyses.lines(analysis)) do
      self:line(indent .. line)
    end
  end
end

---@param test TestResult
function Console:test(test)
  local label = self:paint(test.status, wording.LABELS[test.status])
  self:line(("%s  %s  %s"):format(label, wording.place(test), text.line(test.name)))
  local groups = {} -- the checks by their run's number, and under 0 those of no run
  local limited = {} -- the names of the records that a check already shows
  for _, check in ipairs(test.checks) do
    if not analyses.covers(test, check) then
      groups[check.run or 0] = groups[check.run or 0] or {}
      table.insert(groups[check.run or 0], check)
    end
    limited[check.name or ""] = true
  end
  for number, run in ipairs(test.runs) do
    local draws = draw_list.lines(run)
    if groups[number] or run.warnings[1] or draws[1] or run.file then
      self:line(INDENT .. self:paint("dim", wording.run(run)))
      self:checks(groups[number] or {})
      for _, line in ipairs(draws) do
        self:line(line ~= "" and INDENT .. line or line)
      end
      self:warnings(run, INDENT)
    end
  end
  self:analyses(test, INDENT)
  self:checks(groups[0] or {})
  for _, record in ipairs(test.records) do
    if not limited[record.name] then
      self:line(INDENT .. wording.record(record))
    end
  end
  self:warnings(test, INDENT)
  if test.stop then
    local lead = ""
    if test.stop.status == "skipped" and test.status ~= "skipped" then
      lead = "then skipped: "
    end
    self:line(INDENT .. lead .. wording.stop(test.stop):gsub("\n", "\n" .. INDENT))
  end
end

---@param problem Stop
function Console:problem(problem)
  self:pass_on("stderr", text.without_commands(wording.stop(problem)) .. "\n")
end

---@param document Results
function Console:summary(document)
  for _, line in ipairs(wording.removed_tests(document)) do
    self:line(self:paint("warning", line))
  end
  for _, line in ipairs(wording.warnings(document)) do
    self:line(self:paint("warning", line))
  end
  if #document.tests > 0 then
    local style = results.exit_status(document) == 0 and "passed" or "failed"
    local runs = overview.tally(document)
    self:line(runs and "\n" .. runs or "")
    self:line(self:paint(style, wording.tally(document)))
  end
  for _, problem in ipairs(results.problems(document)) do
    self:problem(problem)
  end
end

return console
