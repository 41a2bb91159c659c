-- Which draws are named after a regression, on made-up rounds with seeded noise.

package.loaded["framegate.native"] = {} -- the wording needs nothing of it

local draw_changes = require "framegate.analysis.compare.draw_changes"
local draws = require "framegate.results.draws"
local guilty_sections = require "framegate.analysis.compare.guilty_sections"
local report = require "framegate.output.report.draw_changes"
local tables = require "framegate.util.tables"

local function calls(count, fields)
  local list = {}
  for at = 1, count do
    list[at] = tables.merge({ gpu = 1 }, fields or {})
  end
  return list
end

--- Each process has a bias, each draw its own noise, and some of either are far off.
local function timed(list, texts)
  local bias = math.random() < 0.1 and 2 or 1 + 0.1 * math.random()
  local frame, shaders = {}, {}
  for at, call in ipairs(list) do
    local noise = math.random() < 0.03 and 4 or 1 + 0.2 * math.random()
    local defaults = { section = "frame/opaque", kind = "draw", shader = "lit", triangles = 2 }
    frame[at] = tables.merge(defaults, call, { gpu = call.gpu * bias * noise })
    local name = frame[at].shader
    shaders[name] = { stages = { fragment = (texts or {})[name] or name } }
  end
  return draws.from_frames({ frame }, shaders)
end

--- Gives what is named once the search has settled, and its figures. A side may be a function.
local function search(base, new, growth, texts)
  local rounds = {}
  local findings
  repeat
    table.insert(rounds, {
      base = timed(type(base) == "function" and base() or base),
      new = timed(type(new) == "function" and new() or new, texts),
    })
    findings = draw_changes.find(rounds, growth)
  until findings.is_settled or #rounds == 60
  local named = tables.map(findings.figures.changes, function(change)
    return change.change .. " " .. change.name
  end)
  return table.concat(named, ", "), findings.figures
end

before_each(function()
  math.randomseed(18)
end)

describe("the draws behind a regression", function()
  it("are the one that doubled, among many that look the same", function()
    local new = calls(60)
    new[37].gpu = 2
    local named, figures = search(calls(60), new, 1)
    assert.equal("grew draw 37", named)
    assert.is_true(figures.changes[1].interval[1] > 2)
    assert.near(1.2, figures.explained, 0.3)
  end)

  it("are none on noise alone, however small the growth", function()
    for _ = 1, 10 do
      assert.equal("", (search(calls(12), calls(12), 0.01)))
    end
  end)

  it("are not those that come and go by chance", function()
    local function side()
      return calls(math.random(3, 6))
    end
    for _ = 1, 10 do
      assert.equal("", (search(side, side, 1)))
    end
  end)

  it("are the one that was put in, and not those that it shifted", function()
    local base = tables.map({ 1, 9, 1, 9, 1, 9 }, function(ms)
      return { gpu = ms }
    end)
    local new = tables.merge(base)
    table.insert(new, 2, { gpu = 30 })
    assert.equal("added draw 2", (search(base, new, 30)))
    assert.equal("gone draw 2", (search(new, base)))
  end)

  it("are not those that were sorted into another order", function()
    local a, b = { gpu = 1, triangles = 10 }, { gpu = 9, triangles = 90 }
    local c, d = { gpu = 1, label = "c" }, { gpu = 9, label = "d" }
    assert.equal("", (search({ a, b, c, d }, { d, c, b, a }, 1)))
  end)

  it("are a shader's together, if each gained a little", function()
    local base, new = calls(30), calls(30, { gpu = 1.5 })
    tables.append(base, calls(5, { shader = "sky" }))
    tables.append(new, calls(5, { shader = "sky" }))
    local named, figures = search(base, new, 15)
    assert.equal("grew 30 draws", named)
    assert.equal("lit", figures.changes[1].shader)
  end)

  it("follow a shader by its text when a new one takes its number", function()
    local base = { { gpu = 1, shader = "1" }, { gpu = 5, shader = "2" } }
    local new = { { gpu = 9, shader = "1" }, { gpu = 1, shader = "2" }, { gpu = 5, shader = "3" } }
    assert.equal(
      "added draw 1",
      (search(base, new, 9, { ["1"] = "new", ["2"] = "1", ["3"] = "2" }))
    )
  end)

  it("follow a shader that was edited when a new one takes its number", function()
    local function text(body)
      return "in vec2 uv;\nout vec4 c;\nvoid main() {\n" .. body .. "\n}"
    end
    local function side(gpus, bodies)
      local frame, shaders = {}, {}
      for at, gpu in ipairs(gpus) do
        local name = "shader " .. at
        frame[at] = { section = "frame", kind = "draw", shader = name, gpu = gpu, triangles = 2 }
        shaders[name] = { stages = { fragment = text(bodies[at]) } }
      end
      return draws.from_frames({ frame }, shaders)
    end
    local round = {
      base = side({ 1, 1 }, { "float n = 6;\nc = waves(n);", "c = sky();" }),
      new = side({ 1, 4, 1 }, { "c = fog();", "float n = 24;\nc = waves(n);", "c = sky();" }),
    }
    local shaders = tables.map(draw_changes.find({ round }, 4).paired, function(pair)
      return (pair.base and pair.base.row.shader or "none") .. " to " .. pair.new.row.shader
    end)
    assert.same({ "none to shader 1", "shader 1 to shader 2", "shader 2 to shader 3" }, shaders)
  end)

  it("go by their place if their label is only their debug group's", function()
    local new = calls(3, { label = "opaque" })
    new[3].gpu = 5
    assert.equal("grew draw 3", (search(calls(3, { label = "opaque" }), new, 4)))
  end)

  it("say whether their shader is unchanged", function()
    local function same_shader(texts)
      return select(2, search(calls(1), calls(1, { gpu = 3 }), 2, texts)).changes[1].same_shader
    end
    assert.is_true(same_shader {})
    assert.is_nil(same_shader { lit = "edited" })
  end)

  it("are groups on both sides, if one side has too many for a row each", function()
    local named, figures = search(calls(draws.MOST_ROWS), calls(draws.MOST_ROWS + 1))
    assert.equal("changed 1001 draws", named)
    assert.same({ metric = "calls", base = 1000, new = 1001 }, figures.changes[1].counts[1])
  end)
end)

describe("the frame to time", function()
  local function find(news, growth)
    local all = {}
    function all.series()
      return {
        rounds = tables.map(news, function(new)
          return { base = { 1, 1, 1, 1 }, new = new }
        end),
      }
    end
    function all.estimate()
      return { base = 1, new = 1 + growth }
    end
    local guilty = guilty_sections.find(
      {},
      { { path = "frame", metric = "gpu", status = "failed" } },
      all
    )
    return { guilty.is_throughout, guilty.frame, guilty.growth }
  end

  it("is the one that is slower in every round, and not one that noise hit in most", function()
    assert.same({ false, 3, 4 }, find({ { 1, 1, 5, 1 }, { 9, 1, 5, 1 } }, 1))
    local noisy, calm = { 1.25, 1.25, 1.25, 9 }, { 1.25, 1.25, 1.25, 1.25 }
    assert.same({ true, 2, 0.25 }, find({ noisy, noisy, calm }, 0.25))
  end)
end)

describe("their report", function()
  local function lines(found)
    local defaults = { sections = { "frame/opaque" }, rounds = 9, changes = {}, shaders = {} }
    return table.concat(report.lines { draws = tables.merge(defaults, found) }, "\n")
  end

  it("says when no draw explains the growth", function()
    local shown = lines { growth = 2, base = 5, new = 5.1 }
    assert.matches(
      "no draw explains the added 2.00 ms; all the draws together went from 5.00",
      shown
    )
    assert.matches("clears, blits", shown)
    assert.not_matches("clears", lines { growth = 2, base = 5, new = 7 })
  end)

  it(
    "does not deny a draw that it lists, and says where to look if its shader is the same",
    function()
      local grew = { change = "grew", name = "lake", section = "s", shader = "water", counts = {} }
      local shown = lines { growth = 5, explained = 1.5, changes = { grew } }
      assert.matches("this adds only 1.50 ms, where the comparison found 5.00 ms", shown)
      assert.not_matches("uniforms", shown)
      grew.same_shader = true
      assert.matches("of lake is unchanged; look at uniforms", lines { changes = { grew } })
    end
  )

  it("does not say shader twice", function()
    local shown = lines { shaders = { { shader = "shader 4", stage = "fragment" } } }
    assert.matches("\n  shader 4 differs", shown)
  end)

  it("numbers each side's lines", function()
    local diff = "@@ -7,3 +9,3 @@\n a\n--b\n++c\n d"
    assert.same(
      { "@@ -7,3 +9,3 @@", "     9  a", "-    8  -b", "+   10  +c", "    11  d" },
      report.diff_lines { diff = diff }
    )
  end)

  it("gives a CI service no command", function()
    local diff =
      "@@ -1,2 +1,2 @@\n ::error::x\n+##[error] ##vso[task] [[ATTACHMENT|x]] \27[0m\r::a::"
    local shown = lines {
      changes = {
        { change = "added", name = "::b::", section = "s", shader = "##[c]", counts = {} },
      },
      shaders = { { shader = "\n::d::", stage = "fragment", diff = diff } },
    }
    for _, command in ipairs { "\n%s*::", "##%a*%[", "%[%[ATT", "[\27\r]" } do
      assert.is_nil(shown:find(command), shown)
    end
  end)
end)
