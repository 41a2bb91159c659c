local draws = require "framegate.results.draws"

local function call(fields)
  local made = { section = "frame/a", kind = "draw", shader = "s", gpu = 1, triangles = 2 }
  for name, value in pairs(fields or {}) do
    made[name] = value
  end
  return made
end

describe("the table of draws", function()
  it("follows a call by its label, and is not moved by one slow frame", function()
    local frames = {}
    for number = 1, 5 do
      frames[number] = { call { label = "rock", gpu = number == 2 and 50 or 3 }, call() }
    end
    table.insert(frames[3], 1, call { label = "rare", gpu = 10 })
    local rows = draws.from_frames(frames, {}).rows
    assert.same({ "rare", 10, 0.2 }, { rows[1].label, rows[1].gpu, rows[1].share })
    assert.same({ "rock", 3, { 3, 50, 3, 3, 3 } }, { rows[2].label, rows[2].gpu, rows[2].samples })
    assert.equal("draw 2", draws.title(rows[3]))
    assert.is_nil(rows[3].fragments)
    assert.equal(6, draws.sum(rows))
  end)

  it("groups a crowded section by label, or else by shader, and leaves the others", function()
    local calls = { call { section = "frame/few" }, call { section = "frame/few" } }
    for number = 1, 1500 do
      table.insert(calls, call { label = number % 3 == 0 and "tree" or "grass" })
      table.insert(calls, call { section = "frame/b", label = "unit " .. number })
    end
    local found = draws.from_frames({ calls, calls }, {})
    local titles = {}
    for at, row in ipairs(found.rows) do
      titles[at] = draws.title(row)
    end
    assert.same(
      { "1500 draws", "grass (1000 draws)", "tree (500 draws)", "draw 1", "draw 2" },
      titles
    )
    assert.same({ 1000, 2000 }, { found.rows[2].gpu, found.rows[2].triangles })
    assert.equal(2, #draws.within(found, "few"))
  end)

  it("has no sum when a call has no time", function()
    local untimed = call()
    untimed.gpu = nil
    assert.is_nil(draws.sum(draws.from_frames({ { call(), untimed } }, {}).rows))
  end)
end)
