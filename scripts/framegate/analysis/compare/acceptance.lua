-- Regressions that are made on purpose: --accept TEST[=CHANGE], and the same as a commit's
-- Framegate-Accept trailer. This reads them into a Gate, applies them to a comparison, and points
-- out those that do nothing.

local accepts = require "framegate.results.accepts"
local quantity = require "framegate.util.quantity"
local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"
local verdict = require "framegate.analysis.compare.verdict"

local acceptance = {}

acceptance.OPTION = "--accept"

---Only a percentage after the last "=" is a CHANGE, since a name may be like "lights=8".
---@param typed string
---@param source string
---@return Accept? nil if it names no test
function acceptance.parse(typed, source)
  if not typed:find "%S" then
    return nil
  end
  local test, rest = typed:match "^(.*)=(.*)$"
  local change = quantity.parse(rest)
  if not (change and change.unit == "%") then
    return { test = typed, source = source }
  end
  test = test:match "^(.*%S)"
  return test and { test = test, percent = change.value, source = source, typed = typed }
end

---A malformed trailer is only warned of: it may be in a commit that can no longer be changed.
---@param gate Gate
---@param trailers Trailer[]
---@return string[] warnings
function acceptance.add_trailers(gate, trailers)
  local warnings = {}
  for _, trailer in ipairs(trailers) do
    local accept = acceptance.parse(trailer.value, "commit " .. trailer.commit)
    if trailer.misplaced then
      local warning = '"Framegate-Accept: %s" in commit %s is ignored: git takes it for a trailer '
        .. "only in the message's last paragraph, with no prose beside it"
      table.insert(warnings, warning:format(trailer.value, trailer.commit))
    elseif accept then
      table.insert(gate.accepts, accept)
    else
      local warning = 'Framegate-Accept in commit %s is ignored: "%s" is not TEST or TEST=CHANGE'
      table.insert(warnings, warning:format(trailer.commit, trailer.value))
    end
  end
  return warnings
end

---@param gate Gate
---@param test TestTitle
---@return Acceptance? widest of those that name the test
function acceptance.find(gate, test)
  return accepts.widest(gate.accepts, test)
end

---The demands that are left of a test that is accepted.
---@param demands ChangeDemand[]
---@param accepted Acceptance?
---@return ChangeDemand[]
function acceptance.relax(demands, accepted)
  if not accepted then
    return demands
  elseif not accepted.percent then
    return {}
  end
  return tables.map(demands, function(demand)
    return tables.merge(demand, { percent = math.max(demand.percent, accepted.percent) })
  end)
end

---Marks the rows that pass only because the test is accepted.
---@param document ComparisonDocument
---@param binding Check[] of the relaxed demands
---@param accepted Acceptance
function acceptance.mark(document, binding, accepted)
  local check_of = {}
  for _, check in ipairs(binding) do
    check_of[check.path .. " " .. check.metric] = check
  end
  for _, rows in ipairs { document.sections, document.others } do
    for _, row in ipairs(rows) do
      ---@cast row { path: string, metric: string?, verdict: string, floor: Floor? }
      local check = check_of[row.path .. " " .. (row.metric or "gpu")] or { status = "passed" }
      if row.verdict == "regressed" or row.verdict == "inconclusive" then
        row.verdict = check.status == "passed" and "accepted" or verdict.OF_STATUS[check.status]
        row.floor = check.floor
      end
      if row.verdict == "regressed" then
        document.accepted = tables.merge(accepted, { exceeded = true })
      elseif row.verdict == "accepted" and not document.accepted then
        document.accepted = accepted
      end
    end
  end
end

---@param document ComparisonDocument
---@param gate Gate
---@param accepted Acceptance?
---@return Check[] failures for its removed sections, if the gate fails those and the test is not accepted
function acceptance.check_removals(document, gate, accepted)
  if not (gate.fail_on_removed and document.removed[1]) then
    return {}
  elseif accepted then
    document.accepted = document.accepted or accepted
    return {}
  end
  return tables.map(document.removed, function(path)
    return { path = path, status = "failed", reason = verdict.why_removal_fails(gate) }
  end)
end

---@param accept Accept that names no test
---@param known TestTitle[]
---@return string
local function hint(accept, known)
  local before_equals = accept.test:match "^(.*%S)%s*="
  local names, places = {}, {}
  for _, test in ipairs(known) do
    if before_equals and accepts.names(before_equals, test) then
      return ('; a change is a growth in percent, as in "%s=+10%%"'):format(before_equals)
    end
    if not tables.find(names, test.name) then
      table.insert(names, test.name)
    end
    local place = test.file .. ":" .. test.name
    if not tables.find(places, place) then
      table.insert(places, place)
    end
  end
  local has_file = accept.test:find "%.lua:" ~= nil
  return suggest.hint(accept.test, has_file and places or names)
end

---@param accept Accept
---@param known TestTitle[]
---@return string? problem
local function check_name(accept, known)
  local named = tables.filter(known, function(test)
    return accepts.allowance(accept, test)
  end)
  if not named[1] then
    return ('no test here is named "%s"%s'):format(accept.test, hint(accept, known))
  end
  for _, test in ipairs(named) do
    if test.name ~= named[1].name then
      return ('it names both "%s" and "%s"'):format(named[1].name, test.name)
    end
  end
end

---A misspelt name accepts nothing, and the user should learn why.
---@param gate Gate
---@param known TestTitle[] all the tests of both sides, selected or not
---@return string[] warnings
function acceptance.check_names(gate, known)
  local warnings = {}
  for _, accept in ipairs(gate.accepts) do
    local problem = check_name(accept, known)
    if problem then
      local lead = accept.source
      if lead ~= acceptance.OPTION then
        lead = "Framegate-Accept in " .. lead
      end
      table.insert(warnings, lead .. ": " .. problem)
    end
  end
  return warnings
end

return acceptance
