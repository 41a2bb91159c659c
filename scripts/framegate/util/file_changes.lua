-- A set of files that were read, and which of them have been saved since. --watch and the
-- viewer reload by it. It polls, and compares stamps: texts that change when a file does.

local filepath = require "framegate.util.filepath"
local native = require "framegate.native"
local tables = require "framegate.util.tables"

local system = native.system

local file_changes = {}

---How often to look. A change counts once it has stayed the same for one look.
file_changes.INTERVAL = 0.1

---A folder's stamp leaves out the hidden files that editors keep rewriting.
---@param path string
---@return string
function file_changes.stamp(path)
  local names = system.list(path)
  if not names then
    return system.stamp(path) or ""
  end
  table.sort(names)
  local visible = tables.filter(names, function(name)
    return name:sub(1, 1) ~= "."
  end)
  return table.concat(visible, "/")
end

---@class FileChanges
---@field stamps table<string, string> as each was when first read
---@field unsettled string? the changes that the last look found
local FileChanges = {}
FileChanges.__index = FileChanges

---@return FileChanges
function file_changes.new()
  return setmetatable({ stamps = {} }, FileChanges)
end

---@param path string
---@param stamp string? from just before it was read; the default is now
function FileChanges:add(path, stamp)
  self.stamps[path] = self.stamps[path] or stamp or file_changes.stamp(path)
end

---Also watches each file's folder, since the cure for an error may be a file that is not there yet.
function FileChanges:add_folders()
  for _, path in ipairs(tables.keys(self.stamps)) do
    if system.kind(path) ~= "folder" then
      local folder = filepath.folder(path)
      self.stamps[folder] = file_changes.stamp(folder)
    end
  end
end

---Gives nothing while a file is still being written, and each change only once.
---@return string[] paths
function FileChanges:take_changes()
  local changed, stamps = {}, {}
  for _, path in ipairs(tables.keys(self.stamps)) do
    local stamp = file_changes.stamp(path)
    if stamp ~= self.stamps[path] then
      table.insert(changed, path)
      table.insert(stamps, stamp)
    end
  end
  local before = self.unsettled
  self.unsettled = table.concat(changed, "\0") .. "\0" .. table.concat(stamps, "\0")
  if self.unsettled ~= before then
    return {}
  end
  for at, path in ipairs(changed) do
    self.stamps[path] = stamps[at]
  end
  return changed
end

return file_changes
