-- The files that --against compares with: a folder, or a copy of a git revision. With --build they
-- are built first. cli/test.lua opens the base, and supervisor/against/ runs tests in it.

local build = require "framegate.supervisor.base.build"
local cache = require "framegate.supervisor.base.cache"
local change_times = require "framegate.supervisor.base.change_times"
local export = require "framegate.supervisor.base.export"
local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local git = require "framegate.util.git"
local lfs = require "framegate.supervisor.base.lfs"
local lock = require "framegate.util.lock"
local native = require "framegate.native"
local revision = require "framegate.supervisor.base.revision"
local tables = require "framegate.util.tables"
local trailers = require "framegate.supervisor.base.trailers"

local system = native.system

local base = {}

---@class Base
---@field label string
---@field noun string what the messages of its build call it
---@field root string the real path of its top folder
---@field counterpart string the folder of the new side that `root` stands for
---@field commit string? nil for a folder
---@field built boolean --build ran, or its cached result is used
---@field build_time BuildTime? if it is built
---@field trailers Trailer[]
---@field gaps Gap[]
---@field tracked table<string, true>? the paths that came from git, in a copy that this run made
---@field storage TemporaryFolder|CacheEntry|nil holds the copy of a revision
local Base = {}
Base.__index = Base

---@param fields table
---@return Base
local function new_base(fields)
  local defaults = { noun = "base", built = false, trailers = {}, gaps = {} }
  return setmetatable(tables.merge(defaults, fields), Base)
end

function Base:close()
  if self.storage then
    self.storage:close()
    self.storage = nil
  end
end

Base.__close = Base.close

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

---@param inner string relative to the root, with no links in it
---@return string? reason
function Base:gap_at_inner(inner)
  for _, gap in ipairs(self.gaps) do
    if filepath.relative_to(gap.path, inner) then
      return gap.reason
    end
  end
  local path = filepath.join(self.root, inner)
  if self.built and self.gaps[1] and not self.tracked[inner] and system.kind(path) == "file" then
    -- There is no telling what went into a file that the build made.
    return ("%s was built from an incomplete copy: %s"):format(inner, self.gaps[1].reason)
  elseif not self.commit and lfs.read_pointer(path) then
    if not lfs.read_pointer(filepath.join(self.counterpart, inner)) then
      return ("the base's %s is a Git LFS pointer; run `git lfs pull` in %s"):format(
        inner,
        self.label
      )
    end
  end
end

---Why the base cannot be trusted to have a file as it should be, if it cannot.
---@param path string absolute, of either side; it need not exist
---@return string? reason
function Base:gap_at(path)
  local real = files.resolve(path)
  local inner = filepath.relative_to(self.root, real)
    or filepath.relative_to(self.counterpart, real)
  if not inner then
    return nil
  end
  -- A link into a missing submodule leads nowhere in the copy, but the new side shows where to.
  for _, top in ipairs { self.root, self.counterpart } do
    local target = filepath.relative_to(top, files.resolve(filepath.join(top, inner)))
    local reason = target and self:gap_at_inner(target)
    if reason then
      return reason
    end
  end
end

---Finds a file outside the base that changed while --build ran. The build then leaves the cache:
---once the new side is built again, a reused base would run the new side's file unnoticed.
---@param paths string[] that either side uses
---@return string? reason why they cannot be compared
function Base:written_outside(paths)
  if not self.build_time then
    return nil
  end
  local outside = tables.filter(paths, function(path)
    return system.kind(path) == "file" and not filepath.relative_to(self.root, files.resolve(path))
  end)
  local times = change_times.of(outside)
  for _, path in ipairs(outside) do
    local time = times[path]
    if not time then
      return ("cannot tell whether --build wrote %s, since `stat` fails on it"):format(path)
    elseif time >= self.build_time.began and time <= self.build_time.ended then
      if self.storage and self.storage.withdraw then
        self.storage:withdraw()
      end
      local reason = "--build wrote %s, outside the base, so both sides may run the base's code; "
        .. "build and install into relative paths, and build the new side again"
      return reason:format(path)
    end
  end
end

---The folder may be a whole checkout or a copy of the tests alone, so it stands for whichever of the
---tests' enclosing folders makes it hold the most of them.
---@param folder string
---@param tests string[]
---@return Base
local function from_folder(folder, tests)
  local self = new_base { label = folder, root = system.real_path(folder) }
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

---@class BaseOptions
---@field build string? a shell command
---@field say fun(line: string)? for progress and notes

---@alias BaseRefusal "error"|"unmeasured" exit status 2 or 3

---A folder is built where it is, and every time: its files may have changed, and only its own
---build system can tell.
---@param command string
---@param say fun(line: string)
---@return string? problem
function Base:build_folder(command, say)
  -- Where folders cannot be locked, it is built all the same.
  local _ <close> = lock.wait(function()
    return lock.try(self.root, "exclusive")
  end, say)
  return build.run(self, command, say)
end

---@param repository Repository
---@param folder string? where to; by default a temporary one
---@return Copy?
---@return string? problem
function Base:copy_out(repository, folder)
  local copy, problem
  if not folder then
    self.storage, problem = files.temporary_folder "framegate-base"
    folder = self.storage and self.storage.path
  end
  if folder then
    copy, problem = export.commit(repository, self.commit, folder)
  end
  if not copy then
    return nil, ("--against: cannot copy %s out; %s"):format(self.label, problem)
  end
  self.root, self.gaps, self.tracked = copy.root, copy.gaps, copy.tracked
  return copy
end

---Takes the built copy from the cache, or else makes and builds one.
---@param repository Repository
---@param command string
---@param say fun(line: string)
---@return string? problem
---@return BaseRefusal? status
function Base:build_commit(repository, command, say)
  local entry, uncached = cache.open(self.commit, command, repository.top, say)
  if native.process.interrupted() and not entry then
    return uncached, "unmeasured"
  end
  self.storage = entry
  if entry and entry.root then
    self.root = entry.root
    self.build_time = entry.build_time
    say(("Reusing the built %s, %s, in %s"):format(self.noun, self.label, self.root))
    return nil
  end

  local copy, problem = self:copy_out(repository, entry and entry:start_build())
  if copy and entry and copy.gaps[1] then
    -- Start again outside the cache, where no other shard waits for it.
    self:close()
    entry, uncached = nil, copy.gaps[1].reason
    copy, problem = self:copy_out(repository)
  end
  if not copy then
    return problem, "unmeasured"
  end
  problem = build.check_command(self, command)
  if problem then
    return problem, "error"
  end
  if uncached then
    say("note: this build will not be cached: " .. uncached)
  end
  build.hide_enclosing_checkout(self.root)
  problem = build.run(self, command, say)
  if entry and not problem then
    entry:finish_build(copy, self.build_time)
  end
  return problem, "unmeasured"
end

---@param given string
---@param test string
---@param problem string? git's
---@return string
local function explain_no_repository(given, test, problem)
  if git.is_in_checkout(filepath.folder(test)) then
    return ('--against "%s" is no folder, and the repository cannot be read; %s'):format(
      given,
      problem
    )
  end
  return ('--against "%s" is no folder, and git finds no repository around %s'):format(given, test)
end

---Works out what was given. A revision is not copied out yet.
---@param given string
---@param tests string[]
---@return Base?
---@return string? problem
---@return Repository? repository for a revision
local function identify(given, tests)
  local repository, git_problem = git.open(filepath.folder(tests[1]))
  local is_revision = repository and repository:find_commit(given)
  local kind = system.kind(given)
  if kind == "folder" and is_revision then
    local advice = '--against "%s" is both a folder and a revision; write ./%s, or %s^0'
    return nil, advice:format(given, given, given)
  elseif kind == "folder" then
    return from_folder(given, tests)
  elseif kind == "file" and not is_revision then
    local advice =
      '--against "%s" is a file; `framegate report NEW --against OLD` compares stored results'
    return nil, advice:format(given)
  elseif not repository then
    return nil, explain_no_repository(given, tests[1], git_problem)
  end
  local commit, label_or_problem = revision.resolve(repository, given)
  if not commit then
    return nil, label_or_problem
  end
  local self = new_base { label = label_or_problem, commit = commit, counterpart = repository.top }
  return self, nil, repository
end

local function ignore() end

---Copies a revision out, and builds it or a folder.
---@param repository Repository? nil for a folder
---@param command string?
---@param say fun(line: string)
---@return Base? self nil if that failed
---@return string? problem
---@return BaseRefusal? status
function Base:prepare(repository, command, say)
  local problem, status
  if repository and command then
    problem, status = self:build_commit(repository, command, say)
  elseif repository then
    local _, copy_problem = self:copy_out(repository)
    problem = copy_problem
  elseif command then
    problem = self:build_folder(command, say)
  end
  if problem then
    self:close()
    return nil, problem, status or "unmeasured"
  end
  self.built = command ~= nil
  return self
end

---A commit's copy, for a comparison in which both sides are copies.
---@param repository Repository
---@param commit string
---@param options BaseOptions
---@return Base? copy
---@return string? problem
---@return BaseRefusal? status
function base.open_commit(repository, commit, options)
  local self = new_base {
    noun = "commit",
    label = commit:sub(1, 10),
    commit = commit,
    counterpart = repository.top,
  }
  return self:prepare(repository, options.build, options.say or ignore)
end

---@param given string a folder, a revision, or "REVISION..." for its merge base with HEAD
---@param tests string[] the new side's test files
---@param options BaseOptions?
---@return Base? base
---@return string? problem
---@return BaseRefusal? status
function base.open(given, tests, options)
  local command = options and options.build
  local say = options and options.say or ignore
  local self, problem, repository = identify(given, tests)
  if not self then
    return nil, problem, "error"
  end

  local prepared, refusal, status = self:prepare(repository, command, say)
  if not prepared then
    return nil, refusal, status
  end
  if repository then
    self.trailers = trailers.read(repository, self.commit, say)
  end
  return self
end

return base
