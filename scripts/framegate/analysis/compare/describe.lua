-- Puts what a comparison found into its document.

local added_time = require "framegate.analysis.compare.added_time"
local metrics = require "framegate.results.metrics"
local overlapping = require "framegate.analysis.compare.overlapping"
local pictures = require "framegate.analysis.compare.pictures"
local shader_statistics = require "framegate.results.shader_statistics"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"
local verdict = require "framegate.analysis.compare.verdict"

local describe = {}

-- The frame's other metrics that every comparison shows when they clearly grew: by this ratio and
-- this amount at least.
local WATCHED = {
  { metric = "cpu", ratio = 1.1, amount = 0.05 },
  { metric = "script", ratio = 1.1, amount = 0.05 },
  { metric = "memory", ratio = 1.01, amount = 0 },
  { metric = "memory_driver", ratio = 1.05, amount = 0 },
}
for _, count in ipairs(verdict.COUNTS) do
  table.insert(WATCHED, { metric = count, ratio = 1.01, amount = 0 })
end

---The metrics that a description needs.
describe.METRICS = tables.map(WATCHED, function(watched)
  return watched.metric
end)
table.insert(describe.METRICS, "gpu")
table.insert(describe.METRICS, "shader_instructions") -- it tells which sections have no shader

---Adds a warning that --strict fails on.
---@param document ComparisonDocument
---@param doubt string
function describe.doubt(document, doubt)
  document.doubts = document.doubts or {}
  table.insert(document.doubts, doubt)
  table.insert(document.warnings, doubt)
end

---@param path string
---@param metric string
---@param estimate Estimate
---@return OtherChange
local function other_change(path, metric, estimate)
  local known = metrics.find(metric)
  return {
    path = path,
    metric = metric,
    unit = known and known.unit or "ms", -- a script's own group is a time
    base = estimate.base,
    new = estimate.new,
    change = verdict.percent_of(estimate.ratio),
    interval = verdict.interval_of(estimate),
    verdict = "grew",
  }
end

---@param all Compared
---@param checks Check[]
---@return OtherChange[]
local function other_changes(all, checks)
  local changes, shown = {}, {}
  for _, check in ipairs(checks) do
    local estimate = check.metric ~= "gpu" and all:estimate(check.path, check.metric)
    -- Shaders are judged in every section, and most stay as they were.
    local is_of_part = check.path ~= "frame" and metrics.is_compiled(check.metric)
    if estimate and not (is_of_part and estimate.ratio == 1 and check.status == "passed") then
      local change = other_change(check.path, check.metric, estimate)
      change.verdict, change.limit = verdict.OF_STATUS[check.status], check.high or check.low
      change.floor = check.floor
      table.insert(changes, change)
      shown[check.path .. " " .. check.metric] = true
    end
  end
  for _, watched in ipairs(WATCHED) do
    local estimate = not shown["frame " .. watched.metric] and all:estimate("frame", watched.metric)
    if estimate and (estimate.low or 0) > watched.ratio then
      if estimate.new - estimate.base > watched.amount then
        table.insert(changes, other_change("frame", watched.metric, estimate))
      end
    end
  end
  return changes
end

---@param all Rounds
---@param path string
---@return string
local function where_time_was_added(all, path)
  local found = all:series(path, "gpu") --[[@as Series]]
  local estimate, added = found:estimate(1), added_time.by_frame(found.rounds)
  local explained = stats.sum(added) / #added / (estimate.new - estimate.base)
  if estimate.irregular and explained < 0.5 then
    return "in other frames in each round"
  end
  return added_time.describe(added)
end

---@param document ComparisonDocument
---@param all Rounds
local function warn_of_frames(document, all)
  local first, times_voided, most_voided = all.list[1], {}, 0
  for _, round in ipairs(all.list) do
    for _, samples in pairs(round) do
      for _, frame in ipairs(samples.voided) do
        times_voided[frame] = (times_voided[frame] or 0) + 1
        most_voided = math.max(most_voided, times_voided[frame])
      end
    end
  end
  if most_voided > all.count / 2 then
    describe.doubt(document, "a frame was voided in most rounds, so a change there is not seen")
  end
  if not all:has_steady_length() then
    local doubt = "the number of frames differs from round to round, so only those that both "
      .. "sides drew were compared; give the run a number of frames"
    describe.doubt(document, doubt)
  elseif first.base.frames ~= first.new.frames then
    local doubt = "the base has %d frames and the new side %d; %s"
    local outcome = ("only the first %d were compared"):format(document.frames)
    if document.frames > first.base.frames then
      outcome = "those that the base lacks count as added time"
    end
    describe.doubt(document, doubt:format(first.base.frames, first.new.frames, outcome))
  end
end

---What every comparison has, in turns or not: a row for each section, and for other metrics.
---@param document ComparisonDocument
---@param all Compared
---@param checks Check[]
function describe.sections(document, all, checks)
  local common
  common, document.added, document.removed = all:partition()
  verdict.describe(document, common, function(path, metric)
    return all:estimate(path, metric)
  end, checks)
  local limits = {}
  for _, check in ipairs(checks) do
    if check.metric == "gpu" then
      limits[check.path] = math.min(limits[check.path] or math.huge, check.high)
    end
  end
  local timer_floor = all:timer_floor()
  for _, section in ipairs(document.sections) do
    section.timer_doubt = verdict.doubt_beyond_floor(all:timer_doubt(section.path), timer_floor)
    overlapping.mark(section, all.overlaps[section.path])
    section.limit, section.moved_from = limits[section.path], all.moved[section.path]
  end
  document.others = other_changes(all, checks)
  local hidden = overlapping.doubt(document.sections)
  if hidden then
    describe.doubt(document, hidden)
  end
end

---@param document ComparisonDocument
---@param all Rounds
---@param checks Check[]
function describe.rounds(document, all, checks)
  document.rounds, document.frames = all.count, all:frames_compared(all.list[1])
  warn_of_frames(document, all)
  describe.sections(document, all, checks)
  for _, section in ipairs(document.sections) do
    if section.verdict == "regressed" or section.path == document.culprit then
      section.added_in = where_time_was_added(all, section.path)
    end
  end
  all.pairing:describe(document, function(path)
    return (all:estimate(path, "gpu") or { new = 0 }).new
  end)
  document.shaders =
    shader_statistics.changes(all.list[1].base.shader_statistics, all.list[1].new.shader_statistics)
  local base, new = all.list[1].base.origin, all.list[1].new.origin
  if (base and not base.timer_checked) or (new and not new.timer_checked) then
    local doubt = "timer unchecked: a program's timestamps were not compared with known work"
    describe.doubt(document, doubt)
  end
end

---Another picture is a doubt even if it is no faster: a broken frame may cost as much as a good one.
---@param document ComparisonDocument
---@param all Rounds
---@param may_doubt boolean false where the sides are meant, or allowed, to differ
function describe.pictures(document, all, may_doubt)
  local found = pictures.compare(all)
  document.pictures = found and found.document
  if not (found and found.warning) then
    return
  end
  if may_doubt and found.is_other then
    describe.doubt(document, found.warning)
  else
    table.insert(document.warnings, found.warning)
  end
end

return describe
