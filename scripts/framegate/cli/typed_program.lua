-- The command line's way to name a program: `-- PROGRAM ARGS`.

local program = require "framegate.measure.program"
local shared = require "framegate.cli.shared"
local tables = require "framegate.util.tables"

local typed_program = {}

---For a command whose first argument is `scene`.
---@param parser any
function typed_program.configure(parser)
  parser
    :argument("program_arguments", "In place of SCENE, `-- PROGRAM ARGS` runs a program.")
    :argname("ARGS")
    :args "*"
  parser
    :option("--start", "Begin a program's warm-up when this section first appears.")
    :argname "SECTION"
  shared.choice(
    parser,
    "--delimiter",
    "What ends a program's frame (default: swap).",
    program.DELIMITERS
  )
end

---Sets `arguments.program`, if one was named.
---@param arguments table
---@return string? problem
function typed_program.read(arguments)
  local dashes, extra = tables.find(arguments.words, "--"), arguments.program_arguments
  if not dashes then
    local hint = (extra[1] or ""):find "=" and "a parameter goes after --set"
      or "a program goes after --"
    return extra[1] and ('unexpected argument "%s"; %s'):format(extra[1], hint)
      or (arguments.start or arguments.delimiter) and "--start and --delimiter are for a program, which goes after --"
      or nil
  elseif #arguments.words - dashes ~= 1 + #extra then
    return "give either a scene, or -- and a program"
  elseif arguments.image then
    return "--image is for scenes: a program's pictures are not read"
  end
  local words = tables.map({ arguments.scene, table.unpack(extra) }, function(word)
    return { word:byte(1, -1) }
  end)
  arguments.program = { words = words, start = arguments.start, delimiter = arguments.delimiter }
end

return typed_program
