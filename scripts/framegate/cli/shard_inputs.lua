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

---@param paths string[]
---@return string
local function describe_files(paths)
  local real = tables.map(paths, files.resolve)
  -- Named from the folder that holds them all, since runners check out into different ones.
  local top = filepath.folder(real[1])
  for _, path in ipairs(real) do
    while top ~= "/" and not filepath.relative_to(top, path) do
      top = filepath.folder(top)
    end
  end
  local parts = tables.map(real, function(path)
    local source = native.system.kind(path) == "file" and files.read_source(path) or ""
    return (filepath.relative_to(top, path) or path) .. "\0" .. source:gsub("\r\n", "\n")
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

return shard_inputs
