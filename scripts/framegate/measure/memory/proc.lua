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
---@field parent integer
---@field name string
---@field started string tells apart two processes that had the same pid
---@field exited boolean

---@param pid Pid
---@param name string
---@return string
function proc.path(pid, name)
  return ("%s/%s/%s"):format(proc.root, pid, name)
end

---@param path string
---@return string? content
---@return string? problem
local function read(path)
  local file <close>, problem = io.open(path, "rb")
  if not file then
    return nil, problem
  end
  return (file:read(LONGEST_READ))
end

---@param pid Pid
---@param name string
---@return string? content
---@return string? problem
function proc.read(pid, name)
  return read(proc.path(pid, name))
end

---For files such as `maps`, which `proc.read` would cut short.
---@param pid Pid
---@param name string
---@return string content empty if it cannot be read
function proc.read_whole(pid, name)
  local file <close> = io.open(proc.path(pid, name), "rb")
  return file and file:read "a" or ""
end

---@param path string of a process's `stat`
---@return ProcessStatus?
local function read_status(path)
  -- The name may hold spaces and brackets, so it ends at the last bracket.
  local number, name, rest = (read(path) or ""):match "^(%d+) %((.*)%) (.*)"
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
    parent = math.tointeger(tonumber(fields[2] or "")) or 0,
    name = name,
    started = fields[20],
    exited = state == "Z" or state == "X" or flags & EXITING ~= 0,
  }
end

---@param pid Pid
---@return ProcessStatus?
function proc.status(pid)
  return read_status(proc.path(pid, "stat"))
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

---A process of our own PID namespace, by the number that it has under `proc.root`. The two differ
---when that is the host's /proc, mounted in a container.
---@param pid integer
---@return integer? pid nil if it is not there
function proc.outer_pid(pid)
  local own, own_pid = proc.status "self", native.process.pid()
  if not own or own.pid == own_pid then
    return pid
  elseif pid == own_pid then
    return own.pid
  end
  -- Other containers have the same numbers, but not with the same start time.
  local inner = read_status(("/proc/%d/stat"):format(pid))
  for _, candidate in ipairs(inner and proc.pids() or {}) do
    local status = proc.status(candidate)
    if inner and status and status.started == inner.started then
      local innermost = (proc.read(candidate, "status") or ""):match "\nNSpid:[^\n]-(%d+)\n"
      if tonumber(innermost) == pid then
        return candidate
      end
    end
  end
end

return proc
