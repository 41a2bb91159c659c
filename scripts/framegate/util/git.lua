-- Asks git about the files under test: their commit for the results, and the base of --against.
-- It only ever reads the user's repository, and runs none of its hooks.

local filepath = require "framegate.util.filepath"
local native = require "framegate.native"
local process = require "framegate.util.process"
local standard_streams = require "framegate.util.standard_streams"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local system = native.system

local git = {}

---@alias Variables table<string, string|false> changes to the environment; false unsets one

-- Git sets these for its hooks and aliases. They tie every git command to one repository, and to
-- the folder that the hook started in. This is `git rev-parse --local-env-vars`, less the settings.
---@type Variables
git.WITHOUT_REPOSITORY = {
  GIT_ALTERNATE_OBJECT_DIRECTORIES = false,
  GIT_COMMON_DIR = false,
  GIT_DIR = false,
  GIT_GRAFT_FILE = false,
  GIT_IMPLICIT_WORK_TREE = false,
  GIT_INDEX_FILE = false,
  GIT_INTERNAL_SUPER_PREFIX = false,
  GIT_OBJECT_DIRECTORY = false,
  GIT_PREFIX = false,
  GIT_QUARANTINE_PATH = false,
  GIT_SHALLOW_FILE = false,
  GIT_WORK_TREE = false,
}

local READ_ONLY =
  { "--no-optional-locks", "-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=" }

---@param folder string
---@param arguments string[]
---@param variables Variables
---@return string? output without its last newline; nil if git failed
---@return string? problem in git's own words
local function run(folder, arguments, variables)
  local argv = { "git", "-C", folder, table.unpack(READ_ONLY) }
  tables.append(argv, arguments)
  -- In the foreground, since Git LFS or a partial clone may ask for a password.
  local result = process.run { argv = argv, env = variables, foreground = true }
  if result.status == 0 then
    return (result.stdout:gsub("\n$", ""))
  elseif result.status and result.stderr:find "%S" then
    return nil, "git says: " .. result.stderr:gsub("%s+$", "")
  elseif result.ending:find "^could not start" then
    return nil, ("git %s; is it installed?"):format(result.ending)
  end
  return nil, "git: " .. result.ending
end

---@class Repository
---@field top string the real path of its working tree
---@field git_dir string
---@field variables Variables what git needs, besides starting in `top`, to find it
local Repository = {}
Repository.__index = Repository

---@param arguments string[]
---@param variables Variables?
---@return string? output without its last newline; nil if git failed
---@return string? problem
function Repository:run(arguments, variables)
  return run(self.top, arguments, tables.merge(self.variables, variables or {}))
end

---@param ... string git's arguments
---@return string? output
---@return string? problem
function Repository:ask(...)
  return self:run { ... }
end

---@param revision string
---@return string? id
function Repository:find_commit(revision)
  return (self:ask("rev-parse", "--verify", "--quiet", "--end-of-options", revision .. "^{commit}"))
end

---@param name string such as "shallow"
---@return string path of that file in .git, which linked worktrees share
function Repository:shared_path(name)
  local folder = self:ask("rev-parse", "--git-common-dir") or self.git_dir
  return filepath.join(filepath.join(self.top, folder), name)
end

---The commits at which a shallow clone's history is cut off.
---@return table<string, true> ids empty for a whole clone
function Repository:shallow_commits()
  local ids = {}
  local file <close> = io.open(self:shared_path "shallow")
  if file then
    for id in file:lines() do
      ids[id] = true
    end
  end
  return ids
end

---@return boolean
function Repository:is_shallow()
  return next(self:shallow_commits()) ~= nil
end

---How a command for this repository starts, for the user to paste in the current folder.
---@return string
function Repository:command()
  local folder = filepath.relative_to(system.real_path "." or "/", self.top) or self.top
  if self.variables.GIT_DIR then
    return "git --git-dir " .. text.shell_quote(self.git_dir)
  elseif folder == "" then
    return "git"
  end
  return "git -C " .. text.shell_quote(folder)
end

---@param top string
---@param git_dir string
---@param variables Variables
---@return Repository
local function new_repository(top, git_dir, variables)
  local repository =
    setmetatable({ top = top, git_dir = git_dir, variables = variables }, Repository)
  return repository
end

---A repository whose files are not beside its git folder.
---@param git_dir string absolute
---@param top string absolute
---@return Repository
function git.at(git_dir, top)
  local variables = tables.merge(git.WITHOUT_REPOSITORY, { GIT_DIR = git_dir, GIT_WORK_TREE = top })
  return new_repository(top, git_dir, variables)
end

---@param folder string
---@param variables Variables
---@return Repository?
---@return string? problem
local function locate(folder, variables)
  local paths, problem =
    run(folder, { "rev-parse", "--absolute-git-dir", "--show-toplevel" }, variables)
  local git_dir, top = (paths or ""):match "^(.-)\n(/.*)$"
  if not top then
    return nil, problem or "git finds no working tree"
  end
  return new_repository(system.real_path(top) or top, git_dir, variables)
end

---The repository around a folder, whatever the environment says.
---@param folder string
---@return Repository?
---@return string? problem
function git.discover(folder)
  return locate(folder, git.WITHOUT_REPOSITORY)
end

---The repository that a folder belongs to. GIT_DIR counts only where looking around the folder
---would not do: a hook's GIT_DIR alone makes git take any current folder for the top.
---@param folder string
---@return Repository?
---@return string? problem
function git.open(folder)
  local found, problem = git.discover(folder)
  local named = os.getenv "GIT_DIR" and locate(".", {})
  if not named or not filepath.relative_to(named.top, system.real_path(folder) or folder) then
    return found, problem
  end
  if found then
    local is_another_further_out = found.git_dir ~= named.git_dir
      and filepath.relative_to(found.top, named.top)
    if not (os.getenv "GIT_WORK_TREE" and is_another_further_out) then
      return found
    end
  end
  return git.at(named.git_dir, named.top)
end

---Whether the folder, or one above it, has a .git. It needs no git, so it tells a folder outside
---any repository from one that git cannot read.
---@param folder string
---@return boolean
function git.is_in_checkout(folder)
  local path = system.real_path(folder) or "/"
  while not system.kind(filepath.join(path, ".git")) do
    if path == "/" then
      return false
    end
    path = filepath.folder(path)
  end
  return true
end

---@class Commit
---@field id string
---@field subject string?
---@field dirty boolean?

---@param folder string
---@return Commit?
---@return string? problem
local function read_head(folder)
  local repository, problem = git.open(folder)
  if not repository then
    return nil, problem
  end
  local line, log_problem = repository:ask("log", "-1", "--no-show-signature", "--format=%H %s")
  local id, subject = (line or ""):match "^(%x+) (.*)"
  if not id then
    return nil, log_problem
  end
  local changes = repository:ask("status", "--porcelain", "--untracked-files=no")
  return { id = id, subject = subject, dirty = changes ~= "" }
end

---From git, or else from what CI services set, since their containers often have no git.
---If a checkout's commit stays unknown, it warns on stderr.
---@param folder string
---@return Commit?
function git.commit(folder)
  local commit, problem = read_head(folder)
  local id = os.getenv "GITHUB_SHA" or os.getenv "CI_COMMIT_SHA"
  if commit then
    return commit
  elseif id then
    return { id = id }
  elseif problem and git.is_in_checkout(folder) then
    local warning = "warning: the results will name no commit, unless --commit gives one; %s\n"
    standard_streams.write("stderr", warning:format(text.without_commands(text.lines(problem))))
  end
end

return git
