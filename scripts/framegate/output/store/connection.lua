-- One transaction on a store, after making sure that the file is one.

local filepath = require "framegate.util.filepath"
local native = require "framegate.native"
local schema = require "framegate.output.store.schema"
local text = require "framegate.util.text"

local connection = {}

local LOCK_WAIT_SECONDS = 120
local MAGIC, HEADER_BYTES, APPLICATION_ID_AT = schema.MAGIC, 100, 69
local DAMAGED = "the store is cut short or damaged"
local SQLITE_BUSY, SQLITE_CORRUPT, SQLITE_NOTADB = 5, 11, 26
local CAUSES = {
  [SQLITE_BUSY] = ("another process has kept the store locked for %d s"):format(LOCK_WAIT_SECONDS),
  [SQLITE_CORRUPT] = DAMAGED,
  [SQLITE_NOTADB] = DAMAGED,
}

---Gives the result of a call to SQLite, or raises its error in plain words.
---@generic T
---@param result T?
---@param message string?
---@param code integer?
---@return T
local function checked(result, message, code)
  return result or error(CAUSES[code] or message, 0)
end

---Its methods raise, and the transaction turns that into a problem.
---@class Connection
---@field database native.Database
---@field empty boolean it has no tables yet
local Connection = {}
Connection.__index = Connection

---@param sql string
---@param ... any
---@return table[] rows
function Connection:query(sql, ...)
  local values = table.pack(...)
  for at = 1, values.n do
    if type(values[at]) == "string" then
      values[at] = text.valid(values[at])
    end
  end
  return checked(self.database:query(sql, table.unpack(values, 1, values.n)))
end

---@param sql string
---@param ... any
---@return any value of a query for one column, in its first row
function Connection:value(sql, ...)
  local first_row = self:query(sql, ...)[1]
  local _, value = next(first_row or {})
  return value
end

---@param sql string that selects one JSON text
---@param id integer
---@return table
function Connection:document(sql, id)
  return native.json.decode(self:value(sql, id) or "") or error(DAMAGED, 0)
end

---@param name string of the table
---@param ... any a value for each column, with nil for a new id
---@return integer id
function Connection:insert(name, ...)
  self:query(("INSERT INTO %s VALUES (%s)"):format(name, ("?"):rep(select("#", ...), ",")), ...)
  return self.database:last_id()
end

---Merely opening another program's database can change it, so SQLite never sees one.
---@param path string
local function check_header(path)
  local file <close>, problem = io.open(path, "rb")
  local header = checked(file, problem and problem:match ".*: (.*)"):read(HEADER_BYTES) or ""
  if header:sub(1, #MAGIC) ~= MAGIC:sub(1, #header) then
    error("it is not a framegate store", 0)
  elseif header ~= "" and #header < HEADER_BYTES then
    error(DAMAGED, 0)
  elseif header ~= "" and (">I4"):unpack(header, APPLICATION_ID_AT) ~= schema.APPLICATION_ID then
    error("it is another program's SQLite database, not a framegate store", 0)
  end
end

---@param store Connection
local function check_contents(store)
  local version = store:value "PRAGMA user_version"
  store.empty = store:value "SELECT count(*) FROM sqlite_master" == 0
  if version > schema.VERSION then
    local message = "it is from a newer framegate: its schema version is %d, and %s knows up to %d"
    error(message:format(version, native.version, schema.VERSION), 0)
  end
  -- SQLite notices missing pages, but reads the missing end of a page as zeros.
  local ends_mid_page = (store.database:file_size() or 0) % store:value "PRAGMA page_size" ~= 0
  if ends_mid_page or (version < 1 and not store.empty) then
    error(DAMAGED, 0)
  end
end

---@param path string
---@param writing boolean
---@param action fun(store: Connection): any
---@return any
local function transact(path, writing, action)
  local kind = native.system.kind(path)
  if kind == "file" then
    check_header(path)
  elseif kind then
    error("it is not a regular file", 0)
  elseif not writing then
    error("No such file or directory", 0)
  end
  -- To SQLite, ":memory:" and "file:..." are not file names.
  local literal = filepath.is_absolute(path) and path or "./" .. path
  local database <close> = checked(native.sqlite.open(literal, writing, LOCK_WAIT_SECONDS))
  -- Without spills, the header is the first thing that a new file gets, as check_header needs.
  checked(database:execute "PRAGMA cache_spill = OFF; PRAGMA trusted_schema = OFF")
  checked(database:execute(writing and "BEGIN IMMEDIATE" or "BEGIN"))
  local store = setmetatable({ database = database }, Connection)
  check_contents(store)
  if store.empty and writing then
    local stamp = "PRAGMA application_id = %d; PRAGMA user_version = %d;"
    checked(database:execute(stamp:format(schema.APPLICATION_ID, schema.VERSION) .. schema.TABLES))
  end
  local result = action(store)
  checked(database:execute(writing and result and "COMMIT" or "ROLLBACK"))
  return result
end

---@generic T
---@param path string
---@param action fun(store: Connection): T
---@param options { may_be_empty: boolean }? lets `action` have a store with no tables
---@return T? result
---@return string? problem
function connection.read(path, action, options)
  local done, result = pcall(transact, path, false, function(store)
    if store.empty and not (options and options.may_be_empty) then
      error("nothing is recorded in it", 0)
    end
    return action(store)
  end)
  if not done and type(result) == "table" and result.not_found then
    return nil, ("%s: %s"):format(path, result.not_found)
  elseif not done then
    return nil, ("cannot read %s: %s"):format(path, result)
  end
  return result
end

---Ends a `connection.read` of a store that is intact, but lacks what was asked for.
---@param message string
---@return any never
function connection.not_found(message)
  error { not_found = message }
end

---Holds the write lock throughout, and keeps the changes only if `action` gives true.
---@param path string
---@param action fun(store: Connection): boolean
---@return string? problem
function connection.write(path, action)
  local done, cause = pcall(transact, path, true, action)
  if not done then
    return ("cannot record in %s: %s"):format(path, cause)
  end
end

return connection
