-- Adds a result document to a store's tables.

local apis = require "framegate.results.apis"
local native = require "framegate.native"
local schema = require "framegate.output.store.schema"
local tables = require "framegate.util.tables"

local encode = native.json.encode

local writer = {}

---@param store Connection
---@param test integer
---@param number integer
---@param run RunDocument
---@return integer id
local function add_run(store, test, number, run)
  local params = encode(native.json.object(run.params))
  local width, height = table.unpack(run.size)
  -- stylua: ignore
  local id = store:insert("runs",
    nil, test, number, run.name, run.scene, params, width, height, run.timer, run.frames)
  for position, section in ipairs(run.sections) do
    local section_id = store:insert("sections", nil, id, position, section.path)
    for _, metric in ipairs(tables.keys(section.metrics)) do
      local of = section.metrics[metric]
      -- stylua: ignore
      store:insert("summaries",
        section_id, metric, run.units[metric], of.min, of.median, of.mean, of.p95, of.max)
    end
  end
  return id
end

---@param store Connection
---@param invocation_id integer
---@param invocation Invocation
---@param test TestResult
---@return integer id
local function add_test(store, invocation_id, invocation, test)
  local id = store:insert("tests", nil, invocation_id, test.file, test.name, test.status)
  store:insert("test_documents", id, encode(test))
  for number, run in ipairs(test.runs) do
    local run_id, device = add_run(store, id, number, run), apis.device_of(invocation, run)
    if device and device ~= invocation.device then
      store:query(schema.RUN_DEVICES)
      store:insert("run_devices", run_id, apis.device_name(device), device.version)
    end
  end
  for _, record in ipairs(test.records) do
    store:insert("records", id, record.name, record.value, record.unit)
  end
  return id
end

---@param store Connection
---@param invocation Invocation
---@return integer id
local function add_invocation(store, invocation)
  local commit, device = invocation.commit or {}, invocation.device or {}
  -- stylua: ignore
  return store:insert("invocations",
    nil, invocation.id, invocation.started, commit.id, commit.subject, commit.dirty,
    apis.device_name(invocation.device), device.version, encode(invocation))
end

---A recording is the document with row ids in place of its invocations and tests. It shares the
---rows of any invocation that was recorded before.
---@param store Connection
---@param document Results
---@return boolean added whether any invocation was new
function writer.add(store, document)
  local invocations, known_tests, added = {}, {}, false
  for number, invocation in ipairs(document.invocations) do
    local id = store:value("SELECT id FROM invocations WHERE uid = ?", invocation.id)
    if id then
      -- Last first, so that removing from the end gives them in order.
      known_tests[number] =
        store:query("SELECT id FROM tests WHERE invocation = ? ORDER BY id DESC", id)
    else
      id = add_invocation(store, invocation)
      added = true
    end
    invocations[number] = id
  end
  local tests = tables.filter_map(document.tests, function(test)
    local known = known_tests[test.invocation]
    if known then
      return (table.remove(known) or {}).id
    end
    return add_test(
      store,
      invocations[test.invocation],
      document.invocations[test.invocation],
      test
    )
  end)
  if added then
    local outline = tables.merge(document, { invocations = invocations, tests = tests })
    store:insert("recordings", nil, encode(outline))
  end
  return added
end

return writer
