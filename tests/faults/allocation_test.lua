-- A steady frame allocates nothing, and any allocation may fail without a leak or a false pass.
-- It runs under the preloaded allocator.c, which logs allocations and can make one fail.

local errors = require "framegate.util.errors"
local fg = require "framegate"
local set_variable = require("framegate.native").system.set_variable
local gfx = fg.gfx

local LOG = os.tmpname()
package.loaded.remover = setmetatable({}, {
  __gc = function()
    os.remove(LOG)
  end,
})

-- The shader compilers that are linked in allocate through C++'s `new`. Like a driver's, they crash
-- the worker if that fails, which is "could not measure".
do
  local symbols <close> = assert(io.popen "nm --print-size /proc/$PPID/exe | grep ' _Znwm$'")
  set_variable("UNWATCHED_CODE", symbols:read "a")
end

local function restart()
  collectgarbage()
  collectgarbage()
  assert(io.open(LOG, "w")):close()
  set_variable("ALLOCATION_LOG", LOG)
end

local function count(event)
  local file <close> = assert(io.open(LOG))
  local _, matches = file:read("a"):gsub(event, "")
  return matches
end

local SCENES = {
  fg.scenes.list { items = 3 },
  fg.scenes.shadow_lights { lights = 1, objects = 1, shadow_size = 16 },
  fg.scenes.particles { count = 64 },
}

for _, scene in ipairs(SCENES) do
  fg.test(("a steady frame of %s allocates nothing"):format(scene.name), function()
    local frames, seen = 0, nil
    local counting = fg.scene {
      params = scene.params,
      setup = scene.setup,
      frame = function(state, frame)
        frames = frames + 1
        if frames == 20 then
          assert(count "[+=]" > 0, "the allocator is not watching")
          restart()
        elseif frames == 100 then
          seen = count "[+=]"
        end
        scene.frame(state, frame)
        gfx.wait() -- or the pool of frames in flight could grow whenever the driver lags
      end,
    }
    restart()
    fg.run(counting, { frames = 1, warmup = 100, size = { 32, 32 } })
    assert(seen == 0, seen .. " allocations in 80 frames")
  end)
end

fg.test("only the samples grow, by doubling", function()
  local function allocations(frames)
    restart()
    fg.run(fg.scenes.overdraw, { frames = frames, warmup = 2, size = { 8, 8 } })
    return count "[+=]"
  end
  local few, many = allocations(100), allocations(1600)
  assert(many < 2 * few, ("%d allocations for 100 frames, %d for 1,600"):format(few, many))
end)

-- Outside a test, where a "could not measure" that is caught would still end it.
local outcomes = {}
for _, scene in ipairs(SCENES) do
  local options = { frames = 2, warmup = 0, size = { 32, 32 } }
  restart()
  fg.run(scene, options) -- the last canvas is kept until there is another
  local outcome = {}
  repeat
    set_variable("FAIL_ALLOCATION", tostring(#outcome + 1))
    restart()
    local stop = errors.catch(fg.run, scene, options)
    set_variable("FAIL_ALLOCATION", "0")
    collectgarbage()
    collectgarbage()
    outcome[#outcome + 1] =
      { stop = stop, failed = count "!" > 0, leaked = count "%+" - count "%-" }
  until not outcome[#outcome].failed
  outcomes[scene] = outcome
end
errors.first_unmeasured = nil

for _, scene in ipairs(SCENES) do
  fg.test(
    ("each failed allocation of %s is reported, and leaks nothing"):format(scene.name),
    function()
      assert(#outcomes[scene] > 30, "the allocator is not watching")
      local leaked = 0
      for number, outcome in ipairs(outcomes[scene]) do
        local stop = outcome.stop
        local place = ("allocation %d: "):format(number)
        if outcome.failed then
          assert(stop, place .. "the run passed")
          assert(stop.exhausted, place .. "not reported as a lack of memory: " .. stop.message)
          assert(stop.status == "unmeasured", place .. "the status is " .. stop.status)
        elseif stop then
          error(place .. "none failed, but the run stopped: " .. stop.message)
        end
        leaked = leaked + outcome.leaked -- what Lua collects may go a run later
      end
      assert(leaked == 0, leaked .. " blocks leaked")
      fg.record("allocations", #outcomes[scene] - 1)
    end
  )
end
