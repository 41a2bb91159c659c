-- --build builds only the base. This finds a new side that was not built after its sources changed,
-- and so compares equal with the base whatever the change costs.

local change_times = require "framegate.supervisor.base.change_times"
local filepath = require "framegate.util.filepath"
local git = require "framegate.util.git"
local process = require "framegate.util.process"
local tables = require "framegate.util.tables"

local stale_build = {}

-- Only what is compiled in: an executable also names the shaders and data that it loads.
local SOURCES = { "*.c", "*.cc", "*.cpp", "*.cxx", "*.h", "*.hpp", "*.rs", "*.zig" }

---@param ... string a command
---@return boolean
local function succeeds(...)
  return process.run({ argv = { ... } }).status == 0
end

---@param base Base
---@return string[] paths absolute, of the new side's sources that may differ from the base's
local function touched_sources(base)
  local repository = base.commit and git.open(base.counterpart)
  if not repository then
    return {}
  end
  local listing =
    repository:ask("diff-index", "--name-only", "-z", base.commit, "--", table.unpack(SOURCES))
  local paths = {}
  for name in (listing or ""):gmatch "[^\0]+" do
    table.insert(paths, filepath.join(repository.top, name))
  end
  return paths
end

---A change can rightly leave an executable as it was: it may be to a comment, or to another target.
---So the source must also be newer than the executable, and be named in its symbols.
---@param base Base
---@param old ProgramFiles?
---@param new ProgramFiles?
---@return string? doubt
function stale_build.doubt(base, old, new)
  local executable = new and new.executable
  if not (executable and old and old.executable) or old.executable == executable then
    return nil
  elseif not succeeds("cmp", "-s", "--", old.executable, executable) then
    return nil
  end
  local built = change_times.of({ executable })[executable] or math.huge
  local sources = touched_sources(base)
  local times = sources[1] and change_times.of(sources) or {}
  local stale = tables.first(sources, function(path)
    local in_base = base:find(path)
    -- File times come in ticks of some milliseconds, and no build ends within its source's tick.
    return (times[path] or 0) >= built
      and not (in_base and succeeds("cmp", "-s", "--", in_base, path))
      and succeeds("grep", "-qwF", "--", path:match "[^/]*$", executable)
  end)
  if stale then
    local doubt = "%s is the same as the base's, and older than its changed source %s; "
      .. "build the new side first, since --build builds only the base"
    return doubt:format(base:name(executable), base:name(stale))
  end
end

return stale_build
