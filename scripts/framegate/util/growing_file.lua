-- A file that grows before a fixed ending, as a JSON list does, and is whole at every moment.
--
-- A kill can cut a write short, and writing it all again for each addition takes quadratic time. So
-- there are two copies, the file and its draft. An addition goes to the draft, and then the two swap.

local files = require "framegate.util.files"
local native = require "framegate.native"
local tables = require "framegate.util.tables"

local growing_file = {}

local COPY_BYTES = 1 << 20

---@class GrowingFile
---@field package destination string
---@field package draft string
---@field package ending string
---@field package size integer the file's bytes before the ending
---@field package draft_size integer the same for the draft; 0 until there is one
local GrowingFile = {}
GrowingFile.__index = GrowingFile

---@param pieces string[]
---@return integer
local function size_of(pieces)
  local size = 0
  for _, piece in ipairs(pieces) do
    size = size + #piece
  end
  return size
end

---Writes over the ending of one copy: first what it lacks of the file, and then the pieces.
---@param path string
---@param size integer that copy's
---@param pieces string[]
---@return boolean written false too if something else has changed the copy
function GrowingFile:extend(path, size, pieces)
  local copy <close> = io.open(path, size == 0 and "wb" or "r+b")
  local current <close> = io.open(self.destination, "rb")
  if not (copy and current) or (size > 0 and copy:seek("end", -#self.ending) ~= size) then
    return false
  end
  current:seek("set", size)
  for from = size, self.size - 1, COPY_BYTES do
    local wanted = math.min(COPY_BYTES, self.size - from)
    local bytes = current:read(wanted) or ""
    if #bytes ~= wanted or not copy:write(bytes) then
      return false
    end
  end
  for _, piece in ipairs(pieces) do
    if not copy:write(piece) then
      return false
    end
  end
  return copy:write(self.ending) ~= nil and copy:flush() ~= nil
end

---After a failure, start a new GrowingFile.
---@param pieces string[]
---@return boolean written
function GrowingFile:add(pieces)
  if not self:extend(self.draft, self.draft_size, pieces) then
    return false
  end
  local swapped = native.system.exchange(self.draft, self.destination)
  -- Where files cannot be swapped, the file is written in place. A kill may then cut it short.
  if not swapped and not self:extend(self.destination, self.size, pieces) then
    return false
  end
  local new_size = self.size + size_of(pieces)
  self.draft_size = swapped and self.size or new_size
  self.size = new_size
  return true
end

---Removes the draft. A later `files.write` to the file does that too.
function GrowingFile:close()
  os.remove(self.draft)
end

---Replaces a file, which must be no device or pipe.
---@param path string
---@param pieces string[]
---@param ending string
---@return GrowingFile? file nil if it cannot be written
function growing_file.start(path, pieces, ending)
  local whole = tables.merge(pieces)
  table.insert(whole, ending)
  if not files.write(path, whole) then
    return nil
  end
  local destination, draft = files.plan_write(path)
  return setmetatable({
    destination = destination,
    draft = draft,
    ending = ending,
    size = size_of(pieces),
    draft_size = 0,
  }, GrowingFile)
end

return growing_file
