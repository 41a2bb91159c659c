-- Which frames a comparison covers, and where it says that the time was added.

local against = require "tests.cli.against_support"
local support = require "tests.cli.support"

local draws, row = against.draws, against.row

describe("--against", function()
  it(
    "finds a late slow stretch and hitches, names their frames, and lets shifted work pass",
    function()
      local folder <close> = against.sides [[
      local function slow_at(name, is_slow)
        run(scene(name, function(f) return is_slow(f.index) and 31 or 1 end, { setup = heavy }), { frames = 12 })
      end
      fg.test("slower", function()
        slow_at("late", function(index) return NEW and index > 9 end)
        slow_at("hitches", function(index) return NEW and index % 3 == 0 end)
      end)
      fg.test("shifted", function()
        slow_at("shifted", function(index) return index % 4 == pick(2, 3) end)
      end)]]
      local tests = against.compare(folder, "--max-regression 100%", 1)
      local late, hitches = tests.slower.compared.late, tests.slower.compared.hitches
      assert.same({ 12, "frame/work" }, { late.frames, late.culprit })
      assert.equal("regressed", row(late, "frame").verdict)
      assert.equal("in frames 10 to 12", row(late, "frame/work").added_in)
      assert.equal("regressed 1 to 8.5", draws(late))
      assert.equal("regressed", row(hitches, "frame").verdict)
      assert.equal("in one frame of every 3, from frame 3", row(hitches, "frame/work").added_in)
      assert.equal("regressed 1 to 11", draws(hitches))
      assert.equal("passed", tests.shifted.status)
      assert.equal("within 8.5 to 8.5", draws(tests.shifted.compared.shifted))
    end
  )

  it("plays the script's warm-up, and follows sections that move or run in other frames", function()
    local folder <close> = against.sides [[
      local function by_step(name, draws_at)
        local steps
        local function setup() steps = 0; return tiny.setup() end
        return scene(name, function() steps = steps + 1; return draws_at(steps) end, { setup = setup })
      end
      local function periodic(name, runs_in)
        local frame = function(s, f) work(s, 1); if runs_in(f.index) then work(s, 1, "rare") end end
        run(scene(name, 0, { frame = frame }), { frames = 8, against = { rare = { draw_calls = "+0%" } } })
      end
      fg.test("t", function()
        run(by_step("loads", function(step) return NEW and step <= 20 and 9 or 1 end), { warmup = 20 })
        run(by_step("plays", function(step) return NEW and step > 20 and 9 or 1 end), { warmup = 20 })
        periodic("oftener", function(index) return index % pick(8, 2) == 0 end)
        periodic("later", function(index) return index % 4 == pick(2, 3) end)
        local function moved(s)
          fg.section("p", function() work(s, pick(1, 0), pick("a", "b")) end)
          fg.section("q", function() work(s, pick(0, 3), pick("c", "a")) end)
        end
        run(scene("moved", 0, { frame = moved }), { against = { ["q/a"] = { draw_calls = "+0%" } } })
      end)]]
    local compared = against.compare(folder, against.ANY_TIME, 1).t.compared
    assert.equal("within 1 to 1", draws(compared.loads))
    assert.equal("regressed 1 to 9", draws(compared.plays))
    local oftener = row(compared.oftener, "frame/rare", "draw_calls")
    assert.same({ "regressed", 1 / 8, 4 / 8 }, { oftener.verdict, oftener.base, oftener.new })
    assert.equal("within", row(compared.later, "frame/rare", "draw_calls").verdict)
    assert.equal("within", row(compared.later, "frame/rare").verdict)
    assert.equal("frame/p/a", row(compared.moved, "frame/q/a").moved_from)
    assert.equal(200, row(compared.moved, "frame/q/a", "draw_calls").change)
    assert.same(
      { { "frame/p/b" }, { "frame/q/c" } },
      { compared.moved.added, compared.moved.removed }
    )
  end)

  it("says when the turns did other work than the run alone", function()
    local folder <close> = against.sides [[
      fg.test("t", function()
        local alone = NEW and not io.open "ran"
        run(scene("s", alone and 200 or 1, { setup = heavy }), { frames = 10, warmup = 0 })
        io.open("ran", "w"):close()
      end)]]
    against.compare(folder, against.ANY_TIME, 0, "so the turns may not show the same work")
  end)
end)

describe("fg.compare", function()
  it("counts every frame, after the script's warm-up", function()
    local folder <close> = support.with_test [[
      local function drawing(draws_at)
        local steps
        return fg.scene { setup = function() steps = 0; return tiny.setup() end,
          frame = function(s) steps = steps + 1; for _ = 1, draws_at(steps) do paint(s) end end }
      end
      fg.test("t", function()
        local even = drawing(function() return 1 end)
        local uneven = drawing(function(step) return (step <= 30 or step % 3 == 0) and 10 or 1 end)
        local comparison = fg.compare(even, uneven, { frames = 6, warmup = 30, size = { 16, 16 } })
        assert(comparison:ratio("frame", "draw_calls") == 4)
        comparison:budget { frame = { draw_calls = "+0%" } }
      end)]]
    folder:expect("$FG test --timer serial", 1, "draw_calls change", "+300%")
  end)
end)
