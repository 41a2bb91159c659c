-- The search of `framegate bisect`, on made-up histories whose costs are known.

local searches = require "framegate.supervisor.bisect.search"

local LIMIT, LAST = 1.03, 32

--- Commits are the numbers 0 to LAST. `instead(old, new)` may give another status than the true one,
--- and `follow_ups` has those of each commit.
local function search_for(cost, instead, follow_ups)
  local count = 0
  local function compare(old, new)
    count = count + 1
    local status = cost(new) / cost(old) > LIMIT and "regressed" or "within"
    return instead and instead(old, new) or status
  end
  local history = {
    line = function(_, old, new)
      local line = {}
      for commit = old, new do
        table.insert(line, commit)
      end
      return line
    end,
    parents = function(_, commit)
      return { commit - 1 }
    end,
    follow_ups = function(_, finding)
      return (follow_ups or {})[finding.commit] or {}
    end,
  }
  local function nothing() end
  local steps =
    { compare = compare, confirm = compare, narrowed = nothing, is_interrupted = nothing }
  steps.checking = nothing
  local search = searches.new(history, steps)
  return search:run(0, LAST), search, count
end

local function step_at(guilty)
  return function(commit)
    return commit >= guilty and 1.1 or 1
  end
end

local function always(status, commit)
  return function(old, new)
    return (old == commit or new == commit) and status
  end
end

describe("the search of bisect", function()
  it("finds each commit among 32 in six comparisons", function()
    for guilty = 1, LAST do
      local finding, _, count = search_for(step_at(guilty))
      assert.same({ { commit = guilty, parent = guilty - 1 }, 6 }, { finding, count })
    end
  end)

  it("names the right commit or a range with it, whichever has no verdict", function()
    for _, status in ipairs { "unusable", "inconclusive" } do
      for guilty = 1, LAST do
        for other = 1, LAST - 1 do
          local finding = search_for(step_at(guilty), always(status, other))
          if other == guilty or other == guilty - 1 then
            assert.same({ left = { old = other - 1, new = other + 1 } }, finding)
          else
            assert.equal(guilty, finding.commit)
          end
        end
      end
    end
  end)

  it("gives the whole range back if every comparison is inconclusive", function()
    local finding, _, count = search_for(step_at(9), function()
      return "inconclusive"
    end)
    assert.same({ { left = { old = 0, new = LAST } }, 6 }, { finding, count })
  end)

  it("names no wrong commit after one wrong verdict", function()
    for guilty = 1, LAST do
      for wrong_at = 1, 6 do
        local number = 0
        local finding = search_for(step_at(guilty), function(old, new)
          number = number + 1
          return number == wrong_at and (old < guilty and new >= guilty and "within" or "regressed")
        end)
        assert.equal(guilty, finding.commit or guilty)
      end
    end
  end)

  it("passes over a regression that was undone, wherever the lasting one came", function()
    local function temporary(commit)
      return commit >= 5 and commit < 20 and 1.2 or 1
    end
    for guilty = 1, LAST do
      if guilty ~= 5 and guilty ~= 20 then
        local finding = search_for(function(commit)
          return temporary(commit) * step_at(guilty)(commit)
        end, nil, { [5] = { { commit = 20, is_revert = guilty < 20 } } })
        assert.equal(guilty, finding.commit)
      end
    end
  end)

  it("keeps a commit that was only partly mended, or whose revert changed nothing", function()
    local finding, search = search_for(function(commit)
      return step_at(5)(commit) * (commit >= 5 and commit < 20 and 1.2 or 1)
    end, nil, { [5] = { { commit = 9, is_revert = true }, { commit = 20 } } })
    assert.same({ 5, {} }, { finding.commit, search.undone })
  end)

  it("blames no commit for growth that is spread, and still finds a step after it", function()
    local finding, search = search_for(function(commit)
      return 1.01 ^ commit
    end)
    assert.same({ {}, { { old = 0, new = LAST } } }, { finding, search.spread })
    finding, search = search_for(function(commit)
      return 1.01 ^ math.min(commit, 8) * step_at(25)(commit)
    end)
    assert.same({ 25, { { old = 0, new = 16 } } }, { finding.commit, search.spread })
  end)
end)
