-- framegate test --watch: learns which files each test reads, and reruns those whose files change.
-- A round is one run of the tests that are due. Workers report each file that they read as an event.

local file_changes = require "framegate.util.file_changes"
local filepath = require "framegate.util.filepath"
local native = require "framegate.native"
local standard_streams = require "framegate.util.standard_streams"
local suite = require "framegate.supervisor.suite"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local now, process, system = native.system.now, native.process, native.system

local watch = {}

-- Stands for all the tests of a file. No test has an empty name.
local WHOLE_FILE = ""
-- A file that changes during this many runs in a row is taken to be the tests' own output.
local OUTPUT_STREAK = 3

---@alias Due table<string, table<string, boolean>> the names of the tests to run, by file

---@class Watch
---@field roots string[]
---@field paths string[] the test files
---@field inputs table<string, table<string, FileChanges>> by test file, then by test
---@field standing table<string, TestResult[]> the latest results, by test file
---@field sets_used table<string, boolean> the --set names that a scene of any round has taken
---@field change_streaks table<string, integer> by input, the rounds in a row that it changed during
---@field search_due number when to look for new test files again
local Watch = {}
Watch.__index = Watch

---@param path string
---@param name string
---@return FileChanges
function Watch:inputs_of(path, name)
  self.inputs[path] = self.inputs[path] or {}
  self.inputs[path][name] = self.inputs[path][name] or file_changes.new()
  return self.inputs[path][name]
end

---Forgets the inputs of the tests that are due, and notes those that they read in this round.
---@param supervisor Supervisor
---@param due Due
function Watch:track_reads(supervisor, due)
  for path, names in pairs(due) do
    for name in pairs(names) do
      self:inputs_of(path, name).stamps = {}
    end
    if names[WHOLE_FILE] then
      self.inputs[path], self.standing[path] = nil, nil
      self:inputs_of(path, WHOLE_FILE):add(path)
    end
  end
  supervisor.sets_used = self.sets_used
  function supervisor.listeners.read(read)
    local path = string.char(table.unpack(read.path)) -- sent as bytes, since it may not be UTF-8
    -- A module is read once, by whichever test first requires it, so it counts for the whole file.
    local name = WHOLE_FILE
    if supervisor.current and filepath.extension(path) ~= "lua" then
      name = supervisor.current.name
    end
    self:inputs_of(read.by, name):add(path, read.stamp)
  end
end

---@param due Due
---@return TestResult[]
function Watch:results_not_due(due)
  local kept = {}
  for _, path in ipairs(self.paths) do
    local names = due[path] or {}
    for _, test in ipairs(self.standing[path] or {}) do
      if not (names[WHOLE_FILE] or names[test.name]) then
        table.insert(kept, test)
      end
    end
  end
  return kept
end

---Makes a round's document whole, with the last results of the tests that did not run again.
---@param document Results
function Watch:merge(document)
  for _, test in ipairs(document.tests) do
    local standing = self.standing[test.file] or {}
    local names = tables.map(standing, function(earlier)
      return earlier.name
    end)
    standing[tables.find(names, test.name) or #standing + 1] = test
    self.standing[test.file] = standing
  end
  document.tests = {}
  for _, path in ipairs(self.paths) do
    tables.append(document.tests, self.standing[path] or {})
  end
  for position, test in ipairs(document.tests) do
    test.position = position
  end
end

---Keeps the files that tests write themselves from starting round after round.
---@param due Due
---@param screen Console
function Watch:discount_outputs(due, screen)
  local streaks = {}
  for path in pairs(due) do
    for _, inputs in pairs(self.inputs[path] or {}) do
      for input, stamp in pairs(inputs.stamps) do
        local latest = file_changes.stamp(input)
        if latest ~= stamp then
          streaks[input] = (self.change_streaks[input] or 0) + 1
        end
        local is_gone = latest == ""
        if is_gone or (streaks[input] or 0) >= OUTPUT_STREAK then
          inputs.stamps[input] = latest
        end
      end
    end
  end
  for _, input in ipairs(tables.keys(streaks)) do
    if streaks[input] == OUTPUT_STREAK and system.kind(input) == "file" then
      local warning = "warning: %s changes whenever the tests run, so that starts no new run"
      screen:line(screen:paint("warning", warning:format(text.line(input))))
    end
  end
  self.change_streaks = streaks
end

---The cure for an error may be a file that does not exist yet, so watch such a test's folders too.
function Watch:await_missing_files()
  for path, tests in pairs(self.standing) do
    for _, test in ipairs(tests) do
      if test.status == "error" then
        local inputs = self:inputs_of(path, test.line and test.name or WHOLE_FILE)
        inputs:add(path)
        inputs:add_folders()
      end
    end
  end
end

---Looks for test files that have come or gone.
---@param due Due
---@param causes table<string, boolean>
function Watch:search(due, causes)
  local began = now()
  local before = self.paths
  local existing_roots = tables.filter(self.roots, function(root)
    return system.kind(root) ~= nil
  end)
  self.paths = suite.find_files(existing_roots) or {}
  for _, path in ipairs(self.paths) do
    if not tables.find(before, path) then
      due[path] = { [WHOLE_FILE] = true }
      causes[path] = true
    end
  end
  for _, path in ipairs(before) do
    if not tables.find(self.paths, path) then
      due[path], self.inputs[path], self.standing[path] = nil, nil, nil
      causes[path] = true
    end
  end
  self.search_due = now() + math.max(0.5, 20 * (now() - began)) -- the tree may be large
end

---Sleeps until an input or the set of test files changes.
---@return Due? due nil once the user has interrupted
---@return string[] causes the files that changed
function Watch:wait()
  local due, causes = {}, {}
  while not next(causes) and not process.interrupted() do
    system.sleep(file_changes.INTERVAL)
    for path, by_test in pairs(self.inputs) do
      for name, inputs in pairs(by_test) do
        for _, changed in ipairs(inputs:take_changes()) do
          due[path] = tables.merge(due[path] or {}, { [name] = true })
          causes[changed] = true
        end
      end
    end
    if next(causes) or now() >= self.search_due then
      self:search(due, causes)
    end
  end
  if process.interrupted() then
    return nil, {}
  end
  return due, tables.keys(causes)
end

---The steps of `framegate test`, which each round goes through.
---@class WatchedCommand
---@field supervisor fun(kept: TestResult[]): Supervisor given the results of the tests that are not due
---@field run fun(supervisor: Supervisor, paths: string[], admits: fun(path: string, name: string): boolean)
---@field conclude fun(supervisor: Supervisor): integer

---Runs until it is interrupted.
---@param roots string[]
---@param paths string[]
---@param command WatchedCommand
---@return integer status of the latest results
function watch.run(roots, paths, command)
  local self = setmetatable({
    roots = roots,
    paths = paths,
    inputs = {},
    standing = {},
    sets_used = {},
    change_streaks = {},
    search_due = 0,
  }, Watch)
  local due = {} ---@type Due?
  local causes ---@type string[]? nil in the first round
  local status = 3
  for _, path in ipairs(paths) do
    due[path] = { [WHOLE_FILE] = true }
  end
  while due do
    local round = due
    local supervisor = command.supervisor(self:results_not_due(round))
    local screen = supervisor.console
    if causes then
      screen:line(("\n%s  changed: %s"):format(os.date "%X", text.line(table.concat(causes, ", "))))
    end
    self:track_reads(supervisor, round)
    local chosen = tables.filter(self.paths, function(path)
      return round[path] ~= nil
    end)
    command.run(supervisor, chosen, function(path, name)
      return round[path][WHOLE_FILE] or round[path][name] or false
    end)
    if process.interrupted() then
      supervisor.partial:close()
      return 3 -- what is on disk was not measured
    end
    self:merge(supervisor.document)
    status = command.conclude(supervisor)
    self:discount_outputs(round, screen)
    self:await_missing_files()
    screen:line(screen:paint("dim", "watching for changes; Ctrl+C stops"))
    standard_streams.flush()
    due, causes = self:wait()
  end
  return status
end

return watch
