-- Messages between the supervisor and a worker: one line of JSON each.

local native = require "framegate.native"

local channel = {}

---@class Channel
---@field descriptor integer
---@field partial string[] the start of a line
---@field messages table[] whole ones, oldest first
local Channel = {}
Channel.__index = Channel

---@param descriptor integer
---@return Channel
function channel.new(descriptor)
  return setmetatable({ descriptor = descriptor, partial = {}, messages = {} }, Channel)
end

---If the other side is gone, reading will tell.
---@param message table
function Channel:send(message)
  native.process.send(self.descriptor, native.json.encode(message) .. "\n")
end

---Blocks for more bytes, and adds any whole messages to `messages`.
---@return boolean open
function Channel:read()
  local bytes = native.process.read(self.descriptor)
  local from = 1
  while bytes do
    local ends = bytes:find("\n", from, true)
    self.partial[#self.partial + 1] = bytes:sub(from, ends)
    if not ends then
      return true
    end
    local message = native.json.decode(table.concat(self.partial))
    self.partial, from = {}, ends + 1
    if not message then
      return false -- it may have been a failed check, so the other side counts as gone
    end
    self.messages[#self.messages + 1] = message
  end
  return false
end

return channel
