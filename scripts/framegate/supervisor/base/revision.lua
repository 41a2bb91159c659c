-- Finds the commit that --against names, which may be a merge base, or says what to fetch.

local revision = {}

local UNSHALLOW = "git fetch --unshallow"

---@param name string a branch, a tag or a commit's id
---@return string what `git fetch origin` takes to bring it into this clone
local function refspec(name)
  local branch = name:match "^origin/(.+)"
  if branch then
    return ("%s:refs/remotes/origin/%s"):format(branch, branch)
  elseif name:match "^%x%x%x%x%x%x%x+$" then
    return name
  end
  return ("%s:%s"):format(name, name)
end

---@param repository Repository
---@param given string as the user wrote it
---@param wanted string the revision in it
---@return string
local function explain_unknown(repository, given, wanted)
  local message = ('--against "%s" is neither a folder nor a revision that this clone has'):format(
    given
  )
  local name = wanted:match "^[^~^]*" -- "main" in "main~2"
  if not repository:ask("check-ref-format", "--allow-onelevel", "--normalize", name) then
    return message
  end
  local source = ""
  if name ~= "HEAD" and not repository:find_commit(name) then
    source = " origin " .. refspec(name)
  end
  if repository:is_shallow() then
    local needs_history = name ~= given or source == ""
    local fetch = needs_history and UNSHALLOW or "git fetch"
    return ("%s. The clone is shallow: run `%s%s`"):format(message, fetch, source)
  elseif source ~= "" then
    return ("%s; if the remote has it, run `git fetch%s`"):format(message, source)
  end
  return message
end

---Whether a shallow clone may hide a later common ancestor than the one that git found in it.
---@param repository Repository
---@param tip string
---@param ancestor string
---@return boolean
local function may_hide_merge_base(repository, tip, ancestor)
  if ancestor == tip or ancestor == repository:find_commit "HEAD" then
    return false
  end
  local cut = repository:shallow_commits()
  local ends = repository:ask("rev-list", "--max-parents=0", tip, "HEAD", "^" .. ancestor, "--")
  for id in (ends or ""):gmatch "%x+" do
    if cut[id] then
      return true
    end
  end
  return false
end

---@param repository Repository
---@param given string
---@param name string
---@return string? id
---@return string? problem
local function find_merge_base(repository, given, name)
  local tip = repository:find_commit(name)
  if not tip then
    return nil, explain_unknown(repository, given, name)
  end
  local ancestor = repository:ask("merge-base", tip, "HEAD")
  if ancestor and not may_hide_merge_base(repository, tip, ancestor) then
    return ancestor
  elseif repository:is_shallow() then
    local message = '--against "%s": the clone is too shallow to show where HEAD left %s: run `%s`'
    return nil, message:format(given, name, UNSHALLOW)
  end
  return nil, ('--against "%s": %s and HEAD have no commit in common'):format(given, name)
end

---@param repository Repository
---@param given string a revision, or "A..." or "A...HEAD" for the merge base of A and HEAD
---@return string? commit its id
---@return string label_or_problem
function revision.resolve(repository, given)
  local commit, problem
  local label = given
  local name, other = given:match "^(.+)%.%.%.(.*)$"
  if not name or given:find "^:/" or given:find "%^{/" then -- a search's text may have dots
    commit = repository:find_commit(given)
    if not commit then
      problem = explain_unknown(repository, given, given)
    end
  elseif other == "" or other == "HEAD" then
    commit, problem = find_merge_base(repository, given, name)
    label = "the merge base with " .. name
  else
    problem = ('--against "%s": only HEAD may follow the dots; write %s...'):format(given, name)
  end
  if not commit then
    return nil, problem --[[@as string]]
  end
  return commit, ("%s (%s)"):format(label, commit:sub(1, 10))
end

return revision
