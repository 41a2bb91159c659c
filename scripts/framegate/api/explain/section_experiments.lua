-- The experiments on one section: each in turns against the unaltered workload, with more rounds
-- for those whose noise leaves the bound open.

local bound = require "framegate.analysis.explain.bound"
local errors = require "framegate.util.errors"
local experiments = require "framegate.results.experiments"
local local_turns = require "framegate.measure.local_turns"
local native = require "framegate.native"
local savings = require "framegate.analysis.explain.savings"
local section_paths = require "framegate.results.section_paths"
local sections = require "framegate.analysis.explain.sections"
local tables = require "framegate.util.tables"

local now = native.system.now

local section_experiments = {}

-- About so many more rounds let an interval leave out one more wild round at each end.
local MORE_ROUNDS, MOST_ROUNDS = 5, 100

---@class ExplainSubject
---@field work Workload
---@field plan RunPlan
---@field fragments FragmentCounts of the unaltered workload

---@class ExplainedPart
---@field name string
---@field percent number of the section's time
---@field interval number[]

---@class Experiment
---@field document ExperimentDocument
---@field evidence Evidence
---@field turns LocalTurns? while more rounds can be played
---@field fragments FragmentCounts?
---@field outcome ExperimentOutcome?

---Shader runs are not counted in turns, so they take a run of their own.
---@param work Workload
---@param plan RunPlan
---@return FragmentCounts
---@return Measurement
function section_experiments.count_fragments(work, plan)
  local measured, counts = work:measure(tables.merge(plan, { pipeline = true })), {}
  for _, section in ipairs(measured.data.sections) do
    counts[section.path] = sections.usual(measured.data, section, "fragments")
  end
  return counts, measured
end

---@param kind string
---@param problem string
---@param flaw string
---@return Experiment
local function without_figures(kind, problem, flaw)
  return { document = { kind = kind, problem = problem }, evidence = { flaw = flaw } }
end

---@param experiment Experiment
---@param subject ExplainSubject
---@param section Explanation
local function read_rounds(experiment, subject, section)
  local kind, rounds = experiment.document.kind, experiment.turns.rounds
  experiment.document, experiment.evidence =
    savings.describe(kind, section, rounds, subject.fragments, experiment.fragments)
  experiment.evidence.calls = experiment.outcome.altered
  if experiment.outcome.problem then
    local flaw = "was not applied to every call: " .. experiment.outcome.problem
    experiment.document.flaw, experiment.evidence.flaw = flaw, flaw
  end
end

---@param subject ExplainSubject
---@param section Explanation
---@param kind ExperimentKind
---@return Experiment
local function begin(subject, section, kind)
  local work, path = subject.work, section.path
  if not (work.altered and tables.find(work:experiment_kinds(), kind)) then
    return {
      document = { kind = kind, unavailable = true },
      evidence = { flaw = "cannot be done here" },
    }
  end
  local name = experiments.describe { [path] = kind }
  local altered, plan = work:altered { [path] = kind }, tables.merge(subject.plan, { name = name })
  local fragments, measured = section_experiments.count_fragments(altered, plan)
  local outcome = measured.experiments[1]
  if outcome.altered == 0 and outcome.problem then
    return without_figures(kind, outcome.problem, "could not be applied: " .. outcome.problem)
  elseif outcome.altered == 0 then
    local nothing = { value = 0, low = 0, high = 0 }
    return { document = { kind = kind, nothing_to_change = true }, evidence = { saved = nothing } }
  end
  local experiment = {
    document = { kind = kind },
    turns = local_turns.new({ base = work, new = altered }, plan, 0),
    fragments = fragments,
    outcome = outcome,
  }
  experiment.turns:measure {}
  read_rounds(experiment, subject, section)
  return experiment
end

---One experiment that breaks the workload must not cost the others.
---@param subject ExplainSubject
---@param section Explanation
---@param kind ExperimentKind
---@return Experiment
local function attempt(subject, section, kind)
  local stop, experiment = errors.catch(begin, subject, section, kind)
  if not stop then
    return experiment
  end
  local problem = stop.message:match "[^\n]*"
  local message = ("%s in %s: %s"):format(kind, section_paths.short(section.path), stop.message)
  errors.first_unmeasured = { status = "unmeasured", message = message, place = stop.place }
  return without_figures(kind, problem, "could not be measured")
end

---@param facts SectionFacts
---@param by_kind table<string, Experiment>
---@return Bound
local function decide(facts, by_kind)
  local evidence = {}
  for kind, experiment in pairs(by_kind) do
    evidence[kind] = experiment.evidence
  end
  return bound.decide(facts, evidence)
end

---@param experiment Experiment
---@param deadline number
---@return boolean played
local function add_rounds(experiment, deadline)
  local rounds = experiment.turns.rounds
  local seconds = MORE_ROUNDS * rounds.seconds / rounds.count
  if rounds.count >= MOST_ROUNDS or now() + seconds > deadline then
    return false
  end
  experiment.turns:add_rounds(MORE_ROUNDS)
  return true
end

---Fills in the explanation.
---@param explanation Explanation
---@param subject ExplainSubject
---@param facts SectionFacts
---@param deadline number for rounds beyond the least
---@param later integer sections still to come, for which it leaves time
---@return number seconds that the least rounds took
function section_experiments.run(explanation, subject, facts, deadline, later)
  local obstacle = bound.obstacle(facts)
  if obstacle then
    explanation.reason = obstacle
    return 0
  end
  local began, by_kind = now(), {}
  for _, kind in ipairs(experiments.KINDS) do
    by_kind[kind] = attempt(subject, explanation, kind)
  end
  local seconds, found = now() - began, decide(facts, by_kind)
  deadline = deadline - seconds * math.min(later, math.max(0, deadline - now()) // seconds)
  repeat
    local played = false
    for _, kind in ipairs(found.noisy or {}) do
      if add_rounds(by_kind[kind], deadline) then
        read_rounds(by_kind[kind], subject, explanation)
        played = true
      end
    end
    found = decide(facts, by_kind)
  until not played
  explanation.bound, explanation.reason = found.bound, found.reason
  explanation.frames = subject.plan.frames
  explanation.experiments = tables.map(experiments.KINDS, function(kind)
    return by_kind[kind].document
  end)
  explanation.parts = tables.map(found.parts, function(part)
    return {
      name = bound.name_causes(part.causes, facts),
      percent = 100 * part.value,
      interval = { 100 * part.low, 100 * part.high },
    }
  end)
  return seconds
end

return section_experiments
