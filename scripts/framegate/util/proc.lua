-- What /proc says of processes. `proc.own` goes by the pids that this process sees. `proc.host` is the
-- folder that FRAMEGATE_PROC names: in a container, the host's /proc, which has other pids.

local native = require "framegate.native"
local tables = require "framegate.util.tables"

local proc = {}

local LONGEST_READ = 16384 -- a DRM client's fdinfo is far shorter; an epoll set's has no bound
local EXITING = 0x4 -- the kernel's PF_EXITING

---@alias Pid integer|"self"

---@class ProcessStatus
---@field pid integer
---@field parent integer
---@field name string
---@field started string tells apart two processes that had the same pid
---@field exited boolean

---@class ProcFolder
---@field root string
local Folder = {}
Folder.__index = Folder

local named = os.getenv "FRAMEGATE_PROC"
proc.own = setmetatable({ root = "/proc" }, Folder)
proc.host = setmetatable({ root = named ~= "" and named or "/proc" }, Folder)

---@param pid Pid
---@param name string
---@return string
function Folder:path(pid, name)
  return ("%s/%s/%s"):format(self.root, pid, name)
end

---@param pid Pid
---@param name string
---@param whole boolean? by default only its start
---@return string content empty if it cannot be read, as when the process has gone
function Folder:read(pid, name, whole)
  local file <close> = io.open(self:path(pid, name), "rb")
  return file and file:read(whole and "a" or LONGEST_READ) or ""
end

---@param pid Pid
---@return string? path
function Folder:executable(pid)
  return (native.system.real_path(self:path(pid, "exe")))
end

---@param pid Pid
---@return table<string, string> variables that it started with
function Folder:environment(pid)
  local variables = {}
  for name, value in self:read(pid, "environ", true):gmatch "([^=\0]+)=([^\0]*)" do
    variables[name] = value
  end
  return variables
end

---@param pid Pid
---@return string[] paths of the shared libraries that it has loaded
function Folder:libraries(pid)
  local found = {}
  for path in self:read(pid, "maps", true):gmatch " (/[^\n]*%.so[.%d]*)\n" do
    found[path] = true
  end
  return tables.keys(found)
end

---@param pid Pid
---@return ProcessStatus?
function Folder:status(pid)
  -- The name may hold spaces and brackets, so it ends at the last bracket.
  local number, name, rest = self:read(pid, "stat"):match "^(%d+) %((.*)%) (.*)"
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

---@return integer[]? pids in rising order
---@return string? problem
function Folder:pids()
  local names, problem = native.system.list(self.root)
  if not names then
    return nil, problem
  end
  local pids = tables.filter_map(names, function(name)
    return name:match "^%d+$" and math.tointeger(tonumber(name))
  end)
  table.sort(pids)
  return pids
end

---A process of our own PID namespace, by the number that it has in `proc.host`.
---@param pid integer
---@return integer? pid nil if it is not there
function proc.outer_pid(pid)
  local own, own_pid = proc.host:status "self", native.process.pid()
  if not own or own.pid == own_pid then
    return pid
  elseif pid == own_pid then
    return own.pid
  end
  -- Other containers have the same numbers, but not with the same start time.
  local inner = proc.own:status(pid)
  for _, candidate in ipairs(inner and proc.host:pids() or {}) do
    local status = proc.host:status(candidate)
    if inner and status and status.started == inner.started then
      local innermost = proc.host:read(candidate, "status"):match "\nNSpid:[^\n]-(%d+)\n"
      if tonumber(innermost) == pid then
        return candidate
      end
    end
  end
end

return proc
