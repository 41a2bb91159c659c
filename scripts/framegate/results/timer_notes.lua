-- Doubts about GPU times in words, for checks, comparisons and tables of sections.

local format = require "framegate.util.format"
local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local timer_notes = {}

local MOST_NAMED = 3
-- A limit that is this many times a reading and its error leaves nothing to act on.
local FAR_LIMIT = 200

---@alias Doubted { path: string?, timer_doubt: TimerDoubt? } a check, a section or a comparison's row

---The `note` of one check.
---@param doubt TimerDoubt
---@return string
function timer_notes.note(doubt)
  local parts = {}
  if doubt.error_ms then
    parts[1] = ("%s too short for the timer, whose error there is %s"):format(
      doubt.of_frame and "the frame is" or "it is",
      format.value(doubt.error_ms, "ms")
    )
  end
  if doubt.alone_ms then
    local alone = format.value(doubt.alone_ms, "ms")
    table.insert(parts, ("it overlaps earlier work, and takes %s alone"):format(alone))
  end
  if doubt.may_overlap then
    table.insert(parts, "it may overlap earlier work, and then takes longer alone")
  end
  return table.concat(parts, "; ")
end

---@param item Doubted|Check
---@return boolean
local function is_far_within(item)
  if item.status ~= "passed" or item.low or item.share or not item.high then
    return false
  end
  return item.high > FAR_LIMIT * (item.value + (item.timer_doubt.error_ms or 0))
end

---@param items Doubted[]
---@param field "error_ms"|"alone_ms"|"may_overlap"
---@return string? sections the first few, each once; nil if none has the field
---@return string? times their figure, or its range
local function gather(items, field)
  local names, seen, least, most = {}, {}, math.huge, 0
  for _, item in ipairs(items) do
    local doubt = item.timer_doubt or {}
    local ms = doubt[field] == true and 0 or doubt[field]
    local path = doubt.of_frame and field == "error_ms" and "frame" or item.path
    local is_moot = ms and field == "error_ms" and is_far_within(item)
    if ms and path and not seen[path] and not is_moot then
      seen[path], least, most = true, math.min(least, ms), math.max(most, ms)
      table.insert(names, text.line(section_paths.short(path)))
    end
  end
  if not names[1] then
    return nil
  end
  local low, high = format.value(least, "ms"), format.value(most, "ms")
  return text.list(names, MOST_NAMED), low == high and low or low .. " to " .. high
end

local KINDS = {
  {
    field = "error_ms",
    line = "note: too short for the timer to resolve to 5%%: %s; its error there is %s",
  },
  {
    field = "alone_ms",
    line = "note: overlapping earlier work, and so read too short: %s; the time alone is %s",
    compared = "note: overlapping earlier work, and so compared by the time alone: %s",
  },
  {
    field = "may_overlap",
    line = "note: may overlap earlier work, and so read too short: %s; the serial timer times it alone",
  },
}

---One line for each kind of doubt, however many sections have it.
---@param items Doubted[]
---@param are_compared boolean? they are the rows of a comparison
---@return string[]
function timer_notes.lines(items, are_compared)
  return tables.filter_map(KINDS, function(kind)
    local sections, times = gather(items, kind.field)
    return sections and (are_compared and kind.compared or kind.line):format(sections, times)
  end)
end

---What a table of sections puts in the rows that are in doubt, and before the notes below it.
timer_notes.MARK = "~"

return timer_notes
