-- What every workload yields: a run's figures, with what reports say about them.

local costs = require "framegate.results.costs"
local device = require "framegate.measure.device"
local run_warnings = require "framegate.results.run_warnings"
local tables = require "framegate.util.tables"

local measurement = {}

---@class Measurement
---@field name string
---@field scene string
---@field params table<string, any>
---@field size integer[]
---@field warmup integer
---@field timer string
---@field data RunData
---@field dropped { index: integer, reason: string }[]
---@field warnings string[]
---@field picture Picture? of the last measured frame
---@field picture_problem string? why a program has none
---@field follows_wall_clock boolean? a program without a fixed clock
---@field fetch_picture (fun(): Picture?, string?)? gives those two, at the cost of another run
---@field api Api? of a scene
---@field setup Setup? of a scene
---@field first_frame_ms number?
---@field calls CallCost[]
---@field memory MemoryDocument?
---@field origin Origin?
---@field file LoadedFile?
---@field driver_memory DriverMemory?
---@field draws DrawTable? if the plan asked for them
---@field draws_problem string? why it has none, though the plan asked
---@field shader_statistics ShaderStatistics? if the plan named a chip
---@field shader_fingerprints table<string, DrawShader>? of those shaders, by name
---@field experiments ExperimentOutcome[]? of an altered workload
---@field probe boolean? it is the run that fg.fit chose
---@field listed ListedRun?

---@class MeasurementParts What a workload knows of its frames, once they are in.
---@field name string
---@field scene string
---@field params table<string, any>
---@field size integer[]
---@field warmup integer
---@field timer string
---@field data RunData
---@field call_totals CallCost[] over all the frames, dropped ones included
---@field warnings string[] the workload's own
---@field renderer string
---@field origin Origin?
---@field api Api? of a scene

---The caller then adds whichever optional fields it has.
---@param parts MeasurementParts
---@return Measurement
function measurement.new(parts)
  local dropped = parts.data.samples:dropped()
  local incomplete = tables.filter(dropped, function(frame)
    return frame.reason == "incomplete"
  end)
  if parts.origin and incomplete[1] then -- a scene's are drawn again
    parts.data.left_out = #incomplete
  end
  ---@type Measurement
  local made = {
    name = parts.name,
    scene = parts.scene,
    params = parts.params,
    size = parts.size,
    warmup = parts.warmup,
    timer = parts.timer,
    data = parts.data,
    dropped = dropped,
    calls = costs.of_calls(parts.call_totals, parts.data.frames + #dropped),
    warnings = parts.warnings,
    origin = parts.origin,
    api = parts.api,
  }
  tables.append(made.warnings, run_warnings.warnings(made, device.is_software(parts.renderer)))
  return made
end

return measurement
