-- Sections that run beside earlier work on either side of a comparison. Their readings follow that
-- work and not their own, so they are compared by their times alone, or else not at all.

local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local overlapping = {}

overlapping.HIDDEN = "hidden behind earlier work, and not timed alone"

---@alias Overlap "alone"|"hidden" it has a time alone; or it has none, and reads next to nothing

---@param base TimerDoubt?
---@param new TimerDoubt?
---@return Overlap?
function overlapping.of(base, new)
  base, new = base or {}, new or {}
  if base.hidden or new.hidden then
    return "hidden"
  end
  return (base.alone_ms or new.alone_ms) and "alone" or nil
end

---What most rounds found, so that one disturbed round decides nothing.
---@param all Rounds
---@param path string
---@return Overlap?
function overlapping.in_rounds(all, path)
  local counts = {}
  for _, round in ipairs(all.list) do
    local base, new = round.base.timer_doubts or {}, round.new.timer_doubts or {}
    local found = overlapping.of(base[all.moved[path] or path], new[path])
    if found then
      counts[found] = (counts[found] or 0) + 1
      if counts[found] > all.count / 2 then
        return found
      end
    end
  end
end

---@param all Compared
---@param path string
---@param metric string
---@return boolean
function overlapping.is_hidden(all, path, metric)
  return all.overlaps[path] == "hidden" and (metric == "gpu" or metric == "gpu_self")
end

---@param section SectionChange
---@param overlap Overlap?
function overlapping.mark(section, overlap)
  if overlap == "hidden" then
    section.verdict, section.timer_doubt = "hidden", nil
  elseif overlap == "alone" then
    section.timer_doubt = { alone_ms = section.new }
  elseif section.timer_doubt then
    section.timer_doubt = tables.merge(section.timer_doubt)
    section.timer_doubt.alone_ms = nil
  end
end

---@param sections SectionChange[] that have been marked
---@return string? doubt
function overlapping.doubt(sections)
  local names = tables.filter_map(sections, function(section)
    return section.verdict == "hidden" and text.line(section_paths.short(section.path)) or nil
  end)
  local doubt = '%s, so only the frame shows a change in: %s; timer = "serial" times it alone'
  return names[1] and doubt:format(overlapping.HIDDEN, table.concat(names, ", "))
end

return overlapping
