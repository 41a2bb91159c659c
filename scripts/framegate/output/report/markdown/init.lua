-- Markdown for a job summary or a pull request's comment: the verdict, what went wrong, what else
-- a reviewer must know, and the rest folded away.

local analyses = require "framegate.output.report.analyses"
local check_wording = require "framegate.results.check_wording"
local comparisons = require "framegate.output.report.markdown.comparisons"
local findings = require "framegate.output.report.findings"
local format = require "framegate.util.format"
local markup = require "framegate.output.report.markdown.markup"
local names = require "framegate.output.report.names"
local overview = require "framegate.output.report.overview"
local results = require "framegate.results"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local timer_notes = require "framegate.results.timer_notes"
local wording = require "framegate.results.wording"

local block, code = markup.block, markup.code

local markdown = {}

-- A comment holds 65,536 characters, and a job summary more. The rest is for the closing lines
-- and for whatever the user puts around the report.
local ROOM = 60000
-- Kept for the overview, so that no number of failures can hide what was accepted.
local OVERVIEW_ROOM = 20000
local UNFOLDED_ROWS, TABLES_OF_A_FAILURE = 10, 3
-- Enough for the output of a build that failed.
local PROBLEM_LINES = 50

local VERDICTS = { [0] = "✅ Passed", "❌ Failed", "❌ Error", "⚠️ Could not measure" }

---The one line that says most of a test that passed or was skipped.
---@param test TestResult
---@return string
local function headline(test)
  if test.stop then
    return wording.stop(test.stop)
  end
  local closest = test.checks[1]
  for _, check in ipairs(test.checks) do
    if results.limit_usage(check) > results.limit_usage(closest) then
      closest = check
    end
  end
  local gpu = test.runs[1] and test.runs[1].sections[1].metrics.gpu
  if closest then
    return check_wording.line(closest)
  elseif test.records[1] then
    return wording.record(test.records[1])
  elseif gpu then
    return "frame  gpu median  " .. format.value(gpu.median, "ms")
  end
  return ""
end

---@param document Results
---@param test TestResult
---@param label string
---@return string
local function title(document, test, label)
  return ("**%s** %s at %s\n\n"):format(
    label,
    code(names.test(document, test)),
    code(wording.place(test))
  )
end

---@param document Results
---@param test TestResult that did not pass
---@return string
local function fault_entry(document, test)
  local pieces = { title(document, test, wording.LABELS[test.status]) }
  local at_fault = comparisons.faults(test)
  tables.append(pieces, table.move(at_fault, 1, TABLES_OF_A_FAILURE, 1, {}))
  if #at_fault > TABLES_OF_A_FAILURE then
    local more = text.count(#at_fault - TABLES_OF_A_FAILURE, "more run")
    table.insert(pieces, ("And %s like these, among the comparisons below.\n\n"):format(more))
  end
  local others = findings.faults(test, comparisons.shows)
  if others ~= "" then
    table.insert(pieces, block(others))
  end
  return table.concat(pieces)
end

---@param analysis Analysis
---@return string
local function analysis_entry(analysis)
  local rows = tables.map(analysis.rows, function(cells)
    return tables.map(cells, code)
  end)
  local figures = markup.table(tables.map(analysis.columns, code), analysis.alignment, rows)
  local remarks = analysis.remarks[1] and block(table.concat(analysis.remarks, "\n")) or ""
  return code(analysis.heading) .. "\n\n" .. figures .. remarks
end

---@param page MarkdownPage
---@param document Results
---@param folded boolean
local function add_other_tests(page, document, folded)
  local rows = tables.filter_map(document.tests, function(test)
    if test.status == "passed" or test.status == "skipped" then
      local name, place = code(names.test(document, test)), code(wording.place(test))
      return markup.row { wording.LABELS[test.status], name, place, code(headline(test)) }
    end
  end)
  local head = markup.table_head({ "", "test", "place", "closest to its limit" }, "llll")
  if folded or #rows > UNFOLDED_ROWS then
    local summary = #rows == 1 and "1 test passed or was skipped"
      or #rows .. " tests passed or were skipped"
    page:fold(summary, rows, "test", head)
  elseif rows[1] then
    page:add(head)
    page:fill(rows, "test")
    page:add "\n"
  end
end

---What the scripts asked for is shown. Comparisons with a base are many, so they are folded.
---@param page MarkdownPage
---@param document Results
local function add_analyses(page, document)
  local asked_for, with_base = {}, {}
  for _, test in ipairs(document.tests) do
    local name = code(names.test(document, test))
    local is_faulty = test.status ~= "passed" and test.status ~= "skipped"
    local tables_above = is_faulty and TABLES_OF_A_FAILURE or 0
    for _, analysis in ipairs(analyses.of(test)) do
      local comparison = analysis.comparison
      if not (comparison and comparison.gate) then
        table.insert(asked_for, name .. ": " .. analysis_entry(analysis))
      elseif tables_above > 0 and comparisons.has_fault(comparison) then
        tables_above = tables_above - 1
        local rest = comparisons.rest(comparison)
        if rest then
          table.insert(with_base, ("Test %s. %s"):format(name, rest))
        end
      elseif not comparison.not_compared then
        table.insert(with_base, ("Test %s. %s"):format(name, comparisons.whole(comparison)))
      end
    end
  end
  page:fill(asked_for, "table")
  page:fold(text.count(#with_base, "comparison") .. " in full", with_base, "table")
end

---@param page MarkdownPage
---@param document Results
local function add_warnings(page, document)
  local entries = tables.filter_map(document.tests, function(test)
    local lines = findings.warnings(test)
    return lines[1] and title(document, test, "Warning") .. block(table.concat(lines, "\n"))
  end)
  page:fold("Warnings from " .. text.count(#entries, "test"), entries, "warning")
end

---@param page MarkdownPage
---@param document Results
local function add_loaded_files(page, document)
  local entries = tables.filter_map(document.tests, function(test)
    local lines = tables.map(wording.loaded_files(test), code)
    return lines[1]
      and ("%s: %s\n\n"):format(code(names.test(document, test)), table.concat(lines, "; "))
  end)
  page:fill(entries, "loaded file")
end

---Those of checks that did not pass stand with their tests, above.
---@param page MarkdownPage
---@param document Results
local function add_timer_notes(page, document)
  local entries = tables.filter_map(document.tests, function(test)
    local lines = timer_notes.lines(tables.filter(test.checks, function(check)
      return check.status == "passed"
    end))
    return lines[1] and title(document, test, "Note") .. block(table.concat(lines, "\n"))
  end)
  page:fold("Notes on the timer from " .. text.count(#entries, "test"), entries, "note")
end

---@param document Results
---@return string
function markdown.render(document)
  local problems = tables.map(results.problems(document), function(problem)
    return ("**%s** outside the tests\n\n"):format(wording.LABELS[problem.status])
      .. block(wording.stop(problem), PROBLEM_LINES)
  end)
  local faults = tables.map(findings.faulty_tests(document), function(test)
    return fault_entry(document, test)
  end)
  local devices = tables.map(wording.devices(document), function(device)
    return "Device: " .. code(device) .. "\n\n"
  end)
  local runs, warnings = overview.tally(document, code), wording.warnings(document)
  local to_know = comparisons.overview(document, OVERVIEW_ROOM)

  local page = markup.page(ROOM - #to_know)
  local verdict = VERDICTS[results.exit_status(document)]
  page:add(("### %s: %s\n\n"):format(verdict, wording.headline(document)))
  if runs then
    page:add(runs .. ".\n\n")
  else
    page:fill(devices, "device")
  end
  if warnings[1] then
    page:add(block(table.concat(warnings, "\n")))
  end
  page:fill(problems, "problem")
  page:fill(faults, "failing test")
  table.insert(page.pieces, to_know) -- its room was set aside
  add_other_tests(page, document, runs ~= nil)
  add_loaded_files(page, document)
  add_analyses(page, document)
  add_warnings(page, document)
  add_timer_notes(page, document)
  if runs then
    page:fill(devices, "device") -- both sides ran on it, so it is a detail
  end
  return page:text()
end

return markdown
