-- `framegate completion`: prints the script that argparse makes for a shell.

local respond = require "framegate.cli.respond"

local command = { summary = "Print the completion script for a shell." }

function command.configure(parser)
  parser:argument("shell", "The shell."):choices { "bash", "zsh", "fish" }
end

---Options with choices check them themselves, to suggest a spelling, so argparse must be told.
---@param parser any
local function declare_choices(parser)
  for _, own in ipairs(parser._commands) do
    for _, option in ipairs(own._options) do
      local placeholder, choices = option._argname, {}
      if type(placeholder) == "string" and placeholder:find "|" then
        for choice in placeholder:gmatch "[^|]+" do
          choices[#choices + 1] = choice
        end
        option:choices(choices)
      end
    end
  end
end

function command.run(arguments)
  local parser = arguments.parser
  declare_choices(parser)
  local make_script = parser[("get_%s_complete"):format(arguments.shell)]
  return respond.with_output({ make_script(parser) }, "")
end

return command
