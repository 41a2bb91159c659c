-- Scratch repositories for the specs of the base of --against, and a way to look into a base.

local assert = require "luassert"
local json = require "dkjson"
local support = require "tests.cli.support"

-- The base stands on native code, so a script opens it and prints what it got.
local PROBE = [[
local json = require("framegate.native").json
require("framegate").test("probe", function()
  local said = {}
  local function say(line) table.insert(said, line) end
  local base <close>, problem, status = require("framegate.supervisor.base").open(
    os.getenv "GIVEN", { os.getenv "TEST" or "perf/a_test.lua" }, { build = os.getenv "BUILD", say = say })
  local answer = { problem = problem, status = status, said = table.concat(said, "\n") }
  if base then
    for _, key in ipairs { "label", "root", "commit", "built", "trailers", "gaps" } do answer[key] = base[key] end
    answer.files, answer.gap_at = json.object {}, json.object {}
    for path in (os.getenv "LOOK" or ""):gmatch "%S+" do
      local file <close> = io.open(base.root .. "/" .. path)
      answer.files[path] = file and file:read "a"
      answer.gap_at[path] = base:gap_at(base.root .. "/" .. path)
      assert(answer.gap_at[path] == base:gap_at(base.counterpart .. "/" .. path))
    end
  end
  print("answer " .. json.encode(answer):gsub("\n", " "))
end)
]]

local GIT_CONFIG = [[
[user]
  name = n
  email = n@example.org
[init]
  defaultBranch = main
[protocol "file"]
  allow = always
]]

-- `put FILE TEXT` writes a file, and `save MESSAGE` commits everything.
local SHELL = [[
set -e
top=$PWD
export HOME=$top GIT_CONFIG_NOSYSTEM=1 XDG_CACHE_HOME=$top/cache
unset XDG_CONFIG_HOME GITHUB_SHA CI_COMMIT_SHA GITHUB_WORKSPACE CI_PROJECT_DIR BUILD
put() { mkdir -p "$(dirname "$1")"; printf %s "$2" > "$1"; }
save() { git add -A; git commit -q --allow-empty -m "$1"; }
probe() { GIVEN=$1 "$FG" test "$top/probe.lua"; }
cd game
]]

local Project = {}
Project.__index = Project

function Project:__close()
  local _ <close> = self.folder
end

--- Runs a script in the repository `game`, as Folder:expect does.
function Project:expect(script, status, ...)
  return self.folder:expect(SHELL .. script, status or 0, ...)
end

function Project:id(revision)
  return self:expect("git rev-parse " .. revision):match "%x+"
end

--- Runs a script that calls `probe GIVEN`, and gives what each call found.
function Project:probe(script)
  local output, answers = self:expect(script), {}
  for line in output:gmatch "answer ({[^\n]*)" do
    table.insert(answers, (assert(json.decode(line))))
  end
  assert(answers[1], output)
  return table.unpack(answers)
end

--- A repository `game` with one commit on main, which has a test and a file `work` that says "old".
return function(setup)
  local folder = support.folder {
    [".gitconfig"] = GIT_CONFIG,
    ["probe.lua"] = PROBE,
    ["game/perf/a_test.lua"] = 'require("framegate").test("t", function() end)',
    ["game/work"] = "old",
  }
  local project = setmetatable({ folder = folder }, Project)
  project:expect("git init -q; save first\n" .. (setup or ""))
  return project
end
