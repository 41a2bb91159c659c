-- A fuzz target for each parser that we wrote. It may refuse its input, but never with an error of
-- Lua's own, and what it accepts must make sense. The current folder is a scratch one.

local context = require "framegate.measure.context"
local errors = require "framegate.util.errors"
local fg = require "framegate"
local native = require "framegate.native"
local section_paths = require "framegate.results.section_paths"

context.settings = { set = {} }

local function write(path, content)
  local file <close> = assert(io.open(path, "wb"))
  file:write(content)
end

--- Gives what `parse` does, or nil if it refuses in words.
local function try(parse, ...)
  local stop, result = errors.catch(parse, ...)
  if stop and (stop.message:match "^framegate/[%w_/]+%.lua:%d+:" or stop.status == "failed") then
    error(stop.message, 0)
  end
  return result
end

local targets = {}

function targets.limits(input)
  local limit = require "framegate.analysis.budget.limit"
  for _, unit in ipairs { "ms", "bytes", "count", "%" } do
    local subject = { label = "fuzz", name = "frame_time", unit = unit, shares = true }
    local bounds = try(limit.bounds, input, subject, limit.ANY_DEVICE)
    assert(not bounds or (bounds.high >= 0 and bounds.high < math.huge), "an impossible limit")
  end
  local change = require("framegate.analysis.compare.verdict").parse_limit(input)
  assert(not change or (change > -100 and change < math.huge), "an impossible change")
end

function targets.paths(input)
  local pattern, name = input:match "^([^\n]*)\n?(.*)"
  local path = "frame/a/" .. section_paths.escape(name)
  section_paths.matcher(pattern)(path)
  if name ~= "" then
    assert(section_paths.matcher(section_paths.short(path))(path), "a path does not match itself")
    assert(section_paths.matcher "a/*"(path), "a name does not match one *")
    assert(not section_paths.matcher "a/*/*"(path), "a name counts as two")
  end
end

-- The input is a shader, the file a.glsl that it may include, and a compiler's log, with ~ between.
function targets.shaders(input)
  local main, included, log = input:match "^([^~]*)~?([^~]*)~?(.*)"
  if input:find '["<]%s*[/\\]' or input:find("..", 1, true) then
    return -- it could name a file outside the scratch folder
  end
  write("main.frag", main)
  write("a.glsl", included)
  local settings = { defines = { A = 1 } }
  local source = try(
    require("framegate.scene.shader.source").assemble,
    fg.file(native.system.real_path "main.frag"),
    "fragment",
    settings
  )
  if source then
    assert(source.text:match "^#version ", "the version does not come first")
    local _, line_count = source.text:gsub("\n", "")
    assert(line_count == #source.lines, "the lines have lost their origins")
    try(require("framegate.scene.shader.compiler_log").explain, log, source)
  end
end

function targets.fdinfo(input)
  local fdinfo = require "framegate.measure.memory.fdinfo"
  require("framegate.util.proc").host.root = "."
  assert(require("framegate.util.files").make_folders "1/fdinfo")
  write("1/fdinfo/3", input)
  write("1/fdinfo/4", (input:gsub("client%-id:%s*", "%01")))
  for _, figure in ipairs(fdinfo.figures(assert(fdinfo.adapters(1)))) do
    assert(figure.usage >= 0, "a negative usage")
  end
end

local function load_recording(name, input)
  write(name, input)
  local run = try(fg.load, native.system.real_path(name))
  if not run then
    return
  end
  for _, path in ipairs(run:sections()) do
    for _, metric in ipairs { "gpu", "gpu_self", "cpu", "frame_time", "draw_calls" } do
      for _, value in ipairs(run:has(path, metric) and run:samples(path, metric) or {}) do
        assert(value >= 0 and value < math.huge, ("an impossible %s: %s"):format(metric, value))
      end
    end
  end
end

function targets.stream(input)
  load_recording("a.fgcap", input)
end

function targets.presentmon(input)
  load_recording("a.csv", input)
end

function targets.etl(input)
  write("a.etl", input)
  local path = native.system.real_path "a.etl"
  try(require("framegate.measure.recordings.etl").processes, path)
  local run = try(fg.load, path, { process = 1234 })
  for _, metric in ipairs(run and { "memory_driver", "memory_budget" } or {}) do
    for _, value in ipairs(run:has("frame", metric) and run:samples("frame", metric) or {}) do
      assert(value >= 0, "a negative " .. metric)
    end
  end
end

function targets.textures(input)
  local found = native.assets.compressed(input)
  if found then
    assert(#found.data > 0 and #found.data < #input, "more blocks than the file has")
    assert(found.size[1] >= 1 and found.size[2] >= 1 and found.mipmaps >= 1, "an empty texture")
  end
end

function targets.results(input)
  local results_file = require "framegate.output.results_file"
  write("r.json", input)
  local document = results_file.read "r.json"
  if not document then
    return
  end
  for _, output in ipairs(require("framegate.output.report").outputs) do
    require("framegate.output.report." .. output.name).render(results_file.merge { document })
  end
end

return assert(targets[os.getenv "FUZZ_TARGET"], "there is no such target")
