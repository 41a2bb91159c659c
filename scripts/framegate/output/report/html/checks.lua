-- A test's checks, each as a bar against its limit.

local check_wording = require "framegate.results.check_wording"
local markup = require "framegate.output.report.html.markup"
local plot = require "framegate.output.report.html.plot"
local results = require "framegate.results"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local timer_notes = require "framegate.results.timer_notes"
local wording = require "framegate.results.wording"

local h = markup.element

local checks = {}

-- A wildcard can match hundreds of sections. The rest are folded away.
local SHOWN = 12
local RANK = { failed = 1, unmeasured = 2, passed = 3 }

---@param status Status
---@return Markup
function checks.badge(status)
  return h("span.badge." .. status, wording.LABELS[status])
end

---Failures first, and the closest calls first among the passes.
---@param list Check[]
---@return Check[]
function checks.ranked(list)
  return tables.largest_first(tables.largest_first(list, results.limit_usage), function(check)
    return -RANK[check.status]
  end)
end

---Limits line up from row to row, unless a figure is too far over for that.
---@param check Check
---@return Markup
local function bar(check)
  local value = check.value or 0
  local full = math.max(value, (check.high or check.low or 0) / 0.6)
  local stretches = { { class = "track", from = 0, to = full } }
  stretches[2] = { class = check.status, from = 0, to = value }
  if check.low then
    stretches[#stretches + 1] = { class = "mark", from = check.low }
  end
  if check.high then
    stretches[#stretches + 1] = { class = "mark", from = check.high }
  end
  return plot.strip(full, stretches)
end

---@param list Check[]
---@return Markup?
local function table_of(list)
  local rows = tables.map(list, function(check)
    local subject, measure = check_wording.subject(check)
    local value, relation, limit, remark = table.unpack(check_wording.cells(check))
    local parts = check_wording.parts(check)
    return {
      checks.badge(check.status),
      { h("b", { title = check.place, subject }), " ", measure, parts and h("div.note", parts) },
      bar(check),
      h("b." .. check.status, value),
      { relation, " ", limit },
      h("span.note", remark),
    }
  end)
  return markup.table({ "", "check", "against its limit", "measured", "limit", "" }, "llwrrl", rows)
end

---@param check Check
---@return Markup?
local function pictures(check)
  if not check.pictures then
    return nil
  end
  local figures = tables.filter_map({ "actual", "expected", "difference" }, function(kind)
    local path = check.images and check.images[kind]
    return markup.picture(check.pictures[kind], kind .. (path and ": " .. text.line(path) or ""))
  end)
  return markup.panel(check_wording.subject(check), h("div.pictures", figures))
end

---@param list Check[]
---@return Content
function checks.render(list)
  local ranked, notes = check_wording.share_reasons(checks.ranked(list))
  tables.append(notes, timer_notes.lines(list))
  tables.append(notes, check_wording.limit_warnings(list))
  local rest = table.move(ranked, SHOWN + 1, #ranked, 1, {})
  local unpassed = tables.filter(rest, function(check)
    return check.status ~= "passed"
  end)
  local outcome = unpassed[1] and #unpassed .. " not passed" or "all passed"
  return {
    table_of(table.move(ranked, 1, SHOWN, 1, {})),
    rest[1] and markup.fold(text.count(#rest, "more check") .. ", " .. outcome, table_of(rest)),
    tables.map(notes, function(note)
      return h("p.callout.unmeasured", note)
    end),
    tables.filter_map(ranked, pictures),
  }
end

return checks
