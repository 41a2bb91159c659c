-- What a program under test finds in its environment. runtime/profiler/stream.h has the contract.

local device_choice = require "framegate.measure.program.device_choice"
local errors = require "framegate.util.errors"
local filepath = require "framegate.util.filepath"
local metrics = require "framegate.results.metrics"
local native = require "framegate.native"
local pass_rules = require "framegate.results.pass_rules"
local program = require "framegate.measure.program"
local tables = require "framegate.util.tables"

local preload, system = native.preload, native.system

local environment = {}

---A name by which another process can open one of our descriptors.
---@param descriptor native.Descriptor
---@return string
function environment.path_of(descriptor)
  return ("%s/fd/%d"):format(system.real_path "/proc/self", descriptor:number())
end

---Kept open for as long as this process lives, when programs load a library through them.
---@type native.Descriptor[]
local library_files = {}

---A library to preload: beside the executable in a build folder, in the installed tree, or else
---the executable's built-in copy.
---@param name string
---@return string path that LD_PRELOAD can hold
local function find_library(name)
  local folder = filepath.folder(system.real_path "/proc/self/exe" or "")
  local installed = ("%s/%s/%s"):format(folder, preload.FOLDER, name)
  local path = system.real_path(filepath.join(folder, name)) or system.real_path(installed)
  -- LD_PRELOAD is split at spaces and colons, expands "$", and has no escapes.
  if path and not path:find "[%s:$]" then
    return path
  end
  local library_file, problem
  if path then
    library_file, problem = native.descriptor.open(path)
  else
    library_file, problem = native.descriptor.memory_file(name, preload.content(name))
  end
  if not library_file then
    errors.unmeasured("cannot open the library to preload: " .. problem)
  end
  table.insert(library_files, library_file)
  return environment.path_of(library_file --[[@as native.Descriptor]])
end

local libraries = {} ---@type table<string, string>

---@return string the calls of each group that a script defined
local function own_groups()
  local groups = tables.filter_map(metrics.all, function(metric)
    return metric.calls and table.concat(metric.calls, ",")
  end)
  return table.concat(groups, ";")
end

---@param description Program
---@param ours table<string, string> how to reach the runner, and what it wants
---@return string[] each as NAME=VALUE
function environment.of(description, ours)
  -- Mesa and NVIDIA each have a variable that turns vsync off.
  local all = { vblank_mode = "0", __GL_SYNC_TO_VBLANK = "0" }
  if description.clock then
    -- Qt's random hash order moves glyphs about in their atlas, and so changes pixels.
    all.QT_HASH_SEED, all.PYTHONHASHSEED = "0", "0"
  end
  all = tables.merge(all, device_choice.variables(description))
  for name, value in pairs(description.env) do
    all[name] = program.spell(value, description.params)
  end
  local function put_first(name, value)
    local rest = all[name] or os.getenv(name) or ""
    all[name] = rest == "" and value or value .. ":" .. rest
  end
  local function put_library_first(name)
    libraries[name] = libraries[name] or find_library(name)
    put_first("LD_PRELOAD", libraries[name])
  end
  if ours.FRAMEGATE_CLOCK then
    put_library_first(preload.CLOCK_NAME)
  end
  put_library_first(preload.NAME)
  -- Or a program built with AddressSanitizer refuses to start behind a preloaded library.
  put_first("ASAN_OPTIONS", "verify_asan_link_order=0")
  all = tables.merge(all, ours, pass_rules.variables(description.passes))
  all.FRAMEGATE_DELIMITER = description.delimiter
  all.FRAMEGATE_GROUPS = own_groups()
  return tables.map(tables.keys(all), function(name)
    return name .. "=" .. all[name]
  end)
end

return environment
