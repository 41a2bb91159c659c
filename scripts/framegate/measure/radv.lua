-- Has RADV compile pipelines for an AMD chip, in a process of its own (runtime/radv/compiler.h).

local chips = require "framegate.results.chips"
local context = require "framegate.measure.context"
local files = require "framegate.util.files"
local process = require "framegate.util.process"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local radv = {}

local LIBRARY = "libvulkan_radeon.so"
local MOST_SECONDS = 600

-- RADV's names for the figures.
local METRICS = {
  VGPRs = "shader_registers",
  ["Scratch size"] = "shader_scratch",
  Instructions = "shader_instructions",
  ["Subgroups per SIMD"] = "shader_waves",
}
-- In the order of the bits of VkShaderStageFlags.
local STAGES =
  { "vertex", "tess_control", "tess_evaluation", "geometry", "fragment", "compute", "task", "mesh" }

---@class CompiledPipeline
---@field shaders { stage: string, figures: table<string, integer> }[]
---@field problem string?

---@class RadvAnswer
---@field compiler string? its version, if it started
---@field missing string?
---@field unusable string?
---@field pipelines CompiledPipeline[] those that it finished
---@field ending string of its process, with the last thing that it said

---@param flags integer
---@return string
local function stage_name(flags)
  local names = tables.filter_map(STAGES, function(name, bit)
    return flags >> (bit - 1) & 1 == 1 and name or nil
  end)
  return table.concat(names, "+")
end

---A figure that is missing would read as a small one. No shader has no instructions: it must end.
---@param pipeline CompiledPipeline
---@return string?
local function why_incomplete(pipeline)
  for _, shader in ipairs(pipeline.shaders) do
    for _, theirs in ipairs(tables.keys(METRICS)) do
      if not shader.figures[METRICS[theirs]] then
        return ('this version of RADV gives no "%s"'):format(theirs)
      end
    end
    if shader.figures.shader_instructions == 0 then
      return "RADV's statistics are empty"
    end
  end
  return not pipeline.shaders[1] and "RADV lists no shader for it" or nil
end

---@param result ProcessResult
---@return RadvAnswer
local function read_answer(result)
  local said = result.stderr:match "([^\n]*%S)%s*$"
  local answer = { pipelines = {}, ending = result.ending }
  if said then
    answer.ending = ("%s: %s"):format(result.ending, text.line(said:match "^%s*(.*)"))
  end
  local pipeline = { shaders = {} }
  for kind, rest in result.stdout:gmatch "(%l+)\t?([^\n]*)\n" do
    if kind == "shader" then
      local stage = stage_name(math.tointeger(tonumber(rest)) or 0)
      table.insert(pipeline.shaders, { stage = stage, figures = {} })
    elseif kind == "figure" then
      local name, value = rest:match "^(.*)\t(%d+)$"
      if METRICS[name] then
        pipeline.shaders[#pipeline.shaders].figures[METRICS[name]] = math.tointeger(tonumber(value))
      end
    elseif kind == "problem" then
      pipeline.problem = rest
    elseif kind == "end" then
      pipeline.problem = pipeline.problem or why_incomplete(pipeline)
      table.insert(answer.pipelines, pipeline)
      pipeline = { shaders = {} }
    elseif kind == "compiler" or kind == "missing" or kind == "unusable" then
      answer[kind] = rest
    end
  end
  return answer
end

---@param chip string
---@param descriptions string[]
---@return RadvAnswer
local function ask(chip, descriptions)
  local folder <close>, problem = files.temporary_folder "framegate-pipelines"
  local path, written = folder and folder.path .. "/pipelines", nil
  if path then
    written, problem = files.write(path, table.concat(descriptions, "\0"))
  end
  if not written then
    return { pipelines = {}, ending = problem }
  end
  local _ <close> = context.stop_clock(2 * MOST_SECONDS) -- it is no part of the test
  local library, answer = os.getenv "FRAMEGATE_RADV" or LIBRARY, nil
  for _, family in ipairs(chips.families(chip)) do
    answer = read_answer(process.run {
      argv = { "/proc/self/exe", "--compile-pipelines", library, family, path },
      timeout = MOST_SECONDS,
    })
    if answer.compiler or answer.missing then
      break
    end
  end
  return answer
end

---@param chip string
---@param answer RadvAnswer with no compiler
---@return string
local function why_not_started(chip, answer)
  if answer.missing then
    local problem = "RADV, Mesa's Vulkan driver for AMD, does not load (%s); install "
      .. "mesa-vulkan-drivers (on Arch, vulkan-radeon)"
    return problem:format(text.line(answer.missing))
  end
  local problem = "this RADV cannot compile for %s (%s); FRAMEGATE_RADV can name another %s"
  return problem:format(chip, answer.unusable or answer.ending, LIBRARY)
end

-- A sweep or a comparison meets the same pipelines again and again.
---@type table<string, { version: string?, pipelines: table<string, CompiledPipeline> }>
local by_chip = {}

---@param chip string
---@param descriptions string[] as runtime/radv/description.h has them
---@return table<string, CompiledPipeline>? compiled by description
---@return string version of the compiler, or why it did not start
function radv.compile(chip, descriptions)
  by_chip[chip] = by_chip[chip] or { pipelines = {} }
  local known = by_chip[chip]
  local due = tables.filter(tables.unique(descriptions), function(description)
    return not known.pipelines[description]
  end)
  while due[1] or not known.version do
    local answer = ask(chip, due)
    if not answer.compiler then
      return nil, why_not_started(chip, answer)
    end
    known.version = answer.compiler
    local done = answer.pipelines
    if #done < #due and answer.ending:find "^signal" then
      table.insert(done, { shaders = {}, problem = "the compiler crashed with " .. answer.ending })
    elseif #done < #due then
      return nil, "the compiler did not finish: " .. answer.ending
    end
    for at, pipeline in ipairs(done) do
      known.pipelines[due[at]] = pipeline
    end
    due = table.move(due, #done + 1, #due, 1, {})
  end
  return known.pipelines, known.version
end

return radv
