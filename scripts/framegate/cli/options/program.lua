-- The command line's way to name a program: `-- PROGRAM ARGS`.

local option_types = require "framegate.cli.options.types"
local program = require "framegate.measure.program"
local tables = require "framegate.util.tables"

local program_options = {}

---For a command whose first argument is `scene`.
---@param parser any
function program_options.add(parser)
  parser
    :argument("program_arguments", "In place of SCENE, `-- PROGRAM ARGS` runs a program.")
    :argname("ARGS")
    :args "*"
  parser
    :option("--start", "Begin a program's warm-up when this section first appears.")
    :argname "SECTION"
  option_types.add_choice(
    parser,
    "--delimiter",
    "What ends a program's frame (default: swap, or on Vulkan present).",
    program.DELIMITERS
  )
  option_types.add_parsed(
    parser,
    "--clock",
    "RATE",
    "Advance a program's clocks by one such frame in each, as in 60fps.",
    program.CLOCK_EXPECTS,
    function(typed)
      return program.clock_step(typed) and typed
    end
  )
end

---Sets `arguments.program`, if one was named.
---@param arguments table
---@return string? problem
function program_options.read(arguments)
  local dashes, extra = tables.find(arguments.words, "--"), arguments.program_arguments
  if not dashes then
    if extra[1] then
      local hint = extra[1]:find "=" and "a parameter goes after --set" or "a program goes after --"
      return ('unexpected argument "%s"; %s'):format(extra[1], hint)
    elseif arguments.start or arguments.delimiter then
      return "--start and --delimiter are for a program, which goes after --"
    elseif arguments.clock then
      return "--clock is for a program, which goes after --; a scene's time is fixed already"
    end
    return nil
  elseif #arguments.words - dashes ~= 1 + #extra then
    return "give either a scene, or -- and a program"
  end
  -- As lists of bytes, since they go to the worker in JSON and need not be UTF-8.
  local words = tables.map({ arguments.scene, table.unpack(extra) }, function(word)
    return { word:byte(1, -1) }
  end)
  arguments.program = {
    words = words,
    start = arguments.start,
    delimiter = arguments.delimiter,
    clock = arguments.clock,
  }
end

return program_options
