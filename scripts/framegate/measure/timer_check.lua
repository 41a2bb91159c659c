-- Checks the device's timestamps against known work, in each boundary mode.

local context = require "framegate.measure.context"
local device = require "framegate.measure.device"
local gfx = require "framegate.scene.gfx"
local native = require "framegate.native"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"
local timer_verdict = require "framegate.results.timer_verdict"

local timer_check = {}

-- Few pixels in many tiles: a tile-based renderer with a thread for each tile would pass for one that
-- works in order.
local WIDTH, HEIGHT = 4096, 4
local ROUNDS = 15
local UNIT_MS, MOST_LOOPS, RETRY_GROWTH = 0.5, 1 << 20, 4

-- Each step needs the last, and the result is used, so no compiler can skip the work.
local WORK = [[
uniform int loops;
float work(float x) {
  for (int i = 0; i < loops; i++) x = fract(x * x * 3.7 + 0.13);
  return x;
}
]]
local FRAGMENT = "#version 330\n"
  .. WORK
  .. [[
in vec2 uv;
out vec4 color;
void main() { color = vec4(work(uv.x + uv.y) * 0.1); }
]]
local COMPUTE = "#version 430\n"
  .. WORK
  .. [[
layout(local_size_x = 64) in;
layout(std430) buffer Results { float results[]; };
void main() { results[gl_GlobalInvocationID.x] = work(float(gl_GlobalInvocationID.x) * 1e-4); }
]]

---@class Load
---@field name string
---@field compute boolean?
---@field record function

---@param source native.Source
---@param record function
---@return number
local function best_time(source, record)
  return math.min(source:fenced(record), source:fenced(record), source:fenced(record))
end

---Grows the shader's loop until one unit of work dwarfs the cost of a fence.
---@param source native.Source
---@param uniforms { loops: integer }
---@param unit function
local function calibrate(source, uniforms, unit)
  source:fenced(unit) -- drivers compile at first use
  local empty = best_time(source, function() end)
  while uniforms.loops < MOST_LOOPS and best_time(source, unit) - empty < UNIT_MS do
    uniforms.loops = uniforms.loops * 2
  end
end

---@param name string
---@param count integer
---@param unit function
---@return Load
local function repeated(name, count, unit)
  local function record()
    for _ = 1, count do
      unit()
    end
  end
  return { name = name, record = record }
end

---@param source native.Source
---@return Load[]
---@return { loops: integer }[] units what sets the length of each kind of work
local function make_loads(source)
  local draw = {
    shader = source:call(gfx.shader, { fragment = FRAGMENT }),
    blend = "add",
    uniforms = { loops = 8 },
  }
  local function draw_unit()
    gfx.draw(draw)
  end
  calibrate(source, draw.uniforms, draw_unit)
  local loads = { repeated("draw 1 unit", 1, draw_unit), repeated("draw 3 units", 3, draw_unit) }
  local units = { draw.uniforms }
  if device.get().compute then
    local dispatch = {
      shader = source:call(gfx.shader, { compute = COMPUTE }),
      groups = { WIDTH * HEIGHT // 64 },
      uniforms = { loops = 8, Results = source:call(gfx.buffer, { size = WIDTH * HEIGHT * 4 }) },
    }
    local function dispatch_unit()
      gfx.dispatch(dispatch)
    end
    calibrate(source, dispatch.uniforms, dispatch_unit)
    loads[3] = tables.merge(repeated("compute 2 units", 2, dispatch_unit), { compute = true })
    units[2] = dispatch.uniforms
  end
  return loads, units
end

---Each load alone between fences on the CPU clock, less the cost of an empty fence.
---@param source native.Source
---@param loads Load[]
---@return number[]
local function time_alone(source, loads)
  local empty = best_time(source, function() end)
  return tables.map(loads, function(load)
    return math.max(source:fenced(load.record) - empty, 1e-6)
  end)
end

---All loads in one pass, as sections. Empty if the frame was dropped.
---@param source native.Source
---@param loads Load[]
---@param mode string
---@return number[] times
---@return number? boundary_ms
local function time_as_sections(source, loads, mode)
  local samples = native.samples.new()
  source:step(mode, 1, samples, function()
    for _, load in ipairs(loads) do
      native.gfx.section(load.name, load.record)
    end
  end)
  source:drain()
  local cost = samples:column(1, "boundary_cost", 1e6) or {}
  local times = tables.map(loads, function(_, index)
    return (samples:column(index + 1, "gpu", 1e6) or {})[1]
  end)
  return times, cost[1] and cost[1] / (#loads + 1)
end

-- Every order of the three, in turn: none always runs on the heels of the same other one.
local ORDERS = {
  { "reference", "async", "serial" },
  { "async", "serial", "reference" },
  { "serial", "reference", "async" },
  { "reference", "serial", "async" },
  { "serial", "async", "reference" },
  { "async", "reference", "serial" },
}

---Whether each round, taken alone, finds a mode for every load, and all find the same.
---@param loads Load[]
---@param rounds Round[]
---@return boolean
local function unanimous(loads, rounds)
  local first = timer_verdict.judge(loads, { rounds[1] })
  for _, round in ipairs(rounds) do
    local own = timer_verdict.judge(loads, { round })
    if own.draw ~= first.draw or own.compute ~= first.compute then
      return false
    end
  end
  return first.draw ~= nil and (first.compute ~= nil or not loads[#loads].compute)
end

---@param source native.Source
---@param loads Load[]
---@return TimerCheck
local function attempt(source, loads)
  local rounds, costs = {}, { async = {}, serial = {} }
  for number = 1, ROUNDS do
    rounds[number] = {}
    for _, way in ipairs(ORDERS[number % #ORDERS + 1]) do
      if way == "reference" then
        rounds[number][way] = time_alone(source, loads)
      else
        rounds[number][way], costs[way][#costs[way] + 1] = time_as_sections(source, loads, way)
      end
    end
    if number == #ORDERS and unanimous(loads, rounds) then
      break
    end
  end
  local check = timer_verdict.judge(loads, rounds)
  for mode, times in pairs(costs) do
    check.modes[mode].boundary_ms = times[1] and stats.median(times)
  end
  return check
end

---@return TimerCheck
local function run()
  if device.get().timer_bits == 0 then
    return { loads = {} }
  end
  native.breadcrumbs.mark "checking the timer"
  local source <close> = native.source.open(WIDTH, HEIGHT)
  local loads, units = make_loads(source)
  local check, attempts = attempt(source, loads), 1
  while not timer_verdict.is_final(check, loads, attempts) do
    for _, unit in ipairs(units) do
      unit.loops = unit.loops * RETRY_GROWTH
    end
    check, attempts = attempt(source, loads), attempts + 1
  end
  return check
end

---Runs the check once for each invocation.
---@return TimerCheck
function timer_check.get()
  if not context.settings.timer_check then
    local began = native.system.now()
    context.emit "checking_timer"
    context.settings.timer_check = run()
    context.deadline = context.deadline + (native.system.now() - began)
    context.emit("timer_check", context.settings.timer_check)
  end
  return context.settings.timer_check
end

return timer_check
