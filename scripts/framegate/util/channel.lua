-- Messages between the supervisor and a worker: one line of JSON each, over a socket.

local native = require "framegate.native"

local channel = {}

---@class Channel
---@field descriptor native.Descriptor
---@field partial string[] the pieces of a line whose end has not come yet
---@field messages table[] whole ones, oldest first, each with its `size` in bytes
local Channel = {}
Channel.__index = Channel

---@param descriptor native.Descriptor
---@return Channel
function channel.new(descriptor)
  return setmetatable({ descriptor = descriptor, partial = {}, messages = {} }, Channel)
end

---If the other side is gone, reading will tell.
---@param message table
function Channel:send(message)
  self.descriptor:send(native.json.encode(message) .. "\n")
end

---Blocks for more bytes, and adds any whole messages to `messages`.
---@return boolean open
function Channel:read()
  local bytes = self.descriptor:read()
  if not bytes then
    return false
  end
  local from = 1
  while true do
    local line_end = bytes:find("\n", from, true)
    table.insert(self.partial, bytes:sub(from, line_end))
    if not line_end then
      return true
    end
    local line = table.concat(self.partial)
    local message = native.json.decode(line)
    self.partial = {}
    if not message then
      return false -- it may have been a failed check, so the other side counts as gone
    end
    message.size = #line
    table.insert(self.messages, message)
    from = line_end + 1
  end
end

return channel
