-- `framegate dump`: prints what a run store holds, for other tools to read.

local connection = require "framegate.output.store.connection"
local csv = require "framegate.output.store.csv"
local native = require "framegate.native"
local option_types = require "framegate.cli.options.types"
local reader = require "framegate.output.store.reader"
local respond = require "framegate.cli.respond"
local store_options = require "framegate.cli.options.store"
local text = require "framegate.util.text"

local command = { summary = "Print recorded results as CSV or JSON." }

function command.configure(parser)
  store_options.add_argument(parser)
  option_types.add_choice(parser, "--format", "What to print (default: csv).", { "csv", "json" })
  parser:mutex(
    store_options.add_invocation(parser),
    parser:flag("--all", "Every invocation in the store.")
  )
  parser:flag("--samples", "A CSV row for each frame, instead of statistics.")
end

---Nothing is printed until the store is closed, so that a pager keeps no writer waiting.
---@param store Connection
---@param arguments table
---@return string[]
local function pieces_of(store, arguments)
  local selection = { invocation = arguments.invocation, all = arguments.all }
  if arguments.format == "json" then
    local json = native.json.encode((reader.document(store, selection)))
    return { text.json_without_commands(json), "\n" }
  end
  local pieces = { csv.header(arguments.samples) }
  for _, id in ipairs(reader.outline(store, selection).tests) do
    local test = reader.test(store, id)
    pieces[#pieces + 1] =
      csv.rows(reader.invocation(store, test.invocation), test, arguments.samples)
  end
  return pieces
end

function command.run(arguments)
  local pieces, problem = connection.read(arguments.store, function(store)
    return pieces_of(store, arguments)
  end)
  if not pieces then
    return respond.with_error(problem)
  end
  return respond.with_output(pieces, "")
end

return command
