-- Finds test files, chooses among their tests, and has a supervisor run them.

local apis = require "framegate.results.apis"
local filepath = require "framegate.util.filepath"
local native = require "framegate.native"
local results = require "framegate.results"
local strict = require "framegate.results.strict"
local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local system = native.system

local suite = {}

---@class Selection
---@field filters string[] a test must match one, if there are any
---@field tags string[] and have one of these, if there are any
---@field names string[] and have one of these, if there are any
---@field roots string[] the files and folders that the user named
---@field shard Shard?
---@field fail_on_skip boolean?
---@field strict boolean?
---@field admits (fun(path: string, name: string): boolean)? and be one that this lets through

---@class Search
---@field found string[] test files in a fixed order, with the files and folders that cannot be read
---@field problems string[] why those cannot be read
---@field seen table<string, boolean> real paths, so that links make no loops and no duplicates

---Adds a test file to the search, or those under a folder.
---@param search Search
---@param path string
---@param named boolean whether the user named it
local function add_to_search(search, path, named)
  local kind, problem = system.kind(path)
  local is_test = named or path:lower():match "_test%.lua$"
  local real = system.real_path(path) or path
  if search.seen[real] or not (is_test or kind == "folder") then
    return
  end
  search.seen[real] = true
  local names
  if kind == "folder" then
    names, problem = system.list(path)
  end
  if problem then
    table.insert(search.problems, problem)
  end
  if not names then
    table.insert(search.found, filepath.without_leading_dot(path))
    return
  end
  table.sort(names)
  for _, name in ipairs(names) do
    local is_hidden = name:sub(1, 1) == "."
    if not is_hidden then
      add_to_search(search, filepath.join(path, name), false)
    end
  end
end

---@param paths string[]
---@return Search
local function search_under(paths)
  local search = { found = {}, problems = {}, seen = {} }
  for _, path in ipairs(paths) do
    add_to_search(search, path, true)
  end
  return search
end

---@param paths string[] files, and folders to search for *_test.lua
---@return string[]? files in a fixed order
---@return string? problem
function suite.find_files(paths)
  local search = search_under(paths)
  if search.problems[1] then
    return nil, search.problems[1]
  elseif #search.found == 0 then
    return nil, "no *_test.lua under " .. table.concat(paths, ", ")
  end
  return search.found
end

---@param wanted string[]
---@param accepts fun(item: string): any
---@return boolean
local function is_empty_or_any(wanted, accepts)
  for _, item in ipairs(wanted) do
    if accepts(item) then
      return true
    end
  end
  return #wanted == 0
end

---@param selection Selection
---@param declared Declaration
---@return boolean
local function selects(selection, declared)
  local function matches_filter(filter)
    return declared.name:lower():find(filter:lower(), 1, true)
  end
  local function has_tag(tag)
    return tables.find(declared.tags, tag)
  end
  local function has_name(name)
    return declared.name == text.valid(name)
  end
  return is_empty_or_any(selection.filters, matches_filter)
    and is_empty_or_any(selection.tags, has_tag)
    and is_empty_or_any(selection.names, has_name)
end

---A file with a worker that has loaded it.
---@class OpenFile
---@field supervisor Supervisor
---@field path string
---@field worker Worker?
---@field declared Declaration[]
local OpenFile = {}
OpenFile.__index = OpenFile

function OpenFile:__close()
  if self.worker then
    self.worker:stop()
  end
end

---@param before Declaration[]
---@param after Declaration[]
---@return boolean
local function same_tests(before, after)
  return native.json.encode(before) == native.json.encode(after)
end

---Starts a new worker if the last one is gone.
---@return Stop?
function OpenFile:load()
  if self.worker and self.worker.child then
    return nil
  end
  self.worker = self.supervisor:start_worker()
  local stop, declared = self.supervisor:ask(self.worker, "load", self.path)
  if not stop and #declared == 0 then
    stop =
      { status = "error", message = "the file declares no test; call fg.test", place = self.path }
  end
  if not stop and self.declared and not same_tests(self.declared, declared) then
    stop = { status = "error", message = "the file declared other tests when it was loaded again" }
  end
  if stop then
    self.worker:stop()
  end
  self.declared = self.declared or declared
  return stop
end

---@param index integer
---@param selection Selection
---@return Stop? stop
---@return ListedRun[]? listed its runs, unless the worker was lost
function OpenFile:run(index, selection)
  local stop, listed = self:load(), nil
  if not stop then
    stop, listed = self.supervisor:ask(self.worker, "run", index, self.declared[index].timeout)
  end
  if stop and stop.status == "skipped" and selection.fail_on_skip then
    local option = selection.strict and "--strict" or "--fail-on-skip"
    stop.status, stop.message = "failed", ("skipped, with %s: %s"):format(option, stop.message)
  end
  return stop, listed
end

---Calls `visit` for each selected test of this shard. A file that does not load counts as one test,
---and is an entry in the results.
---@param supervisor Supervisor
---@param paths string[]
---@param selection Selection
---@param visit fun(file: OpenFile, index: integer, position: integer)
---@return string digest of the selected tests of all shards
---@return table<string, Declaration[]|false> loaded each file's tests by its real path; false if it did not load
local function each_test(supervisor, paths, selection, visit)
  local shard = selection.shard or { index = 1, count = 1 }
  local titles = {}
  local loaded = {}

  ---Counts one more selected test, and says whether it is this shard's turn to run it.
  local function deal(path, name)
    -- Without the folder, since runners check out into different ones.
    titles[#titles + 1] = filepath.name(path) .. "\0" .. name
    return (#titles - shard.index) % shard.count == 0 and not native.process.interrupted()
  end

  for _, path in ipairs(paths) do
    if native.process.interrupted() then
      break
    end
    local file <close> = setmetatable({ supervisor = supervisor, path = path }, OpenFile)
    local stop = file:load()
    local real_path = system.real_path(path) or path
    if stop then
      loaded[real_path] = false
      if deal(path, "") then
        local identity = { file = path, name = results.LOADING, position = #titles }
        supervisor:publish(supervisor:record_test(identity, function()
          return stop
        end))
      end
    else
      loaded[real_path] = file.declared
      for index, declared in ipairs(file.declared) do
        local admitted = not selection.admits or selection.admits(path, declared.name)
        if admitted and selects(selection, declared) and deal(path, declared.name) then
          visit(file, index, #titles)
        end
      end
    end
  end
  return text.digest(table.concat(titles, "\0")), loaded
end

---@param supervisor Supervisor
---@param paths string[]
---@param selection Selection
---@return table[] declarations each with its file
function suite.list(supervisor, paths, selection)
  local listed = {}
  each_test(supervisor, paths, selection, function(file, index)
    listed[#listed + 1] = tables.merge(file.declared[index], { file = file.path })
  end)
  return listed
end

---A --set that no scene took is an error, since it is probably misspelt.
---@param supervisor Supervisor
---@param shard Shard?
local function check_sets(supervisor, shard)
  local counts = results.tally(supervisor.document)
  local unused = {}
  -- A test that stopped early might have had the parameter.
  if counts.error + counts.unmeasured == 0 then
    unused = tables.filter(tables.keys(supervisor.settings.set), function(name)
      return not supervisor.sets_used[name]
    end)
  end
  if shard and shard.count > 1 then
    shard.unused_sets = unused -- another shard may have it, so the merge decides
    return
  end
  if counts.passed + counts.failed == 0 then
    return
  end
  for _, name in ipairs(unused) do
    supervisor:add_problem {
      status = "error",
      message = ("--set %s: no scene that ran has this parameter"):format(name),
    }
  end
end

---A misspelt name beside a right one must not go unseen.
---@param supervisor Supervisor
---@param selection Selection
---@param loaded table<string, Declaration[]|false>
local function check_names(supervisor, selection, loaded)
  local known = {}
  for _, declarations in pairs(loaded) do
    if not declarations or native.process.interrupted() then
      return
    end
    for _, declared in ipairs(declarations) do
      known[#known + 1] = declared.name
    end
  end
  for _, name in ipairs(selection.names) do
    if not tables.find(known, text.valid(name)) then
      local message = ('--test: no test is named "%s"%s'):format(name, suggest.hint(name, known))
      supervisor:add_problem { status = "error", message = message }
    end
  end
end

---The selected tests that the base of --against has, and that this tree no longer has or selects.
---@param against Against
---@param selection Selection
---@param loaded table<string, Declaration[]|false>
---@return RemovedTest[]
local function removed_tests(against, selection, loaded)
  local added, deselected = {}, {}
  for file, declarations in pairs(loaded) do
    if declarations and not against.base:find(file) then
      for _, declared in ipairs(declarations) do
        added[declared.name] = added[declared.name] or selects(selection, declared) or nil
      end
    end
  end
  local removed = against:removed_tests(function(file, declared)
    local current = loaded[system.real_path(file) or file]
    if not declared then
      return current ~= nil
    elseif current == false or not selects(selection, declared) then
      return true -- a file that did not load may still have the test
    end
    for _, test in ipairs(current or {}) do
      if test.name == declared.name then
        if selects(selection, test) then
          return true
        end
        deselected[file .. "\0" .. test.name] = true
      end
    end
    return false
  end, added)
  return tables.map(removed, function(test)
    return tables.merge(test, { deselected = deselected[test.file .. "\0" .. test.name] })
  end)
end

---Runs the selected tests. Their results go into the supervisor's document.
---@param supervisor Supervisor
---@param paths string[]
---@param selection Selection
---@param against Against?
function suite.run(supervisor, paths, selection, against)
  supervisor.invocation.shard = selection.shard
  if not supervisor:check_device() then
    return
  end
  if against then
    local roots = tables.filter_map(selection.roots, function(root)
      return against.base:find(root)
    end)
    -- What cannot be read in the base counts as a file that does not load.
    against:set_base_files(search_under(roots).found)
  end
  local update = supervisor.settings.update_budgets
    and require("framegate.supervisor.budget_update").new(supervisor)
  local digest, loaded = each_test(supervisor, paths, selection, function(file, index, position)
    local declared = file.declared[index]
    local identity = {
      file = file.path,
      name = declared.name,
      line = declared.line,
      tags = declared.tags,
      position = position,
    }
    local stop, listed
    local test = supervisor:record_test(identity, function()
      stop, listed = file:run(index, selection)
      return stop
    end)
    if against then
      against:extend(test, declared, listed)
    end
    strict.review(test, selection.strict, against and against.gate)
    if update then
      update:finish_test(test, index, declared.timeout)
    end
    supervisor:publish(test)
  end)
  if update then
    update:finish()
  end
  if selection.shard then
    selection.shard.suite = apis.qualify(digest, supervisor.settings)
  end
  check_sets(supervisor, selection.shard)
  check_names(supervisor, selection, loaded)
  if against and not native.process.interrupted() then
    -- Of several shards, only the first reports them.
    local removed = {}
    if not selection.shard or selection.shard.index == 1 then
      removed = removed_tests(against, selection, loaded)
    end
    results.conclude_against(supervisor.document, against.base.label, removed, against.gate)
  end
end

return suite
