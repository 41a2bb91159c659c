local support = require "tests.cli.support"

local VALIDATE = "/usr/bin/python3 -m jsonschema "
  .. support.quote(support.root .. "/schema/results.schema.json")
  .. " -i "
local FIVE =
  'for i = 1, 5 do fg.test("t" .. i, function() fg.run(tiny, quick):budget { frame = { draw_calls = 1 } } end) end'

local function names(document)
  local list = {}
  for index, test in ipairs(document.tests) do
    list[index] = test.name
  end
  return table.concat(list, " ")
end

describe("the result document", function()
  it("fits the shipped schema, names the commit, and comes back unchanged", function()
    local folder <close> = support.with_test(support.FOUR_FATES .. ([[
      fg.test(%q, function() local run = fg.run(tiny, quick); run:expect_image "none.png"; fg.record("x", 1.5); run:budget { frame = { fragments = 1 } } end)
    ]]):format(support.AWKWARD))
    local git = "git -c user.name=t -c user.email=t@example.com "
    local id = folder
      :expect(
        "git init -q . && git add . && " .. git .. "commit -qm 'First one' && git rev-parse HEAD",
        0
      )
      :match "(%x+)\n$"
    folder:expect("$FG test --json r.json", 1)
    folder:expect(VALIDATE .. "r.json", 0)
    folder:expect("$FG report r.json r.json --json again.json", 1, "1 passed, 2 failed")
    local first, again = folder:json "r.json", folder:json "again.json"
    assert.same({ id = id, subject = "First one", dirty = false }, first.invocations[1].commit)
    assert.same({ first.invocations, first.tests }, { again.invocations, again.tests })
    folder:expect(
      'sed \'s/"frames":4/"frames":0/\' r.json > bad.json; ' .. VALIDATE .. "bad.json",
      1
    )
  end)

  it("is refused if it is cut, foreign, newer or damaged", function()
    local folder <close> = support.with_test(FIVE)
    folder:expect("$FG test --json r.json", 0)
    local good = folder:read "r.json"
    folder:write("sparse.json", (good:gsub('"wait_render":', '"other":')))
    folder:expect("$FG report sparse.json --html r.html && grep -q 'time is unavailable' r.html", 0)
    local cases = {
      { good:sub(1, #good // 2), "is cut" },
      { "", "is cut" },
      { '{"tests": []}', "not a framegate result" },
      { good:gsub('"format_version":1', '"format_version":2'), "use a newer one" },
      {
        good:gsub('"frames":4', '"frames":"4"', 1),
        ".tests[0].runs[0].frames is not of type integer",
      },
      { good:gsub('"entries":', '"other":'), "entries" },
      { good:gsub('"cpu":"ms"', '"other":"ms"'), "contradicts itself" },
      { good:gsub('"status":"passed"', '"status":"failed"', 1), "contradicts itself" },
    }
    for _, case in ipairs(cases) do
      folder:write("bad.json", case[1])
      folder:expect("$FG report r.json bad.json", 2, "bad.json: ", case[2])
    end
    folder:write("windows.json", "\xEF\xBB\xBF" .. good:gsub("\n", "\r\n"))
    folder:expect("$FG report windows.json", 0, "5 passed")
  end)
end)

describe("shards", function()
  it("merge into the whole run, and a missing one shows", function()
    local folder <close> = support.with_test(FIVE)
    folder:expect("$FG test --shard 1/2 --json 1.json && $FG test --shard 2/2 --json 2.json", 0)
    assert.same(
      { "t1 t3 t5", "t2 t4" },
      { names(folder:json "1.json"), names(folder:json "2.json") }
    )
    folder:expect("$FG report 2.json 1.json --json all.json", 0, "5 passed")
    assert.equal("t1 t2 t3 t4 t5", names(folder:json "all.json"))
    folder:expect("$FG report 1.json 1.json", 3, "shard 2 of 2 is missing")
    folder:expect("$FG test --shard 2/2 --device absent --json none.json", 3)
    assert.not_matches("missing", folder:expect("$FG report 1.json none.json", 3, "3 passed"))
    folder:expect("$FG test --test absent", 2, 'no test is named "absent"')
    folder:expect(
      "$FG test --shard 2/2 --filter t --tag none --json other.json; $FG report 1.json other.json",
      3,
      "list of tests"
    )
    folder:expect("$FG test --shard 3/2", 2, "I from 1 to N")
  end)

  it("keep devices apart", function()
    local folder <close> = support.with_test(FIVE)
    local both =
      "%s $FG test --shard 1/2 --json %s1.json && %s $FG test --shard 2/2 --json %s2.json"
    folder:expect(both:format(support.LLVMPIPE, "l", support.LLVMPIPE, "l"), 0)
    folder:expect(both:format(support.ZINK, "z", support.ZINK, "z"), 0)
    assert.matches(
      "device: llvmpipe.-t5.-device: zink.-t1.-10 passed",
      folder:expect("$FG report z1.json l2.json l1.json z2.json", 0)
    )
    folder:expect("$FG report l1.json z2.json", 0, "5 passed")
    folder:expect("$FG report l1.json l2.json z1.json", 3, "shard 2 of 2 is missing")
  end)

  it("leave an unused --set to the merge", function()
    local folder <close> = support.with_test(FIVE)
    folder:expect(
      "for i in 1 2; do $FG test --shard $i/2 --set m=1 --json $i.json || exit; done",
      0
    )
    folder:expect("$FG report 1.json 2.json", 2, "--set m: no scene in any shard")
  end)
end)

describe("a picture check", function()
  -- Four bright pixels among 4,096.
  local SPARSE = [[
    local dot = fg.scene { params = { grey = 1, size = 2 },
      setup = function() return gfx.shader { fragment = "uniform float grey; out vec4 c; void main() { c = vec4(grey); }" } end,
      frame = function(s, f) if f.params.size > 0 then gfx.draw { shader = s, uniforms = { grey = f.params.grey }, scissor = { 9, 9, f.params.size, 2 } } end end }
    fg.test("t", function() fg.run(dot, quick):expect_image "refs/dot.png" end)
    fg.test("loose", function() fg.run(dot, quick):expect_image("refs/dot.png", { tolerance = 0.3, pixels = "50%" }) end)]]

  it(
    "fails without a reference, passes within its tolerance, and catches an empty frame",
    function()
      local folder <close> = support.with_test(SPARSE)
      folder:expect("$FG test", 1, "there is no reference", "actual: refs/dot.actual.png")
      assert.is_nil(folder:read "refs/dot.png")
      folder:expect("$FG test --update-images", 0, "reference written")
      folder:expect("$FG test --set grey=0.99", 0)
      folder:expect("$FG test --set grey=0.8", 1, "1 passed, 1 failed")
      folder:expect("$FG test --set size=3", 1, "50.0%  >  1.0%", "1 passed, 1 failed")
      folder:expect("$FG test --set size=0", 1, "100.0%", "0 passed")
      folder:expect("$FG test --size 32x32", 1, "the run is 32x32, and the reference 64x64")
      assert.equal(folder:read "refs/dot.png", folder:read "refs/dot.expected.png")
      folder:expect(
        "head -c 60 refs/dot.expected.png > refs/dot.png; $FG test",
        2,
        "cannot read refs/dot.png"
      )
    end
  )

  it("leaves its evidence under --out, with every report", function()
    local folder <close> = support.with_test(SPARSE)
    folder:expect("$FG test --update-images && $FG test --set size=0 --out 'last night'", 1)
    local test = folder:json("last night/results.json").tests[1]
    for _, image in ipairs {
      test.runs[1].image,
      test.checks[1].images.actual,
      test.checks[1].images.expected,
      test.checks[1].images.difference,
    } do
      assert.matches("^\137PNG", folder:read("last night/" .. image))
    end
    local attached = "[[ATTACHMENT|%slast night/" .. test.checks[1].images.difference .. "]]"
    assert.matches(attached:format "", folder:read "last night/junit.xml", 1, true)
    folder:expect("CI_PROJECT_DIR=${PWD%/*} $FG report last*/results.json --junit all.xml", 1)
    assert.matches(
      attached:format(folder.path:match "[^/]*$" .. "/"),
      folder:read "all.xml",
      1,
      true
    )
    assert.matches("^/9j/", test.checks[1].pictures.difference.base64)
    folder:expect(
      "ls 'last night' refs",
      0,
      "junit.xml",
      "report.html",
      "summary.md",
      "trace.json",
      "refs:\ndot.png\n"
    )
  end)
end)
