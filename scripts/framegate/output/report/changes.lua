-- A comparison in words, for every report. It is plain text.

local format = require "framegate.util.format"
local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local wording = require "framegate.results.wording"

local changes = {}

changes.COLUMNS = { "section", "base", "new", "change", "interval", "verdict", "counts" }
changes.ALIGNMENT = "lrrrlll"

---@param comparison ComparisonDocument
---@return string
function changes.heading(comparison)
  local how = "from stored results"
  if comparison.not_compared then
    how = "not compared: " .. comparison.not_compared
  elseif comparison.in_turns then
    how = text.count(comparison.rounds, "round") .. " in turns"
  end
  return text.line(("%s against %s: %s"):format(comparison.name, comparison.base, how))
end

---@param comparison ComparisonDocument
---@return string[][] rows under COLUMNS
function changes.rows(comparison)
  return tables.map(comparison.sections, function(section)
    local counts = tables.map(section.counts, function(count)
      return ("%s %s to %s"):format(
        text.line(count.metric),
        format.value(count.base),
        format.value(count.new)
      )
    end)
    return {
      text.line(section_paths.short(section.path)),
      format.value(section.base, "ms"),
      format.value(section.new, "ms"),
      format.change(section.change),
      wording.interval(section.interval),
      section.verdict,
      table.concat(counts, ", "),
    }
  end)
end

---@param comparison ComparisonDocument
---@return string?
function changes.culprit(comparison)
  return comparison.culprit
    and "the regression is in " .. text.line(section_paths.short(comparison.culprit))
end

---@param comparison ComparisonDocument
---@return string[]
function changes.remarks(comparison)
  local lines = { changes.culprit(comparison) }
  for _, kind in ipairs { "added", "removed" } do
    local list = tables.map(comparison[kind], section_paths.short)
    if list[1] then
      lines[#lines + 1] = text.line(kind .. " sections: " .. table.concat(list, ", "))
    end
  end
  for _, warning in ipairs(comparison.warnings) do
    lines[#lines + 1] = "warning: " .. text.line(warning)
  end
  return lines
end

return changes
