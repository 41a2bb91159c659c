-- Git LFS for the base's copy. Git stores such a file as a short pointer, and git-lfs swaps in the
-- content. Where it did not, the content is looked for on this machine.

local filepath = require "framegate.util.filepath"
local native = require "framegate.native"
local process = require "framegate.util.process"

local lfs = {}

-- From the specification of pointers.
lfs.MAX_POINTER_BYTES = 1024
local POINTER =
  "^version https://git%-lfs%.github%.com/spec/v1\r?\n(.-)oid sha256:(%x+)\r?\nsize (%d+)"

---@class LfsPointer
---@field id string the content's SHA-256
---@field size integer
---@field transformed boolean an extension of git-lfs stands between the stored content and the file

---@param path string
---@return LfsPointer? nil if the file is anything else
function lfs.read_pointer(path)
  if native.system.kind(path) ~= "file" then
    return nil
  end
  local file <close> = io.open(path, "rb")
  local start = file and file:read(lfs.MAX_POINTER_BYTES)
  local extensions, id, size = (start or ""):match(POINTER)
  if id then
    return { id = id, size = tonumber(size), transformed = extensions ~= "" }
  end
end

---@param repository Repository
---@return boolean
local function is_installed(repository)
  return repository:ask("lfs", "version") ~= nil
end

---Settings under which a checkout leaves a pointer, and goes on, where it cannot get the content.
---@param repository Repository
---@return string[] settings each NAME=VALUE
function lfs.lenient_settings(repository)
  if is_installed(repository) then
    return { "lfs.skipDownloadErrors=true" }
  end
  return { "filter.lfs.process=", "filter.lfs.smudge=", "filter.lfs.required=false" }
end

---@param path string
---@return integer?
local function size_of(path)
  local file <close> = io.open(path, "rb")
  return file and file:seek "end"
end

---@param path string
---@param pointer LfsPointer
---@return boolean
local function has_content(path, pointer)
  if size_of(path) ~= pointer.size then
    return false
  end
  -- It marks a line with a backslash if it has escaped the file's name.
  return process.run({ argv = { "sha256sum", path } }).stdout:match "^\\?(%x+)" == pointer.id
end

---@class LfsStore What a repository has fetched.
---@field folder string
---@field advice string how to fetch what it lacks of the base's commit
local Store = {}
Store.__index = Store

---@param repository Repository
---@param commit string
---@return LfsStore
function lfs.store(repository, commit)
  local folder = repository:shared_path(repository:ask("config", "lfs.storage") or "lfs")
  local first = is_installed(repository) and "" or "install git-lfs and "
  local advice = ("%srun `%s lfs fetch origin %s`"):format(first, repository:command(), commit)
  return setmetatable({ folder = folder, advice = advice }, Store)
end

---Replaces a pointer with its content: from the store, or from the new side if it is the same there.
---@param path string
---@param pointer LfsPointer
---@param new_path string
---@return boolean replaced
function Store:fill(path, pointer, new_path)
  if pointer.transformed then
    return false
  end
  local id = pointer.id
  local stored =
    filepath.join(self.folder, ("objects/%s/%s/%s"):format(id:sub(1, 2), id:sub(3, 4), id))
  for _, source in ipairs { stored, new_path } do
    if has_content(source, pointer) then
      return process.run({ argv = { "cp", source, path } }).status == 0
    end
  end
  return false
end

return lfs
