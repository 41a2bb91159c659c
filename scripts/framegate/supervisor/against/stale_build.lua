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
local HEADERS = { h = true, hpp = true }

---@param ... string a command
---@return boolean
local function succeeds(...)
  return process.run({ argv = { ... } }).status == 0
end

---@param in_base string?
---@param path string
---@return boolean
local function is_same(in_base, path)
  return in_base ~= nil and succeeds("cmp", "-s", "--", in_base, path)
end

---@param binary string
---@return string? bytes
local function code_size(binary)
  local listing = process.run({ argv = { "size", "--format=sysv", "--", binary } }).stdout
  return listing:match "\n%.text%s+(%d+)"
end

---Two builds of the same sources differ in their bytes as soon as one path of the build is in them,
---as with -g or __FILE__. The size of their code stays the same.
---@param in_base string
---@param binary string
---@return boolean
local function has_same_code(in_base, binary)
  local size = code_size(binary)
  return size ~= nil and size == code_size(in_base)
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

---@param base Base
---@param old ProgramFiles
---@param new ProgramFiles
---@return string[] paths of the new side's executable and libraries that look like the base's own copies
local function unchanged_binaries(base, old, new)
  local unchanged = {}
  local function add(in_base, path)
    if in_base and path and in_base ~= path and has_same_code(in_base, path) then
      table.insert(unchanged, path)
    end
  end
  add(old.executable, new.executable)
  for _, library in ipairs(new.libraries) do
    add(base:find(library), library)
  end
  return unchanged
end

---@param base Base
---@param source string
---@return boolean whether the checkout has an executable or a library that is newer
local function linked_since(base, source)
  -- stylua: ignore
  local argv = {
    "find", base.counterpart, "(", "-name", ".git", "-o", "-samefile", base.root, ")", "-prune",
    "-o", "-type", "f", "-perm", "-u+x", "-cnewer", source, "-print", "-quit",
  }
  return process.run({ argv = argv }).stdout ~= ""
end

---A change can rightly leave a binary as it was: it may be to a comment, or to another target.
---So the source must also be newer than the binary, and be named in its symbols. Symbols may not name
---a header, and a stripped executable has none. It is then stale if nothing has been linked since.
---@param base Base
---@param binary string
---@param is_executable boolean a stripped library is more likely a third party's
---@param sources table<string, integer> the touched ones, with their times
---@return string? source
local function unbuilt_source(base, binary, is_executable, sources)
  local built = change_times.of({ binary })[binary] or math.huge
  local is_stripped = not succeeds("grep", "-qF", "--", ".symtab", binary)
  return tables.first(tables.keys(sources), function(path)
    -- File times come in ticks of some milliseconds, and no build ends within its source's tick.
    if sources[path] < built or is_same(base:find(path), path) then
      return false
    elseif succeeds("grep", "-qwF", "--", filepath.name(path), binary) then
      return true
    end
    local may_be_unnamed = is_stripped or HEADERS[filepath.extension(path)]
    return may_be_unnamed and is_executable and base.built and not linked_since(base, path)
  end)
end

---@param base Base
---@param old ProgramFiles?
---@param new ProgramFiles?
---@return string? doubt
function stale_build.doubt(base, old, new)
  if not (old and new) then
    return nil
  end
  local binaries = unchanged_binaries(base, old, new)
  local sources = binaries[1] and touched_sources(base) or {}
  if not sources[1] then
    return nil
  end
  local times = change_times.of(sources)
  for _, binary in ipairs(binaries) do
    local source = unbuilt_source(base, binary, binary == new.executable, times)
    if source then
      local doubt = "%s looks the same as the base's, and is older than the changed source %s; "
        .. "build the new side first, since --build builds only the base"
      return doubt:format(base:name(binary), base:name(source))
    end
  end
end

return stale_build
