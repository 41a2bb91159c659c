-- Tells when files last changed, to find those that --build wrote outside the base. It reads the
-- ctime, since `install -p` and `cp -p` set the time of modification back.

local files = require "framegate.util.files"
local process = require "framegate.util.process"

local change_times = {}

---@class BuildTime When --build ran, in nanoseconds by the clock that stamps files.
---@field began integer
---@field ended integer

---@param paths string[]
---@return table<string, integer> nanoseconds by path; one that cannot be read is missing
function change_times.of(paths)
  local argv = { "stat", "--dereference", "--printf=%.9Z %n\\0", "--", table.unpack(paths) }
  local times = {}
  for seconds, fraction, path in process.run({ argv = argv }).stdout:gmatch "(%d+)%D(%d+) ([^\0]+)" do
    times[path] = tonumber(seconds .. fraction)
  end
  return times
end

---The time by the clock that stamps files, which lags behind the system's own.
---@return integer? nanoseconds
---@return string? problem
function change_times.now()
  local folder <close>, problem = files.temporary_folder "framegate-clock"
  if not folder then
    return nil, problem
  end
  local time = change_times.of({ folder.path })[folder.path]
  if not time then
    return nil, "`stat` of GNU coreutils is needed"
  end
  return time
end

return change_times
