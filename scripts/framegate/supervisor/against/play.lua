-- Plays the rounds of all of one test's runs. A round starts one fresh worker for each side, since a
-- process keeps a bias of its own for life, and the two go through the test's runs together.

local native = require "framegate.native"
local tables = require "framegate.util.tables"
local turns = require "framegate.analysis.compare.turns"

local now = native.system.now

local play = {}

---@alias Sides { base: TestSide, new: TestSide }

---Both sides must meet the runs in one order, so a test whose order has changed takes several walks.
---@param due PairedRun[] in the new side's order
---@return PairedRun[] walk those that one pair of workers can play
---@return PairedRun[] rest
local function split_walk(due)
  local walk, rest, position = {}, {}, 0
  for _, pair in ipairs(due) do
    if pair.base_position > position then
      position = pair.base_position
      table.insert(walk, pair)
    else
      table.insert(rest, pair)
    end
  end
  return walk, rest
end

---Both sides load and warm up at once.
---@param ordered TestSide[]
---@param walk PairedRun[]
---@param is_first boolean
---@return Fault?
local function arrive(ordered, walk, is_first)
  for _, side in ipairs(ordered) do
    if is_first then
      side:begin(tables.map(walk, function(pair)
        return pair.wanted[side.name]
      end))
    else
      side:go_on()
    end
  end
  local faults = {}
  for _, side in ipairs(ordered) do
    faults[side.name] = side:arrive()
  end
  return faults.base or faults.new
end

---@param sides Sides
---@param pair PairedRun
---@return Fault?
local function take_turns(sides, pair)
  ---@type boolean, any
  local played, fault = pcall(function()
    turns.play(sides, pair.most_frames)
    local samples = {}
    for _, name in ipairs(turns.order()) do
      samples[name] = sides[name]:finish()
    end
    pair:add_round(samples.base, samples.new)
  end)
  if not played and type(fault) ~= "table" then
    error(fault, 0)
  end
  return not played and fault or nil
end

---A program that had its run alone, and now fails to start, may not stand a second copy of itself.
---@param pair PairedRun
---@param fault Fault
local function look_for_one_instance(pair, fault)
  if pair.solo.origin and pair.rounds.count == 0 and not native.process.interrupted() then
    if fault.side:starts_alone(pair.wanted[fault.side.name]) then
      fault.stop =
        tables.merge(fault.stop, { message = turns.blame_one_instance(fault.stop.message) })
    end
  end
end

---Plays one round of each run, until a side fails.
---@param sides Sides
---@param walk PairedRun[]
---@return PairedRun[] unplayed that need another walk
local function play_walk(sides, walk)
  local began = now()
  -- Chance decides every order. Which process starts or ends first bears on the pages and the core
  -- that it gets, and with a fixed order one side would get the slower ones round after round.
  local function in_random_order()
    return tables.map(turns.order(), function(name)
      return sides[name]
    end)
  end
  local function close()
    for _, side in ipairs(in_random_order()) do
      side:close()
    end
  end
  for at, pair in ipairs(walk) do
    local start_fault = arrive(in_random_order(), walk, at == 1)
    local fault = start_fault or take_turns(sides, pair)
    if fault then
      close()
      if fault.may_need_full then
        fault.side.in_full = true
        return table.move(walk, at, #walk, 1, {})
      elseif start_fault then
        look_for_one_instance(pair, fault)
      end
      pair.fault = fault
      return table.move(walk, at + 1, #walk, 1, {})
    end
    pair.rounds.seconds = pair.rounds.seconds + (now() - began)
    began = now()
  end
  close()
  return {}
end

---Plays rounds until every run has its verdict, its fault, or no more time.
---@param sides Sides
---@param paired PairedRun[] in the new side's order
---@param after_round fun(number: integer, seconds: number)
function play.rounds(sides, paired, after_round)
  local number = 0
  while not native.process.interrupted() do
    paired = tables.filter(paired, function(pair)
      return pair:wants_round()
    end)
    if not paired[1] then
      return
    end
    local began, due = now(), paired
    while due[1] and not native.process.interrupted() do
      local walk, rest = split_walk(due)
      tables.append(rest, play_walk(sides, walk))
      due = tables.filter(due, function(pair)
        return tables.find(rest, pair)
      end)
    end
    number = number + 1
    after_round(number, now() - began)
  end
end

return play
