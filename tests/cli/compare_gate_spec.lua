-- What --against judges besides GPU time, what it lets through on request, and whose files the base reads.

local against = require "tests.cli.against_support"

local draws, row = against.draws, against.row

describe("a run's `against` option", function()
  it("sets limits by path and metric, and leaves a section unjudged", function()
    local folder <close> = against.sides [[
      local function frame(s)
        fg.section("post", function() work(s, pick(1, 2), "blur"); work(s, pick(1, 4), "glow") end)
        fg.section("hud", function() work(s, 1, "text") end)
      end
      fg.test("t", function()
        run(scene("s", 0, { frame = frame }), { against = {
          ["post/*"] = { draw_calls = "+100%" }, post = "+20000000%", hud = false,
        } })
      end)
      fg.test("misspelt", function() run(tiny, { against = { shadow = "+1%" } }) end)
      fg.test("no change", function() run(tiny, { against = { shadows = "1ms" } }) end)]]
    local tests = against.compare(folder, against.ANY_TIME, 2, 'did you mean "shadows"')
    local compared = tests.t.compared.s
    assert.equal("within", row(compared, "frame/post/blur", "draw_calls").verdict)
    assert.equal("regressed", row(compared, "frame/post/glow", "draw_calls").verdict)
    assert.near(2e7, row(compared, "frame/post").limit, 1)
    assert.near(1e7, row(compared, "frame").limit, 1)
    assert.is_nil(row(compared, "frame/hud").limit)
    assert.is_nil(row(compared, "frame/hud/text").limit)
    assert.matches("must be a change", tests["no change"].stop.message)
  end)
end)

describe("a scene's script time, memory and counts", function()
  local GREW = [[
    local function frame(s)
      work(s.shader, pick(1, 2))
      if NEW then os.execute "sleep 0.05" end
    end
    local function setup() return { shader = tiny.setup(), gfx.buffer { size = pick(1, 9) << 20 } } end
    fg.test("t", function() run(scene("s", 0, { setup = setup, frame = frame }), { against = {}, warmup = 0 }) end)]]

  it("are shown when they grew, and fail with --gate", function()
    local folder <close> = against.sides(GREW)
    local metrics = { "script", "memory", "draw_calls" }
    local shown = against.compare(folder, against.ANY_TIME, 0, table.unpack(metrics)).t.compared.s
    local gates = "--gate cpu=100% --gate memory=100% --gate draw_calls=+0%"
    local judged = against.compare(folder, against.ANY_TIME .. gates, 1).t.compared.s
    for _, metric in ipairs(metrics) do
      assert.equal("grew", row(shown, "frame", metric).verdict, metric)
      assert.equal("regressed", row(judged, "frame", metric).verdict, metric)
    end
    local memory = row(shown, "frame", "memory")
    assert.near(8 << 20, memory.new - memory.base, 1)
  end)
end)

describe("--accept", function()
  it("lets one test regress, up to the change if one is given, or go uncompared", function()
    local folder <close> = against.sides [[
      for _, name in ipairs { "any", "enough", "too little" } do
        fg.test(name, function() run(scene("s", pick(1, 3))) end)
      end
      fg.test("broken", function() assert(NEW); run(scene("s", 1)) end)]]
    local accepts = "--accept any --accept enough=200% --accept 'too little=199%' --accept broken"
    local tests = against.compare(folder, against.ANY_TIME .. accepts, 1, "3 passed, 1 failed")
    assert.equal("accepted 1 to 3", draws(tests.any.compared.s))
    assert.equal("accepted 1 to 3", draws(tests.enough.compared.s))
    assert.same({ source = "--accept", percent = 200 }, tests.enough.compared.s.accepted)
    assert.equal("regressed 1 to 3", draws(tests["too little"].compared.s))
    assert.equal("failed", tests["too little"].status)
    assert.same({ source = "--accept" }, tests.broken.compared.s.accepted)
  end)
end)

describe("the base", function()
  it(
    "reads its own files through LUA_PATH, dofile and variables, and has no hook's repository",
    function()
      local folder <close> = against.sides [[
      fg.test("t", function()
        assert(os.getenv "GIT_INDEX_FILE" == pick(nil, "index"))
        run(scene("require", (require "count")))
        run(scene("dofile", dofile(os.getenv "TOP" .. "/new/lib/count.lua")))
        run(scene("variable", tonumber(io.popen "cut -c8- $LIBRARY/count.lua":read "a")))
      end)]]
      folder:write("base/lib/count.lua", "return 1")
      folder:write("new/lib/count.lua", "return 5")
      local variables =
        [[TOP=$PWD LIBRARY=$PWD/new/lib LUA_PATH="$PWD/new/lib/?.lua;;" GIT_INDEX_FILE=index]]
      local command = ("export %s; cd new && %s"):format(variables, against.COMMAND)
      folder:expect(command .. against.ANY_TIME, 1)
      local comparisons = folder:json("r.json").tests[1].comparisons
      assert.equal(3, #comparisons)
      for _, comparison in ipairs(comparisons) do
        assert.equal("regressed 1 to 5", draws(comparison), comparison.name)
        -- Five layers do look different from one.
        for _, doubt in ipairs(comparison.doubts or {}) do
          assert.matches("pictures differ", doubt)
        end
      end
    end
  )
end)
