-- fg.experiment: a scene or a program with some sections altered, which stands where they can.

local errors = require "framegate.util.errors"
local experiments = require "framegate.results.experiments"
local options = require "framegate.util.options"
local tables = require "framegate.util.tables"

local experiment = {}

local CALL = "fg.experiment"

local METATABLE = options.strict("scene", {
  frame = function()
    errors.raise "an experiment draws its own frames; give it to fg.run or fg.compare"
  end,
}, { "description", "setup", "finish" })
experiment.METATABLE = METATABLE

---Kept apart from the value, so that scripts see none of it.
---@type table<fg.Scene, { base: fg.Scene, entries: Experiments }>
local parts = setmetatable({}, { __mode = "k" })

---@param base fg.Scene a scene or a program
---@param entries Experiments
---@return fg.Scene
local function public_value(base, entries)
  local name = ("%s (%s)"):format(base.name, experiments.describe(entries))
  local value = setmetatable({ name = name, params = base.params }, METATABLE)
  parts[value] = { base = base, entries = entries }
  return value
end

function METATABLE.__call(value, changes)
  return public_value(parts[value].base(changes), parts[value].entries)
end

---@param value fg.Scene from fg.experiment
---@return fg.Scene base under the experiment's name
---@return Experiments
function experiment.describe(value)
  local copy = parts[value].base(value.params)
  copy.name = value.name
  return copy, parts[value].entries
end

---@param base fg.Scene already checked; it may be an experiment itself
---@param given any
---@return fg.Scene
function experiment.new(base, given)
  options.check_value(CALL, 'the changes, as in { post = "skip" },', given, options.table)
  if not next(given) then
    errors.raise('%s: name a section and what to do to it, as in { post = "skip" }', CALL)
  end
  local earlier = parts[base] or { base = base, entries = {} }
  for _, path in ipairs(tables.keys(given)) do
    options.check_value(CALL, "each key", path, options.name)
    options.check_value(CALL, "experiment", given[path], options.choice(experiments.KINDS))
    if earlier.entries[path] then
      errors.raise('%s: "%s" already has the experiment %s', CALL, path, earlier.entries[path])
    end
  end
  return public_value(earlier.base, tables.merge(earlier.entries, given))
end

return experiment
