-- Compares two commits for `framegate bisect`, each in its own copy. The first comparison has all the
-- selected tests, and later ones only what regressed in it. search.lua chooses the commits.

local copies = require "framegate.supervisor.bisect.copies"
local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local native = require "framegate.native"
local regressions = require "framegate.supervisor.bisect.regressions"
local suite = require "framegate.supervisor.suite"
local tables = require "framegate.util.tables"
local wording = require "framegate.results.wording"

local bisect = {}

---@class Bisection
---@field copies Copies
---@field gate Gate
---@field selection Selection its roots are relative to the top of the repository
---@field new_supervisor fun(is_reported: boolean?): Supervisor
---@field regressions Regression[]? once the ends are compared
---@field timer_checks table<Api, TimerCheck>?
local Bisection = {}
Bisection.__index = Bisection

---@class Step: Reading
---@field document Results

---@param fields table copies, gate, selection and new_supervisor
---@return Bisection
function bisect.new(fields)
  return setmetatable(fields, Bisection)
end

---@param test TestResult
---@param listed ListedRun
---@param file string
---@return Gate? nil if the run did not regress
function Bisection:gate_for(test, listed, file)
  local run = test.runs[listed.run]
  local gate
  for _, regression in ipairs(run and self.regressions or {}) do
    local is_its_test = regression.file == file and regression.test == test.name
    if is_its_test and tables.find(regressions.titles_in(regression, test), wording.title(run)) then
      -- Where several regressions may mean this run, all of it is judged.
      gate = tables.merge(self.gate, { only = not gate and regression.only or nil })
    end
  end
  return gate
end

---@param inner fun(path: string): string
---@return Selection
function Bisection:narrowed_selection(inner)
  local roots, wanted = {}, {}
  for _, regression in ipairs(self.regressions) do
    roots[regression.file], wanted[regression.file .. "\0" .. regression.test] = true, true
  end
  return tables.merge(self.selection, {
    roots = tables.keys(roots),
    names = {},
    admits = function(path, name)
      return wanted[inner(path) .. "\0" .. name]
    end,
  })
end

---@param supervisor Supervisor
---@param old Base
---@param new Base
---@param finds_draws boolean
---@return Reading? reading
---@return Stop? refusal
function Bisection:run_suite(supervisor, old, new, finds_draws)
  local reading, refusal
  local function inner(path)
    return filepath.relative_to(new.root, files.resolve(path)) or path
  end
  local function file_of(test)
    return inner(test.file)
  end
  copies.within(supervisor, old, new, self.gate, function(comparing, path_of)
    comparing.finds_draws = finds_draws
    local selection = self.selection
    if self.regressions then
      selection = self:narrowed_selection(inner)
      function comparing.narrow(test, listed)
        return self:gate_for(test, listed, file_of(test))
      end
    end
    local roots = tables.map(selection.roots, path_of)
    local paths, problem = suite.find_files(roots)
    if not paths then
      local message = ("in %s, which has only the committed files: %s"):format(new.label, problem)
      refusal = { status = "error", message = message }
      return
    end
    suite.run(supervisor, paths, tables.merge(selection, { roots = roots }), comparing)
    if self.regressions then
      reading = regressions.read(supervisor.document, self.regressions, file_of)
    else
      reading = regressions.read_all(supervisor.document)
      self.regressions = regressions.find(supervisor.document, file_of)
    end
  end)
  return reading, refusal
end

---@param old_commit string
---@param new_commit string
---@param is_reported boolean? its results may be written out, and so need their pictures
---@return Step
function Bisection:compare(old_commit, new_commit, is_reported)
  local supervisor = self.new_supervisor(is_reported)
  supervisor.invocation.commit = { id = new_commit }
  supervisor.settings.timer_checks = self.timer_checks

  local new, reading
  local old, refusal = self.copies:open(old_commit)
  if old then
    new, refusal = self.copies:open(new_commit)
  end
  if old and new then
    local is_confirmation = is_reported == true and self.regressions ~= nil
    reading, refusal = self:run_suite(supervisor, old, new, is_confirmation)
  end
  self.timer_checks = supervisor.settings.timer_checks
  if refusal then
    supervisor:add_problem(refusal)
    reading = { status = "unusable", summary = refusal.message:match "[^\n]*" }
  elseif native.process.interrupted() then
    reading = { status = "unusable", summary = "interrupted" }
  end
  return tables.merge(reading, { document = supervisor:finish() })
end

return bisect
