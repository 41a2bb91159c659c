-- Which draws explain a section's regression, from rounds in which both sides timed each of them.

local draw_alignment = require "framegate.analysis.compare.draw_alignment"
local draws = require "framegate.results.draws"
local interval = require "framegate.analysis.compare.interval"
local shader_alignment = require "framegate.analysis.compare.shader_alignment"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"

local draw_changes = {}

-- A draw has grown if it is surely slower by this ratio, and holds this share of the section's growth.
local LEAST_RATIO, LEAST_SHARE = 1.02, 0.1
-- With this share of the growth accounted for, the search is over.
local ENOUGH = 0.8
-- For draws that are the same in every round, and for the rest or when a cause is still missing.
local FEW_ROUNDS, USUAL_ROUNDS = 3, 9
local MOST_LISTED = 100

---@class DrawChange
---@field change "grew"|"added"|"gone"|"changed" "changed" has more triangles or calls, and no sure growth
---@field name string such as "rock #3", "draw 17" or "1200 draws"
---@field section string
---@field shader string
---@field same_shader boolean? both sides' sources are known, and equal
---@field source string?
---@field base number? ms
---@field new number?
---@field interval number[]? of the change, in percent
---@field counts { metric: string, base: number, new: number }[] those that differ

---@class DrawChanges
---@field sections string[] whose draws were compared
---@field frame integer? of the run, where they were timed
---@field rounds integer
---@field growth number? ms that the comparison found added to those sections; nil if only counts failed
---@field explained number? ms that the changes add up to
---@field base number? ms of all the draws, each timed alone
---@field new number?
---@field changes DrawChange[] the most added time first
---@field left_off integer? changes that are not listed
---@field undecided boolean? some draws look slower, but not surely so
---@field shaders ShaderChange[]
---@field shaders_left_off integer?
---@field problem string? why there are no rounds, or no more of them

---@class Growth Of one pair of draws, or of several together.
---@field base number ms
---@field new number
---@field state "grew"|"undecided"|"same"
---@field interval number[]?

---@param paired DrawPair[]
---@param side "base"|"new"
---@param number integer of the round
---@return number? ms nil if one lacks a time
local function time_in_round(paired, side, number)
  local ms = 0
  for _, pair in ipairs(paired) do
    local sums = pair[side] and pair[side].by_round[number] or { gpu = 0 }
    if not sums.gpu then
      return nil
    end
    ms = ms + sums.gpu
  end
  return ms
end

---@class GrowthTest
---@field rounds integer
---@field risk number of naming it wrongly
---@field least_ms number

---A sequential sign test over the rounds, as for sections.
---@param paired DrawPair[]
---@param test GrowthTest
---@return Growth? nil without times
local function growth_of(paired, test)
  local bases, differences, ratios = {}, {}, {}
  for number = 1, test.rounds do
    local base, new = time_in_round(paired, "base", number), time_in_round(paired, "new", number)
    if base and new then
      table.insert(bases, base)
      table.insert(differences, new - base)
      table.insert(ratios, new / math.max(base, 1e-9))
    end
  end
  if not bases[1] then
    return nil
  end
  local base, added = stats.median(bases), stats.median(differences)
  local growth = { base = base, new = math.max(0, base + added), state = "same" }
  if added >= test.least_ms and stats.median(ratios) > LEAST_RATIO then
    local low, high = interval.sequential(stats.sorted(ratios), test.risk)
    growth.state = low and low > LEAST_RATIO and "grew" or "undecided"
    if low and math.min(table.unpack(bases)) > 0 then
      growth.interval = { 100 * (low - 1), 100 * (high - 1) }
    end
  end
  return growth
end

---@param pair DrawPair
---@param change string
---@param growth Growth?
---@return DrawChange
local function change_of(pair, change, growth)
  local draw = pair.new or pair.base --[[@as FollowedDraw]]
  local counts = tables.filter_map(draw_alignment.COUNTS, function(name)
    local base, new = pair.base and pair.base.counts[name], pair.new and pair.new.counts[name]
    if base and new and base ~= new then
      return { metric = name == "count" and "calls" or name, base = base, new = new }
    end
  end)
  return {
    change = change,
    name = draws.title(tables.merge(draw.row, { count = draw.counts.count })),
    section = draw.row.section,
    shader = draw.row.shader,
    source = draw.row.source,
    base = growth and growth.base or (pair.base and pair.base.ms),
    new = growth and growth.new or (pair.new and pair.new.ms),
    interval = change == "grew" and growth and growth.interval or nil,
    counts = counts,
  }
end

---@param pair DrawPair of two draws
---@return boolean
local function has_more_work(pair)
  for _, name in ipairs { "count", "triangles" } do
    local base, new = pair.base.counts[name], pair.new.counts[name]
    if base and new and new > base then
      return true
    end
  end
  return false
end

---@param paired DrawPair[]
---@return DrawPair[][] the draws of each section that share a shader, if they are several
local function by_shader(paired)
  local groups = {}
  for _, pair in ipairs(paired) do
    local key = pair.new.row.section .. "\0" .. pair.new.shader
    groups[key] = groups[key] or {}
    table.insert(groups[key], pair)
  end
  return tables.filter_map(tables.keys(groups), function(key)
    return groups[key][2] and groups[key]
  end)
end

---@param group DrawPair[]
---@param growth Growth
---@return DrawChange
local function change_of_group(group, growth)
  local row = tables.merge(group[1].new.row, { count = 0 })
  row.nth, row.label, row.source = nil, nil, nil
  for _, pair in ipairs(group) do
    row.count = row.count + (pair.new.counts.count or pair.new.row.count)
  end
  local together = { row = row, counts = {} }
  return change_of({ base = together, new = together }, "grew", growth)
end

---@param paired DrawPair[] each of two draws
---@param round DrawRound that has the shaders
---@return true?
local function have_same_shaders(paired, round)
  for _, pair in ipairs(paired) do
    local base = shader_alignment.text_of(round.base.shaders[pair.base.row.shader])
    if base == "" or base ~= shader_alignment.text_of(round.new.shaders[pair.new.row.shader]) then
      return nil
    end
  end
  return true
end

---@param change DrawChange
---@return number ms
local function added_by(change)
  return (change.new or 0) - (change.base or 0)
end

---@param changes DrawChange[]
---@return number ms
local function explained_by(changes)
  return stats.sum(tables.map(changes, added_by))
end

---@class DrawFindings
---@field paired DrawPair[]
---@field figures table the fields of DrawChanges that come from the rounds
---@field is_settled boolean more rounds would add nothing

---@param rounds DrawRound[]
---@param growth number? ms that the sections gained; nil if their time did not regress
---@return DrawFindings
function draw_changes.find(rounds, growth)
  local paired = draw_alignment.align(rounds)
  local on_both = tables.filter(paired, function(pair)
    return pair.base and pair.new
  end)
  local test = {
    rounds = #rounds,
    risk = interval.RISK / math.max(1, #on_both + #by_shader(on_both)),
    least_ms = growth and LEAST_SHARE * growth or math.huge,
  }
  local changes, unnamed, undecided, is_steady = {}, {}, false, true
  for _, pair in ipairs(paired) do
    local steady = (pair.base or pair.new).is_steady and (pair.new or pair.base).is_steady
    is_steady = is_steady and steady
    if pair.base and pair.new then
      local found = growth_of({ pair }, test)
      local state = found and found.state
      undecided = undecided or state == "undecided"
      if state == "grew" or (steady and has_more_work(pair)) then
        table.insert(changes, change_of(pair, state == "grew" and "grew" or "changed", found))
        changes[#changes].same_shader = have_same_shaders({ pair }, rounds[1])
      else
        table.insert(unnamed, pair)
      end
    elseif steady then
      table.insert(changes, change_of(pair, pair.new and "added" or "gone"))
    end
  end
  local is_explained = not growth or explained_by(changes) >= ENOUGH * growth

  -- A slower shader adds a little to each of its draws.
  for _, group in ipairs(by_shader(unnamed)) do
    local found = growth_of(group, test) or { state = "same" }
    undecided = undecided or found.state == "undecided"
    if found.state == "grew" then
      table.insert(changes, change_of_group(group, found))
      changes[#changes].same_shader = have_same_shaders(group, rounds[1])
    end
  end

  changes = tables.largest_first(changes, added_by)
  local whole = growth_of(paired, test) or {}
  local is_open = undecided and not is_explained
  local least_rounds = is_steady and is_explained and FEW_ROUNDS or USUAL_ROUNDS
  return {
    paired = paired,
    is_settled = #rounds >= least_rounds and not is_open,
    figures = {
      rounds = #rounds,
      changes = table.move(changes, 1, MOST_LISTED, 1, {}),
      left_off = #changes > MOST_LISTED and #changes - MOST_LISTED or nil,
      undecided = is_open and explained_by(changes) < ENOUGH * growth or nil,
      explained = explained_by(changes),
      base = whole.base,
      new = whole.new,
    },
  }
end

return draw_changes
