-- The files that --against compares with: a folder, or a git revision copied out to a temporary one.

local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local git = require "framegate.util.git"
local native = require "framegate.native"

local system = native.system

local base = {}

---@class Base
---@field label string
---@field root string
---@field counterpart string the folder of the new side that `root` stands for
---@field scratch string? to delete
local Base = {}
Base.__index = Base

function Base:__close()
  if self.scratch then
    os.execute("rm -rf -- " .. git.quote(self.scratch))
  end
end

---@param folder string real
---@param path string real
---@return string?
local function relative(folder, path)
  local prefix = folder:gsub("/$", "") .. "/"
  return (path .. "/"):sub(1, #prefix) == prefix and path:sub(#prefix + 1) or nil
end

---@param path string of the new side
---@return string? path of the same thing in the base, if it is there
function Base:find(path)
  local inner = relative(self.counterpart, system.real_path(path) or "")
  local found = inner and self.root .. "/" .. inner
  return found and system.kind(found) and found or nil
end

---@param path string in the base
---@return string the same, as the new side would name it
function Base:name(path)
  local own =
    filepath.join(self.counterpart, relative(self.root, system.real_path(path) or path) or path)
  return relative(system.real_path "." or "", own) or own
end

---The folder may be a whole checkout or a copy of the tests alone, so it stands for whichever of the
---tests' enclosing folders makes it hold the most of them.
---@param folder string
---@param tests string[]
---@return Base
local function from_folder(folder, tests)
  local self = setmetatable({ label = folder, root = system.real_path(folder) }, Base)
  local candidate = filepath.folder(system.real_path(tests[1]) or tests[1])
  local best, most = candidate, 1
  repeat
    local count, last = 0, candidate
    self.counterpart = candidate
    for _, test in ipairs(tests) do
      count = count + (self:find(test) and 1 or 0)
    end
    if count >= most then
      best, most = candidate, count
    end
    candidate = filepath.folder(candidate)
  until candidate == last
  self.counterpart = best
  return self
end

---@param repository string
---@param revision string
---@return string
local function explain_unknown(repository, revision)
  local name = revision:match "^[^~^]*"
  local branch = name:match "^origin/(.+)"
  local fetch = branch and ("git fetch origin %s:refs/remotes/origin/%s"):format(branch, branch)
    or name:match "^%x%x%x%x%x%x%x+$" and "git fetch origin " .. name
    or name ~= "HEAD" and ("git fetch origin %s:%s"):format(name, name)
  local message = ('--against "%s" is neither a folder nor a revision that this clone has'):format(
    revision
  )
  if not git.ask(repository, "check-ref-format", "--allow-onelevel", "--normalize", name) then
    return message
  elseif git.ask(repository, "rev-parse", "--is-shallow-repository") == "true" then
    return ("%s. The clone is shallow: run `%s`"):format(
      message,
      name == revision and fetch or "git fetch --unshallow"
    )
  end
  return message .. (fetch and ("; if the remote has it, run `%s`"):format(fetch) or "")
end

---Through an index of its own, so that the repository is only read. Submodules come too, where
---their commits are at hand.
---@param repository string
---@param commit string
---@param folder string
---@param index string
---@return boolean
local function export(repository, commit, folder, index)
  local script =
    'export GIT_INDEX_FILE=%s; rm -f "$GIT_INDEX_FILE"; cd %s && git -c core.splitIndex=false read-tree %s && git checkout-index --all --prefix=%s'
  if
    not os.execute(
      script:format(git.quote(index), git.quote(repository), commit, git.quote(folder .. "/"))
    )
  then
    return false
  end
  for id, path in
    ("\0" .. (git.ask(repository, "ls-tree", "-r", "-z", commit) or "")):gmatch "%z160000 commit (%x+)\t([^\0]+)"
  do
    if git.ask(repository .. "/" .. path, "cat-file", "-e", id) then
      export(repository .. "/" .. path, id, folder .. "/" .. path, index)
    end
  end
  return true
end

---@param given string a folder or a revision
---@param tests string[] the new side's test files
---@return Base? base
---@return string? problem
function base.open(given, tests)
  local repository = git.ask(filepath.folder(tests[1]), "rev-parse", "--show-toplevel")
  local commit = repository
    and git.ask(
      repository,
      "rev-parse",
      "--verify",
      "--quiet",
      "--end-of-options",
      given .. "^{commit}"
    )
  if system.kind(given) == "folder" then
    if commit then
      return nil,
        ('--against "%s" is both a folder and a revision; write ./%s, or %s^0'):format(
          given,
          given,
          given
        )
    end
    return from_folder(given, tests)
  elseif system.kind(given) == "file" and not commit then
    local advice =
      '--against "%s" is a file; `framegate report NEW --against OLD` compares stored results'
    return nil, advice:format(given)
  elseif not repository then
    return nil,
      ('--against "%s" is no folder, and git finds no repository around %s'):format(given, tests[1])
  elseif not commit then
    return nil, explain_unknown(repository, given)
  end

  local maker <close> = io.popen "mktemp -d -t framegate-base.XXXXXX"
  local scratch = maker and system.real_path(maker:read "l" or "")
  local self = setmetatable({
    label = ("%s (%s)"):format(given, commit:sub(1, 10)),
    scratch = scratch,
    counterpart = system.real_path(repository),
  }, Base)
  self.root = (scratch or "") .. "/tree"
  if
    scratch
    and files.make_folders(self.root)
    and export(repository, commit, self.root, scratch .. "/index")
  then
    return self
  end
  self:__close()
  return nil, ("--against: cannot copy %s out to a temporary folder"):format(given)
end

return base
