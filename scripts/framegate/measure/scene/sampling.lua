-- The loops over a scene's frames: warm-up, measuring, and counting shader runs.

local errors = require "framegate.util.errors"
local native = require "framegate.native"
local run_options = require "framegate.measure.run_options"
local run_warnings = require "framegate.results.run_warnings"

local now = native.system.now

local sampling = {}

-- Each is kept, with all its metrics.
local MOST_ENTRIES = 10000000

---@param running Instance
---@param mode string
---@param plan RunPlan
---@return integer frames
---@return number? first_frame_ms until the GPU had finished it
function sampling.warm_up(running, mode, plan)
  if plan.warmup == 0 then
    return 0
  end
  local began = now()
  running:step(mode, 1)
  running.source:drain()
  -- The least time counts from here, since the first frame may be all shader compilation.
  local frames, first_ended = 1, now()
  local ends = first_ended
  if not plan.warmup then
    ends = ends + run_options.WARMUP_SECONDS
  end
  while frames < (plan.warmup or run_options.WARMUP) or now() < ends do
    running:step(mode, 1)
    frames = frames + 1
  end
  return frames, (first_ended - began) * 1000
end

---Runs each dropped frame again under its own index, so that every run measures the same frames.
---@param running Instance
---@param mode string
---@param samples native.Samples
---@param frames integer
function sampling.replace_dropped(running, mode, samples, frames)
  local replaced = 0
  while samples:count() < frames do
    local dropped = samples:dropped()
    if run_warnings.too_many_drops(#dropped, frames) then
      local problem = "the timer voided too many frames to measure %d: %s"
      errors.unmeasured(problem:format(frames, run_warnings.count_drops(dropped)))
    end
    for at = replaced + 1, #dropped do
      running:step(mode, dropped[at].index, samples)
    end
    replaced = #dropped
    running.source:drain()
  end
  if running.frame.index ~= frames then
    running:step(mode, frames) -- the picture is always of the last index
    running.source:drain()
  end
end

---@param running Instance
---@param mode string
---@param frames integer
---@param after_frame fun(index: integer)
---@return native.Samples
function sampling.measure(running, mode, frames, after_frame)
  local samples, entries = native.samples.new(), 0
  for index = 1, frames do
    entries = entries + running:step(mode, index, samples)
    -- Once a hundred frames show the pace, there is no need to wait for the rest.
    if entries > MOST_ENTRIES or (index == 100 and entries / index * frames > MOST_ENTRIES) then
      local problem = "%d frames of about %d sections each pass the limit of %d for one run"
      errors.too_large(problem:format(frames, entries // index, MOST_ENTRIES))
    end
    after_frame(index)
  end
  running.source:drain()
  sampling.replace_dropped(running, mode, samples, frames)
  return samples
end

---Runs the measured frames once more, untimed.
---@param running Instance
---@param measured native.Samples
---@return native.Samples
function sampling.count_shader_runs(running, measured)
  local samples = native.samples.new()
  for _, index in ipairs(measured:indices()) do
    running:step("pipeline", index, samples)
  end
  running.source:drain()
  return samples
end

return sampling
