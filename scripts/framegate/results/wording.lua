-- Devices, runs and outcomes in the words that reports, comparisons and the window share. It is plain
-- text, which each escapes. check_wording.lua has the same for checks.

local apis = require "framegate.results.apis"
local format = require "framegate.util.format"
local results = require "framegate.results"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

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
  return text.list(items, MOST_LISTED, separator)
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
  return tables.unique(tables.filter_map(test.runs, function(run)
    local file = run.file
    return file
      and text.line(("loaded %s, %s (written %s)"):format(file.name, age(file), file.modified))
  end))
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
      table.insert(lines, "warning: " .. text.line(warning))
    end
  end
  return tables.unique(lines)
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
          local percent = test.accepted.percent
          local unchecked = percent
            and (", whose %s was not checked"):format(format.change(percent))
          line = ("%s (accepted by %s%s)"):format(line, test.accepted.source, unchecked or "")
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
