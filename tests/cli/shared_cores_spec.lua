local shared_cores = require "framegate.measure.scene.shared_cores"
local support = require "tests.cli.support"

local WARNING = "llvmpipe's threads may share a core"

-- The same draws after 13 ms of script, and after none.
local TESTS = [[
local busy = fg.scene { setup = tiny.setup, frame = function(s, f)
  local ends = os.clock() + 0.013
  repeat until os.clock() >= ends
  tiny.frame(s, { params = { n = 2 } })
end }
fg.test("busy", function() fg.run(busy, quick):budget { shadows = "10s" } end)
fg.test("plain", function() fg.run(tiny { n = 2 }, { frames = 30, size = { 64, 64 } }):budget { shadows = "10s" } end)
]]

describe("a heavy script on llvmpipe", function()
  local cores = shared_cores.count()

  it("gets a warning whose remedy ends it, and a light one gets none", function()
    local folder <close> = support.with_test(TESTS)
    assert.equal(tonumber((folder:expect("env -u OMP_NUM_THREADS nproc", 0))), cores)
    local test = "$FG test --device llvmpipe --filter "
    assert.not_matches(WARNING, folder:expect("env -u LP_NUM_THREADS " .. test .. "plain", 0))
    local output = folder:expect("env -u LP_NUM_THREADS " .. test .. "busy", 0)
    assert.equal(cores > 1, output:find(WARNING) ~= nil)
    local remedy = output:match "LP_NUM_THREADS=%d+" or ""
    assert.not_matches(WARNING, folder:expect(remedy .. " " .. test .. "busy", 0))
  end)

  local function warning(changes)
    local use = { renderer = "zink (llvmpipe)", script_ms = 13, gpu_ms = 10, cores = 8 }
    return shared_cores.warning(setmetatable(changes, { __index = use }))
  end

  it("is told to leave one core", function()
    assert.matches("set LP_NUM_THREADS=7 ", warning {})
    assert.matches("set LP_NUM_THREADS=7 ", warning { threads = 12 })
  end)

  for case, changes in pairs {
    ["on a GPU"] = { renderer = "NVIDIA H100" },
    ["with a core to spare"] = { threads = 7 },
    ["with more cores than llvmpipe takes"] = { cores = 64 },
    ["on one core"] = { cores = 1 },
    ["for a short script"] = { script_ms = 1, gpu_ms = 0.5 },
    ["for a far longer frame"] = { gpu_ms = 70 },
  } do
    it("gets no warning " .. case, function()
      assert.is_nil(warning(changes))
    end)
  end
end)
