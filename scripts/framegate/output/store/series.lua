-- A section's figure over commits, in one series for each set of runs that can be compared.

local connection = require "framegate.output.store.connection"
local metrics = require "framegate.results.metrics"
local native = require "framegate.native"
local reader = require "framegate.output.store.reader"
local schema = require "framegate.output.store.schema"
local section_paths = require "framegate.results.section_paths"
local stats = require "framegate.util.stats"
local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local series = {}

---@class SeriesQuery
---@field section string? a pattern; without one, every section
---@field metric string
---@field statistic string
---@field filters string[] a test must have one of these in its name, if there are any
---@field device string? part of a device's name
---@field timer string?
---@field last integer points to keep

---@class Point
---@field rows table[] named as in the `measurements` view: each time that this commit was measured.
---Their `code` is the commit, or the invocation if there is no clean one
---@field value number their median

---@class StoredSeries
---@field row table its latest row, for what they all share
---@field repetition integer which of a test's otherwise equal runs it is
---@field points Point[] oldest first

-- A section's runs belong to one series if they agree in these columns, and in their device.
local COMPARABLE = { "timer", "file", "test", "run", "scene", "params", "width", "height" }

-- The `measurements` view in two parts, so that what a run's sections share is read and held once.
local RUNS =
  [[SELECT r.id, i.id AS invocation, i.started, i.commit_id, i.subject, i.dirty, i.device,
    i.driver, t.id AS test_id, t.file, t.name AS test, r.number AS run_number, r.name AS run,
    r.scene, r.params, r.width, r.height, r.timer, r.frames, %s AS compiled_for
  FROM runs r JOIN tests t ON t.id = r.test JOIN invocations i ON i.id = t.invocation
  ORDER BY i.started, i.id, t.id, r.number]]
-- Shader statistics are one series only for one chip and one version of the compiler.
local COMPILED_FOR =
  [[(SELECT json_extract(own, '$.chip') || ' by ' || json_extract(own, '$.compiler')
  FROM (SELECT json_extract(json, '$.runs[' || (r.number - 1) || '].shader_statistics') AS own
    FROM test_documents WHERE test = t.id))]]
local FIGURES = [[SELECT s.run AS run_id, s.number AS section_number, m.unit, %s AS value
  FROM sections s JOIN summaries m ON m.section = s.id WHERE s.path = ? AND m.metric = ?]]

---@param store Connection
---@param pattern string?
---@return string[]
local function matching_paths(store, pattern)
  local matches = pattern and section_paths.matcher(pattern)
  local found, known = {}, {}
  for _, row in ipairs(store:query "SELECT DISTINCT path FROM sections") do
    known[#known + 1] = row.path
    if not matches or matches(row.path) then
      found[#found + 1] = row.path
    end
  end
  if pattern and #found == 0 then
    connection.not_found(section_paths.explain_no_match(pattern, known))
  end
  return found
end

---@param row table
---@param query SeriesQuery
---@return boolean
local function passes_filters(row, query)
  if query.device and not text.contains(row.device or "", query.device) then
    return false
  elseif query.timer and row.timer ~= query.timer then
    return false
  end
  for _, filter in ipairs(query.filters) do
    if text.contains(row.test, filter) then
      return true
    end
  end
  return #query.filters == 0
end

---@class SeriesRun
---@field __index table its columns, so that it serves as the metatable of its sections' rows
---@field order integer by when it was measured
---@field key string the same for runs that can be compared

---@param store Connection
---@param metric string
---@return table[] rows each with its own device, where that is not its invocation's
local function all_runs(store, metric)
  local is_compiled = metrics.is_compiled(metric)
  local rows, own = store:query(RUNS:format(is_compiled and COMPILED_FOR or "NULL")), {}
  if store:value "SELECT name FROM sqlite_master WHERE name = 'run_devices'" then
    for _, row in ipairs(store:query "SELECT run, device, driver FROM run_devices") do
      own[row.run] = row
    end
  end
  for _, row in ipairs(rows) do
    if own[row.id] then
      row.device, row.driver = own[row.id].device, own[row.id].driver
    end
  end
  return rows
end

---@param store Connection
---@param query SeriesQuery
---@return table<integer, SeriesRun> runs that pass the filters, by id
local function matching_runs(store, query)
  local runs = {}
  for order, row in ipairs(all_runs(store, query.metric)) do
    if passes_filters(row, query) then
      local key = native.json.encode(tables.map(COMPARABLE, function(column)
        return row[column] or ""
      end))
      -- Mesa puts the versions of LLVM and the kernel in a renderer's name.
      key = key .. (row.device or ""):gsub("%d+%.%d[^%s,()]*", "")
      key = key .. (query.statistic == "sum" and row.frames or "")
      key = key .. (row.compiled_for or "")
      -- Only a clean checkout is known to be the same code each time.
      row.code = row.dirty ~= 1 and row.commit_id or row.invocation
      row.metric = query.metric
      runs[row.id] = { __index = row, order = order, key = key }
    end
  end
  return runs
end

---@param rows table[] of one section
---@param runs table<integer, SeriesRun>
---@return table[] rows of those runs, oldest first, and with their columns too
local function joined(rows, runs)
  local by_order, orders = {}, {}
  for _, row in ipairs(rows) do
    local run = runs[row.run_id]
    if run then
      local order = run.order << 32 | row.section_number -- plain numbers sort fastest
      by_order[order] = setmetatable(row, run)
      orders[#orders + 1] = order
    end
  end
  table.sort(orders)
  return tables.map(orders, function(order)
    return by_order[order]
  end)
end

---@param rows table[] as `joined` gives them
---@return StoredSeries[]
local function group(rows)
  local list, by_key, points = {}, {}, {}
  local test_id, seen = nil, {}
  for _, row in ipairs(rows) do
    local run = getmetatable(row)
    if row.test_id ~= test_id then
      test_id, seen = row.test_id, {}
    end
    local repetition = (seen[run.key] or 0) + 1
    seen[run.key] = repetition
    by_key[run.key] = by_key[run.key] or {}
    local one = by_key[run.key][repetition]
    if not one then
      one = { repetition = repetition, points = {} }
      by_key[run.key][repetition], points[one] = one, {}
      list[#list + 1] = one
    end
    one.row = row
    local point = points[one][row.code]
    if point then
      table.insert(point.rows, row)
    else
      point = { rows = { row } }
      points[one][row.code] = point
      table.insert(one.points, point)
    end
  end
  return list
end

---@param store Connection
---@param query SeriesQuery
---@param path string
local function no_such_metric(store, query, path)
  local names = store:query("SELECT DISTINCT metric FROM measurements WHERE section = ?", path)
  local hint = suggest.hint(
    query.metric,
    tables.map(names, function(row)
      return row.metric
    end)
  )
  local of = query.section and (' for "%s"'):format(query.section) or ""
  connection.not_found(('no run has the metric "%s"%s%s'):format(query.metric, of, hint))
end

---Reads a section at a time, and keeps only its last points.
---@param store Connection
---@param query SeriesQuery
---@param column string? that holds the statistic
---@return StoredSeries[]
local function matching_series(store, query, column)
  local paths, runs = matching_paths(store, query.section), matching_runs(store, query)
  local sql = FIGURES:format(column and "m." .. column or "NULL")
  local list, has_metric = {}, false
  for _, path in ipairs(paths) do
    local rows = store:query(sql, path, query.metric)
    has_metric = has_metric or #rows > 0
    for _, one in ipairs(group(joined(rows, runs))) do
      one.row.section = path
      one.points =
        table.move(one.points, math.max(1, #one.points - query.last + 1), #one.points, 1, {})
      list[#list + 1] = one
    end
  end
  if not has_metric then
    no_such_metric(store, query, paths[1])
  elseif #list == 0 then
    connection.not_found "no recorded run fits --filter, --device and --timer"
  end
  return list
end

---Gives each row its `value`, for a statistic with no column. It reads samples a test at a time.
---@param store Connection
---@param list StoredSeries[]
---@param statistic string
local function evaluate(store, list, statistic)
  local rows = {}
  for _, one in ipairs(list) do
    for _, point in ipairs(one.points) do
      tables.append(rows, point.rows)
    end
  end
  table.sort(rows, function(a, b)
    return a.test_id < b.test_id
  end)
  local test, test_id
  for _, row in ipairs(rows) do
    if row.test_id ~= test_id then
      test_id = row.test_id
      test = reader.test(store, test_id)
    end
    local run = test.runs[row.run_number]
    local samples = reader.samples(run, run.sections[row.section_number], row.metric)
    row.value = stats.compute(statistic, samples)
  end
end

---Whether any run is recorded.
---@param store Connection
---@return boolean
function series.any(store)
  return not store.empty and store:value "SELECT id FROM sections LIMIT 1" ~= nil
end

---@param store Connection
---@param query SeriesQuery
---@return StoredSeries[]
function series.find(store, query)
  local column = tables.find(schema.STATISTICS, query.statistic) and query.statistic or nil
  local list = matching_series(store, query, column)
  if not column then
    evaluate(store, list, query.statistic)
  end
  -- A run of one frame has no spread or trend, so a point or a whole series may be left empty.
  for _, one in ipairs(list) do
    one.points = tables.filter_map(one.points, function(point)
      local values = tables.filter_map(point.rows, function(row)
        return row.value
      end)
      return values[1] and { rows = point.rows, value = stats.median(values) }
    end)
  end
  list = tables.filter(list, function(one)
    return #one.points > 0
  end)
  if #list == 0 then
    connection.not_found(query.statistic .. " needs runs of more than one frame")
  end
  return list
end

return series
