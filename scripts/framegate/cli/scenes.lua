-- framegate scenes

local columns = require "framegate.util.columns"
local shared = require "framegate.cli.shared"
local wording = require "framegate.results.wording"

local command = { summary = "List the built-in scenes and their parameters." }

function command.run()
  local scene, rows = require "framegate.scene", {}
  for _, name in ipairs(scene.built_in_names()) do
    local found = scene.built_in(name)
    rows[#rows + 1] = { name, found.description or "" }
    rows[#rows + 1] = { "", wording.params(found.params) }
  end
  return shared.print(columns.align(rows, "ll"))
end

return command
