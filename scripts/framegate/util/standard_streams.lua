-- Writes to standard output and standard error, in order, without hanging on a reader that has
-- stalled. What the reader does not take waits in a queue.

local native = require "framegate.native"

local now = native.system.now

local standard_streams = {}

local DESCRIPTORS = { stdout = 1, stderr = 2 }
-- The longest that one write holds up time-outs and signals.
local PATIENCE_SECONDS = 0.25
local BACKLOG_BYTES = 4 << 20

local queue = {} ---@type table<integer, { descriptor: integer, bytes: string }>
local first, last, queued_bytes = 1, 0, 0
local stalled = false

---Writes as much of the queue as the reader takes.
---@param seconds number to wait for it
function standard_streams.drain(seconds)
  local deadline = now() + seconds
  while first <= last do
    local piece = queue[first]
    -- What cannot be written at all, as to a closed pipe, is dropped.
    local count = native.system.write(piece.descriptor, piece.bytes, deadline - now())
      or #piece.bytes
    queued_bytes = queued_bytes - count
    stalled = count == 0
    if count < #piece.bytes then
      piece.bytes = piece.bytes:sub(count + 1)
      return
    end
    queue[first], first = nil, first + 1
  end
end

---@param stream "stdout"|"stderr"
---@param bytes string
function standard_streams.write(stream, bytes)
  if bytes ~= "" then
    last, queued_bytes = last + 1, queued_bytes + #bytes
    queue[last] = { descriptor = DESCRIPTORS[stream], bytes = bytes }
    standard_streams.drain(stalled and 0 or PATIENCE_SECONDS)
  end
end

---Whether the reader is so far behind that output without a limit should be left out.
---@return boolean
function standard_streams.is_backed_up()
  return queued_bytes > BACKLOG_BYTES
end

---Waits until the reader has taken everything, or a signal asks this process to end.
function standard_streams.flush()
  repeat
    standard_streams.drain(PATIENCE_SECONDS)
  until first > last or native.process.interrupted()
end

return standard_streams
