-- Puts result documents together again from a store's tables.

local connection = require "framegate.output.store.connection"
local metrics = require "framegate.results.metrics"
local tables = require "framegate.util.tables"

local reader = {}

---@class StoreSelection By default, the latest recording.
---@field invocation integer? only the one with this number
---@field all boolean? every invocation

---@param store Connection
---@param sql string
---@param ... any
---@return integer[]
local function ids(store, sql, ...)
  return tables.map(store:query(sql, ...), function(row)
    return row.id
  end)
end

---@param store Connection
---@param number integer
---@return integer id of the recording that brought this invocation
local function recording_of(store, number)
  local sql = [[SELECT recordings.id FROM recordings, json_each(recordings.json, '$.invocations') i
    WHERE i.value = ? ORDER BY recordings.id LIMIT 1]]
  local id = store:value(sql, number)
  if not id then
    local last = store:value "SELECT max(id) FROM invocations"
    connection.not_found(("it has no invocation %d; the latest is %d"):format(number, last or 0))
  end
  return id
end

---The selected document, with row ids in place of its invocations and tests.
---@param store Connection
---@param selection StoreSelection
---@return { invocations: integer[], tests: integer[] }
function reader.outline(store, selection)
  local number = selection.invocation
  local id
  if number then
    id = recording_of(store, number)
  else
    id = store:value "SELECT max(id) FROM recordings"
  end
  local outline = store:document("SELECT json FROM recordings WHERE id = ?", id)
  -- A recording's own problems, such as a missing shard, hold for just its set of invocations.
  if number and #outline.invocations > 1 then
    outline.problems = nil
    outline.invocations = { number }
    outline.tests = ids(store, "SELECT id FROM tests WHERE invocation = ? ORDER BY id", number)
  elseif selection.all then
    outline.problems = nil
    outline.invocations = ids(store, "SELECT id FROM invocations ORDER BY id")
    outline.tests = ids(store, "SELECT id FROM tests ORDER BY id")
  end
  return outline
end

---@param store Connection
---@param id integer
---@return Invocation
function reader.invocation(store, id)
  return store:document("SELECT json FROM invocations WHERE id = ?", id)
end

---@param store Connection
---@param id integer
---@return TestResult test whose `invocation` is the store's number for it
function reader.test(store, id)
  local test = store:document("SELECT json FROM test_documents WHERE test = ?", id)
  test.invocation = store:value("SELECT invocation FROM tests WHERE id = ?", id)
  return test
end

---@param store Connection
---@param selection StoreSelection
---@return Results document
---@return integer[] numbers the store's, for each of its invocations
function reader.document(store, selection)
  local outline, positions = reader.outline(store, selection), {}
  local invocations = tables.map(outline.invocations, function(id, position)
    positions[id] = position
    return reader.invocation(store, id)
  end)
  local tests = tables.map(outline.tests, function(id)
    local test = reader.test(store, id)
    test.invocation = positions[test.invocation]
    return test
  end)
  return tables.merge(outline, { invocations = invocations, tests = tests }), outline.invocations
end

---A metric's samples, also where the document leaves them out for being equal.
---@param run RunDocument
---@param section SectionDocument
---@param metric string
---@return number[] samples
---@return integer[] frames the frame of each; empty if they are not those of the timed frames
function reader.samples(run, section, metric)
  local summary = section.metrics[metric]
  local frames = {}
  -- `entries` has a 0 for each frame in which the section did not run.
  if section.frames and metric ~= "entries" then
    tables.append(frames, section.frames)
  else
    for frame = 1, run.frames do
      frames[frame] = frame
    end
  end
  local samples = summary.samples or tables.map(frames, function()
    return summary.min
  end)
  local known = metrics.find(metric)
  if #samples ~= #frames or (known and known.pipeline) then
    return samples, {}
  end
  return samples, frames
end

return reader
