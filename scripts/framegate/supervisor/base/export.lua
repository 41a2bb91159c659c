-- Copies a commit's files into a folder, with its submodules and Git LFS files, and notes what it
-- could not get. It goes through an index of its own, so that the repository is only read.

local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local lfs = require "framegate.supervisor.base.lfs"
local native = require "framegate.native"
local submodule = require "framegate.supervisor.base.submodule"
local tables = require "framegate.util.tables"

local system = native.system

local export = {}

---@class Gap Something that the base needs and its copy lacks.
---@field path string relative to the root
---@field reason string with the command that mends it

---@class Copy
---@field root string
---@field gaps Gap[]
---@field left_out string[] what the copy lacks just as the new side does, which is no gap
---@field tracked table<string, true> the paths that came from git

-- The user's own settings must not thin the copy out, nor make git write beside their index.
local SETTINGS = {
  "core.sparseCheckout=false",
  "index.sparse=false",
  "core.splitIndex=false",
  "submodule.recurse=false",
}

local FILE_MODES = { ["100644"] = true, ["100755"] = true }

---Whether the new side has nothing of use at a path: an empty folder, or an LFS pointer.
---@param path string
---@return boolean
function export.is_placeholder(path)
  if system.kind(path) == "file" then
    return lfs.read_pointer(path) ~= nil
  end
  return #(system.list(path) or {}) == 0
end

---@param repository Repository
---@param commit string
---@param folder string
---@param index string
---@return string? problem
local function check_out(repository, commit, folder, index)
  local arguments = {}
  for _, settings in ipairs { SETTINGS, lfs.lenient_settings(repository) } do
    for _, setting in ipairs(settings) do
      tables.append(arguments, { "-c", setting })
    end
  end
  -- Unlike checkout-index, this obeys the commit's own .gitattributes, and fetches what a partial
  -- clone lacks in one go.
  tables.append(arguments, { "read-tree", "--reset", "-u", commit })
  local _, problem = repository:run(arguments, { GIT_INDEX_FILE = index, GIT_WORK_TREE = folder })
  os.remove(index)
  return problem
end

---@class Exporter
---@field outermost Repository
---@field index string
---@field copy Copy
local Exporter = {}
Exporter.__index = Exporter

---@param path string
---@param reason string
function Exporter:add_gap(path, reason)
  table.insert(self.copy.gaps, { path = path, reason = reason })
end

---@param module Submodule
---@param path string relative to the root
function Exporter:add_submodule(module, path)
  if export.is_placeholder(module.new_path) and submodule.is_on_new_side(module) then
    table.insert(self.copy.left_out, path)
    return
  end
  local holder, advice = submodule.find(module, self.outermost)
  if not holder then
    local reason = "the base's submodule %s needs commit %s, which is not at hand; %s"
    self:add_gap(path, reason:format(path, module.commit:sub(1, 10), advice))
    return
  end
  local problem = self:add_commit(holder, module.commit, path, module)
  if problem then
    self:add_gap(path, ("the base's submodule %s could not be copied; %s"):format(path, problem))
  end
end

---@param repository Repository
---@param commit string
---@param paths string[] relative to the root: the files that are small enough to be LFS pointers
function Exporter:fill_pointers(repository, commit, paths)
  local store
  for _, path in ipairs(paths) do
    local copy_path = filepath.join(self.copy.root, path)
    local new_path = filepath.join(self.outermost.top, path)
    local pointer = lfs.read_pointer(copy_path)
    if pointer and lfs.read_pointer(new_path) then
      table.insert(self.copy.left_out, path)
    elseif pointer then
      store = store or lfs.store(repository, commit)
      if not store:fill(copy_path, pointer, new_path) then
        local reason = "the base's %s is a Git LFS pointer, whose content is not at hand; %s"
        self:add_gap(path, reason:format(path, store.advice))
      end
    end
  end
end

---@param repository Repository
---@param commit string
---@param prefix string where it goes, relative to the root; "." for the root
---@param module Submodule? the one that this is a commit of
---@return string? problem
function Exporter:add_commit(repository, commit, prefix, module)
  local folder = filepath.join(self.copy.root, prefix)
  local problem = check_out(repository, commit, folder, self.index)
  if problem then
    return problem
  end
  local listing, listing_problem = repository:ask("ls-tree", "-r", "-l", "-z", commit)
  if not listing then
    return listing_problem
  end
  local small_files = {}
  for mode, id, size, inner in listing:gmatch "(%d+) %a+ (%x+) +(%S+)\t([^\0]+)" do
    local path = filepath.join(prefix, inner)
    self.copy.tracked[path] = true
    if mode == submodule.MODE then
      self:add_submodule({
        outer = module,
        parent = repository,
        parent_commit = commit,
        path = inner,
        commit = id,
        new_path = filepath.join(self.outermost.top, path),
        copy_path = filepath.join(self.copy.root, path),
      }, path)
    elseif not tonumber(size) then
      return ("git lacks the content of %s"):format(path)
    elseif FILE_MODES[mode] and tonumber(size) < lfs.MAX_POINTER_BYTES then
      table.insert(small_files, path)
    end
  end
  self:fill_pointers(repository, commit, small_files)
end

---@param repository Repository
---@param commit string
---@param folder string a real path with nothing in it; the copy's root is made inside
---@return Copy?
---@return string? problem
function export.commit(repository, commit, folder)
  local copy = { root = folder .. "/tree", gaps = {}, left_out = {}, tracked = {} }
  local made, problem = files.make_folders(copy.root)
  if made then
    local exporter = { outermost = repository, index = folder .. "/index", copy = copy }
    problem = setmetatable(exporter, Exporter):add_commit(repository, commit, ".")
  end
  if problem then
    return nil, problem
  end
  return copy
end

return export
