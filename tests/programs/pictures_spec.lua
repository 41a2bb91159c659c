-- A program's picture is that of its last measured frame, and comparisons look at both sides'.

local against = require "tests.cli.against_support"
local cli = require "tests.cli.support"
local support = require "tests.programs.support"

-- `look(run)` gives the red of the last pixel, which is the frame's number, and the whole picture.
local HELPERS = [[
local function painter(words, given) given = given or {}; given[1] = GAMES .. "/painter"; return game(words, given) end
local function look(run) run:save_image "a.png"; local p = require("framegate.results.picture").load "a.png"; return p.rgb:byte(-3), p end
local function expect(run, frame)
  local red, p = look(run)
  assert(red == frame % 256, ("it is frame %d, not %d"):format(red, frame))
  assert(p.width == 33 and p.height == 20 and p.rgb:sub(1, 3) == "\0\255\0", "wrong size, or upside down")
end
]]

local function with_helpers(bodies)
  for name, body in pairs(bodies) do
    bodies[name] = HELPERS .. body
  end
  return support.tests(bodies)
end

describe("a program's picture", function()
  it("is of the last measured frame, however the warm-up ends", function()
    local folder <close> = with_helpers {
      counted = [[expect(fg.run(painter "", few), 7)]],
      one = [[expect(fg.run(painter "", { frames = 1, warmup = 0 }), 1)]],
      long = [[expect(fg.run(painter "", { frames = 700, warmup = 3 }), 703)]],
      start = [[expect(fg.run(painter("loading=150", { start = { section = "level" } }), few), 156)]],
      ["its very last"] = [[expect(fg.run(painter "frames=8", few), 7)]],
      timed = [[print((look(fg.run(painter "", { frames = 5 }))))]],
    }
    local timed = support.results(folder, 0).timed
    assert.equal((timed.runs[1].warmup + 5) % 256, tonumber(timed.output:match "%d+"))
    assert.equal(33, timed.runs[1].picture.width)
  end)

  it("leaves the program at a stop, where it is ended with no work in flight", function()
    local folder <close> = with_helpers { t = [[for _ = 1, 5 do fg.run(painter "count", few) end]] }
    folder:expect("$FG test", 0)
    -- The first frame, the warm-up, the measured ones, and the one that stops.
    assert.equal(5 * (1 + 1 + 6 + 1), #folder:read "count")
  end)

  it("takes another start in a run to the exit, only when it is asked for", function()
    local folder <close> = with_helpers {
      t = [[local run = fg.run(painter "frames=30", all); if os.getenv "LOOK" then expect(run, 29); look(run) end]],
    }
    support.results(folder, 0)
    assert.equal("unnoticed\n", folder:read "verdict")
    folder:expect("rm verdict; LOOK=1 $FG test && cat verdict", 0)
    assert.equal("unnoticed\nunnoticed\n", folder:read "verdict")
    folder:expect("$FG test --html r.html && grep -c 'alt=\"the last frame' r.html", 0)
  end)

  it("is read from any kind of context and framebuffer, and leaves no trace", function()
    local function case(words, more)
      local delimiter = words:find "finish" and 'delimiter = "glFinish",' or ""
      local body = [[expect(fg.run(painter(%q, { %s %s }), few), %d)]]
      return body:format(
        words .. " frames=10",
        delimiter,
        more or "",
        words:find "linked" and 6 or 7
      )
    end
    local ES2 = 'env = { MESA_GLES_VERSION_OVERRIDE = "2.0" }'
    local OLD = 'env = { MESA_GL_VERSION_OVERRIDE = "2.1" }'
    local cases = {
      compatibility = case "error",
      old = case("finish format=0x1908", OLD),
      core = case "core",
      es = support.with_gles(case "es"),
      es2 = support.with_gles(case("es2", ES2)),
      ["es2 texture"] = support.with_gles(case("es2 finish format=0x1908", ES2)),
      ["es samples"] = support.with_gles(case "es finish format=0x8058 samples=4"),
      texture = case "core finish format=0x1908",
      ["half floats with samples"] = case "core finish format=0x881A samples=4",
      linked = case "core linked",
      ["linked, with the swap inside"] = case "core linked inside",
      depth = [[local far, p = look(fg.run(painter("finish format=0x81A6 samples=4 frames=10", { delimiter = "glFinish" }), few))
        assert(far == 255 and p.rgb:byte(1) == 0)]],
    }
    local folder <close> = with_helpers(cases)
    local count = 0
    for _ in pairs(support.results(folder, 0)) do
      count = count + 1
    end
    assert.equal(("unnoticed\n"):rep(count), folder:read "verdict")
  end)

  it("is read through GLX, also where the swap has no context", function()
    local body = [[local _, p = look(fg.run(fg.program { GAMES .. "/contexts", %q }, few))
      assert(p.width == 128 and p.rgb:byte(3) > 20)]]
    local folder <close> =
      with_helpers { released = body:format "released", windows = body:format "windows" }
    support.results(folder, 0, cli.XVFB)
  end)

  it("is in no figure of its frame", function()
    -- Reading 6 million pixels and sending them takes far longer than clearing them.
    local folder <close> = with_helpers {
      t = [[local run = fg.run(painter "width=3000 height=2000", { frames = 4, warmup = 2 })
        for _, metric in ipairs { "frame_time", "cpu", "wait_api" } do
          local samples = run:samples("frame", metric)
          local last = table.remove(samples)
          assert(last < 2 * math.max(table.unpack(samples)) + 30, metric .. " " .. last)
        end]],
    }
    folder:expect("$FG test", 0)
  end)

  it("is checked by expect_image, and saved by --image and --out", function()
    local folder <close> = with_helpers {
      t = [[fg.run(painter(os.getenv "WORDS" or ""), few):expect_image "reference.png"]],
    }
    folder:expect(
      "$FG test --update-images && $FG test --out out && cmp reference.png out/images/*",
      0
    )
    folder:expect("WORDS=corner=20 $FG test", 1, "reference.difference.png", "needs a fixed clock")
    local profile =
      "$FG profile --frames 6 --warmup 1 --image b.png -- %s/painter && cmp b.png reference.png"
    folder:expect(profile:format(cli.quote(support.games)), 0)
  end)

  it("is refused with the cause where there is none", function()
    local folder <close> = with_helpers {
      t = [[look(fg.run(fg.program { "env", "-u", "LD_PRELOAD", GAMES .. "/painter", "linked" }, few))]],
    }
    local test = support.results(folder, 3).t
    assert.matches("has no picture: its frames come from the C library alone", test.stop.message)
    assert.matches("C library alone", test.runs[1].picture_problem)
  end)
end)

describe("a program that shows nothing", function()
  it("gets a warning, and fails --strict unless it may be meant", function()
    local function case(words, more)
      local body = [[fg.run(game(%q, { GAMES .. "/passes", %s }), few):budget { frame = "9s" }]]
      return body:format(words, more or "")
    end
    local folder <close> = support.tests {
      black = case "black",
      empty = case("empty", "blank = true"),
      filled = case "",
      hidden = case "hidden",
      meant = case("black", "blank = true"),
      points = case("points", "blank = true"),
    }
    folder:expect("$FG test --strict --json r.json", 1)
    local black, empty, filled, hidden, meant, points = table.unpack(folder:json("r.json").tests)
    assert.matches("black all over", black.stop.message)
    assert.matches("it drew nothing: no draw", empty.stop.message)
    for _, test in ipairs { filled, hidden, meant, points } do
      assert.equal("passed", test.status, test.name)
      local is_warned = support.warnings(test):find "one colour all over" ~= nil
      assert.equal(test == filled or test == hidden, is_warned, test.name)
    end
  end)

  it("fails --strict in a run to its exit too", function()
    local body = [[fg.run(game(%q, { GAMES .. "/passes" }), all):budget { frame = "9s" }]]
    local folder <close> =
      support.tests { black = body:format "black ends", filled = body:format "ends" }
    folder:expect("$FG test --strict", 1, "black all over", "1 passed, 1 failed")
  end)
end)

describe("a comparison's pictures", function()
  local function warnings(test)
    return table.concat(test.comparisons[1].warnings, "\n")
  end

  it("warn of another picture, which is a doubt, faster or not", function()
    local folder <close> = against.sides [[
      local function square(at, turns) return fg.scene { name = "square",
        setup = function() return gfx.shader { fragment = ("out vec4 c; void main() { c = vec4(0); if (abs(gl_FragCoord.x - %d.0) < 9.0) { c = gl_FragCoord; for (int i = 0; i < %d; i++) c = sin(c); c += 2.0; } }"):format(at, turns) } end,
        frame = function(s) work(s, 1) end } end
      fg.test("same", function() run(square(10, pick(2000, 1))) end)
      fg.test("slower", function() run(square(pick(10, 40), pick(1, 2000))) end)
      fg.test("faster", function() run(square(pick(10, 40), pick(2000, 1))) end)
      fg.test("blank", function() run(square(pick(10, 400), 1)) end)
      fg.test("accepted", function() run(square(pick(10, 400), 1)) end)]]
    local options = against.ANY_TIME .. "--strict --accept accepted --html ../r.html"
    local tests = against.compare(folder, options, 1)
    assert.same(
      { "passed", 0 },
      { tests.same.status, tests.same.comparisons[1].pictures.differing }
    )
    assert.not_matches("picture", warnings(tests.same))
    assert.matches("pictures differ in 100%% of what is drawn", tests.slower.stop.message)
    assert.matches("pictures differ", tests.faster.stop.message)
    assert.matches("picture is blank", tests.blank.stop.message)
    assert.equal("passed", tests.accepted.status)
    assert.matches("picture is blank", warnings(tests.accepted))
    assert.equal(5, select(2, folder:read("r.html"):gsub("<figcaption>difference, in red", "")))
  end)

  it(
    "that do not repeat blame the wall clock only if the program has it, and one odd start excuses nothing",
    function()
      local body = [[local all = require("framegate.analysis.compare.rounds").new(false)
      local function side(from)
        local hex = ("000000"):rep(from) .. ("ffffff"):rep(20) .. ("000000"):rep(80 - from)
        return { picture = { hex = hex, width = 10, height = 10, size = "10x10" }, program = { has_clock = %s } }
      end
      for at, from in ipairs { %s } do all.list[at] = { base = side(from), new = side(50 + from) } end
      print(require("framegate.analysis.compare.pictures").compare(all).warning)]]
      local folder <close> = support.tests {
        real = body:format(false, "5, 10"),
        fixed = body:format(true, "5, 10"),
        odd = body:format(true, "25, 0, 0"),
      }
      local tests = support.results(folder, 0)
      assert.matches("follow the wall clock", tests.real.output)
      assert.matches("in spite of the fixed clock", tests.fixed.output)
      assert.matches("may not do the same work", tests.odd.output)
    end
  )

  it("are of one frame of both programs, and know a picture that does not repeat", function()
    local folder <close> = with_helpers {
      lengths = [[fg.compare(painter "frames=12", painter "frames=60", all)]],
      moved = [[fg.compare(painter "", painter "corner=20", few)]],
      resized = [[fg.compare(painter "", painter "width=20", few)]],
      wanders = [[fg.compare(painter "wander", painter "wander", few)]],
    }
    local tests = support.results(folder, 0)
    assert.equal(0, tests.lengths.comparisons[1].pictures.differing)
    assert.matches("may not do the same work", warnings(tests.moved))
    assert.matches("picture is 33x20, and the new side's 20x20", warnings(tests.resized))
    assert.is_false(tests.wanders.comparisons[1].pictures.repeats)
    assert.not_matches("pictures differ", warnings(tests.wanders))
  end)
end)
