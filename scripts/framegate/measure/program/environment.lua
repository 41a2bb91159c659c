-- What a program under test finds in its environment. runtime/profiler/stream.h has the contract.

local errors = require "framegate.util.errors"
local filepath = require "framegate.util.filepath"
local metrics = require "framegate.results.metrics"
local native = require "framegate.native"
local program = require "framegate.measure.program"
local tables = require "framegate.util.tables"

local launch, system = native.launch, native.system

local environment = {}

---A name by which another process can open one of our descriptors.
---@param descriptor integer
---@return string
function environment.path_of(descriptor)
  return ("%s/fd/%d"):format(system.real_path "/proc/self", descriptor)
end

---Beside the executable, as it is built; in the installed tree; or else its built-in copy.
---@return string
local function find_library()
  local folder = filepath.folder(system.real_path "/proc/self/exe" or "")
  local installed = ("%s/%s/%s"):format(folder, launch.LIBRARY_FOLDER, launch.LIBRARY)
  local path = system.real_path(folder .. "/" .. launch.LIBRARY) or system.real_path(installed)
  -- LD_PRELOAD is split at spaces and colons, expands "$", and has no escapes.
  if path and not path:find "[%s:$]" then
    return path
  end
  local held, problem = launch.hold(path)
  if not held then
    errors.unmeasured("cannot open the library to preload: " .. problem)
  end
  return environment.path_of(held --[[@as integer]])
end

local library ---@type string?

---@return string the calls of each group that a script defined
local function own_groups()
  local groups = tables.map(metrics.all, function(metric)
    return metric.calls and table.concat(metric.calls, ",")
  end)
  return table.concat(groups, ";")
end

---@param subject fg.Scene
---@param ours table<string, string> how to reach the runner, and what it wants
---@return string[] each as NAME=VALUE
function environment.of(subject, ours)
  local description = program.of(subject) --[[@as Program]]
  local all = { vblank_mode = "0", __GL_SYNC_TO_VBLANK = "0" }
  for name, value in pairs(description.env) do
    all[name] = program.spell(value, subject.params)
  end
  local function put_first(name, value)
    local rest = all[name] or os.getenv(name) or ""
    all[name] = value .. (rest ~= "" and ":" .. rest or "")
  end
  library = library or find_library()
  put_first("LD_PRELOAD", library)
  -- Or a program built with AddressSanitizer refuses to start behind a preloaded library.
  put_first("ASAN_OPTIONS", "verify_asan_link_order=0")
  all = tables.merge(all, ours)
  all.FRAMEGATE_DELIMITER, all.FRAMEGATE_GROUPS = description.delimiter, own_groups()
  return tables.map(tables.keys(all), function(name)
    return name .. "=" .. all[name]
  end)
end

return environment
