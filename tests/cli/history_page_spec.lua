local json = require "dkjson"
local support = require "tests.cli.support"

local FIXTURES = support.root .. "/tests/fixtures/"
local PAGE = "$FG history s.db --html h.html "

--- A folder whose store has 18 commits. Each section's gpu time goes through three levels,
--- and may have a fourth in the last commit.
local function recorded(levels, name, outside_git)
  local file <close> = assert(io.open(FIXTURES .. "results-v1.json"))
  local document = json.decode(file:read "a")
  local invocation, test = document.invocations[1], document.tests[1]
  local run = test.runs[1]
  run.params, run.timelines, run.picture, test.checks = { lights = 1 }, {}, nil, {}
  test.name, run.name, invocation.device.renderer = name or test.name, name or "run", name or "GPU"
  local folder, entries = support.folder(), run.sections[1].metrics.entries
  for number = 1, 18 do
    invocation.id = ("%016x"):format(number)
    invocation.started = ("2030-01-01T00:00:%02dZ"):format(number)
    invocation.device.version = number > 12 and "new" or "old"
    invocation.commit =
      { id = ("%02d"):format(number):rep(20), subject = name or "c" .. number, dirty = false }
    if outside_git then
      invocation.commit = nil
    end
    for at, own in ipairs(levels) do
      local ms = number == 18 and own[5] or own[2 + (number - 1) // 6]
      local time = { min = ms, median = ms, mean = ms, p95 = ms, max = ms }
      run.sections[at] = {
        name = own[1],
        path = at == 1 and "frame" or "frame/" .. own[1],
        depth = at == 1 and 0 or 1,
        metrics = { gpu = time, cpu = time, memory_budget = time, entries = entries },
      }
    end
    folder:write(("r%02d.json"):format(number), json.encode(document))
  end
  folder:expect("$FG report r*.json --record s.db", 0)
  return folder
end

local function texts(page, pattern)
  local found = {}
  for piece in page:gmatch(pattern) do
    found[#found + 1] = piece:gsub("<[^>]*>", " "):gsub("%s+", " "):match "^ ?(.-) ?$"
  end
  return found
end

describe("history --html", function()
  it("puts the worst series and commits first, and has every series", function()
    local levels = {
      { "frame", 10, 12, 12 },
      { "faster", 4, 2, 2 },
      { "back", 1, 5, 1.02 },
      { "dipped", 8, 2, 3 },
      { "new", 0, 0, 1 },
    }
    for number = 1, 50 do
      levels[#levels + 1] = { "flat " .. number, 1, 1, 1 }
    end
    local folder <close> = recorded(levels)
    folder:expect(PAGE, 0, "55 series of gpu median: 3 higher, 1 recovered, 1 lower, 50 with no")
    local page = folder:read "h.html"
    assert.same({
      "HIGHER from 0 shadows fit : new",
      "HIGHER +50% shadows fit : dipped",
      "HIGHER +20% shadows fit : frame",
      "RECOVERED shadows fit : back",
      "LOWER -50% shadows fit : faster",
    }, table.move(texts(page, "<h2>(.-)</h2>"), 1, 5, 1, {}))
    local rows = texts(page, "<tr><td[^>]*>(.-)</tr>")
    assert.same({
      "1313131313 c13 the driver changed from old to new 2030-01-01 2 1 from 0 shadows fit : new",
      "0707070707 c7 2030-01-01 2 2 +400% shadows fit : back",
    }, { rows[1], rows[2] })
    assert.same({ "series-1", "series-4" }, texts(page, 'href="#(.-)"'))
    assert.equal(55, #texts(page, 'id="series%-%d+"'))
    assert.equal(
      "▲ step 10.00 ms -&gt; 12.00 ms (+20%) 0707070707 c7 (invocation 7)",
      texts(page:match 'id="series%-3".*', "<li class[^>]*>(.-)</li>")[1]
    )

    folder:expect(PAGE .. "back --last 12 --list", 0, "1 series of gpu median: 1 lower")
    assert.equal(12, #texts(folder:read "h.html", "<li>(.-)</li>"))
    folder:expect(PAGE .. "--device absent", 2, "no recorded run fits")
    folder:expect(PAGE .. "--metric gpuu", 2, 'no run has the metric "gpuu"; did you mean "gpu"')
  end)

  it("shows a jump in the last point, and names points outside git", function()
    local levels =
      { { "frame", 1, 1, 1, 2 }, { "a", 4, 2, 2, 3 }, { "b", 2, 2, 2, 1 }, { "c", 1, 2, 2 } }
    local folder <close> = recorded(levels, nil, true)
    folder:expect(PAGE, 0, "1 higher, 2 with a jump at the end, 1 with no step")
    local page = folder:read "h.html"
    assert.same({
      "HIGHER +100% shadows fit : c",
      "JUMP +100% shadows fit : frame",
      "JUMP +50% shadows fit : a",
      "NO STEP shadows fit : b",
    }, table.move(texts(page, "<h2>(.-)</h2>"), 1, 4, 1, {}))
    assert.matches("▼ jump  2.00 ms -&gt; 1.00 ms", page, 1, true)
    local jump = "▲ jump  1.00 ms -> 2.00 ms (+100%)  at 2030-01-01T00:00:18Z (invocation 18)"
    local output = folder:expect("$FG history s.db", 0, jump, "2 more points will tell")
    assert.is_nil((page .. output):find "no commit" or output:find "no step")
  end)

  it("takes a fall for worse where more is better", function()
    local folder <close> = recorded { { "frame", 4, 8, 8 }, { "a", 8, 8, 6 } }
    folder:expect(PAGE .. "--metric memory_budget", 0, "1 lower, 1 higher")
    local page = folder:read "h.html"
    assert.matches('badge failed">LOWER %-25%%.*badge passed">HIGHER %+100%%', page)
    assert.matches('c13.*failed">%-25%%.*c7.*passed">%+100%%', page:match "<table.-</table>")
  end)

  it("keeps names as text", function()
    local name = '<x-y a="b">&\1'
    local levels = { { "frame", 1, 1, 1 }, { "b", 1, 1, 1 }, { "<x-y>", 1, 2, 2 } }
    local folder <close> = recorded(levels, name)
    folder:expect(PAGE .. "--list --filter '<x-y' --device '<x-y'", 0)
    local page = folder:read "h.html"
    assert.is_nil(page:find "<x%-y" or page:find 'a="b"' or page:find "\1")
    assert.matches("&lt;x-y a=&quot;b&quot;&gt;&amp;\\x01", page, 1, true)
  end)

  it("reads the released store, and never writes over one", function()
    local folder <close> = support.folder()
    folder:expect("cp " .. support.quote(FIXTURES .. "store-v1.sqlite") .. " s.db", 0)
    local before = folder:read "s.db"
    folder:expect(PAGE, 0, "3 series of gpu median: 3 with too few points")
    folder:expect("$FG history s.db --html s.db", 2, "would overwrite the database")
    assert.equal(before, folder:read "s.db")
    folder:expect("$FG completion fish | grep 'history.*-l html'", 0)
  end)

  it("says so when no run is recorded", function()
    local folder <close> = support.with_test 'fg.test("nothing", function() end)'
    folder:expect(PAGE, 2, "s.db: No such file")
    for _, make in ipairs { ": > s.db", "$FG test --record s.db" } do
      folder:expect(("rm -f h.html; %s; %s"):format(make, PAGE), 0, "no runs are recorded")
      assert.matches("<h1>History: no runs are recorded", folder:read "h.html")
      folder:expect("$FG history s.db --html ./s.db", 2, "would overwrite")
    end
  end)
end)
