-- Markdown for a job summary or a pull request: the verdict, what went wrong, and then the rest.
-- Users' text is always set as code, where GitHub finds no markup, mention, link or emoji.

local analyses = require "framegate.output.report.analyses"
local findings = require "framegate.output.report.findings"
local format = require "framegate.util.format"
local names = require "framegate.output.report.names"
local results = require "framegate.results"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local wording = require "framegate.results.wording"

local markdown = {}

-- A comment holds 65,536 characters, and a job summary more. The rest is for the closing lines
-- and for whatever the user puts around the report.
local ROOM = 60000
local SPAN_BYTES, BLOCK_BYTES, BLOCK_LINES = 300, 2000, 14
local UNFOLDED_ROWS, TABLE_ROWS = 10, 40

local VERDICTS = { [0] = "✅ Passed", "❌ Failed", "❌ Error", "⚠️ Could not measure" }

---@param value string
---@param least integer
---@return string backticks more than `value` has in a row
local function fence_for(value, least)
  for backticks in value:gmatch "`+" do
    least = math.max(least, #backticks + 1)
  end
  return ("`"):rep(least)
end

---@param value string
---@return string
local function code(value)
  value = names.clip(text.line(value), SPAN_BYTES)
  if value == "" then
    return ""
  end
  local fence = fence_for(value, 1)
  local space = #fence > 1 and " " or ""
  return fence .. space .. value .. space .. fence
end

---@param value string
---@return string
local function block(value)
  local lines = {}
  for line in value:gmatch "[^\n]+" do
    lines[#lines + 1] = line
  end
  local shown = names.clip(table.concat(lines, "\n", 1, math.min(#lines, BLOCK_LINES)), BLOCK_BYTES)
  if #lines > BLOCK_LINES then
    shown = shown .. "\nand " .. text.count(#lines - BLOCK_LINES, "more line")
  end
  local fence = fence_for(shown, 3)
  return ("%stext\n%s\n%s\n\n"):format(fence, shown, fence)
end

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
    return wording.check(closest)
  elseif test.records[1] then
    return wording.record(test.records[1])
  elseif gpu then
    return "frame  gpu median  " .. format.value(gpu.median, "ms")
  end
  return ""
end

---@param values string[]
---@return string
local function cells(values)
  local coded = tables.map(values, function(value)
    return (code(value):gsub("|", "\\|"))
  end)
  return "| " .. table.concat(coded, " | ") .. " |\n"
end

---@param document Results
---@param test TestResult
---@return string
local function row(document, test)
  return ("| %s "):format(wording.LABELS[test.status])
    .. cells { names.test(document, test), wording.place(test), headline(test) }
end

---@param document Results
---@param test TestResult
---@param analysis Analysis
---@return string
local function analysis_entry(document, test, analysis)
  local lines = { ("%s: %s\n\n"):format(code(names.test(document, test)), code(analysis.heading)) }
  if analysis.rows[1] then
    lines[2] = cells(analysis.columns)
    lines[3] = "|" .. analysis.alignment:gsub(".", { l = " --- |", r = " ---: |" }) .. "\n"
    tables.append(lines, tables.map(table.move(analysis.rows, 1, TABLE_ROWS, 1, {}), cells))
    local left = #analysis.rows - TABLE_ROWS
    lines[#lines + 1] = left > 0 and ("\nAnd %s.\n\n"):format(text.count(left, "more row")) or "\n"
  end
  if analysis.remarks[1] then
    lines[#lines + 1] = block(table.concat(analysis.remarks, "\n"))
  end
  return table.concat(lines)
end

---@param document Results
---@param test TestResult
---@param label string
---@param details string
---@return string
local function entry(document, test, label, details)
  local title = "**%s** %s at %s\n\n"
  return title:format(label, code(names.test(document, test)), code(wording.place(test)))
    .. block(details)
end

---Adds as many of the items as there is room for. Once one is left out, all later ones are.
---@param page { room: integer, [integer]: string }
---@param items string[]
---@param noun string
local function fill(page, items, noun)
  for at, item in ipairs(items) do
    page.room = page.room - #item
    if page.room < 0 then
      page[#page + 1] = ("\nNo room for %s.\n\n"):format(
        text.count(#items - at + 1, "more " .. noun)
      )
      return
    end
    page[#page + 1] = item
  end
end

---@param document Results
---@return string
function markdown.render(document)
  local problems = tables.map(results.problems(document), function(problem)
    return ("**%s** outside the tests\n\n"):format(wording.LABELS[problem.status])
      .. block(wording.stop(problem))
  end)
  local faults = tables.map(findings.faulty_tests(document), function(test)
    return entry(document, test, wording.LABELS[test.status], findings.faults(test))
  end)
  local warnings, rows, analysed = {}, {}, {}
  for _, test in ipairs(document.tests) do
    local lines = findings.warnings(test)
    if lines[1] then
      warnings[#warnings + 1] = entry(document, test, "Warning", table.concat(lines, "\n"))
    end
    if test.status == "passed" or test.status == "skipped" then
      rows[#rows + 1] = row(document, test)
    end
    for _, analysis in ipairs(analyses.of(test)) do
      analysed[#analysed + 1] = analysis_entry(document, test, analysis)
    end
  end
  local devices = tables.map(wording.devices(document), function(device)
    return "Device: " .. code(device) .. "\n\n"
  end)
  local removed = wording.removed_tests(document)

  local verdict = VERDICTS[results.exit_status(document)]
  local page = { ("### %s: %s\n\n"):format(verdict, wording.tally(document)), room = ROOM }
  fill(page, devices, "device")
  fill(page, problems, "problem")
  fill(page, faults, "failing test")
  if rows[1] then
    local folded = #rows > UNFOLDED_ROWS
    local summary = "<details><summary>%d tests passed or were skipped</summary>\n\n"
    if folded then
      page[#page + 1] = summary:format(#rows)
    end
    page[#page + 1] = "| | test | place | closest to its limit |\n| --- | --- | --- | --- |\n"
    fill(page, rows, "test")
    page[#page + 1] = folded and "\n</details>\n\n" or "\n"
  end
  if removed[1] then
    fill(page, { block(table.concat(removed, "\n")) }, "list")
  end
  fill(page, analysed, "table")
  if warnings[1] then
    local summary = "<details><summary>Warnings from %s</summary>\n\n"
    page[#page + 1] = summary:format(text.count(#warnings, "test"))
    fill(page, warnings, "warning")
    page[#page + 1] = "</details>\n\n"
  end
  return table.concat(page)
end

return markdown
