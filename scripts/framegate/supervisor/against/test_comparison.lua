-- Compares one finished test with the base's. Every run of either side ends up as one comparison in
-- the test's results: with its verdict, or with the reason why it has none.

local acceptance = require "framegate.analysis.compare.acceptance"
local describe = require "framegate.analysis.compare.describe"
local files = require "framegate.util.files"
local guilty_draws = require "framegate.supervisor.against.guilty_draws"
local hidden_waits = require "framegate.supervisor.against.hidden_waits"
local native = require "framegate.native"
local paired_run = require "framegate.supervisor.against.paired_run"
local pairing = require "framegate.analysis.compare.pairing"
local play = require "framegate.supervisor.against.play"
local results = require "framegate.results"
local same_files = require "framegate.supervisor.against.same_files"
local stale_build = require "framegate.supervisor.against.stale_build"
local tables = require "framegate.util.tables"
local verdict = require "framegate.analysis.compare.verdict"
local wording = require "framegate.results.wording"

local test_comparison = {}

local LEFT_OUT = "it has against = false"
local NEWLY_LEFT_OUT = "it now has against = false, which the base's run has not"

---@class TestComparison
---@field against Against
---@field test TestResult
---@field accepted Acceptance?
---@field lists { base: ListedRun[], new: ListedRun[] }
---@field sides Sides
---@field base_stop Stop? what ended the base's test early
---@field waits HiddenWaits
---@field concluded { pair: PairedRun, document: ComparisonDocument, checks: Check[] }[]
local TestComparison = {}
TestComparison.__index = TestComparison

---@param against Against
---@param test TestResult
---@param listed ListedRun[]
---@return TestComparison
function test_comparison.new(against, test, listed)
  local self = { against = against, test = test, lists = { base = {}, new = listed } }
  self.concluded = {}
  self.accepted = acceptance.find(against.gate, test)
  return setmetatable(self, TestComparison)
end

---@param listed ListedRun
---@return ComparisonDocument
function TestComparison:document_for(listed)
  local run = tables.find(self.lists.new, listed) and self.test.runs[listed.run]
  local title = wording.title(run or listed --[[@as RunDocument]])
  return verdict.document(title, self.against.base.label, true)
end

---@param listed ListedRun
---@param kind "new"|"left_out"|"removed"|"problem"
---@param reason string
function TestComparison:add_uncompared(listed, kind, reason)
  local document, check = self:document_for(listed), nil
  local before, output = reason:match "^(.-)\nthe end of its output:(\n.*)"
  if output then
    reason, document.output = before, {}
    for line in output:gmatch "\n  ([^\n]*)" do
      table.insert(document.output, line)
    end
  end
  -- Reports show it within a line.
  reason = reason:gsub(":\n%s*", ": "):gsub("%s*\n%s*", "; "):gsub("; $", "")
  document.not_compared, document.uncompared = reason, kind
  if kind == "problem" then
    check = { name = "change", status = "unmeasured", reason = reason }
  elseif kind == "removed" and self.against.gate.fail_on_removed then
    check = {
      name = document.name,
      status = "failed",
      reason = verdict.why_removal_fails(self.against.gate),
    }
  elseif reason == NEWLY_LEFT_OUT and self.against.gate.strict then
    check = { name = document.name, status = "failed", reason = "newly left out, with --strict" }
  end
  if check and self.accepted then
    document.accepted, check = self.accepted, nil
  end
  results.add_comparison(self.test, document, { check })
end

---For a test that the base cannot run at all.
---@param kind "new"|"problem"
---@param reason string
function TestComparison:leave_all(kind, reason)
  for _, listed in ipairs(self.lists.new) do
    if listed.left_out then
      self:add_uncompared(listed, "left_out", LEFT_OUT)
    elseif listed.run then
      self:add_uncompared(listed, kind, reason)
    end
  end
  if kind == "problem" and not self.lists.new[1] then
    -- It may have lost runs.
    local whole_test = { name = self.test.name, params = {}, key = "", frames = 0, settings = {} }
    self:add_uncompared(whole_test, kind, reason)
  end
end

---The same file has another path on each side, and must not look like a change of a parameter.
---@param listed ListedRun[]
function TestComparison:unify_file_names(listed)
  for _, run in ipairs(listed) do
    for name, value in pairs(run.params) do
      if type(value) == "string" and value:find "/" and native.system.kind(value) then
        run.params[name] = self.against.base:name(files.resolve(value))
      end
    end
  end
end

---Learns the base's runs with each cut short, and again in full if that leaves anything in doubt.
---@return Pairing
function TestComparison:pair_runs()
  self.lists.base, self.base_stop = self.sides.base:list_runs()
  self:unify_file_names(self.lists.base)
  self:unify_file_names(self.lists.new)
  local paired = pairing.of(self.lists.base, self.lists.new)
  local in_doubt = self.base_stop ~= nil
  for _, listed in ipairs(self.lists.new) do
    local partner = paired.partner[listed]
    if listed.measured and not (partner and partner.measured) then
      in_doubt = true
    end
  end
  if not in_doubt or self.sides.base.in_full or native.process.interrupted() then
    return paired
  end
  self.sides.base.in_full = true
  paired = self:pair_runs()
  self.sides.base.in_full = false -- the rounds find out for themselves whether they need it
  return paired
end

---@param listed ListedRun of the new side
---@return string? reason why the base's copy lacks a file that the test or this run uses
function TestComparison:gap(listed)
  local base = self.against.base
  local paths = tables.keys(tables.merge(self.sides.base.files, self.sides.new.files))
  tables.append(paths, listed.files or {})
  for _, path in ipairs(paths) do
    local reason = base:gap_at(path)
    if reason then
      return reason
    end
  end
  -- What else a program reads cannot be seen, so any gap may matter.
  if listed.files and base.gaps[1] then
    return base.gaps[1].reason
  end
end

---A base that skips may do so for want of a file or a build, and so hide a run that it has.
---@return boolean
function TestComparison:base_ended_early()
  local stop, own = self.base_stop, self.test.stop
  local both_skip = stop and own and stop.status == own.status and stop.message == own.message
  return stop ~= nil and not both_skip
end

---@param listed ListedRun of the new side
---@param paired Pairing
---@return ("new"|"left_out"|"problem")? kind nil if it can take turns
---@return string? reason nil too if neither side has anything to compare
function TestComparison:why_not_played(listed, paired)
  local partner, solo = paired.partner[listed], self.test.runs[listed.run]
  local stop, gap = self.base_stop, self:gap(listed)
  if listed.left_out and partner and not partner.left_out then
    return "left_out", NEWLY_LEFT_OUT
  elseif listed.left_out then
    return "left_out", LEFT_OUT
  elseif not solo then
    local reason = "the base measures it, and the new side does not: "
    return "problem",
      partner and partner.measured and reason .. (listed.problem or "it stopped") or nil
  elseif gap then
    return "problem", gap
  elseif partner and partner.problem then
    return "problem", "in the base, " .. partner.problem
  elseif partner and (partner.measured or not stop) then
    return nil
  elseif stop and self:base_ended_early() then
    return "problem", self.against:explain("base", stop)
  elseif paired.ambiguous[listed] then
    return "problem",
      "its parameters changed, and the base has several runs of its name; name each run"
  end
  return "new", "the run is new"
end

---@param pair PairedRun
function TestComparison:add_played(pair)
  local listed, base = pair.listed.new, self.against.base
  local problem = self:gap(listed) or pair.problem
  if native.process.interrupted() and (pair.fault or pair:wants_round()) then
    problem = "interrupted" -- whatever its workers then made of it
  elseif pair.fault and not problem then
    problem = self.against:explain(pair.fault.side.name, pair.fault.stop)
  elseif not problem then
    problem = same_files.overwritten_by_build(base, self.sides, pair.rounds.list[1])
  end
  if problem then
    return self:add_uncompared(listed, "problem", problem)
  end
  local document = self:document_for(listed)
  local changes = pairing.changes(pair.listed.base, listed)
  document.changes = changes[1] and changes
  local checks, first = pair:conclude(document), pair.rounds.list[1]
  local changed = pairing.doubt(pair.listed.base, listed)
  if changed and self.accepted then
    table.insert(document.warnings, changed)
    document.accepted = document.accepted or self.accepted
  elseif changed then
    describe.doubt(document, changed .. "; if that is meant, accept the test")
  end
  local budgets = tables.filter(self.test.checks, function(check)
    return check.run == listed.run
  end)
  for _, renumbered in ipairs(pair.rounds.pairing:renumbered(budgets)) do
    describe.doubt(document, renumbered)
  end
  self.waits:check(pair, document, checks)
  local shared = same_files.read_by_both(base, self.sides, first.base.program)
  if shared then
    describe.doubt(document, shared)
  end
  local stale = stale_build.doubt(base, first.base.program, first.new.program)
  if stale then
    describe.doubt(document, stale)
  end
  local same, is_doubt = same_files.executable(base, first.base.program, first.new.program)
  if same and is_doubt then
    describe.doubt(document, same)
  elseif same then
    table.insert(document.warnings, same)
  end
  results.add_comparison(self.test, document, checks)
  local added = self.test.comparisons[#self.test.comparisons]
  table.insert(self.concluded, { pair = pair, document = added, checks = checks })
end

---@param paired Pairing
function TestComparison:add_removed(paired)
  if self.test.stop and self.test.stop.status ~= "skipped" then
    return -- its later runs were not reached
  end
  local reason = self.test.stop and "the test now skips it" or "the run is gone"
  for _, listed in ipairs(self.lists.base) do
    if not (listed.problem or listed.left_out or paired.partner[listed]) then
      self:add_uncompared(listed, "removed", reason)
    end
  end
  local stop = self.base_stop
  local has_runs = self.lists.new[1] or self.lists.base[1]
  if stop and stop.status ~= "skipped" and not has_runs then
    self:leave_all("problem", self.against:explain("base", stop))
  end
end

---Tells both sides what to do at each fg.fit. It is compared at the larger of their answers: at the new
---side's alone, a slowdown just above that value would not be seen.
---@param paired Pairing? nil while the base's answers are still to be found
function TestComparison:order_fits(paired)
  local fits = native.json.object {}
  for _, run in ipairs(self.lists.new) do
    if run.fitted then
      local order, partner =
        native.json.object { answer = run.fitted.value }, paired and paired.partner[run]
      if paired and order.answer then
        order.compare_at =
          math.max(order.answer, partner and partner.fitted and partner.fitted.value or 0)
      end
      fits[run.name] = fits[run.name] or {}
      table.insert(fits[run.name], order)
    end
  end
  self.sides.base.request.fits, self.sides.new.request.fits = fits, fits
end

---@param sides Sides
---@param after_round fun(number: integer, seconds: number)
function TestComparison:run(sides, after_round)
  self.sides, self.waits = sides, hidden_waits.new(sides)
  self:order_fits()
  local paired = self:pair_runs()
  self:order_fits(paired)
  local playing, pair_of, unplayed = {}, {}, {}
  for _, listed in ipairs(self.lists.new) do
    local kind, reason = self:why_not_played(listed, paired)
    local gate = self.against.gate ---@type Gate?
    if self.against.narrow then
      gate = self.against.narrow(self.test, listed)
    end
    if kind then
      unplayed[listed] = reason and { kind = kind, reason = reason }
    elseif gate then
      local both, solo = { base = paired.partner[listed], new = listed }, self.test.runs[listed.run]
      pair_of[listed] = paired_run.new(self.lists, both, solo, gate, self.accepted)
      table.insert(playing, pair_of[listed])
    end
  end
  play.rounds(sides, playing, after_round)
  for _, listed in ipairs(self.lists.new) do
    if pair_of[listed] then
      self:add_played(pair_of[listed])
    elseif unplayed[listed] then
      self:add_uncompared(listed, unplayed[listed].kind, unplayed[listed].reason)
    end
  end
  self:add_removed(paired)
  for _, done in ipairs(self.against.finds_draws and self.concluded or {}) do
    done.document.draws =
      guilty_draws.find(self.against, sides, done.pair, done.document, done.checks)
  end
end

return test_comparison
