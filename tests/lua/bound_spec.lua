-- What bounds a section, on made-up savings.

local bound = require "framegate.analysis.explain.bound"
local tables = require "framegate.util.tables"

local FACTS = {
  gpu = 2,
  error_ms = 0.002,
  draws = 10,
  in_draws_ms = 2,
  draw_api_ms = 0.01,
  transfer_ms = 0,
  dispatches = 0,
  triangles = 20,
  fragments = 1e6,
  pixels = 1e6,
  software = false,
}

local function share(percent, spread)
  spread = spread or 1
  return { value = percent / 100, low = (percent - spread) / 100, high = (percent + spread) / 100 }
end

--- The savings in percent, from the experiment that removes least. `false` is one that is lacking.
local function evidence(tiny, flat, one_pixel, skip)
  local found = {}
  for kind, saved in pairs {
    tiny_textures = tiny,
    flat_shader = flat,
    one_pixel = one_pixel,
    skip = skip,
  } do
    found[kind] = saved and { saved = share(saved), cpu_saved = share(0) }
      or { flaw = "cannot be done" }
  end
  return found
end

local function decide(found, facts)
  return bound.decide(tables.merge(FACTS, facts or {}), found)
end

local function cannot_tell(why, found, facts)
  local decided = decide(found, facts)
  assert.is_nil(decided.bound, decided.reason)
  assert.matches(why, decided.reason, 1, true)
  return decided
end

local FEW_LARGE = { draws = 4, triangles = 4e6 }
local MANY_SMALL = { draws = 2000, triangles = 4000 }

describe("the bound", function()
  it("is the step that holds most of the time, and not the largest saving", function()
    assert.equal("textures", decide(evidence(70, 90, 98, 99)).bound)
    assert.equal("shading", decide(evidence(20, 90, 98, 99)).bound)
    assert.equal("fill", decide(evidence(5, 20, 98, 99)).bound)
    assert.equal("geometry", decide(evidence(0, 5, 10, 99), FEW_LARGE).bound)
    assert.equal("submission", decide(evidence(0, 5, 10, 99), MANY_SMALL).bound)
  end)

  it("has parts that add up to the section", function()
    local percents = tables.map(decide(evidence(20, 60, 90, 96)).parts, function(part)
      return math.floor(100 * part.value + 0.5)
    end)
    assert.same({ 20, 40, 30, 6, 4 }, percents)
  end)

  it("is not named when the time is spread over several", function()
    assert.is_nil(
      cannot_tell("the largest is shading, with 43% to 47%", evidence(40, 85, 98, 99)).noisy
    )
  end)

  it("asks for more rounds of the experiments whose noise leaves it open", function()
    local found = evidence(0, 70, 98, 99)
    found.flat_shader.saved = share(70, 25)
    assert.same({ "flat_shader" }, cannot_tell("--compare-time", found).noisy)
  end)

  it("takes no vertex work that a flat shader drops for shading", function()
    assert.equal("geometry", decide(evidence(0, 80, 10, 99), FEW_LARGE).bound)
  end)

  it("takes no saving of no_blend for fill", function()
    local found = evidence(0, 90, 98, 99)
    found.no_blend = { saved = share(95) }
    assert.equal("shading", decide(found).bound)
  end)

  it("names what a lacking or flawed experiment would have separated", function()
    cannot_tell(
      "90% is textures, shading or fill, and tiny_textures and flat_shader cannot",
      evidence(false, false, 90, 99)
    )
    assert.equal("geometry", decide(evidence(false, false, 10, 99), FEW_LARGE).bound)
    local found = evidence(80, 90, 98, 99)
    found.tiny_textures.flaw = "changes the section's own fragments by -90%"
    cannot_tell("textures or shading, and tiny_textures changes", found)
  end)

  it("is not textures if a shader may just do less with other values", function()
    cannot_tell("march may branch on", evidence(70, 90, 98, 99), { branching_shader = "march" })
  end)

  it("takes no compute for geometry", function()
    cannot_tell("99% is compute", evidence(0, 0, 0, 99), { draws = 0, dispatches = 1 })
    cannot_tell(
      "its dispatches",
      evidence(0, 0, 5, 99),
      tables.merge(FEW_LARGE, { dispatches = 1 })
    )
    assert.equal("textures", decide(evidence(80, 0, 0, 99), { draws = 0, dispatches = 1 }).bound)
  end)

  it("leaves geometry and submission open unless the draws' size is plain", function()
    local found = evidence(0, 0, 5, 99)
    cannot_tell("may be geometry or submission", found, { draws = 500, triangles = 500000 })
    cannot_tell("may be geometry or submission", found, { draws = 2, triangles = 4 })
    cannot_tell("not counted", found, { draws = 2000, triangles = 0 })
    assert.equal("geometry", decide(found, { draws = 1, triangles = 0, vertices = 1e6 }).bound)
  end)

  it(
    "is submission when the calls outlast the GPU's work, but not on a software renderer",
    function()
      local found = evidence(0, 90, 98, 99)
      found.skip.cpu_saved = share(300)
      assert.equal("submission", decide(found, MANY_SMALL).bound)
      assert.equal("shading", decide(found, tables.merge(MANY_SMALL, { software = true })).bound)
      found.one_pixel.cpu_saved = share(290) -- the driver was waiting for pixels
      assert.equal("shading", decide(found, MANY_SMALL).bound)
    end
  )

  it("takes no upload or resolve for geometry or submission", function()
    local found = evidence(0, 5, 10, 99)
    for _, facts in ipairs { FEW_LARGE, MANY_SMALL } do
      cannot_tell("may be uploads", found, tables.merge(facts, { in_draws_ms = 0.6 }))
      cannot_tell("ms in uploads", found, tables.merge(facts, { transfer_ms = 1.5 }))
    end
    found.skip.cpu_saved = share(300)
    cannot_tell("ms in uploads", found, tables.merge(MANY_SMALL, { transfer_ms = 5.5 }))
    found = evidence(0, 5, 10, 99)
    found.skip.calls, found.one_pixel.calls = 8, 8 -- so it removed nothing but draws
    assert.equal("geometry", decide(found, tables.merge(FEW_LARGE, { in_draws_ms = 0.6 })).bound)
  end)

  it("names the uploads that hold a section with one small draw", function()
    local facts = { draws = 1, triangles = 1, in_draws_ms = 0, transfer_ms = 1.8 }
    local decided = cannot_tell("spends 1.80 ms in uploads", evidence(0, 0, 0, 90), facts)
    local named = bound.name_causes(decided.parts[4].causes, tables.merge(FACTS, facts))
    assert.equal("geometry, submission or transfers", named)
  end)

  it("says when the fill is that of clears or blits", function()
    local function reason(facts)
      local decided = decide(evidence(0, 1, 95, 99), facts)
      assert.equal("fill", decided.bound)
      return decided.reason
    end
    assert.matches("clears or blits: the draws alone take 0.10 ms", reason { in_draws_ms = 0.1 })
    assert.matches("clears or blits: the draws have 3%% ", reason { in_draws_fragments = 3e4 })
    assert.not_matches("clears", reason { in_draws_fragments = 1e6 })
    assert.not_matches("clears", reason { in_draws_ms = 0.1, lacks_draws = true })
    assert.not_matches("clears", reason { in_draws_ms = 0.1, keeps_clears = true })
  end)

  it("is not fill if swapping the shaders cost what a flat shader saved", function()
    local found = evidence(0, 20, 95, 99)
    found.flat_shader.cpu_saved = share(-60)
    cannot_tell("the cost of swapping", found)
    found.flat_shader.cpu_saved = share(-5)
    assert.equal("fill", decide(found).bound)
  end)

  it("takes no set-up of small triangles for fill", function()
    cannot_tell("small triangles", evidence(0, 5, 90, 99), { triangles = 500000 })
    cannot_tell("small triangles", evidence(0, 5, 90, 99), { triangles = 40000, overdrawn = 3e5 })
  end)

  it("is not named from what skip leaves, or from savings that cannot be", function()
    cannot_tell("80% stays with skip", evidence(0, 5, 15, 20))
    cannot_tell("tiny_textures saves more than skip", evidence(80, 20, 20, 30))
    cannot_tell("tiny_textures makes it 200% slower", evidence(-200, 90, 98, 99))
  end)

  it("allows for the timer's error", function()
    cannot_tell("too short for the timer's error", evidence(0, 90, 98, 99), { error_ms = 0.6 })
    cannot_tell(
      "no part surely",
      evidence(0, 0, 35, 99),
      tables.merge(MANY_SMALL, { error_ms = 0.4 })
    )
    cannot_tell("hidden behind", evidence(0, 90, 98, 99), { hidden = true })
    cannot_tell("no draws", {}, { draws = 0 })
  end)
end)
