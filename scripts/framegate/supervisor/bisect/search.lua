-- Narrows a range that regressed down to one commit. It measures nothing itself.
--
-- Each step compares the middle of a range with its start, so the last is a commit against its
-- parent. A range that regressed, although each of its parts is within the limit, is spread growth.

local search = {}

-- Each may take all of --compare-time, and a machine that gives so many will give more.
local MOST_INCONCLUSIVE = 3
-- Each costs a build, and a busy file changes in hundreds of commits.
local MOST_FOLLOW_UPS = 3

---@alias StepStatus "regressed"|"within"|"inconclusive"|"unusable"

---@class Range
---@field old string
---@field new string

---@class SearchSteps
---@field compare fun(old: string, new: string): StepStatus "unusable" if either does not build or run
---@field confirm fun(parent: string, commit: string): StepStatus the same, measured afresh
---@field checking fun(commit: string, later: string) whether the later one undid it
---@field narrowed fun(old: string, new: string) the range that is now being searched
---@field is_interrupted fun(): any

---@class Finding With neither `commit` nor `left`, no single commit is over the limit.
---@field commit string? it regressed against its parent
---@field parent string?
---@field merge string? that brought the commit in
---@field left Range? that could not be narrowed

---@class Search
---@field history History
---@field steps SearchSteps
---@field unusable table<string, true>
---@field undone { commit: string, by: string }[] that regressed, and do not explain the bad end
---@field spread Range[] that regressed, with no single commit over the limit
---@field unsettled Range[] that were inconclusive, and lie before one that regressed
local Search = {}
Search.__index = Search

---@param history History
---@param steps SearchSteps
---@return Search
function search.new(history, steps)
  local self =
    { history = history, steps = steps, unusable = {}, undone = {}, spread = {}, unsettled = {} }
  return setmetatable(self, Search)
end

---Commits that do not build come in rows, so after the middle and its neighbours it takes ever
---longer strides, before it tries the rest.
---@param low integer
---@param high integer
---@return integer[] all that lie between, in the order to try them
local function middles(low, high)
  local middle, order, seen = (low + high) // 2, {}, {}
  local function add(distance)
    for _, at in ipairs { middle + distance, middle - distance } do
      if at > low and at < high and not seen[at] then
        seen[at] = true
        table.insert(order, at)
      end
    end
  end
  local stride = 0
  while stride < high - low do
    add(stride)
    stride = math.max(1, 2 * stride)
  end
  for distance = 0, high - low do
    add(distance)
  end
  return order
end

---A merge that regressed is to blame itself only if the branches that it joins did not.
---@param parent string
---@param commit string that regressed against it
---@return Finding
function Search:look_into(parent, commit)
  for _, tip in ipairs(self.history:parents(commit)) do
    local fork = tip ~= parent and self.history:merge_base(parent, tip)
    if fork and fork ~= tip then
      local status = self.steps.compare(fork, tip)
      if status == "regressed" then
        local finding = self:search_range(fork, tip)
        finding.merge = commit
        return finding
      elseif status ~= "within" then
        return { left = { old = parent, new = commit } }
      end
    end
  end
  return { commit = commit, parent = parent }
end

---@param line string[]
---@param low integer
---@param high integer with nothing usable between the two
---@param has_regressed boolean? as measured already
---@return Finding
function Search:conclude(line, low, high, has_regressed)
  local old, new = line[low], line[high]
  local status
  if high == low + 1 then
    status = self.steps.confirm(old, new)
    if status == "regressed" then
      return self:look_into(old, new)
    end
  elseif not has_regressed then
    status = self.steps.compare(old, new)
  end
  if status == "within" and not has_regressed then
    return {}
  end
  return { left = { old = old, new = new } }
end

---Searches a range that was measured as regressed.
---@param line string[]
---@param low integer
---@param high integer
---@return Finding
function Search:explain(line, low, high)
  local known = #self.spread
  local finding = self:narrow(line, low, high, true)
  if not (finding.commit or finding.left) then
    self.spread = table.move(self.spread, 1, known, 1, {}) -- this range takes in its parts
    table.insert(self.spread, { old = line[low], new = line[high] })
  end
  return finding
end

---@param line string[]
---@param low integer
---@param middle integer
---@param high integer
---@return Finding? nil if the middle tells nothing
function Search:split(line, low, middle, high)
  local first = self.steps.compare(line[low], line[middle])
  if first == "unusable" then
    self.unusable[line[middle]] = true
    return nil
  elseif first == "within" then
    return self:narrow(line, middle, high)
  elseif first == "regressed" then
    local finding = self:explain(line, low, middle)
    if finding.commit or finding.left then
      return finding
    end
  end
  -- The first half has not settled it, so the second must speak for itself.
  local second = self.steps.compare(line[middle], line[high])
  if second == "regressed" then
    if first == "inconclusive" then
      table.insert(self.unsettled, { old = line[low], new = line[middle] })
    end
    return self:explain(line, middle, high)
  elseif first == "regressed" then
    return {}
  elseif second == "within" then
    return self:narrow(line, low, middle)
  end
end

---@param line string[]
---@param low integer
---@param high integer
---@param has_regressed boolean? as measured, and not only inferred
---@return Finding
function Search:narrow(line, low, high, has_regressed)
  local left, inconclusive = { left = { old = line[low], new = line[high] } }, 0
  for _, middle in ipairs(middles(low, high)) do
    if self.steps.is_interrupted() or inconclusive == MOST_INCONCLUSIVE then
      return left
    elseif not self.unusable[line[middle]] then
      self.steps.narrowed(line[low], line[high])
      local finding = self:split(line, low, middle, high)
      if finding then
        return finding
      elseif not self.unusable[line[middle]] then
        inconclusive = inconclusive + 1
      end
    end
  end
  if self.steps.is_interrupted() then
    return left
  end
  return self:conclude(line, low, high, has_regressed)
end

---@param old string
---@param new string that regressed against it
---@return Finding
function Search:search_range(old, new)
  local line = self.history:line(old, new)
  return self:explain(line, 1, #line)
end

---Git only says where to look. A commit is undone when a later one is measured to be faster.
---@param finding Finding that has a commit
---@param bad string
---@return string? by the commit that undid it
---@return Range[]? rest where the bad end's regression may lie instead
function Search:find_undoing(finding, bad)
  local commit, parent = assert(finding.commit), assert(finding.parent)
  local follow_ups = self.history:follow_ups(finding, bad)
  for at = 1, math.min(#follow_ups, MOST_FOLLOW_UPS) do
    if self.steps.is_interrupted() then
      return nil
    end
    local later = follow_ups[at].commit
    self.steps.checking(commit, later)
    self.steps.narrowed(parent, commit)
    if self.steps.compare(parent, later) == "within" then
      if self.steps.compare(later, commit) == "regressed" then
        return later, { { old = later, new = bad } }
      end
    elseif follow_ups[at].is_revert then -- another regression may have come in between
      local before = self.history:parents(later)[1]
      if self.steps.compare(later, before) == "regressed" then
        return later, { { old = commit, new = before }, { old = later, new = bad } }
      end
    end
  end
end

---@param ranges Range[] not yet compared
---@return Finding the first
function Search:search_rest(ranges)
  local left
  for _, range in ipairs(ranges) do
    local status = range.old == range.new and "within" or self.steps.compare(range.old, range.new)
    if status == "regressed" then
      local finding = self:search_range(range.old, range.new)
      if finding.commit or finding.left then
        return finding
      end
    elseif status ~= "within" then
      left = left or range
    end
  end
  return { left = left }
end

---@param good string
---@param bad string that regressed against it
---@return Finding
function Search:run(good, bad)
  local finding = self:search_range(good, bad)
  while finding.commit do
    local by, rest = self:find_undoing(finding, bad)
    if not rest then
      break
    end
    table.insert(self.undone, { commit = finding.commit, by = by })
    finding = self:search_rest(rest)
  end
  return finding
end

return search
