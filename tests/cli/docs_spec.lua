-- Runs the fenced blocks of README.md and docs/*.md. One that it cannot run fails, unless it is in
-- EXCLUDED. A block with no language is sample output.

local blocks = require "tests.cli.docs.blocks"
local json = require "dkjson"
local new_project = require "tests.cli.docs.project"
local support = require "tests.cli.support"

-- By how the block starts.
local EXCLUDED = {
  ["flowchart"] = "a diagram",
  ["cmake --preset headless"] = "a whole build; install/headless makes it",
  ["cmake -B build-windows"] = "a whole build; library/windows makes it",
  ["framegate-headless-*/"] = "long benchmarks; install/tree runs the script",
  ["compare.py"] = "another project's tool, slow to start; cli/reports runs it",
  ["enable_testing()"] = "needs an installed tree; install/ctest makes these calls",
  ["# .github/workflows/"] = "needs GitHub; install/packages and cli/base run steps, lint the rest",
  ["# .gitlab-ci.yml"] = "needs GitLab; install/packages and cli/base run its steps",
  ["tests/programs/lake/"] = "needs the source tree; programs/walkthrough runs it",
  ["FROM debian"] = "installs packages",
  ["docker build"] = "needs Docker and a GPU; install/packages runs it on a stand-in",
  ["logman start"] = "needs Windows",
  ["micromamba create"] = "installs packages",
  ["scripts/run doctor"] = "installs into the system; install/tree installs elsewhere",
}

-- Single commands, in a block whose others run.
local EXCLUDED_COMMANDS = {
  ["scripts/run"] = "installs packages and builds",
  ["scripts/test"] = "runs this spec",
}

-- Nothing else is started, so a new example cannot install or download by accident.
local PROGRAMS = {
  framegate = '"$FG"',
  ["scripts/run"] = '"$FG"', -- the same, without the build
  sqlite3 = "sqlite3",
  ["./game"] = "./game",
}

-- These beat an example's own options. Without a forced timer, a busy machine could give exit 3.
local SMALL = " --frames 2 --size 64x64 --timer serial"
local QUICK = SMALL .. " --warmup 1"
local OPTIONS = { test = QUICK, profile = QUICK, sweep = QUICK, fit = QUICK, view = SMALL }
OPTIONS.explain = QUICK .. " --compare-time 1"
local NEVER_INCONCLUSIVE = " --min-delta 1min"
local LIGHT_SCENE = " --set objects=1 --set shadow_size=16"

-- For such small runs, llvmpipe's threads only add cost.
local ENVIRONMENT = "export LP_NUM_THREADS=0 GITHUB_STEP_SUMMARY=summary.md; "

local project

local function copy_of_project()
  local folder = support.folder()
  folder:expect(("cp -r %s/. ."):format(support.quote(project.path)), 0)
  return folder
end

--- Lua ---

local IN_TEST = 'local fg = require "framegate"; fg.test("NAME", function() %s end)'
local AS_SCENE = IN_TEST:format "fg.run((function(fg) BLOCK end)())"
local AFTER_RUN =
  IN_TEST:format "local run = fg.run(fg.scenes.shadow_lights { objects = 1, shadow_size = 16 }); BLOCK"
local IN_SETUP = IN_TEST:format(
  "fg.run(fg.scene { frame = function() end, setup = function()"
    .. " local gfx, world = fg.gfx, fg.world {}; BLOCK end })"
)

local function harness_for(text)
  if text:find "fg%.test" then
    return "BLOCK"
  elseif text:find "return fg%.scene" then
    return AS_SCENE
  elseif text:find "gfx%." or text:find "world:" then
    return IN_SETUP
  end
  return text:find "^run:" and AFTER_RUN or IN_TEST:format "BLOCK"
end

--- Runs the blocks from one test file, since a worker for each would cost seconds.
local function run_lua(chosen)
  local folder <close> = copy_of_project()
  local loads = {}
  for index, block in ipairs(chosen) do
    local file = ("perf/%s.lua"):format((block.name:gsub("%W", "_")))
    -- With the padding, an error has the line number of the page.
    local values = { NAME = block.name, BLOCK = ("\n"):rep(block.line) .. block.text }
    folder:write(file, (harness_for(block.text):gsub("%u+", values)))
    loads[index] = ("dofile %q\n"):format(file)
  end
  folder:write("perf/docs.lua", table.concat(loads))
  folder:expect("cp game level1.fgcap ship.glb bricks.png perf", 0)
  local command = '"$FG" test perf/docs.lua --update-images --compare-time 0.1 --json docs.json'
  local output, status = folder:shell(ENVIRONMENT .. command .. QUICK)
  assert(status ~= 2, output)

  local tests = folder:json("docs.json").tests
  assert(#chosen > 0, "the docs have no Lua block")
  assert(#tests >= #chosen, output)
  for _, test in ipairs(tests) do
    -- A missed budget lets a test go on. An error, a false assert, a skip or a crash stops it.
    assert(not test.stop, test.name .. ": " .. json.encode(test.stop))
    for _, limit in ipairs(test.checks) do
      -- A software renderer has no GPU memory, a short comparison may stay open, and a figure may
      -- fall within the timer's error of its limit.
      local may_be_unmeasured = limit.metric == "memory_driver"
        or limit.interval
        or (limit.note or ""):find "too short for the timer"
      assert(
        limit.status ~= "unmeasured" or may_be_unmeasured,
        test.name .. ": " .. json.encode(limit)
      )
    end
  end
end

--- Commands ---

local function commands_of(text)
  local commands, pending = {}, ""
  for line in text:gsub("\\\n", ""):gmatch "[^\n]+" do
    pending = pending .. line:gsub("%s+#.*", ""):gsub("^#.*", "") .. "\n"
    local _, quotes = pending:gsub('"', "")
    if quotes % 2 == 0 then
      commands[#commands + 1], pending = pending:match "%S.*%f[%s]", ""
    end
  end
  assert(pending == "", "a quote is left open")
  return commands
end

local function run_command(folder, command)
  local variable = command:match "^[%u_]+=%S+ " or ""
  local name, arguments = command:match("(%S+)(.*)", #variable + 1)
  local program = assert(PROGRAMS[name], "add to PROGRAMS or to EXCLUDED: " .. command)
  assert(not command:find "[;&|`(]", "only plain commands are run: " .. command)
  assert(not command:find "[%s=>\"'][/~]", "leaves the folder: " .. command)
  assert(not command:find "%.%./", "leaves the folder: " .. command)

  local options = OPTIONS[arguments:match "%S+"] or ""
  options = options .. (command:find "%-%-against" and NEVER_INCONCLUSIVE or "")
  -- A fit would make up for a lighter scene with more lights.
  local heavy = arguments:find " shadow_lights" and not arguments:find "^ fit"
  options = options .. (heavy and LIGHT_SCENE or "")
  local cut = arguments:find " %-%- " or #arguments + 1
  arguments = arguments:sub(1, cut - 1) .. options .. arguments:sub(cut)
  local needs_display = arguments:find "^ view"
    or arguments:find "glxgears"
    or arguments:find "vkcube"
  local display = needs_display and support.XVFB .. " " or ""

  local line = variable .. display .. program .. arguments
  local output, status = folder:shell(ENVIRONMENT .. line)
  -- xvfb-run's own errors are exit 1 too.
  local over_budget = status == 1 and program == PROGRAMS.framegate and not output:find "error:"
  local no_gpu = status == 3 and command:find "%-%-require%-gpu" and output:find "software renderer"
  local problem = ("%s\nexit %d\n%s"):format(line, status, output)
  assert(status == 0 or over_budget or no_gpu, problem)
  assert(output ~= "", problem)
end

--- By language ---

local C_HARNESS = [[
#include <EGL/egl.h>
#include <framegate/vulkan.h>
%s
extern fg_profiler *profiler;
extern const fg_frame *frame;
extern VkCommandBuffer commands;
void example(void) {
#line %d "%s"
%s}
]]

local check = {}

function check.sh(block)
  local folder <close> = copy_of_project()
  if block.text:find "my_test%.lua" then
    folder:expect("cp perf/a_test.lua my_test.lua", 0)
  end
  for _, command in ipairs(commands_of(block.text)) do
    if not EXCLUDED_COMMANDS[command] then
      run_command(folder, command)
    end
  end
end

function check.c(block)
  local includes = ""
  local body = block.text:gsub("#include[^\n]*", function(include)
    includes = includes .. include .. "\n"
    return ""
  end)
  project:write("example.c", C_HARNESS:format(includes, block.line + 1, block.page, body))
  local headers = support.quote(support.root .. "/runtime/include")
  project:expect("cc -c -std=c99 -Wall -Wextra -Wpedantic -Werror example.c -I" .. headers, 0)
end

function check.json(block)
  local _, _, problem = json.decode(block.text)
  assert.is_nil(problem)
end

check[""] = function(block)
  for _, code in ipairs { "^framegate ", "^scripts/", "^local ", "^fg%.", "^run:", "^#include" } do
    assert(not block.text:find(code), "this is not output: name its language")
  end
end

describe("the docs' blocks:", function()
  lazy_setup(function()
    project = new_project()
  end)
  lazy_teardown(function()
    local _ <close> = project
  end)

  local used = {}
  local function is_excluded(block)
    for start in pairs(EXCLUDED) do
      if block.text:sub(1, #start) == start then
        used[start] = true
        return true
      end
    end
  end

  local lua_blocks = {}
  for _, block in ipairs(blocks) do
    -- The tutorial's steps depend on each other, so cli/tutorial runs them in order.
    local is_step = block.page == "docs/tutorial.md" and block.language ~= "lua"
    local wanted = not is_excluded(block) and not is_step
    if wanted and block.language == "lua" then
      lua_blocks[#lua_blocks + 1] = block
    elseif wanted then
      it(block.name, function()
        assert(check[block.language], "nothing runs this block: add a check, or add it to EXCLUDED")
        check[block.language](block)
      end)
    end
  end

  it("all that are Lua", function()
    run_lua(lua_blocks)
  end)

  it("each start in EXCLUDED still exists", function()
    for start in pairs(EXCLUDED) do
      assert(used[start], "no block starts with " .. start)
    end
  end)
end)
