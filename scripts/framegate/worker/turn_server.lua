-- A worker as one side of --against. It runs a test from the top, and stops at each run that the
-- supervisor wants, to draw its frames one turn at a time. So one process serves all of a test's runs.
--
-- The supervisor sends "serve", and gets a reply when the first wanted run has warmed up. Then come
-- "turn" for each frame, "finish", and "next", whose reply comes from the next wanted run.
-- "close" gives a run up. A run with `draws_at` takes one request, "draws", in place of its turns.

local errors = require "framegate.util.errors"
local native = require "framegate.native"
local pictures = require "framegate.analysis.compare.pictures"
local request_loop = require "framegate.worker.request_loop"
local script_reads = require "framegate.worker.script_reads"
local tables = require "framegate.util.tables"

local turn_server = {}

---@class WantedRun
---@field key string as in ListedRun
---@field occurrence integer among the runs with that key
---@field frames integer|"all"
---@field warmup integer
---@field mode string
---@field metrics string[]
---@field picture_at integer? the frame whose picture this round gives
---@field compile_for string? the new side's chip, in the first round
---@field draws_at DrawsAt? where to time each draw

---@class ServeRequest
---@field file string
---@field test string
---@field wanted WantedRun[] in the order in which the test makes them
---@field in_full boolean the script gets whole runs, measured alone, since it does not get on with less
---@field fits table<string, FitOrder[]> by the run's name

---@class ServeAnswer
---@field at_run boolean? a wanted run was reached, whether or not it could be set up
---@field listed ListedRun[]? once the test has ended
---@field files string[] that this side has read

---@class TurnServer: RunServer
---@field request ServeRequest
---@field position integer of the next wanted run
---@field seen table<string, integer> how many runs there have been with each key
---@field fits_seen table<string, integer> by name
local TurnServer = {}
TurnServer.__index = TurnServer

---@param request ServeRequest
---@return TurnServer
function turn_server.new(request)
  return setmetatable({ request = request, position = 1, seen = {}, fits_seen = {} }, TurnServer)
end

function TurnServer:shorten(plan)
  if self.request.in_full then
    return plan
  end
  return tables.merge(
    plan,
    { frames = math.min(plan.frames, 2), warmup = 0, to_exit = false, compile_for = false }
  )
end

function TurnServer:fit_order(listed)
  self.fits_seen[listed.name] = (self.fits_seen[listed.name] or 0) + 1
  return (self.request.fits[listed.name] or {})[self.fits_seen[listed.name]]
end

---@param work Workload
---@param plan RunPlan
---@param wanted WantedRun
---@return Side
local function open(work, plan, wanted)
  local to_exit = wanted.frames == "all"
  local side = work:open_turns(tables.merge(plan, {
    frames = to_exit and plan.frames or wanted.frames,
    to_exit = to_exit,
    warmup = wanted.warmup,
    mode = wanted.mode,
    picture_at = wanted.picture_at,
    pipeline = false,
    compile_for = wanted.compile_for or false,
    has_own_process = true,
  }))
  local _ <close> = errors.close_on_error(side)
  side:start()
  side:warm_up(wanted.warmup)
  return side
end

---Answers the supervisor's requests for one run.
---@param work Workload
---@param plan RunPlan
---@param wanted WantedRun
---@return Measurement
local function serve(work, plan, wanted)
  native.breadcrumbs.mark("setting up " .. plan.name)
  local stop, opened = errors.catch(open, work, plan, wanted)
  local side <close> = opened
  local handlers, measured = {}, nil
  function handlers.turn(index)
    return errors.catch(side.turn, side, index)
  end
  function handlers.close()
    return errors.catch(side.__close, side)
  end
  function handlers.finish()
    return errors.catch(function()
      local samples
      samples, measured = side:finish(wanted.metrics)
      samples.picture = wanted.picture_at and pictures.pack(measured)
      return { samples = samples, files = script_reads.list() }
    end)
  end
  native.breadcrumbs.mark("running the frames of " .. plan.name)
  request_loop.reply(stop, { at_run = true, files = script_reads.list() })
  local unanswered = request_loop.answer(handlers)
  native.breadcrumbs.mark()
  if not (unanswered and unanswered.request == "next" and measured) then
    errors.unmeasured "the comparison has ended"
  end
  return measured --[[@as Measurement]]
end

---@class DrawsAnswer
---@field draws DrawTable
---@field paths string[] of the sections, in tree order
---@field passes table<string, Pass[]> by path

---@param work Workload
---@param plan RunPlan
---@param wanted WantedRun
---@return DrawsAnswer
local function time_draws(work, plan, wanted)
  local measured = work:measure(tables.merge(plan, {
    frames = wanted.draws_at.frame,
    to_exit = false,
    warmup = wanted.warmup,
    mode = wanted.mode,
    pipeline = false,
    compile_for = false,
    draws = true,
    draws_at = wanted.draws_at,
  }))
  if not measured.draws then
    errors.unmeasured(measured.draws_problem or "its draws cannot be timed")
  end
  local passes = {}
  for _, section in ipairs(measured.data.sections) do
    passes[section.path] = section.passes
  end
  return { draws = measured.draws, paths = measured.data:paths(), passes = passes }
end

---@param work Workload
---@param plan RunPlan
---@param wanted WantedRun
local function serve_draws(work, plan, wanted)
  request_loop.reply(nil, { at_run = true })
  request_loop.answer {
    draws = function()
      return errors.catch(time_draws, work, plan, wanted)
    end,
    close = function() end,
  }
  errors.unmeasured "the comparison has ended"
end

function TurnServer:measure(listed, work, plan)
  self.seen[listed.key] = (self.seen[listed.key] or 0) + 1
  local wanted = self.request.wanted[self.position]
  if wanted and wanted.key == listed.key and wanted.occurrence == self.seen[listed.key] then
    self.position = self.position + 1
    if wanted.draws_at then
      serve_draws(work, plan, wanted)
    end
    local measured = serve(work, plan, wanted)
    if not self.request.in_full then
      return measured
    end
  end
  return work:measure(self:shorten(plan))
end

return turn_server
