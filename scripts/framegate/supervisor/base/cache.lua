-- Keeps built bases between runs, so that a retry or another shard does not build again.
--
-- $XDG_CACHE_HOME/framegate/bases has a folder for each pair of commit and command. In it are the
-- copy, a file `built` that is written last, and a file `used` with the time of its last use.
-- Whoever builds or removes an entry holds an exclusive lock on it, and whoever uses it a shared one.

local export = require "framegate.supervisor.base.export"
local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local lock = require "framegate.util.lock"
local native = require "framegate.native"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local system = native.system

local cache = {}

-- A built engine can take gigabytes, and an old base is seldom wanted again.
local KEPT_ENTRIES = 4

---@class CacheEntry
---@field folder string
---@field identity string what it is a build of
---@field held native.Descriptor the lock
---@field root string? of the built copy; nil while it is ours to build
---@field build_time BuildTime? of the built copy
local Entry = {}
Entry.__index = Entry

---@param path string
---@return string empty if there is no such file
local function read(path)
  local file <close> = io.open(path, "rb")
  return file and file:read "a" or ""
end

---@param folder string of an entry, locked exclusively
local function remove(folder)
  os.remove(folder .. "/built") -- first, in case the rest is cut short
  system.remove_folder(folder)
end

---Unlocks it. An entry that was not built to the end is removed.
function Entry:close()
  if not self.root then
    remove(self.folder)
  end
  self.held:close()
end

---Makes later runs build again. Those that are using the copy keep it.
function Entry:withdraw()
  os.remove(self.folder .. "/built")
end

---Empties the entry for a build. Each build gets a new path, since one whose framegate was just
---killed may still be writing to its own.
---@return string folder
function Entry:start_build()
  os.remove(self.folder .. "/built")
  for _, name in ipairs(system.list(self.folder) or {}) do
    system.remove_folder(filepath.join(self.folder, name))
  end
  return ("%s/%d-%d"):format(self.folder, os.time(), native.process.pid())
end

function Entry:note_use()
  files.write(self.folder .. "/used", tostring(os.time()))
end

---@param parent string the cache's folder
---@return string[] folders of its entries
local function entries_in(parent)
  return tables.filter_map(system.list(parent) or {}, function(name)
    return name:find "^%x+$" and filepath.join(parent, name) or nil
  end)
end

---Removes the other entries that were used longest ago, unless they are in use.
function Entry:evict_others()
  local others = tables.filter_map(entries_in(filepath.folder(self.folder)), function(folder)
    if folder ~= self.folder then
      return { folder = folder, used = tonumber(read(folder .. "/used")) or 0 }
    end
  end)
  table.sort(others, function(a, b)
    return a.used > b.used
  end)
  for rank = KEPT_ENTRIES, #others do
    local held <close> = lock.try(others[rank].folder, "exclusive")
    if held then
      remove(others[rank].folder)
    end
  end
end

---Offers a finished build to other runs. If that cannot be written, they just build again.
---@param copy Copy
---@param build_time BuildTime
function Entry:finish_build(copy, build_time)
  self.root = copy.root
  self:note_use()
  local inner_root = filepath.relative_to(self.folder, copy.root)
  local times = ("%d %d"):format(build_time.began, build_time.ended)
  local record = { self.identity, times, inner_root, table.concat(copy.left_out, "\0") }
  files.write(self.folder .. "/built", table.concat(record, "\0"))
  self.held:try_lock "shared"
  self:evict_others()
end

---@param folder string of an entry
---@param identity string
---@param checkout string the new side's top folder
---@return string? root of its copy, if that can be used
---@return BuildTime?
local function find_built(folder, identity, checkout)
  local record = read(folder .. "/built")
  if record:sub(1, #identity + 1) ~= identity .. "\0" then
    return nil
  end
  local began, ended, inner_root, left_out =
    record:match("^(%d+) (%d+)\0([^\0]+)(.*)", #identity + 2)
  if not inner_root or not system.kind(filepath.join(folder, inner_root)) then
    return nil
  end
  for path in left_out:gmatch "[^\0]+" do
    if not export.is_placeholder(filepath.join(checkout, path)) then
      return nil -- the new side has it by now, so the base needs it too
    end
  end
  return filepath.join(folder, inner_root), { began = tonumber(began), ended = tonumber(ended) }
end

---@return string? folder which need not exist
local function cache_folder()
  -- The XDG specification says to ignore a relative path.
  local caches, home = os.getenv "XDG_CACHE_HOME" or "", os.getenv "HOME" or ""
  if filepath.is_absolute(caches) then
    return filepath.join(caches, "framegate/bases")
  elseif filepath.is_absolute(home) then
    return filepath.join(home, ".cache/framegate/bases")
  end
end

---@return string? folder its real path
---@return string? problem
local function make_cache_folder()
  local folder = cache_folder()
  if not folder then
    return nil, "neither XDG_CACHE_HOME nor HOME is an absolute path"
  end
  local made, problem = files.make_folders(folder)
  if not made then
    return nil, problem
  end
  return system.real_path(folder)
end

---Removes the copies that runs were building when they were killed.
function cache.remove_unfinished()
  local parent = cache_folder()
  for _, folder in ipairs(parent and entries_in(parent) or {}) do
    local built = folder .. "/built"
    if not system.kind(built) then
      local held <close> = lock.try(folder, "exclusive")
      if held and not system.kind(built) then -- it may have been finished before we had the lock
        remove(folder)
      end
    end
  end
end

---The entry for a build: either built already, or locked for the caller to build.
---It waits while another process builds it.
---@param commit string
---@param command string
---@param checkout string the new side's top folder
---@param say fun(line: string)
---@return CacheEntry?
---@return string? problem
function cache.open(commit, command, checkout, say)
  local parent, problem = make_cache_folder()
  if not parent then
    return nil, problem
  end
  -- Builds record absolute paths, so a cache that was moved is of no use.
  local identity = table.concat({ parent, commit, command }, "\n")
  local folder = filepath.join(parent, text.digest(identity))
  return lock.wait(function()
    local made, folder_problem = system.make_folder(folder)
    if not made then
      return nil, folder_problem
    end
    local kind = find_built(folder, identity, checkout) and "shared" or "exclusive"
    local held, lock_problem = lock.try(folder, kind)
    if not held then
      return nil, lock_problem
    end
    local root, build_time = find_built(folder, identity, checkout)
    if (root ~= nil) ~= (kind == "shared") then -- it changed before we had the lock
      held:close()
      return nil
    end
    local entry = setmetatable(
      { folder = folder, identity = identity, held = held, root = root, build_time = build_time },
      Entry
    )
    if root then
      entry:note_use()
    end
    return entry
  end, say)
end

return cache
