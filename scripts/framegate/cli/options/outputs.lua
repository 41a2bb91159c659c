-- The options that ask for reports: one for each row of `report.outputs`, --out and --record.

local report = require "framegate.output.report"

local output_options = {}

---@param parser any
function output_options.add(parser)
  for _, output in ipairs(report.outputs) do
    parser:option("--" .. output.name:gsub("_", "-"), output.help):argname "FILE"
  end
  parser:option("--out", "Write every report, and the images, into this folder."):argname "DIR"
  parser:option("--record", "Append the results to a run store."):argname "FILE"
end

return output_options
