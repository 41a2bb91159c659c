-- --against: the supervisor has each run of a finished test take turns with the base's, both in
-- fresh worker processes for every round.

local native = require "framegate.native"
local results = require "framegate.results"
local run_document = require "framegate.results.run_document"
local tables = require "framegate.util.tables"
local turns = require "framegate.analysis.compare.turns"
local verdict = require "framegate.analysis.compare.verdict"
local wording = require "framegate.results.wording"
local worker_handle = require "framegate.supervisor.worker_handle"

local against = {}

-- Scripts find their files through these, so the base's must point into the base.
local FOLDER_VARIABLES = { "PWD", "GITHUB_WORKSPACE", "CI_PROJECT_DIR" }

---@class Against
---@field supervisor Supervisor
---@field base Base
---@field gate Gate
---@field base_tests table<string, Declaration[]|Stop> for each of the base's files: its tests, or why it does not load
local Against = {}
Against.__index = Against

---@param supervisor Supervisor
---@param base Base
---@param gate Gate
---@return Against
function against.new(supervisor, base, gate)
  return setmetatable(
    { supervisor = supervisor, base = base, gate = gate, base_tests = {} },
    Against
  )
end

local function ignore() end

---A worker whose results and output go nowhere, and which writes no file of ours.
---@param side "base"|"new"
---@return Worker
function Against:start_worker(side)
  local settings = tables.merge(self.supervisor.settings, { silent = true })
  if side == "base" then
    settings.folder, settings.variables = self.base:find ".", native.json.object {}
    for _, name in ipairs(FOLDER_VARIABLES) do
      settings.variables[name] = os.getenv(name) and self.base:find(os.getenv(name) or "")
    end
  end
  settings.out, settings.thumbnails, settings.update_images, settings.progress = nil, nil, nil, nil
  return worker_handle.start(settings, { event = ignore, output = ignore })
end

---@param path string in the base
---@return Declaration[]|Stop
function Against:tests_in(path)
  if not self.base_tests[path] then
    local worker <close> = self:start_worker "base"
    local stop, declared = self.supervisor:ask(worker, "load", path)
    self.base_tests[path] = stop or declared
  end
  return self.base_tests[path]
end

---@class Server: Side A run, served by a worker. Its faults are raised as { side, stop }.
---@field against Against
---@field worker Worker
---@field side string
---@field timeout number?
local Server = {}
Server.__index = Server

function Server:__close()
  self.worker:kill()
end

---@param request string
---@param argument any
---@return any
function Server:ask(request, argument)
  local stop, answer = self.against.supervisor:ask(self.worker, request, argument, self.timeout)
  if stop then
    self.worker:kill()
    error { side = self.side, stop = stop }
  end
  return answer
end

function Server:turn(index, measured)
  self:ask("turn", { index = index, measured = measured })
end

function Server:collect()
  return self:ask "collect"
end

---@class Pairing
---@field files { base: string, new: string }
---@field test Declaration
---@field wanted Wanted
---@field in_full table<string, boolean> the sides whose other runs must not be cut short

---@param pairing Pairing
---@param side "base"|"new"
---@return Server
function Against:serve(pairing, side)
  local server = setmetatable({
    against = self,
    worker = self:start_worker(side),
    side = side,
    timeout = pairing.test.timeout,
  }, Server)
  server:ask("load", pairing.files[side])
  local wanted = tables.merge(pairing.wanted, { rehearse = not pairing.in_full[side] })
  local reached, fault =
    pcall(server.ask, server, "serve", { test = pairing.test.name, wanted = wanted })
  if reached then
    return server
  elseif wanted.rehearse and type(fault) == "table" and not server.worker.abandoned then
    pairing.in_full[side] = true -- the script may depend on its earlier runs being whole
    return self:serve(pairing, side)
  elseif side == "new" and type(fault) == "table" and fault.stop.status == "skipped" then
    -- If the base lacks the run too, that decides, whichever side happened to start first.
    self:serve(pairing, "base").worker:kill()
  end
  error(fault, 0)
end

---@param runs RunDocument[] those that can be paired
---@param run RunDocument
---@return Wanted
local function identify(runs, run)
  local size = not run.origin and run.size or nil -- a program chooses its own
  local key = run_document.key(run.name, run.params, size)
  local twins = tables.filter(runs, function(other)
    return run_document.key(other.name, other.params, size and other.size) == key
  end)
  return {
    name = run.name,
    params = run.params,
    size = size,
    occurrence = tables.find(twins, run) or 1,
    mode = run.timer,
    metrics = { "gpu", table.unpack(verdict.COUNTS) },
  }
end

---@param shared string[]
---@return string?
local function warn_of_shared(shared)
  local more = shared[2] and (" and %d more"):format(#shared - 1) or ""
  return shared[1]
    and ("both sides read %s%s, so a change there is not seen"):format(shared[1], more)
end

---@param pairing Pairing
---@param run RunDocument
---@param document ComparisonDocument
---@return Check[]
function Against:compare(pairing, run, document)
  local function open(side)
    return self:serve(pairing, side)
  end
  local function progress(done, total)
    if self.supervisor.settings.progress then
      self.supervisor.console:progress("against the base: " .. run.name, done, total)
    end
  end
  local plan =
    { frames = run.frames, warmup = self.supervisor.settings.warmup, seconds = self.gate.seconds }
  local measured = turns.new(open, plan, progress)
  local rounds, common = measured.rounds, {}
  local function estimate(path, metric)
    return rounds:estimate(path, metric, #common)
  end
  local function judge()
    common, document.added, document.removed = rounds:partition()
    return verdict.gate(common, estimate, self.gate)
  end
  measured:measure(function()
    return verdict.is_open(judge())
  end)
  local checks = judge()
  if rounds.unavailable.gpu or not common[1] then
    error {
      side = "new",
      stop = { message = rounds.unavailable.gpu or "the timer voided every frame" },
    }
  end
  document.rounds = rounds.count
  document.warnings[1] = warn_of_shared(rounds:shared_files())
  verdict.describe(document, common, estimate, checks)
  tables.append(document.warnings, rounds:remarks())
  tables.append(checks, verdict.removals(document, self.gate))
  return checks
end

---@param file string
---@param name string
---@return string? file the base's
---@return string? reason why there is none
function Against:find_in_base(file, name)
  local path = self.base:find(file)
  local declared = path and self:tests_in(path) or {}
  if declared.status then
    return nil, "the base's file does not load: " .. self:explain(declared --[[@as Stop]])
  end
  for _, test in ipairs(declared) do
    if test.name == name then
      return path
    end
  end
  return nil, results.NEW_TEST
end

---@param stop Stop
---@return string
function Against:explain(stop)
  return (stop.place and self.base:name(stop.place) .. ": " or "") .. stop.message
end

---Adds to a finished test a comparison for each of its runs.
---@param test TestResult
---@param declared Declaration
function Against:extend(test, declared)
  local began = native.system.now()
  local runs = tables.filter(test.stop and {} or test.runs, function(run)
    return not run.probe
  end)
  for _, run in ipairs(runs) do
    local document = verdict.document(wording.title(run), self.base.label, true)
    local file, reason = self:find_in_base(test.file, test.name)
    local checks = {}
    if file and not native.process.interrupted() then
      local pairing = {
        files = { base = file, new = test.file },
        test = declared,
        wanted = identify(runs, run),
        in_full = {},
      }
      ---@type boolean, any
      local compared, outcome = pcall(self.compare, self, pairing, run, document)
      if compared then
        checks = outcome
      elseif type(outcome) ~= "table" then
        error(outcome, 0)
      elseif outcome.side == "base" then
        reason = "in the base, " .. self:explain(outcome.stop)
      else
        reason = outcome.stop.message
        checks = { { name = "change", status = "unmeasured", reason = reason } }
      end
    end
    document.not_compared = not document.rounds and (reason or "interrupted") or nil
    results.add_comparison(test, document, checks)
  end
  test.seconds = test.seconds + native.system.now() - began
end

---Lists the base's selected tests that the new side lacks.
---@param base_files string[]
---@param kept fun(file: string, declared: Declaration): boolean
---@return { file: string, name: string }[]
function Against:removed_tests(base_files, kept)
  local removed = {}
  for _, path in ipairs(base_files) do
    for _, declared in ipairs(self:tests_in(path)) do
      local file = self.base:name(path)
      if not kept(file, declared) then
        table.insert(removed, { file = file, name = declared.name })
      end
    end
  end
  return removed
end

return against
