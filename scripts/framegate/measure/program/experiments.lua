-- Experiments on a program. It knows its passes only by number, so a short unaltered start shows which
-- are meant. runtime/inject/experiments.h has the rules that come of that, and what the program reports.

local context = require "framegate.measure.context"
local errors = require "framegate.util.errors"
local experiments = require "framegate.results.experiments"
local failure_report = require "framegate.measure.program.failure_report"
local launch = require "framegate.measure.program.launch"
local pass_rules = require "framegate.results.pass_rules"
local passes = require "framegate.results.passes"
local program = require "framegate.measure.program"
local program_faults = require "framegate.results.program_faults"
local run_options = require "framegate.measure.run_options"
local section_paths = require "framegate.results.section_paths"
local stream_collector = require "framegate.measure.stream_collector"
local stream_source = require "framegate.measure.stream_source"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local timing = require "framegate.measure.timing"

local program_experiments = {}

local BITS =
  { skip = 1, one_pixel = 2, flat_shader = 4, tiny_textures = 8, no_blend = 16, overdraw = 32 }
local KINDS_BY_API = {
  gl = experiments.KINDS,
  gles = experiments.KINDS,
  vulkan = { "skip", "one_pixel", "flat_shader", "no_blend" },
}
-- The unaltered start goes on past these only while some path has not turned up.
local SURVEY_FRAMES = 16
-- Linux's limit on one variable is 128 KiB.
local MOST_RULE_BYTES = 130000

---@class Alteration
---@field entries AlterationEntry[]
---@field rules string for FRAMEGATE_EXPERIMENTS

---@class Survey What is known of a program from its starts so far.
---@field source StreamSource?
---@field frames table<table<string, NamedSection>, true> the sections of each different frame

---@type table<string, Survey>
local surveys = {}

---@param description Program
---@return Survey
local function survey_of(description)
  local words = { description.cwd, description.start or "", description.delimiter }
  table.insert(words, program.invocation(description))
  for _, rule in ipairs(description.passes) do
    table.insert(words, rule.name .. pass_rules.spell(rule))
  end
  local key = table.concat(words, "\0")
  surveys[key] = surveys[key] or { frames = {} }
  return surveys[key]
end

---@param survey Survey
---@param collector StreamCollector
local function learn(survey, collector)
  survey.source = collector.sources[1] or survey.source
  for _, frame in ipairs(collector.details) do
    survey.frames[frame.sections] = true
  end
end

---@param description Program
---@return ExperimentKind[]
function program_experiments.kinds_for(description)
  local source = survey_of(description).source
  if not source then
    return experiments.KINDS
  end
  return source.preloaded and KINDS_BY_API[source.api] or {}
end

---@param frames table<table<string, NamedSection>, true>
---@return string[]
local function paths_in(frames)
  local paths = {}
  for sections in pairs(frames) do
    for _, section in pairs(sections) do
      paths[section.path] = true
    end
  end
  return tables.keys(paths)
end

---@param entries AlterationEntry[]
---@param paths string[]
---@return AlterationEntry?
local function first_unmatched(entries, paths)
  return tables.first(entries, function(entry)
    return not tables.first(paths, entry.covers)
  end)
end

---Starts the program, unaltered and untimed, to see its sections.
---@param description Program
---@param entries AlterationEntry[]
---@param plan RunPlan
local function look_at(description, entries, plan)
  local survey, timer = survey_of(description), timing.new(plan)
  local collector = stream_collector.new {
    frames = plan.to_exit and math.huge or plan.frames,
    warmup = plan.warmup or run_options.WARMUP,
    start = description.start,
    passes = description.passes,
    keeps_details = true,
  }
  local allowance <close> = context.stop_clock()
  local running <close> = launch.start(description, collector, timer)
  local is_enough = running:await(function()
    allowance:renew()
    learn(survey, collector)
    collector.details = {}
    local has_all = collector.stored >= SURVEY_FRAMES
      and not plan.to_exit
      and not first_unmatched(entries, paths_in(survey.frames))
    return has_all or collector:is_full()
  end, false)
  if not is_enough and (running.ending ~= "exit 0" or collector.stored == 0) then
    running:fail(failure_report.ending(running.ending))
  end
end

---@param entries AlterationEntry[]
---@param path string
---@return integer
local function bits_at(entries, path)
  local bits = 0
  for _, entry in ipairs(entries) do
    bits = bits | (entry.covers(path) and BITS[entry.kind] or 0)
  end
  return bits
end

---@param streamed string
---@param pass Pass?
---@param bits integer
---@return string
local function rule_text(streamed, pass, bits)
  local size, shaders = pass and pass.size or { 0, 0 }, pass and pass.shaders or {}
  local words = { bits, size[1], size[2], #shaders }
  for _, shader in ipairs(shaders) do
    table.insert(words, shader.hash)
  end
  return ("%s %d:%s"):format(table.concat(words, " "), #streamed, streamed)
end

---@param survey Survey
---@param entries AlterationEntry[]
---@return string
local function rules_for(survey, entries)
  local by_streamed, is_wanted, rules = {}, {}, {}
  for sections in pairs(survey.frames) do
    for streamed, section in pairs(sections) do
      local bits = bits_at(entries, section.path)
      by_streamed[streamed] = by_streamed[streamed] or {}
      by_streamed[streamed][rule_text(streamed, section.pass, bits)] = true
      -- A group that is altered just as its parent is needs no rule, and there may be thousands.
      local parent = section.path:gsub("\\.", "__"):match "^(.*)/"
      local inherited = parent and bits_at(entries, section.path:sub(1, #parent)) or 0
      is_wanted[streamed] = is_wanted[streamed] or bits ~= inherited or (bits ~= 0 and section.pass)
    end
  end
  for _, streamed in ipairs(tables.keys(by_streamed)) do
    tables.append(rules, is_wanted[streamed] and tables.keys(by_streamed[streamed]) or {})
  end
  return table.concat(rules)
end

---@param description Program
---@param entries AlterationEntry[]
---@param plan RunPlan
---@return Survey
function program_experiments.survey(description, entries, plan)
  local survey = survey_of(description)
  if plan.to_exit or first_unmatched(entries, paths_in(survey.frames)) then
    look_at(description, entries, plan)
  end
  local paths = paths_in(survey.frames)
  local unmatched = first_unmatched(entries, paths)
  if unmatched then
    errors.raise("fg.experiment: %s", section_paths.explain_no_match(unmatched.path, paths))
  end
  return survey
end

---@param description Program
---@param survey Survey
---@param entries AlterationEntry[]
---@return Program
function program_experiments.altered(description, survey, entries)
  local rules = rules_for(survey, entries)
  if #rules > MOST_RULE_BYTES then
    errors.raise "fg.experiment: the paths match too many sections; name their parents instead"
  end
  return tables.merge(description, { alteration = { entries = entries, rules = rules } })
end

---@param description Program
---@param given Experiments
---@param plan RunPlan
---@return Program description to start in its place
function program_experiments.apply(description, given, plan)
  local entries = experiments.entries(given)
  local survey = program_experiments.survey(description, entries, plan)
  local kinds = program_experiments.kinds_for(description)
  for _, entry in ipairs(entries) do
    if not survey.source.preloaded then
      errors.raise(
        "fg.experiment: the frames of %s come from the C library alone, which cannot alter draws",
        description.name
      )
    elseif not tables.find(kinds, entry.kind) then
      errors.raise(
        "fg.experiment: %s cannot be done on %s, which has only: %s",
        entry.kind,
        survey.source.api,
        table.concat(kinds, ", ")
      )
    end
  end
  return program_experiments.altered(description, survey, entries)
end

---@param section NamedSection
---@return string
local function words_for(section)
  local path = text.line(section_paths.short(section.path))
  return section.pass and ("%s (%s)"):format(path, passes.target(section.pass)) or path
end

---Checks one of the program's reports against what was wanted of that section.
---@param alteration Alteration
---@param outcomes ExperimentOutcome[] for its entries
---@param section NamedSection
---@param fields table<string, string>
local function judge(alteration, outcomes, section, fields)
  local calls, kinds, changed = (fields.numbers or ""):match "^(%d+) (%d+) (%d+)$"
  calls, kinds, changed = tonumber(calls or 0), tonumber(kinds or 0), tonumber(changed or 0)
  local unwanted = changed & ~bits_at(alteration.entries, section.path)
  for at, entry in ipairs(alteration.entries) do
    local outcome, bit, problem = outcomes[at], BITS[entry.kind], nil
    if unwanted & bit ~= 0 then
      problem = ("%s was taken for that section, and altered"):format(words_for(section))
    elseif entry.covers(section.path) and changed & bit ~= 0 then
      outcome.altered = outcome.altered + calls
    elseif entry.covers(section.path) and kinds & bit == 0 then
      problem = ("%s was not recognised in every frame"):format(words_for(section))
    elseif entry.covers(section.path) then
      problem = fields.problem and text.line(fields.problem)
    end
    outcome.problem = outcome.problem or problem
  end
end

---Says what the experiments did in the measured frames, if the program had any.
---@param description Program
---@param collector StreamCollector
---@param measured Measurement
function program_experiments.add_outcomes(description, collector, measured)
  local alteration, survey = description.alteration, survey_of(description)
  survey.source = collector.sources[1]
  if not alteration then
    return
  end
  local outcomes = tables.map(alteration.entries, function(entry)
    return { path = entry.path, kind = entry.kind, altered = 0 }
  end)
  for _, frame in ipairs(collector.details) do
    for _, record in ipairs(frame.is_stored and frame.records or {}) do
      local fields = stream_source.fields(record.text)
      if record.kind == "experiment" and frame.sections[fields.section] then
        judge(alteration, outcomes, frame.sections[fields.section], fields)
      end
    end
  end
  learn(survey, collector)
  measured.experiments = outcomes
  measured.warnings = tables.filter(measured.warnings, function(warning)
    return not program_faults.is_about_nothing_drawn(warning) -- which an experiment may well cause
  end)
  tables.append(measured.warnings, experiments.warnings(outcomes))
end

return program_experiments
