-- One side's frames from a round, as plain values that can go from a worker to the supervisor.

local metrics = require "framegate.results.metrics"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"
local timer_error = require "framegate.results.timer_error"

local turn_samples = {}

---@class TurnSamples
---@field frames integer that it drew
---@field paths string[] in tree order
---@field values table<string, table<string, number[]>> by path, metric and frame. Empty if all are 0
---@field alone table<string, { gpu: number[], gpu_self: number[]? }>? a scene's GPU times with no earlier work beside them
---@field voided integer[] the frames that have no figures
---@field left_out integer? how many of those were dropped for what they held
---@field unavailable table<string, string>
---@field gaps table<string, string>? why, for each metric that some sections lack
---@field mode string
---@field timer_error_ms number?
---@field timer_doubts table<string, TimerDoubt>? by path
---@field passes table<string, Pass[]>? by path
---@field shader_statistics ShaderStatistics?
---@field shader_fingerprints table<string, DrawShader>?
---@field origin Origin? of a program
---@field api Api? of a scene
---@field program ProgramFiles?
---@field picture SidePicture? in the first rounds
---@field warnings string[]? of a program: its faults, and options that did not apply

---@param column number[] a value for each frame in which the section ran
---@param frames_of integer[] those frames
---@param frames integer
---@return number[]
local function by_frame(column, frames_of, frames)
  local values = {}
  if stats.sum(column) ~= 0 then
    for frame = 1, frames do
      values[frame] = 0
    end
    for row, value in ipairs(column) do
      values[frames_of[row]] = value
    end
  end
  return values
end

---@param measured Measurement whose samples have their frames' numbers as indices
---@param frames integer
---@param wanted string[]? the metrics; all by default
---@return TurnSamples
function turn_samples.of(measured, frames, wanted)
  local data, indices = measured.data, measured.data.samples:indices()
  local unavailable = data.unavailable --[[@as table<string, string>]]
  ---@type TurnSamples
  local samples = {
    frames = frames,
    paths = data:paths(),
    values = {},
    voided = {},
    left_out = data.left_out,
    alone = data.alone and {},
    unavailable = unavailable,
    gaps = next(data.gaps) and data.gaps,
    mode = measured.timer,
    timer_error_ms = data.timer_error_ms,
    origin = measured.origin,
    shader_statistics = measured.shader_statistics,
    shader_fingerprints = measured.shader_fingerprints,
    api = measured.api,
  }
  local present, doubts, passes = {}, {}, {}
  for _, frame in ipairs(indices) do
    present[frame] = true
  end
  for frame = 1, frames do
    if not present[frame] then
      table.insert(samples.voided, frame)
    end
  end
  for _, section in ipairs(data.sections) do
    local frames_of = tables.map(data:positions(section), function(position)
      return indices[position]
    end)
    local values = {}
    for _, name in ipairs(wanted or metrics.names()) do
      local metric = metrics.find(name)
      if metric and not data.unavailable[name] and not metrics.check_path(metric, section.path) then
        local column = data:column(section, metric)
        values[name] = column and by_frame(column, frames_of, frames)
      end
    end
    samples.values[section.path] = values
    local alone = (data.alone or {})[section.path]
    if alone then
      local ms = by_frame(alone.ms, frames_of, frames)
      samples.alone[section.path] = { gpu = ms, gpu_self = not section.children[1] and ms or nil }
    end
    passes[section.path] = section.passes
    doubts[section.path] = timer_error.doubt(data, section, "gpu")
  end
  samples.timer_doubts = next(doubts) and doubts
  samples.passes = next(passes) and passes
  return samples
end

return turn_samples
