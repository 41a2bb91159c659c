-- Measures sections from 20 us up on the simulated GPU, and puts a budget on each. Its records are
-- the true times. With VULKAN_ENGINE they are that program's sections, and otherwise a scene's.

local fg = require "framegate"
local known_work = require "known_work"

-- In this order, long threads hide a short section wholly, and a long one in part.
local MICROSECONDS, FRAMES = { 50, 200, 21, 1000, 4000 }, 30

local function measure(sections, frames)
  if os.getenv "VULKAN_ENGINE" then
    return fg.run(known_work.vulkan_engine(sections), { frames = "all", warmup = 10 })
  end
  return fg.run(known_work.scene(sections), { frames = frames, size = known_work.SIZE })
end

--- Scales one field of each section towards its time, keeping their loops apart.
local function resize(sections, field)
  measure(sections, 3)
  local taken = {}
  for _, section in ipairs(sections) do
    local factor = section.ms / known_work.true_time(section, 3)
    section[field] = math.ceil(section[field] * factor)
    while taken[section.loops] do
      section.loops = section.loops + 1
    end
    taken[section.loops] = true
  end
end

local function test(name, compute, field)
  fg.test(name, function()
    local sections = {}
    for index, microseconds in ipairs(MICROSECONDS) do
      local ms = microseconds / 1000
      sections[index] =
        { name = microseconds .. " us", ms = ms, compute = compute, rows = 1, loops = 100 + index }
      sections[index][field] = field == "rows" and 256 or 2000 + index
    end
    resize(sections, field)
    local run = measure(sections, FRAMES)
    for _, section in ipairs(sections) do
      run:budget { [section.name] = 2 * section.ms + 0.2 }
      fg.record(section.name, known_work.true_time(section, run.frames), { unit = "ms" })
    end
  end)
end

test("many threads", false, "rows")
test("long threads", false, "loops")
test("compute", true, "rows")
