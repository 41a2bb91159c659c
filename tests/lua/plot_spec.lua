local plot = require "framegate.output.store.plot"

describe("a plot", function()
  it("puts each point at its height, and marks a step", function()
    assert.same({
      "3.00 ms ┤        ●",
      "        │        ┊",
      "        │        ┊",
      "        │        ┊",
      "        │     ●  ┊",
      "        │        ┊",
      "        │        ┊",
      "        │        ┊",
      "1.00 ms ┤  ●     ┊",
      "        └────────▲",
    }, plot.render({ 1, 2, 3 }, { { at = 3, before = 2, after = 3 } }, "ms", 80))
  end)

  it("keeps every point within a narrow terminal", function()
    local values, dots = {}, 0
    for at = 1, 100 do
      values[at] = at % 7
    end
    for _, line in ipairs(plot.render(values, {}, "ms", 40)) do
      assert.is_true(utf8.len(line) <= 40)
      local _, in_line = line:gsub("●", "")
      dots = dots + in_line
    end
    assert.equal(100, dots)
  end)

  it("draws zeros as one line", function()
    assert.same(
      { "0 ┤  ●  ●", "  └──────" },
      plot.render({ 0, 0 }, {}, "count", 80)
    )
  end)
end)
