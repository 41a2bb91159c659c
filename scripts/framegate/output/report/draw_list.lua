-- A run's draws and dispatches, as the console and the page show them.

local columns = require "framegate.util.columns"
local draws = require "framegate.results.draws"
local format = require "framegate.util.format"
local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local draw_list = {}

local LISTED = 10

draw_list.HEADINGS = { "call", "section", "gpu", "triangles", "fragments", "shader", "source" }
draw_list.ALIGNMENT = "llrrrll"
draw_list.SUM_HEADINGS = { "section", "calls", "their sum", "undisturbed", "ratio" }
draw_list.SUM_ALIGNMENT = "lrrrr"

---@param value number?
---@param unit string?
---@return string
local function figure(value, unit)
  return value and format.value(value, unit) or "-"
end

---@param row DrawRow
---@return string[] cells under HEADINGS
function draw_list.cells(row)
  return {
    text.line(draws.title(row)),
    text.line(section_paths.short(row.section)),
    figure(row.gpu, "ms"),
    figure(row.triangles),
    figure(row.fragments),
    text.line(row.shader),
    text.line(row.source or ""),
  }
end

---@param run RunDocument
---@return table<string, DrawRow[]> rows by the path of each section that holds them
local function rows_by_section(run)
  local own, within, open = {}, {}, {}
  for _, row in ipairs(run.draws.rows) do
    own[row.section] = own[row.section] or {}
    table.insert(own[row.section], row)
  end
  for _, section in ipairs(run.sections) do
    within[section.path] = {}
    open[section.depth] = within[section.path]
    for depth = 0, section.depth do
      tables.append(open[depth], own[section.path] or {})
    end
  end
  return within
end

---How the calls, each timed alone, add up beside the section's median in the measured frames.
---@param run RunDocument that has draws
---@param deepest integer
---@return string[][] rows under SUM_HEADINGS
function draw_list.sums(run, deepest)
  local within = rows_by_section(run)
  return tables.filter_map(run.sections, function(section)
    local rows, gpu = within[section.path], section.metrics.gpu
    if not rows[1] or section.depth > deepest then
      return nil
    end
    -- A section's own figures are of the frames in which it ran.
    local calls, share = 0, 0
    for _, row in ipairs(rows) do
      calls, share = calls + row.count * (row.share or 1), math.max(share, row.share or 1)
    end
    local sum = draws.sum(rows)
    sum = sum and sum / share
    return {
      text.line(section_paths.short(section.path)),
      format.value(math.floor(calls / share + 0.5)),
      figure(sum, "ms"),
      figure(gpu and gpu.median, "ms"),
      sum and gpu and gpu.median > 0 and ("x%.2f"):format(sum / gpu.median) or "-",
    }
  end)
end

---@param found DrawTable
---@return string[] sentences on how to read the table
function draw_list.notes(found)
  local method = "each call ran alone, in " .. text.count(found.frames, "extra frame")
  if found.boundary_ms then
    method = ("%s; %s of timing overhead is subtracted"):format(
      method,
      figure(found.boundary_ms, "ms")
    )
  end
  local notes = { method }
  tables.append(notes, tables.map(found.notes or {}, text.line))
  return notes
end

---@param headings string[]
---@param rows string[][]
---@param alignment string
---@return string[]
local function aligned(headings, rows, alignment)
  for _, row in ipairs(rows) do
    row[1] = "  " .. row[1]
  end
  return columns.align({ headings, table.unpack(rows) }, alignment)
end

---@param run RunDocument
---@return string[] lines none unless the run asked for draws
function draw_list.lines(run)
  if not run.draws then
    return { run.draws_problem and "draws are unavailable: " .. text.line(run.draws_problem) }
  end
  local all = run.draws.rows
  if not all[1] then
    return { "no draws or dispatches" }
  end
  local rows = tables.map(table.move(all, 1, LISTED, 1, {}), draw_list.cells)
  local headings = tables.merge(draw_list.HEADINGS, { "costliest draws" })
  local lines = aligned(headings, rows, draw_list.ALIGNMENT)
  if #all > LISTED then
    table.insert(lines, ("  and %d more"):format(#all - LISTED))
  end
  headings = tables.merge(draw_list.SUM_HEADINGS, { "draws by section" })
  table.insert(lines, "")
  tables.append(lines, aligned(headings, draw_list.sums(run, 1), draw_list.SUM_ALIGNMENT))
  for _, note in ipairs(draw_list.notes(run.draws)) do
    table.insert(lines, "  " .. note)
  end
  return lines
end

return draw_list
