-- Follows what a script reads while it is one side of --against. The base must not read the new
-- side's files, or a change in them would be on both sides, and would not be seen.

local base_folders = require "framegate.util.base_folders"
local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local native = require "framegate.native"
local tables = require "framegate.util.tables"

local script_reads = {}

local read = {} ---@type table<string, boolean> by absolute path

---@param path string
local function note(path)
  local absolute = files.resolve(path)
  if not filepath.is_kernel_file(absolute) then
    read[absolute] = true
  end
end

---@return string[] paths that it has read, or tried to
function script_reads.list()
  return tables.keys(read)
end

---@param path string
---@param base BaseFolders?
---@return string path the base's own copy, if this is one of the new side's files and it has one
local function own_copy(path, base)
  if not base then
    return path
  end
  local inner = base_folders.on_new_side(base, files.resolve(path))
  if inner and native.system.kind(filepath.join(base.root, inner)) then
    return filepath.join(base.root, inner)
  end
  return path
end

---Has `script_reads.list` keep all that is read from now on.
function script_reads.record()
  files.listen(note)
end

---Wraps Lua's own ways to read a file, so that the listeners of util/files.lua hear of them too.
---@param base BaseFolders? nil on the new side
function script_reads.follow(base)
  local function redirect(path)
    if type(path) ~= "string" or path == "" then
      return path
    end
    path = own_copy(path, base)
    files.announce(path)
    return path
  end
  for holder, names in pairs { [_G] = { "dofile", "loadfile" }, [io] = { "lines", "input" } } do
    for _, name in ipairs(names) do
      local original = holder[name]
      holder[name] = function(path, ...)
        return original(redirect(path), ...)
      end
    end
  end
  local open = io.open
  rawset(io, "open", function(path, mode)
    local only_reads = mode == nil or mode == "r" or mode == "rb"
    return open(only_reads and redirect(path) or path, mode)
  end)
  local function searcher(field, load_file)
    return function(name)
      for template in package[field]:gmatch "[^;]+" do
        local path = own_copy((template:gsub("%?", { ["?"] = name:gsub("%.", "/") })), base)
        if native.system.kind(path) == "file" then
          files.announce(path)
          return (load_file(path, name)), path
        end
      end
    end
  end
  -- Before Lua's own, which then only words the error.
  table.insert(
    package.searchers,
    2,
    searcher("path", function(path)
      return assert(loadfile(path))
    end)
  )
  table.insert(
    package.searchers,
    3,
    searcher("cpath", function(path, name)
      return package.loadlib(path, "luaopen_" .. name:gsub("%-.*", ""):gsub("%.", "_"))
    end)
  )
end

return script_reads
