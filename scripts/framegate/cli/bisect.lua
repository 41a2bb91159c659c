-- `framegate bisect`: compares the ends of a range, has supervisor/bisect/ search between them, and
-- says what it found.

local against_options = require "framegate.cli.options.against"
local bisect = require "framegate.supervisor.bisect"
local console = require "framegate.output.report.console"
local copies = require "framegate.supervisor.bisect.copies"
local earlier_outputs = require "framegate.cli.earlier_outputs"
local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local filter_option = require "framegate.cli.options.filter"
local git = require "framegate.util.git"
local histories = require "framegate.supervisor.bisect.history"
local measure_options = require "framegate.cli.options.measure"
local native = require "framegate.native"
local output_options = require "framegate.cli.options.outputs"
local partial = require "framegate.output.report.partial"
local report = require "framegate.output.report"
local respond = require "framegate.cli.respond"
local results = require "framegate.results"
local searches = require "framegate.supervisor.bisect.search"
local supervisor_setup = require "framegate.cli.supervisor_setup"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local short = histories.short

local command = { summary = "Find the commit that made tests slower." }

local STATUS_WORDS = {
  regressed = "regressed",
  within = "within the limit",
  inconclusive = "inconclusive",
  unusable = "cannot be measured",
}
local COMMITS_SHOWN = 20
local SPREAD = "the growth is spread over several commits: %s..%s regressed too, %s"

function command.configure(parser)
  parser
    :argument("range", "A good revision, and a later one that regressed (default: HEAD).")
    :argname "GOOD[..BAD]"
  parser
    :argument("paths", "Test files and folders (default: the current folder).")
    :argname("PATH")
    :args "*"
  filter_option.add_with_tags(parser)
  parser:flag("--fail-on-skip", "Take a commit where a test skips as one that cannot be measured.")
  parser:flag("--strict", "The same for anything removed, and for every doubt about a pass.")
  parser:option("--device-key", "Take this entry of every fg.per_device."):argname "KEY"
  against_options.add_limits(parser)
  against_options.add_for_turns(parser)
  measure_options.add(parser)
  output_options.add(parser)
end

---@param paths string[] as the user gave them; they need not be in the working tree
---@return Repository?
---@return string[]|string roots relative to its top, or the problem
local function locate(paths)
  local folder = files.resolve(paths[1])
  while native.system.kind(folder) ~= "folder" do
    folder = filepath.folder(folder)
  end
  local repository, problem = git.open(folder)
  if not repository then
    return nil, ("bisect needs a repository around %s; %s"):format(paths[1], problem)
  end
  local roots = {}
  for at, path in ipairs(paths) do
    roots[at] = filepath.relative_to(repository.top, files.resolve(path))
    if not roots[at] then
      return nil, ("%s is outside the repository %s"):format(path, repository.top)
    end
  end
  return repository, roots
end

local function ignore() end

---@param arguments table
---@return fun(is_reported: boolean?): Supervisor that prints nothing
local function quiet_supervisors(arguments)
  local reported = tables.merge(arguments, { out = arguments.out and files.resolve(arguments.out) })
  return function(is_reported)
    local supervisor = supervisor_setup.new(reported)
    supervisor.console.pass_on = ignore
    if not is_reported then
      local settings = supervisor.settings
      settings.out, settings.thumbnails, settings.needs_pictures = nil, false, false
    end
    return supervisor
  end
end

---@class BisectSession
---@field screen Console
---@field history History
---@field bisection Bisection
---@field ends Ends
---@field met_inconclusive boolean?
---@field problems table<string, string> why each commit could not be measured, when last tried
---@field reported Step the comparison that the reports are of
local Session = {}
Session.__index = Session

---@param template string
---@param ... any
function Session:say(template, ...)
  self.screen:line(text.line(template:format(...)))
end

---@param old string
---@param new string
---@param is_reported boolean?
---@return Step
function Session:compare(old, new, is_reported)
  self:say("comparing with %s: %s", short(old), self.history:title(new))
  local step = self.bisection:compare(old, new, is_reported)
  self:say("  %s: %s", STATUS_WORDS[step.status], step.summary)
  self.met_inconclusive = self.met_inconclusive or step.status == "inconclusive"
  if step.status == "unusable" and not native.process.interrupted() then
    self.problems[self.bisection.copies.refused[old] and old or new] = step.summary
  else
    self.problems[new] = nil
  end
  return step
end

---@param step Step
function Session:show_tests(step)
  for _, test in ipairs(step.document.tests) do
    if step.status ~= "regressed" or test.status ~= "passed" then
      self.screen:test(test)
    end
  end
end

---@return Search
function Session:new_search()
  return searches.new(self.history, {
    compare = function(old, new)
      return self:compare(old, new).status
    end,
    confirm = function(parent, commit)
      self:say "confirming against the parent"
      local step = self:compare(parent, commit, true)
      if step.status == "regressed" then
        self.reported = step
      end
      return step.status
    end,
    checking = function(commit, later)
      self:say("checking whether %s undid %s", short(later), short(commit))
    end,
    narrowed = function(old, new)
      self.bisection.copies:close_all_but { old, new, self.ends.bad }
    end,
    is_interrupted = native.process.interrupted,
  })
end

---@param range Range
---@return integer status
function Session:leave(range)
  local commits = self.history:between(range.old, range.new)
  self:say("range left: %s..%s (%s)", range.old, range.new, text.count(#commits, "commit"))
  for at = 1, math.min(#commits, COMMITS_SHOWN) do
    self:say("  %s", self.history:title(commits[at]))
    if self.problems[commits[at]] then
      self:say("    %s", self.problems[commits[at]])
    end
  end
  if #commits > COMMITS_SHOWN then
    self:say("  and %d more", #commits - COMMITS_SHOWN)
  end
  return 3
end

---Whether later commits add a regression of their own.
---@param from string
---@return string? line that says so
function Session:growth_after(from)
  if from == self.ends.bad or native.process.interrupted() then
    return nil
  end
  self:say "looking for more growth in later commits"
  self.bisection.gate = tables.merge(self.bisection.gate, { seconds = 0 }) -- the fewest rounds
  local rest = self:compare(from, self.ends.bad)
  if rest.status == "regressed" then
    return SPREAD:format(short(from), short(self.ends.bad), rest.summary .. "; bisect that next")
  end
end

---@param search Search
function Session:show_undone(search)
  for _, undone in ipairs(search.undone) do
    local note = "note: %s regressed too, but %s undid that"
    self:say(note, self.history:title(undone.commit), short(undone.by))
  end
end

---What the search met outside its answer.
---@param search Search
---@param later string? from growth_after
function Session:show_other_growth(search, later)
  self:show_undone(search)
  for _, range in ipairs(search.unsettled) do
    local note = "note: %s..%s was inconclusive, and may hold some of the growth"
    self:say(note, short(range.old), short(range.new))
  end
  for _, range in ipairs(search.spread) do
    self:say(SPREAD, short(range.old), short(range.new), "with no single commit over the limit")
  end
  if later then
    self:say("%s", later)
  end
end

---@param finding Finding that has a commit
---@param search Search
---@return integer status
function Session:name(finding, search)
  local later = self:growth_after(finding.merge or finding.commit --[[@as string]])
  self:say ""
  self:show_tests(self.reported)
  self:say ""
  self:say("first bad commit: %s", finding.commit)
  self:say("  %s", self.history:title(finding.commit))
  self:say("  against its parent %s, %s", short(finding.parent), self.reported.summary)
  if finding.merge then
    self:say("  merged by %s", self.history:title(finding.merge))
  elseif self.history:parents(finding.commit)[2] then
    self:say "  it is a merge, and no branch that it joins regressed on its own"
  end
  self:show_other_growth(search, later)
  return 1
end

---@param whole Step between the ends, which did not regress or has no verdict
---@return integer status
function Session:stop_at_ends(whole)
  local good, bad = self.ends.good, self.ends.bad
  for _, problem in ipairs(results.problems(whole.document)) do
    self.screen:problem(problem)
  end
  local new_runs = tables.filter(results.gate_comparisons(whole.document), function(entry)
    return results.uncompared(entry.comparison) == "new"
  end)
  if new_runs[1] then
    local note =
      "note: %s lacks %s, which may have regressed; start from a commit that has its test"
    local more = #new_runs > 1 and (" and %d more"):format(#new_runs - 1) or ""
    self:say(note, short(good), ('the run "%s"%s'):format(new_runs[1].comparison.name, more))
  end
  if whole.status == "within" then
    self:say("nothing regressed between %s and %s", short(good), short(bad))
    return 0
  elseif results.exit_status(whole.document) == 2 then
    return 2
  end
  self:say "the ends have no verdict, so it is not known whether anything regressed"
  local copied = self.bisection.copies
  if whole.status == "inconclusive" then
    self:say "a longer --compare-time may give one"
  elseif not (copied.options.build or new_runs[1] or native.process.interrupted()) then
    self:say "each copy has only the committed files; --build COMMAND makes the rest"
  end
  self.problems = {} -- they were just shown
  return self:leave { old = good, new = bad }
end

---@param arguments table
---@return integer status
function Session:run(arguments)
  local good, bad = self.ends.good, self.ends.bad
  earlier_outputs.remove_pictures(arguments.out)
  local whole = self:compare(good, bad, true)
  self.reported = whole
  self:show_tests(whole)
  if whole.status ~= "regressed" then
    return self:stop_at_ends(whole)
  end
  partial.start(whole.document, arguments) -- the search may take hours

  local search = self:new_search()
  local finding = search:run(good, bad)
  if finding.commit then
    return self:name(finding, search)
  end
  self.reported = whole
  local later = finding.left and self:growth_after(finding.merge or finding.left.new)
  self:say ""
  if not finding.left then
    self:say("the growth is spread over several commits: %s in all", whole.summary)
    self:show_undone(search)
    local which = search.undone[1] and "other" or "single"
    self:say("no %s commit was over the limit; a lower --max-regression may find one", which)
    return self:leave { old = good, new = bad }
  end
  self:show_other_growth(search, later)
  if native.process.interrupted() then
    self:say("interrupted by %s", native.process.interrupted())
  elseif not self.met_inconclusive then
    self:say "no commit is confirmed: some of these cannot be measured, or a verdict did not repeat"
  else
    self:say "no commit is confirmed: the growth may be spread over several, or need more --compare-time"
  end
  return self:leave(finding.left)
end

function command.run(arguments)
  local gate, problem =
    against_options.read_gate(tables.merge(arguments, { against = arguments.range }))
  problem = problem or report.check(arguments)
  if problem then
    return respond.with_error(problem)
  end
  local repository, roots = locate(arguments.paths[1] and arguments.paths or { "." })
  if not repository then
    return respond.with_error(roots --[[@as string]])
  end
  local second = arguments.paths[1]
  if second and not native.system.kind(second) and repository:find_commit(second) then
    local advice = '"%s" is a revision, not a path; give both ends as one argument, GOOD..BAD'
    return respond.with_error(advice:format(second))
  end
  local history = histories.new(repository)
  local ends, range_problem = history:ends(arguments.range)
  if not ends then
    return respond.with_error(range_problem)
  end

  local screen = console.new()
  local function notice(line)
    screen:line(screen:paint("dim", "  " .. text.line(line)))
  end
  local opened <close> = copies.new(repository, { build = arguments.build, say = notice })
  local bisection = bisect.new {
    copies = opened,
    gate = gate,
    new_supervisor = quiet_supervisors(arguments),
    selection = filter_option.selection(arguments, roots --[[@as string[] ]]),
  }
  local session = setmetatable(
    { screen = screen, history = history, bisection = bisection, ends = ends, problems = {} },
    Session
  )
  if ends.note then
    session:say("note: %s", ends.note)
  end
  if (repository:ask("status", "--porcelain", "--untracked-files=no") or "") ~= "" then
    session:say "note: only commits are compared, and not the changes in the working tree"
  end
  local status = session:run(arguments)
  return respond.with_results(session.reported.document, arguments, status)
end

return command
