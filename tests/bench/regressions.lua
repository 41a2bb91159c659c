-- How often --against raises a false alarm, and how often it catches +5%, beside a bursty neighbour. The same
-- trials are also judged one run after the other. TRIALS sets how many of each kind, for each load;
-- the figures in the docs take TRIALS=50, and most of an hour. TRIAL_LOG names a file for each trial's line.

local fg = require "framegate"
local files = require "framegate.util.files"
local native = require "framegate.native"
local shell = require "support.shell"
local stats = require "framegate.util.stats"

local TRIALS = tonumber(os.getenv "TRIALS") or 5
local FRAME_MS, PASSES = 3, 20

-- A frame is 20 equal passes, so a 21st is 5% more work.
local LOADS = {
  {
    name = "shader-bound",
    texels = 1,
    body = "for (int i = 0; i < 24; i++) x = fract(x * x * 3.7 + 0.13);",
  },
  {
    name = "memory-bound", -- each read takes the next cache line of a 16 MiB texture
    texels = 2048,
    body = [[ivec2 at = ivec2(gl_FragCoord);
      int line = (int(seed / 0.173 + 0.5) * 12483 + at.x * 64 + at.y) * 4;
      for (int i = line; i < line + 4; i++) x += texelFetch(noise, ivec2(i * 16, i / 128) & 2047, 0).r;]],
  },
  {
    name = "scattered reads", -- of that texture; where its pages lie gives each process a large bias
    texels = 2048,
    body = "for (int i = 0; i < 2; i++) x = texelFetch(noise, ivec2(fract(vec2(x * 917.3 + uv.y, x * 331.7 + seed)) * 2047.0), 0).r + x * 1.7;",
  },
}

local TEST = [==[
local fg = require "framegate"
local scene = fg.scene {
  setup = function()
    local texels, row = %d, {}
    for x = 1, texels do row[x] = x * 0.6180339 %% 1 end
    local data = fg.gfx.pack("f32", row):rep(texels)
    return { noise = fg.gfx.texture { size = { texels, texels }, format = "r32f", data = data }, shader = fg.gfx.shader { fragment = [[
      uniform sampler2D noise; uniform float seed; in vec2 uv; out vec4 color;
      void main() { float x = uv.x + uv.y * 0.37 + seed; %s color = vec4(x * 0.01); }]] } }
  end,
  frame = function(state)
    local _ <close> = fg.section "work"
    for pass = 1, %d do
      fg.gfx.draw { shader = state.shader, blend = "add", uniforms = { noise = state.noise, seed = pass * 0.173 } }
    end
  end,
}
fg.test("load", function() fg.run(scene, { frames = 60, warmup = 10, size = { %d, 64 } }) end)
]==]

-- Busy for 20 to 300 ms, then idle for as long, until its parent is gone.
local NEIGHBOUR = "while kill -0 "
  .. native.process.pid()
  .. [[; do
  timeout 0.$(printf %03d $((20 + RANDOM % 280))) sh -c 'while :; do :; done'
  sleep 0.$(printf %03d $((20 + RANDOM % 280)))
done]]

local function write_side(scratch, side, load, passes, width)
  scratch:write(side .. "/load_test.lua", TEST:format(load.texels, load.body, passes, width))
end

--- Gives the test's results, the exit status, and the seconds taken.
local function run(scratch, side, arguments)
  local command = "cd %s && %s test %s --json r.json %s >/dev/null 2>&1"
  command = command:format(shell.quote(scratch.path), shell.framegate, side, arguments)
  local began = native.system.now()
  local _, _, status = os.execute(command)
  local seconds = native.system.now() - began
  local results = native.json.decode(assert(files.read(scratch.path .. "/r.json", 1 << 30)))
  return results.tests[1], status, seconds
end

local function one_if(condition)
  return condition and 1 or 0
end

local function gpu_of(test)
  return test.runs[1] and test.runs[1].sections[1].metrics.gpu
end

--- The usual way: a one-sided rank test of the new frames against the base's plus 3%, at p < 0.01.
local function sequential_fails(base, new)
  local wins, pairs_count = 0, #base * #new
  for _, before in ipairs(base) do
    for _, after in ipairs(new) do
      wins = wins + one_if(after > before * 1.03)
    end
  end
  return (wins - pairs_count / 2) / math.sqrt(pairs_count * (#base + #new + 1) / 12) > 2.326
end

--- Finds the width at which a frame takes FRAME_MS.
--- It measures in turns, where the sides share the caches and a frame may take longer than alone.
local function calibrate(scratch, load)
  local width, ms = 64, nil
  for step = 1, 4 do
    write_side(scratch, "base", load, PASSES, width)
    write_side(scratch, "new", load, PASSES, width)
    local test = run(scratch, "new", "--against base --compare-time 1")
    ms = test.comparisons[1].sections[1].base
    if step < 4 then
      width = math.ceil(width * FRAME_MS / ms)
    end
  end
  return width, ms
end

local function measure(scratch, load, width)
  local tally = {
    alarms = 0,
    caught = 0,
    sequential_alarms = 0,
    sequential_caught = 0,
    seconds = {},
    changes = {},
  }
  for trial = 1, 2 * TRIALS do
    local slower = trial % 2 == 0
    write_side(scratch, "new", load, PASSES + one_if(slower), width)
    local neighbour =
      shell.run("bash -c " .. shell.quote(NEIGHBOUR) .. " >/dev/null 2>&1 & echo $!")
    local base = run(scratch, "base", "")
    local new, status, seconds = run(scratch, "new", "--against base --max-regression 3%")
    os.execute("kill " .. neighbour)
    local before, after = gpu_of(base), gpu_of(new)
    local comparison = new.comparisons[1] or {}
    local flagged = before and after and sequential_fails(before.samples, after.samples)
    local frame = (comparison.sections or {})[1] or {}
    tally.seconds[trial] = seconds
    if slower then
      tally.caught = tally.caught + one_if(status == 1)
      tally.sequential_caught = tally.sequential_caught + one_if(flagged)
      tally.changes[#tally.changes + 1] = frame.change
    else
      tally.alarms = tally.alarms + one_if(status ~= 0)
      tally.sequential_alarms = tally.sequential_alarms + one_if(flagged)
    end
    local log <close> = os.getenv "TRIAL_LOG" and io.open(os.getenv "TRIAL_LOG", "a")
    if log then
      log:write(
        ("%s %s exit=%d sequential=%d seconds=%.1f rounds=%d ms=%.2f change=%.2f %s\n"):format(
          load.name,
          slower and "slower" or "equal",
          status,
          one_if(flagged),
          seconds,
          comparison.rounds or 0,
          frame.base or 0,
          frame.change or 0,
          comparison.not_compared or (new.stop or {}).message or ""
        )
      )
    end
  end
  return tally
end

for _, load in ipairs(LOADS) do
  fg.test(load.name, { timeout = "600 min" }, function()
    local scratch <close> = shell.scratch()
    local width, ms = calibrate(scratch, load)
    local tally = measure(scratch, load, width)
    print(
      ("a frame of %.2f ms; the 21st pass measured %+.1f%%"):format(ms, stats.median(tally.changes))
    )
    print(
      ("one after the other: %d of %d false alarms, %d of %d caught"):format(
        tally.sequential_alarms,
        TRIALS,
        tally.sequential_caught,
        TRIALS
      )
    )
    fg.record("equal trials that did not pass", tally.alarms, { limit = 0.01 * TRIALS })
    fg.record("slower trials that failed", tally.caught, { limit = fg.at_least(0.95 * TRIALS) })
    fg.record(
      "median time of a comparison",
      stats.median(tally.seconds),
      { unit = "s", limit = 10 }
    )
  end)
end
