-- After a comparison has failed: has both sides time each draw, and adds to the comparison those that
-- explain it. The verdict stands whatever happens here.

local draw_changes = require "framegate.analysis.compare.draw_changes"
local guilty_sections = require "framegate.analysis.compare.guilty_sections"
local judge = require "framegate.analysis.compare.judge"
local native = require "framegate.native"
local shader_diffs = require "framegate.supervisor.against.shader_diffs"
local tables = require "framegate.util.tables"
local turns = require "framegate.analysis.compare.turns"

local now = native.system.now

local guilty_draws = {}

local MOST_ROUNDS = 60
-- Here the sides do not load at once, and a draw among many needs more rounds than a section.
local TIMES_THE_COMPARISON = 3

---@class DrawSearch
---@field against Against
---@field sides Sides
---@field pair PairedRun
---@field guilty GuiltySections
---@field rounds DrawRound[]
local DrawSearch = {}
DrawSearch.__index = DrawSearch

---@param side "base"|"new"
---@param answer DrawsAnswer
---@return DrawTable draws of the guilty sections, under the comparison's paths
function DrawSearch:guilty_part(side, answer)
  local all = self.pair.rounds
  local common, moved_to = {}, {}
  for shared, own in pairs(all.pairing.own_paths[side]) do
    common[own] = shared
  end
  common = tables.merge(common, all.pairing:paths(side, answer.paths, answer.passes))
  for new_path, base_path in pairs(side == "base" and all.moved or {}) do
    moved_to[base_path] = new_path
  end
  local rows = tables.filter(answer.draws.rows, function(row)
    local path = common[row.section] or row.section
    row.section = moved_to[path] or path
    local file, line = (row.source or ""):match "^(/.*)(:%d+)$"
    if side == "base" and file then
      row.source = self.against.base:name(file) .. line
    end
    return guilty_sections.cover(self.guilty, row.section)
  end)
  local shaders = not self.rounds[1] and answer.draws.shaders or {}
  return { frames = answer.draws.frames, rows = rows, shaders = shaders }
end

---Fresh workers, as for every round of a comparison. Chance decides which draws first.
---@return DrawRound
function DrawSearch:play_round()
  local _ <close>, sides = self.sides.base, self.sides
  local _ <close> = sides.new
  local order, round = turns.order(), {}
  local draws_at = { frame = self.guilty.frame, frames = self.guilty.frames }
  for _, name in ipairs(order) do
    sides[name]:begin { tables.merge(self.pair.wanted[name], { draws_at = draws_at }) }
  end
  for _, name in ipairs(order) do
    local fault = sides[name]:arrive()
    if fault then
      error(fault)
    end
  end
  for _, name in ipairs(order) do
    round[name] = self:guilty_part(name, sides[name]:ask "draws")
  end
  return round
end

---@param fault Fault|string
---@return string
function DrawSearch:explain(fault)
  if native.process.interrupted() then
    return "interrupted"
  elseif type(fault) ~= "table" then
    return tostring(fault)
  end
  return self.against:explain(fault.side.name, fault.stop):match "[^\n]*"
end

---@param found DrawChanges is filled in, and holds what there is if this raises
function DrawSearch:run(found)
  local pair = self.pair
  local seconds = pair.gate.seconds or judge.DEFAULT_SECONDS
  local deadline = now() + math.max(seconds, TIMES_THE_COMPARISON * pair.rounds.seconds)
  local findings
  repeat
    local played, round = pcall(self.play_round, self)
    if not played then
      found.problem = self:explain(round --[[@as Fault]])
      break
    end
    table.insert(self.rounds, round)
    self.against:show_draws_progress(pair.solo.name, #self.rounds, MOST_ROUNDS)
    findings = draw_changes.find(self.rounds, self.guilty.growth)
  until findings.is_settled or #self.rounds == MOST_ROUNDS or now() > deadline
  if findings then
    for name, value in pairs(findings.figures) do
      found[name] = value
    end
    found.shaders, found.shaders_left_off =
      shader_diffs.of(findings.paired, self.rounds[1], self.against.base)
  end
end

---@param against Against
---@param sides Sides
---@param pair PairedRun
---@param document ComparisonDocument
---@param checks Check[]
---@return DrawChanges? nil if nothing failed that draws could explain
function guilty_draws.find(against, sides, pair, document, checks)
  local guilty = guilty_sections.find(document, checks, pair.rounds)
  if not guilty or native.process.interrupted() then
    return nil
  end
  local search = setmetatable(
    { against = against, sides = sides, pair = pair, guilty = guilty, rounds = {} },
    DrawSearch
  )
  ---@type DrawChanges
  local found = {
    sections = guilty.paths,
    frame = not guilty.is_throughout and guilty.frame or nil,
    growth = guilty.growth,
    rounds = 0,
    changes = {},
    shaders = {},
  }
  local finished, fault = pcall(search.run, search, found)
  if not finished then
    found.problem = search:explain(tostring(fault))
  end
  return found
end

return guilty_draws
