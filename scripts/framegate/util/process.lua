-- Starts other processes, always from a list of arguments: no shell ever reads a user's text.

local native = require "framegate.native"
local poll = require "framegate.util.poll"
local tables = require "framegate.util.tables"

local interrupted, now = native.process.interrupted, native.system.now

local process = {}

-- How often a silent command is checked for its exit, its time-out and interruptions.
local CHECK_SECONDS = 0.05
-- How long a command gets between SIGTERM and SIGKILL.
local GRACE_SECONDS = 1
local SELF = "/proc/self/exe"

-- How long a reaper (runtime/os/reaper.h) may take to end all its descendants.
process.REAPER_SECONDS = 7

---Starts this executable again, in a process group of its own.
---@param arguments string[]
---@param descriptors native.Descriptor[] it gets them as its descriptors 1, 2, 3 and so on
---@param unset string[]? variables that it must not inherit
---@return native.Child? child
---@return string? problem
function process.start_self(arguments, descriptors, unset)
  local all = { "framegate" }
  tables.append(all, arguments)
  return native.process.start {
    executable = SELF,
    arguments = all,
    variables = unset,
    descriptors = descriptors,
  }
end

---@param name string of a program
---@return string? path absolute, of the first that PATH has
function process.find(name)
  for folder in (os.getenv "PATH" or ""):gmatch "[^:]+" do
    if native.system.kind(folder .. "/" .. name) == "file" then
      return (native.system.real_path(folder) or folder) .. "/" .. name
    end
  end
end

---@class ProcessRequest
---@field argv string[] the first is looked for on PATH, unless it has a slash
---@field cwd string?
---@field env table<string, string|false>? changes to our environment; false unsets a variable
---@field timeout number? seconds
---@field foreground boolean? lets it prompt at the terminal; what it starts is then not ended with it
---@field guarded boolean? runs it under a reaper, so that neither it nor its daemons outlive this process

---@class ProcessResult
---@field status integer? nil unless it exited by itself
---@field ending string such as "exit status 1", "signal 9, Killed" or "timed out after 2 s"
---@field stdout string
---@field stderr string

---@param env table<string, string|false>
---@return string[] as native.process.start takes them
local function variable_changes(env)
  return tables.map(tables.keys(env), function(name)
    return env[name] and name .. "=" .. env[name] or name
  end)
end

---@param request ProcessRequest
---@return native.Child? child
---@return string? problem
---@return native.Descriptor[]? pipes its stdout and stderr
local function start_with_pipes(request)
  if request.cwd and native.system.kind(request.cwd) ~= "folder" then
    return nil, request.cwd .. " is not a folder"
  end
  local stdout, their_stdout = native.descriptor.pipe()
  if not stdout then
    return nil, their_stdout
  end
  local _ <close> = their_stdout
  local stderr, their_stderr = native.descriptor.pipe()
  if not stderr then
    return nil, their_stderr
  end
  local _ <close> = their_stderr
  local executable, arguments = request.argv[1], request.argv
  if request.guarded then
    executable, arguments = SELF, { "framegate", "--guarded", table.unpack(request.argv) }
  end
  local child, problem = native.process.start {
    executable = executable,
    arguments = arguments,
    folder = request.cwd,
    variables = variable_changes(request.env or {}),
    descriptors = { their_stdout, their_stderr },
    share_group = request.foreground,
  }
  return child, problem, { stdout, stderr }
end

---Reads a child's output until it exits, or until there is a reason to stop it. The end of its
---pipes is not waited for, since a daemon that it started may hold them open.
---@param child native.Child
---@param pipes native.Descriptor[]
---@param reason_to_stop fun(): string?
---@param grace number seconds between SIGTERM and giving up
---@return string[] texts what came through each pipe
---@return string? reason
local function collect_output(child, pipes, reason_to_stop, grace)
  local inputs, pieces, open = {}, {}, #pipes
  for position, pipe in ipairs(pipes) do
    pieces[position] = {}
    inputs[position] = poll.reader(pipe, function(bytes)
      if bytes then
        table.insert(pieces[position], bytes)
      else
        open = open - 1
      end
    end)
  end
  local reason
  while not reason and not child:wait(open == 0 and CHECK_SECONDS or 0) do
    poll.dispatch(inputs, open > 0 and CHECK_SECONDS or 0)
    reason = reason_to_stop()
  end
  if reason then
    child:terminate()
    child:wait(grace)
  end
  poll.dispatch(inputs, 0) -- one read empties a pipe
  poll.close(inputs)
  local texts = tables.map(pieces, function(list)
    return table.concat(list)
  end)
  return texts, reason
end

---Runs a command to its end, with no input, and then ends whatever is left in its process group.
---A time-out or an interruption stops it early. An interruption from before the call does not,
---since the report of an interrupted run still asks git for the commit.
---@param request ProcessRequest
---@return ProcessResult
function process.run(request)
  local earlier_interruption = interrupted()
  local deadline = now() + (request.timeout or math.huge)
  local child <close>, problem, pipes = start_with_pipes(request)
  if not child or not pipes then
    return { ending = "could not start: " .. problem, stdout = "", stderr = "" }
  end
  local texts, stopped = collect_output(child, pipes, function()
    if interrupted() ~= earlier_interruption then
      return "interrupted by " .. interrupted()
    elseif now() > deadline then
      return ("timed out after %g s"):format(request.timeout)
    end
  end, request.guarded and process.REAPER_SECONDS or GRACE_SECONDS)
  local result = { ending = stopped, stdout = texts[1], stderr = texts[2] }
  if not stopped then
    result.ending, result.status = child:finish()
  end
  return result
end

return process
