-- --against: after a test has run as usual, its runs take turns with the base's. This file finds the
-- base's test and starts the workers; test_comparison.lua pairs the runs, and play.lua plays the rounds.

local environment = require "framegate.supervisor.against.environment"
local files = require "framegate.util.files"
local judge = require "framegate.analysis.compare.judge"
local missing_sections = require "framegate.supervisor.against.missing_sections"
local native = require "framegate.native"
local results = require "framegate.results"
local tables = require "framegate.util.tables"
local test_comparison = require "framegate.supervisor.against.test_comparison"
local test_side = require "framegate.supervisor.against.side"
local worker_handle = require "framegate.supervisor.worker_handle"

local against = {}

---@class Against
---@field supervisor Supervisor
---@field base Base
---@field gate Gate
---@field narrow (fun(test: TestResult, listed: ListedRun): Gate?)? a run's own gate; nil passes the run over
---@field finds_draws boolean a failure is followed to its draws
---@field variables table<string, string>? those that differ for the base
---@field base_files string[]
---@field former_files table<string, string|false>? by a test's name; false if several files had it
---@field base_tests table<string, Declaration[]|Stop> for each of the base's files: its tests, or why it does not load
local Against = {}
Against.__index = Against

---@param supervisor Supervisor
---@param base Base
---@param gate Gate
---@return Against
function against.new(supervisor, base, gate)
  return setmetatable({
    supervisor = supervisor,
    base = base,
    gate = gate,
    base_files = {},
    base_tests = {},
    finds_draws = true,
  }, Against)
end

local function ignore() end

---A worker whose results and output go nowhere, and which writes no file of ours.
---@param side "base"|"new"
---@return Worker
function Against:start_worker(side)
  local settings = tables.merge(self.supervisor.settings, { silent = true })
  local unset
  if side == "base" then
    unset = environment.UNSET
    settings.folder = self.base:find "."
    self.variables = self.variables or native.json.object(environment.of_base(self.base))
    settings.variables = self.variables
    settings.base = { root = self.base.root, counterpart = self.base.counterpart }
  end
  settings.out, settings.thumbnails, settings.update_images, settings.progress = nil, nil, nil, nil
  settings.watch, settings.needs_pictures, settings.update_budgets = nil, nil, nil
  return worker_handle.start(settings, { event = ignore, output = ignore }, unset)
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

---@param side "base"|"new"
---@param stop Stop
---@return string
function Against:explain(side, stop)
  local message = stop.message
  if side == "new" then
    return "in turns, " .. (stop.place and stop.place .. ": " or "") .. message
  end
  if stop.status == "skipped" then
    message = "the test skips: " .. message
  elseif message:find "could not start: " and self.base.commit and not self.base.built then
    local advice = "\nlikely cause: a revision has only the committed files; build it with --build"
    message = message:match "[^\n]*" .. advice
  end
  return "in the base, " .. (stop.place and self.base:name(stop.place) .. ": " or "") .. message
end

---@param paths string[] the test files under the base's counterparts of the given paths
function Against:set_base_files(paths)
  self.base_files, self.former_files = paths, nil
end

---Follows a test whose file was moved or renamed.
---@param name string of a test
---@return string? file the only one of the base's that has such a test, and is gone from the new side
function Against:former_file(name)
  if not self.former_files then
    local found = {}
    for _, path in ipairs(self.base_files) do
      if not native.system.kind(self.base:name(path)) then
        for _, declared in ipairs(self:tests_in(path)) do
          found[declared.name] = found[declared.name] == nil and path
        end
      end
    end
    self.former_files = found
  end
  return self.former_files[name] or nil
end

---@param test TestResult
---@return string? file the base's, if it has the test
---@return string? problem if there is no telling
function Against:find_in_base(test)
  local path, gap = self.base:find(test.file), self.base:gap_at(files.resolve(test.file))
  if gap then
    return nil, gap
  elseif not path then
    return self:former_file(test.name)
  end
  local declared = self:tests_in(path)
  if declared.status then
    return nil, "the base's file does not load: " .. self:explain("base", declared --[[@as Stop]])
  end
  for _, other in ipairs(declared) do
    if other.name == test.name then
      return path
    end
  end
end

---@param name string
---@param number integer of the round that has just ended
---@param seconds number that it took
function Against:show_progress(name, number, seconds)
  local forecast = number == 1 and judge.forecast(name .. " with the base", seconds)
  if forecast then
    self.supervisor:notice(forecast)
  end
  if self.supervisor.settings.progress then
    local done = math.min(number, judge.LEAST_ROUNDS)
    self.supervisor.console:progress("against the base: " .. name, done, judge.LEAST_ROUNDS)
  end
end

---@param name string
---@param done integer rounds
---@param most integer
function Against:show_draws_progress(name, done, most)
  if self.supervisor.settings.progress then
    self.supervisor.console:progress("timing each draw: " .. name, done, most)
  end
end

---Adds to a finished test a comparison for each of its runs, and for each that it has lost.
---@param test TestResult
---@param declared Declaration
---@param listed ListedRun[]?
function Against:extend(test, declared, listed)
  local lacks_section = listed and missing_sections.stopped(test, listed)
  if not listed or (test.stop and test.stop.status ~= "skipped" and not lacks_section) then
    return -- the test has not passed as it is
  end
  local began = native.system.now()
  local comparison = test_comparison.new(self, test, listed)
  local base_file, problem = self:find_in_base(test)
  if base_file then
    local sides = {}
    for name, file in pairs { base = base_file, new = test.file } do
      sides[name] = test_side.new {
        name = name,
        start_worker = function()
          return self:start_worker(name)
        end,
        timeout = self.supervisor:timeout_for(declared.timeout),
        request = { file = file, test = test.name },
      }
    end
    comparison:run(sides, function(number, seconds)
      self:show_progress(test.name, number, seconds)
    end)
  else
    comparison:leave_all(problem and "problem" or "new", problem or results.NEW_TEST)
  end
  if lacks_section then
    missing_sections.conclude(test)
  end
  test.seconds = test.seconds + native.system.now() - began
end

---Lists the base's selected tests that the new side lacks.
---@param kept fun(file: string, declared: Declaration?): boolean with no test, whether the file is
---@param added table<string, true> the names of the selected tests in files that the base lacks
---@return { file: string, name: string }[]
function Against:removed_tests(kept, added)
  local removed = {}
  for _, path in ipairs(self.base_files) do
    local file, tests = self.base:name(path), self:tests_in(path)
    if tests.status and not kept(file) then
      table.insert(removed, { file = file, name = "(all: the base's file does not load)" })
    end
    for _, declared in ipairs(tests) do
      local was_moved = added[declared.name] and self:former_file(declared.name) == path
      if not was_moved and not kept(file, declared) then
        table.insert(removed, { file = file, name = declared.name })
      end
    end
  end
  return removed
end

return against
