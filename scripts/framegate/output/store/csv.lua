-- Recorded figures as CSV (RFC 4180), for `framegate dump`.

local apis = require "framegate.results.apis"
local cell = require("framegate.util.csv").cell
local native = require "framegate.native"
local reader = require "framegate.output.store.reader"
local schema = require "framegate.output.store.schema"
local tables = require "framegate.util.tables"

local csv = {}

-- stylua: ignore
local SHARED_COLUMNS = {
  "invocation", "started", "commit_id", "dirty", "device", "file", "test", "status", "run_number",
  "run", "params", "width", "height", "timer", "frames", "section", "metric", "unit",
}

---@param row table
---@param columns string[]
---@return string
local function cells(row, columns)
  local list = tables.map(columns, function(column)
    return cell(row[column])
  end)
  return table.concat(list, ",")
end

---@param samples boolean
---@return string
function csv.header(samples)
  local figures = samples and "frame,value" or table.concat(schema.STATISTICS, ",")
  return table.concat(SHARED_COLUMNS, ",") .. "," .. figures .. "\r\n"
end

---@param lines string[]
---@param row table
---@param run RunDocument
---@param samples boolean
local function add_run(lines, row, run, samples)
  for _, section in ipairs(run.sections) do
    for _, metric in ipairs(tables.keys(section.metrics)) do
      row.section, row.metric, row.unit = section.path, metric, run.units[metric]
      local start = cells(row, SHARED_COLUMNS) .. ","
      if samples then
        local values, frames = reader.samples(run, section, metric)
        for at, value in ipairs(values) do
          lines[#lines + 1] = start .. cell(frames[at]) .. "," .. cell(value) .. "\r\n"
        end
      else
        lines[#lines + 1] = start .. cells(section.metrics[metric], schema.STATISTICS) .. "\r\n"
      end
    end
  end
end

---@param invocation Invocation
---@param test TestResult
---@param samples boolean a row for each sample, instead of each summary
---@return string
function csv.rows(invocation, test, samples)
  local lines, commit = {}, invocation.commit or {}
  local shared = {
    invocation = test.invocation,
    started = invocation.started,
    commit_id = commit.id,
    dirty = commit.dirty,
    device = apis.device_name(apis.device_of(invocation, test.runs[1] or {})),
    file = test.file,
    test = test.name,
    status = test.status,
  }
  for number, run in ipairs(test.runs) do
    local row = tables.merge(shared, {
      device = apis.device_name(apis.device_of(invocation, run)),
      run_number = number,
      run = run.name,
      params = native.json.encode(run.params),
      width = run.size[1],
      height = run.size[2],
      timer = run.timer,
      frames = run.frames,
    })
    add_run(lines, row, run, samples)
  end
  for _, record in ipairs(test.records) do
    local row = tables.merge(shared, { metric = record.name, unit = record.unit })
    local value = "," .. cell(record.value)
    -- As a sample it has an empty frame, and as a summary it is its own min, median and so on.
    local figures = samples and "," .. value or value:rep(#schema.STATISTICS)
    lines[#lines + 1] = cells(row, SHARED_COLUMNS) .. figures .. "\r\n"
  end
  return table.concat(lines)
end

return csv
