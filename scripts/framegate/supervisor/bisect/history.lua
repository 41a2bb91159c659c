-- What a bisection asks git: the ends of its range, and a line of commits between two.

local revision = require "framegate.supervisor.base.revision"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local history = {}

---@class History
---@field repository Repository
local History = {}
History.__index = History

---@param repository Repository
---@return History
function history.new(repository)
  return setmetatable({ repository = repository }, History)
end

---@param commit string
---@return string
function history.short(commit)
  return commit:sub(1, 10)
end

---@param commit string
---@return string line its short id and its subject
function History:title(commit)
  local subject = self.repository:ask("log", "-1", "--no-show-signature", "--format=%s", commit)
  return history.short(commit) .. " " .. text.line(subject or "")
end

---@param commit string
---@return string[]
function History:parents(commit)
  local parents = {}
  for id in (self.repository:ask("rev-parse", commit .. "^@") or ""):gmatch "%x+" do
    table.insert(parents, id)
  end
  return parents
end

---@param a string
---@param b string
---@return string?
function History:merge_base(a, b)
  return (self.repository:ask("merge-base", a, b))
end

---@param old string
---@param new string
---@return string[] commits all that `new` has and `old` lacks, oldest first
function History:between(old, new)
  local commits = {}
  local listing =
    self.repository:ask("rev-list", "--topo-order", "--reverse", new, "^" .. old, "--")
  for id in (listing or ""):gmatch "%x+" do
    table.insert(commits, id)
  end
  return commits
end

---A line of commits, each a parent of the next. It follows first parents where they lead to `old`.
---@param old string an ancestor of `new`
---@param new string
---@return string[] commits from `old` to `new`
function History:line(old, new)
  local listing =
    assert(self.repository:ask("rev-list", "--ancestry-path", "--parents", new, "^" .. old, "--"))
  local parents_of = { [old] = "" }
  for id, parents in listing:gmatch "(%x+) ([^\n]*)" do
    parents_of[id] = parents
  end
  local backwards = { new }
  while backwards[#backwards] ~= old do
    local next_parent = parents_of[backwards[#backwards]]:gmatch "%x+"
    local parent
    repeat
      parent = assert(next_parent())
    until parents_of[parent]
    table.insert(backwards, parent)
  end
  local line = {}
  for at = #backwards, 1, -1 do
    table.insert(line, backwards[at])
  end
  return line
end

---@class FollowUp A later commit that may have undone an earlier one.
---@field commit string
---@field is_revert boolean its message says so, as `git revert` words it

---Descendants that revert a commit, and then those that change one of its files; each oldest first.
---@param finding Finding that has a commit
---@param bad string
---@return FollowUp[]
function History:follow_ups(finding, bad)
  local function log(...)
    local range = finding.commit .. ".." .. bad
    local words = { "log", "--no-show-signature", "--ancestry-path", "--topo-order", "--reverse" }
    tables.append(words, { "--no-merges", "--format=/%H", range, ... })
    return self.repository:ask(table.unpack(words)) or ""
  end
  local found, seen = {}, {}
  local function add(commit, is_revert)
    if not seen[commit] then
      seen[commit] = true
      table.insert(found, { commit = commit, is_revert = is_revert })
    end
  end
  for _, reverted in ipairs { finding.commit, finding.merge } do
    for commit in log("--grep=This reverts commit " .. reverted, "--"):gmatch "%x+" do
      add(commit, true)
    end
  end

  local is_its_file, current = {}, nil
  local own = self.repository:ask("diff-tree", "-r", "--name-only", finding.parent, finding.commit)
  for path in (own or ""):gmatch "[^\n]+" do
    is_its_file[path] = true
  end
  for line in log("--name-only", "--no-renames", "--"):gmatch "[^\n]+" do
    current = line:match "^/(%x+)$" or current -- no path starts with a slash
    if is_its_file[line] then
      add(current, false)
    end
  end
  return found
end

---@class Ends
---@field good string an ancestor of `bad`
---@field bad string
---@field note string?

---@param given string GOOD, GOOD..BAD, or GOOD... for the merge base with HEAD
---@return Ends?
---@return string? problem
function History:ends(given)
  local names = { given, "HEAD" }
  local first, second = given:match "^(.-)%.%.(.*)$"
  if first and second:sub(1, 1) ~= "." then
    names = { first, second ~= "" and second or "HEAD" }
  end
  local ids = {}
  for at, name in ipairs(names) do
    local id, problem = revision.resolve(self.repository, name)
    if not id then
      return nil, (problem:gsub("^%-%-against ", ""):gsub("neither a folder nor a", "no", 1))
    end
    ids[at] = id
  end
  local good, bad = self:merge_base(ids[1], ids[2]), ids[2]
  if not good then
    local advice = self.repository:is_shallow() and " in this clone: run `git fetch --unshallow`"
    return nil, ("%s and %s have no commit in common%s"):format(names[1], names[2], advice or "")
  elseif ids[1] == bad then
    return nil, ("%s is the bad commit too; give an older revision that was good"):format(names[1])
  elseif good == bad then
    local problem = "%s has no commit that %s lacks; the older, good revision comes first"
    return nil, problem:format(names[2], names[1])
  end
  local note = "%s is no ancestor of %s, so their merge base is taken for good"
  return { good = good, bad = bad, note = good ~= ids[1] and note:format(names[1], names[2]) or nil }
end

return history
