-- Waits on several descriptors at once, and hands what arrives to a function for each. Workers,
-- programs under test and commands are all read this way.

local native = require "framegate.native"

local poll = {}

---A descriptor, and what to do when it can be read. Once it is closed it is never ready again.
---@class Input
---@field descriptor native.Descriptor
---@field on_ready fun()

---An input for a pipe or a socket. At its end it is closed, and `receive` gets nil, once.
---@param descriptor native.Descriptor
---@param receive fun(bytes: string?)
---@return Input
function poll.reader(descriptor, receive)
  local function on_ready()
    local bytes = descriptor:read()
    if not bytes then
      descriptor:close()
    end
    receive(bytes)
  end
  return { descriptor = descriptor, on_ready = on_ready }
end

---Waits until an input is ready or a signal comes, and reads nothing.
---@param inputs Input[]
---@param seconds number at most
---@return integer[] positions of those that are ready
function poll.wait(inputs, seconds)
  local descriptors = {}
  for position, input in ipairs(inputs) do
    descriptors[position] = input.descriptor
  end
  return native.descriptor.wait(descriptors, seconds)
end

---Waits in the same way, then serves each input that is ready once, in the order of the list.
---@param inputs Input[]
---@param seconds number at most
---@return boolean any
function poll.dispatch(inputs, seconds)
  local ready = poll.wait(inputs, seconds)
  for _, position in ipairs(ready) do
    inputs[position].on_ready()
  end
  return #ready > 0
end

---@param inputs Input[]
function poll.close(inputs)
  for _, input in ipairs(inputs) do
    input.descriptor:close()
  end
end

return poll
