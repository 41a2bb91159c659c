-- Finding files, reading them, and writing that never leaves half a file.

local filepath = require "framegate.util.filepath"
local lock = require "framegate.util.lock"
local native = require "framegate.native"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local system = native.system

local files = {}

local open = io.open -- the real one: a side of --against gives its script another

---@class ReadListener
---@field notify fun(path: string)
local Listener = {}
Listener.__index = Listener

---@type ReadListener[]
local listeners = {}

function Listener:close()
  local position = tables.find(listeners, self)
  if position then
    table.remove(listeners, position)
  end
end

Listener.__close = Listener.close

---Until the result is closed, `notify` is told of each file just before it is read, whether or not
---the read succeeds. That is how --watch and --against learn what a test depends on.
---@param notify fun(path: string)
---@return ReadListener
function files.listen(notify)
  local listener = setmetatable({ notify = notify }, Listener)
  listeners[#listeners + 1] = listener
  return listener
end

---@param folder string
---@param name string of one entry
---@return string[] entries that very one if it is there, or else those that differ only in case
local function entries_named(folder, name)
  if system.kind(filepath.join(folder, name)) then
    return { name }
  end
  return tables.filter(system.list(folder) or {}, function(entry)
    return entry:lower() == name:lower()
  end)
end

---@param folder string
---@param name string
---@return string? path if each part of the name matches one entry alone, in any letter case
local function find_in_any_case(folder, name)
  local path = filepath.is_absolute(name) and "/" or folder
  for part in name:gmatch "[^/]+" do
    local matches = entries_named(path, part)
    if #matches ~= 1 then
      return nil
    end
    path = filepath.join(path, matches[1])
  end
  return path
end

---Finds a file that another one refers to. Failing an exact match, letter case is ignored, as it
---was if they were saved on Windows or macOS.
---@param folders string[]
---@param names string[] in order of preference
---@return string?
function files.locate(folders, names)
  for _, find in ipairs { filepath.join, find_in_any_case } do
    for _, name in ipairs(names) do
      for _, folder in ipairs(folders) do
        local path = find(folder, name)
        if path and system.kind(path) == "file" then
          return path
        end
      end
    end
  end
end

---Like a real path, but its last parts need not exist.
---@param path string
---@return string absolute
function files.resolve(path)
  local real = system.real_path(path)
  if real or path == "." then
    return real or path
  end
  local folder, name = files.resolve(filepath.folder(path)), filepath.name(path)
  if name == ".." then
    return filepath.folder(folder)
  elseif name == "." or name == "" then
    return folder
  end
  return filepath.join(folder, name)
end

---Tells the listeners of a file that is about to be read.
---@param path string
function files.announce(path)
  for _, listener in ipairs(listeners) do
    listener.notify(path)
  end
end

---Opens a file for reading, and tells the listeners.
---@param path string
---@return file*? file
---@return string? problem
function files.open(path)
  files.announce(path)
  return open(path, "rb")
end

---@param path string
---@param limit integer bytes
---@return string? content
---@return string? problem
function files.read(path, limit)
  local file <close>, problem = files.open(path)
  if not file then
    return nil, problem
  end
  local too_large = ("%s: larger than the limit of %d MiB"):format(path, limit >> 20)
  if system.kind(path) == "file" then
    if (file:seek "end" or 0) > limit then
      return nil, too_large
    end
    file:seek "set"
  end
  local pieces, size = {}, 0 -- a pipe has no size, and a file may grow
  repeat
    local piece, cause = file:read(1 << 20)
    size = size + #(piece or "")
    if cause then
      return nil, ("%s: %s"):format(path, cause)
    elseif size > limit then
      return nil, too_large
    end
    pieces[#pieces + 1] = piece
  until not piece
  return table.concat(pieces)
end

---A script or a shader, however it was saved.
---@param path string
---@return string? content
---@return string? problem
function files.read_source(path)
  local bytes, problem = files.read(path, 64 << 20)
  return bytes and text.decode(bytes), problem
end

---@param path string
---@return boolean? made
---@return string? problem
function files.make_folders(path)
  if system.kind(path) == "folder" then
    return true
  elseif system.kind(path) then
    return nil, path .. ": Not a directory"
  end
  local parent = filepath.folder(path)
  if parent ~= path then
    local made, problem = files.make_folders(parent)
    if not made then
      return nil, problem
    end
  end
  return system.make_folder(path)
end

---@class TemporaryFolder
---@field path string its real path
---@field package held native.Descriptor? its lock, which tells other runs that it is in use
local TemporaryFolder = {}
TemporaryFolder.__index = TemporaryFolder

function TemporaryFolder:close()
  system.remove_folder(self.path)
  if self.held then
    self.held:close()
  end
end

TemporaryFolder.__close = TemporaryFolder.close

---A new folder in $TMPDIR. Closing it removes it with all that is in it.
---@param prefix string the start of its name
---@return TemporaryFolder? folder
---@return string? problem
function files.temporary_folder(prefix)
  local path, problem = system.make_temporary_folder(prefix)
  if not path then
    return nil, problem
  end
  local held, cannot_lock = lock.try(path, "shared")
  if not held and not cannot_lock then -- another run has just taken it for abandoned
    return files.temporary_folder(prefix)
  end
  local folder = setmetatable({ path = path, held = held }, TemporaryFolder)
  return folder
end

---@param path string
---@return boolean is_stream it names a device or a pipe
function files.is_stream(path)
  return system.kind(path) == "other" or path:match "^/dev/std%a+$" ~= nil
end

---Removes the temporary folders of runs that were killed.
function files.remove_abandoned_folders()
  local parent = (os.getenv "TMPDIR" or ""):match ".+" or "/tmp"
  for _, name in ipairs(system.list(parent) or {}) do
    local path = name:find "^framegate%-%a+%.locked%w%w%w%w%w%w$" and filepath.join(parent, name)
    local held <close> = path and system.kind(path) == "folder" and lock.try(path, "exclusive")
    if path and held then
      system.remove_folder(path)
    end
  end
end

---A device or a pipe is written in place. Anything else is written beside itself, then renamed.
---@param path string
---@return string destination
---@return string? draft
function files.plan_write(path)
  if files.is_stream(path) then
    return path
  end
  local destination = system.real_path(path) or path
  return destination, ("%s.%d.tmp"):format(destination, native.process.pid())
end

---@param path string
---@param cause string?
---@return nil
---@return string
local function cannot_write(path, cause)
  local reason = (cause or ""):match("[^:]*$"):gsub("^ ", "") -- without the name of the draft
  return nil, ("cannot write %s: %s"):format(path, reason)
end

---@param path string
---@param draft string?
---@return file*? file
---@return string? problem
local function open_draft(path, draft)
  if system.kind(path) == "folder" or path:match "/$" or path == "" then
    return cannot_write(path, "It names a folder")
  end
  local made, problem = files.make_folders(filepath.folder(path))
  if not made then
    return cannot_write(path, problem)
  end
  local file, cause = io.open(draft or path, draft and "wb" or "ab")
  if not file then
    return cannot_write(path, cause)
  end
  return file
end

---By folder, the drafts that were there when this process first wrote to it.
---@type table<string, string[]>
local earlier_drafts = {}

---Removes the drafts that killed runs left of a file.
---@param destination string
local function remove_abandoned_drafts(destination)
  local folder = filepath.folder(destination)
  earlier_drafts[folder] = earlier_drafts[folder]
    or tables.filter(system.list(folder) or {}, function(name)
      return filepath.extension(name) == "tmp"
    end)
  for _, name in ipairs(earlier_drafts[folder]) do
    local target, pid = name:match "^(.*)%.(%d+)%.tmp$"
    if target == filepath.name(destination) and not system.kind("/proc/" .. pid) then
      os.remove(filepath.join(folder, name))
    end
  end
end

---Whether `files.write` could succeed. It makes the folders, removes the drafts that killed runs
---left of the file, and leaves the file as it is.
---@param path string
---@return boolean? writable
---@return string? problem
function files.check_writable(path)
  local destination, draft = files.plan_write(path)
  if not draft then
    return true
  end
  remove_abandoned_drafts(destination)
  local file <close>, problem = open_draft(path, draft)
  os.remove(draft)
  return file and true, problem
end

---@param file file*
---@param content string|string[]
---@return string? cause of a failure
local function write_and_close(file, content)
  local write_cause
  local pieces = type(content) == "table" and content or { content } ---@cast pieces string[]
  for _, piece in ipairs(pieces) do
    write_cause = write_cause or select(2, file:write(piece))
  end
  local _, sync_cause = system.sync(file)
  local _, close_cause = file:close()
  return close_cause or write_cause or sync_cause
end

---Replaces a file with the whole of `content`, or leaves it as it was.
---@param path string
---@param content string|string[] or its pieces
---@return boolean? written
---@return string? problem
function files.write(path, content)
  local destination, draft = files.plan_write(path)
  if draft then
    remove_abandoned_drafts(destination)
  end
  local file, problem = open_draft(path, draft)
  if not file then
    return nil, problem
  end
  local cause = write_and_close(file, content)
  if draft then
    if not cause then
      local _, rename_cause = os.rename(draft, destination)
      cause = rename_cause
    end
    os.remove(draft)
  end
  if cause then
    return cannot_write(path, cause)
  end
  return true
end

return files
