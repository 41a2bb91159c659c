-- fg.test: declaring a file's tests, and running one.

local context = require "framegate.measure.context"
local device = require "framegate.measure.device"
local errors = require "framegate.util.errors"
local native = require "framegate.native"
local options = require "framegate.util.options"
local quantity = require "framegate.util.quantity"
local tables = require "framegate.util.tables"
local wording = require "framegate.results.wording"

local test = {}

---@class Declaration What the supervisor learns of a test before it runs.
---@field name string
---@field line integer?
---@field tags string[]
---@field timeout number? seconds

---@type Declaration[]
test.declared = {}
local bodies = {} ---@type table<string, { fn: function, requires: string[], place: string? }>

---Each gives the reason to skip, if there is one.
---@type table<string, fun(found: Device): string|false>
local REQUIREMENTS = {
  compute = function(found)
    return not found.compute
      and "it needs compute shaders, and this device has " .. wording.version(found)
  end,
  pipeline_statistics = function(found)
    return not found.pipeline_statistics
      and ("it needs pipeline statistics, which %s lacks"):format(found.renderer)
  end,
  gpu = function(found)
    return found.software and "it needs a GPU, and " .. found.renderer .. " is a software renderer"
  end,
}

for name, phrase in pairs(native.device.FEATURES) do
  REQUIREMENTS[name] = function(found)
    return not found.features[name]
      and ("it needs %s, which %s lacks"):format(phrase, found.renderer)
  end
end

---@param key string
---@param given any one name, or an array of them
---@param rule Rule
---@return string[]
local function names(key, given, rule)
  local list = type(given) == "table" and given or { given }
  options.check_value(
    "fg.test",
    key,
    list,
    options.array("a name or an array of names", options.anything)
  )
  for _, name in ipairs(list) do
    options.check_value("fg.test", key == "tags" and "each tag" or "requirement", name, rule)
  end
  return list
end

---A test that requires Vulkan may run on both APIs, so both devices must meet the rest.
---@param requires string[]
local function skip_unless_met(requires)
  local apis = { device.default_api() }
  if tables.find(requires, "vulkan") then
    local found, problem = device.find "vulkan"
    if not found then
      errors.skip("it needs Vulkan, and there is " .. problem)
    end
    table.insert(apis, "vulkan")
  end
  for _, requirement in ipairs(requires) do
    for _, api in ipairs(REQUIREMENTS[requirement] and apis or {}) do
      local reason = REQUIREMENTS[requirement](device.get(api))
      if reason then
        errors.skip(reason)
      end
    end
  end
end

---@param name string
---@param given fg.TestOptions|function|nil
---@param fn function?
function test.declare(name, given, fn)
  if fn == nil then
    given, fn = nil, given --[[@as function]]
  end
  options.check_value("fg.test", "the name", name, options.name)
  options.check_value("fg.test", "the body", fn, options.callback)
  local own = options.check(
    "fg.test",
    given,
    { tags = options.anything, timeout = quantity.duration_rule, requires = options.anything }
  )
  if context.test then
    errors.raise "fg.test cannot be called inside a test"
  elseif bodies[name] then
    errors.raise('this file already has a test named "%s", at %s', name, bodies[name].place)
  end
  local place = errors.place()
  local known = tables.keys(tables.merge(REQUIREMENTS, { vulkan = true }))
  local requires = names("requires", own.requires, options.choice(known))
  table.insert(test.declared, {
    name = name,
    line = tonumber((place or ""):match "%d+$"),
    tags = names("tags", own.tags, options.name),
    timeout = quantity.seconds(own.timeout),
  })
  bodies[name] = { fn = fn, requires = requires, place = place }
end

---So that a file can be loaded again.
function test.forget()
  test.declared, bodies = {}, {}
end

---@param reason string
function test.skip(reason)
  context.require_test "fg.skip"
  options.check_value("fg.skip", "the reason", reason, options.name)
  errors.skip(reason)
end

local MANY_TESTS = 100
local kib_after_collection = 0

---Keeps the next test's frames from paying for this one's garbage. A full collection visits every
---declared test, so among many of them it waits until the young generation alone frees too little.
local function collect_garbage()
  collectgarbage "step"
  if #test.declared < MANY_TESTS or collectgarbage "count" > 1.1 * kib_after_collection then
    collectgarbage()
    kib_after_collection = collectgarbage "count"
  end
end

---Runs `fn` as a test.
---@param title string
---@param fn function
---@return Stop? stop
---@return ListedRun[] runs that it asked for
function test.attempt(title, fn)
  context.test = {
    runs = setmetatable({}, { __mode = "k" }),
    run_count = 0,
    comparisons = {},
    title = title,
    image_count = 0,
    listed = {},
  }
  errors.first_unmeasured = nil
  native.breadcrumbs.mark()
  local stop, listed = errors.catch(fn), context.test.listed
  context.test = nil
  collect_garbage()
  if not stop or stop.status == "skipped" then
    -- Catching a "could not measure" does not make the test pass.
    return errors.first_unmeasured or stop, listed
  end
  return stop, listed
end

---@param name string
---@return Stop? stop
---@return ListedRun[] runs that it asked for
function test.run(name)
  local body = bodies[name]
  return test.attempt((body.place or "") .. " " .. name, function()
    context.test.name = name
    skip_unless_met(body.requires)
    body.fn()
  end)
end

return test
