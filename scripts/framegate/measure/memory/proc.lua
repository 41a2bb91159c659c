-- The files of /proc, or of the folder that FRAMEGATE_PROC names in its place.

local native = require "framegate.native"
local tables = require "framegate.util.tables"

local proc = {}

local named = os.getenv "FRAMEGATE_PROC"
proc.root = named ~= "" and named or "/proc"

local LONGEST_READ = 16384 -- a DRM client's fdinfo is far shorter; an epoll set's has no bound
local EXITING = 0x4 -- the kernel's PF_EXITING

---@alias Pid integer|"self"

---@class ProcessStatus
---@field pid integer
---@field name string
---@field started string tells apart two processes that had the same pid
---@field exited boolean

---@param pid Pid
---@param name string
---@return string
function proc.path(pid, name)
  return ("%s/%s/%s"):format(proc.root, pid, name)
end

---@param pid Pid
---@param name string
---@return string? content
---@return string? problem
function proc.read(pid, name)
  local file <close>, problem = io.open(proc.path(pid, name), "rb")
  if not file then
    return nil, problem
  end
  return (file:read(LONGEST_READ))
end

---@param pid Pid
---@return ProcessStatus?
function proc.status(pid)
  -- The name may hold spaces and brackets, so it ends at the last bracket.
  local number, name, rest = (proc.read(pid, "stat") or ""):match "^(%d+) %((.*)%) (.*)"
  if not number then
    return nil
  end
  local fields = {}
  for field in rest:gmatch "%S+" do
    fields[#fields + 1] = field
  end
  local state = fields[1]
  local flags = math.tointeger(tonumber(fields[7] or "")) or 0
  return {
    pid = tonumber(number),
    name = name,
    started = fields[20],
    exited = state == "Z" or state == "X" or flags & EXITING ~= 0,
  }
end

---@return integer[]? pids in rising order
---@return string? problem
function proc.pids()
  local names, problem = native.system.list(proc.root)
  if not names then
    return nil, problem
  end
  local pids = tables.filter_map(names, function(name)
    return name:match "^%d+$" and math.tointeger(tonumber(name))
  end)
  table.sort(pids)
  return pids
end

return proc
