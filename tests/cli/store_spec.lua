local json = require "dkjson"
local support = require "tests.cli.support"

local FIXTURES = support.root .. "/tests/fixtures/"
local COPY_STORE = "cp " .. support.quote(FIXTURES .. "store-v1.sqlite") .. " s.db"
local RECORD = "$FG report r.json --record s.db"

local function fixture()
  local file <close> = assert(io.open(FIXTURES .. "results-v1.json"))
  return json.decode(file:read "a")
end

--- The fixture as another invocation, whose frame took `ms`.
local function variant(number, ms)
  local document = fixture()
  local invocation = document.invocations[1]
  invocation.id = ("%016x"):format(number)
  invocation.started = ("2030-01-01T00:00:%02dZ"):format(number)
  invocation.commit =
    { id = ("%02d"):format(number):rep(20), subject = "c" .. number, dirty = false }
  document.tests[1].runs[1].params = { lights = 1 } -- dkjson writes { n = 1 } as an array
  document.tests[1].runs[1].sections[1].metrics.gpu =
    { min = ms, median = ms, mean = ms, p95 = ms, max = ms }
  return document
end

local function record(folder, document)
  folder:write("r.json", json.encode(document))
  folder:expect(RECORD, 0)
end

local function sql(folder, statement)
  return (folder:expect("sqlite3 s.db " .. support.quote(statement), 0):gsub("\n$", ""))
end

local function dumped(folder, options)
  return json.decode((folder:expect("$FG dump s.db --format json " .. (options or ""), 0)))
end

local function count(output, piece)
  return select(2, output:gsub(piece, ""))
end

--- A store with the fixture in it, and r.json ready to be added.
local function prepared()
  local folder = support.folder { ["r.json"] = json.encode(variant(1, 2)) }
  folder:expect(COPY_STORE, 0)
  return folder
end

describe("--record", function()
  it("keeps every fate and any name as the result file has them", function()
    local awkward = ("fg.test(%q, function() fg.run(tiny, quick) end)"):format(support.AWKWARD)
    local folder <close> = support.with_test(support.FOUR_FATES .. awkward)
    folder:expect("$FG test --json r.json --record new/s.db", 1)
    assert.equal(folder:read "r.json", folder:expect("$FG dump new/s.db --format json", 0))
    folder:expect("$FG report new/s.db", 1, "hangs")
    local shown = folder:expect("$FG summary new/s.db && $FG history new/s.db", 0, "FAIL")
    assert.is_nil(shown:find "\27")
  end)

  it("keeps unknown fields, and adds no invocation twice", function()
    local folder <close> = prepared()
    local later = variant(2, 3)
    later.invocations[1].future, later.tests[1].runs[1].future = { 1, "a" }, { b = true }
    record(folder, later)
    local once = folder:read "s.db"
    folder:expect(RECORD, 0)
    assert.equal(once, folder:read "s.db")
    assert.same(folder:json("r.json").tests, dumped(folder).tests)
    assert.same(folder:json("r.json").invocations, dumped(folder).invocations)

    folder:write("other.json", json.encode(variant(3, 4)))
    folder:expect("$FG report other.json r.json --json both.json --record s.db", 0)
    assert.same(folder:json "both.json", dumped(folder))
    assert.equal("3", sql(folder, "SELECT count(*) FROM tests"))
    assert.equal(3, #dumped(folder, "--all").invocations)
    assert.equal(1, #dumped(folder, "--invocation 3").tests)
    folder:expect(
      "$FG dump s.db --invocation 4",
      2,
      "error: s.db: it has no invocation 4; the latest is 3"
    )
  end)

  it("loses nothing when writers race to make the store", function()
    local folder <close> = support.folder()
    for number = 1, 8 do
      folder:write(number .. ".json", json.encode(variant(number, 1)))
    end
    local race =
      "for n in $(seq 8) 1 2; do $FG report $n.json --record s.db >/dev/null || echo lost & done"
    assert.equal("", folder:expect(race .. "; wait", 0))
    assert.equal("ok\n8", sql(folder, "PRAGMA integrity_check; SELECT count(*) FROM tests"))
  end)

  it("leaves earlier runs whole when it is killed at any write", function()
    local folder <close> = prepared()
    local strace = "strace -o /dev/null -e inject=%s:signal=KILL:when=%d " .. RECORD
    for start, earlier in pairs { [COPY_STORE] = 1, ["rm -f s.db"] = 0 } do
      local kills = 0
      for _, call in ipairs { "pwrite64", "fsync,fdatasync", "?unlink,unlinkat" } do
        for nth = 1, 200 do
          local output, status = folder:shell(start .. " && " .. strace:format(call, nth))
          if status == 0 then
            break
          end
          assert.equal(128 + 9, status, "it was not killed:\n" .. output)
          kills = kills + 1
          if earlier > 0 then
            assert.same(fixture(), dumped(folder, "--invocation 1"))
          end
          folder:expect(RECORD, 0)
          local state = sql(folder, "PRAGMA integrity_check; SELECT count(*) FROM runs")
          assert.equal("ok\n" .. earlier + 1, state)
        end
      end
      assert.is_true(kills > 10, kills .. " kills")
      assert.is_true(kills < 200, kills .. " kills")
    end
  end)

  it("reports a full disk, and keeps what was there", function()
    local folder <close> = prepared()
    local full = "strace -o /dev/null -e inject=pwrite64:error=ENOSPC:when=%d+ " .. RECORD
    for _, nth in ipairs { 1, 20, 45 } do
      folder:expect(full:format(nth), 2, "cannot record in s.db", "full")
      assert.same(fixture(), dumped(folder))
    end
    folder:expect("$FG dump s.db >/dev/full", 2, "cannot write the output")
  end)

  it("is safe from a report that is given the same file", function()
    local folder <close> = prepared()
    local store, result = folder:read "s.db", folder:read "r.json"
    folder:expect("$FG report s.db --json s.db", 2, "--json would overwrite the database s.db")
    folder:expect("$FG report r.json --json again.json", 0)
    folder:expect("$FG report --html again.json r.json", 2, "would overwrite the result file")
    folder:expect("$FG report r.json --json again.json", 0)
    folder:write("list.lua", "")
    folder:expect(
      "$FG test list.lua --list --json again.json",
      2,
      "would overwrite the result file"
    )
    folder:expect("$FG report r.json --json new/a --record ./new/a", 2, "named for two outputs")
    folder:expect("$FG report r.json --invocation 1", 2, "--invocation needs a run store")
    folder:expect("$FG report s.db r.json --invocation 1", 0, "2 passed")
    assert.same({ store, result }, { folder:read "s.db", folder:read "r.json" })
  end)

  it("takes SQLite's special names as files", function()
    local folder <close> = prepared()
    for _, name in ipairs { ":memory:", "file:x?mode=memory" } do
      folder:expect(("$FG report r.json --record '%s'"):format(name), 0)
      assert.matches("^SQLite format 3", folder:read(name))
    end
  end)
end)

describe("a file that is not a sound store", function()
  local foreign = "rm s.db; sqlite3 s.db 'PRAGMA journal_mode = WAL; CREATE TABLE t (a)'"
  for spoil, cause in pairs {
    ["truncate -s 50 s.db"] = "cut short",
    ["truncate -s 8192 s.db"] = "cut short",
    ["truncate -s -1 s.db"] = "cut short",
    ["sqlite3 s.db 'PRAGMA user_version = 2'"] = "newer framegate",
    [foreign] = "another program's",
    ["echo notes >s.db"] = "s.db: it is",
  } do
    it("is refused and left alone after " .. spoil, function()
      local folder <close> = prepared()
      folder:expect(spoil, 0)
      local before, listing = assert(folder:read "s.db"), folder:expect("ls", 0, "s.db")
      for _, command in ipairs { "summary", "dump", "history", "report", "report r.json --record" } do
        folder:expect("$FG " .. command .. " s.db", 2, cause)
        assert.equal(before, folder:read "s.db")
      end
      assert.equal(listing, folder:expect("ls", 0))
    end)
  end

  it("is not made by reading", function()
    local folder <close> = support.folder { empty = "" }
    folder:expect("$FG summary s.db", 2, "s.db: No such file")
    assert.is_nil(folder:read "s.db")
    folder:expect("$FG summary empty", 2, "nothing is recorded")
    folder:expect("$FG summary .", 2, "not a regular file")
  end)
end)

describe("dump", function()
  it("gives CSV in which text stays text", function()
    local folder <close> = support.folder()
    local document = variant(1, 2.5)
    local name = '=1+1,"x"\n\'); DROP TABLE tests; --'
    document.tests[1].name, document.tests[1].records[1].value = name, -4
    record(folder, document)
    assert.equal(name, sql(folder, "SELECT name FROM tests"))
    folder:expect("$FG dump s.db >a.csv && $FG dump s.db --samples >b.csv", 0)
    folder:expect("sqlite3 s.db '.import --csv a.csv a' '.import --csv b.csv b'", 0)
    local frame = " WHERE section = 'frame' AND metric = 'gpu'"
    assert.equal("'" .. name .. "|2.5", sql(folder, "SELECT test, median FROM a" .. frame))
    assert.equal("-4", sql(folder, "SELECT max FROM a WHERE metric = 'answer'"))
    assert.equal(
      "1,2,3,4|10.0",
      sql(folder, "SELECT group_concat(frame), sum(value) FROM b" .. frame)
    )
  end)
end)

describe("dump --samples", function()
  it("numbers the frames of a section that did not run in all", function()
    local folder <close> = support.with_test [[fg.test("t", function()
      fg.run(fg.scene { frame = function(_, f) if f.index % 2 == 0 then fg.section("even", function() end) end end }, quick)
    end)]]
    folder:expect("$FG test --record s.db && $FG dump s.db --samples >b.csv", 0)
    folder:expect("sqlite3 s.db '.import --csv b.csv b'", 0)
    local query =
      "SELECT group_concat(frame || '=' || value) FROM b WHERE section = 'frame/even' AND metric = '%s'"
    assert.equal("1=0,2=1,3=0,4=1", sql(folder, query:format "entries"))
    assert.equal("2=0,4=0", sql(folder, query:format "draw_calls"))
  end)
end)

describe("history", function()
  it("follows a device whose name holds the driver's versions", function()
    local folder <close> = support.folder()
    local name = "AMD Radeon Graphics (%s, LLVM %d.0.6, DRM 3.49, 6.1.0-%d-amd64)"
    for number = 1, 13 do
      local document, age = variant(number, number > 6 and 3 or 2), number > 6 and 16 or 15
      document.invocations[1].device.renderer =
        name:format(number < 13 and "renoir" or "raven", age, age)
      record(folder, document)
    end
    local output = folder:expect(
      "$FG history s.db",
      0,
      "changed from " .. name:format("renoir", 15, 15),
      "1 point:"
    )
    assert.same({ 13, 1 }, { count(output, "●"), count(output, " step ") })
  end)

  it("marks the commit of a step, and reads no samples for it", function()
    local folder <close> = support.folder()
    math.randomseed(3)
    for number = 1, 16 do
      record(folder, variant(number, (number >= 10 and 3 or 2) + math.random() / 50))
    end
    local output = folder:expect("$FG history s.db", 0, "(+50%)  at 1010101010  c10")
    assert.same({ 16, 1 }, { count(output, "●"), count(output, " step ") })
    folder:expect("$FG history s.db --last 7", 0, "no step in 7 points")
    folder:expect("$FG history s.db --statistic sum", 0, "gpu sum", "-> 12.0")
    folder:expect(
      "$FG history s.db '**/light 1' --metric draw_calls",
      0,
      "draw_calls max",
      "no step"
    )

    sql(folder, "UPDATE test_documents SET json = '' WHERE test < 16")
    assert.equal(output, folder:expect("$FG history s.db", 0))
    folder:expect("$FG summary s.db && $FG dump s.db && $FG report s.db", 0, "and 6 earlier")
    folder:expect("$FG dump s.db --all", 2, "damaged")
  end)

  it("keeps apart what is not comparable", function()
    local folder <close> = support.folder()
    local documents = {}
    for number = 1, 8 do
      documents[number] = variant(number, 1)
    end
    local function run(number)
      return documents[number].tests[1].runs[1]
    end
    documents[3].invocations[1].device.renderer = "Other GPU"
    documents[4].tests[1].name = "renamed"
    run(5).name, run(6).params.lights, run(7).size = "other", 2, { 32, 32 }
    run(8).timer = "async"
    for _, document in ipairs(documents) do
      record(folder, document)
    end
    local output = folder:expect("$FG history s.db", 0)
    assert.same({ 1, 6 }, { count(output, "2 points"), count(output, "1 point:") })
    for _, filter in ipairs {
      "--device other",
      "--filter RENAMED --filter absent",
      "--timer " .. run(8).timer,
    } do
      assert.equal(1, count(folder:expect("$FG history s.db " .. filter, 0), "●"))
    end
  end)

  it("gives a clean commit one point, however often it ran", function()
    local folder <close> = support.folder()
    for number, ms in ipairs { 1, 9, 2, 5 } do
      local document = variant(number, ms)
      document.invocations[1].commit = { id = ("a"):rep(40), subject = "c", dirty = number == 4 }
      record(folder, document)
    end
    folder:expect("$FG history s.db", 0, "2 points", "2.00 ms  aaaaaaaaaa ", "5.00 ms  aaaaaaaaaa+")
  end)

  it("names what it cannot find", function()
    local folder <close> = prepared()
    folder:expect("$FG history s.db shadow", 2, 'did you mean "shadows"')
    folder:expect("$FG history s.db --metric scirpt", 2, 'did you mean "script"')
    folder:expect("$FG history s.db --statistic best", 2, "--statistic must be")
    folder:expect("$FG history s.db --device none", 2, "no recorded run fits")
  end)
end)
