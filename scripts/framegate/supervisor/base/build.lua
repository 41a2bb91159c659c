-- Runs the command of --build in the base, and keeps it away from the new side's files.

local change_times = require "framegate.supervisor.base.change_times"
local filepath = require "framegate.util.filepath"
local git = require "framegate.util.git"
local native = require "framegate.native"
local process = require "framegate.util.process"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local system = native.system

local build = {}

---A path of the new side in the command, as when the user's own shell has expanded "$PWD". The
---base would be built from the new sources, and every change would pass.
---@param base Base
---@param command string
---@return string? problem
function build.check_command(base, command)
  for word in command:gmatch "[^%s\"'=:;,&|<>()]+" do
    local path = word:gsub("^%-%a", "") -- as in -S/path
    if filepath.is_absolute(path) and base.counterpart ~= "/" and base:find(path) then
      local advice = "--build names %s, which is the new side's; use a relative path, "
        .. "or single quotes, so that $PWD is expanded in the base"
      return advice:format(path)
    end
  end
end

---GIT_CEILING_DIRECTORIES stops git, but not a tool that looks for .git by itself. So a copy that
---lies inside a checkout, as a CI service's cache may, gets an empty repository above it.
---@param root string of a copy, in a folder of its own
function build.hide_enclosing_checkout(root)
  local folder = filepath.folder(root)
  if git.is_in_checkout(folder) then
    git.at(folder .. "/.git", folder):ask("init", "--quiet", "--template=")
  end
end

---@param base Base
---@param ending string
---@param output string
---@return string
local function explain_failure(base, ending, output)
  local lines = { ("--build failed in the %s, %s: %s"):format(base.noun, base.label, ending) }
  if output:find "%S" then
    table.insert(lines, (text.without_escapes(output):gsub("\r\n?", "\n"):gsub("\n$", "")))
  end
  if base.gaps[1] then
    table.insert(lines, "The cause may be that " .. base.gaps[1].reason)
  end
  return table.concat(lines, "\n")
end

---Runs the command, and notes when in `base.build_time`.
---@param base Base
---@param command string
---@param say fun(line: string)
---@return string? problem with the command's output
function build.run(base, command, say)
  if native.process.interrupted() then
    return "interrupted by " .. native.process.interrupted()
  end
  say(("Building the %s, %s, in %s"):format(base.noun, base.label, base.root))
  local variables = tables.merge(git.WITHOUT_REPOSITORY, {
    GIT_CEILING_DIRECTORIES = filepath.folder(base.root),
    PWD = base.root,
    OLDPWD = false,
  })
  for _, name in ipairs { "GITHUB_WORKSPACE", "CI_PROJECT_DIR" } do
    local folder = os.getenv(name)
    if folder then
      variables[name] = (base:find(folder) or base.root):gsub("/$", "")
    end
  end
  local began, clock_problem = change_times.now()
  if not began then
    return "--build: cannot tell which files it writes; " .. clock_problem
  end
  local stopwatch = system.now()
  -- One pipe for both streams keeps errors beside the steps that caused them.
  local argv = { "/bin/sh", "-c", "exec 2>&1; " .. command }
  local result = process.run { argv = argv, cwd = base.root, env = variables, guarded = true }
  if native.process.interrupted() then
    return "--build was interrupted by " .. native.process.interrupted()
  elseif result.status ~= 0 then
    return explain_failure(base, result.ending, result.stdout .. result.stderr)
  end
  local ended = change_times.now() or math.maxinteger
  base.build_time = { began = began, ended = ended }
  say(("Built the %s in %.0f s"):format(base.noun, system.now() - stopwatch))
end

return build
