-- What a shard ran with, as digests. results/shards.lua merges only shards that agree in them.

local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local git = require "framegate.util.git"
local native = require "framegate.native"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local shard_inputs = {}

-- The options that change what is measured or how it is judged. Those that choose a device, a
-- time limit or an output belong to the runner.
local OPTIONS =
  [[accept all_shaders build compile_for draws fail_on_removed fail_on_skip frames gate
  max_regression min_delta pipeline require_gpu set size strict timer update_budgets update_images
  warmup]]

---Files are named from here, since runners check out into different folders.
---@param real string[] the real paths of the test files
---@return string folder that holds them all
local function common_folder(real)
  local top = filepath.folder(real[1])
  for _, path in ipairs(real) do
    while top ~= "/" and not filepath.relative_to(top, path) do
      top = filepath.folder(top)
    end
  end
  return top
end

---@param folder string
---@param path string
---@return string relative
local function name_from(folder, path)
  return filepath.relative_to(folder, path) or ("../" .. name_from(filepath.folder(folder), path))
end

---@param path string
---@return string source empty if it cannot be read
local function source_of(path)
  return native.system.kind(path) == "file" and files.read_source(path) or ""
end

---@param paths string[]
---@return string
local function describe_files(paths)
  local real = tables.map(paths, files.resolve)
  local top = common_folder(real)
  local parts = tables.map(real, function(path)
    return name_from(top, path) .. "\0" .. source_of(path)
  end)
  return table.concat(parts, "\0")
end

---@param folder string
---@return string? changes the blob ids of tracked files that differ from HEAD; nil without git
local function describe_changes(folder)
  local repository = git.open(folder)
  local patch = repository and repository:ask("diff-index", "--patch", "--full-index", "HEAD", "--")
  if not patch then
    return nil
  end
  local ids = {}
  for pair in patch:gmatch "\nindex (%x+%.%.%x+)" do
    ids[#ids + 1] = pair
  end
  return table.concat(ids, " ")
end

---@param arguments table
---@param paths string[] the test files, in the order in which their tests are dealt out
---@param base Base?
---@return table<string, string> digests by the name that a message gives each input
function shard_inputs.digests(arguments, paths, base)
  local inputs = {
    ["test files"] = describe_files(paths),
    ["--against"] = tostring(arguments.against ~= nil),
    ["base commit"] = base and (base.commit or "a folder"),
  }
  -- A shard that updates files changes the tree for the next one.
  if not (arguments.update_budgets or arguments.update_images) then
    inputs["uncommitted changes"] = describe_changes(filepath.folder(paths[1]))
  end
  for name in OPTIONS:gmatch "%S+" do
    inputs["--" .. name:gsub("_", "-")] = native.json.encode { arguments[name] }
  end
  local digests = {}
  for name, value in pairs(inputs) do
    digests[name] = text.digest(value)
  end
  return digests
end

---Gives a listener for the files that tests read, which adds the digest of each Lua module: git may
---not track it. One that git ignores belongs to the runner, as a build's output does.
---@param digests table<string, string>
---@param paths string[] the test files
---@return fun(read: { path: integer[] })
function shard_inputs.module_listener(digests, paths)
  local real, seen = tables.map(paths, files.resolve), {}
  for _, path in ipairs(real) do
    seen[path] = true
  end
  local top, repository = common_folder(real), git.open(filepath.folder(paths[1]))
  return function(read)
    local path = files.resolve(string.char(table.unpack(read.path)))
    if seen[path] or filepath.extension(path) ~= "lua" then
      return
    end
    seen[path] = true
    if not (repository and repository:ask("check-ignore", "--", path)) then
      digests[text.valid(name_from(top, path))] = text.digest(source_of(path))
    end
  end
end

return shard_inputs
