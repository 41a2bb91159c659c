-- What `api` changes for scenes, above the backend: results, comparisons, budget files and the store.

local cli = require "tests.cli.support"
local support = require "tests.vulkan.support"

local FG = support.LAVAPIPE .. " $FG "
local ON =
  "local function on(api) return { frames = 4, warmup = 1, size = { 64, 64 }, api = api } end\n"
local PLAIN = 'fg.test("t", function() fg.run(tiny, quick):budget { frame = "9s" } end)'

local function with_test(body)
  return cli.with_test(ON .. body)
end

describe("one test on both APIs", function()
  it("has each API's device, timer check and driver calls in its results", function()
    local folder <close> = with_test [[
      fg.counter_group("either", { "glDrawArrays", "vkCmdDraw" })
      fg.counter_group("opengl", { "glDrawArrays" })
      local asks = fg.scene { frame = function(_, f) assert(fg.device().api == f.params.on) end, params = { on = "" } }
      fg.test("t", { requires = "vulkan" }, function()
        for _, api in ipairs { "vulkan", "gl" } do
          local run = fg.run(tiny, on(api))
          assert(run.api == api and fg.device(api).api == api and run:stat("frame", "either") > 0)
          run:budget { frame = { either = "9s" } }
          assert(run:has("frame", "opengl") == (api == "gl"))
          fg.run(asks { on = api }, on(api))
        end
        assert(fg.device().api == "gl")
      end)]]
    folder:expect(
      FG .. "test --out out",
      0,
      "Vulkan 1.",
      "OpenGL 4.",
      "tiny n=1 on Vulkan: 4 frames",
      "tiny n=1: 4 frames"
    )
    local results = folder:json "out/results.json"
    local first, runs = results.invocations[1], results.tests[1].runs
    assert.same({ "vulkan", "gl" }, { first.device.api, first.other_api.device.api })
    assert.not_same(first.timer_check.loads, first.other_api.timer_check.loads)
    assert.same({ "vulkan", "gl" }, { runs[1].api, runs[3].api })
    assert.matches("^vk", runs[1].calls[1].name)
    assert.matches("^gl", runs[3].calls[1].name)
    assert.equal("the group has no call of Vulkan", runs[1].unavailable.opengl)
    assert.matches("Second device.*OpenGL", folder:read "out/report.html")
    local schema = cli.quote(cli.root .. "/schema/results.schema.json")
    folder:expect("/usr/bin/python3 -m jsonschema -i out/results.json " .. schema, 0)
  end)

  it("compares and sweeps them, whatever --api says", function()
    local folder <close> = with_test [[
      fg.test("t", function()
        local options = on { "gl", "vulkan" }
        options.time = "1s"
        local both = fg.compare(tiny, tiny { n = 2 }, options)
        assert(both:ratio("frame", "draw_calls") == 2)
        local runs = fg.sweep(tiny, { api = { "gl", "vulkan" } }, quick)
        assert(runs[1].api == "gl" and runs[2].api == "vulkan")
        assert(fg.run(tiny, on "gl").api == "vulkan")
      end)]]
    folder:expect(FG .. "test --api vulkan --json r.json", 0)
    local comparison = folder:json("r.json").tests[1].comparisons[1]
    assert.same(
      { "tiny n=1 on OpenGL", "tiny n=2 on Vulkan" },
      { comparison.base, comparison.name }
    )
  end)

  it("refuses an unknown API, and one for a program", function()
    local folder <close> = with_test [[
      fg.test("a", function() fg.run(tiny, on "metal") end)
      fg.test("b", function() fg.run(fg.program { "true" }, { api = "vulkan" }) end)
      fg.test("c", function() fg.compare(tiny, tiny, on { "gl" }) end)]]
    folder:expect(
      FG .. "test",
      2,
      '"metal"',
      "api is for scenes; true chooses",
      "one for each side"
    )
    folder:expect(FG .. "test --api metal", 2, "--api")
  end)
end)

describe("--against", function()
  it("runs the base on the API of --api, though its script names another", function()
    local body = [[
      local asks = fg.scene { name = "asks", frame = function() assert(fg.device().api == "vulkan") end }
      fg.test("t", function() fg.run(asks, on "gl") end)]]
    local folder <close> = cli.folder {
      ["old/a_test.lua"] = cli.PRELUDE .. ON .. body,
      ["new/a_test.lua"] = cli.PRELUDE .. ON .. body,
    }
    folder:shell(
      "cd new && " .. FG .. "test --api vulkan --against ../old --compare-time 1 --json r.json"
    )
    local comparison = folder:json("new/r.json").tests[1].comparisons[1]
    assert.is_nil(comparison.not_compared)
    assert.equal("asks on Vulkan", comparison.name)
  end)

  it("never pairs a run with one on the other API", function()
    local body = cli.PRELUDE .. ON .. 'fg.test("t", function() fg.run(tiny, on "%s") end)'
    local folder <close> = cli.folder {
      ["old/a_test.lua"] = body:format "gl",
      ["new/a_test.lua"] = body:format "vulkan",
    }
    folder:expect("cd new && " .. FG .. "test --against ../old --fail-on-removed --json r.json", 1)
    local comparisons = folder:json("new/r.json").tests[1].comparisons
    assert.same({ "new", "removed" }, { comparisons[1].uncompared, comparisons[2].uncompared })
    folder:expect("cd old && " .. FG .. "test --json r.json", 0)
    folder:expect(FG .. "report new/r.json --against old/r.json", 2, "different devices")
  end)
end)

describe("what is kept", function()
  it("has a budget file's entry for each API", function()
    local folder <close> = with_test [[
      fg.test("t", function() fg.run(tiny, quick):budget(fg.file "budgets.lua") end)]]
    folder:write(
      "budgets.lua",
      'return { llvmpipe = { ["t: tiny"] = { ["**"] = { gpu = "9s" } } } }'
    )
    local missing = 'no entry for the device "llvmpipe on Vulkan", only for "llvmpipe"'
    assert.matches(
      "update%-budgets .*%-%-api '?vulkan",
      folder:expect(FG .. "test --api vulkan", 2, missing)
    )
  end)

  it("has a series for each API in a store, however the API was chosen", function()
    local folder <close> = with_test [[fg.test("t", function()
      for api in os.getenv("APIS"):gmatch "%a+" do fg.run(tiny, on(api)) end
    end)]]
    for _, apis in ipairs { "gl", "vulkan,gl", "gl,vulkan", "vulkan" } do
      folder:expect(("APIS=%s %s test --timer serial --record s.db"):format(apis, FG), 0)
    end
    local history = folder:expect(FG .. "history s.db frame --metric cpu", 0)
    assert.equal(2, select(2, history:gsub("3 points", "")), history)
    local vulkan = folder:expect(FG .. "history s.db frame --metric cpu --device vulkan", 0)
    assert.equal(1, select(2, vulkan:gsub("3 points", "")), vulkan)
    local rows =
      folder:expect(FG .. 'dump s.db --invocation 2 | grep -E \',"?frame"?,"?cpu"?,\'', 0)
    assert.same({ 2, 1 }, { select(2, rows:gsub("\n", "")), select(2, rows:gsub("on Vulkan", "")) })
  end)

  it("does not take a shard on one API for the other's", function()
    local folder <close> = cli.with_test(PLAIN .. PLAIN:gsub('"t"', '"u"'))
    folder:expect(FG .. "test --shard 1/2 --json 1.json", 0)
    folder:expect(FG .. "test --shard 2/2 --json 2.json --api vulkan", 0)
    folder:expect(FG .. "report 1.json 2.json", 3, "their API")
  end)
end)

describe("commands with --api vulkan", function()
  it("check its timer, and list its calls", function()
    local folder <close> = cli.folder()
    folder:expect(
      support.SWIFTSHADER .. " $FG doctor --api vulkan",
      0,
      "device: SwiftShader",
      "draw: auto"
    )
    local calls = folder:expect(FG .. "counters --api vulkan", 0, "vkCmdDraw")
    assert.not_matches(" gl%u", calls)
  end)
end)

describe("a device without shaderDrawParameters", function()
  it("refuses an indirect draw that would miscount gl_InstanceID", function()
    local folder <close> = with_test [[
      fg.test("t", function() fg.run(fg.scene { setup = function()
        local shader = gfx.shader { vertex = "void main() { gl_Position = vec4(gl_InstanceID); }" }
        gfx.draw { shader = shader, indirect = gfx.buffer { size = 16 } }
      end, frame = function() end }, on "vulkan") end)]]
    local command = support.SWIFTSHADER .. " $FG test --api vulkan"
    folder:expect(command, 3, 'requires = "indirect_instance_id"')
  end)
end)
