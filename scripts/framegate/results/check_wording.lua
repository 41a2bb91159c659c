-- A check in words: what was checked, its figure against its limit, and its remarks. It is plain text,
-- which each report escapes.

local format = require "framegate.util.format"
local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local timer_notes = require "framegate.results.timer_notes"

local check_wording = {}

---What was checked: "shadows" and "gpu median".
---@param check Check
---@return string subject
---@return string measure
function check_wording.subject(check)
  local subject = check.name or ""
  if check.path then
    subject = section_paths.short(check.path)
  end
  local measure = ""
  if check.metric then
    measure = check.metric .. (check.share and " share " or " ") .. check.statistic
  end
  return text.line(subject), text.line(measure)
end

---@param check Check
---@return string
local function limit_of(check)
  local low = check.low and format.value(check.low, check.unit)
  local high = check.high and format.value(check.high, check.unit)
  if low and high and low ~= high then
    return text.line(low .. " to " .. high)
  end
  return text.line(high or low or "")
end

---@param ends number[]? in percent
---@return string
function check_wording.interval(ends)
  return ends and ("[%s, %s]"):format(format.change(ends[1]), format.change(ends[2])) or ""
end

---@param value string
---@return string
local function trim(value)
  return value:match "^%s*(.-)%s*$"
end

local CHANGE_RELATIONS = { passed = "<=", failed = ">", unmeasured = "~" }
local FALL_RELATIONS = { passed = ">=", failed = "<", unmeasured = "~" }

---@param check Check of a comparison
---@param key string
---@return string[]
local function cells_of_change(check, key)
  local why = text.line(check.reason or check.note or "")
  local remarks = { check_wording.interval(check.interval), why, key }
  local remark = table.concat(remarks, "  "):gsub("   +", "  ")
  return {
    check.value and format.change(check.value) or "?",
    (check.high and CHANGE_RELATIONS or FALL_RELATIONS)[check.status],
    format.change(check.high or check.low --[[@as number]]),
    trim(remark),
  }
end

---@param check Check
---@return string? note nil for one only on the timer, which reports give once for all their checks
function check_wording.own_note(check)
  return check.note ~= timer_notes.note(check.timer_doubt or {}) and check.note or nil
end

---@param check Check
---@param key string
---@return string[]
local function cells_of_pass(check, key)
  local relation = "<="
  if check.low == check.high then
    relation = "="
  elseif check.low and check.high then
    relation = "in"
  elseif check.low then
    relation = ">="
  end
  local remark = key
  if check_wording.own_note(check) then
    remark = trim(("%s (%s)"):format(key, text.line(check.note)))
  end
  return { text.line(format.value(check.value, check.unit)), relation, limit_of(check), remark }
end

---@param check Check
---@param key string
---@return string[]
local function cells_of_failure(check, key)
  local over = check.high and check.value > check.high
  local bound = over and check.high or check.low --[[@as number]]
  local value, limit = format.apart(check.value, bound, check.unit)
  local gap = ""
  if bound > 0 then
    gap = "(" .. format.change(100 * (check.value / bound - 1)) .. ")"
  end
  if not check.metric and check.note then
    key = text.line(check.note)
  end
  return { text.line(value), over and ">" or "<", text.line(limit), trim(gap .. "  " .. key) }
end

---The figure, how it stands to the limit, the limit, and a remark: "5.31 ms", ">", "4.00 ms", "(+33%)".
---@param check Check
---@return string[]
function check_wording.cells(check)
  local key = check.key and ("[%s]"):format(text.line(check.key)) or ""
  if check.statistic == "change" then
    return cells_of_change(check, key)
  elseif not check.value then
    local unknown = check.status == "failed" and "" or "?" -- what was removed has no figure
    return { unknown, "", limit_of(check), text.line(check.reason or "") }
  elseif check.status == "passed" then
    return cells_of_pass(check, key)
  elseif check.status == "unmeasured" then
    local value = text.line(format.value(check.value, check.unit))
    return { value, "~", limit_of(check), trim(text.line(check.reason or "") .. "  " .. key) }
  end
  return cells_of_failure(check, key)
end

---@param check Check
---@return string?
function check_wording.parts(check)
  local parts = tables.map(check.parts or {}, function(part)
    return text.line(part.name) .. "  " .. format.value(part.value, part.unit)
  end)
  local said = {}
  if check.pass and check.status == "failed" then
    said[1] = "the pass: " .. text.line(check.pass)
  end
  said[#said + 1] = check.shader and "the shader: " .. text.line(check.shader)
  said[#said + 1] = parts[1] and "largest parts: " .. table.concat(parts, ", ")
  return said[1] and table.concat(said, "; ")
end

---@param check Check
---@return string
function check_wording.line(check)
  local cells = { check_wording.subject(check) }
  tables.append(cells, check_wording.cells(check))
  local filled = tables.filter(cells, function(cell)
    return cell ~= ""
  end)
  return table.concat(filled, "  ")
end

---Takes a reason that several checks share out of them, so that it is said once.
---@param checks Check[]
---@return Check[] checks in the same order
---@return string[] lines one for each shared reason
function check_wording.share_reasons(checks)
  local counts, lines = {}, {}
  for _, check in ipairs(checks) do
    if check.reason then
      counts[check.reason] = (counts[check.reason] or 0) + 1
    end
  end
  local stripped = tables.map(checks, function(check)
    local count = counts[check.reason]
    if not count or count == 1 then
      return check
    end
    table.insert(lines, ("for %d checks: %s"):format(count, text.line(check.reason)))
    local copy = tables.merge(check)
    copy.reason = nil
    return copy
  end)
  return stripped, tables.unique(lines)
end

---@param checks Check[]
---@return string[] warnings about their limits, each once
function check_wording.limit_warnings(checks)
  return tables.unique(tables.filter_map(checks, function(check)
    return check.warning and "warning: " .. text.line(check.warning)
  end))
end

return check_wording
