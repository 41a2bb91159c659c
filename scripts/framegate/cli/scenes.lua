-- `framegate scenes`: lists the built-in scenes, with their parameters' defaults.

local columns = require "framegate.util.columns"
local respond = require "framegate.cli.respond"
local wording = require "framegate.results.wording"

local command = { summary = "List the built-in scenes and their parameters." }

function command.run()
  local scene = require "framegate.scene"
  local rows = {}
  for _, name in ipairs(scene.built_in_names()) do
    local found = scene.built_in(name)
    rows[#rows + 1] = { name, found.description or "" }
    rows[#rows + 1] = { "", wording.params(found.params) }
  end
  return respond.with_output(columns.align(rows, "ll"))
end

return command
