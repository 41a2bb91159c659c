-- Finding files, reading them, and writing that never leaves half a file.

local filepath = require "framegate.util.filepath"
local native = require "framegate.native"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local system = native.system

local files = {}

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
---@param name string
---@return string? path if each part of the name matches one entry alone, in any letter case
local function find_in_any_case(folder, name)
  local path = name:sub(1, 1) == "/" and "/" or folder
  for part in name:gmatch "[^/]+" do
    local matches = { system.kind(filepath.join(path, part)) and part }
    for _, entry in ipairs(not matches[1] and system.list(path) or {}) do
      matches[#matches + 1] = entry:lower() == part:lower() and entry or nil
    end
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

---For reading.
---@param path string
---@return file*? file
---@return string? problem
function files.open(path)
  for _, listener in ipairs(listeners) do
    listener.notify(path)
  end
  return io.open(path, "rb")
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
  local pieces, size = {}, 0
  repeat
    local piece, cause = file:read(1 << 20)
    size = size + #(piece or "")
    if cause or size > limit then
      return nil,
        ("%s: %s"):format(path, cause or ("larger than the limit of %d MiB"):format(limit >> 20))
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
  local made, problem = true, nil ---@type boolean?, string?
  if parent ~= path then
    made, problem = files.make_folders(parent)
  end
  if not made then
    return nil, problem
  end
  return system.make_folder(path)
end

---@class TemporaryFolder
---@field path string its real path
local TemporaryFolder = {}
TemporaryFolder.__index = TemporaryFolder

function TemporaryFolder:close()
  system.remove_folder(self.path)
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
  return setmetatable({ path = path }, TemporaryFolder)
end

---A device or a pipe is written in place. Anything else is written beside itself, then renamed.
---@param path string
---@return string destination
---@return string? draft
local function plan_write(path)
  if system.kind(path) == "other" or path:match "^/dev/std%a+$" then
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
  return nil, ("cannot write %s: %s"):format(path, (cause or ""):match("[^:]*$"):gsub("^ ", ""))
end

---@param path string
---@param draft string?
---@return file*? file
---@return string? problem
local function open_draft(path, draft)
  if system.kind(path) == "folder" or path:match "/$" or path == "" then
    return cannot_write(path, "It names a folder")
  end
  local file, cause = nil, select(2, files.make_folders(filepath.folder(path)))
  if not cause then
    file, cause = io.open(draft or path, draft and "wb" or "ab")
  end
  if not file then
    return cannot_write(path, cause)
  end
  return file
end

---Whether `files.write` could succeed. It makes the folders, and leaves the file as it is.
---@param path string
---@return boolean? writable
---@return string? problem
function files.check_writable(path)
  local _, draft = plan_write(path)
  if not draft then
    return true
  end
  local file <close>, problem = open_draft(path, draft)
  os.remove(draft)
  return file and true, problem
end

---Replaces a file with the whole of `content`, or leaves it as it was.
---@param path string
---@param content string
---@return boolean? written
---@return string? problem
function files.write(path, content)
  local destination, draft = plan_write(path)
  local file, problem = open_draft(path, draft)
  if not file then
    return nil, problem
  end
  local cause = select(2, file:write(content)) or select(2, system.sync(file))
  cause = select(2, file:close()) or cause
  if draft then
    cause = cause or select(2, os.rename(draft, destination))
    os.remove(draft)
  end
  if cause then
    return cannot_write(path, cause)
  end
  return true
end

return files
