-- How near `gpu` is to the truth, for each section of a frame that draws and dispatches.
--
-- The reference owes nothing to timestamps: it is the CPU clock around a section's work alone,
-- from one fence to the next.

local device = require "framegate.measure.device"
local fg = require "framegate"
local mixed = require "support.mixed"
local native = require "framegate.native"
local shell = require "support.shell"
local stats = require "framegate.util.stats"

local ROUNDS, FRAMES, WARMUP = 31, 5, 2
local API = device.default_api()
local TARGET_PERCENT, LUA_MS = API == "vulkan" and 10 or 5, 10
local SIZE, SECTIONS = mixed.SIZE, mixed.SECTIONS

local loops = {} -- by section

--- Each section's median in ms, by the fenced CPU clock.
local function time_fenced()
  local source <close> = native.source.open(SIZE, SIZE, API)
  local state, medians = source:call(mixed.setup), {}
  for index, section in ipairs(SECTIONS) do
    local times = {}
    for frame = 1, WARMUP + FRAMES do
      times[frame] = source:fenced(mixed.work, state, section, loops[section.name])
    end
    medians[index] = stats.median { table.unpack(times, WARMUP + 1) }
  end
  return medians
end

--- What the fenced clock reads for next to no work: submitting it, and waking the driver's threads.
local function time_one_pixel()
  local source <close> = native.source.open(SIZE, SIZE, API)
  local draw = { shader = source:call(mixed.setup).paint, scissor = { 0, 0, 1, 1 } }
  local times = {}
  for frame = 1, 101 do
    times[frame] = source:fenced(fg.gfx.draw, draw)
  end
  return stats.median(times)
end

--- A way that gives each section's median `gpu` in ms, and the boundary mode that was used.
local function by_gpu(timer, lua_ms)
  return function()
    local options = { frames = FRAMES, warmup = WARMUP, size = { SIZE, SIZE }, timer = timer }
    local run = fg.run(mixed.scene(loops) { lua_ms = lua_ms }, options)
    assert(run:stat("frame", "script") >= lua_ms * #SECTIONS, "the script should have been slow")
    local medians = { mode = run.timer }
    for index, section in ipairs(SECTIONS) do
      medians[index] = run:stat(section.name, "gpu")
    end
    return medians
  end
end

local TRACED = [[
package.path = %q
return require("support.mixed").scene]]

--- A way that replays a trace of the same frames, and gives what apitrace reads for each call.
local function by_apitrace(scratch, display)
  local record = "%s apitrace trace -o trace %s profile %s --platform glfw --timer async"
    .. " --size %dx%d --frames %d --warmup %d"
  local scene = scratch:write("scene.lua", TRACED:format(shell.beside "?.lua"))
  record = record:format(display.setting, shell.framegate, scene, SIZE, SIZE, FRAMES, WARMUP)
  for name, count in pairs(loops) do
    record = record .. (" --set %s=%d"):format(name, count)
  end
  scratch:run(record .. " 2>&1")
  return function()
    local profile = scratch:run(display.setting .. " apitrace replay --pgpu trace 2>&1")
    local calls, medians = {}, {}
    for nanoseconds, name in profile:gmatch "\ncall %d+ %d+ (%d+) [%d -]+ (gl%a+)" do
      if name == "glDrawArrays" or name == "glDispatchCompute" then
        calls[#calls + 1] = { ms = nanoseconds / 1e6, compute = name == "glDispatchCompute" }
      end
    end
    for index, section in ipairs(SECTIONS) do
      local times = {}
      for frame = 1, FRAMES do -- those before are the warm-up's, and the timer check's
        local call = calls[#calls - frame * #SECTIONS + index]
        assert(
          call.compute == (section.compute == true),
          "the trace should end with the scene's frames"
        )
        times[frame] = call.ms
      end
      medians[index] = stats.median(times)
    end
    return medians
  end
end

--- Sets each section's loop count so that it takes about as long as it is meant to.
local function calibrate()
  for _, section in ipairs(SECTIONS) do
    loops[section.name] = 32
  end
  for _ = 1, 3 do
    for index, ms in ipairs(time_fenced()) do
      local name = SECTIONS[index].name
      -- llvmpipe cuts a loop short at 65535 turns.
      loops[name] = math.min(math.ceil(loops[name] * SECTIONS[index].ms / ms), 60000)
    end
  end
end

--- The ways take turns, each round starting with another, so that drift hits them alike.
local function measure()
  fg.device() -- opens it, which a bare source does not
  calibrate()
  local ways = {
    { name = "fenced", time = time_fenced },
    { name = "auto", time = by_gpu("auto", 0) },
    { name = "async", time = by_gpu("async", 0) },
    { name = "busy", time = by_gpu("auto", LUA_MS) },
  }
  -- Xvfb draws in software, so on a GPU the replay would be on another device.
  local can_replay = API == "gl"
    and fg.device().software
    and shell.has "apitrace"
    and shell.has "Xvfb"
  local scratch <close> = shell.scratch()
  local display <close> = can_replay and shell.display()
  local probe = "%s %s devices --platform glfw >/dev/null 2>&1" -- a headless build has no GLFW
  if display and os.execute(probe:format(display.setting, shell.framegate)) then
    ways[#ways + 1] = { name = "apitrace", time = by_apitrace(scratch, display) }
  end
  local rounds = {}
  for round = 1, ROUNDS do
    rounds[round] = {}
    for turn = 1, #ways do
      local way = ways[(round + turn) % #ways + 1]
      rounds[round][way.name] = way.time()
    end
  end
  return rounds
end

local DRAWN = { 1, 3 } -- the sections without the dispatch between them

local function measure_in_one_pass()
  local scene = fg.scene {
    setup = mixed.setup,
    frame = function(state)
      for _, index in ipairs(DRAWN) do
        local section = SECTIONS[index]
        local _ <close> = fg.section(section.name)
        mixed.work(state, section, loops[section.name])
      end
    end,
  }
  local rounds = {}
  for round = 1, ROUNDS // 2 do
    local run = fg.run(scene, { frames = FRAMES, warmup = WARMUP, size = { SIZE, SIZE } })
    rounds[round] = { fenced = time_fenced(), gpu = {} }
    for _, index in ipairs(DRAWN) do
      rounds[round].gpu[index] = run:stat(SECTIONS[index].name, "gpu")
    end
  end
  return rounds
end

-- Measured outside the tests, which would report each of the many runs.
local rounds, in_one_pass = measure(), measure_in_one_pass()

--- A section's median time, and the median of its errors against `base`, round by round, in %.
local function figures(index, way, base)
  local times, errors = {}, {}
  for number, round in ipairs(rounds) do
    times[number] = round[way][index]
    errors[number] = (round[way][index] / round[base][index] - 1) * 100
  end
  return stats.median(times), stats.median(errors)
end

--- Prints each of `columns` beside `base`. The first of them must meet the target.
local function compare(base, columns)
  local lines, misses = { ("%-12s%16s"):format("section", base.title) }, {}
  for _, column in ipairs(columns) do
    lines[1] = lines[1] .. ("%20s%9s"):format(column.title, "error")
  end
  for index, section in ipairs(SECTIONS) do
    local line = ("%-12s%13.2f ms"):format(section.name, (figures(index, base.way, base.way)))
    for number, column in ipairs(columns) do
      local ms, percent = figures(index, column.way, base.way)
      line = line .. ("%17.2f ms%+8.1f%%"):format(ms, percent)
      if number == 1 and math.abs(percent) > TARGET_PERCENT then
        misses[#misses + 1] = section.name
      end
    end
    lines[#lines + 1] = line
  end
  print(table.concat(lines, "\n"))
  assert(
    #misses == 0,
    ("off by more than %d%%: %s"):format(TARGET_PERCENT, table.concat(misses, ", "))
  )
end

local auto = { way = "auto", title = ("auto (%s)"):format(rounds[1].auto.mode) }

fg.test(("gpu is within %d%% of the fenced CPU clock"):format(TARGET_PERCENT), function()
  fg.record("the fenced clock on a draw of one pixel", time_one_pixel(), { unit = "ms" })
  local columns = { auto, { way = "async", title = "bare timestamps" } }
  if rounds[1].apitrace then
    table.insert(columns, { way = "apitrace", title = "apitrace --pgpu" })
  end
  compare({ way = "fenced", title = "fenced CPU" }, columns)
end)

fg.test(("%d ms of Lua inside a section leaves its gpu alone"):format(LUA_MS), function()
  compare(auto, { { way = "busy", title = "with busy Lua" } })
end)

fg.test(("draws that share a pass are within %d%% too"):format(TARGET_PERCENT), function()
  for _, index in ipairs(DRAWN) do
    local name, errors = SECTIONS[index].name, {}
    for number, round in ipairs(in_one_pass) do
      errors[number] = (round.gpu[index] / round.fenced[index] - 1) * 100
    end
    local size = math.abs(stats.median(errors))
    fg.record(name .. ", size of the error in %", size, { limit = TARGET_PERCENT })
  end
end)
