-- A comparison in words, for every report: its heading, the rows of its table, and its remarks.
-- All is plain text, unless a report passes a Quote that sets users' text apart in its own way.

local check_wording = require "framegate.results.check_wording"
local format = require "framegate.util.format"
local passes = require "framegate.results.passes"
local section_paths = require "framegate.results.section_paths"
local shader_list = require "framegate.output.report.shader_list"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local timer_notes = require "framegate.results.timer_notes"
local wording = require "framegate.results.wording"

local changes = {}

---@alias Quote fun(users_text: string): string

local MOST_INCREASES, MOST_ADDED_PASSES = 3, 5

---One row of a comparison's table: a section's GPU time, or another of its metrics.
---@alias ChangeRow SectionChange|OtherChange

---What a program printed before it failed.
---@param comparison ComparisonDocument
---@return string[]
function changes.output(comparison)
  local lines = { comparison.output and "the end of its output:" }
  for _, line in ipairs(comparison.output or {}) do
    table.insert(lines, "  " .. text.lines(line))
  end
  return lines
end

---@param comparison ComparisonDocument
---@return string
function changes.method(comparison)
  if comparison.not_compared then
    return "not compared: " .. text.line(comparison.not_compared)
  elseif not comparison.in_turns then
    return "from stored results"
  end
  local method = text.count(comparison.rounds or 0, "round") .. " in turns"
  if comparison.frames then
    return ("%s, of %s each"):format(method, text.count(comparison.frames, "frame"))
  end
  return method
end

---@param comparison ComparisonDocument
---@return string
function changes.heading(comparison)
  local sides = text.line(comparison.name .. " against " .. comparison.base)
  return sides .. ": " .. changes.method(comparison)
end

---@param comparison ComparisonDocument
---@param other ChangeRow
---@return boolean whether its section's row has it among the counts
local function is_among_counts(comparison, other)
  for _, section in ipairs(comparison.sections) do
    for _, count in ipairs(section.counts) do
      if section.path == other.path and count.metric == other.metric then
        return true
      end
    end
  end
  return false
end

---@param comparison ComparisonDocument
---@return ChangeRow[] rows the sections, then the other metrics
function changes.all_rows(comparison)
  local rows = tables.merge(comparison.sections)
  tables.append(rows, comparison.others or {})
  return rows
end

---@param comparison ComparisonDocument
---@return ChangeRow[] rows for a table, which shows an unjudged count only beside its section
function changes.rows(comparison)
  return tables.filter(changes.all_rows(comparison), function(row)
    return row.verdict ~= "grew" or not is_among_counts(comparison, row)
  end)
end

---@param row ChangeRow
---@return string such as "post/blur" or "frame cpu"
function changes.subject(row)
  local path = section_paths.short(row.path)
  return text.line(row.metric and path .. " " .. row.metric or path)
end

---@param row ChangeRow
---@param value number
---@return string
local function figure(row, value)
  return text.line(format.value(value, row.unit or "ms"))
end

---@param row ChangeRow
---@return string
local function change_of(row)
  if row.change then
    return format.change(row.change)
  end
  return row.new > row.base and "from 0" or ""
end

---@param row ChangeRow|DrawChange
---@return string[] such as "draw_calls 19 to 21"
function changes.counts(row)
  return tables.map(row.counts or {}, function(count)
    local base, new = format.value(count.base), format.value(count.new)
    return ("%s %s to %s"):format(text.line(count.metric), base, new)
  end)
end

---@param row ChangeRow
---@return string
local function counts_of(row)
  return table.concat(changes.counts(row), ", ")
end

---@alias Column { name: string, alignment: string, cell: (fun(row: any): string), optional: boolean? }

---@type Column[]
local COLUMNS = {
  { name = "section", alignment = "l", cell = changes.subject },
  {
    name = "base",
    alignment = "r",
    cell = function(row)
      return figure(row, row.base)
    end,
  },
  {
    name = "new",
    alignment = "r",
    cell = function(row)
      return figure(row, row.new)
    end,
  },
  { name = "change", alignment = "r", cell = change_of },
  {
    name = "interval",
    alignment = "l",
    cell = function(row)
      return check_wording.interval(row.interval)
    end,
  },
  {
    name = "limit",
    alignment = "r",
    optional = true,
    cell = function(row)
      return row.limit and format.change(row.limit) or ""
    end,
  },
  {
    name = "verdict",
    alignment = "l",
    cell = function(row)
      return row.verdict
    end,
  },
  { name = "counts", alignment = "l", optional = true, cell = counts_of },
  {
    name = "pass",
    alignment = "l",
    optional = true,
    cell = function(row)
      return text.line(row.pass or "")
    end,
  },
}

---An optional column is left out if no row has anything in it.
---@param rows any[]
---@param columns Column[]? by default those of ChangeRow
---@return { columns: string[], alignment: string, rows: string[][] }
function changes.table(rows, columns)
  local laid_out = { columns = {}, alignment = "", rows = {} }
  for _, column in ipairs(columns or COLUMNS) do
    local cells = tables.map(rows, column.cell)
    if not column.optional or table.concat(cells) ~= "" then
      table.insert(laid_out.columns, column.name)
      laid_out.alignment = laid_out.alignment .. column.alignment
      for number, cell in ipairs(cells) do
        laid_out.rows[number] = laid_out.rows[number] or {}
        table.insert(laid_out.rows[number], cell)
      end
    end
  end
  return laid_out
end

---@param row ChangeRow
---@param quote Quote
---@return string such as "frame cpu 1.00 ms to 2.00 ms (+100%)"
function changes.phrase(row, quote)
  local figures = ("%s to %s"):format(figure(row, row.base), figure(row, row.new))
  if row.unit and not tables.find({ "ms", "count", "bytes", "%" }, row.unit) then
    figures = quote(figures)
  end
  local change = row.change and (" (%s)"):format(format.change(row.change)) or ""
  return ("%s %s%s"):format(quote(changes.subject(row)), figures, change)
end

---@param comparison ComparisonDocument
---@param quote Quote
---@return string
local function largest_increases(comparison, quote)
  local grown = tables.filter(comparison.sections, function(section)
    local is_top_level = #section_paths.separators(section.path) == 1
    return is_top_level and section.new > section.base
  end)
  table.sort(grown, function(a, b)
    return a.new - a.base > b.new - b.base
  end)
  local parts = tables.map(table.move(grown, 1, MOST_INCREASES, 1, {}), function(section)
    local added = format.value(section.new - section.base, "ms")
    return ("%s (+%s)"):format(quote(changes.subject(section)), added)
  end)
  if not parts[1] then
    return ""
  end
  local lead = parts[2] and "the largest increases are " or "the largest increase is "
  return "; " .. lead .. table.concat(parts, ", ")
end

---framegate words these itself, so only one from a tampered file can need quoting.
---@param phrase string such as "in frames 91 to 120"
---@param quote Quote
---@return string
local function frames_phrase(phrase, quote)
  return phrase:match "^[%w ,]+$" or quote(phrase)
end

---The frames in which time was added, said once for all the sections that share them.
---@param comparison ComparisonDocument
---@param said string? a phrase that needs no repeating
---@param quote Quote
---@return string[]
local function frames_of_others(comparison, said, quote)
  local phrases, subjects = {}, {}
  for _, section in ipairs(comparison.sections) do
    local phrase = section.added_in
    if phrase and phrase ~= said then
      if not subjects[phrase] then
        table.insert(phrases, phrase)
        subjects[phrase] = {}
      end
      table.insert(subjects[phrase], quote(changes.subject(section)))
    end
  end
  return tables.map(phrases, function(phrase)
    local sections = wording.list(subjects[phrase])
    return ("time was added to %s %s"):format(sections, frames_phrase(phrase, quote))
  end)
end

---@param comparison ComparisonDocument
---@param quote Quote
---@return string[] lines for the costliest
local function added_passes(comparison, quote)
  local all, rest = comparison.added_passes or {}, 0
  local lines = tables.filter_map(all, function(added, rank)
    if rank > MOST_ADDED_PASSES then
      rest = rest + added.gpu
      return nil
    end
    local name, time = quote(section_paths.short(added.path)), format.value(added.gpu, "ms")
    return ("%s is new, and takes %s: %s"):format(name, time, quote(added.pass))
  end)
  if #all > #lines then
    table.insert(
      lines,
      ("the other %d new ones take %s"):format(#all - #lines, format.value(rest, "ms"))
    )
  end
  return lines
end

---In which sections, and in which frames, the GPU time of a regression was added.
---@param comparison ComparisonDocument
---@param quote Quote?
---@return string[]
function changes.explanation(comparison, quote)
  quote = quote or text.line
  local culprit, regressed ---@type SectionChange?, boolean?
  for _, section in ipairs(comparison.sections) do
    regressed = regressed or section.verdict == "regressed"
    if section.path == comparison.culprit then
      culprit = section
    end
  end
  local lines, said = {}, nil
  if culprit and (culprit.path ~= "frame" or #comparison.sections == 1) then
    said = culprit.added_in
    local frames = said and ", " .. frames_phrase(said, quote) or ""
    local subject = culprit.path == passes.ADDED and "the added passes"
      or quote(changes.subject(culprit))
    lines[1] = "the regression is in " .. subject .. frames
  elseif culprit or regressed then
    lines[1] = "no single section explains it" .. largest_increases(comparison, quote)
  end
  if lines[1] then
    tables.append(lines, added_passes(comparison, quote))
  end
  tables.append(lines, frames_of_others(comparison, said, quote))
  return lines
end

---How the run and its sections differ from the base's.
---@param comparison ComparisonDocument
---@param quote Quote?
---@return string[]
function changes.differences(comparison, quote)
  quote = quote or text.line
  local function name(path)
    return quote(section_paths.short(path))
  end
  local moved = tables.filter_map(comparison.sections, function(section)
    return section.moved_from and name(section.moved_from) .. " to " .. name(section.path)
  end)
  local lines = {}
  local function add(label, items)
    if items[1] then
      table.insert(lines, label .. ": " .. table.concat(items, ", "))
    end
  end
  add("the run changed", tables.map(comparison.changes or {}, quote))
  add("added sections", tables.map(comparison.added, name))
  add("removed sections", tables.map(comparison.removed, name))
  add("moved sections", moved)
  tables.append(lines, shader_list.changes(comparison.shaders, quote))
  return lines
end

---Names the rows that only --min-delta let pass, those that gained the most time first.
---@param rows ChangeRow[]
---@param quote Quote
---@return string[] lines one for each floor: GPU and CPU times have their own
function changes.floors(rows, quote)
  local by_floor = {}
  for _, row in ipairs(rows) do
    if row.floor then
      local floor = format.value(row.floor.ms, "ms")
      by_floor[floor] = by_floor[floor] or {}
      table.insert(by_floor[floor], row)
    end
  end
  return tables.map(tables.keys(by_floor), function(floor)
    table.sort(by_floor[floor], function(a, b)
      return a.new - a.base > b.new - b.base
    end)
    local named = tables.map(by_floor[floor], function(row)
      return ("%s (%s)"):format(quote(changes.subject(row)), change_of(row))
    end)
    return ("only within --min-delta %s: %s"):format(floor, wording.list(named))
  end)
end

---Where the timer, and not the limit alone, had a say in the verdicts.
---@param comparison ComparisonDocument
---@param quote Quote?
---@return string[]
function changes.caveats(comparison, quote)
  quote = quote or text.line
  local lines = changes.floors(changes.rows(comparison), quote)
  tables.append(lines, tables.map(timer_notes.lines(comparison.sections, true), quote))
  return lines
end

---All that follows the table, but for the warnings.
---@param comparison ComparisonDocument
---@return string[]
function changes.remarks(comparison)
  local lines = changes.explanation(comparison)
  if comparison.accepted then
    table.insert(lines, wording.accepted(comparison))
  end
  tables.append(lines, changes.differences(comparison))
  tables.append(lines, changes.caveats(comparison))
  tables.append(lines, changes.output(comparison))
  return lines
end

---Runs that went uncompared for one and the same reason become one entry, named after them all.
---@param comparisons ComparisonDocument[]
---@return ComparisonDocument[]
function changes.merge_uncompared(comparisons)
  local merged, by_reason, names = {}, {}, {}
  for _, comparison in ipairs(comparisons) do
    local reason = comparison.not_compared
    if not reason then
      table.insert(merged, comparison)
    elseif by_reason[reason] then
      table.insert(names[reason], comparison.name)
      by_reason[reason].name = wording.list(names[reason], "; ")
    else
      by_reason[reason], names[reason] = tables.merge(comparison), { comparison.name }
      table.insert(merged, by_reason[reason])
    end
  end
  return merged
end

return changes
