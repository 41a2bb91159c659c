-- The part of the page for one test: why it ended as it did, then its runs.

local analyses = require "framegate.output.report.analyses"
local analyses_view = require "framegate.output.report.html.analyses"
local checks = require "framegate.output.report.html.checks"
local format = require "framegate.util.format"
local markup = require "framegate.output.report.html.markup"
local run_view = require "framegate.output.report.html.run"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local wording = require "framegate.results.wording"

local h = markup.element

local test_view = {}

---@param test TestResult
---@param run integer? nil for the checks that belong to no run
---@return Check[]
local function checks_of(test, run)
  return tables.filter(test.checks, function(check)
    local owner = test.runs[check.run] and check.run
    return owner == run and not analyses.covers(test, check)
  end)
end

---@param owner TestResult|RunDocument
---@return Content
local function warnings_of(owner)
  return tables.map(owner.warnings or {}, function(warning)
    return h("p.callout.unmeasured", "warning: " .. text.line(warning))
  end)
end

---Of many runs, only those that explain a verdict start unfolded.
---@param test TestResult
---@param alone boolean
---@return Content
local function runs(test, alone)
  return tables.map(test.runs, function(run, number)
    local own = checks_of(test, number)
    local at_fault = own[1] and checks.ranked(own)[1].status ~= "passed"
    local stopped = test.stop and test.status ~= "skipped"
    local last = number == #test.runs and (alone or stopped)
    return h("section.run", {
      h("h3", wording.run(run)),
      checks.render(own),
      warnings_of(run),
      markup.fold("Measurements", run_view.render(run, own), at_fault or last),
    })
  end)
end

---@param test TestResult
---@return Markup?
local function records(test)
  local figures = tables.map(test.records, function(record)
    return { text.line(record.name), text.line(format.value(record.value, record.unit)) }
  end)
  return figures[1] and markup.facts(figures)
end

---@param test TestResult
---@param options { id: string, device: string?, alone: boolean, has_no_verdict: boolean? } `device` where there are several
---@return Markup
function test_view.render(test, options)
  local about = { wording.place(test), ("%.1f s"):format(test.seconds) }
  if test.tags[1] then
    about[#about + 1] = "tags: " .. text.line(table.concat(test.tags, ", "))
  end
  about[#about + 1] = options.device
  local output = test.output and test.output ~= "" and h("pre", test.output)
  local heading = h("h2", { checks.badge(test.status), " ", h("bdi", text.line(test.name)) })
  return h(options.has_no_verdict and "article.c0" or "article." .. test.status, {
    id = options.id,
    not options.has_no_verdict and heading,
    h("p.note", table.concat(about, " · ")),
    test.stop and h("pre.callout." .. test.stop.status, wording.stop(test.stop)),
    warnings_of(test),
    checks.render(checks_of(test, nil)),
    analyses_view.render(test),
    markup.panel("Recorded figures", records(test)),
    output and markup.fold("Output", output, test.status ~= "passed"),
    runs(test, options.alone),
  })
end

return test_view
