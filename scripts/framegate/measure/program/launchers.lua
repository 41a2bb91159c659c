-- Looks among a program's processes for one that uses a graphics API, but was started without what the
-- runner put in the environment. It must be seen while it lives.

local filepath = require "framegate.util.filepath"
local libraries = require "framegate.measure.program.libraries"
local native = require "framegate.native"
local proc = require "framegate.measure.memory.proc"
local tables = require "framegate.util.tables"

local launchers = {}

local GRAPHICS_LIBRARIES = { "/libGL%.so", "/libGLX%.so", "/libEGL%.so", "/libvulkan%.so" }

---@param ancestor integer
---@return ProcessStatus[]
local function descendants(ancestor)
  local children = {}
  for _, status in ipairs(tables.filter_map(proc.pids() or {}, proc.status)) do
    children[status.parent] = children[status.parent] or {}
    table.insert(children[status.parent], status)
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
  local maps = proc.read_whole(status.pid, "maps")
  local draws = tables.filter(GRAPHICS_LIBRARIES, function(library)
    return maps:find(library)
  end)
  if not draws[1] then
    return nil
  end
  local variables = "\0" .. proc.read_whole(status.pid, "environ")
  local name = filepath.name(native.system.real_path(proc.path(status.pid, "exe")) or status.name)
  local preloads = variables:match "%zLD_PRELOAD=([^%z]*)"
  -- The library may also be named by one of the runner's descriptors.
  local is_named = (preloads or ""):find(native.preload.NAME, 1, true)
    or (preloads or ""):find "/fd/%d"
  local now = proc.status(status.pid)
  if not now or now.exited then
    return nil -- its environment may have read as empty
  elseif not variables:find "%zFRAMEGATE_SOCKET=" then
    return ("a launcher cleared the environment of %s; it must pass on LD_PRELOAD and the "):format(
      name
    ) .. "FRAMEGATE_ variables"
  elseif
    maps:find "/libvulkan%.so" and not has_layer(variables:match "%zXDG_DATA_DIRS=([^%z]*)" or "")
  then
    return ("a launcher reset XDG_DATA_DIRS for %s; it must keep what is there, "):format(name)
      .. "since the Vulkan layer is found by it"
  elseif not is_named then
    local change = preloads and ('reset LD_PRELOAD to "%s"'):format(preloads)
      or "removed LD_PRELOAD"
    return ("a launcher %s for %s; it must keep what is there, as in "):format(change, name)
      .. 'LD_PRELOAD="$LD_PRELOAD:other.so"'
  end
end

---@param reaper integer the process that the program runs under
---@return string? cause
function launchers.find_reset(reaper)
  local outer = proc.outer_pid(reaper)
  return outer and tables.filter_map(descendants(outer), what_it_lost)[1]
end

return launchers
