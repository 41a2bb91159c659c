-- What bounds a section, from what the experiments on it saved.
--
-- The savings overlap, so they are not ranked. Each experiment removes all that the one before it
-- does, and more: tiny_textures, flat_shader, one_pixel, skip. The step from one to the next is a
-- part of the section's time, and a part is the bound only if it surely holds over half.
-- no_blend is no such step: without blending, a driver may not shade what later draws cover.

local draws = require "framegate.results.draws"
local format = require "framegate.util.format"
local tables = require "framegate.util.tables"

local bound = {}

local MAJORITY = 0.5
-- The timer's error may be this share of a section at most.
local MOST_ERROR = 0.25
-- A saving whose interval is wider than this share of the section gains from more rounds.
local WIDE = 0.1
-- No experiment removes vertices and keeps the calls, so the size of the draws decides between them.
-- A GPU gets through far more vertices in the time of one call than a software renderer does.
local SMALL_DRAW, LARGE_DRAW = 100, { software = 1000, gpu = 10000 }
-- A call that takes longer than this does something else as well.
local LONGEST_CALL_MS = 0.05
-- With fewer fragments than this in a triangle, its set-up rivals its pixels. A scissor removes both.
local SMALL_TRIANGLE = 16
-- Draws with less than this share of a section's time or fragments are not what fills it.
local LITTLE = 0.25

---@class Share Of a section's time, from 0 to 1.
---@field value number
---@field low number
---@field high number

---@class SectionFacts For a frame of the unaltered workload.
---@field gpu number ms
---@field least_gpu number? in the frame that other processes disturbed least
---@field error_ms number the timer's
---@field hidden boolean? behind earlier work
---@field draws number
---@field in_draws_ms number? the sum of its draws, each timed alone
---@field in_draws_fragments number? the sum of its draws' fragments
---@field lacks_draws boolean? those sums leave out many of its calls
---@field keeps_clears boolean? no experiment alters its clears and blits
---@field draw_api_ms number CPU time in its draw calls
---@field transfer_ms number CPU time in its uploads and waits
---@field dispatches number
---@field triangles number?
---@field vertices number?
---@field fragments number?
---@field overdrawn number? the fragments by the overdraw count
---@field pixels number of the run's picture
---@field branching_shader string? one that may branch on what it reads from a texture
---@field software boolean

---@class Evidence What one experiment found.
---@field saved Share? of the GPU time
---@field cpu_saved Share? CPU time, as a share of the section's GPU time
---@field calls integer? that it altered
---@field flaw string? why the saving is missing, or says nothing of the bound

---@class Part: Share
---@field causes string[] one, unless the experiment that separates them is lacking
---@field from string? the experiment that leaves it, and the next one, which removes it
---@field to string?

---@class Bound
---@field bound string? nil if it cannot tell
---@field reason string
---@field parts Part[]
---@field noisy string[]? the experiments whose further rounds may yet give a bound

local STEPS = {
  { cause = "textures", kind = "tiny_textures" },
  { cause = "shading", kind = "flat_shader" },
  { cause = "fill", kind = "one_pixel" },
  { cause = "draws", kind = "skip" },
  { cause = "other" },
}
local NOTHING = { value = 0, low = 0, high = 0 }
local ALL = { value = 1, low = 1, high = 1 }

---@param share number
---@return string
local function percent(share)
  return ("%.0f%%"):format(100 * math.max(0, math.min(1, share)))
end

---@param larger Share
---@param smaller Share
---@return Share
local function difference(larger, smaller)
  return {
    value = larger.value - smaller.value,
    low = larger.low - smaller.high,
    high = larger.high - smaller.low,
  }
end

---@param share Share
---@param least Share
---@param most Share
---@return Share
local function clamp(share, least, most)
  local kept = {}
  for _, key in ipairs { "value", "low", "high" } do
    kept[key] = math.max(least[key], math.min(share[key], most[key]))
  end
  return kept
end

---@param evidence table<string, Evidence>
---@param kind string?
---@return Share?
local function usable(evidence, kind)
  local found = evidence[kind]
  return found and not found.flaw and found.saved or nil
end

---@param evidence table<string, Evidence>
---@return Part[]
local function parts_of(evidence)
  local parts, causes, removed, from = {}, {}, NOTHING, nil
  for _, step in ipairs(STEPS) do
    table.insert(causes, step.cause)
    local saved = step.kind == nil and ALL or usable(evidence, step.kind)
    if saved then
      -- A flat shader also lets the linker drop vertex work, which is no shading.
      local most = step.kind == "flat_shader" and usable(evidence, "one_pixel") or ALL
      saved = clamp(saved, NOTHING, most)
      local part = clamp(difference(saved, removed), NOTHING, ALL)
      table.insert(parts, tables.merge(part, { causes = causes, from = from, to = step.kind }))
      causes, from = {}, step.kind
      removed = clamp(saved, removed, ALL)
    end
  end
  return parts
end

---@param facts SectionFacts
---@return number? nil if they are not counted
local function vertices_per_draw(facts)
  local vertices = math.max(facts.vertices or 0, 3 * (facts.triangles or 0))
  return vertices > 0 and vertices / facts.draws or nil
end

---@param facts SectionFacts
---@param size number vertices in a draw
---@return string
local function draws_phrase(facts, size)
  local count, each = format.value(math.ceil(facts.draws)), format.value(math.ceil(size))
  if facts.draws <= 1 then
    return ("1 draw of %s vertices"):format(each)
  end
  return ("%s draws of %s vertices on average"):format(count, each)
end

---The CPU time of issuing the draws. A driver that waits for pixels inside a call does not count.
---@param evidence table<string, Evidence>
---@return Share?
local function issuing(evidence)
  local skip, one_pixel = evidence.skip or {}, evidence.one_pixel or {}
  if skip.cpu_saved and one_pixel.cpu_saved and not (skip.flaw or one_pixel.flaw) then
    return difference(skip.cpu_saved, clamp(one_pixel.cpu_saved, NOTHING, one_pixel.cpu_saved))
  end
end

---Skip may also remove uploads, copies, resolves and waits, which a scissor leaves. So whether the
---part would still hold most of the time without all that lies outside the draws.
---@param part Part
---@param facts SectionFacts
---@param evidence table<string, Evidence>
---@param in_draws_ms number
---@return boolean
local function lies_in_draws(part, facts, evidence, in_draws_ms)
  local unaccounted = 0
  if not evidence.skip.calls or evidence.skip.calls ~= evidence.one_pixel.calls then
    unaccounted = 1 - in_draws_ms / (facts.least_gpu or facts.gpu)
  end
  return part.low - math.max(unaccounted, facts.transfer_ms / facts.gpu) > MAJORITY
end

---@param part Part that skip removes
---@param facts SectionFacts
---@return boolean
local function is_mostly_transfers(part, facts)
  return facts.transfer_ms > MAJORITY * part.value * facts.gpu
end

---@param part Part that one_pixel leaves and skip removes
---@param facts SectionFacts
---@param evidence table<string, Evidence>
---@return string? bound
---@return string reason
local function geometry_or_submission(part, facts, evidence)
  local lead = ("%s stays at one pixel and goes with skip"):format(percent(part.value))
  local size, cpu = vertices_per_draw(facts), issuing(evidence)
  if is_mostly_transfers(part, facts) then
    local reason = "%s, but it spends %s in uploads, copies or waits"
    return nil, reason:format(lead, format.value(facts.transfer_ms, "ms"))
  elseif facts.dispatches > 0 then
    return nil, lead .. ", but no experiment separates its dispatches from its geometry"
  elseif not size then
    return nil, lead .. ": geometry or submission, and its vertices are not counted"
  end
  lead = ("%s, in %s"):format(lead, draws_phrase(facts, size))
  local is_short = part.value * (facts.least_gpu or facts.gpu) / facts.draws <= LONGEST_CALL_MS
  -- A software renderer shades vertices inside the call, so its CPU time tells nothing.
  local cpu_keeps_up = facts.software or (cpu and cpu.value < 0.8)
  local in_draws_ms = facts.in_draws_ms or 0
  local name
  if size >= LARGE_DRAW[facts.software and "software" or "gpu"] and cpu_keeps_up then
    name = "geometry"
  elseif size <= SMALL_DRAW and is_short then
    name, in_draws_ms = "submission", in_draws_ms + facts.draw_api_ms
  else
    return nil, lead .. ", which may be geometry or submission"
  end
  if not lies_in_draws(part, facts, evidence, in_draws_ms) then
    return nil, lead .. ", but much of it may be uploads, copies, resolves or waits"
  end
  return name, lead
end

---One_pixel cuts clears and blits too, and they are in no list of draws.
---@param part Part that one_pixel removes
---@param facts SectionFacts
---@return string? evidence that they hold most of it
local function outside_draws(part, facts)
  local own, all = facts.in_draws_fragments, facts.fragments
  local ms = part.value * (facts.least_gpu or facts.gpu)
  if facts.lacks_draws or facts.keeps_clears then
    return nil
  elseif facts.in_draws_ms and facts.in_draws_ms < LITTLE * ms then
    return ("the draws alone take %s"):format(format.value(facts.in_draws_ms, "ms"))
  elseif own and all and own < LITTLE * all then
    -- A driver may clear or blit by drawing, and count those fragments.
    return ("the draws have %s of the fragments"):format(percent(own / all))
  end
end

---@param part Part that flat_shader leaves and one_pixel removes
---@param facts SectionFacts
---@param evidence table<string, Evidence>
---@return string? bound
---@return string reason
local function fill(part, facts, evidence)
  local lead = ("%s stays with a flat shader and goes at one pixel"):format(percent(part.value))
  local outside = outside_draws(part, facts)
  if outside then
    return "fill", ("%s, mostly in clears or blits: %s"):format(lead, outside)
  end
  -- Swapping the shader around each call takes time, which hides some of what it saves.
  local cpu = (evidence.flat_shader or {}).cpu_saved
  if cpu and part.low + math.min(0, cpu.high) <= MAJORITY then
    return nil, lead .. ": fill, or shading that the cost of swapping each draw's shader hides"
  end
  -- A pass that writes only depth may run no fragment shader.
  local fragments = (facts.fragments or 0) > 0 and facts.fragments or facts.pixels
  -- Pipeline statistics may count whole blocks of pixels, and so make small triangles look large.
  fragments = math.min(fragments, facts.overdrawn or math.huge)
  if not facts.triangles or fragments < SMALL_TRIANGLE * facts.triangles then
    return nil, lead .. ": fill, or the set-up of small triangles, which a scissor removes too"
  end
  return "fill", lead
end

---@param causes string[]
---@param facts SectionFacts
---@return string
function bound.name_causes(causes, facts)
  local names = {}
  for _, cause in ipairs(causes) do
    if cause == "draws" then
      tables.append(names, facts.draws > 0 and { "geometry", "submission" } or {})
      tables.append(names, facts.dispatches > 0 and { "compute" } or {})
      tables.append(names, facts.transfer_ms > LITTLE * facts.gpu and { "transfers" } or {})
    elseif cause == "other" then
      table.insert(names, "what skip leaves")
    else
      table.insert(names, cause)
    end
  end
  local last = table.remove(names)
  return names[1] and table.concat(names, ", ") .. " or " .. last or last
end

---@param part Part with several causes
---@param facts SectionFacts
---@param evidence table<string, Evidence>
---@return string
local function why_not_separated(part, facts, evidence)
  local kinds_by_flaw = {}
  for _, step in ipairs(STEPS) do
    local at = tables.find(part.causes, step.cause)
    if at and at < #part.causes then
      local flaw = evidence[step.kind].flaw or "was not measured"
      kinds_by_flaw[flaw] = kinds_by_flaw[flaw] or {}
      table.insert(kinds_by_flaw[flaw], step.kind)
    end
  end
  local flaws = tables.map(tables.keys(kinds_by_flaw), function(flaw)
    return table.concat(kinds_by_flaw[flaw], " and ") .. " " .. flaw
  end)
  return ("%s is %s, and %s"):format(
    percent(part.value),
    bound.name_causes(part.causes, facts),
    table.concat(flaws, ", and ")
  )
end

---@param part Part that holds most of the time
---@param facts SectionFacts
---@param evidence table<string, Evidence>
---@return string? bound
---@return string reason
local function name_part(part, facts, evidence)
  local cause, share = part.causes[1], percent(part.value)
  if facts.draws == 0 and part.to == "skip" then
    return nil,
      share .. " is compute, and no experiment separates its arithmetic from its memory use"
  elseif part.causes[2] then
    return nil, why_not_separated(part, facts, evidence)
  elseif cause == "textures" and facts.branching_shader then
    local reason = "%s goes with tiny textures, but %s may branch on what it reads, "
      .. "and so just have done less"
    return nil, reason:format(share, draws.shader_phrase(facts.branching_shader))
  elseif cause == "textures" then
    return "textures", share .. " goes with tiny textures"
  elseif cause == "shading" then
    return "shading", share .. " is saved by a flat shader, and not by tiny textures"
  elseif cause == "fill" then
    return fill(part, facts, evidence)
  elseif cause == "draws" then
    return geometry_or_submission(part, facts, evidence)
  end
  return nil, share .. " stays with skip, so it is not in the draws"
end

---An experiment that surely saves much more than one that removes more has changed something else.
---@param evidence table<string, Evidence>
---@return string?
local function contradiction(evidence)
  local skip = usable(evidence, "skip")
  for _, step in ipairs(STEPS) do
    local saved = usable(evidence, step.kind)
    if saved and skip and saved.low > skip.high + WIDE then
      return ("%s saves more than skip does"):format(step.kind)
    elseif saved and saved.high < -MAJORITY / 2 then
      return ("%s makes it %.0f%% slower"):format(step.kind, -100 * saved.value)
    end
  end
end

---A GPU that is given its work in one batch reads short, however long the CPU took over it.
---@param facts SectionFacts
---@param evidence table<string, Evidence>
---@return string? reason
local function outlasted_by_calls(facts, evidence)
  local cpu = facts.draws > 0 and not facts.software and issuing(evidence)
  local size = cpu and vertices_per_draw(facts)
  if cpu and size and cpu.low > 1 + facts.transfer_ms / facts.gpu and size < LARGE_DRAW.gpu then
    return ("the CPU takes %s to issue %s, and the GPU %s to run them"):format(
      format.value(cpu.value * facts.gpu, "ms"),
      draws_phrase(facts, size),
      format.value(facts.gpu, "ms")
    )
  end
end

---Why no experiment could tell; nil if they may.
---@param facts SectionFacts
---@return string?
function bound.obstacle(facts)
  if facts.draws + facts.dispatches == 0 then
    return "it has no draws or dispatches to alter"
  elseif facts.hidden then
    return "it is hidden behind earlier work; --timer serial times it alone"
  elseif facts.error_ms > MOST_ERROR * facts.gpu or facts.gpu == 0 then
    return ("it takes %s, which is too short for the timer's error of %s"):format(
      format.value(facts.gpu, "ms"),
      format.value(facts.error_ms, "ms")
    )
  end
end

---@param parts Part[]
---@param needed number
---@param evidence table<string, Evidence>
---@return string[] kinds whose noise leaves it open whether a part holds that share
local function noisy_kinds(parts, needed, evidence)
  local kinds = {}
  for _, part in ipairs(parts) do
    for _, side in ipairs(part.high > needed and { "from", "to" } or {}) do
      local saved = usable(evidence, part[side])
      if saved and saved.high - saved.low > WIDE and not tables.find(kinds, part[side]) then
        table.insert(kinds, part[side])
      end
    end
  end
  return kinds
end

---@param facts SectionFacts
---@param evidence table<string, Evidence> by the experiment's kind
---@return Bound
function bound.decide(facts, evidence)
  local obstacle = bound.obstacle(facts) or contradiction(evidence)
  if obstacle then
    return { reason = obstacle, parts = {} }
  end
  local parts, by_calls = parts_of(evidence), outlasted_by_calls(facts, evidence)
  if by_calls then
    return { bound = "submission", reason = by_calls, parts = parts }
  end
  local needed, largest = MAJORITY + facts.error_ms / facts.gpu, parts[1]
  for _, part in ipairs(parts) do
    if part.low > needed then
      local name, reason = name_part(part, facts, evidence)
      return { bound = name, reason = reason, parts = parts }
    end
    largest = part.value > largest.value and part or largest
  end
  local noisy = noisy_kinds(parts, needed, evidence)
  local reason = ("no part surely holds over %s; the largest is %s, with %s to %s"):format(
    needed < 0.51 and "half" or ("half plus the timer's error, %s"):format(percent(needed)),
    bound.name_causes(largest.causes, facts),
    percent(largest.low),
    percent(largest.high)
  )
  if noisy[1] then
    reason = reason .. ", and a longer --compare-time narrows that"
  end
  return { reason = reason, parts = parts, noisy = noisy[1] and noisy or nil }
end

return bound
