-- Follows each draw through the rounds of one side, and then pairs the two sides' draws.

local draws = require "framegate.results.draws"
local in_order = require "framegate.analysis.compare.in_order"
local shader_alignment = require "framegate.analysis.compare.shader_alignment"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"

local draw_alignment = {}

draw_alignment.COUNTS = { "count", "triangles", "fragments" }

---@alias DrawRound { base: DrawTable, new: DrawTable } with the same paths for the same sections

---@class FollowedDraw A row of one side, through all the rounds.
---@field row DrawRow in the first round that had it
---@field shader string as the new side names it
---@field by_round table<integer, { gpu: number?, count: integer?, triangles: integer?, fragments: integer? }>
---@field has_own_label boolean
---@field is_steady boolean every round had it
---@field counts table<string, integer> those that were the same in every round
---@field ms number? the median

---@class DrawPair One of the two may be missing.
---@field base FollowedDraw?
---@field new FollowedDraw?

---@param ... string
---@return string
local function key_of(...)
  return table.concat({ ... }, "\0")
end

---@param row DrawRow
---@param shader string
---@return string by_shader
---@return string by_label
local function group_keys(row, shader)
  local by_shader = key_of(row.section, row.kind, shader)
  return by_shader, row.label and key_of(by_shader, row.label) or by_shader
end

---A section with thousands of calls has them in groups. What is one group in any table must be one in all.
---@param rounds DrawRound[]
---@param renamed table<string, table<string, string>> by side
---@return table<string, true> keys
local function find_groups(rounds, renamed)
  local grouped = {}
  for _, round in ipairs(rounds) do
    for side, drawn in pairs(round) do
      for _, row in ipairs(drawn.rows) do
        if not row.nth then
          local _, key = group_keys(row, renamed[side][row.shader] or row.shader)
          grouped[key] = true
        end
      end
    end
  end
  return grouped
end

---@param draw FollowedDraw
---@param number integer of the round
---@param row DrawRow
local function add_row(draw, number, row)
  local sums = draw.by_round[number] or { gpu = 0, count = 0, triangles = 0, fragments = 0 }
  sums.gpu = sums.gpu and row.gpu and sums.gpu + row.gpu * (row.share or 1)
  for _, name in ipairs(draw_alignment.COUNTS) do
    sums[name] = sums[name] and row[name] and sums[name] + row[name]
  end
  draw.by_round[number] = sums
end

---@param draw FollowedDraw
---@param round_count integer
local function summarise(draw, round_count)
  local times, seen = {}, 0
  draw.counts = tables.merge(select(2, next(draw.by_round)))
  for _, sums in pairs(draw.by_round) do
    times[#times + 1], seen = sums.gpu, seen + 1
    for _, name in ipairs(draw_alignment.COUNTS) do
      if sums[name] ~= draw.counts[name] then
        draw.counts[name] = nil
      end
    end
  end
  draw.counts.gpu, draw.is_steady = nil, seen == round_count
  draw.ms = times[1] and stats.median(times)
end

---@param rounds DrawRound[]
---@param side "base"|"new"
---@param names table<string, string> of shaders
---@param grouped table<string, true>
---@return table<string, FollowedDraw[]> by section, in the order of their calls
local function follow(rounds, side, names, grouped)
  local by_key, by_section = {}, {}
  for number, round in ipairs(rounds) do
    for _, row in ipairs(round[side].rows) do
      local shader = names[row.shader] or row.shader
      local by_shader, by_label = group_keys(row, shader)
      local key, first = key_of(by_label, "#", tostring(row.nth)), tables.merge(row)
      if grouped[by_shader] then
        key, first.nth, first.label = by_shader, nil, nil
      elseif grouped[by_label] then
        key, first.nth = by_label, nil
      end
      if not by_key[key] then
        by_key[key] = { row = first, shader = shader, by_round = {} }
        by_key[key].has_own_label = draws.has_own_label(first)
        by_section[row.section] = by_section[row.section] or {}
        table.insert(by_section[row.section], by_key[key])
      end
      add_row(by_key[key], number, row)
    end
  end
  for _, draw in pairs(by_key) do
    summarise(draw, #rounds)
  end
  for _, in_section in pairs(by_section) do
    table.sort(in_section, function(a, b)
      return a.row.position < b.row.position
    end)
  end
  return by_section
end

---@param draw FollowedDraw
---@return string
local function identity(draw)
  return key_of(draw.row.kind, draw.shader, draw.row.label or "")
end

---@param draw FollowedDraw
---@return string
local function identity_with_counts(draw)
  return key_of(identity(draw), tostring(draw.counts.triangles), tostring(draw.counts.fragments))
end

---@param a FollowedDraw
---@param b FollowedDraw
---@return number weight 0 if they are not to be paired
local function likeness(a, b)
  local x, y = a.row, b.row
  local are_labelled = a.has_own_label and b.has_own_label
  if x.kind ~= y.kind or (are_labelled and x.label ~= y.label) then
    return 0
  end
  local weight = (are_labelled and 8 or 0)
    + (a.shader == b.shader and 4 or 0)
    + (a.counts.triangles == b.counts.triangles and 1 or 0)
    + (a.counts.fragments == b.counts.fragments and 1 or 0)
  if weight < 2 then
    return 0
  end
  -- Among draws that differ in nothing else, the times tell where one was put in.
  if a.ms and b.ms and a.ms > 0 and b.ms > 0 then
    weight = weight + math.min(a.ms / b.ms, b.ms / a.ms)
  end
  return weight + (x.source and x.source == y.source and 0.25 or 0)
end

---@param list FollowedDraw[]
---@param key fun(draw: FollowedDraw): string
---@return table<string, FollowedDraw[]>
local function index_by(list, key)
  local index = {}
  for _, draw in ipairs(list) do
    local name = key(draw)
    index[name] = index[name] or {}
    table.insert(index[name], draw)
  end
  return index
end

---@param olds FollowedDraw[]
---@param news FollowedDraw[]
---@return DrawPair[]
local function pair_section(olds, news)
  local partner = {}
  local function unpaired(list)
    return tables.filter(list, function(draw)
      return not partner[draw]
    end)
  end
  ---In any order, since an engine may sort its draws.
  local function pair_equal(key, only_unique)
    local old_index = index_by(unpaired(olds), key)
    for name, alike in pairs(index_by(unpaired(news), key)) do
      local others = old_index[name] or {}
      if not only_unique or (#alike == 1 and #others == 1) then
        for at = 1, math.min(#alike, #others) do
          partner[alike[at]], partner[others[at]] = others[at], alike[at]
        end
      end
    end
  end
  pair_equal(identity_with_counts, true)
  for _, found in ipairs(in_order.pairs(unpaired(olds), unpaired(news), likeness)) do
    partner[found.old], partner[found.new] = found.new, found.old
  end
  pair_equal(identity_with_counts)
  pair_equal(identity, true)

  local paired = tables.map(news, function(draw)
    return { base = partner[draw], new = draw }
  end)
  for _, draw in ipairs(unpaired(olds)) do
    table.insert(paired, { base = draw })
  end
  return paired
end

-- Draws are paired again after every round, and the shaders' texts need to be compared only once.
local first_names = setmetatable({}, { __mode = "k" })

---@param rounds DrawRound[] the first has the shaders
---@return DrawPair[] every draw of either side, once
function draw_alignment.align(rounds)
  local first = rounds[1]
  first_names[first] = first_names[first]
    or shader_alignment.new_names(first.base.shaders, first.new.shaders)
  local renamed = { base = first_names[first], new = {} }
  local grouped = find_groups(rounds, renamed)
  local base = follow(rounds, "base", renamed.base, grouped)
  local new = follow(rounds, "new", renamed.new, grouped)
  local paired = {}
  for _, path in ipairs(tables.keys(tables.merge(base, new))) do
    tables.append(paired, pair_section(base[path] or {}, new[path] or {}))
  end
  return paired
end

return draw_alignment
