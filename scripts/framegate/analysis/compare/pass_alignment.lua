-- Pairs two sequences of passes by what they are, as a diff pairs lines: the frames of one run, the
-- rounds of a comparison, or its two sides.

local in_order = require "framegate.analysis.compare.in_order"
local passes = require "framegate.results.passes"
local tables = require "framegate.util.tables"

local pass_alignment = {}

-- A likeness of this much pairs two passes: the same size and formats, the same shaders, or the same
-- label.
local ALIKE = 2

---@class PassTraits
---@field target string
---@field key string the same for equal passes
---@field size string
---@field formats string
---@field shaders table<string, true>
---@field uniforms table<string, true>

---@type table<Pass, PassTraits>
local known_traits = setmetatable({}, { __mode = "k" })

---@param list string[]
---@return table<string, true>
local function set_of(list)
  local set = {}
  for _, item in ipairs(list) do
    set[item] = true
  end
  return set
end

---@param pass Pass
---@return PassTraits
local function traits_of(pass)
  if not known_traits[pass] then
    local hashes = tables.map(pass.shaders, function(shader)
      return shader.hash
    end)
    local target = passes.target(pass)
    known_traits[pass] = {
      target = target,
      key = target .. " " .. table.concat(hashes, " "),
      size = table.concat(pass.size or {}, "x"),
      formats = table.concat(pass.formats, " "),
      shaders = set_of(hashes),
      uniforms = set_of(pass.uniforms),
    }
  end
  return known_traits[pass]
end

---@param a table<string, true>
---@param b table<string, true>
---@return number share of all their members that both have
local function overlap(a, b)
  local both, all = 0, 0
  for member in pairs(a) do
    both, all = both + (b[member] and 1 or 0), all + 1
  end
  for member in pairs(b) do
    all = all + (a[member] and 0 or 1)
  end
  return all > 0 and both / all or 1
end

---@param a Pass
---@param b Pass
---@return number weight 0 if they are not to be paired
local function likeness(a, b)
  if a.kind ~= b.kind or (a.label and b.label and a.label ~= b.label) then
    return 0
  end
  local x, y = traits_of(a), traits_of(b)
  local sum = 2 * overlap(x.shaders, y.shaders) + overlap(x.uniforms, y.uniforms)
  if a.kind == "dispatch" then
    sum = 2 * sum -- it has nothing else to go by
  else
    sum = sum + (x.size == y.size and 1 or 0) + (x.formats == y.formats and 1 or 0)
  end
  if a.label and b.label then
    sum = sum + 2 * ALIKE
  end
  return sum >= ALIKE and sum ^ 3 or 0 -- one good pair beats two poor ones
end

---@param a Pass
---@param b Pass
---@return number weight
local function equality(a, b)
  return traits_of(a).key == traits_of(b).key and 1 or 0
end

---@class PassAlignment
---@field old Pass[]
---@field new Pass[]
---@field partners table<integer, integer> the old place, by the new
---@field taken table<integer, true> old places
local PassAlignment = {}
PassAlignment.__index = PassAlignment

---@param old integer
---@param new integer
function PassAlignment:pair(old, new)
  self.partners[new], self.taken[old] = old, true
end

---Makes the pairs of the greatest total weight that keep both orders.
---@param olds integer[]
---@param news integer[]
---@param weigh fun(a: Pass, b: Pass): number
function PassAlignment:pair_in_order(olds, news, weigh)
  local function weigh_places(old, new)
    return weigh(self.old[old], self.new[new])
  end
  for _, found in ipairs(in_order.pairs(olds, news, weigh_places)) do
    self:pair(found.old, found.new)
  end
end

---The unpaired places between each two pairs, which must be in order.
---@param anchors table<integer, integer> the old place, by the new
---@return { olds: integer[], news: integer[] }[]
function PassAlignment:gaps(anchors)
  local gaps, news, last_old = {}, {}, 0
  for new = 1, #self.new + 1 do
    local anchor = new > #self.new and #self.old + 1 or anchors[new]
    if anchor then
      local olds = {}
      for old = last_old + 1, anchor - 1 do
        olds[#olds + 1] = not self.taken[old] and old or nil
      end
      table.insert(gaps, { olds = olds, news = news })
      news, last_old = {}, anchor
    elseif not self.partners[new] then
      table.insert(news, new)
    end
  end
  return gaps
end

---Equal passes that have changed their places.
---@return table<integer, true> moved new places
function PassAlignment:pair_moved()
  local rest, moved = self:gaps({})[1], {}
  for _, new in ipairs(rest.news) do
    for _, old in ipairs(rest.olds) do
      if not (moved[new] or self.taken[old]) and equality(self.old[old], self.new[new]) > 0 then
        self:pair(old, new)
        moved[new] = true
      end
    end
  end
  return moved
end

---@param old Pass[]
---@param new Pass[]
---@param of_two_versions boolean? passes that take the very places of as many others are those, changed
---@return table<integer, integer> partners the old place, by the new
function pass_alignment.align(old, new, of_two_versions)
  local self = setmetatable({ old = old, new = new, partners = {}, taken = {} }, PassAlignment)
  for at = 1, math.min(#old, #new) do -- which is mostly all of them
    if equality(old[at], new[at]) == 0 then
      break
    end
    self:pair(at, at)
  end
  local rest = self:gaps({})[1]
  self:pair_in_order(rest.olds, rest.news, equality)
  local moved = self:pair_moved()
  local function gaps()
    local anchors = tables.merge(self.partners)
    for place in pairs(moved) do
      anchors[place] = nil
    end
    return self:gaps(anchors)
  end
  for _, gap in ipairs(gaps()) do
    self:pair_in_order(gap.olds, gap.news, likeness)
  end
  for _, gap in ipairs(of_two_versions and gaps() or {}) do
    if #gap.olds == #gap.news then
      self:pair_in_order(gap.olds, gap.news, function(a, b)
        return a.kind == b.kind and 1 or 0
      end)
    end
  end
  return self.partners
end

---@class PassSlot One pass, wherever it has turned up.
---@field name string
---@field pass Pass

---Finds each arrival's slot, and puts new slots for the rest where they fall in the order. A new
---slot has its arrival's name, or if that is taken, the next free number or the prefix.
---@param slots PassSlot[]
---@param arrivals PassSlot[]
---@param of_two_versions boolean?
---@param prefix string?
---@return PassSlot[] slots one for each arrival
function pass_alignment.place(slots, arrivals, of_two_versions, prefix)
  local function pass_of(slot)
    return slot.pass
  end
  local before, names = tables.merge(slots), {}
  local partners =
    pass_alignment.align(tables.map(slots, pass_of), tables.map(arrivals, pass_of), of_two_versions)
  for _, slot in ipairs(slots) do
    names[slot.name] = true
  end
  local placed = {}
  for at, arrival in ipairs(arrivals) do
    placed[at] = before[partners[at]]
    if not placed[at] then
      local name, number = arrival.name, #slots
      if names[name] and prefix then
        name = prefix .. name
      end
      while names[name] do
        number = number + 1
        name = arrival.pass.kind .. " " .. number
      end
      placed[at], names[name] = { name = name, pass = arrival.pass }, true
      local after = at > 1 and tables.find(slots, placed[at - 1]) or 0
      table.insert(slots, after + 1, placed[at])
    end
  end
  return placed
end

return pass_alignment
