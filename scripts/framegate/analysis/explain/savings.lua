-- What the rounds of one experiment show: what it saves, and what else it changes.

local pictures = require "framegate.analysis.compare.pictures"
local section_paths = require "framegate.results.section_paths"

local is_within = section_paths.is_within

local savings = {}

-- Another section has changed if its time or its fragments moved by this share.
local CHANGED = 0.1
-- With this share more or fewer fragments, the altered section is no longer the same work.
local OTHER_WORK = 0.25
-- These are meant to leave the section's fragments as they are.
local KEEPS_FRAGMENTS = { flat_shader = true, tiny_textures = true, no_blend = true }

---@class Saving For a frame; negative if it costs time.
---@field ms number
---@field percent number
---@field interval number[] in percent

---@class SideEffect
---@field path string
---@field metric "gpu"|"fragments"
---@field base number
---@field new number

---@class ExperimentDocument
---@field kind string
---@field problem string? why it has no figures
---@field unavailable boolean? the workload cannot do it
---@field nothing_to_change boolean? no call has what it takes away, so it was not measured
---@field flaw string? why its figures say nothing of the bound
---@field rounds integer?
---@field saves Saving? of the section's GPU time
---@field saves_frame Saving? of the frame's
---@field saves_cpu Saving? of the section's CPU time
---@field picture_change number? percent of what is drawn, if the picture repeats
---@field side_effects SideEffect[]? on other sections

---@alias FragmentCounts table<string, number> by path

---@param all Rounds
---@param path string
---@param metric string
---@return Estimate? nil without an interval
local function estimate_of(all, path, metric)
  local estimate = all.seen.base[path] and all:estimate(path, metric)
  return estimate and estimate.low and estimate.base > 0 and estimate or nil
end

---@param estimate Estimate?
---@param scale number from the rounds' times to those of the run on its own
---@return Saving?
local function saving_of(estimate, scale)
  return estimate
    and {
      ms = scale * (estimate.base - estimate.new),
      percent = 100 * (1 - estimate.ratio),
      interval = { 100 * (1 - estimate.high), 100 * (1 - estimate.low) },
    }
end

---@param estimate Estimate?
---@param whole_ms number?
---@return Share?
local function share_of(estimate, whole_ms)
  if not (estimate and whole_ms) then
    return nil
  end
  local scale = estimate.base / whole_ms
  return {
    value = scale * (1 - estimate.ratio),
    low = scale * (1 - estimate.high),
    high = scale * (1 - estimate.low),
  }
end

---@param base number?
---@param new number?
---@param share number
---@return boolean
local function differs(base, new, share)
  return base ~= nil and new ~= nil and math.abs(new - base) > share * base
end

---@param all Rounds
---@param path string
---@return boolean
local function time_changed(all, path)
  local estimate, frame = estimate_of(all, path, "gpu"), estimate_of(all, "frame", "gpu")
  if not (estimate and frame) or (estimate.low < 1 + CHANGED and estimate.high > 1 - CHANGED) then
    return false
  end
  return math.abs(estimate.new - estimate.base) > math.max(all:timer_floor(), 0.01 * frame.base)
end

---Earlier sections count too, since they may read what the last frame left. A part is not listed
---beside its parent.
---@param all Rounds
---@param altered string the section's path
---@param base FragmentCounts
---@param new FragmentCounts
---@return SideEffect[]
local function side_effects(all, altered, base, new)
  local effects, listed = {}, { gpu = altered, fragments = altered }
  local function add(path, metric, before, after)
    if not is_within(path, listed[metric]) then
      listed[metric] = path
      table.insert(effects, { path = path, metric = metric, base = before, new = after })
    end
  end
  for _, path in ipairs(all.paths) do
    if not (is_within(path, altered) or is_within(altered, path)) then
      if time_changed(all, path) then
        local estimate = estimate_of(all, path, "gpu") --[[@as Estimate]]
        add(path, "gpu", estimate.base, estimate.new)
      end
      if differs(base[path], new[path], CHANGED) then
        add(path, "fragments", base[path], new[path])
      end
    end
  end
  return effects
end

---The counts that two runs of the unaltered workload agree on. A change in any other proves nothing.
---@param first FragmentCounts
---@param second FragmentCounts
---@return FragmentCounts
function savings.repeating(first, second)
  local counts = {}
  for path, count in pairs(first) do
    if second[path] and not differs(count, second[path], CHANGED / 10) then
      counts[path] = count
    end
  end
  return counts
end

---The machine's pace drifts, so savings are scaled to one time for the section.
---@param kind string
---@param section { path: string, gpu: number }
---@param all Rounds
---@param base FragmentCounts
---@param new FragmentCounts
---@return ExperimentDocument
---@return Evidence
function savings.describe(kind, section, all, base, new)
  local path = section.path
  local gpu, cpu = estimate_of(all, path, "gpu"), estimate_of(all, path, "cpu")
  if not gpu then
    local problem = all.seen.base[path] and all:why_missing "gpu"
      or "the section did not run in the frames that were compared"
    return { kind = kind, problem = problem }, { flaw = "was not measured" }
  end
  local shown = (pictures.compare(all) or { document = {} }).document
  local scale = section.gpu / gpu.base
  local document = {
    kind = kind,
    rounds = all.count,
    saves = saving_of(gpu, scale),
    saves_frame = saving_of(estimate_of(all, "frame", "gpu"), scale),
    saves_cpu = saving_of(cpu, scale),
    picture_change = shown.repeats and shown.differing or nil,
    side_effects = side_effects(all, path, base, new),
  }
  -- A driver may run no fragment shader for a pass that writes only depth.
  if KEEPS_FRAGMENTS[kind] and base[path] ~= 0 and differs(base[path], new[path], OTHER_WORK) then
    local change = 100 * (new[path] / base[path] - 1)
    document.flaw = ("changes the section's own fragments by %+.0f%%"):format(change)
  end
  return document,
    { saved = share_of(gpu, gpu.base), cpu_saved = share_of(cpu, gpu.base), flaw = document.flaw }
end

return savings
