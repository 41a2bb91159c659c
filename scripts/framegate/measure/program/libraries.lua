-- Finds what is loaded into a program under test: the preloaded libraries, and the Vulkan layer's
-- manifest. They are beside the executable in a build folder, in the installed tree, or else built in.

local errors = require "framegate.util.errors"
local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local native = require "framegate.native"

local preload, system = native.preload, native.system

local libraries = {}

local MANIFEST = "vulkan/implicit_layer.d/framegate_layer.json"
libraries.MANIFEST = MANIFEST

---A name by which another process can open one of our descriptors.
---@param descriptor native.Descriptor
---@return string
function libraries.path_of(descriptor)
  return ("%s/fd/%d"):format(system.real_path "/proc/self", descriptor:number())
end

---Kept open for as long as this process lives, when programs load a file through them.
---@type native.Descriptor[]
local open_files = {}

---@param descriptor native.Descriptor?
---@param problem string?
---@return string path
local function keep_open(descriptor, problem)
  if not descriptor then
    errors.unmeasured("cannot open the library to preload: " .. problem)
  end
  table.insert(open_files, descriptor)
  return libraries.path_of(descriptor --[[@as native.Descriptor]])
end

---LD_PRELOAD is split at spaces and colons, expands "$", and has no escapes.
---@param path string
---@return string path that a list in a variable can hold
local function listable(path)
  return path:find "[%s:$]" and keep_open(native.descriptor.open(path)) or path
end

---@param name string
---@return string? folder that holds it
local function folder_with(name)
  local own = filepath.folder(system.real_path "/proc/self/exe" or "")
  for _, folder in ipairs { own, filepath.join(own, preload.FOLDER) } do
    if system.kind(filepath.join(folder, name)) then
      return system.real_path(folder)
    end
  end
end

local found = {} ---@type table<string, string>

---@param name string
---@return string path
function libraries.find(name)
  if not found[name] then
    local folder = folder_with(name)
    found[name] = folder and listable(filepath.join(folder, name))
      or keep_open(native.descriptor.memory_file(name, preload.content(name)))
  end
  return found[name]
end

---A folder for XDG_DATA_DIRS, where Vulkan's loader looks for layers.
---@return string path
---@return TemporaryFolder? temporary to close once the program has ended
function libraries.layer_folder()
  local folder = folder_with(MANIFEST)
  if folder and folder == folder_with(preload.NAME) then
    found[MANIFEST] = found[MANIFEST] or listable(folder)
    return found[MANIFEST]
  end
  local manifest = assert(native.json.decode(preload.content "framegate_layer.json"))
  manifest.layer.library_path = libraries.find(preload.NAME)
  local temporary, problem = files.temporary_folder "framegate-layer"
  if temporary then
    local path = filepath.join(temporary.path, MANIFEST)
    problem = select(2, files.write(path, native.json.encode(manifest)))
  end
  if problem then
    errors.unmeasured("cannot write the Vulkan layer's manifest: " .. problem)
  end
  ---@cast temporary TemporaryFolder
  return listable(temporary.path), temporary
end

return libraries
