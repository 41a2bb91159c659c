local support = require "tests.cli.support"

local TWO = 'for i = 1, 2 do fg.test("t" .. i, function() fg.record("x", 1, { limit = 2 }) end) end'
local FIRST = "$FG test --shard 1/2 --json 1.json "
local SECOND = "$FG test --shard 2/2 --json 2.json "
local MERGE = "$FG report 1.json 2.json"

describe("shards make no whole", function()
  it("with other options, though the runner's own may differ", function()
    local folder <close> = support.with_test(TWO)
    folder:expect(FIRST .. "&& " .. SECOND .. "--timeout 50 && " .. MERGE, 0, "2 passed")
    folder:expect(SECOND .. "--frames 3 --against .; " .. MERGE, 3, "differ in --against, --frames")
  end)

  it("with files of one name in another order, though the checkout may move", function()
    local folder <close> = support.with_test(TWO)
    folder:expect("mkdir -p x/a x/b && cp *_test.lua x/a && cp *_test.lua x/b && cp -r x y", 0)
    folder:expect(FIRST .. "x/a x/b && " .. SECOND .. "y/a y/b && " .. MERGE, 0, "4 passed")
    folder:expect(SECOND .. "x/b x/a && " .. MERGE, 3, "differ in test files")
  end)

  it("with another Lua module, wherever it is found, unless git ignores it", function()
    local folder <close> = support.folder {
      ["perf/a_test.lua"] = support.PRELUDE
        .. 'require "near"; require "lib.far"; dofile "done.lua"; dofile "runner.lua"\n'
        .. TWO,
      [".gitignore"] = "runner.lua",
    }
    folder:expect("git init -q; mkdir lib; touch perf/near.lua lib/far.lua done.lua runner.lua", 0)
    local function after_changing(module)
      return ("%s&& echo -- >>%s && %s&& %s"):format(FIRST, module, SECOND, MERGE)
    end
    folder:expect(after_changing "perf/near.lua", 3, "differ in near.lua\n")
    folder:expect(after_changing "lib/far.lua", 3, "differ in ../lib/far.lua\n")
    folder:expect(after_changing "done.lua", 3, "differ in ../done.lua\n")
    folder:expect(after_changing "runner.lua", 0)
  end)

  it("with other uncommitted changes, unless one recorded no inputs", function()
    local folder <close> = support.with_test(TWO)
    folder:expect(
      "echo 1 >n && git init -q && git add . && git -c user.name=a -c user.email=a@b commit -qm a",
      0
    )
    folder:expect("echo 2 >n && " .. FIRST .. "&& " .. SECOND .. "&& " .. MERGE, 0)
    folder:expect("echo 3 >n && " .. SECOND .. "&& " .. MERGE, 3, "differ in uncommitted changes")
    folder:expect([[sed -i -E 's/"inputs": ?\{[^}]*\},//' 1.json && ]] .. MERGE, 0, "2 passed")
  end)
end)

describe("what a script prints or records", function()
  it("is no command to a CI service, and no attachment", function()
    local folder <close> = support.with_test [=[fg.test("t", function()
      print "::error::a\n\t::error::b\r::error::c\n\u{A0}::error::d ##[error]e"
      io.stderr:write "::error::f\n"
      os.execute "printf :; sleep 0.1; printf ':error::g #'; sleep 0.1; echo '#[error]h'"
      print "[[ATTACHMENT|printed]]"
      fg.record("[[ATTACHMENT|recorded]]", 1)
    end)]=]
    local output =
      folder:expect("$FG test --junit j.xml && cat j.xml >&2", 0, "error::f", "error]h")
    assert.not_matches("[[ATTACHMENT", output, 1, true)
    local log = folder:expect("$FG test", 0, "error::g")
    assert.not_matches("::error", log, 1, true)
    assert.not_matches("##[", log, 1, true)
  end)

  it("is no command when a store is printed, and its JSON keeps the text", function()
    local name = "a\n::error::b ##[error]c [[ATTACHMENT|d]]"
    local folder <close> =
      support.with_test(("fg.test(%q, function() fg.run(tiny, quick) end)"):format(name))
    folder:expect("$FG test --record runs.db", 0)
    for _, command in ipairs { "summary", "history", "dump", "dump --format json" } do
      local log = folder:expect(("$FG %s runs.db | tee printed"):format(command), 0, "error]c")
      for _, obeyed in ipairs { "\n%s*::", "##%[", "%[%[ATTACHMENT" } do
        assert.not_matches(obeyed, log)
      end
    end
    assert.equal(name, folder:json("printed").tests[1].name)
  end)

  it("is no command from the window either", function()
    local folder <close> = support.folder {
      ["scene.lua"] = 'io.stderr:write "::error::a\\n"; error "b\\n::error::c ##[error]d"',
    }
    local log = folder:shell(support.XVFB .. " $FG view scene.lua --frames 1 --size 64x64")
    assert.matches("error::a.*error::c.*error%]d", log)
    assert.not_matches("\n%s*::", "\n" .. log)
    assert.not_matches("##%[", log)
  end)
end)

describe("an oversized file", function()
  it("is refused before it is read", function()
    local folder <close> = support.with_test(TWO)
    -- Reading up to the limit takes several seconds of CPU time.
    folder:expect("truncate -s 3G big; ulimit -t 1; $FG report big", 2, "larger than the limit")
  end)
end)

describe("nothing outlives a run:", function()
  -- The daemon leaves the worker's group and session, and holds a lock for as long as it lives.
  local DAEMON = [[os.execute "setsid flock held sh -c 'touch ready; sleep 20' >/dev/null 2>&1 &"
    os.execute "until [ -e ready ]; do sleep 0.02; done"]]
  local WHEN_READY = " & until [ -e ready ]; do sleep 0.02; done; "

  for name, case in pairs {
    ["a pass"] = { 'fg.record("x", 1)', 0 },
    ["a crash"] = { 'os.execute "kill -SEGV $PPID"', 3 },
    ["a time-out"] = { "while true do end", 3, timeout = "1s" },
  } do
    it("no script's process after " .. name, function()
      local test = 'fg.test("t", { timeout = "%s" }, function() %s %s end)'
      local folder <close> = support.with_test(test:format(case.timeout or "60s", DAEMON, case[1]))
      folder:expect("$FG test", case[2])
      folder:expect("test -e ready && flock -n held true", 0)
    end)
  end

  it("no draft of a picture or a budget file, once that is written again", function()
    local folder <close> = support.with_test [[fg.test("t", function()
      local run = fg.run(tiny, quick)
      run:expect_image "a.png"
      run:budget(fg.file "budgets.json")
    end)]]
    folder:expect("touch a.png.99999999.tmp budgets.json.99999999.tmp", 0)
    folder:expect("$FG test --update-images --update-budgets && ! ls *.tmp", 0)
  end)

  it("no process, base copy or draft after SIGKILL and the next run", function()
    local test = 'fg.test("t", function() %s while true do end end)'
    local folder <close> = support.with_test(test:format(DAEMON))
    folder:expect(
      "git init -q && git add . && git -c user.name=a -c user.email=a@b commit -qm a",
      0
    )
    folder:expect("mkdir -p tmp/framegate-base.backup && touch r.json.99999999.tmp r.json.1.tmp", 0)
    local list = "$FG test --list --json r.json >/dev/null; ls tmp | wc -l; "
    local start = "export TMPDIR=$PWD/tmp; $FG test --against HEAD >/dev/null" .. WHEN_READY
    local kill = "kill -KILL $!; wait $! 2>/dev/null; flock -w 5 held echo ended; "
    assert.equal("2\nended\n1\n", folder:expect(start .. list .. kill .. list, 0))
    assert.equal("r.json.1.tmp\n", folder:expect("ls *.tmp", 0))
  end)
end)
