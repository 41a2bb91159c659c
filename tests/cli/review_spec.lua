-- What the reports tell a reviewer of comparisons with a base. The results are stored ones.

local gate_support = require "tests.cli.gate_support"
local support = require "tests.cli.support"

local function has(text, part)
  assert.matches(part, text, 1, true)
end

local function occurrences(text, part)
  local _, count = text:gsub(part:gsub("%p", "%%%0"), "")
  return count
end

local function row(path, base, new, verdict, more)
  local change = base > 0 and 100 * (new / base - 1) or nil
  local made = more or {}
  made.path, made.base, made.new, made.change, made.verdict = path, base, new, change, verdict
  made.interval = change and { change - 1, change + 1 }
  made.limit = verdict ~= "grew" and 3 or nil
  made.counts = not made.metric and (made.counts or {}) or nil
  return made
end

local function comparison(name, fields)
  fields.name, fields.base, fields.in_turns, fields.gate = name, "main (c9a04e0)", true, true
  if not fields.not_compared then
    fields.rounds, fields.frames = 15, 120
  end
  for _, list in ipairs { "sections", "added", "removed", "warnings" } do
    fields[list] = fields[list] or {}
  end
  return fields
end

--- A test with a check for each judged row and each problem, as --against makes them.
local function compared(name, ...)
  local test = { name = name, comparisons = { ... }, checks = {} }
  local statuses = { regressed = "failed", inconclusive = "unmeasured", within = "passed" }
  local function add(number, check)
    check.comparison = number
    table.insert(test.checks, check)
    if check.status ~= "passed" and test.status ~= "failed" then
      test.status = check.status
    end
  end
  for number, made in ipairs(test.comparisons) do
    for _, rows in ipairs { made.sections, made.others or {} } do
      for _, judged in ipairs(rows) do
        if statuses[judged.verdict] then
          add(number, {
            path = judged.path,
            metric = judged.metric or "gpu",
            statistic = "change",
            unit = "%",
            value = judged.change,
            high = judged.limit,
            interval = judged.interval,
            status = statuses[judged.verdict],
            reason = judged.verdict == "inconclusive" and "the interval spans the limit" or nil,
          })
        end
      end
    end
    if made.uncompared == "problem" then
      add(number, { name = "change", status = "unmeasured", reason = made.not_compared })
    end
  end
  return test
end

local function uncompared(name, kind, reason)
  return comparison(name, { uncompared = kind, not_compared = reason })
end

local function pull_request()
  local late = "in frames 91 to 120"
  local draws = { { metric = "draw_calls", base = 10, new = 14 } }
  local glow = comparison("glow", {
    culprit = "frame/post/blur",
    changes = { "size 64x64 to 32x32" },
    sections = {
      row("frame", 6, 7, "regressed", { added_in = late }),
      row("frame/scene", 3, 3, "within", { moved_from = "frame/old/scene" }),
      row("frame/post", 3, 4, "regressed", { added_in = "in every 10th frame from 10" }),
      row("frame/post/blur", 2, 3, "regressed", { added_in = late, counts = draws }),
    },
    others = {
      row("frame", 1, 1.5, "regressed", { metric = "cpu", unit = "ms" }),
      row("frame", 0, 2048, "grew", { metric = "upload_bytes", unit = "bytes" }),
    },
  })
  local rain = comparison("rain", {
    accepted = { source = "commit abc1234", percent = 50 },
    sections = { row("frame", 2, 2.5, "accepted") },
  })
  local menu = comparison("menu", {
    sections = { row("frame", 1, 1, "within") },
    others = { row("frame", 4, 9, "grew", { metric = "script", unit = "ms" }) },
  })
  local tests = {
    compared("the glow fits", glow),
    compared("weather", rain, uncompared("snow", "removed", "the run is gone")),
    compared("menus", menu, uncompared("intro", "left_out", "against = false")),
    compared("water", uncompared("waves", "new", "the test is new")),
  }
  local removed = { { file = "perf/b_test.lua", name = "old", accepted = { source = "--accept" } } }
  return gate_support.results(tests, {
    against = { base = "main (c9a04e0)", removed_tests = removed },
    warnings = { '--accept: no test here is named "wether"' },
  })
end

describe("a pull request's results", function()
  local folder, output
  lazy_setup(function()
    folder = support.folder { ["r.json"] = pull_request() }
    output = folder:expect("GITHUB_ACTIONS=true $FG report r.json --out out --record s.db", 1)
  end)
  lazy_teardown(function()
    local _ <close> = folder
  end)

  it("are whole in the console, HTML, JUnit and the trace", function()
    local reports = { (output:gsub("\n::[^\n]*", "")) }
    for _, file in ipairs { "report.html", "junit.xml", "trace.json" } do
      table.insert(reports, folder:read("out/" .. file))
    end
    for _, report in ipairs(reports) do
      has(report, "15 rounds in turns, of 120 frames each")
      has(report, "the regression is in post/blur, in frames 91 to 120")
      has(report, "time was added to post in every 10th frame from 10")
      has(report, "the run changed: size 64x64 to 32x32")
      has(report, "moved sections: old/scene to scene")
      has(report, "frame script")
      has(report, "2.00 KiB")
      has(report, "accepted up to +50% by commit abc1234")
      has(report, "intro against main (c9a04e0): not compared: against = false")
      has(report, "perf/b_test.lua  old (accepted by --accept)")
      has(report, "wether")
    end
  end)

  it("read as a comment, with the verdict first and the rest folded", function()
    local page = folder:read_report("markdown", "out/summary.md")
    assert.equal("❌ Failed: 3 passed, 1 failed", page.blocks[1])
    has(
      page.blocks[2],
      "1 regressed, 1 accepted, 1 within the limits, 1 left out, 1 new, 1 removed"
    )
    local marked = {}
    for number = 1, 4 do
      marked[number] = page.rows[number][1] .. page.rows[number][2]
    end
    assert.same({ "❌frame", "❌post", "❌post/blur", "❌frame cpu" }, marked)
    local unfolded, folded = folder:read("out/summary.md"):match "^(.-)(<details>.*)"
    has(unfolded, "the regression is in `post/blur`, in frames 91 to 120")
    has(unfolded, "run `rain`: `frame` 2.00 ms to 2.50 ms (+25%); accepted up to +50% by `commit")
    has(unfolded, "`frame script` 4.00 ms to 9.00 ms (+125%)")
    has(unfolded, "**Left out**\n\n- `menus`, run `intro`")
    has(unfolded, "**New**\n\n- `water`, run `waves`")
    has(unfolded, "- `weather`, run `snow`")
    has(unfolded, "wether")
    assert.not_matches("| within |", unfolded, 1, true)
    has(folded, "| within |")
  end)

  it("give notices and a warning beside the error", function()
    assert.matches("\n::error [^\n]*post/blur, in frames 91 to 120[^\n]*frame  cpu change", output)
    assert.matches("\n::notice title=Accepted::weather, run rain[^\n]*commit abc1234", output)
    assert.matches("\n::notice title=Left out::menus, run intro\n", output)
    assert.matches("\n::warning [^\n]*wether", output)
    assert.equal("result: failed (exit status 1)", gate_support.last_line(output))
  end)

  it("reach the trackers", function()
    for _, file in ipairs { "google-benchmark.json", "action-benchmark.json" } do
      local report = folder:read("out/" .. file)
      has(report, "] regressed in frames 91 to 120")
      has(report, "menu / frame / script change")
      has(report, "rain: accepted up to +50% by commit abc1234")
      has(report, "intro: not compared")
    end
    has(folder:read "out/bencher.json", "glow / frame / cpu change")
  end)

  it("fit the schema, and come back from a store as they were", function()
    folder:expect_valid "out/results.json"
    folder:expect("$FG report s.db --json again.json", 1)
    local given, again = folder:json "r.json", folder:json "again.json"
    assert.same(given.tests, again.tests)
    assert.same(given.invocations, again.invocations)
  end)
end)

describe("a comparison's report", function()
  it("names the largest increases where no section explains a regression", function()
    local sections = {
      row("frame", 6, 7, "regressed"),
      row("frame/a", 2, 2.2, "regressed"),
      row("frame/b", 2, 2.4, "regressed"),
      row("frame/c", 2, 1.9, "within"),
    }
    local test = compared("t", comparison("r", { culprit = "frame", sections = sections }))
    local folder <close> = support.folder { ["r.json"] = gate_support.results { test } }
    local wanted = "explains it; the largest increases are b (+0.40 ms), a (+0.20 ms)\n"
    assert.not_matches("regression is in", folder:expect("$FG report r.json", 1, wanted))
  end)

  it("says a repeated reason once, and never heads a failure with a pass", function()
    local sections = {}
    for number = 1, 16 do
      sections[number] = row("frame/light " .. number, 1, 1.03, "inconclusive")
    end
    local broken = "the base's file does not load"
    local tests = {
      compared("open", comparison("r", { sections = sections })),
      compared("broken", uncompared("a", "problem", broken), uncompared("b", "problem", broken)),
      { name = "fine" },
    }
    local folder <close> = support.folder { ["r.json"] = gate_support.results(tests) }
    local output = folder:expect("$FG report r.json --markdown m --html h", 3, "a; b against main")
    for _, report in ipairs { output, folder:read "m" } do
      assert.equal(1, occurrences(report, "the interval spans the limit"))
      assert.equal(1, occurrences(report, broken))
    end
    assert.not_matches("passed", gate_support.last_line(output))
    assert.not_matches("passed", folder:read("m"):match "[^\n]*")
    assert.not_matches("passed", folder:read("h"):match "<title>.-</title>")
    assert.not_matches("passed", folder:read("h"):match "<h1>.-</h1>")
  end)

  it(
    "says what an accept did, names what is inconclusive, and prints a failing row once",
    function()
      local over = comparison("over", {
        accepted = { source = "--accept", percent = 5, exceeded = true },
        sections = { row("frame", 1, 2, "regressed"), row("frame/a", 1, 1.03, "inconclusive") },
      })
      local lost = uncompared("lost", "removed", "the run is gone")
      local calm = comparison("calm", { sections = { row("frame", 1, 1, "within") } })
      lost.accepted = { source = "--accept", percent = 7 }
      calm.accepted = lost.accepted
      local tests = { compared("t", over), compared("u", lost, calm) }
      local folder <close> = support.folder { ["r.json"] = gate_support.results(tests) }
      local output = folder:expect("$FG report r.json --markdown m", 1)
      for _, report in ipairs { output, (folder:read("m"):gsub("`", "")) } do
        has(report, "beyond the +5.0% that --accept allows")
        has(report, "going uncompared is accepted by --accept, whose +7.0% was not checked")
        has(report, "1 regressed, 1 within the limits, 1 removed")
        assert.equal(0, occurrences(report, "accepted up to +5"))
      end
      assert.equal(1, occurrences(folder:read "m", "**regressed**"))
      has(folder:read "m", "a`: `the interval spans the limit`")
    end
  )

  it("keeps users' text as text in Markdown, and fits a comment", function()
    local name, tests = support.AWKWARD:gsub("\xFF", "") .. " @a www.example.com", {}
    for number = 1, 60 do
      local sections = {}
      for at = 1, 20 do
        local more = { added_in = name .. at, moved_from = name }
        sections[at] = row("frame/" .. name .. at, 1, 2, "regressed", more)
      end
      local others = { row(name, 1, 2, "grew", { metric = name, unit = name }) }
      local fields =
        { sections = sections, others = others, changes = { name }, warnings = { name } }
      tests[number] = compared(name .. number, comparison(name, fields))
    end
    local accepted = { accepted = { source = name }, sections = { row("frame", 1, 2, "accepted") } }
    table.insert(tests, compared("last", comparison("r", accepted)))
    local folder <close> = support.folder { ["r.json"] = gate_support.results(tests) }
    folder:expect("$FG report r.json --markdown m > log", 1)
    assert.is_true(#folder:read "m" < 65536)
    has(folder:read "m", "**Accepted**\n\n- `last`")
    has(folder:read "m", "more failing tests")
    local tags = " " .. table.concat(folder:read_report("markdown", "m").tags, " ") .. " "
    assert.not_matches(" [abi] ", tags)
    assert.not_matches(" em ", tags)
  end)
end)

describe("a report that cannot be written", function()
  it("turns the others' verdict, and the last line, into an error", function()
    local folder <close> = support.folder { ["r.json"] = gate_support.results { { name = "t" } } }
    assert.equal(
      "1 passed, 0 failed",
      gate_support.last_line(folder:expect("$FG report r.json", 0))
    )
    local output = folder:expect("$FG report r.json --markdown m --csv /dev/full 2>/dev/null", 2)
    assert.equal("result: error (exit status 2)", gate_support.last_line(output))
    has(folder:read "m", "### ❌ Error: 1 problem outside the tests\n")
  end)
end)
