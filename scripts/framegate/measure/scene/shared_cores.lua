-- The warning for a heavy script on a software renderer that has a thread for every core.
--
-- After a script has kept one core busy, Linux wakes two of llvmpipe's threads on the same other
-- core, and parts them only some milliseconds later. The sections at the start of the frame then
-- really take up to twice as long. Pinning each thread to a core ends that on a quiet machine, but
-- makes equal sections differ far more beside another busy process. So the run only warns.

local format = require "framegate.util.format"
local stats = require "framegate.util.stats"

local shared_cores = {}

-- Below either of these, the threads were seen to keep a core each.
local LEAST_SCRIPT_MS, LEAST_SHARE_OF_GPU = 2, 1 / 3
local MOST_THREADS = 32 -- that llvmpipe starts

---@return integer cores that this process may use; 0 if the kernel does not say
function shared_cores.count()
  local status <close> = io.open "/proc/self/status"
  local list = status and status:read("a"):match "Cpus_allowed_list:%s*(%S+)" or ""
  local cores = 0
  for first, last in list:gmatch "(%d+)%-?(%d*)" do
    cores = cores + (tonumber(last) or tonumber(first)) - tonumber(first) + 1
  end
  return cores
end

---@class CoreUse
---@field renderer string lavapipe and zink on it have llvmpipe's name in theirs
---@field script_ms number the median of a frame
---@field gpu_ms number
---@field cores integer
---@field threads number? LP_NUM_THREADS

---@param use CoreUse
---@return string?
function shared_cores.warning(use)
  local threads = math.min(use.threads or use.cores, MOST_THREADS)
  local takes_every_core = use.renderer:find "llvmpipe" and use.cores > 1 and threads >= use.cores
  local is_heavy = use.script_ms >= math.max(LEAST_SCRIPT_MS, LEAST_SHARE_OF_GPU * use.gpu_ms)
  if takes_every_core and is_heavy then
    local warning = "after %s of script in each frame, llvmpipe's threads may share a core, so that "
      .. "the first sections read up to twice their time; set LP_NUM_THREADS=%d to leave a core "
      .. "to the script"
    return warning:format(format.value(use.script_ms, "ms"), use.cores - 1)
  end
end

---@param data RunData
---@param renderer string
---@return string?
function shared_cores.warning_for(data, renderer)
  local root = data.sections[1].id
  local script, gpu =
    data.samples:column(root, "script", 1e6), data.samples:column(root, "gpu", 1e6)
  if data.unavailable.gpu or not (script and script[1] and gpu) then
    return nil
  end
  return shared_cores.warning {
    renderer = renderer,
    script_ms = stats.median(script),
    gpu_ms = stats.median(gpu),
    cores = shared_cores.count(),
    threads = tonumber(os.getenv "LP_NUM_THREADS" or ""),
  }
end

return shared_cores
