-- Locks on folders, so that runs which share a machine keep out of each other's way.
-- The kernel drops a lock when its process ends, however it ends.

local native = require "framegate.native"

local system = native.system

local lock = {}

local RETRY_SECONDS = 0.1

---@param folder string
---@param kind "shared"|"exclusive"
---@return native.Descriptor? held closing it unlocks; nil if the folder is in use, or is gone
---@return string? problem if trying again would not help
function lock.try(folder, kind)
  local descriptor, problem = native.descriptor.open(folder)
  if not descriptor then
    return nil, system.kind(folder) and problem or nil
  end
  local locked, lock_problem = descriptor:try_lock(kind)
  -- The last holder may have removed the folder after we opened it.
  if locked and system.stamp("/proc/self/fd/" .. descriptor:number()) == system.stamp(folder) then
    return descriptor
  end
  descriptor:close()
  return nil, lock_problem
end

---Repeats an attempt to get a lock until it gives a result or a problem, or the user interrupts.
---@generic T
---@param attempt fun(): T?, string?
---@param say fun(line: string)
---@return T?
---@return string? problem
function lock.wait(attempt, say)
  local tries = 0
  while not native.process.interrupted() do
    local result, problem = attempt()
    if result or problem then
      return result, problem
    end
    tries = tries + 1
    if tries == 2 then
      say "Waiting for another framegate, which is building the same base"
    end
    system.sleep(RETRY_SECONDS)
  end
  return nil, "interrupted by " .. native.process.interrupted()
end

return lock
