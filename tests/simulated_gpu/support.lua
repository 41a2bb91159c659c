-- Puts commands on the simulated GPU.

local cli = require "tests.cli.support"

local support = {}

support.build = cli.build
support.source = cli.root .. "/tests/simulated_gpu"
support.vulkan_engine = support.build .. "/tests/simulated_gpu/simulated_vulkan"

-- Each with the boundary modes that are right for draws and for compute.
support.PROFILES = {
  { name = "wide", modes = "async async" },
  { name = "narrow", modes = "async async" },
  { name = "tiled", modes = "serial serial" },
  { name = "compute_batch", modes = "async serial" },
  { name = "ramping", modes = "async async" },
  { name = "coarse", modes = "async async" },
}

-- FULL=1 asks for the benchmark's sizes, and for every case on every profile.
support.FULL = os.getenv "FULL" == "1"

--- What to put before a command, for its OpenGL to be the model's.
function support.opengl(profile)
  local library = cli.quote(support.build .. "/tests/simulated_gpu/libEGL.so.1")
  return ("SIMULATED_GPU=%s LD_PRELOAD=%s "):format(profile, library)
end

--- The same, for work whose pictures do not matter.
function support.opengl_unrendered(profile)
  return "SIMULATED_GPU_RENDER=0 " .. support.opengl(profile)
end

--- Every profile's name in a full run, and otherwise those given.
function support.sample(...)
  if not support.FULL then
    return { ... }
  end
  local names = {}
  for index, profile in ipairs(support.PROFILES) do
    names[index] = profile.name
  end
  return names
end

return support
