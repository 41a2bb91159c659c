-- The comparisons with a base as Markdown: a table for each, and the overview of them all.

local changes = require "framegate.output.report.changes"
local draw_changes = require "framegate.output.report.draw_changes"
local markup = require "framegate.output.report.markdown.markup"
local overview = require "framegate.output.report.overview"
local tables = require "framegate.util.tables"
local wording = require "framegate.results.wording"

local code = markup.code

local comparisons = {}

local MARKS = { regressed = "❌", inconclusive = "⚠️", accepted = "☑️", grew = "🔺" }
local USERS_COLUMNS =
  { section = true, counts = true, pass = true, draw = true, shader = true, source = true }
local MOST_DIFFS, DIFF_LINES = 3, 24

---@param column string
---@param cell string
---@param verdict string of its row
---@return string
local function mark_up_cell(column, cell, verdict)
  if USERS_COLUMNS[column] then
    return code(cell)
  end
  local shown = markup.figure(cell)
  local is_stressed = verdict == "regressed" and (column == "change" or column == "verdict")
  return is_stressed and shown ~= "" and "**" .. shown .. "**" or shown
end

---@param rows ChangeRow[]
---@return string
local function marked_table(rows)
  local plain = changes.table(rows)
  local marked = tables.map(rows, function(row, number)
    local cells = tables.map(plain.rows[number], function(cell, at)
      return mark_up_cell(plain.columns[at], cell, row.verdict)
    end)
    return { MARKS[row.verdict] or "", table.unpack(cells) }
  end)
  return markup.table({ "", table.unpack(plain.columns) }, "l" .. plain.alignment, marked)
end

---@param comparison ComparisonDocument
---@return string
local function heading(comparison)
  return ("Run %s, %s:\n\n"):format(code(comparison.name), changes.method(comparison))
end

---@param row ChangeRow
---@return boolean
local function is_at_fault(row)
  return row.verdict == "regressed" or row.verdict == "inconclusive"
end

---Whether `comparisons.faults` shows all that a check would say.
---@param test TestResult
---@param check Check
---@return boolean
function comparisons.shows(test, check)
  local comparison = (test.comparisons or {})[check.comparison]
  if not (comparison and comparison.gate and check.status ~= "passed") then
    return false
  end
  for _, row in ipairs(changes.rows(comparison)) do
    if row.path == check.path and (row.metric or "gpu") == check.metric then
      return is_at_fault(row) and row.limit ~= nil
    end
  end
  return false
end

---@param test TestResult
---@param number integer of its comparison
---@return string[] reasons of the checks that its rows stand for, each once, after their sections
local function reasons_of(test, number)
  local sections_of = {}
  for _, check in ipairs(test.checks) do
    if check.comparison == number and check.reason and comparisons.shows(test, check) then
      local name = check.metric == "gpu" and check.path or check.path .. " " .. check.metric
      sections_of[check.reason] = sections_of[check.reason] or {}
      table.insert(sections_of[check.reason], code(name))
    end
  end
  return tables.map(tables.keys(sections_of), function(reason)
    return wording.list(sections_of[reason]) .. ": " .. code(reason)
  end)
end

---@param comparison ComparisonDocument
---@return boolean
function comparisons.has_fault(comparison)
  if not comparison.gate then
    return false
  end
  return tables.first(changes.rows(comparison), is_at_fault) ~= nil
end

---@param row ChangeRow
---@return boolean
local function is_shown_with_faults(row)
  return is_at_fault(row) or (row.path == "frame" and not row.metric)
end

---@param found DrawChanges?
---@return string
local function draws_of(found)
  if not found then
    return ""
  end
  local plain = draw_changes.table(found)
  local rows = tables.map(plain.rows, function(cells)
    return tables.map(cells, function(cell, at)
      return mark_up_cell(plain.columns[at], cell, "")
    end)
  end)
  local pieces = {
    (draw_changes.heading(found, code):gsub("^t", "T")) .. ":\n\n",
    markup.table(plain.columns, plain.alignment, rows),
    markup.list(draw_changes.remarks(found, code)),
  }
  for rank, shader in ipairs(found.shaders) do
    table.insert(pieces, (draw_changes.shader_heading(shader, code):gsub("^s", "S")) .. "\n\n")
    if shader.diff and rank <= MOST_DIFFS then
      local lines = draw_changes.diff_lines(shader, DIFF_LINES)
      table.insert(pieces, markup.block(table.concat(lines, "\n"), DIFF_LINES + 1, "diff"))
    end
  end
  return table.concat(pieces)
end

---The frame and the rows that are at fault, and where the time was added.
---@param test TestResult
---@param number integer of its comparison
---@return string? nil if no row is at fault
local function faults_of(test, number)
  local comparison = test.comparisons[number]
  if not comparisons.has_fault(comparison) then
    return nil
  end
  local shown = tables.filter(changes.rows(comparison), is_shown_with_faults)
  local explanation = changes.explanation(comparison, code)
  tables.append(explanation, reasons_of(test, number))
  tables.append(explanation, changes.caveats(comparison, code))
  local verdicts = heading(comparison) .. marked_table(shown) .. markup.list(explanation)
  return verdicts .. draws_of(comparison.draws)
end

---@param test TestResult
---@return string[] entries one for each comparison with a row at fault
function comparisons.faults(test)
  return tables.filter_map(test.comparisons or {}, function(_, number)
    return faults_of(test, number)
  end)
end

---@param comparison ComparisonDocument that was compared
---@return string
function comparisons.whole(comparison)
  local caveats = markup.list(changes.caveats(comparison, code))
  return heading(comparison) .. marked_table(changes.rows(comparison)) .. caveats
end

---@param comparison ComparisonDocument
---@return string? table of the rows that `comparisons.faults` leaves out; nil if there are none
function comparisons.rest(comparison)
  local rows = tables.filter(changes.rows(comparison), function(row)
    return not is_shown_with_faults(row)
  end)
  if not rows[1] then
    return nil
  end
  return ("Run %s, besides the rows above:\n\n"):format(code(comparison.name)) .. marked_table(rows)
end

---@param document Results
---@param room integer bytes, which the groups share equally
---@return string
function comparisons.overview(document, room)
  local groups = overview.groups(document, code)
  return table.concat(tables.map(groups, function(group)
    local page = markup.page(room // #groups)
    page:add(("**%s**\n\n"):format(group.title))
    local items = tables.map(group.lines, function(line)
      return "- " .. line .. "\n"
    end)
    page:fill(items, "line")
    return page:text() .. "\n"
  end))
end

return comparisons
