-- framegate test --update-budgets: repeats each test that names a budget file in fresh workers, to
-- see the noise between processes, and then writes its limits.

local budget_file = require "framegate.analysis.budget.file"
local errors = require "framegate.util.errors"
local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local lock = require "framegate.util.lock"
local margins = require "framegate.analysis.budget.margins"
local native = require "framegate.native"
local results = require "framegate.results"
local suggested_budget = require "framegate.analysis.whatif.suggested_budget"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local worker_handle = require "framegate.supervisor.worker_handle"

local budget_update = {}

---@class BudgetRounds All the rounds of one entry.
---@field path string
---@field device string
---@field run string
---@field rounds SectionFigures[][]

---@class BudgetUpdate
---@field supervisor Supervisor
---@field entries BudgetRounds[] of the current test
---@field by_id table<string, BudgetRounds> the same
---@field writers table<string, string> the test file that each entry was written for
local BudgetUpdate = {}
BudgetUpdate.__index = BudgetUpdate

local function ignore() end

---@param supervisor Supervisor
---@return BudgetUpdate
function budget_update.new(supervisor)
  local self =
    setmetatable({ supervisor = supervisor, entries = {}, by_id = {}, writers = {} }, BudgetUpdate)
  function supervisor.listeners.budget_use(use)
    self:add(use)
  end
  return self
end

---@param use BudgetUse
function BudgetUpdate:add(use)
  local path = string.char(table.unpack(use.path))
  local id = table.concat({ files.resolve(path), use.device, use.run }, "\0")
  if not self.by_id[id] then
    self.by_id[id] = { path = path, device = use.device, run = use.run, rounds = {} }
    table.insert(self.entries, self.by_id[id])
  end
  table.insert(self.by_id[id].rounds, use.sections)
end

---@param test TestResult
---@param index integer of the test in its file
---@param timeout number? the test's own
---@return Stop?
function BudgetUpdate:play_round(test, index, timeout)
  local settings = tables.merge(self.supervisor.settings, { silent = true })
  settings.out, settings.thumbnails, settings.needs_pictures = nil, nil, nil
  local worker <close> = worker_handle.start(settings, {
    event = function(_, use) -- a silent worker sends no other kind
      self:add(use)
    end,
    output = ignore,
  })
  local stop = self.supervisor:ask(worker, "load", test.file)
  return stop or self.supervisor:ask(worker, "run", index, timeout)
end

---Reads, changes and replaces the file under a lock, since other shards may be doing the same.
---@param path string
---@param entries BudgetRounds[]
---@param test TestResult gets the warnings
---@return integer changed lines
local function write(path, entries, test)
  local folder = filepath.folder(files.resolve(path))
  local held <close>, problem = lock.wait(function()
    local made, cause = files.make_folders(folder)
    if not made then
      return nil, cause
    end
    return lock.try(folder, "exclusive")
  end, ignore)
  if not held then
    errors.raise_at(nil, ("cannot write %s: %s"):format(path, problem))
  end
  local bytes = "" ---@type string?
  if native.system.kind(path) then
    bytes, problem = files.read(path, budget_file.LARGEST)
  end
  if not bytes then
    errors.raise_at(nil, "cannot read " .. problem)
  end
  ---@cast bytes string
  local root, changed = budget_file.parse(path, bytes), 0
  for _, entry in ipairs(entries) do
    local lines, noise = margins.update(root, entry.device, entry.run, entry.rounds)
    changed = changed + lines
    if noise then
      local warning = "%s: %s; for a tighter limit, delete the line and update on a quieter runner"
      results.add_warnings(test, { warning:format(path, noise) })
    end
  end
  if changed > 0 then
    local written, cause = files.write(path, budget_file.render(root, bytes))
    if not written then
      errors.raise_at(nil, cause --[[@as string]])
    end
  end
  return changed
end

---@param test TestResult
---@param index integer
---@param timeout number?
---@return Stop?
function BudgetUpdate:measure_and_write(test, index, timeout)
  for id, entry in pairs(self.by_id) do
    if self.writers[id] then
      local message = '%s: "%s" is also the entry of a test in %s; rename one of the tests'
      return { status = "error", message = message:format(entry.path, entry.run, self.writers[id]) }
    end
    self.writers[id] = test.file
  end
  for round = 2, suggested_budget.ROUNDS do
    if self.supervisor.settings.progress then
      self.supervisor.console:progress(test.name, round - 1, suggested_budget.ROUNDS)
    end
    local stop = self:play_round(test, index, timeout)
    if stop then
      stop.status = stop.status == "skipped" and "unmeasured" or stop.status
      stop.message = ("in round %d of --update-budgets: %s"):format(round, stop.message)
      return stop
    end
  end
  local by_path = {}
  for _, entry in ipairs(self.entries) do
    if #entry.rounds ~= suggested_budget.ROUNDS then
      local message = ('"%s" was not in every round of --update-budgets'):format(entry.run)
      return { status = "unmeasured", message = message }
    end
    by_path[entry.path] = by_path[entry.path] or {}
    table.insert(by_path[entry.path], entry)
  end
  for _, path in ipairs(tables.keys(by_path)) do
    local stop, changed = errors.catch(write, path, by_path[path], test)
    if stop then
      return { status = stop.status, message = stop.message, place = stop.place }
    end
    local outcome = changed > 0 and "wrote " .. text.count(changed, "line") or "nothing to change"
    local devices = {}
    for _, entry in ipairs(by_path[path]) do
      devices[entry.device] = true
    end
    local names = table.concat(tables.keys(devices), '" and "')
    self.supervisor:notice(('%s: %s for "%s"'):format(path, outcome, names))
  end
end

---Call it when a test has its verdict. Only one that passed has its limits written.
---@param test TestResult
---@param index integer of the test in its file
---@param timeout number? the test's own
function BudgetUpdate:finish_test(test, index, timeout)
  if self.entries[1] and test.status == "passed" then
    local began = native.system.now()
    test.stop = self:measure_and_write(test, index, timeout)
    test.status = results.status_of(test)
    test.seconds = test.seconds + native.system.now() - began
  elseif self.entries[1] then
    results.add_warnings(test, { "its budgets were not updated, since the test did not pass" })
  end
  self.entries, self.by_id = {}, {}
end

---Warns if the option had nothing to act on.
function BudgetUpdate:finish()
  local invocation = self.supervisor.invocation
  local all_passed = results.exit_status(self.supervisor.document) == 0
  if all_passed and not next(self.writers) and not invocation.shard then
    local warning = "--update-budgets: no test that passed gave run:budget an fg.file"
    results.add_warnings(invocation, { warning })
  end
end

return budget_update
