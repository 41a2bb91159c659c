-- What a program under test finds in its environment. runtime/profiler/stream.h has the contract.

local device_choice = require "framegate.measure.program.device_choice"
local libraries = require "framegate.measure.program.libraries"
local metrics = require "framegate.results.metrics"
local native = require "framegate.native"
local pass_rules = require "framegate.results.pass_rules"
local program = require "framegate.measure.program"
local tables = require "framegate.util.tables"

local preload = native.preload

local environment = {}

-- What Vulkan's loader takes XDG_DATA_DIRS to be while it is not set.
local DATA_FOLDERS = "/usr/local/share:/usr/share"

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
---@return TemporaryFolder? temporary to close once the program has ended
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
  if preload.SANITIZER_RUNTIME then -- it guards the heap only if it comes before libc
    put_first("LD_PRELOAD", preload.SANITIZER_RUNTIME)
  end
  if ours.FRAMEGATE_CLOCK then
    put_first("LD_PRELOAD", libraries.find(preload.CLOCK_NAME))
  end
  put_first("LD_PRELOAD", libraries.find(preload.NAME))
  -- An implicit layer loads whatever the program's own VK_LAYER_PATH and layers are.
  if (all.XDG_DATA_DIRS or os.getenv "XDG_DATA_DIRS" or "") == "" then
    all.XDG_DATA_DIRS = DATA_FOLDERS
  end
  local layer_folder, temporary = libraries.layer_folder()
  put_first("XDG_DATA_DIRS", layer_folder)
  all.FRAMEGATE_LAYER = "1"
  -- Or a program built with AddressSanitizer refuses to start behind a preloaded library.
  put_first("ASAN_OPTIONS", "verify_asan_link_order=0")
  all = tables.merge(all, ours, pass_rules.variables(description.passes))
  all.FRAMEGATE_DELIMITER = description.delimiter
  all.FRAMEGATE_EXPERIMENTS = description.alteration and description.alteration.rules
  all.FRAMEGATE_GROUPS = own_groups()
  local variables = tables.map(tables.keys(all), function(name)
    return name .. "=" .. all[name]
  end)
  return variables, temporary
end

return environment
