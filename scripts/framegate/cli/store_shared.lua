-- What the commands that read a store share.

local shared = require "framegate.cli.shared"
local text = require "framegate.util.text"

local store_shared = {}

---@param parser any
function store_shared.add_store(parser)
  parser:argument("store", "A file that --record wrote."):argname "STORE"
end

---@param parser any
---@return any option
function store_shared.add_invocation(parser)
  local help = "Of a store, only this invocation (default: the latest recording)."
  return shared.add_number(parser, "--invocation", help)
end

---@param row table with an invocation's columns
---@return string
function store_shared.commit(row)
  return row.commit_id and text.line(row.commit_id:sub(1, 10)) .. (row.dirty == 1 and "+" or "")
    or "no commit"
end

return store_shared
