local cli = require "tests.cli.support"
local library = require "tests.library.support"

local ENGINE = "FRAMEGATE_CAPTURE=a.fgcap " .. cli.quote(library.engine)
local LOAD = [[local run = fg.load "a.fgcap"; print("frames", run.frames, run.dropped)]]

describe("a capture file", function()
  it("gives a run to put budgets on, with no device", function()
    local folder <close> = library.with_body [[
      local run = fg.load "a.fgcap"
      assert(run.frames == 9)
      assert(run.dropped == 0)
      assert(run.timer == "serial")
      assert(table.concat(run:sections(), " ") == "frame frame/loading frame/world")
      assert(#run:samples "world" == 7)
      assert(run:has("frame", "cpu_load"))
      assert(not run:has("world", "draw_calls"))
      assert(not run:has("frame", "memory_driver"))
      run:budget { world = os.getenv "LIMIT", frame = { frame_time = "9s" } }

      assert(fg.load(fg.file "a.fgcap", { warmup = 3 }).frames == 6)
      assert(fg.load("a.fgcap", { start = { section = "world" }, warmup = 1 }).frames == 6)
      assert(not fg.load("a.fgcap", { frames = 2 }):has "world")]]
    folder:expect(ENGINE .. " 9", 0)
    local output = folder:expect("LIMIT=9s $FG test --out out", 0, "timer unchecked")
    assert.not_matches("cut short", output)
    folder:expect("LIMIT=1ns " .. cli.NO_DRIVER .. " $FG test", 1, "world  gpu median")
  end)

  it("says that the timer was checked, if the library did so", function()
    local folder <close> = library.with_body [[
      local run = fg.load "a.fgcap"
      assert(run:stat "lighting" > 2 * run:stat("shadows", "gpu", "min"))
      assert(run.timer == "serial")]]
    local example = cli.quote(library.programs .. "/gl_example")
    folder:expect(cli.LLVMPIPE .. " FRAMEGATE_CAPTURE=a.fgcap " .. example .. " 21", 0)
    assert.not_matches("unchecked", folder:expect("$FG test --json r.json", 0))
    assert.is_true(folder:json("r.json").tests[1].runs[1].origin.timer_checked)
  end)

  it("that a crash has cut yields its whole frames and a warning", function()
    local folder <close> = library.with_body(LOAD)
    folder:expect(ENGINE .. " 6 crash; true", 0)
    folder:expect("$FG test", 0, "frames\t6\t0", "cut short", "6 whole frames")
    assert.matches("with %-%-strict: [^\n]*cut short", folder:expect("$FG test --strict", 1))
    folder:expect("truncate -s -5 a.fgcap && $FG test", 0, "frames\t5\t0", "cut short")
  end)

  it("gives no more than its whole frames, wherever it is cut", function()
    local folder <close> = cli.with_test [[
      local whole = fg.file("a.fgcap"):read()
      for size = #whole % 7 + 14, #whole, 7 do
        fg.test("at " .. size, function()
          assert(io.open("cut.fgcap", "wb")):write(whole:sub(1, size)):close()
          fg.load "cut.fgcap"
        end)
      end]]
    folder:expect(ENGINE .. " 2 && $FG test --json r.json", 3)
    local frames = {}
    for at, test in ipairs(folder:json("r.json").tests) do
      assert.equal(test.runs[1] and "passed" or "unmeasured", test.status)
      frames[at] = test.runs[1] and test.runs[1].frames or 0
    end
    assert.matches("^0+1+2+$", table.concat(frames))
  end)

  it("counts a misused frame as dropped, and gives the cause", function()
    local folder <close> = library.with_body(LOAD)
    folder:expect(ENGINE .. " 6 misuse && $FG test", 0, "frames\t5\t1", "no section is open")
  end)

  it("holds the profilers of all threads", function()
    local folder <close> = library.with_body [[
      assert(fg.load("a.fgcap").frames == 40)
      local first, second = fg.load("a.fgcap", { profiler = 1 }), fg.load("a.fgcap", { profiler = 2 })
      assert(first.frames == 20)
      assert(second.frames == 20)
      assert(first:has "world" ~= second:has "world")
      assert(first:has "other" ~= second:has "other")]]
    folder:expect(ENGINE .. " 20 threads && $FG test", 0)
  end)

  it("is one for each process with %p, and never stops the engine", function()
    local folder <close> = cli.folder()
    local engine = cli.quote(library.engine)
    folder:expect(("export FRAMEGATE_CAPTURE=%%p.fgcap; %s 1; %s 1"):format(engine, engine), 0)
    assert.matches("^%d+%.fgcap\n%d+%.fgcap\n$", folder:expect("ls", 0))
    folder:expect("FRAMEGATE_CAPTURE=no/a " .. engine .. " 3", 0, "cannot write no/a: No such file")
    local full = folder:expect("FRAMEGATE_CAPTURE=/dev/full " .. engine .. " 3", 0)
    assert.equal("framegate: cannot write /dev/full: No space left on device\n", full)
  end)

  it("never passes when it is missing, foreign, damaged or too short", function()
    local folder <close> =
      library.with_body [[fg.load("a.fgcap", load("return " .. (os.getenv "OPTIONS" or ""))())]]
    folder:expect("$FG test", 2, "fg.load: cannot read a.fgcap: No such file")
    folder:expect("mkdir a.fgcap; $FG test; s=$?; rmdir a.fgcap; exit $s", 2, "Is a directory")
    folder:expect("cp a_test.lua a.fgcap; $FG test", 2, "not a framegate capture")
    folder:expect(ENGINE .. " 0 && $FG test", 3, "no whole frame")
    folder:expect(ENGINE .. " 3 && $FG test --frames 4", 3, "3 measured frames", "needs 4")
    folder:expect("OPTIONS='{ profiler = 2 }' $FG test", 3, "no profiler 2")
    folder:expect("OPTIONS='{ start = { section = [[x]] } }' $FG test", 3, 'section "x"')
    folder:expect("OPTIONS='{ frame = 2 }' $FG test", 2, 'did you mean "frames"')
    local whole = folder:read "a.fgcap"
    folder:write("a.fgcap", whole:sub(1, 8) .. "\99" .. whole:sub(10))
    folder:expect("$FG test", 2, "version 99")
    folder:write("a.fgcap", whole .. string.pack("<I4I4I4", 3, 0, 0))
    folder:expect("$FG test", 2, "damaged at byte " .. #whole)
    folder:write("a.fgcap", whole)
    folder:expect("truncate -s 2G a.fgcap && $FG test", 2, "over the limit of 1 GiB")
    folder:expect("$FG test --frames 3", 0)
  end)
end)
