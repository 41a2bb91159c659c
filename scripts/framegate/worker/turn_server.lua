-- A worker as one side of --against. It runs a test only to reach one of its runs, and from there on
-- draws that run's frames at the supervisor's request.

local errors = require "framegate.util.errors"
local request_loop = require "framegate.worker.request_loop"
local run_document = require "framegate.results.run_document"
local tables = require "framegate.util.tables"

local turn_server = {}

---@class Wanted
---@field name string
---@field params table<string, any>
---@field size integer[]?
---@field occurrence integer among runs that share all of that
---@field mode string
---@field metrics string[]
---@field rehearse boolean? whether the test's other runs may be cut short

---@class TurnServer: RunServer
---@field wanted Wanted
---@field matches integer runs so far that were like the wanted one
---@field files table<string, boolean> the real paths of the users' files that this side has read
local TurnServer = {}
TurnServer.__index = TurnServer

---@param wanted Wanted
---@param files_read table<string, boolean>
---@return TurnServer
function turn_server.new(wanted, files_read)
  return setmetatable({ wanted = wanted, matches = 0, files = files_read }, TurnServer)
end

---Answers the request that began the test, and then those for frames, until the supervisor hangs up.
---@param side Side
function TurnServer:serve(side)
  local handlers = {}
  function handlers.turn(turn)
    return errors.catch(side.turn, side, turn.index, turn.measured)
  end
  function handlers.collect()
    local stop, samples = errors.catch(side.collect, side, self.wanted.metrics)
    return stop, samples and tables.merge(samples, { files = tables.keys(self.files) })
  end
  request_loop.reply()
  request_loop.answer(handlers)
  errors.unmeasured "the comparison has ended"
end

function TurnServer:offer(work, plan)
  local wanted = self.wanted
  local size = wanted.size and plan.size
  local key = run_document.key(plan.name, run_document.params(work.params), size)
  if key ~= run_document.key(wanted.name, wanted.params, wanted.size) then
    return
  end
  self.matches = self.matches + 1
  if self.matches == wanted.occurrence then
    local side <close> = work:open_turns(tables.merge(plan, { mode = wanted.mode }))
    self:serve(side)
  end
end

---The plan for a run that merely stands between the test's start and the wanted one.
function TurnServer:shorten(plan)
  if not self.wanted.rehearse then
    return plan
  end
  return tables.merge(plan, { frames = math.min(plan.frames, 2), warmup = 0, to_exit = false })
end

return turn_server
