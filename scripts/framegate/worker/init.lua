-- A worker: the process that owns the device and runs users' scripts, at the supervisor's request.

local channel = require "framegate.util.channel"
local context = require "framegate.measure.context"
local device = require "framegate.measure.device"
local errors = require "framegate.util.errors"
local file_changes = require "framegate.util.file_changes"
local files = require "framegate.util.files"
local native = require "framegate.native"
local scene_file = require "framegate.worker.scene_file"
local script = require "framegate.worker.script"
local serving = require "framegate.measure.serving"
local tables = require "framegate.util.tables"
local test = require "framegate.api.test"
local text = require "framegate.util.text"

local worker = {}

local profiled ---@type fg.Scene

---Each takes the request's argument, and returns what stopped it, if anything, and its answer.
---@type table<string, fun(argument: any): Stop?, any>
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
    serving.note_reads()
  end
end

function requests.open_device()
  return errors.catch(device.get)
end

local read_reporter ---@type ReadListener? for the test file that was loaded last

---Tells the supervisor of each file that is read on behalf of a test file.
---@param test_file string
---@param emit fun(kind: string, value: any)
local function report_reads(test_file, emit)
  if read_reporter then
    read_reporter:close()
  end
  read_reporter = files.listen(function(path)
    if not (path:match "^/proc/" or path:match "^/sys/") then
      -- As bytes, since JSON would mend a name that is not UTF-8.
      emit(
        "read",
        { by = test_file, path = { path:byte(1, 4096) }, stamp = file_changes.stamp(path) }
      )
    end
  end)
end

function requests.load(path)
  if context.settings.watch then
    report_reads(path, context.emit)
  end
  local stop = errors.catch(script.run, path)
  return stop or errors.first_unmeasured, test.declared
end

---Tests are asked for by position: a name may not survive JSON byte for byte.
function requests.run(index)
  return test.run(test.declared[index].name)
end

local served ---@type Side

---Replies once the test has reached the wanted run, from inside that call.
function requests.serve(request)
  for _, declared in ipairs(test.declared) do
    if text.valid(declared.name) == request.test then
      serving.wanted = request.wanted
      return test.run(declared.name)
        or {
          status = "skipped",
          message = "the test makes no run with this name, these parameters and this size",
        }
    end
  end
  return { status = "skipped", message = "the test is gone" }
end

function requests.turn(turn)
  return errors.catch(served.turn, served, turn.index, turn.measured)
end

function requests.take()
  local stop, take = errors.catch(served.take, served)
  return stop, take and tables.merge(take, { files = tables.keys(serving.files) })
end

function requests.load_scene(name)
  return errors.catch(function()
    profiled = type(name) == "table" and require("framegate.measure.program").typed(name)
      or scene_file.find(name)
    return { name = profiled.name, params = tables.keys(profiled.params) }
  end)
end

function requests.profile(image)
  return test.attempt(profiled.name, function()
    local run = require("framegate.api.run").run(profiled)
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

function requests.check_timer()
  return errors.catch(require("framegate.measure.timer_check").get)
end

function requests.count_devices(platform)
  local count, problem = native.device.count(platform)
  return problem and { status = "unmeasured", message = problem }, count
end

function requests.describe_device(wanted)
  local opened, problem = device.open(wanted.platform, wanted.index)
  return problem and { status = "unmeasured", message = problem }, opened
end

---@param supervisor Channel
local function answer_requests(supervisor)
  while supervisor.messages[1] or supervisor:read() do
    local message = table.remove(supervisor.messages, 1)
    if message and message.request == "quit" then
      return
    elseif message then
      context.deadline = message.deadline or math.huge
      local stop, answer = requests[message.request](message.argument)
      local plain = stop and { status = stop.status, message = stop.message, place = stop.place }
      supervisor:send { reply = { stop = plain, answer = answer, spent = native.device.lost() } }
    end
  end
end

---@return integer status
function worker.serve()
  local descriptor, breadcrumbs = native.process.inherited()
  if not descriptor or not native.breadcrumbs.share(breadcrumbs) then
    io.stderr:write "error: --worker is for framegate's own use\n"
    return 2
  end
  native.system.limit_memory(errors.SCRIPT_GIB << 30)
  local supervisor = channel.new(descriptor)
  io.stdout:setvbuf "no" -- so that nothing printed is lost in a crash
  function context.emit(kind, value)
    if not context.settings.silent then
      supervisor:send { event = kind, value = value }
    end
  end
  local exit = os.exit -- before a script's is put in its place
  function serving.take_over(opened)
    served = opened
    supervisor:send { reply = native.json.object {} }
    answer_requests(supervisor)
    exit(0)
  end
  answer_requests(supervisor)
  return 0
end

return worker
