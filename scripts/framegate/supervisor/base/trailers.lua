-- Reads the Framegate-Accept trailers of the commits that HEAD has and the base has not.
-- A trailer must lapse once its commit is merged, or it would accept every later regression too.

local tables = require "framegate.util.tables"

local trailers = {}

---@class Trailer
---@field value string TEST or TEST=CHANGE
---@field commit string a short id
---@field misplaced boolean? it only looks like a trailer: git does not take it for one

-- For each commit: a line with its id and its parents' ids, a line for each trailer, and then,
-- after a zero byte, its message.
local FORMAT = "--format=%H %P%n%(trailers:key=Framegate-Accept,valueonly,unfold)%x00%B"

---@param ids string?
---@return string[]
local function split_ids(ids)
  local list = {}
  for id in (ids or ""):gmatch "%x+" do
    table.insert(list, id)
  end
  return list
end

---Where the base's history is cut off, git also lists commits that were merged before the cut.
---@param repository Repository
---@param base string
---@param cut table<string, true> the clone's shallow commits
---@return fun(id: string): boolean is_surely_new
local function new_commit_test(repository, base, cut)
  local ends = {}
  if next(cut) then
    ends = split_ids(repository:ask("rev-list", "--max-parents=0", base, "--"))
  end
  local head = split_ids(repository:ask("rev-list", "--parents", "-1", "HEAD", "--"))
  local merges_into_base = head[2] == base
  return function(id)
    if id == head[1] or (merges_into_base and tables.find(head, id)) then
      return true
    end
    for _, last in ipairs(ends) do
      if cut[last] and not repository:ask("merge-base", "--is-ancestor", last, id) then
        return false
      end
    end
    return true
  end
end

---Notes the commits that a message says it reverts. With a merge go all that it brought in.
---@param repository Repository
---@param message string
---@param reverted table<string, true> by id
local function note_reverts(repository, message, reverted)
  for named in message:gmatch "This reverts commit%s+(%x+)" do
    local id = repository:find_commit(named)
    if id then
      reverted[id] = true
    end
  end
  local OF_MERGE = "This reverts commit%s+(%x+), reversing%s+changes made to%s+(%x+)"
  for merge, parent in message:gmatch(OF_MERGE) do
    for _, id in ipairs(split_ids(repository:ask("rev-list", parent .. ".." .. merge, "--"))) do
      reverted[id] = true
    end
  end
end

---@param id string
---@param values string a line for each trailer that git found
---@param message string
---@return Trailer[]
local function trailers_of(id, values, message)
  local found, commit = {}, id:sub(1, 7)
  for value in values:gmatch "[^\n]+" do
    table.insert(found, { value = value, commit = commit })
  end
  for line in message:gmatch "[^\n]+" do
    local key, value = line:match "^%s*([%a-]+)%s*:%s*(.-)%s*$"
    -- A trailer may go on in the next line, so this line need only be its start.
    if
      key
      and key:lower() == "framegate-accept"
      and not ("\n" .. values):find("\n" .. value, 1, true)
    then
      table.insert(found, { value = value, commit = commit, misplaced = true })
    end
  end
  return found
end

---@param repository Repository
---@param base string a commit's id
---@param say fun(line: string)
---@return Trailer[] newest first
function trailers.read(repository, base, say)
  local log, problem = repository:ask(
    "log",
    "-z",
    "--topo-order",
    "--no-show-signature",
    "--encoding=UTF-8",
    FORMAT,
    base .. "..HEAD",
    "--"
  )
  if not log then
    say("warning: cannot read the Framegate-Accept trailers; " .. problem)
    return {}
  end
  local cut = repository:shallow_commits()
  local is_surely_new = new_commit_test(repository, base, cut)
  local found, incomplete = {}, false
  local reverted = {}
  for id, values, message in log:gmatch "(%x+)[^\n]*\n([^\0]*)\0([^\0]*)" do
    if cut[id] then
      incomplete = true
    end
    -- The newest come first, so a revert that was itself reverted undoes nothing.
    if not reverted[id] then
      note_reverts(repository, message, reverted)
      for _, trailer in ipairs(trailers_of(id, values, message)) do
        if is_surely_new(id) then
          table.insert(found, trailer)
        else
          incomplete = true
        end
      end
    end
  end
  if incomplete then
    say "note: this clone is shallow, so Framegate-Accept trailers may be missed; `git fetch --unshallow` mends that"
  end
  return found
end

return trailers
