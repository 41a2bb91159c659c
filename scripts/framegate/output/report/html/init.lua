-- The result document as one self-contained page, with no scripts: verdicts first, then each test.

local check_wording = require "framegate.results.check_wording"
local checks = require "framegate.output.report.html.checks"
local findings = require "framegate.output.report.findings"
local invocation_view = require "framegate.output.report.html.invocation"
local markup = require "framegate.output.report.html.markup"
local overview = require "framegate.output.report.overview"
local page = require "framegate.output.report.html.page"
local results = require "framegate.results"
local tables = require "framegate.util.tables"
local test_view = require "framegate.output.report.html.test"
local text = require "framegate.util.text"
local wording = require "framegate.results.wording"

local h = markup.element

local html = {}

local VERDICTS = { [0] = "passed", "failed", "error", "unmeasured" }
local WORST_FIRST = { "error", "failed", "unmeasured", "passed", "skipped" }

---@param document Results
---@return integer[] numbers of the tests
local function worst_first(document)
  local numbers = {}
  for _, status in ipairs(WORST_FIRST) do
    for number, test in ipairs(document.tests) do
      if test.status == status then
        numbers[#numbers + 1] = number
      end
    end
  end
  return numbers
end

---@param test TestResult
---@return string?
local function cause(test)
  if test.stop and test.stop.status == test.status then
    return wording.stop(test.stop):match "[^\n]*"
  end
  local faults = tables.filter(checks.ranked(test.checks), function(check)
    return check.status ~= "passed"
  end)
  local more = #faults > 1 and (", and %d more"):format(#faults - 1) or ""
  return faults[1] and check_wording.line(faults[1]) .. more
end

---@param document Results
---@param test TestResult
---@return string? nil where there is one invocation
local function origin(document, test)
  if #document.invocations < 2 then
    return nil
  end
  local device = document.invocations[test.invocation].device
  local on = device and " on " .. text.line(device.renderer) or ""
  return ("invocation %d%s"):format(test.invocation, on)
end

---@param document Results
---@param order integer[]
---@return Markup?
local function verdicts(document, order)
  local entries = tables.map(order, function(number)
    local test = document.tests[number]
    local why, from = cause(test), origin(document, test)
    return h("li", {
      checks.badge(test.status),
      h("div", {
        h("a", { href = "#test-" .. number, h("bdi", text.line(test.name)) }),
        h("span.note", { " ", wording.place(test), from and " · " .. from }),
        why and h("div.cause", why),
      }),
    })
  end)
  return entries[1] and h("ol.verdicts", entries)
end

---@param document Results
---@return Content
local function callouts(document)
  local list = tables.map(results.problems(document), function(problem)
    return h("pre.callout." .. problem.status, wording.stop(problem))
  end)
  for _, line in ipairs(wording.warnings(document)) do
    list[#list + 1] = h("p.callout.unmeasured", line)
  end
  local software = {}
  for _, invocation in ipairs(document.invocations) do
    if invocation.device and invocation.device.software then
      software[text.line(invocation.device.renderer)] = true
    end
  end
  for _, renderer in ipairs(tables.keys(software)) do
    list[#list + 1] = h("p.callout.unmeasured", {
      h("b", renderer .. " is a software renderer, not a GPU."),
      " Its times do not predict a GPU's.",
    })
  end
  return list
end

---@param group OverviewGroup
---@return Markup?
local function overview_panel(group)
  local items = tables.map(group.lines, function(line)
    return h("li", line)
  end)
  return markup.panel(group.title, h("ul", items))
end

---@param document Results
---@return string
function html.render(document)
  local verdict, tally = VERDICTS[results.exit_status(document)], wording.headline(document)
  local order, plain_title = worst_first(document), findings.title_without_verdict(document)
  local invocations = tables.map(document.invocations, function(invocation, number)
    local title = document.invocations[2] and h("h4", "Invocation " .. number)
    return h("section.invocation", { title, invocation_view.render(invocation) })
  end)
  local tests = tables.map(order, function(number)
    local test = document.tests[number]
    local options = { id = "test-" .. number, device = origin(document, test), alone = #order == 1 }
    options.has_no_verdict = plain_title ~= nil
    return test_view.render(test, options)
  end)
  if plain_title then
    local header = h("header", { h("h1", plain_title), callouts(document), invocations })
    return page.render(plain_title, { header, h("main", tests) })
  end
  local runs = overview.tally(document)
  local header = h("header", {
    h("h1", { checks.badge(verdict), " ", tally }),
    runs and h("p", runs),
    callouts(document),
    verdicts(document, order),
    tables.map(overview.groups(document), overview_panel),
    invocations,
  })
  return page.render(wording.LABELS[verdict] .. ": " .. tally, { header, h("main", tests) })
end

return html
