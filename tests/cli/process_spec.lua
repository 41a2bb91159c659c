-- util/process.lua and temporary folders. They stand on native code, so they are tried in a script.

local support = require "tests.cli.support"

local PRELUDE = [[
local files = require "framegate.util.files"
local json = require("framegate.native").json
local process = require "framegate.util.process"
require("framegate").test("it", function()
  assert(files.write("answer.json", json.encode { (function() %s end)() }))
end)
]]

--- Runs the body of a function inside framegate, and gives what it returns as a list.
local function evaluate(folder, body, variables)
  folder:write("a_test.lua", PRELUDE:format(body))
  folder:shell((variables or "") .. " $FG test")
  return folder:json "answer.json"
end

local function run(request, variables)
  local folder <close> = support.folder { ["sub/file"] = "in sub" }
  return evaluate(folder, "return process.run " .. request, variables)[1]
end

--- The same for a command that prints its child's id, and asserts that the child ends. The script
--- itself must look, since its worker's reaper ends whatever is left. An orphan may stay a zombie.
local function run_and_expect_no_child(request)
  local folder <close> = support.folder()
  local body = [[
    local result = process.run %s
    local wait = "while grep -qs ') [^Z]' /proc/$0/stat; do sleep 0.05; done"
    return result, process.run { argv = { "sh", "-c", wait, result.stdout }, timeout = 8 }.ending
  ]]
  local result, ending = table.unpack((evaluate(folder, body:format(request))))
  assert.matches("^%d+$", result.stdout)
  assert.equal("exit status 0", ending)
  return result
end

describe("process.run", function()
  it("gives the status and both outputs, however long", function()
    local result = run [[{ argv = { "sh", "-c", "yes | head -c 300000 >&2; echo out; exit 7" } }]]
    assert.same(
      { status = 7, ending = "exit status 7", stdout = "out\n", stderr = ("y\n"):rep(150000) },
      result
    )
  end)

  it("passes arguments as they are", function()
    local result = run [[{ argv = { "printf", "<%s>", "a b", "", "$HOME; 'x' *" } }]]
    assert.equal("<a b><><$HOME; 'x' *>", result.stdout)
  end)

  it("works in cwd, with no input", function()
    assert.equal("in sub", run([[{ argv = { "cat", "file", "-" }, cwd = "sub" }]]).stdout)
  end)

  it("sets and unsets variables, and keeps the others", function()
    local request = [[{ argv = { "sh", "-c", "echo ${A-none} $AB $C $D" },
                        env = { A = false, C = "new=1", D = "added" } }]]
    assert.equal("none kept new=1 added\n", run(request, "A=1 AB=kept C=old").stdout)
  end)

  it("says why a command has no status", function()
    for request, ending in pairs {
      ['{ argv = { "./absent" } }'] = "could not start: No such file or directory",
      ['{ argv = { "true" }, cwd = "absent" }'] = "could not start: absent is not a folder",
      ['{ argv = { "sh", "-c", "kill -9 $$" } }'] = "signal 9, Killed",
    } do
      assert.same({ ending = ending, stdout = "", stderr = "" }, run(request))
    end
  end)

  it("ends a command that times out, and its children, even if they ignore SIGTERM", function()
    local result =
      run_and_expect_no_child [[{ argv = { "sh", "-c", "trap '' TERM; sleep 100 & printf $!; wait" }, timeout = 1 }]]
    assert.equal("timed out after 1 s", result.ending)
    assert.is_nil(result.status)
  end)

  it("does not wait for a child that holds the pipes open", function()
    local result =
      run_and_expect_no_child [[{ argv = { "sh", "-c", "sleep 100 & printf $!" }, timeout = 20 }]]
    assert.equal(0, result.status)
  end)

  it("is stopped by an interruption, and still runs commands after one", function()
    local folder <close> = support.folder()
    local body = [[
      require("framegate.native").process.catch_interruptions()
      return process.run { argv = { "sh", "-c", "kill -INT $PPID; sleep 100" } }.ending,
        process.run { argv = { "sleep", "0.2" } }.ending
    ]]
    assert.same({ "interrupted by SIGINT", "exit status 0" }, evaluate(folder, body))
  end)
end)

describe("a temporary folder", function()
  it("is made in TMPDIR, and removed without following its links", function()
    local folder <close> = support.folder { ["tmp/other"] = "", ["kept/file"] = "kept" }
    local body = [[
      local scratch <close> = assert(files.temporary_folder "prefix")
      assert(files.write(scratch.path .. "/a/b/c", ""))
      return scratch.path, process.run { argv = { "ln", "-s", "../../kept", scratch.path } }.status
    ]]
    local answer = evaluate(folder, body, "TMPDIR=tmp")
    assert.matches("^/.*/tmp/prefix%.%w+$", answer[1])
    assert.equal(0, answer[2])
    assert.equal("other\n", folder:expect("ls tmp", 0))
    assert.equal("kept", folder:read "kept/file")
  end)

  it("says why it cannot be made", function()
    local folder <close> = support.folder()
    assert.same(
      { "cannot make a temporary folder: No such file or directory" },
      evaluate(folder, [[return select(2, files.temporary_folder "prefix")]], "TMPDIR=absent")
    )
  end)
end)

describe("files.listen", function()
  it("tells every listener of a read, until it is closed", function()
    local folder <close> = support.folder()
    local body = [[
      local heard = {}
      local first = files.listen(function(path) table.insert(heard, "first " .. path) end)
      local _ <close> = files.listen(function(path) table.insert(heard, "second " .. path) end)
      files.read("a", 1)
      first:close()
      files.read("b", 1)
      return table.unpack(heard)
    ]]
    assert.same({ "first a", "second a", "second b" }, evaluate(folder, body))
  end)
end)
