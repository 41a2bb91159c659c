-- A section's figure over commits, in one series for each set of runs that can be compared.

local connection = require "framegate.output.store.connection"
local native = require "framegate.native"
local reader = require "framegate.output.store.reader"
local schema = require "framegate.output.store.schema"
local section_paths = require "framegate.results.section_paths"
local stats = require "framegate.util.stats"
local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"

local series = {}

---@class SeriesQuery
---@field section string a pattern
---@field metric string
---@field statistic string
---@field filters string[] a test must have one of these in its name, if there are any
---@field device string? part of a device's name
---@field timer string?
---@field last integer points to keep

---@class Point
---@field rows table[] of the `measurements` view: each time that this commit was measured
---@field value number their median

---@class Series
---@field row table its latest row, for what they all share
---@field repetition integer which of a test's otherwise equal runs it is
---@field points Point[] oldest first

-- Runs belong to one series if they agree in these columns, and in their device.
local COMPARABLE =
  { "timer", "file", "test", "run", "scene", "params", "width", "height", "section" }

---@param name string?
---@param part string?
---@return boolean
local function contains(name, part)
  return not part or (name or ""):lower():find(part:lower(), 1, true) ~= nil
end

---@param store Connection
---@param pattern string
---@return string[]
local function matching_paths(store, pattern)
  local matches = section_paths.matcher(pattern)
  local found, known = {}, {}
  for _, row in ipairs(store:query "SELECT DISTINCT path FROM sections") do
    known[#known + 1] = section_paths.short(row.path)
    if matches(row.path) then
      found[#found + 1] = row.path
    end
  end
  if #found == 0 then
    connection.not_found(
      ('no section matches "%s"%s'):format(pattern, suggest.hint(pattern, known))
    )
  end
  return found
end

---@param row table
---@param query SeriesQuery
---@return boolean
local function passes_filters(row, query)
  if not contains(row.device, query.device) or (query.timer and row.timer ~= query.timer) then
    return false
  end
  for _, filter in ipairs(query.filters) do
    if contains(row.test, filter) then
      return true
    end
  end
  return #query.filters == 0
end

---@param store Connection
---@param query SeriesQuery
---@return table[] rows
local function matching_rows(store, query)
  local sql = [[SELECT * FROM measurements WHERE section = ? AND metric = ?
    ORDER BY started, invocation, test_id, run_number]]
  local rows, found = {}, matching_paths(store, query.section)
  for _, path in ipairs(found) do
    tables.append(rows, store:query(sql, path, query.metric))
  end
  if #rows == 0 then
    local names =
      store:query("SELECT DISTINCT metric FROM measurements WHERE section = ?", found[1])
    local hint = suggest.hint(
      query.metric,
      tables.map(names, function(row)
        return row.metric
      end)
    )
    connection.not_found(
      ('no run has the metric "%s" for "%s"%s'):format(query.metric, query.section, hint)
    )
  end
  rows = tables.filter(rows, function(row)
    return passes_filters(row, query)
  end)
  if #rows == 0 then
    connection.not_found "no recorded run fits --filter, --device and --timer"
  end
  return rows
end

---@param rows table[]
---@param statistic string
---@return Series[]
local function group(rows, statistic)
  local list, by_key, seen, points = {}, {}, {}, {}
  for _, row in ipairs(rows) do
    local key = native.json.encode(tables.map(COMPARABLE, function(column)
      return row[column] or ""
    end))
    -- Mesa puts the versions of LLVM and the kernel in a renderer's name.
    key = key .. (row.device or ""):gsub("%d+%.%d[^%s,()]*", "")
    key = key .. (statistic == "sum" and row.frames or "")
    local in_test = key .. " in " .. row.test_id
    seen[in_test] = (seen[in_test] or 0) + 1
    key = key .. " repetition " .. seen[in_test]
    if not by_key[key] then
      by_key[key] = { repetition = seen[in_test], points = {} }
      list[#list + 1] = by_key[key]
    end
    by_key[key].row = row
    -- Only a clean checkout is known to be the same code each time.
    local code = row.dirty ~= 1 and row.commit_id
    local point = key .. (code and " commit " .. code or " invocation " .. row.invocation)
    if not points[point] then
      points[point] = { rows = {} }
      table.insert(by_key[key].points, points[point])
    end
    table.insert(points[point].rows, row)
  end
  return list
end

---Gives each row its `value`. Only a statistic with no column needs samples, a test at a time.
---@param store Connection
---@param rows table[]
---@param statistic string
local function evaluate(store, rows, statistic)
  table.sort(rows, function(a, b)
    return a.test_id < b.test_id
  end)
  local test, test_id
  for _, row in ipairs(rows) do
    if tables.find(schema.STATISTICS, statistic) then
      row.value = row[statistic]
    else
      if row.test_id ~= test_id then
        test_id = row.test_id
        test = reader.test(store, test_id)
      end
      local run = test.runs[row.run_number]
      local samples = reader.samples(run, run.sections[row.section_number], row.metric)
      row.value = stats.compute(statistic, samples)
    end
  end
end

---@param store Connection
---@param query SeriesQuery
---@return Series[]
function series.find(store, query)
  local list, kept = group(matching_rows(store, query), query.statistic), {}
  for _, one in ipairs(list) do
    one.points =
      table.move(one.points, math.max(1, #one.points - query.last + 1), #one.points, 1, {})
    for _, point in ipairs(one.points) do
      tables.append(kept, point.rows)
    end
  end
  evaluate(store, kept, query.statistic)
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
