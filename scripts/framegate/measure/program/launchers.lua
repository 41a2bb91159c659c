-- Looks among a program's processes for one that uses a graphics API, but was started without what the
-- runner put in the environment. It must be seen while it lives.

local filepath = require "framegate.util.filepath"
local libraries = require "framegate.measure.program.libraries"
local native = require "framegate.native"
local proc = require "framegate.util.proc"
local tables = require "framegate.util.tables"

local launchers = {}

local GRAPHICS_LIBRARIES = { "/libGL%.so", "/libGLX%.so", "/libEGL%.so", "/libvulkan%.so" }
local CLEARED = "a launcher cleared the environment of %s; it must pass on LD_PRELOAD and the "
  .. "FRAMEGATE_ variables"
local LOST_LAYER = "a launcher reset XDG_DATA_DIRS for %s; it must keep what is there, since the "
  .. "Vulkan layer is found by it"
local LOST_PRELOAD = "a launcher %s for %s; it must keep what is there, as in "
  .. 'LD_PRELOAD="$LD_PRELOAD:other.so"'

---@param ancestor integer
---@return ProcessStatus[]
local function descendants(ancestor)
  local children = {}
  for _, pid in ipairs(proc.own:pids() or {}) do
    local status = proc.own:status(pid)
    if status then
      children[status.parent] = children[status.parent] or {}
      table.insert(children[status.parent], status)
    end
  end
  local found = tables.merge(children[ancestor] or {})
  for _, status in ipairs(found) do -- which grows meanwhile
    tables.append(found, children[status.pid] or {})
    children[status.pid] = nil
  end
  return found
end

---@param folders string as in XDG_DATA_DIRS
---@return boolean
local function has_layer(folders)
  for folder in folders:gmatch "[^:]+" do
    if native.system.kind(filepath.join(folder, libraries.MANIFEST)) then
      return true
    end
  end
  return false
end

---@param status ProcessStatus
---@return string?
local function what_it_lost(status)
  local maps = proc.own:read(status.pid, "maps", true)
  local draws = tables.first(GRAPHICS_LIBRARIES, function(library)
    return maps:find(library)
  end)
  if not draws then
    return nil
  end
  local variables = proc.own:environment(status.pid)
  local name = filepath.name(proc.own:executable(status.pid) or status.name)
  local preloads = variables.LD_PRELOAD
  -- The library may also be named by one of the runner's descriptors.
  local is_named = (preloads or ""):find(native.preload.NAME, 1, true)
    or (preloads or ""):find "/fd/%d"
  local now = proc.own:status(status.pid)
  if not now or now.exited then
    return nil -- its environment may have read as empty
  elseif not variables.FRAMEGATE_SOCKET then
    return CLEARED:format(name)
  elseif maps:find "/libvulkan%.so" and not has_layer(variables.XDG_DATA_DIRS or "") then
    return LOST_LAYER:format(name)
  elseif not is_named then
    local change = preloads and ('reset LD_PRELOAD to "%s"'):format(preloads)
      or "removed LD_PRELOAD"
    return LOST_PRELOAD:format(change, name)
  end
end

---@param reaper integer the process that the program runs under
---@return string? cause
function launchers.find_reset(reaper)
  return tables.filter_map(descendants(reaper), what_it_lost)[1]
end

return launchers
