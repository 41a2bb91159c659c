-- The wording that reports, comparisons and the window share. It is plain text, which each escapes.

local apis = require "framegate.results.apis"
local format = require "framegate.util.format"
local results = require "framegate.results"
local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local timer_notes = require "framegate.results.timer_notes"

local wording = {}

---@type table<Status, string>
wording.LABELS =
  { passed = "PASS", failed = "FAIL", error = "ERROR", unmeasured = "UNMEASURED", skipped = "SKIP" }

local MOST_LISTED = 5

---The first few, and how many more there are.
---@param items string[]
---@param separator string? a comma by default
---@return string
function wording.list(items, separator)
  local shown = table.concat(items, separator or ", ", 1, math.min(#items, MOST_LISTED))
  if #items > MOST_LISTED then
    return ("%s and %d more"):format(shown, #items - MOST_LISTED)
  end
  return shown
end

---@param test { file: string, line: integer? }
---@return string
function wording.place(test)
  return text.line(test.file) .. (test.line and ":" .. test.line or "")
end

---@param device Device
---@return string
function wording.device(device)
  local kind = device.software and "a software renderer, not a GPU" or device.vendor
  local line = ("%s (%s), %s"):format(device.renderer, kind, wording.version(device))
  return text.line(device.platform == "none" and line or line .. ", through " .. device.platform)
end

---@param device Device
---@return string version with its API's name
function wording.version(device)
  local title = apis.TITLES[apis.of(device)]
  return device.version:find(title, 1, true) == 1 and device.version
    or title .. " " .. device.version
end

---@param document Results
---@return string[] devices each once
function wording.devices(document)
  local seen = {}
  for _, invocation in ipairs(document.invocations) do
    for _, opened in ipairs(apis.devices(invocation)) do
      seen[wording.device(opened.device)] = true
    end
  end
  return tables.keys(seen)
end

---@param command string[]
---@return string line for a shell
function wording.command(command)
  local quoted = tables.map(command, function(word)
    return word:match "^[%w_.,/=:+@%%-]+$" or text.shell_quote(word)
  end)
  return text.line(table.concat(quoted, " "))
end

---A "+" marks uncommitted changes.
---@param row table from the store, with an invocation's columns
---@return string
function wording.stored_commit(row)
  if not row.commit_id then
    return "no commit"
  end
  return text.line(row.commit_id:sub(1, 10)) .. (row.dirty == 1 and "+" or "")
end

---@param setup Setup
---@return string
function wording.setup(setup)
  return ("%s (shader_api %s, %s uploaded)"):format(
    format.value(setup.ms, "ms"),
    format.value(setup.shader_api, "ms"),
    format.value(setup.upload_bytes, "bytes")
  )
end

---@param value any
---@return string
function wording.param(value)
  return type(value) == "table" and "{...}" or text.line(tostring(value))
end

---@param params table<string, any>
---@return string
function wording.params(params)
  local parts = tables.map(tables.keys(params), function(name)
    return text.line(name) .. "=" .. wording.param(params[name])
  end)
  return table.concat(parts, " ")
end

---@param run RunDocument
---@return string
function wording.title(run)
  local given = {}
  for name, value in pairs(run.params) do
    if value ~= "" then -- a file that was not given
      given[name] = value
    end
  end
  local title = (text.line(run.name) .. " " .. wording.params(given)):gsub(" $", "")
  return apis.qualify(title, run)
end

local AGE_UNITS = { { "day", 86400 }, { "hour", 3600 }, { "minute", 60 } }

---@param file LoadedFile
---@return string
local function age(file)
  if file.age_seconds < -60 then
    return "dated in the future"
  end
  for _, unit in ipairs(AGE_UNITS) do
    if file.age_seconds >= 2 * unit[2] then
      return text.count(math.floor(file.age_seconds / unit[2]), unit[1]) .. " old"
    end
  end
  return text.count(math.floor(math.max(0, file.age_seconds)), "second") .. " old"
end

---How old each file was when the test loaded it. A stale one passes whatever has changed since.
---@param test TestResult
---@return string[]
function wording.loaded_files(test)
  local lines = {}
  for _, run in ipairs(test.runs) do
    local file = run.file
    local line = file
      and text.line(("loaded %s, %s (written %s)"):format(file.name, age(file), file.modified))
    if line and not tables.find(lines, line) then
      table.insert(lines, line)
    end
  end
  return lines
end

---@param run RunDocument
---@return string
function wording.run(run)
  local title = wording.title(run)
  local size = run.size[1] > 0 and (" at %dx%d"):format(run.size[1], run.size[2]) or ""
  local api = run.origin and run.origin.api == "vulkan" and " on Vulkan" or ""
  local line = ("%s: %s%s%s"):format(title, text.count(run.frames, "frame"), size, api)
  if run.origin and run.origin.api == "presentmon" then
    line = ("%s of %s, by PresentMon"):format(line, text.line(run.origin.executable or "?"))
  elseif run.origin and run.origin.api == "etl" then
    line = ("%s: %s of GPU memory, from an event trace"):format(
      title,
      text.count(run.frames, "change")
    )
  elseif run.origin and not run.origin.timer_checked then
    line = ("%s, timer %s (timer unchecked)"):format(line, run.timer)
  else
    line = ("%s, timer %s"):format(line, run.timer)
  end
  return run.file and ("%s; the file is %s"):format(line, age(run.file)) or line
end

---What was checked: "shadows" and "gpu median".
---@param check Check
---@return string subject
---@return string measure
function wording.subject(check)
  local subject = check.name or ""
  if check.path then
    subject = section_paths.short(check.path)
  end
  local measure = ""
  if check.metric then
    measure = check.metric .. (check.share and " share " or " ") .. check.statistic
  end
  return text.line(subject), text.line(measure)
end

---@param check Check
---@return string
local function limit_of(check)
  local low = check.low and format.value(check.low, check.unit)
  local high = check.high and format.value(check.high, check.unit)
  if low and high and low ~= high then
    return text.line(low .. " to " .. high)
  end
  return text.line(high or low or "")
end

---@param ends number[]? in percent
---@return string
function wording.interval(ends)
  return ends and ("[%s, %s]"):format(format.change(ends[1]), format.change(ends[2])) or ""
end

---@param value string
---@return string
local function trim(value)
  return value:match "^%s*(.-)%s*$"
end

local CHANGE_RELATIONS = { passed = "<=", failed = ">", unmeasured = "~" }
local FALL_RELATIONS = { passed = ">=", failed = "<", unmeasured = "~" }

---@param check Check of a comparison
---@param key string
---@return string[]
local function cells_of_change(check, key)
  local why = text.line(check.reason or check.note or "")
  local remarks = { wording.interval(check.interval), why, key }
  local remark = table.concat(remarks, "  "):gsub("   +", "  ")
  return {
    check.value and format.change(check.value) or "?",
    (check.high and CHANGE_RELATIONS or FALL_RELATIONS)[check.status],
    format.change(check.high or check.low --[[@as number]]),
    trim(remark),
  }
end

---@param check Check
---@return string? note nil for one only on the timer, which reports give once for all their checks
function wording.own_note(check)
  return check.note ~= timer_notes.note(check.timer_doubt or {}) and check.note or nil
end

---@param check Check
---@param key string
---@return string[]
local function cells_of_pass(check, key)
  local relation = "<="
  if check.low == check.high then
    relation = "="
  elseif check.low and check.high then
    relation = "in"
  elseif check.low then
    relation = ">="
  end
  local remark = key
  if wording.own_note(check) then
    remark = trim(("%s (%s)"):format(key, text.line(check.note)))
  end
  return { text.line(format.value(check.value, check.unit)), relation, limit_of(check), remark }
end

---@param check Check
---@param key string
---@return string[]
local function cells_of_failure(check, key)
  local over = check.high and check.value > check.high
  local bound = over and check.high or check.low --[[@as number]]
  local value, limit = format.apart(check.value, bound, check.unit)
  local gap = ""
  if bound > 0 then
    gap = "(" .. format.change(100 * (check.value / bound - 1)) .. ")"
  end
  if not check.metric and check.note then
    key = text.line(check.note)
  end
  return { text.line(value), over and ">" or "<", text.line(limit), trim(gap .. "  " .. key) }
end

---The figure, how it stands to the limit, the limit, and a remark: "5.31 ms", ">", "4.00 ms", "(+33%)".
---@param check Check
---@return string[]
function wording.comparison(check)
  local key = check.key and ("[%s]"):format(text.line(check.key)) or ""
  if check.statistic == "change" then
    return cells_of_change(check, key)
  elseif not check.value then
    local unknown = check.status == "failed" and "" or "?" -- what was removed has no figure
    return { unknown, "", limit_of(check), text.line(check.reason or "") }
  elseif check.status == "passed" then
    return cells_of_pass(check, key)
  elseif check.status == "unmeasured" then
    local value = text.line(format.value(check.value, check.unit))
    return { value, "~", limit_of(check), trim(text.line(check.reason or "") .. "  " .. key) }
  end
  return cells_of_failure(check, key)
end

---@param check Check
---@return string?
function wording.parts(check)
  local parts = tables.map(check.parts or {}, function(part)
    return text.line(part.name) .. "  " .. format.value(part.value, part.unit)
  end)
  local said = {}
  if check.pass and check.status == "failed" then
    said[1] = "the pass: " .. text.line(check.pass)
  end
  said[#said + 1] = check.shader and "the shader: " .. text.line(check.shader)
  said[#said + 1] = parts[1] and "largest parts: " .. table.concat(parts, ", ")
  return said[1] and table.concat(said, "; ")
end

---@param check Check
---@return string
function wording.check(check)
  local cells = { wording.subject(check) }
  tables.append(cells, wording.comparison(check))
  local filled = tables.filter(cells, function(cell)
    return cell ~= ""
  end)
  return table.concat(filled, "  ")
end

---Takes a reason that several checks share out of them, so that it is said once.
---@param checks Check[]
---@return Check[] checks in the same order
---@return string[] lines one for each shared reason
function wording.share_reasons(checks)
  local counts, lines = {}, {}
  for _, check in ipairs(checks) do
    if check.reason then
      counts[check.reason] = (counts[check.reason] or 0) + 1
    end
  end
  local stripped = tables.map(checks, function(check)
    local count = counts[check.reason]
    if not count or count == 1 then
      return check
    end
    local line = ("for %d checks: %s"):format(count, text.line(check.reason))
    if not tables.find(lines, line) then
      table.insert(lines, line)
    end
    local copy = tables.merge(check)
    copy.reason = nil
    return copy
  end)
  return stripped, lines
end

---@param checks Check[]
---@return string[] warnings about their limits, each once
function wording.limit_warnings(checks)
  local lines = {}
  for _, check in ipairs(checks) do
    local line = check.warning and "warning: " .. text.line(check.warning)
    if line and not tables.find(lines, line) then
      table.insert(lines, line)
    end
  end
  return lines
end

---@param record Record
---@return string
function wording.record(record)
  return text.line(record.name .. "  " .. format.value(record.value, record.unit))
end

local STOP_WORDS =
  { error = "error: ", unmeasured = "could not measure: ", failed = "", skipped = "" }

---It may have several lines.
---@param stop Stop
---@return string
function wording.stop(stop)
  local place = ""
  if stop.place and stop.status ~= "skipped" then
    place = stop.place .. ": "
  end
  return text.lines(STOP_WORDS[stop.status] .. place .. stop.message)
end

---What an accept did for a comparison.
---@param comparison ComparisonDocument that has `accepted`
---@param quote Quote?
---@return string
function wording.accepted(comparison, quote)
  local accepted = comparison.accepted --[[@as Acceptance]]
  local source = (quote or text.line)(accepted.source)
  local limit = accepted.percent and format.change(accepted.percent)
  if accepted.exceeded then
    return ("beyond %s that %s allows"):format(limit and "the " .. limit or "all", source)
  elseif not limit then
    return "accepted by " .. source
  elseif comparison.not_compared then
    return ("going uncompared is accepted by %s, whose %s was not checked"):format(source, limit)
  end
  return ("accepted up to %s by %s"):format(limit, source)
end

---The warnings that belong to no test, each once.
---@param document Results
---@return string[]
function wording.warnings(document)
  local lines = {}
  for _, invocation in ipairs(document.invocations) do
    for _, warning in ipairs(invocation.warnings or {}) do
      local line = "warning: " .. text.line(warning)
      if not tables.find(lines, line) then
        table.insert(lines, line)
      end
    end
  end
  return lines
end

---@param document Results
---@return string[]
function wording.removed_tests(document)
  local lines = {}
  for _, invocation in ipairs(document.invocations) do
    local against = invocation.against
    if against then
      for _, test in ipairs(against.removed_tests) do
        local line = ("removed since %s: %s  %s"):format(against.base, test.file, test.name)
        if test.deselected then
          line = line .. " (no longer selected by --tag)"
        end
        if test.accepted then
          line = ("%s (accepted by %s)"):format(line, test.accepted.source)
        end
        lines[#lines + 1] = text.line(line)
      end
    end
  end
  return lines
end

---@param parts string[]
---@param counts table<Status, integer>
local function add_other_faults(parts, counts)
  if counts.error > 0 then
    parts[#parts + 1] = text.count(counts.error, "error")
  end
  if counts.unmeasured > 0 then
    parts[#parts + 1] = counts.unmeasured .. " could not be measured"
  end
end

---@param document Results
---@return string
function wording.tally(document)
  local counts = results.tally(document)
  local parts = { counts.passed .. " passed", counts.failed .. " failed" }
  add_other_faults(parts, counts)
  if counts.skipped > 0 then
    parts[#parts + 1] = counts.skipped .. " skipped"
  end
  return table.concat(parts, ", ")
end

---What follows the verdict at the top of a page. It is the tally, unless "5 passed, 0 failed"
---would make a command that fails look good.
---@param document Results
---@return string
function wording.headline(document)
  local counts, problems = results.tally(document), #results.problems(document)
  if results.exit_status(document) == 0 or counts.failed > 0 then
    return wording.tally(document)
  end
  local parts = {}
  add_other_faults(parts, counts)
  if parts[1] then
    parts[#parts] = ("%s, of %s"):format(parts[#parts], text.count(#document.tests, "test"))
  end
  if problems > 0 then
    parts[#parts + 1] = text.count(problems, "problem") .. " outside the tests"
  end
  return table.concat(parts, "; ")
end

return wording
