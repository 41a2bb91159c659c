-- draws = true for a program: after the measured frames it draws some more, and times each call alone.

local commands = require "framegate.measure.program.commands"
local context = require "framegate.measure.context"
local draws = require "framegate.results.draws"
local filepath = require "framegate.util.filepath"
local launch = require "framegate.measure.program.launch"
local native = require "framegate.native"
local section_paths = require "framegate.results.section_paths"
local spirv = require "framegate.measure.program.spirv"
local stats = require "framegate.util.stats"
local stream_source = require "framegate.measure.stream_source"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local program_draws = {}

-- Frames come in batches, until there are enough or the time is up.
local BATCH, MOST_FRAMES, SECONDS = 4, 24, 3
-- Whoever asks for certain frames does so in many rounds.
local MOST_FRAMES_AT = 6
local STAGES =
  { "vertex", "tess_control", "tess_evaluation", "geometry", "fragment", "compute", "task", "mesh" }
local NO_SHADER = "fixed function"
-- As runtime/inject/vulkan/timed_draws.c says it.
local RECORDED_EARLIER = "the program submits commands that it recorded earlier"
local NO_FRAGMENTS = "some draws have no count of fragments: the device has no pipeline statistics, "
  .. "the program counts its own, or they draw meshes"

---@param word string?
---@return integer?
local function whole(word)
  return math.tointeger(tonumber(word or ""))
end

---Vulkan's shaders are numbered in their order of use, so one more would change the names of all
---that follow it. They go by the section that first uses them, which keeps that within the section.
---@param frames FrameDetails[]
---@return table<integer, string> by the program's number
local function names_by_first_use(frames)
  local names = {}
  for _, frame in ipairs(frames) do
    for _, record in ipairs(frame.records) do
      local fields = stream_source.fields(record.text)
      local number, section = whole(fields.shader), frame.sections[fields.section]
      if number and section and not names[number] then
        names[number] = "shader of " .. text.line(section_paths.short(section.path))
      end
    end
  end
  return names
end

---@param frames FrameDetails[]
---@return table<integer, string> names by the program's number
---@return table<string, DrawShader> shaders by name
local function shaders_of(frames)
  local source = frames[1].source
  local unlabelled = source.api == "vulkan" and names_by_first_use(frames) or {}
  local sent, names, shaders = {}, { [0] = NO_SHADER }, {}
  for _, record in ipairs(source.shaders) do
    local fields = stream_source.fields(record)
    sent[whole(fields.number) or 0] = fields
  end
  for _, number in ipairs(tables.keys(sent)) do
    local fields, shader = sent[number], { stages = {} }
    for _, stage in ipairs(STAGES) do
      local decoded, file = spirv.read(fields[stage] or "")
      shader.stages[stage] = decoded or fields[stage]
      if file and (stage == "fragment" or stage == "compute") then
        fields.label = fields.label or filepath.name(file)
      end
      file = file and text.line(file) or fields[stage .. "_file"]
      if file then
        shader.files = tables.merge(shader.files or {}, { [stage] = file })
      end
    end
    local first_name = fields.label and text.line(fields.label)
      or unlabelled[number]
      or "shader " .. number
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
---@param found { boundaries: table<string, number[]>, problems: table<string, true> } is added to
---@return DrawCall[]
local function calls_of(frame, names, found)
  local calls, boundary = {}, nil
  for _, record in ipairs(frame.records) do
    local fields = record.kind == "draw" and stream_source.fields(record.text) or {}
    local section = frame.sections[fields.section]
    local shader, nanoseconds = whole(fields.shader) or 0, whole(fields.gpu)
    if fields.problem then
      found.problems[text.line(fields.problem)] = true
    elseif whole(fields.boundary) then
      boundary = whole(fields.boundary) / 1e6
    elseif fields.section and not section then
      found.problems["they were in no section of their frame"] = true
    elseif section then
      found.boundaries[section.path] = found.boundaries[section.path] or {}
      tables.append(found.boundaries[section.path], { boundary })
      boundary = nil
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
  local names, shaders = shaders_of(frames)
  local found = { boundaries = {}, problems = {} }
  local lists = tables.map(frames, function(frame)
    return calls_of(frame, names, found)
  end)
  -- It depends on the target, so each section that has figures of its own goes by those.
  local all, by_section = {}, {}
  for path, times in pairs(found.boundaries) do
    tables.append(all, times)
    by_section[path] = stats.lower_quartile(times)
  end
  local usual = stats.lower_quartile(all)
  for _, calls in ipairs(usual and lists or {}) do
    for _, call in ipairs(calls) do
      call.gpu = call.gpu and math.max(0, call.gpu - (by_section[call.section] or usual))
    end
  end
  local result = draws.from_frames(lists, shaders)
  result.boundary_ms = usual
  if next(found.problems) then
    result.notes = tables.map(tables.keys(found.problems), function(problem)
      return "some calls are missing: " .. problem
    end)
  end
  local uncounted = tables.filter(result.rows, function(row)
    return row.kind == "draw" and not row.fragments
  end)
  if uncounted[1] then
    result.notes = result.notes or {}
    table.insert(result.notes, NO_FRAGMENTS)
  end
  return result
end

---@param collector StreamCollector
---@return boolean
local function submits_earlier_commands(collector)
  for _, frame in ipairs(collector.details) do
    for _, record in ipairs(frame.records) do
      if stream_source.fields(record.text).problem == RECORDED_EARLIER then
        return true
      end
    end
  end
  return false
end

---@param running ProgramProcess that has given all its measured frames
---@param most integer
---@return FrameDetails[]
local function extra_frames(running, most)
  local collector = running.collector
  local source = collector.last --[[@as StreamSource]]
  local deadline, first, count = native.system.now() + SECONDS, nil, 0
  local allowance <close> = context.stop_clock()
  repeat
    allowance:renew()
    context.progress("draws", count, most)
    local batch = math.min(BATCH, most - count)
    local from = commands.draw_extra_frames(running, commands.EXTRA_WORK.draws, batch)
    first = first or from
    count = first and source.last_index - first + 1 or 0
  until not from or count >= most or native.system.now() > deadline
  return tables.filter(collector.details, function(frame)
    return first and frame.source == source and frame.index >= first
  end)
end

---A Vulkan command buffer gets its timestamps as it is recorded, and they would disturb the measured
---frames. So a program that keeps its buffers is started again, with timestamps in them all.
---@param first ProgramProcess
---@param most integer
---@return FrameDetails[]?
---@return string? why there are none
local function extra_frames_of_second_start(first, most)
  local collector = first.collector:for_same_frames()
  collector.window.keeps_details, collector.window.picture_at = true, collector.window.frames
  first:close()
  local running <close> =
    launch.start(first.program, collector, first.timer, { FRAMEGATE_DRAWS = "all" })
  local problem = launch.await_again(running, "draws")
  if problem then
    return nil, problem
  end
  return extra_frames(running, most)
end

---@param running ProgramProcess that has given all its measured frames. It may be closed
---@param at DrawsAt?
---@return DrawTable?
---@return string? why there is none
function program_draws.measure(running, at)
  local most = at and math.min(at.frames, MOST_FRAMES_AT) or MOST_FRAMES
  if not running.collector.last.takes_commands then
    return nil, "its frames come from the C library alone, which sees no draws"
  end
  ---@type FrameDetails[]?, string?
  local frames, problem = extra_frames(running, most), nil
  if submits_earlier_commands(running.collector) then
    frames, problem = extra_frames_of_second_start(running, most)
  end
  if not (frames and frames[1]) then
    return nil,
      problem or "the program ended before it had drawn extra frames; measure fewer frames"
  end
  return table_of(frames)
end

---A program cannot draw a frame again, so its measured frames end before the wanted one. It draws
---one more between the last of them and the first extra frame.
---@param plan RunPlan
---@return { frames: integer, warmup: integer }
function program_draws.frames_before(plan)
  local frames = plan.draws_at.frame - 2
  local lacking = math.max(0, 1 - frames)
  return { frames = frames + lacking, warmup = math.max(0, (plan.warmup or 0) - lacking) }
end

return program_draws
