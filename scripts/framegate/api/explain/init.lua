-- `framegate explain` in the worker: one run on its own, and then the experiments on each section.

local context = require "framegate.measure.context"
local device = require "framegate.measure.device"
local errors = require "framegate.util.errors"
local native = require "framegate.native"
local overdraw = require "framegate.results.overdraw"
local run_list = require "framegate.measure.run_list"
local run_options = require "framegate.measure.run_options"
local run_result = require "framegate.api.run_result"
local savings = require "framegate.analysis.explain.savings"
local section_experiments = require "framegate.api.explain.section_experiments"
local sections = require "framegate.analysis.explain.sections"
local tables = require "framegate.util.tables"
local workload = require "framegate.measure.workload"

local now = native.system.now

local explain = {}

-- A section takes about 100 short runs, so each gets as many frames as fit this time.
local RUN_MS, MOST_FRAMES = 40, 30
-- The run on its own has at least these, so that one disturbed frame does not choose the sections.
local LEAST_SOLO_FRAMES = 5

---@class ExplainQuestion
---@field sections string[] patterns; none for the costly sections
---@field seconds number

---@class Explanation
---@field run integer the number of the unaltered run, which has the draws
---@field path string
---@field gpu number ms in a frame
---@field bound string? nil if it cannot tell
---@field reason string
---@field parts ExplainedPart[]
---@field experiments ExperimentDocument[]
---@field frames integer? in each round
---@field left_out boolean? the time was up before its experiments
---@field overdraw OverdrawDocument?
---@field overdraw_problem string?

---@param work Workload
---@return RunPlan plan for the rounds
local function plan_rounds(work)
  local function plan_of(frames, warmup)
    local plan = run_options.make_plan(work, { frames = frames, warmup = warmup }, context.settings)
    return tables.merge(plan, { pipeline = false, draws = false })
  end
  local data = work:measure(tables.merge(plan_of(3, 2), { frames = 3 })).data
  local frame = data.sections[1]
  local ms = math.max(
    sections.usual(data, frame, "gpu") or 0,
    sections.usual(data, frame, "frame_time") or sections.usual(data, frame, "cpu") or 0
  )
  local frames = math.max(1, math.min(math.floor(RUN_MS / math.max(ms, 0.001)), MOST_FRAMES))
  return plan_of(frames, math.min(math.ceil(frames / 3), run_options.WARMUP))
end

---@param work Workload
---@param plan RunPlan
---@return Measurement
local function measure_alone(work, plan)
  local frames = math.max(plan.frames, LEAST_SOLO_FRAMES)
  plan = tables.merge(plan, { frames = frames, pipeline = true, draws = true })
  local measured = run_list.measure(run_list.add(work, work.params, plan), work, plan)
  run_result.new(measured)
  if measured.data.unavailable.gpu then
    errors.unmeasured("gpu is unavailable: " .. measured.data.unavailable.gpu)
  end
  return measured
end

---@param explanation Explanation
---@param work Workload
---@param plan RunPlan
local function add_overdraw(explanation, work, plan)
  if not work.overdraw then
    explanation.overdraw_problem = "this workload cannot count it"
    return
  end
  local found, problem = work:overdraw(plan, explanation.path)
  explanation.overdraw = found and overdraw.describe(found, context.settings.thumbnails)
  explanation.overdraw_problem = not found and problem or nil
end

---@param scene fg.Scene
---@param question ExplainQuestion
function explain.run(scene, question)
  local deadline = now() + question.seconds
  local work = workload.apply_set(workload.of("explain", "the scene", scene))
  local plan = plan_rounds(work)
  local measured = measure_alone(work, plan)
  local data, is_named = measured.data, question.sections[1] ~= nil
  local chosen = is_named and sections.named(data, question.sections) or sections.costly(data)
  local software = device.is_software((measured.origin or device.get(measured.api)).renderer)
  local fragments = savings.repeating(
    section_experiments.count_fragments(work, plan),
    section_experiments.count_fragments(work, plan)
  )
  local subject = { work = work, plan = plan, fragments = fragments }
  local last_seconds = 0
  for at, section in ipairs(chosen) do
    local facts = sections.facts(measured, section, software)
    ---@type Explanation
    local explanation = {
      run = measured.listed.run,
      path = section.path,
      gpu = facts.gpu,
      reason = "the time was up; name it with --section, or give a longer --compare-time",
      parts = {},
      experiments = {},
    }
    if is_named or last_seconds == 0 or now() + last_seconds <= deadline then
      if facts.draws > 0 then
        add_overdraw(explanation, work, plan)
        facts.overdrawn = (explanation.overdraw or {}).fragments
      end
      local seconds = section_experiments.run(explanation, subject, facts, deadline, #chosen - at)
      last_seconds = explanation.frames and seconds or last_seconds
    else
      explanation.left_out = true
    end
    context.emit("explanation", explanation)
  end
end

return explain
