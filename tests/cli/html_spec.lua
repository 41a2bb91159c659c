local json = require "dkjson"
local support = require "tests.cli.support"

local CHROMIUM = [[timeout 60 chromium --headless --disable-gpu --disable-quic --no-first-run \
  --disable-background-networking --disable-component-update --disable-sync \
  --user-data-dir="$(mktemp -d -p "$PWD")" $([ "$(id -u)" = 0 ] && echo --no-sandbox)]]

-- The page has no script of its own. A copy gets this one, which reports what Chromium made of it.
local PROBE = [[<script>onload = () => {
  const all = (selector, read) => [...document.querySelectorAll(selector)].map(read);
  const texts = selector => all(selector, node => node.textContent);
  const shown = selector => all(selector, node => node.checkVisibility()).filter(Boolean).length;
  const answer = JSON.stringify({ %s });
  document.body.textContent = "ANSWER:" + encodeURIComponent(answer) + ":END";
}</script>]]

--- Opens r.html, and evaluates the fields of a JavaScript object there. The copy has no content
--- security policy, so the escaping has to hold by itself.
local function ask(folder, fields, flags)
  local page = assert(folder:read "r.html")
  assert.is_truthy(utf8.len(page))
  assert.is_nil(page:find "<script")
  folder:write(
    "probed.html",
    page:gsub('<meta content="default%-src[^>]*>', "") .. PROBE:format(fields)
  )
  local command = ('%s %s --dump-dom "file://$PWD/probed.html"'):format(CHROMIUM, flags or "")
  local output = folder:expect(command, 0, "ANSWER:")
  return json.decode((output:match("ANSWER:(.-):END"):gsub("%%(%x%x)", function(hex)
    return string.char(tonumber(hex, 16))
  end)))
end

--- Runs a_test.lua, and reports on its document as `edit` leaves it.
local function report_edited(folder, status, edit)
  local output = folder:shell "$FG test --json r.json"
  assert(folder:read "r.json", output)
  local document = folder:json "r.json"
  edit(document, document.tests[1].runs[1])
  folder:write("r.json", json.encode(document))
  folder:expect("$FG report r.json --html r.html", status)
end

local function has(text, ...)
  for _, wanted in ipairs { ... } do
    assert.matches(wanted, text, 1, true)
  end
end

local ONE_RUN = [[fg.test("t", function() fg.run(tiny, quick) end)]]

describe("the HTML report", function()
  it("gives four right entries for four fates, the worst first", function()
    local folder <close> = support.with_test(support.FOUR_FATES)
    folder:expect("$FG test --html r.html", 1)
    local page = ask(
      folder,
      [[names: texts(".verdicts a"), badges: texts(".verdicts .badge"),
      causes: texts(".cause"), heading: texts("h1")[0],
      targets: all(".verdicts a", link => document.querySelector(link.hash + " bdi").textContent)]]
    )
    assert.same({ "fails", "hangs", "crashes", "passes" }, page.names)
    assert.same({ "FAIL", "UNMEASURED", "UNMEASURED", "PASS" }, page.badges)
    assert.same(page.names, page.targets)
    assert.equal("FAIL 1 passed, 1 failed, 2 could not be measured", page.heading)
    has(page.causes[2], "time")
    has(page.causes[3], "crash")
  end)

  it("gives the cause that decided a test, and no share for a time that is missing", function()
    local folder <close> = support.with_test [[fg.test("t", function()
      fg.run(tiny, quick):budget { shadows = { draw_calls = 0 } }
      fg.skip "late"
    end)]]
    report_edited(folder, 1, function(_, run)
      run.sections[3].metrics.gpu = nil
    end)
    local page = folder:read "r.html"
    has(page, '<div class="cause">shadows  draw_calls max  1  &gt;  0')
    has(page, ('<td class="r">?</td>'):rep(4))
  end)

  it("explains a failure, in light and in dark, on a narrow screen too", function()
    local folder <close> = support.with_test [[fg.test("t", function()
      print "a clue"
      fg.record("bandwidth", 12.5, { unit = "GB/s" })
      fg.run(tiny { n = 3 }, quick):budget { shadows = { draw_calls = 2 }, frame = { draw_calls = 6 } }
    end)]]
    folder:expect(support.LLVMPIPE .. " $FG test --html r.html", 1)
    local fields =
      [[text: document.body.innerText, pictures: all("img", image => image.naturalWidth),
      bars: all(".strip:has(.mark)", bar => bar.children[1].getBBox().width / bar.lastChild.getBBox().x),
      paper: getComputedStyle(document.body).backgroundColor, remote: all("[src]:not([src^=data]), link", () => 1),
      overflow: document.documentElement.scrollWidth - innerWidth]]
    local light = ask(folder, fields, "--window-size=1200,900")
    has(light.text, "software renderer, not a GPU", "framegate test --html r.html", "draw: serial")
    has(light.text, "a clue", "12.5 GB/s", "bound by the", "Median frame", "Worst frame")
    has(light.text, "glDrawArrays", "all resources", "the run needs pipeline = true")
    assert.near(3 / 2, light.bars[1], 0.01)
    assert.near(3 / 6, light.bars[2], 0.01)
    assert.same({ 64 }, light.pictures)
    assert.same({}, light.remote)
    local dark =
      ask(folder, fields, "--window-size=500,900 --blink-settings=preferredColorScheme=0")
    assert.is_true(tonumber(light.paper:match "%d+") > 200)
    assert.is_true(tonumber(dark.paper:match "%d+") < 50)
    assert.is_true(dark.overflow <= 0)
  end)

  it("keeps awkward names as text", function()
    local body = [[local name = %q .. '"><marquee onstart="x">'
    fg.test(name, { tags = { name } }, function()
      print(name)
      fg.record(name, 1, { unit = name })
      local scene = fg.scene { name = name, params = { [name] = name }, setup = tiny.setup,
        frame = function(s) fg.section(name, function() paint(s) end) end }
      fg.run(scene, quick):budget { ["*"] = { draw_calls = 0 } }
      assert(false, name)
    end)]]
    local folder <close> = support.with_test(body:format(support.AWKWARD))
    folder:expect("$FG test --html r.html", 1)
    local page = ask(
      folder,
      [[intruders: all("marquee, [onstart]", () => 1), names: texts("bdi"), sections: texts("td .key")]]
    )
    local shown = require("framegate.util.text").line(support.AWKWARD) .. '"><marquee onstart="x">'
    assert.same({}, page.intruders)
    assert.same({ shown, shown }, page.names)
    assert.equal(shown, page.sections[2])
  end)

  it("shows a failed picture check's three pictures", function()
    local folder <close> = support.with_test [[fg.test("t", function()
      fg.run(tiny { n = tonumber(os.getenv "N") }, quick):expect_image "a.png"
    end)]]
    folder:expect("N=1 $FG test --update-images", 0)
    folder:expect("N=3 $FG test --html r.html", 1)
    local page = ask(
      folder,
      [[pictures: all(".pictures img", image => image.alt.split(":")[0] + " " + image.naturalWidth)]]
    )
    assert.same({ "actual 64", "expected 64", "difference 64" }, page.pictures)
  end)

  it("trusts no field of a file, and keeps devices apart", function()
    local folder <close> = support.with_test(ONE_RUN)
    local markup = '"><marquee>'
    report_edited(folder, 2, function(document, run)
      run.picture.base64 = markup
      run.warnings, run.dropped = { "hot" .. markup }, { { index = 3, reason = "disjoint" } }
      local other = json.decode(json.encode(document.invocations[1]))
      other.id, other.device.renderer, other.device.software =
        "0123456789abcdef", "Big" .. markup, false
      other.commit = { id = "abc123", subject = markup, dirty = true }
      other.problems = { { status = "error", message = "lost" .. markup } }
      document.invocations[2], document.tests[1].invocation = other, 2
    end)
    local page = ask(
      folder,
      [[intruders: all("marquee, img", () => 1), header: texts("header")[0], test: texts("article")[0] ]]
    )
    assert.same({}, page.intruders)
    has(
      page.header,
      "ERROR",
      "error: lost" .. markup,
      "abc123 " .. markup .. " with uncommitted changes"
    )
    has(
      page.test,
      "invocation 2 on Big" .. markup,
      "warning: hot" .. markup,
      "disjoint: 1 frame (3)"
    )
  end)

  it("stays small for 100,000 frames, and shows each single-frame spike", function()
    local folder <close> = support.with_test(ONE_RUN)
    report_edited(folder, 0, function(_, run)
      local samples, spikes = {}, { [12345] = 400, [75001] = 500, [99999] = 300 }
      for frame = 1, 100000 do
        samples[frame] = spikes[frame] or 1 + frame % 7 / 10
      end
      run.frames = #samples
      for _, section in ipairs(run.sections) do
        for _, summary in pairs(section.metrics) do
          summary.samples = nil
        end
      end
      for _, metric in ipairs { "gpu", "cpu", "script", "frame_time" } do
        run.sections[1].metrics[metric] =
          { min = 1, median = 1.3, mean = 1.3, p95 = 1.6, max = 500, samples = samples }
      end
    end)
    assert.is_true(#folder:read "r.html" < 100000)
    local page = ask(
      folder,
      [[ticks: texts("[aria-label^=gpu] text.end"),
      spikes: all("[aria-label^=gpu] polyline.c1", line => [...line.points].filter(point => point.y < 100)
        .map(point => (point.x - line.getBBox().x) / line.getBBox().width))[0] ]]
    )
    assert.same({ "0 ms", "100 ms", "200 ms", "300 ms", "400 ms", "500 ms" }, page.ticks)
    assert.equal(3, #page.spikes)
    for at, place in ipairs { 0.123, 0.75, 1 } do
      assert.near(place, page.spikes[at], 0.01)
    end
  end)

  it("folds 256 lights away, and loses none", function()
    local folder <close> = support.with_test [[fg.test("t", function()
      fg.run(tiny { n = 256 }, quick):budget { ["shadows/*"] = { draw_calls = 0 } }
    end)]]
    folder:expect("$FG test --html r.html", 1)
    local page = ask(
      folder,
      [[rows: shown("tr"), checks: texts("td .badge").length, folds: texts("summary").join(),
      lights: new Set(texts("td .key").filter(name => name.startsWith("light"))).size]]
    )
    assert.is_true(page.rows < 100)
    assert.same({ 256, 256 }, { page.checks, page.lights })
    has(page.folds, "244 more checks, 244 not passed")
  end)
end)
