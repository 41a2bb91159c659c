-- Runs the real executable on files in a scratch folder.

local assert = require "luassert"
local json = require "dkjson"
local lfs = require "lfs"

local support = {}

support.root = lfs.currentdir()
support.build = os.getenv "FRAMEGATE_BUILD" or support.root .. "/build"
support.framegate = os.getenv "FRAMEGATE" or support.build .. "/framegate"
support.is_sanitized = os.getenv "SANITIZED" ~= nil
support.ZINK =
  "LIBGL_ALWAYS_SOFTWARE=1 MESA_LOADER_DRIVER_OVERRIDE=zink GALLIUM_DRIVER=zink XDG_RUNTIME_DIR=$PWD"
support.LLVMPIPE = "LIBGL_ALWAYS_SOFTWARE=1 GALLIUM_DRIVER=llvmpipe"
-- A server that resets after its last client signals xvfb-run, which may then fail while it cleans up.
support.XVFB = "xvfb-run -a -s '-noreset -screen 0 1280x1024x24'"
support.NO_DRIVER = "__EGL_VENDOR_LIBRARY_FILENAMES=/dev/null"

-- Three lines, so a test's own text starts at line 4.
support.PRELUDE = [[
local fg = require "framegate"; local gfx = fg.gfx; local quick = { frames = 4, warmup = 1, size = { 64, 64 } }
local function paint(s) gfx.draw { shader = s, blend = "add" } end
local tiny = fg.scene { name = "tiny", params = { n = 1 }, setup = function() return gfx.shader { fragment = "out vec4 c; void main() { c = vec4(0.25); }" } end, frame = function(s, f) fg.section("shadows", function() for i = 1, f.params.n do fg.section("light " .. i, function() paint(s) end) end end) end }
]]

support.FOUR_FATES = [[
fg.test("hangs", { timeout = "1s" }, function() while true do end end)
fg.test("crashes", function() os.execute "kill -SEGV $PPID" end)
fg.test("fails", function() fg.run(tiny, quick):budget { shadows = "1ns" } end)
fg.test("passes", function() fg.run(tiny, quick):budget { shadows = "10s" } end)
]]

support.AWKWARD = '<b>"it\'s" & ]]> `a|b` *c* %0A::x, \1\27[0m\n\xFF é'

--- "NAME STATUS" for each test of a result document.
function support.outcomes(document)
  local list = {}
  for index, test in ipairs(document.tests) do
    list[index] = test.name .. " " .. test.status
  end
  return list
end

--- Sections or checks, by their path without "frame/".
function support.by_path(list)
  local found = {}
  for _, item in ipairs(list) do
    found[item.path:gsub("^frame/", "")] = item
  end
  return found
end

function support.quote(word)
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

--- Some builds of Mesa, such as conda-forge's, have no OpenGL ES. If in doubt, there is.
function support.has_gles()
  local pipe <close> = io.popen "eglinfo 2>/dev/null"
  local apis = pipe:read("a"):match "client APIs:([^\n]*)"
  return not apis or apis:find "OpenGL_ES" ~= nil
end

local Folder = {}
Folder.__index = Folder

--- A scratch folder with the given files. Hold it in a <close> variable.
function support.folder(files)
  local pipe <close> = io.popen "mktemp -d"
  local folder = setmetatable({ path = assert(pipe:read "l", "mktemp failed") }, Folder)
  for name, content in pairs(files or {}) do
    folder:write(name, content)
  end
  return folder
end

--- The same with one file, a_test.lua.
function support.with_test(body)
  return support.folder { ["a_test.lua"] = support.PRELUDE .. body }
end

function Folder:__close()
  os.execute("rm -rf " .. support.quote(self.path))
end

function Folder:write(name, content)
  local path = self.path .. "/" .. name
  os.execute("mkdir -p " .. support.quote(path:match "(.*)/"))
  local file <close> = assert(io.open(path, "wb"))
  file:write(content)
end

function Folder:read(name)
  local file <close> = io.open(self.path .. "/" .. name, "rb")
  return file and file:read "a"
end

function Folder:json(name)
  return assert(json.decode((assert(self:read(name), name .. " is missing"))))
end

--- Runs a shell command there, with $FG as the executable. Gives its output and status.
function Folder:shell(command)
  local setup = "cd %s; unset DISPLAY WAYLAND_DISPLAY GITHUB_ACTIONS; export FG=%s; { %s\n} 2>&1"
  local pipe =
    io.popen(setup:format(support.quote(self.path), support.quote(support.framegate), command))
  local output = pipe:read "a"
  return output, select(3, pipe:close())
end

--- Asserts the status, and that the output has each of the texts.
function Folder:expect(command, status, ...)
  local output, actual = self:shell(command)
  assert.equal(status, actual, command .. "\n" .. output)
  for _, wanted in ipairs { ... } do
    assert.matches(wanted, output, 1, true)
  end
  return output
end

--- Asserts that a result file fits the shipped schema.
function Folder:expect_valid(name)
  local schema = support.quote(support.root .. "/schema/results.schema.json")
  self:expect(("/usr/bin/python3 -m jsonschema -i %s %s"):format(name, schema), 0)
end

--- What another project's reader finds in a report. The kinds are those of read_report.py.
function Folder:read_report(kind, name)
  local script = support.quote(support.root .. "/tests/cli/read_report.py")
  return json.decode((self:expect(("/usr/bin/python3 %s %s %s"):format(script, kind, name), 0)))
end

--- A process's state, such as "S" or "Z"; nil if there is no such process.
local function state_of(pid)
  local file <close> = io.open(("/proc/%s/stat"):format(pid))
  local stat = file and file:read "a"
  return stat and stat:match ".*%) (%a)"
end

--- Asserts that each process whose id is in the file is gone within 8 seconds.
--- With `may_be_zombie` it need only have ended: in a container, an orphan may never be reaped.
function Folder:expect_gone(name, may_be_zombie)
  assert(state_of "self", "/proc cannot be read")
  local pids = assert(self:read(name), name .. " is missing")
  assert.matches("^%d[%d%s]*$", pids)
  local deadline = os.time() + 8
  for pid in pids:gmatch "%d+" do
    local state = state_of(pid)
    while state and not (may_be_zombie and state == "Z") do
      assert(os.time() <= deadline, ("process %s of %s is in state %s"):format(pid, name, state))
      os.execute "sleep 0.05"
      state = state_of(pid)
    end
  end
end

return support
