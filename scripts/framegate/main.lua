-- The entry point. The same executable is the supervisor and each of its workers.

local main = {}

---@param arguments string[]
---@return integer status
function main.run(arguments)
  if arguments[1] == "--worker" then
    return require("framegate.worker").serve()
  elseif arguments[1] == "--check-vulkan" then
    return require("framegate.measure.vulkan_check").serve(arguments[2])
  end
  local status = require("framegate.cli").run(arguments)
  require("framegate.util.standard_streams").flush()
  return status
end

return main
