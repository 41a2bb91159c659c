-- Shader statistics in words, for every report: a run's table, and a comparison's changes.

local columns = require "framegate.util.columns"
local format = require "framegate.util.format"
local section_paths = require "framegate.results.section_paths"
local shader_statistics = require "framegate.results.shader_statistics"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local wording = require "framegate.results.wording"

local shader_list = {}

local METRICS = shader_statistics.METRICS
local MOST_CHANGES = 10

---@param metric Metric
---@return string
local function short_name(metric)
  return (metric.name:gsub("^shader_", ""))
end

shader_list.HEADINGS = { "shader", "stage" }
tables.append(shader_list.HEADINGS, tables.map(METRICS, short_name))
table.insert(shader_list.HEADINGS, "sections")
shader_list.ALIGNMENT = "ll" .. ("r"):rep(#METRICS) .. "l"

---@param statistics ShaderStatistics
---@return string[][]
function shader_list.rows(statistics)
  return tables.map(statistics.rows, function(row)
    local cells = { text.line(row.shader), text.line(row.stage or "") }
    for _, metric in ipairs(METRICS) do
      local figure = row.figures and row.figures[metric.name]
      table.insert(cells, figure and format.value(figure, metric.unit) or "?")
    end
    local sections = wording.list(tables.map(row.sections, section_paths.short))
    table.insert(cells, row.sections[1] and text.line(sections) or "(in no measured frame)")
    return cells
  end)
end

---@param statistics ShaderStatistics
---@return string
function shader_list.heading(statistics)
  return text.line("shaders for " .. shader_statistics.origin(statistics))
end

---@param statistics ShaderStatistics
---@return string[] lines why some have no figures
function shader_list.problems(statistics)
  return tables.filter_map(statistics.rows, function(row)
    return row.problem and text.line(("%s was not compiled: %s"):format(row.shader, row.problem))
  end)
end

---@param run RunDocument
---@return string[]
function shader_list.lines(run)
  local statistics = run.shader_statistics
  if not statistics or statistics.problem then
    return {}
  end
  local rows, lines = shader_list.rows(statistics), { shader_list.heading(statistics) }
  table.insert(rows, 1, rows[1] and shader_list.HEADINGS or { "none is used" })
  for _, line in ipairs(columns.align(rows, shader_list.ALIGNMENT)) do
    table.insert(lines, "  " .. line)
  end
  return lines
end

---@param change FigureChange
---@return string such as "registers 16 to 104, waves 32 to 8"
local function figures_of(change)
  local parts = tables.filter_map(METRICS, function(metric)
    local base, new = change.base and change.base[metric.name], change.new[metric.name]
    if not new or base == new then
      return nil
    end
    local from = base and format.value(base, metric.unit) .. " to " or ""
    return ("%s %s%s"):format(short_name(metric), from, format.value(new, metric.unit))
  end)
  return table.concat(parts, ", ")
end

---@param changes ShaderChanges?
---@param quote Quote
---@return string[] lines
function shader_list.changes(changes, quote)
  if not changes then
    return {}
  end
  local lines = tables.map(table.move(changes.rows, 1, MOST_CHANGES, 1, {}), function(change)
    return ("%s %s on %s: %s"):format(
      quote(shader_statistics.title(change)),
      change.base and "changed" or "is new",
      quote(changes.chip),
      figures_of(change)
    )
  end)
  if #changes.rows > #lines then
    table.insert(lines, text.count(#changes.rows - #lines, "more shader") .. " changed")
  end
  return lines
end

return shader_list
