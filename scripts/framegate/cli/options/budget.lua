-- --budget PATH=LIMIT, the command line's form of a budget table.

local metrics = require "framegate.results.metrics"
local option_types = require "framegate.cli.options.types"
local stats = require "framegate.util.stats"

local budget_option = {}

---@param parser any
function budget_option.add(parser)
  local help = "A limit on a section. PATH may end in :METRIC, :STATISTIC or both."
  option_types
    .add_parsed(parser, "--budget", "PATH=LIMIT", help, "like shadows=4ms or frame:p95=12ms", function(typed)
      local subject, limit = typed:match "^(.+)=([^=]+)$"
      return subject and { subject = subject, limit = limit }
    end)
    :count "*"
end

---Takes "PATH[:METRIC][:STATISTIC]" apart. An ending that is neither belongs to the path.
---@param subject string
---@return string path
---@return string metric
---@return string statistic
local function split_subject(subject)
  local path, metric, statistic = subject, "gpu", nil
  local rest, last = path:match "^(.+):([^:]+)$"
  if last and stats.exists(last) then
    path, statistic = rest, last
    rest, last = path:match "^(.+):([^:]+)$"
  end
  if last and metrics.find(last) then
    path, metric = rest, last
  end
  return path, metric, statistic or metrics.default_statistic(metrics.find(metric) --[[@as Metric]])
end

---The --budget options as a table for run:budget.
---@param arguments table
---@return table? budget nil if there are none
---@return string? problem
function budget_option.read(arguments)
  local budget = {}
  for _, given in ipairs(arguments.budget) do
    local path, metric, statistic = split_subject(given.subject)
    budget[path] = budget[path] or {}
    budget[path][metric] = budget[path][metric] or {}
    local limits = budget[path][metric]
    if limits[statistic] then
      return nil, ("--budget: %s has two limits on its %s %s"):format(path, metric, statistic)
    end
    limits[statistic] = given.limit
  end
  return next(budget) and budget or nil
end

return budget_option
