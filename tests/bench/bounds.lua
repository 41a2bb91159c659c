-- Whether `framegate explain` names the bound of five scenes, each built to have one, beside a bursty
-- neighbour. TRIALS sets how often each is explained.

local device = require "framegate.measure.device"
local fg = require "framegate"
local files = require "framegate.util.files"
local native = require "framegate.native"
local scene = require "support.bound_scenes"
local shell = require "support.shell"
local stats = require "framegate.util.stats"

local TRIALS = tonumber(os.getenv "TRIALS") or 1
local BOUNDS = { "shading", "textures", "fill", "geometry", "submission" }
-- Long enough for any timer's error, and for the work to outweigh a submission.
local WORK_MS = 4

--- The amount of work that takes this device about that long, on the GPU or in the driver.
local function size_for_device(bound, size)
  local amount = 1
  while true do
    local options = { frames = 5, warmup = 3, size = size, name = "sizing" }
    local run = fg.run(scene { bound = bound, amount = amount }, options)
    local ms = math.max(run:stat("work", "gpu", "min"), run:stat("work", "cpu", "min"))
    if ms >= 0.8 * WORK_MS then
      return amount
    end
    amount = math.ceil(amount * math.min(8, WORK_MS / ms))
  end
end

local function explain(bound, amount, size)
  local scratch <close> = shell.scratch()
  local command = "%s explain %s --set bound=%s --set amount=%d --size %s --json found.json %s 2>&1"
  local output, seconds = scratch:run(
    command:format(
      shell.framegate,
      shell.quote(shell.beside "support/bound_scenes.lua"),
      bound,
      amount,
      table.concat(size, "x"),
      shell.same_device()
    )
  )
  local document = native.json.decode(assert(files.read(scratch.path .. "/found.json", 1 << 30)))
  return document.tests[1].explanations[1].bound, output, seconds
end

for _, bound in ipairs(BOUNDS) do
  fg.test("explain finds a scene bound by " .. bound, { timeout = "600 min" }, function()
    -- A GPU needs many pixels to be kept busy.
    local size = device.get().software and { 256, 256 } or { 1920, 1080 }
    local amount = size_for_device(bound, size)
    local _ <close> = shell.neighbour()
    local right, wrong, times = 0, 0, {}
    for trial = 1, TRIALS do
      local named, output, seconds = explain(bound, amount, size)
      if named == bound then
        right = right + 1
      elseif named then
        wrong = wrong + 1
      end
      if trial == 1 or named ~= bound then
        print(output)
      end
      times[trial] = seconds
    end
    fg.record("right", 100 * right / TRIALS, { unit = "%", limit = fg.at_least(90) })
    fg.record("wrong bounds", wrong, { limit = 0 })
    fg.record("median time", stats.median(times), { unit = "s" })
  end)
end
