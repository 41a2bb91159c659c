-- The engine of docs/walkthrough.md, from the red check to its shader line.

local cli = require "tests.cli.support"

-- With many more waves than the page has, so that no noise can hide them.
local COMMAND = [[export XDG_CACHE_HOME=$PWD/cache
%s lake && cd lake && sed -i 's/WAVES = 24/WAVES = 90/' shaders/water.frag && make &&
$FG test perf --against main --build make --frames 3 --warmup 1 --timer serial \
  --max-regression 100%% --min-delta 1ms --json ../r.json]]

describe("a regression in a compiled engine", function()
  it("is followed to its draw, and to the line of a file that only the engine opens", function()
    local folder <close> = cli.folder()
    local script = cli.quote(cli.root .. "/tests/programs/lake/make_history.sh")
    folder:expect(
      COMMAND:format(script),
      1,
      "at shaders/water.frag:5",
      "+    5  const int WAVES = 90;"
    )
    local found = folder:json("r.json").tests[1].comparisons[1].draws
    assert.same({ "frame/opaque" }, found.sections)
    assert.equal(1, #found.changes)
    local change = found.changes[1]
    assert.same({ "grew", "draw 13", "water" }, { change.change, change.name, change.shader })
    assert.equal(1, #found.shaders) -- the sky's has changed too, outside the section
  end)
end)
