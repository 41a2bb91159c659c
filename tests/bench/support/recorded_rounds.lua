-- Records rounds of equal work as --against plays them, and replays them through its own judge.

local context = require "framegate.measure.context"
local gate_demands = require "framegate.analysis.compare.gate_demands"
local judge = require "framegate.analysis.compare.judge"
local paired_run = require "framegate.supervisor.against.paired_run"
local play = require "framegate.supervisor.against.play"
local results = require "framegate.results"
local rounds = require "framegate.analysis.compare.rounds"
local tables = require "framegate.util.tables"
local test_side = require "framegate.supervisor.against.side"
local worker_handle = require "framegate.supervisor.worker_handle"

local recorded_rounds = {}

local function ignore() end

local function open_side(name, file, timer_check)
  local settings =
    tables.merge(context.settings, { silent = true, timer_checks = { gl = timer_check } })
  settings.out, settings.thumbnails, settings.progress = nil, nil, nil
  return test_side.new {
    name = name,
    timeout = 300,
    request = { file = file, test = "load", fits = {} },
    start_worker = function()
      return worker_handle.start(settings, { event = ignore, output = ignore })
    end,
  }
end

local function gpu_times(samples)
  local kept = tables.merge(samples, { values = {} })
  for path, values in pairs(samples.values) do
    kept.values[path] = { gpu = values.gpu }
  end
  return kept
end

--- `solo` is the result document of the file's own run. Gives { base, new, seconds } for each round.
function recorded_rounds.record(file, solo, count)
  local sides, lists, listed, recorded = {}, {}, {}, {}
  for _, name in ipairs { "base", "new" } do
    sides[name] = open_side(name, file, solo.invocations[1].timer_check)
    lists[name] = sides[name]:list_runs()
    listed[name] = lists[name][1]
  end
  local pair = paired_run.new(lists, listed, solo.tests[1].runs[1], {})
  function pair.wants_round()
    return #recorded < count
  end
  play.rounds(sides, { pair }, function(number, seconds)
    assert(not pair.fault, pair.fault and pair.fault.stop.message)
    local round = pair.rounds.list[number]
    recorded[number] =
      { base = gpu_times(round.base), new = gpu_times(round.new), seconds = seconds }
  end)
  return recorded
end

local function scaled(samples, factor_of)
  local copy = tables.merge(samples, { values = {} })
  for path, values in pairs(samples.values) do
    copy.values[path] = {
      gpu = tables.map(values.gpu, function(ms, frame)
        return ms * factor_of(frame)
      end),
    }
  end
  return copy
end

--- One comparison, from rounds drawn at random. Gives its status, its seconds and its rounds.
local function replay_once(recorded, percent)
  local all, demands = rounds.new(), {}
  while judge.wants_round(all, demands, judge.DEFAULT_SECONDS) do
    local round = recorded[math.random(#recorded)]
    all:add(round.base, round.new)
    all.seconds = all.seconds + round.seconds
    demands = gate_demands.of_run(all, { percent = percent }, {})
  end
  return results.status_of { checks = judge.checks(all, demands).checks }, all.seconds, all.count
end

--- Scales each side's frames as the change says, and gives a function that replays one comparison.
function recorded_rounds.replayer(recorded, change)
  local changed = tables.map(recorded, function(round)
    local base, new = scaled(round.base, change.base), scaled(round.new, change.new)
    return { base = base, new = new, seconds = round.seconds }
  end)
  return function()
    return replay_once(changed, change.limit)
  end
end

return recorded_rounds
