-- What benchmarks need to run other processes. They are written as a user would type them, with
-- redirections and variables, so here they do go through a shell.

local device = require "framegate.measure.device"
local fg = require "framegate"
local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local native = require "framegate.native"
local text = require "framegate.util.text"

local shell = { quote = text.shell_quote }

local executable = assert(native.system.real_path "/proc/self/exe")
shell.framegate = shell.quote(executable)

--- The options that put another framegate on this one's device.
function shell.same_device()
  return " --device " .. device.get().index
end

--- Gives the command's output, and the seconds that it took. It must succeed.
function shell.run(command)
  local began = native.system.now()
  local pipe = assert(io.popen(command))
  local output = pipe:read "a"
  if not pipe:close() then
    error(("`%s` failed:\n%s"):format(command, output))
  end
  return output, native.system.now() - began
end

function shell.has(program)
  return os.execute(("env which %s >/dev/null"):format(program))
end

--- Skips the test unless the programs are installed.
function shell.need(...)
  for _, program in ipairs { ... } do
    if not shell.has(program) then
      fg.skip(program .. " is not installed")
    end
  end
end

--- The full path of a name in the benchmarks' folder.
function shell.beside(name)
  return assert(native.system.real_path(fg.file("..").path)) .. "/" .. name
end

--- An X server, and the `setting` that puts a command on it. Hold it in a <close> variable.
function shell.display()
  local command = "echo $$; exec Xvfb -displayfd 1 -nolisten tcp -noreset 2>/dev/null"
  local server = assert(io.popen(command))
  local pid, number = server:read("n", "n")
  return setmetatable({ setting = "DISPLAY=:" .. assert(number, "Xvfb did not start") }, {
    __close = function()
      os.execute("kill " .. pid)
      server:close()
    end,
  })
end

-- Busy for 20 to 300 ms, then idle for as long, until its parent is gone.
local NEIGHBOUR = "while kill -0 "
  .. native.process.pid()
  .. [[; do
  timeout 0.$(printf %03d $((20 + RANDOM % 280))) sh -c 'while :; do :; done'
  sleep 0.$(printf %03d $((20 + RANDOM % 280)))
done]]

--- Hold it in a <close> variable.
function shell.neighbour()
  local pid = shell.run("bash -c " .. shell.quote(NEIGHBOUR) .. " >/dev/null 2>&1 & echo $!")
  return setmetatable({}, {
    __close = function()
      os.execute("kill " .. pid)
    end,
  })
end

--- One of the benchmarks' own programs. They are beside the executable in a build folder, and beside
--- this file once installed.
function shell.own_program(name)
  local built = filepath.folder(executable) .. "/" .. name
  return native.system.real_path(built) or native.system.real_path(fg.file(name).path)
end

--- The command that runs the hand-written baseline, on the API that scenes use.
function shell.bare(draws, frames)
  local name = device.default_api() == "vulkan" and "bench_bare_vulkan" or "bench_bare"
  local path = shell.quote(shell.own_program(name))
  return ("%s %d %d %d"):format(path, device.get().index, draws, frames)
end

local Scratch = {}
Scratch.__index = Scratch

--- A temporary folder. Hold it in a <close> variable.
function shell.scratch()
  local folder = assert(files.temporary_folder "framegate-bench")
  return setmetatable({ path = folder.path, folder = folder }, Scratch)
end

function Scratch:__close()
  self.folder:close()
end

--- Gives the file's path, quoted.
function Scratch:write(name, content)
  assert(files.write(self.path .. "/" .. name, content))
  return shell.quote(self.path .. "/" .. name)
end

function Scratch:run(command)
  return shell.run(("cd %s && %s"):format(shell.quote(self.path), command))
end

return shell
