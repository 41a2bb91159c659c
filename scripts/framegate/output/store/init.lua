-- The run store: an SQLite file that accumulates result documents. --record appends to it, and
-- `summary`, `dump`, `history` and `report` read it. Each append is called a recording.

local connection = require "framegate.output.store.connection"
local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local native = require "framegate.native"
local reader = require "framegate.output.store.reader"
local writer = require "framegate.output.store.writer"

local store = {}

---Whether `store.append` could succeed. It makes the folders, and leaves the file as it is.
---@param path string
---@return string? problem
function store.check(path)
  -- The journal goes beside the store, so the folder must be writable too.
  local writable, problem = files.check_writable(path)
  if not writable or not native.system.kind(path) then
    return problem
  end
  return connection.write(path, function(opened)
    -- SQLite finds a file read-only at the first write. This one is rolled back.
    opened:insert("recordings", nil, "{}")
    return false
  end)
end

---Adds all of the document or nothing. Invocations that the store has are not added again.
---@param path string
---@param document Results
---@return string? problem
function store.append(path, document)
  local _, problem = files.make_folders(filepath.folder(path))
  if problem then
    return ("cannot record in %s: %s"):format(path, problem)
  end
  return connection.write(path, function(opened)
    return writer.add(opened, document)
  end)
end

---@param path string
---@param selection StoreSelection?
---@return Results? document
---@return string? problem
function store.load(path, selection)
  return connection.read(path, function(opened)
    return (reader.document(opened, selection or {}))
  end)
end

return store
