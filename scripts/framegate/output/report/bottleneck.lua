-- Says what holds a run's frame back: the GPU, the driver, or the script or program itself.

local format = require "framegate.util.format"

local bottleneck = {}

local NEEDED = {
  scene = { "wait_render" },
  program = {
    "frame_time",
    "draw_api",
    "upload_api",
    "shader_api",
    "wait_api",
    "wait_render",
    "wait_transfer",
  },
}

-- A GPU that is busy for less than this part of the frame's interval does not set the pace.
local GPU_FILLS_FRAME = 2 / 3
-- A scene's own target is cleared between frames, in no section. This is what an H100 takes for it.
local CLEAR_MS_PER_PIXEL = 0.14e-6

---@param run RunDocument
---@return number ms of the frame's GPU time that is no work, where that is over 5% of it
local function serial_boundaries(run)
  local frame = run.sections[1]
  local error_ms = run.timer == "serial" and (frame.timer_doubt or {}).error_ms
  return error_ms and frame.metrics.gpu and math.min(error_ms, frame.metrics.gpu.median) or 0
end

local GROUPS = { "draw_api", "upload_api", "shader_api", "wait_api", "wait_transfer" }

---@param run RunDocument
---@return number ms of a frame in timed calls that are in none of those groups, such as blits
local function other_calls(run)
  local ms = 0
  for _, call in ipairs(run.calls) do
    ms = ms + call.ms
  end
  for _, name in ipairs(GROUPS) do
    ms = ms - run.sections[1].metrics[name].mean
  end
  return math.max(0, ms)
end

---Only some of a program's time passes inside timed calls, and the rest is taken to be its own.
---@param run RunDocument
---@return "GPU"|"driver"|"program"|"swap or another wait" bound
---@return string figures
local function of_program(run)
  local frame = run.sections[1].metrics
  -- On Vulkan, serial boundaries hold the GPU alone.
  local stops_cpu = run.timer == "serial" and not (run.origin and run.origin.api == "vulkan")
  local gpu, cpu = frame.gpu.median, frame.cpu.median
  local driver = frame.draw_api.median + frame.upload_api.median + frame.shader_api.median
  driver = driver + other_calls(run)
  local own = frame.frame_time.median - frame.wait_api.median - frame.wait_transfer.median - driver
  if stops_cpu then
    local waits = frame.wait_render.median + frame.wait_transfer.median
    gpu = math.max(0, gpu - cpu + waits - serial_boundaries(run))
    own = own - math.max(0, frame.gpu.median - cpu)
  end
  own = math.max(0, own)
  local figures = ("GPU %s, driver %s, program %s"):format(
    format.value(gpu, "ms"),
    format.value(driver, "ms"),
    format.value(own, "ms")
  )
  if not stops_cpu and gpu + driver + own < GPU_FILLS_FRAME * frame.frame_time.median then
    return "swap or another wait",
      ("%s, waits %s"):format(figures, format.value(frame.wait_api.median, "ms"))
  end
  -- With serial boundaries nothing overlaps. Otherwise the GPU must outlast the whole CPU side.
  local cpu_side = stops_cpu and math.max(driver, own) or 1.1 * (driver + own)
  if gpu > cpu_side then
    return "GPU", figures
  end
  return driver >= own and "driver" or "program", figures
end

---@param run RunDocument
---@return "GPU"|"driver"|"script"|"program"|"swap or another wait"|nil bound nil without GPU time
---@return string figures
function bottleneck.of(run)
  local frame = run.sections[1].metrics
  if not frame.gpu then
    return nil, "GPU time is unavailable"
  end
  for _, name in ipairs(frame.script and NEEDED.scene or NEEDED.program) do
    if not frame[name] then
      return nil, "driver time is unavailable"
    end
  end
  if not frame.script then
    return of_program(run)
  end
  local script = frame.script.median
  -- Time blocked on rendering is the GPU's, though it passes inside a call.
  local driver = math.max(0, frame.cpu.median - frame.wait_render.median)
  local gpu = frame.gpu.median
  local gpu_bound
  if run.timer == "serial" and run.api ~= "vulkan" then
    -- Nothing overlaps, and GPU time includes submission: the largest of the three parts decides.
    gpu = math.max(0, gpu - driver - serial_boundaries(run))
    gpu_bound = gpu >= math.max(driver, script)
  else
    local busy = gpu + CLEAR_MS_PER_PIXEL * run.size[1] * run.size[2]
    if frame.frame_time and busy < GPU_FILLS_FRAME * frame.frame_time.median then
      -- A threaded driver works outside the timed calls, and the rest of the frame waits for it.
      driver = math.max(driver, frame.frame_time.median - script - frame.wait_render.median)
    end
    -- Script and driver share one thread. A GPU that waits for them reads as long as they take.
    gpu_bound = gpu > 1.1 * (driver + script)
  end
  local figures = ("GPU %s, driver %s, script %s"):format(
    format.value(gpu, "ms"),
    format.value(driver, "ms"),
    format.value(script, "ms")
  )
  if gpu_bound then
    return "GPU", figures
  end
  return driver >= script and "driver" or "script", figures
end

---@param run RunDocument
---@return string
function bottleneck.sentence(run)
  local bound, figures = bottleneck.of(run)
  if not bound then
    return "bound by: unknown, since " .. figures
  end
  local sentence, added = ("bound by the %s (%s)"):format(bound, figures), serial_boundaries(run)
  if added > 0 then
    return ("%s; serial boundaries add %s"):format(sentence, format.value(added, "ms"))
  end
  return sentence
end

return bottleneck
