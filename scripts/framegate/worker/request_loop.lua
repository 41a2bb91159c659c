-- The worker's end of the channel: reads the supervisor's requests, and sends a reply to each.

local context = require "framegate.measure.context"
local native = require "framegate.native"

local request_loop = {}

---Takes a request's argument, and returns what stopped it, if anything, and its answer.
---@alias RequestHandler fun(argument: any): Stop?, any

---@param stop Stop?
---@param answer any
function request_loop.reply(stop, answer)
  local plain = stop and { status = stop.status, message = stop.message, place = stop.place }
  context.supervisor:send { reply = { stop = plain, answer = answer, spent = native.device.lost() } }
end

---Answers requests until the supervisor says "quit" or hangs up.
---@param handlers table<string, RequestHandler>
function request_loop.answer(handlers)
  local supervisor = context.supervisor
  while supervisor.messages[1] or supervisor:read() do
    local message = table.remove(supervisor.messages, 1)
    if message and message.request == "quit" then
      return
    elseif message then
      context.deadline = message.deadline or math.huge
      request_loop.reply(handlers[message.request](message.argument))
    end
  end
end

return request_loop
