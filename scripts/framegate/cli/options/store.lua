-- The arguments of the commands that read a run store.

local option_types = require "framegate.cli.options.types"

local store_options = {}

---@param parser any
function store_options.add_argument(parser)
  parser:argument("store", "A file that --record wrote."):argname "STORE"
end

---@param parser any
---@return any option
function store_options.add_invocation(parser)
  local help = "Of a store, only this invocation (default: the latest recording)."
  return option_types.add_number(parser, "--invocation", help)
end

return store_options
