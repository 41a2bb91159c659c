-- Makes the supervisor that a command runs its workers with, from the parsed command line.

local base_cache = require "framegate.supervisor.base.cache"
local console = require "framegate.output.report.console"
local earlier_outputs = require "framegate.cli.earlier_outputs"
local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local git = require "framegate.util.git"
local native = require "framegate.native"
local partial = require "framegate.output.report.partial"
local report = require "framegate.output.report"
local supervisors = require "framegate.supervisor"

local supervisor_setup = {}

---@param arguments table
---@param subject string? a file under test, whose commit the results name
---@return Supervisor
function supervisor_setup.new(arguments, subject)
  files.remove_abandoned_folders()
  base_cache.remove_unfinished()
  local screen = console.new()
  local set = native.json.object {}
  for _, pair in ipairs(arguments.set or {}) do
    set[pair.name] = pair.value
  end
  local results_are_saved = report.any(arguments)
  local supervisor = supervisors.new(arguments.words, {
    platform = arguments.platform or "egl",
    api = arguments.api,
    window = arguments.window,
    device = arguments.device,
    device_key = arguments.device_key,
    require_gpu = arguments.require_gpu,
    frames = arguments.frames,
    warmup = arguments.warmup,
    size = arguments.size,
    timer = arguments.timer,
    pipeline = arguments.pipeline,
    draws = arguments.draws,
    compile_for = arguments.compile_for,
    all_shaders = arguments.all_shaders,
    timeout = arguments.timeout,
    set = set,
    progress = screen.live,
    thumbnails = results_are_saved,
    needs_pictures = (arguments.html or arguments.out or arguments.strict) ~= nil,
    out = arguments.out,
    compare_seconds = arguments.compare_time,
    update_images = arguments.update_images,
    update_budgets = arguments.update_budgets,
    watch = arguments.watch,
    is_shard = arguments.shard ~= nil,
  }, screen, arguments.timeout)
  if results_are_saved and subject then
    if arguments.commit then
      supervisor.invocation.commit = { id = arguments.commit }
    else
      supervisor.invocation.commit = git.commit(filepath.folder(subject))
    end
  end
  return supervisor
end

---Puts this run's outputs in place of the last run's, and has each test saved as it ends.
---@param supervisor Supervisor
---@param arguments table
---@param kept TestResult[]? of earlier rounds of --watch
function supervisor_setup.start_outputs(supervisor, arguments, kept)
  supervisor.partial = partial.start(supervisor.document, arguments, kept)
  if not arguments.shard then -- shards may share a folder for their pictures
    earlier_outputs.remove_pictures(arguments.out, kept)
  end
end

return supervisor_setup
