-- A worker: the process that owns the device and runs users' scripts, at the supervisor's request.

local channel = require "framegate.util.channel"
local context = require "framegate.measure.context"
local device = require "framegate.measure.device"
local device_search = require "framegate.measure.device_search"
local errors = require "framegate.util.errors"
local file_changes = require "framegate.util.file_changes"
local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local native = require "framegate.native"
local request_loop = require "framegate.worker.request_loop"
local scene_file = require "framegate.worker.scene_file"
local script = require "framegate.worker.script"
local script_reads = require "framegate.worker.script_reads"
local tables = require "framegate.util.tables"
local test = require "framegate.api.test"
local text = require "framegate.util.text"

local worker = {}

local profiled ---@type fg.Scene

---@type table<string, RequestHandler>
local requests = {}

function requests.configure(settings)
  context.settings = settings
  if settings.folder then
    native.system.change_folder(settings.folder)
  end
  for name, value in pairs(settings.variables or {}) do
    native.system.set_variable(name, value)
  end
  if settings.silent then
    script_reads.record()
  end
  if settings.silent or settings.is_shard then
    script_reads.follow(settings.base)
  end
end

function requests.open_device()
  return errors.catch(device.get)
end

local read_reporter ---@type ReadListener? for the test file that was loaded last

---Tells the supervisor of each file that is read on behalf of a test file.
---@param test_file string
local function report_reads(test_file)
  if read_reporter then
    read_reporter:close()
  end
  read_reporter = files.listen(function(path)
    if not filepath.is_kernel_file(path) then
      -- As bytes, since JSON would mend a name that is not UTF-8.
      context.emit(
        "read",
        { by = test_file, path = { path:byte(1, 4096) }, stamp = file_changes.stamp(path) }
      )
    end
  end)
end

function requests.load(path)
  context.test_file = path
  if context.settings.watch or context.settings.is_shard then
    report_reads(path)
  end
  local stop = errors.catch(script.run, path)
  return stop or errors.first_unmeasured, test.declared
end

---Tests are asked for by position: a name may not survive JSON byte for byte.
function requests.run(index)
  return test.run(test.declared[index].name)
end

---Loads a file and runs one of its tests, as one side of --against. Other replies come from inside it.
---@param request ServeRequest
function requests.serve(request)
  context.server = require("framegate.worker.turn_server").new(request)
  local stop, listed = requests.load(request.file), {}
  for _, declared in ipairs(stop and {} or test.declared) do
    if text.valid(declared.name) == request.test then
      stop, listed = test.run(declared.name)
    end
  end
  return stop, { listed = listed, files = script_reads.list() }
end

function requests.load_scene(name)
  return errors.catch(function()
    if type(name) == "table" then
      profiled = require("framegate.measure.program").typed(name)
    else
      profiled = scene_file.find(name)
    end
    return { name = profiled.name, params = tables.keys(profiled.params) }
  end)
end

function requests.profile(image)
  return test.attempt(profiled.name, function()
    local run = require("framegate.api.run").measure(profiled)
    if image then
      run:save_image(image)
    end
  end)
end

function requests.view(request)
  return errors.catch(require("framegate.worker.view").run, request)
end

function requests.what_if(request)
  return test.attempt(profiled.name, function()
    require("framegate.api.whatif.from_command_line")[request[1]](profiled, request[2])
  end)
end

function requests.explain(question)
  return test.attempt(profiled.name, function()
    require("framegate.api.explain").run(profiled, question)
  end)
end

function requests.check_timer()
  return errors.catch(require("framegate.measure.timer_check").get)
end

function requests.count_devices()
  local count, problem = device_search.count(device.default_api(), context.settings.platform)
  return problem and { status = "unmeasured", message = problem }, count
end

function requests.describe_device(number)
  local settings = tables.merge(context.settings, { device = tostring(number) })
  local opened, problem = device_search.choose(device.default_api(), settings)
  return problem and { status = "unmeasured", message = problem }, opened
end

---@return integer status
function worker.serve()
  local descriptor, breadcrumbs = native.process.inherited()
  if not descriptor or not native.breadcrumbs.share(breadcrumbs) then
    io.stderr:write "error: --worker is for framegate's own use\n"
    return 2
  end
  native.system.limit_memory(errors.SCRIPT_GIB << 30)
  context.supervisor = channel.new(descriptor)
  io.stdout:setvbuf "no" -- so that nothing printed is lost in a crash
  request_loop.answer(requests)
  return 0
end

return worker
