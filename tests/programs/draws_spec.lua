-- Draws, experiments and overdraw of unmodified OpenGL programs. layers.c says what it draws, and ends
-- if it notices any of this.

local cli = require "tests.cli.support"
local simulated = require "tests.simulated_gpu.support"
local support = require "tests.programs.support"

-- `look(program)` gives a letter for the colour of each quarter of the window, from the top left, and
-- the outcome of its first experiment. `counts(program, path)` gives the overdraw at the same places.
local HELPERS = [[
local workload, run_options = require "framegate.measure.workload", require "framegate.measure.run_options"
local function layers(habits) return game(habits or "", { GAMES .. "/layers" }) end
local function same(actual, expected) if actual ~= expected then error(("%s, not %s"):format(actual, expected), 2) end end
local PLACES = { 16 * 64 + 16, 16 * 64 + 48, 48 * 64 + 16, 48 * 64 + 48 }
local LETTERS = { ["0 0 0"] = "-", ["255 0 0"] = "R", ["0 255 0"] = "G", ["0 0 255"] = "B", ["255 0 255"] = "M", ["128 128 128"] = "g", ["128 128 255"] = "b" }
local function with_plan(program) local work = workload.of("test", "it", program); return work, run_options.make_plan(work, { frames = 3, warmup = 1 }, {}) end
local function measure(program) local work, plan = with_plan(program); return work:measure(plan) end
local function look(program)
  local measured, seen = measure(program), ""
  same(table.concat(measured.warnings, "\n"):match "API error.*", nil)
  for _, at in ipairs(PLACES) do seen = seen .. (LETTERS[table.concat({ measured.picture.rgb:byte(3 * at + 1, 3 * at + 3) }, " ")] or "?") end
  return seen, measured.experiments and measured.experiments[1]
end
local function counts(program, path)
  local work, plan = with_plan(program); local found, seen = assert(work:overdraw(plan, path)), ""
  for _, at in ipairs(PLACES) do seen = seen .. found.counts[at + 1] end
  return seen
end
local function draws(program) return fg.run(program, { frames = 3, warmup = 1, draws = true }) end
]]

local function folder_of(bodies)
  local tests = {}
  for name, body in pairs(bodies) do
    tests[name] = HELPERS .. body
  end
  return support.tests(tests)
end

local function expect_passes(bodies, prefix)
  local folder <close> = folder_of(bodies)
  return support.results(folder, 0, prefix)
end

local SLOW_STRIPE = [[
local run = draws(layers(%q)); local rows = run:draws()
same(#rows, 7); same(rows[1].section, "frame/stripes"); same(rows[1].nth, 3); same(rows[1].shader, "looping")
assert(rows[1].gpu > 3 * rows[2].gpu, "the slow stripe's time is its own")
for _, row in ipairs(rows) do same(row.triangles, 2) end
local base = run:draws("base")[1]; same(run:draws("glass")[1].shader, "shader 2")
]]

describe("the draws of a program", function()
  it("have their own times, counts and names", function()
    expect_passes {
      plain = SLOW_STRIPE:format ""
        .. [[same(base.label, "base"); assert(base.fragments >= 2048 and base.fragments < 3000, base.fragments)]],
      indirect = SLOW_STRIPE:format "indirect labelled" .. [[same(base.label, "quad")]],
      queries = SLOW_STRIPE:format "queries"
        .. [[same(base.fragments, nil); assert(rows[1].fragments)]],
      linked = SLOW_STRIPE:format "linked",
      es = support.with_gles(SLOW_STRIPE:format "es" .. "same(base.fragments, nil)"),
      sources = [[local work, plan = with_plan(layers()); plan.draws = true
        local stages = work:measure(plan).draws.shaders.looping.stages
        assert(stages.fragment:find "^#version 330\nuniform int turns;.*1%); }$"); assert(stages.vertex:find "in vec2 corner")]],
      passes = [[local run = draws(game("compute", { GAMES .. "/passes", passes = { post = { uniform = "spread" } } }))
        same(#run:draws "post", 1); same(run:draws("pass 2/dispatch 1")[2].kind, "dispatch")]],
      pipelines = [[local run = draws(game("pipelines", { GAMES .. "/passes" }))
        assert(run:draws("pass 3")[1].shader ~= run:draws("pass 1")[1].shader)]],
    }
  end)

  it("are told apart where timestamps need no waits", function()
    expect_passes({ plain = SLOW_STRIPE:format "" }, cli.ZINK)
  end)

  it("are each timed alone on a model of a GPU whose draws overlap", function()
    -- There the last stripe ends before the slow one, and in a frame adds no time at all.
    local body = SLOW_STRIPE:format ""
      .. [[local by_nth = {}; for _, row in ipairs(run:draws "stripes") do by_nth[row.nth] = row.gpu end
        assert(by_nth[4] > 0 and math.abs(by_nth[4] / by_nth[1] - 1) < 0.5, by_nth[4] .. " " .. by_nth[1])]]
    expect_passes({ alone = body }, simulated.opengl "wide")
  end)

  it("are unavailable, with the reason, where they cannot be had", function()
    local folder <close> = folder_of {
      ended = [[fg.run(layers "short", { frames = 8, warmup = 1, draws = true }):draws()]],
      exit = [[fg.run(layers "short", { frames = "all", draws = true, warmup = 0 }):draws()]],
      alone = [[draws(fg.program { "env", "-u", "LD_PRELOAD", GAMES .. "/layers", "linked" }):draws()]],
    }
    local results, output = support.results(folder, 3)
    assert.equal(results.ended.status, results.exit.status)
    assert.matches("the program ended before it had drawn extra frames", output, 1, true)
    assert.matches("the C library alone, which sees no draws", output, 1, true)
  end)
end)

local EXPERIMENTS = [[
local program = layers(%q)
local function try(path, kind, expected, altered)
  local seen, outcome = look(fg.experiment(program, { [path] = kind }))
  same(kind .. " " .. seen, kind .. " " .. expected); same(outcome.altered, 3 * altered); same(outcome.problem, nil)
end
same(look(program), "RGMG")
try("base", "skip", "-GBG", 1)
try("str*", "one_pixel", "R-M-", 4)
try("stripes", "flat_shader", "RMMM", 4)
try("frame", "tiny_textures", "gGbG", 1)
try("glass", "no_blend", "RGBG", 2)
try("base", "no_blend", "RGMG", 0)
]]

describe("an experiment on a program", function()
  it("changes its section and no other", function()
    expect_passes {
      plain = EXPERIMENTS:format "",
      es = support.with_gles(EXPERIMENTS:format "es"),
      vertices = [[local function least(program) return fg.run(program, few):stat("base", "gpu", "min") end
        local whole, flat = least(layers "waves"), least(fg.experiment(layers "waves", { base = "flat_shader" }))
        assert(flat > whole / 4 and whole > 8 * least(layers()), whole .. " " .. flat)]],
      clear = [[same(select(2, look(fg.experiment(layers(), { frame = "skip" }))).altered, 3 * 8)]],
      linked = [[same(look(fg.experiment(layers "linked", { base = "skip" })), "-GBG")]],
      pipelines = [[same(look(fg.experiment(game("pipelines", { GAMES .. "/passes" }), { ["pass 4"] = "flat_shader" })), "MMMM")]],
    }
  end)

  it("finds a named pass whose number changes, from the first frame on and in turns", function()
    expect_passes {
      named = [[local program = game("alternate", { GAMES .. "/passes", passes = { post = { uniform = "spread" }, ui = { format = "window" }, scene = { label = "scene*" } } })
        local altered = fg.experiment(program, { post = "skip" })
        local run = fg.run(altered, { frames = 6, warmup = 0 })
        run:budget { post = { draw_calls = 0 }, scene = { draw_calls = exactly(4) }, ui = { draw_calls = exactly(3) } }
        same(select(2, look(altered)).problem, nil)]],
      first = [[local program = game("alternate", { GAMES .. "/passes", passes = { scene = { label = "scene*" } } })
        fg.run(fg.experiment(program, { scene = "skip" }), few):budget { scene = { draw_calls = 0 }, frame = { draw_calls = fg.between(4, 6) } }]],
      turns = [[local comparison = fg.compare(layers(), fg.experiment(layers(), { stripes = "skip" }), { frames = 24 })
        comparison:budget { stripes = "-50%" }]],
    }
  end)

  it("says so when it could not be applied", function()
    expect_passes({
      lists = [[local _, outcome = look(fg.experiment(fg.program { "glxgears" }, { frame = "skip" }))
        assert(outcome.problem:find "only their pixels were left out")]],
    }, cli.XVFB)
    local folder <close> = folder_of {
      typo = [[fg.run(fg.experiment(layers(), { glas = "skip" }), few)]],
      alone = [[fg.run(fg.experiment(fg.program { "env", "-u", "LD_PRELOAD", GAMES .. "/layers", "linked" }, { base = "skip" }), few)]],
    }
    local _, output = support.results(folder, 2)
    assert.matches('no section matches "glas"; did you mean "glass"?', output, 1, true)
    assert.matches("the C library alone, which cannot alter draws", output, 1, true)
  end)
end)

describe("the overdraw of a program", function()
  it("counts the fragments that pass the depth test", function()
    expect_passes {
      frame = [[same(counts(layers(), "frame"), "1121"); same(counts(layers(), "glass"), "0010")]],
      es = support.with_gles [[same(counts(layers "es", "frame"), "1121")]],
      pass = [[same(counts(game("", { GAMES .. "/passes" }), "pass 1"), "2222")]],
    }
  end)
end)
