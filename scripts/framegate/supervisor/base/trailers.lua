-- Reads the Framegate-Accept trailers of the commits that HEAD has and the base has not.
-- A trailer must lapse once its commit is merged, or it would accept every later regression too.

local tables = require "framegate.util.tables"

local trailers = {}

---@class Trailer
---@field value string TEST or TEST=CHANGE
---@field commit string a short id

-- For each commit: a line with its id and its parents' ids, then a line for each trailer.
local FORMAT = "--format=%H %P%n%(trailers:key=Framegate-Accept,valueonly,unfold)"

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

---@param repository Repository
---@param base string a commit's id
---@param say fun(line: string)
---@return Trailer[] newest first
function trailers.read(repository, base, say)
  local log, problem = repository:ask(
    "log",
    "-z",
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
  for id, values in log:gmatch "(%x+)[^\n]*\n([^\0]*)" do
    if cut[id] then
      incomplete = true
    end
    for value in values:gmatch "[^\n]+" do
      if is_surely_new(id) then
        table.insert(found, { value = value, commit = id:sub(1, 7) })
      else
        incomplete = true
      end
    end
  end
  if incomplete then
    say "note: this clone is shallow, so Framegate-Accept trailers may be missed; `git fetch --unshallow` mends that"
  end
  return found
end

return trailers
