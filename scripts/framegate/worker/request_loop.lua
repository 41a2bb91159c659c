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

---Answers requests until one comes that has no handler, such as "quit".
---@param handlers table<string, RequestHandler>
---@return { request: string, argument: any }? unanswered nil if the supervisor hung up
function request_loop.answer(handlers)
  local supervisor = context.supervisor
  while supervisor.messages[1] or supervisor:read() do
    local message = table.remove(supervisor.messages, 1)
    if message then
      context.deadline, context.timeout = message.deadline or math.huge, message.timeout or 0
      if not handlers[message.request] then
        return message
      end
      request_loop.reply(handlers[message.request](message.argument))
    end
  end
end

return request_loop
