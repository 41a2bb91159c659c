-- Errors ask the host for the script's line.
package.loaded["framegate.native"] = { breadcrumbs = { place = function() end } }

local budget_file = require "framegate.analysis.budget.file"
local margins = require "framegate.analysis.budget.margins"

local function section(key, median, draws)
  return { key = key, values = { median = median, draw_calls = draws }, floor = 0.002, unseen = 0 }
end

--- Rounds of a frame alone, with these medians.
local function frames(...)
  local rounds = {}
  for at, median in ipairs { ... } do
    rounds[at] = { section("frame", median, 3) }
  end
  return rounds
end

local function update(bytes, rounds)
  local root = budget_file.parse("b.lua", bytes)
  local changed, noise = margins.update(root, "gpu", "run", rounds)
  return budget_file.render(root, bytes), changed, noise
end

local function file_with(lines)
  return ('return {\n  ["gpu"] = {\n    ["run"] = {\n%s\n    },\n  },\n}\n'):format(lines)
end

describe("budget files", function()
  it("get margins from the rounds' range, and at least 10%", function()
    assert.matches(
      '{ median = "2.3ms", draw_calls = 3 }',
      (update("", frames(2.05, 2.05))),
      1,
      true
    )
    assert.matches('median = "4.2ms"', (update("", frames(2, 2.71))), 1, true)
  end)

  it("come with a warning when noise makes a limit wide", function()
    assert.is_nil(select(3, update("", frames(2, 2, 2.3))))
    assert.equal(
      "frame took from 2.00 ms to 2.71 ms in the rounds, so its limit of 4.20 ms lets +110% through",
      select(3, update("", frames(2, 2, 2.71)))
    )
    assert.is_nil(select(3, update(file_with 'frame = "2.8ms"', frames(2, 2, 2.71))))
  end)

  it("change only when a limit is too tight or too wide", function()
    local first = update("", frames(2.05, 2.05))
    assert.same({ first, 0 }, { update(first, frames(1.9, 2, 2.25)) })
    assert.same({ first, 0 }, { update(first, frames(1.5, 1.5)) })
    assert.matches('"2.5ms"', (update(first, frames(2.25, 2.25))), 1, true)
    assert.matches('"0.99ms"', (update(first, frames(0.895, 0.895))), 1, true)
  end)

  it("have one order, whichever the sections ran in", function()
    local a, b, c = section("l 10", 1), section("l 2", 1), section("l 2/x", 1)
    local written = update("", { { section("frame", 4), a, b, c } })
    assert.equal(written, (update("", { { section("frame", 4), b, c, a } })))
    assert.matches('"frame".*"l 2".*"l 2/x".*"l 10"', written)
  end)

  it("keep what people added, and how they saved it", function()
    local typed = file_with [[
      -- why
      frame = { cpu = '2 ms', median = 1 }, -- note
      gone = 1,
      hud = false,
      ["tile *"] = "9ms",]]
    local expected = typed
      :gsub("frame = %b{}", [[["frame"] = { cpu = '2 ms', median = "2.3ms", draw_calls = 3 }]])
      :gsub("      gone = 1,\n", "")
    local rounds = { { section("frame", 2.05, 3), section("hud", 1), section("tile 7", 1) } }
    local function from_windows(source)
      return "\xEF\xBB\xBF" .. source:gsub("\n", "\r\n")
    end
    assert.same({ expected, 2 }, { update(typed, rounds) })
    assert.equal(from_windows(expected), (update(from_windows(typed), rounds)))
  end)

  it("allow for sections and counts that vary, and for what the timer cannot see", function()
    local hidden, short = section("hidden", 0.001, 1), section("short", 0.001)
    hidden.hidden, short.unseen = true, 0.0105
    local written = update("", {
      { section("frame", 1, 100), section("rare", 0.5), hidden, short },
      { section("frame", 1, 111), hidden, short },
    })
    assert.matches("draw_calls = 140 }", written, 1, true)
    assert.matches('%["rare"%] = { median = "[%d.]+ms", optional = true }', written)
    assert.matches('["hidden"] = { draw_calls = 1 }', written, 1, true)
    assert.matches('["short"] = { median = "0.014ms" }', written, 1, true)
  end)

  it("name a device without its versions", function()
    for renderer, name in pairs {
      ["llvmpipe (LLVM 15.0.6, 256 bits)"] = "llvmpipe",
      ["zink (llvmpipe (LLVM 15.0.6, 256 bits))"] = "zink (llvmpipe)",
      ["AMD Radeon Graphics (renoir, LLVM 15.0.6, DRM 3.49, 6.1.0-13-amd64)"] = "AMD Radeon Graphics (renoir)",
      ["Mesa Intel(R) UHD Graphics 620 (KBL GT2)"] = "Mesa Intel(R) UHD Graphics 620 (KBL GT2)",
    } do
      assert.equal(name, budget_file.device_name(renderer))
    end
    local root = budget_file.parse("b.lua", 'return { ["RTX 4070"] = {} }')
    assert.truthy(budget_file.find_device(root, "rtx 4070"))
    assert.is_nil(budget_file.find_device(root, "RTX 4070 Ti"))
  end)

  it("are data, and a mistake has its line", function()
    for line, message in pairs {
      ['frame = os.execute "x"'] = "holds only data",
      ['frame = ("1"):rep(9)'] = "holds only data",
      ["frame = 1 hud = 2"] = "expected `,` or `}`",
      ["frame = 1, frame = 2"] = '"frame" is also on line 4',
      ["<<<<<<< HEAD"] = "merge conflict",
      ['frame = "4ms'] = "never closed",
      ['frame = "4 parsecs"'] = "unknown unit",
      ["frame = { medain = 1 }"] = 'did you mean "median"',
      ["frame = {}"] = "would check nothing",
      ["hud = { memory = 1 }"] = '"frame" alone',
    } do
      local parsed, problem = pcall(budget_file.parse, "b.lua", file_with(line))
      assert.is_false(parsed, line)
      assert.matches("^b.lua:4: ", problem)
      assert.matches(message, problem, 1, true)
    end
  end)
end)
