-- How many fragments a section of a program shades at each pixel. The program counts them in an extra
-- frame, and sends the counts of each target as a picture with a 24-bit number in each pixel.

local commands = require "framegate.measure.program.commands"
local experiments = require "framegate.results.experiments"
local failure_report = require "framegate.measure.program.failure_report"
local launch = require "framegate.measure.program.launch"
local program_experiments = require "framegate.measure.program.experiments"
local run_options = require "framegate.measure.run_options"
local stream_collector = require "framegate.measure.stream_collector"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local timing = require "framegate.measure.timing"

local overdraw = {}

-- Some passes run only every few frames.
local MOST_FRAMES = 8

---@param pictures table<string, SentPicture>
---@return Overdraw?
---@return string? why not
local function largest(pictures)
  local best
  for _, name in ipairs(tables.keys(pictures)) do
    local picture = pictures[name]
    if not picture.rgb then
      return nil, text.line(picture.text)
    elseif not best or #picture.rgb > #best.rgb then
      best = picture
    end
  end
  local counts = {}
  for at = 1, best.width * best.height do
    counts[at] = string.unpack("<I3", best.rgb, 3 * at - 2)
  end
  return { width = best.width, height = best.height, counts = counts }
end

---@param description Program
---@param others Experiments? that it runs with
---@param plan RunPlan
---@param path string
---@return Overdraw?
---@return string? why not
function overdraw.of(description, others, plan, path)
  local entries = experiments.entries(others or {})
  tables.append(entries, experiments.entries { [path] = "overdraw" })
  local survey = program_experiments.survey(description, entries, plan)
  if not survey.source.preloaded or survey.source.api == "vulkan" then
    return nil, "overdraw is counted only for OpenGL, through the preloaded library"
  end
  local frames = plan.to_exit and 1 or plan.frames
  local collector = stream_collector.new {
    frames = frames,
    picture_at = frames, -- which makes it stop there
    warmup = plan.warmup or run_options.WARMUP,
    start = description.start,
    passes = description.passes,
  }
  local altered = program_experiments.altered(description, survey, entries)
  local running <close> = launch.start(altered, collector, timing.new(plan))
  local goes_on = running:await(function()
    return collector:is_full()
  end, false)
  for _ = 1, MOST_FRAMES do
    goes_on = goes_on
      and commands.draw_extra_frames(running, commands.EXTRA_WORK.overdraw, 1) ~= nil
    if next(collector.named_pictures) then
      return largest(collector.named_pictures)
    elseif not goes_on then
      return nil, ("the program %s too soon"):format(failure_report.ending(running.ending))
    end
  end
  return nil, "that section has no draws"
end

return overdraw
