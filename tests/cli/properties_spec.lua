-- What must hold for any suite, on seeded random ones.

local support = require "tests.cli.support"

local SUITE = [[
math.randomseed(%d)
local pieces = { "a", "b c", "/", "*", "\\", '"', "é", "\n", "\1", "%%s", "1e5", "=", "日本" }
local function word() return pieces[math.random(#pieces)] .. pieces[math.random(#pieces)] end
local function tree(depth)
  local node = { name = word(), every = math.random(2), draws = math.random(0, 2) }
  for at = 1, math.random(0, 3 - depth) do node[at] = tree(depth + 1) end
  return node
end
local function enter(node, s, index)
  if index %% node.every ~= 0 then return end
  local _ <close> = fg.section(node.name)
  for _ = 1, node.draws do paint(s) end
  for _, child in ipairs(node) do enter(child, s, index) end
end
for number = 1, 9 do
  local root, most, figure, fate = tree(0), math.random(0, 12), math.random() * 10 ^ math.random(-9, 12), math.random(6)
  local params = { label = word(), list = { 1, 2.5, word() }, empty = {}, big = math.random(1 << 62) }
  fg.test(word() .. number, function()
    local scene = fg.scene { params = params, setup = tiny.setup, frame = function(s, f) enter(root, s, f.index) end }
    fg.run(scene, quick):budget { frame = { draw_calls = most } }
    fg.record("figure", figure, { unit = params.label })
    if fate == 1 then fg.skip(params.label) end
    assert(fate ~= 2, params.label)
  end)
end
]]

--- All that does not depend on a clock.
local function essence(document)
  local tests = {}
  for number, test in ipairs(document.tests) do
    local sections = {}
    for at, section in ipairs(test.runs[1].sections) do
      sections[at] =
        { section.path, section.frames, section.metrics.draw_calls, section.metrics.entries }
    end
    tests[number] = {
      test.name,
      test.status,
      test.stop,
      test.checks,
      test.records,
      test.runs[1].params,
      sections,
    }
  end
  return tests
end

for seed = 1, 3 do
  describe("random suite " .. seed, function()
    it("survives JSON and the store unchanged, and its merged shards equal one run", function()
      local folder <close> = support.with_test(SUITE:format(seed))
      folder:expect("$FG test --json whole.json --record runs.db", 1)
      folder:expect("$FG report whole.json --json again.json", 1)
      folder:expect("$FG report runs.db --json stored.json", 1)
      local whole = folder:json "whole.json"
      assert.equal(9, #whole.tests)
      for _, file in ipairs { "again.json", "stored.json" } do
        local read = folder:json(file)
        assert.same({ whole.invocations, whole.tests }, { read.invocations, read.tests })
      end

      local count = seed + 1
      for shard = 1, count do
        -- Its status depends on which tests it gets.
        local file = ("shard%d.json"):format(shard)
        local output = folder:shell(("$FG test --shard %d/%d --json %s"):format(shard, count, file))
        assert(folder:read(file), output)
      end
      folder:expect("$FG report $(ls -r shard*.json) --json merged.json", 1)
      assert.same(essence(whole), essence(folder:json "merged.json"))
    end)
  end)
end
