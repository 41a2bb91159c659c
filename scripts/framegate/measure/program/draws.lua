-- draws = true for a program: after the measured frames it draws some more, and times each call alone.

local commands = require "framegate.measure.program.commands"
local context = require "framegate.measure.context"
local draws = require "framegate.results.draws"
local native = require "framegate.native"
local stats = require "framegate.util.stats"
local stream_collector = require "framegate.measure.stream_collector"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local program_draws = {}

-- Frames come in batches, until there are enough or the time is up.
local BATCH, MOST_FRAMES, SECONDS = 4, 24, 3
local STAGES = { "vertex", "tess_control", "tess_evaluation", "geometry", "fragment", "compute" }
local NO_SHADER = "fixed function"

---@param word string?
---@return integer?
local function whole(word)
  return math.tointeger(tonumber(word or ""))
end

---@param source StreamSource
---@return table<integer, string> names by the program's number
---@return table<string, DrawShader> shaders by name
local function shaders_of(source)
  local sent, names, shaders = {}, { [0] = NO_SHADER }, {}
  for _, record in ipairs(source.shaders) do
    local fields = stream_collector.fields(record)
    sent[whole(fields.number) or 0] = fields
  end
  for _, number in ipairs(tables.keys(sent)) do
    local fields, shader = sent[number], { stages = {} }
    for _, stage in ipairs(STAGES) do
      shader.stages[stage] = fields[stage]
      if fields[stage .. "_file"] then
        shader.files = tables.merge(shader.files or {}, { [stage] = fields[stage .. "_file"] })
      end
    end
    local first_name = fields.label and text.line(fields.label) or "shader " .. number
    local name, copy = first_name, 1
    while shaders[name] do
      copy = copy + 1
      name = ("%s #%d"):format(first_name, copy)
    end
    names[number], shaders[name] = name, shader
  end
  return names, shaders
end

---@param frame FrameDetails
---@param names table<integer, string>
---@param found { boundaries: number[], problems: table<string, true> } is added to
---@return DrawCall[]
local function calls_of(frame, names, found)
  local calls = {}
  for _, record in ipairs(frame.records) do
    local fields = record.kind == "draw" and stream_collector.fields(record.text) or {}
    local section = frame.sections[fields.section]
    local shader, nanoseconds = whole(fields.shader) or 0, whole(fields.gpu)
    if fields.problem then
      found.problems[text.line(fields.problem)] = true
    elseif whole(fields.boundary) then
      table.insert(found.boundaries, whole(fields.boundary) / 1e6)
    elseif fields.section and not section then
      found.problems["they were in no section of their frame"] = true
    elseif section then
      table.insert(calls, {
        section = section.path,
        kind = fields.kind == "dispatch" and "dispatch" or "draw",
        label = fields.label and text.line(fields.label),
        shader = names[shader] or ("shader " .. shader),
        gpu = nanoseconds and nanoseconds / 1e6,
        triangles = whole(fields.triangles),
        fragments = whole(fields.fragments),
      })
    end
  end
  return calls
end

---@param frames FrameDetails[]
---@return DrawTable
local function table_of(frames)
  local names, shaders = shaders_of(frames[1].source)
  local found = { boundaries = {}, problems = {} }
  local lists = tables.map(frames, function(frame)
    return calls_of(frame, names, found)
  end)
  local boundary = found.boundaries[1] and stats.percentile(stats.sorted(found.boundaries), 25)
  for _, calls in ipairs(boundary and lists or {}) do
    for _, call in ipairs(calls) do
      call.gpu = call.gpu and math.max(0, call.gpu - boundary)
    end
  end
  local result = draws.from_frames(lists, shaders)
  result.boundary_ms = boundary
  if next(found.problems) then
    result.notes = tables.map(tables.keys(found.problems), function(problem)
      return "some calls are missing: " .. problem
    end)
  end
  return result
end

---@param running ProgramProcess that has given all its measured frames
---@return DrawTable?
---@return string? why there is none
function program_draws.measure(running)
  local collector = running.collector
  local source = collector.last --[[@as StreamSource]]
  if not source.takes_commands then
    return nil, "its frames come from the C library alone, which sees no draws"
  end
  local deadline, first, count = native.system.now() + SECONDS, nil, 0
  repeat
    context.progress("draws", count, MOST_FRAMES)
    local from = commands.draw_extra_frames(running, commands.EXTRA_WORK.draws, BATCH)
    first, count = first or from, count + BATCH
  until not from or count >= MOST_FRAMES or native.system.now() > deadline
  local frames = tables.filter(collector.details, function(frame)
    return first and frame.source == source and frame.index >= first
  end)
  if not frames[1] then
    return nil, "the program ended before it had drawn extra frames; measure fewer frames"
  end
  return table_of(frames)
end

return program_draws
