-- fg.load: a run from a file that was recorded earlier.

local context = require "framegate.measure.context"
local options = require "framegate.util.options"
local recordings = require "framegate.measure.recordings"
local run_list = require "framegate.measure.run_list"
local run_options = require "framegate.measure.run_options"
local run_result = require "framegate.api.run_result"
local script_file = require "framegate.util.script_file"

local load_run = {}

local PROCESS_ID = options.integer(0, (1 << 32) - 1)

local RULES = {
  frames = run_options.rules.frames,
  warmup = run_options.rules.warmup,
  name = options.name,
  against = run_options.rules.against,
  start = options.table,
  profiler = options.integer(1, 65536),
  swap_chain = options.name,
  process = {
    expects = "a process's name or id",
    accepts = function(value)
      return options.name.accepts(value) or PROCESS_ID.accepts(value)
    end,
  },
}

---@param source string|fg.File
---@param given fg.LoadOptions?
---@return fg.Run
function load_run.load(source, given)
  options.check_value("fg.load", "the file", source, script_file.or_string)
  local own = options.check("fg.load", given, RULES)
  local start = options.check("fg.load: start", own.start, { section = options.name })
  local work = recordings.new(script_file.path_of(source), {
    start = start.section,
    swap_chain = own.swap_chain,
    profiler = own.profiler and math.floor(own.profiler),
    process = type(own.process) == "number" and math.floor(own.process) or own.process,
  })
  local whole_file = { name = own.name, frames = own.frames or "all", warmup = own.warmup or 0 }
  local plan = run_options.make_plan(work, whole_file, context.settings)
  local listed = run_list.add(work, work.params, plan, own.against)
  local measured = run_list.measure(listed, work, plan)
  run_list.read_limits(own.against, { measured })
  return run_result.new(measured)
end

return load_run
