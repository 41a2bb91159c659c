-- The Vulkan layer, on programs of our own whose work is known.

local cli = require "tests.cli.support"
local support = require "tests.vulkan.support"

local FORMS = require "tests.vulkan.forms"

local function run_of(words, options)
  return ("local run = fg.run(%s, all); "):format(support.program(words, options))
end

--- Bare timestamps on lavapipe would give these sections shares of about 5, 2 and 0.
local function labelled(form)
  local options = form == "reused" and 'delimiter = "submit"' or nil
  return run_of(("labelled %s 6 light"):format(form), options)
    .. ([[assert(run.frames == 5 and run.dropped == 0, run.frames)
      assert(table.concat(run:sections(), " ") == "frame frame/one frame/four frame/two")
      for name, units in pairs { one = 1, four = 4, two = 2 } do
        assert(run:stat(name, "draw_calls") + run:stat(name, "dispatches") == units * %d, name)
      end
      local least = run:stat("one", "gpu", "min")
      assert(run:stat "four" > 1.2 * least and run:stat "two" > 0.5 * least)
      assert((run:stat("frame", "draw_api") > 0) == %s)
      run:budget { frame = { wait_api = fg.at_least "1ns", cpu = "1s" } }]]):format(
      form == "twice" and 2 or 1,
      form ~= "twice" and form ~= "reused" -- these are recorded once
    )
end

local function all_forms()
  local tests = {}
  for _, form in ipairs(FORMS) do
    tests[form] = labelled(form)
  end
  return support.tests(tests)
end

describe("labels are sections, however the work is recorded and submitted,", function()
  it("on lavapipe, with no new message from the validation layers", function()
    local folder <close> = all_forms()
    local results = support.results(folder, 0, support.LAVAPIPE .. " " .. support.VALIDATION)
    assert.equal("serial", results.passes.runs[1].timer)
    assert.is_true(results.passes.runs[1].origin.timer_checked)
    -- Their version 1.3.239 wrongly objects to a pass that is resumed and suspended again.
    local alone = ("%s %s %s/labelled suspended 6 light"):format(
      support.LAVAPIPE,
      support.VALIDATION,
      support.programs
    )
    local function without_numbers(messages)
      return (messages:gsub("%d%w*", ""))
    end
    assert.equal(without_numbers(folder:expect(alone, 0)), without_numbers(folder:read "said"))
  end)

  it("on SwiftShader", function()
    local folder <close> = all_forms()
    assert.matches(
      "SwiftShader",
      support.results(folder, 0, support.SWIFTSHADER).passes.runs[1].origin.renderer
    )
  end)
end)

describe("a Vulkan program", function()
  it("without labels has its passes as sections, which `passes` can name", function()
    local names = [[delimiter = "wait",
      passes = { paint = { size = { 256, 256 }, format = "rgba8" }, count = { uniform = "values" } }]]
    local folder <close> = support.tests {
      numbered = run_of "labelled mixed 4 plain" .. [[run:budget {
        ["pass 1"] = { draw_calls = exactly(1), triangles = exactly(1) },
        ["pass 2"] = { dispatches = exactly(4), gpu = fg.at_least "100us" },
        ["pass 3"] = { draw_calls = exactly(2) } }]],
      named = run_of("labelled mixed 4 plain", names)
        .. [[run:budget { paint = { draw_calls = exactly(3) }, count = { dispatches = exactly(4) } }]],
      suspended = run_of "labelled suspended 4 plain"
        .. [[assert(#run:sections() == 2); run:budget { ["pass 1"] = { draw_calls = exactly(7) } }]],
      ["inside labels"] = run_of("labelled one-pass 4", names)
        .. [[run:budget { ["four/paint"] = { draw_calls = exactly(4) } }]],
    }
    support.results(folder, 0)
  end)

  it("has its compiles and its memory counted, and says what cannot be", function()
    local folder <close> = support.tests {
      counts = run_of "labelled passes 6 compiles"
        .. [[
        run:budget { frame = { shader_compiles = exactly(1), shader_api = fg.at_least "1us" } }
        assert(run:stat("frame", "memory", "growth") >= 1 << 20)
        assert(run:memory().labels.leak == 6 << 20)
        assert(select(2, run:has("frame", "upload_bytes")):find "mapped memory")
        assert(not run:has("frame", "api_errors"))]],
    }
    support.results(folder, 0)
  end)

  it("has work that cannot be timed named, and never as 0", function()
    local folder <close> = support.tests {
      untimed = run_of "labelled simultaneous-secondary 4" .. [[
        run:budget { frame = fg.at_least "1ms", four = { draw_calls = exactly(4) } }
        run:budget { four = "1 min" }]],
    }
    local output = folder:expect(support.LAVAPIPE .. " $FG test --out reports --record runs.db", 3)
    assert.matches("gpu is unavailable: a secondary command buffer for simultaneous use", output)
  end)

  it("may cross its labels, and may submit work before it signals it", function()
    local later =
      support.program("labelled signalled-later 99 light", 'delimiter = "submit", timeout = "20s"')
    local folder <close> = support.tests {
      crossed = run_of "labelled crossed 4 light"
        .. [[run:budget {
        one = { draw_calls = exactly(1) }, rest = { draw_calls = exactly(6) }, ["rest/four"] = { draw_calls = exactly(4) } }]],
      later = ("fg.run(%s, few):budget { four = { draw_calls = exactly(4) } }"):format(later),
    }
    support.results(folder, 0)
  end)

  it("passes no budget on passes that its labels have ended", function()
    local folder <close> = support.tests {
      late = run_of "labelled passes 6 light late"
        .. [[run:budget { ["pass 1"] = { draw_calls = 1 } }]],
    }
    folder:expect(support.LAVAPIPE .. " $FG test", 3, "its passes end after frame 3 of 5")
  end)

  it("has a launcher named that hides the layer", function()
    local program = ("env -u XDG_DATA_DIRS %s/labelled passes 30"):format(
      cli.quote(support.programs)
    )
    local folder <close> = cli.folder()
    folder:expect(
      support.LAVAPIPE .. " $FG profile -- " .. program,
      3,
      "reset XDG_DATA_DIRS for labelled"
    )
  end)

  it("is told which delimiter it needs", function()
    local folder <close> = support.tests { swaps = run_of("labelled passes 3", "") }
    folder:expect(support.LAVAPIPE .. " $FG test", 3, 'never presents; try delimiter = "wait"')
  end)

  it("is caught by --against when one pass gets more work", function()
    local folder <close> = cli.folder()
    for side, extra in pairs { base = 0, new = 300 } do
      local program = support.program("labelled passes 99 plain light extra=" .. extra)
      local test = [[local fg = require "framegate"
        fg.test("a", function() fg.run(%s, { frames = 4, warmup = 1 }) end)]]
      folder:write(side .. "/a_test.lua", test:format(program))
    end
    local command = support.LAVAPIPE .. " $FG test new --against base --max-regression 25%"
    folder:expect(command, 1, "the regression is in pass 2")
  end)
end)

describe("several queues", function()
  local MOCK = "VK_ICD_FILENAMES=" .. cli.quote(support.programs .. "/mock_driver.json")

  it("get a subtree each, and the frame has the union of their time", function()
    local folder <close> = support.tests {
      union = run_of "queues 9"
        .. [[assert(run.frames == 8)
        run:budget {
          frame = { gpu = exactly "300us", dispatches = exactly(2), memory_budget = exactly "1GiB" },
          ["pass 1"] = exactly "200us",
          ["queue 2/pass 1"] = exactly "300us",
        }
        assert(run:stat("frame", "memory_driver") > 0)]],
    }
    support.results(folder, 0, MOCK)
  end)

  it("include one for transfers, which is named, and which --strict does not pass", function()
    local folder <close> = support.tests {
      transfer = run_of "queues 9 transfer" .. [[run:budget { frame = exactly "300us" }
        assert(select(2, run:has "queue 3"):find "transfers")]],
    }
    folder:expect(MOCK .. " $FG test --out reports", 0, "queue 3", "not timed")
    folder:expect(MOCK .. " $FG test --strict", 1, "with --strict: own: not timed")
  end)
end)
