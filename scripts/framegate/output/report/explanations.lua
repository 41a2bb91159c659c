-- What `framegate explain` found for a section, as plain text for any report to lay out.

local columns = require "framegate.util.columns"
local draw_list = require "framegate.output.report.draw_list"
local draws = require "framegate.results.draws"
local format = require "framegate.util.format"
local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local wording = require "framegate.results.wording"

local explanations = {}

local MOST_DRAWS = 5

---@param percent number
---@return string
local function whole(percent)
  return ("%d%%"):format(math.floor(math.max(percent, -1e6) + 0.5))
end

---@param ends number[] in percent
---@return string
function explanations.interval(ends)
  return ("[%s, %s]"):format(whole(ends[1]), whole(ends[2]))
end

---@param explanation Explanation
---@param run RunDocument?
---@return string
function explanations.heading(explanation, run)
  local name = text.line(section_paths.short(explanation.path))
  local heading = ("%s: %s"):format(name, format.value(explanation.gpu, "ms"))
  local frame = run and run.sections[1].metrics.gpu
  if frame and frame.median > 0 and explanation.path ~= "frame" then
    local share = math.min(100, 100 * explanation.gpu / frame.median)
    return ("%s, %s of the frame"):format(heading, whole(share))
  end
  return heading
end

---@param explanation Explanation
---@return string verdict
---@return string reason
function explanations.verdict(explanation)
  local verdict = explanation.left_out and "not explained" or "cannot tell what bounds it"
  if explanation.bound then
    verdict = "bound by " .. text.line(explanation.bound)
  end
  return verdict, text.line(explanation.reason)
end

---@param experiment ExperimentDocument
---@return string[]
local function experiment_row(experiment)
  local saves, frame = experiment.saves, experiment.saves_frame
  if not saves then
    local why = "not measured"
    if experiment.nothing_to_change then
      why = "nothing to change"
    elseif experiment.unavailable then
      why = "not available"
    end
    return { text.line(experiment.kind), "-", "", why }
  end
  return {
    text.line(experiment.kind),
    format.value(saves.ms, "ms"),
    whole(saves.percent),
    explanations.interval(saves.interval),
    frame and format.value(frame.ms, "ms") or "-",
    experiment.picture_change and whole(experiment.picture_change) or "-",
    tostring(experiment.rounds),
  }
end

---@param effect SideEffect
---@return string
local function effect_phrase(effect)
  local unit = effect.metric == "gpu" and "ms" or "count"
  return ("%s from %s to %s%s"):format(
    section_paths.short(effect.path),
    format.value(effect.base, unit),
    format.value(effect.new, unit),
    effect.metric == "gpu" and "" or " " .. effect.metric
  )
end

---@param explanation Explanation
---@return string[]
function explanations.notes(explanation)
  local notes = {}
  for _, experiment in ipairs(explanation.experiments) do
    if experiment.problem then
      table.insert(notes, ("%s: %s"):format(experiment.kind, experiment.problem))
    elseif experiment.flaw then
      local note = "%s %s, so it does not count towards the bound"
      table.insert(notes, note:format(experiment.kind, experiment.flaw))
    end
    local effects = tables.map(experiment.side_effects or {}, effect_phrase)
    if effects[1] then
      local note = "%s also changes other sections: %s"
      table.insert(notes, note:format(experiment.kind, wording.list(effects, "; ")))
    end
  end
  return tables.map(notes, text.line)
end

---@param explanation Explanation
---@return string?
function explanations.overdraw(explanation)
  local found = explanation.overdraw
  if not found then
    local problem = explanation.overdraw_problem
    return problem and "overdraw is unavailable: " .. text.line(problem)
  end
  return ("overdraw: %.1f fragments a pixel and at most %d, on %s of %dx%d"):format(
    found.mean,
    found.max,
    found.covered > 0 and found.covered < 0.5 and "under 1%" or whole(found.covered),
    found.size[1],
    found.size[2]
  )
end

---@param explanation Explanation
---@return string?
local function parts_line(explanation)
  local phrases = tables.filter_map(explanation.parts, function(part)
    return part.percent >= 0.5 and ("%s %s"):format(part.name, whole(part.percent)) or nil
  end)
  return phrases[1] and text.line("parts: " .. table.concat(phrases, "; "))
end

---@param explanation Explanation
---@param run RunDocument?
---@return Analysis
function explanations.analysis(explanation, run)
  local remarks = { ("%s: %s"):format(explanations.verdict(explanation)) }
  remarks[#remarks + 1] = parts_line(explanation)
  tables.append(remarks, explanations.notes(explanation))
  remarks[#remarks + 1] = explanations.overdraw(explanation)
  return {
    heading = explanations.heading(explanation, run),
    columns = { "experiment", "saves", "share", "interval", "in the frame", "picture", "rounds" },
    alignment = "lrrlrrr",
    rows = tables.map(explanation.experiments, experiment_row),
    remarks = remarks,
    explanation = explanation,
  }
end

---The section's costliest draws.
---@param explanation Explanation
---@param run RunDocument
---@return Analysis
function explanations.draws(explanation, run)
  local all = run.draws and draws.within(run.draws, explanation.path) or {}
  local rows = tables.map(table.move(all, 1, MOST_DRAWS, 1, {}), draw_list.cells)
  local remarks = {}
  if not run.draws then
    remarks[1] = "the draws are unavailable: " .. text.line(run.draws_problem or "none were timed")
  elseif all[#rows + 1] then
    local rest = table.move(all, #rows + 1, #all, 1, {})
    local sum = draws.sum(rest)
    remarks[1] = ("and %d more%s"):format(#rest, sum and ", of " .. format.value(sum, "ms") or "")
  end
  return {
    heading = "Costliest draws, each timed alone",
    columns = draw_list.HEADINGS,
    alignment = draw_list.ALIGNMENT,
    rows = rows,
    remarks = remarks,
  }
end

---@param explanation Explanation
---@param run RunDocument
---@return string[] lines for the console
function explanations.lines(explanation, run)
  local analysis, lines = explanations.analysis(explanation, run), {}
  lines[1] = table.remove(analysis.remarks, 1)
  for _, part in ipairs { analysis, explanations.draws(explanation, run) } do
    if part.rows[1] then
      tables.append(lines, columns.align({ part.columns, table.unpack(part.rows) }, part.alignment))
    end
    tables.append(lines, part.remarks)
  end
  return { analysis.heading, "  " .. table.concat(lines, "\n  ") }
end

return explanations
