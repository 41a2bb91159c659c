-- The files that --against compares with: a folder, or a git revision copied out to a temporary one.

local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local git = require "framegate.util.git"
local native = require "framegate.native"
local tables = require "framegate.util.tables"

local system = native.system

local base = {}

---@class Base
---@field label string
---@field root string the real path of its top folder
---@field counterpart string the folder of the new side that `root` stands for
---@field scratch TemporaryFolder? holds the copy of a revision
local Base = {}
Base.__index = Base

function Base:__close()
  if self.scratch then
    self.scratch:close()
  end
end

---@param path string of the new side
---@return string? path of the same thing in the base, if it is there
function Base:find(path)
  local inner = filepath.relative_to(self.counterpart, system.real_path(path) or "")
  if inner and system.kind(self.root .. "/" .. inner) then
    return self.root .. "/" .. inner
  end
end

---@param path string in the base
---@return string the same, as the new side would name it
function Base:name(path)
  local inner = filepath.relative_to(self.root, system.real_path(path) or path)
  local on_new_side = filepath.join(self.counterpart, inner or path)
  return filepath.relative_to(system.real_path "." or "", on_new_side) or on_new_side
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
    local last = candidate
    self.counterpart = candidate
    local count = #tables.filter(tests, function(test)
      return self:find(test)
    end)
    if count >= most then
      best, most = candidate, count
    end
    candidate = filepath.folder(candidate)
  until candidate == last
  self.counterpart = best
  return self
end

---@param name string a branch, a tag or a commit's id
---@return string? command that would bring it into this clone
local function fetch_command(name)
  local branch = name:match "^origin/(.+)"
  if branch then
    return ("git fetch origin %s:refs/remotes/origin/%s"):format(branch, branch)
  elseif name:match "^%x%x%x%x%x%x%x+$" then
    return "git fetch origin " .. name
  elseif name ~= "HEAD" then
    return ("git fetch origin %s:%s"):format(name, name)
  end
end

---@param repository string
---@param revision string
---@return string
local function explain_unknown(repository, revision)
  local name = revision:match "^[^~^]*" -- "main" in "main~2"
  local fetch = fetch_command(name)
  local message = ('--against "%s" is neither a folder nor a revision that this clone has'):format(
    revision
  )
  if not git.ask(repository, "check-ref-format", "--allow-onelevel", "--normalize", name) then
    return message
  elseif git.ask(repository, "rev-parse", "--is-shallow-repository") == "true" then
    if name ~= revision or not fetch then
      fetch = "git fetch --unshallow"
    end
    return ("%s. The clone is shallow: run `%s`"):format(message, fetch)
  elseif fetch then
    return ("%s; if the remote has it, run `%s`"):format(message, fetch)
  end
  return message
end

---Copies a commit's files into `folder`. It goes through an index of its own, so that the repository
---is only read. Submodules come too, where their commits are at hand.
---@param repository string
---@param commit string
---@param folder string
---@param index string the path for that index
---@return boolean
local function export(repository, commit, folder, index)
  local function succeeds(arguments)
    local result = git.run(repository, arguments, { GIT_INDEX_FILE = index })
    io.stderr:write(result.stderr)
    return result.status == 0
  end
  os.remove(index)
  local copied = succeeds { "-c", "core.splitIndex=false", "read-tree", commit }
    and succeeds { "checkout-index", "--all", "--prefix=" .. folder .. "/" }
  if not copied then
    return false
  end
  local entries = "\0" .. (git.ask(repository, "ls-tree", "-r", "-z", commit) or "")
  for id, path in entries:gmatch "%z160000 commit (%x+)\t([^\0]+)" do -- a submodule's mode
    if git.ask(repository .. "/" .. path, "cat-file", "-e", id) then
      export(repository .. "/" .. path, id, folder .. "/" .. path, index)
    end
  end
  return true
end

---@param repository string
---@param commit string
---@param label string
---@return Base?
local function from_commit(repository, commit, label)
  local scratch = files.temporary_folder "framegate-base"
  if not scratch then
    return nil
  end
  local root = scratch.path .. "/tree"
  if
    not (files.make_folders(root) and export(repository, commit, root, scratch.path .. "/index"))
  then
    scratch:close()
    return nil
  end
  local counterpart = system.real_path(repository)
  return setmetatable(
    { label = label, root = root, counterpart = counterpart, scratch = scratch },
    Base
  )
end

---@param repository string
---@param revision string
---@return string? id
local function find_commit(repository, revision)
  local wanted = revision .. "^{commit}"
  return git.ask(repository, "rev-parse", "--verify", "--quiet", "--end-of-options", wanted)
end

---@param given string a folder or a revision
---@param tests string[] the new side's test files
---@return Base? base
---@return string? problem
function base.open(given, tests)
  local repository = git.ask(filepath.folder(tests[1]), "rev-parse", "--show-toplevel")
  local commit = repository and find_commit(repository, given)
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

  local self = from_commit(repository, commit, ("%s (%s)"):format(given, commit:sub(1, 10)))
  if not self then
    return nil, ("--against: cannot copy %s out to a temporary folder"):format(given)
  end
  return self
end

return base
