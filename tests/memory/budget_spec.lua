local cli = require "tests.cli.support"
local programs = require "tests.programs.support"
local support = require "tests.memory.support"

local as, NO_NVML = support.as, support.NO_NVML

local function expect(command, nvml, budget, ...)
  local folder <close> = support.folder(nvml)
  local test = [[fg.test("memory", function() fg.run(tiny, quick):budget { frame = { %s } } end)]]
  folder:write("a_test.lua", cli.PRELUDE .. test:format(budget))
  folder:expect(command .. " test a_test.lua", ...)
end

describe("a budget on memory_driver", function()
  it("passes and fails on fdinfo", function()
    expect(as("AMD Radeon", 100), NO_NVML, "memory_driver = '68 MiB'", 0)
    expect(as("AMD Radeon", 100), NO_NVML, "memory_driver = '67 MiB'", 1, "68.00 MiB")
  end)

  it("passes and fails on NVML", function()
    local nvml = "graphics 0 0x140000000\nreasons 4"
    expect(as "NVIDIA RTX", nvml, "memory_driver = '5 GiB'", 0, "throttled (power cap)")
    expect(as "NVIDIA RTX", nvml, "memory_driver = '4 GiB'", 1, "5.00 GiB")
  end)

  it("asks NVML about a program's own device, which need not be the runner's", function()
    local folder <close> = programs.tests {
      t = [[local script = 'echo graphics $$ 4096 > nvml; exec "$0"'
        local program = fg.program { "sh", "-c", script, GAMES .. "/egl_game", env = { force_gl_renderer = "NVIDIA RTX" } }
        fg.run(program, few):budget { frame = { memory_driver = exactly "4 KiB" } }]],
    }
    folder:expect(as "llvmpipe" .. " test a_test.lua", 0)
  end)

  it("exits 3 with the reason without a source, while other budgets work", function()
    local budget = "memory_driver = '1 GiB'"
    expect(as "llvmpipe", NO_NVML, budget, 3, "a software renderer has no GPU memory")
    expect(as("V3D", 400), NO_NVML, budget, 3, "v3d puts no memory keys")
    expect(as "NVIDIA RTX", "graphics 0 -1", budget, 3, "has no figure for it")
    expect(as "NVIDIA RTX", "graphics 0 0", budget, 3, "has no figure for it", "--pid=host")
    expect(as "NVIDIA RTX", "graphics 0 -1", "entries = 1", 0)
    expect(as("AMD Radeon", 100), NO_NVML, "memory_budget = '1 GiB'", 3, "memory budget")
  end)
end)
