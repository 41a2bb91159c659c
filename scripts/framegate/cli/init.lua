-- The command line: builds the parser from the commands, and runs the one that was asked for.
-- Each command is a file in this folder and a name in COMMANDS. Shared options are in options/.

local argparse = require "framegate.argparse"
local earlier_outputs = require "framegate.cli.earlier_outputs"
local native = require "framegate.native"
local partial = require "framegate.output.report.partial"
local respond = require "framegate.cli.respond"
local tables = require "framegate.util.tables"

local cli = {}

---@class Command
---@field summary string
---@field configure fun(parser: any)?
---@field run fun(arguments: table): integer

local COMMANDS = {
  "test",
  "bisect",
  "profile",
  "explain",
  "shaders",
  "view",
  "sweep",
  "fit",
  "report",
  "summary",
  "dump",
  "history",
  "scenes",
  "counters",
  "devices",
  "doctor",
  "processes",
  "memory",
  "init",
  "completion",
}

local EXIT_STATUSES = [[
Exit status:
   0   every test passed or was skipped, and at least one ran
   1   a budget, an assertion or a comparison failed
   2   wrong usage, a script error, or no test ran
   3   could not measure; CI may retry]]

---@param name string
---@return Command
local function command_named(name)
  local module = name == "init" and "starter" or name -- init.lua is this file
  return (require("framegate.cli." .. module))
end

---@return any
local function build_parser()
  local parser =
    argparse("framegate", "Runs Lua tests that put budgets on GPU time.", EXIT_STATUSES)
  parser
    :command_target("command")
    :help_max_width(100)
    :usage_max_width(100)
    :help_description_margin(28)
  parser:flag("--version", "Show the version and exit."):action(function()
    print("framegate " .. native.version)
    os.exit(0)
  end)
  for _, name in ipairs(COMMANDS) do
    local command = command_named(name)
    local own = parser:command(name, command.summary)
    if command.configure then
      command.configure(own)
    end
  end
  return parser
end

---@param words string[]
---@return integer status
function cli.run(words)
  local parser = build_parser()
  if #words == 0 then
    io.stderr:write(parser:get_help(), "\n")
    return 2
  end
  local parsed, arguments = parser:pparse(words)
  local status
  if parsed then
    arguments.words = { "framegate", table.unpack(words) }
    arguments.parser = parser
    earlier_outputs.replace(words, partial.INCOMPLETE, parsed)
    status = command_named(arguments.command).run(arguments)
  else
    local command = tables.find(COMMANDS, words[1]) and words[1] .. " " or ""
    status = respond.with_error(("%s\nSee `framegate %s--help`."):format(arguments, command))
  end
  if respond.unreported_error then
    earlier_outputs.replace(words, { status = "error", message = respond.unreported_error }, parsed)
  end
  return status
end

return cli
