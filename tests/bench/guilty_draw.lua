-- Whether a failed `--against` names the one draw in 200 that became twice as slow, beside a bursty
-- neighbour. The draws have no labels, and differ only in a uniform. TRIALS sets the number of trials.

local fg = require "framegate"
local files = require "framegate.util.files"
local native = require "framegate.native"
local shell = require "support.shell"
local stats = require "framegate.util.stats"

local TRIALS = tonumber(os.getenv "TRIALS") or 2
-- A short frame often fits between two turns of the neighbour.
local DRAWS, FRAME_MS, LARGEST_SIZE = 200, 3, 8192

local SCENE = [==[
local fg = require "framegate"
local STEPS = { %s }
local scene = fg.scene {
  name = "draws",
  setup = function()
    return fg.gfx.shader { fragment = [[
      uniform int steps; in vec2 uv; out vec4 color;
      void main() {
        float x = uv.x + uv.y * 0.37;
        for (int i = 0; i < steps; i++) x = fract(x * x * 3.7 + 0.13);
        color = vec4(x * 0.01);
      }]] }
  end,
  frame = function(shader)
    local _ <close> = fg.section "opaque"
    for _, steps in ipairs(STEPS) do
      fg.gfx.draw { shader = shader, blend = "add", uniforms = { steps = steps } }
    end
  end,
}
]==]
local TEST = 'fg.test("draws", function() fg.run(scene, { size = { %d, %d } }) end)'

-- The comparison must fail before any draw is looked at, so each case has a limit under its change.
local CASES = {
  { name = "five large draws", large = 5, steps = { 800, 20 }, limit = "3%", frames = 20 },
  {
    name = "equal draws",
    large = DRAWS,
    steps = { 100 },
    limit = "0.1% --min-delta 1ns",
    frames = 40,
  },
}

--- Gives the length of each draw's loop, and the place of a random one of the large draws.
local function random_steps(case)
  local places, steps = {}, {}
  for at = 1, DRAWS do
    table.insert(places, math.random(at), at)
  end
  for rank, place in ipairs(places) do
    steps[place] = case.steps[rank <= case.large and 1 or 2]
  end
  return steps, places[1]
end

--- The side of a square target at which a frame takes about FRAME_MS on this device.
local function fitting_size(case)
  local scene =
    assert(load(SCENE:format(table.concat(random_steps(case), ", ")) .. "return scene"))()
  local size = 8
  while size < LARGEST_SIZE do
    local run = fg.run(scene, { size = { size, size }, frames = 10, against = false })
    if run:stat("opaque", "gpu", "min") >= FRAME_MS then
      break
    end
    size = math.min(LARGEST_SIZE, math.ceil(size * 1.1 / 4) * 4)
  end
  return size
end

--- Gives the comparison, the guilty draw's name, the output and the seconds.
local function trial(case, size)
  local scratch <close> = shell.scratch()
  local steps, guilty = random_steps(case)
  scratch:run "mkdir base new"
  for _, side in ipairs { "base", "new" } do
    scratch:write(
      side .. "/a_test.lua",
      SCENE:format(table.concat(steps, ", ")) .. TEST:format(size, size)
    )
    steps[guilty] = 2 * steps[guilty]
  end
  local command = "cd new; %s test . --against ../base --max-regression %s --frames %d --warmup 5 "
    .. "--json ../r.json %s 2>&1; true"
  local output, seconds =
    scratch:run(command:format(shell.framegate, case.limit, case.frames, shell.same_device()))
  local document =
    native.json.decode(assert(files.read(scratch.path .. "/r.json", 1 << 30), output))
  local comparison = assert((document.tests[1].comparisons or {})[1], output)
  return comparison, "draw " .. guilty, output, seconds
end

for _, case in ipairs(CASES) do
  fg.test(case.name, { timeout = "600 min" }, function()
    local size = fitting_size(case)
    local _ <close> = shell.neighbour()
    local right, wrong, unfailed, times = 0, 0, 0, {}
    for number = 1, TRIALS do
      local comparison, guilty, output, seconds = trial(case, size)
      local found, others = nil, 0
      for _, change in ipairs(comparison.draws and comparison.draws.changes or {}) do
        if change.name == guilty and change.change == "grew" then
          found = change
        else
          others = others + 1
        end
      end
      if found and others == 0 then
        right = right + 1
        local line = "%s went from %.3f to %.3f ms, of %.2f: %d and %d rounds, in %.0f s"
        print(
          line:format(
            guilty,
            found.base,
            found.new,
            comparison.sections[1].base,
            comparison.rounds,
            comparison.draws.rounds,
            seconds
          )
        )
      else
        print(("%s was not the answer:\n%s"):format(guilty, output))
      end
      wrong, unfailed = wrong + others, unfailed + (comparison.draws and 0 or 1)
      times[number] = seconds
    end
    fg.record("right", 100 * right / TRIALS, { unit = "%", limit = fg.at_least(95) })
    fg.record("wrong draws", wrong, { limit = 0 })
    fg.record("comparisons that did not fail", unfailed)
    fg.record("median time", stats.median(times), { unit = "s" })
  end)
end
