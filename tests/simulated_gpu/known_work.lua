-- Sections of known length on the simulated GPU, for framegate's scripts. A section is
-- { name, compute, rows, loops }: one draw or dispatch of `rows` x 4096 threads.

local fg = require "framegate"
local stats = require "framegate.util.stats"
local gfx = fg.gfx

local known_work = { SIZE = { 4096, 1 } }

local WORK = [[
  uniform int loops;
  float work(float x) { for (int i = 0; i < loops; i++) x = fract(x * x * 3.7 + 0.13); return x; }]]
local FRAGMENT = WORK .. "out vec4 color; void main() { color = vec4(work(gl_FragCoord.x)); }"
local COMPUTE = WORK
  .. [[
  layout(local_size_x = 64) in;
  buffer Result { float result; };
  void main() { result = work(result); }]]

-- The true times up to the end of a scene's measured frames. Later ones are from timing it alone.
local measured_truth

local function read_truth()
  local file <close> = assert(io.open(os.getenv "SIMULATED_GPU_TRUTH"))
  return file:read "a"
end

function known_work.scene(sections)
  return fg.scene {
    name = "known work",
    setup = function()
      local state = { draw = gfx.shader { fragment = FRAGMENT }, buffer = gfx.buffer { size = 4 } }
      for _, section in ipairs(sections) do
        state.compute = state.compute or section.compute and gfx.shader { compute = COMPUTE }
      end
      return state
    end,
    frame = function(state)
      for _, section in ipairs(sections) do
        local _ <close> = fg.section(section.name)
        local uniforms = { loops = section.loops }
        if section.compute then
          uniforms.Result = state.buffer
          gfx.dispatch { shader = state.compute, groups = { 64, section.rows }, uniforms = uniforms }
        else
          gfx.draw { shader = state.draw, instances = section.rows, uniforms = uniforms }
        end
      end
    end,
    finish = function()
      measured_truth = os.getenv "SIMULATED_GPU_TRUTH" and read_truth()
    end,
  }
end

function known_work.vulkan_engine(sections)
  measured_truth = nil
  local command = { assert(os.getenv "VULKAN_ENGINE") }
  for _, section in ipairs(sections) do
    local kind = section.compute and "compute" or "draw"
    table.move({ section.name, kind, section.rows, section.loops }, 1, 4, #command + 1, command)
  end
  return fg.program(command)
end

--- The median of the true times of a section's latest frames, in ms. Its loops must be unique.
function known_work.true_time(section, frames)
  local times = {}
  for loops, nanoseconds in (measured_truth or read_truth()):gmatch "(%d+) (%d+)\n" do
    if tonumber(loops) == section.loops then
      times[#times + 1] = nanoseconds / 1e6
    end
  end
  return stats.median { table.unpack(times, #times - frames + 1) }
end

return known_work
