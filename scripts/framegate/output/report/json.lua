-- The result document itself.

local native = require "framegate.native"

local json = {}

---@param document Results
---@return string
function json.render(document)
  return native.json.encode(document) .. "\n"
end

return json
