-- Compiles HLSL to SPIR-V with the user's dxc, or else with glslc.

local errors = require "framegate.util.errors"
local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local process = require "framegate.util.process"

local hlsl = {}

local open = io.open -- the real one: a side of --against gives its script another

local TIMEOUT_SECONDS = 120
local INPUT, OUTPUT = "shader.hlsl", "shader.spv"

local STAGE_NAMES = {
  vertex = { dxc = "vs_6_0", glslc = "vert" },
  tess_control = { dxc = "hs_6_0", glslc = "tesc" },
  tess_evaluation = { dxc = "ds_6_0", glslc = "tese" },
  geometry = { dxc = "gs_6_0", glslc = "geom" },
  fragment = { dxc = "ps_6_0", glslc = "frag" },
  compute = { dxc = "cs_6_0", glslc = "comp" },
}

---Both are asked to keep the semantics, by which stages are connected.
---@param stage string
---@param entry string
---@return string[] argv
local function command_for(stage, entry)
  local dxc, glslc = process.find "dxc", process.find "glslc"
  local names = STAGE_NAMES[stage]
  -- stylua: ignore
  if dxc then
    return {
      dxc, "-spirv", "-fspv-target-env=vulkan1.1", "-fspv-reflect", "-T", names.dxc, "-E", entry,
      "-Fo", OUTPUT, INPUT,
    }
  elseif not glslc then
    errors.unmeasured "gfx.shader: HLSL needs dxc or glslc on PATH; Debian's package is glslc"
  end
  -- stylua: ignore
  return {
    glslc, "--target-env=vulkan1.1", "-fhlsl-functionality1", "-fauto-bind-uniforms",
    "-fshader-stage=" .. names.glslc, "-fentry-point=" .. entry, "-o", OUTPUT, INPUT,
  }
end

---In the style that compiler_log.lua reads, without dxc's own copy of each line.
---@param log string
---@return string
local function restyle(log)
  local kept, is_copy = {}, false
  for entry in log:gmatch "[^\r\n]+" do
    local number, column, severity, message = entry:match "^shader%.hlsl:(%d+):(%d*):? (%a+): (.*)"
    if number then
      kept[#kept + 1] = ("%s: 0:%s: %s"):format(severity:upper(), number, message)
      is_copy = column ~= ""
    elseif not is_copy and not entry:find "^%d+ .* generated%.$" then
      kept[#kept + 1] = entry:gsub("^shader%.hlsl: ", "")
    end
  end
  return table.concat(kept, "\n")
end

---@param argv string[]
---@param text string
---@return string? spirv
---@return string? log
local function run(argv, text)
  local folder <close>, problem = files.temporary_folder "framegate-hlsl"
  local written = false ---@type boolean?
  if folder then
    written, problem = files.write(filepath.join(folder.path, INPUT), text)
  end
  if not folder or not written then
    errors.unmeasured("gfx.shader: no room to compile HLSL: " .. problem)
    return
  end
  local result = process.run { argv = argv, cwd = folder.path, timeout = TIMEOUT_SECONDS }
  local log = restyle(result.stderr .. result.stdout)
  if log:find("Entry point not found", 1, true) then
    return nil, "it has no function of the name in `entry`, which is main by default"
  elseif result.status ~= 0 then
    return nil, result.status and log ~= "" and log or ("%s: %s"):format(argv[1], result.ending)
  end
  -- Not through files.read, since it is no file that the scene depends on.
  local output <close> = open(filepath.join(folder.path, OUTPUT), "rb")
  if not output then
    return nil, argv[1] .. " wrote no SPIR-V"
  end
  return output:read "a"
end

-- A scene is set up again for each run.
local known = {} ---@type table<string, string>

---@param stage string
---@param text string whole, with no #include
---@param entry string
---@return string? spirv
---@return string? log
function hlsl.compile(stage, text, entry)
  local key = ("%s %s\n%s"):format(stage, entry, text)
  local log
  if not known[key] then
    known[key], log = run(command_for(stage, entry), text)
  end
  return known[key], log
end

---The compilers drop the textures and buffers that an entry point does not use, and scripts may still
---set those.
---@param text string
---@return string[]
function hlsl.resource_names(text)
  local names, plain = {}, text:gsub("<[%w_%s,]*>", " ")
  for _, type_name in ipairs { "[Bb]uffer", "Texture[123C]%w+" } do
    for name in plain:gmatch(type_name .. "%s+([%a_][%w_]*)") do
      names[#names + 1] = name
    end
  end
  return names
end

return hlsl
