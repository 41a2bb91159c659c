-- The scene that a command's SCENE argument stands for: a built-in scene, a script that returns a
-- scene, a model, or a shader on its own.

local check = require "framegate.scenes.support.check"
local compiled = require "framegate.scene.shader.compiled"
local context = require "framegate.measure.context"
local errors = require "framegate.util.errors"
local filepath = require "framegate.util.filepath"
local files = require "framegate.util.files"
local glsl = require "framegate.glsl"
local native = require "framegate.native"
local options = require "framegate.util.options"
local process = require "framegate.util.process"
local scene = require "framegate.scene"
local script = require "framegate.worker.script"
local script_file = require "framegate.util.script_file"
local source = require "framegate.scene.shader.source"
local standalone = require "framegate.worker.shader.standalone"
local tables = require "framegate.util.tables"
local toy_export = require "framegate.scene.shadertoy.export"
local workload = require "framegate.measure.workload"

local scene_file = {}

-- By extension. A kind that cannot be run is worded for the message that refuses it.
local KINDS = { lua = "script" }
for kind, extensions in pairs {
  model = "gltf glb obj fbx ply stl dae 3ds off",
  shader = "glsl frag fs fsh fragment shader shadertoy isf",
  export = "json",
  compute = "comp csh compute",
  compiled = "hlsl spv",
  ["a model that must first be exported, as to glTF"] = "blend max ma mb c4d 3mf usd usda usdc usdz abc x3d wrl step stp",
  ["a capture, for fg.load in a test"] = "fgcap",
  ["a vertex shader"] = "vert vs vsh",
  ["an image"] = "png jpg jpeg tga hdr bmp",
  ["a shader in another language"] = "wgsl metal",
} do
  for extension in extensions:gmatch "%S+" do
    KINDS[extension] = kind
  end
end

---@param path string
---@param what string
local function refuse(path, what)
  errors.raise("%s is %s; give a scene, a fragment or compute shader, or a model", path, what)
end

---@return fg.ShaderOptions settings from --set, for assembling a shader
---@return table<string, any> set
local function shader_settings()
  local set = tables.merge({ include_dir = "", defines = "", common = "" }, context.settings.set)
  local include_dirs = { set.include_dir ~= "" and script_file.at(set.include_dir) or nil }
  return { include_dirs = include_dirs, defines = check.defines(set, "defines") }, set
end

---@param shader fg.File HLSL or SPIR-V
---@param settings fg.ShaderOptions
---@return boolean
local function has_compute_entry(shader, settings)
  local entry = settings.entry --[[@as string?]]
  if filepath.extension(shader.path) == "spv" then
    local code = files.read(shader.path, compiled.MAX_BYTES) or ""
    return native.glsl.outline("compute", { code = code, entry = entry }) ~= nil
  end
  local text = source.assemble(shader, "compute", settings).text
  for name in text:gmatch "[Nn]um[Tt]hreads%s*%b()%s*%].-void%s+([%w_]+)" do
    if name == (entry or "main") then
      return true
    end
  end
  return false
end

---@param path string HLSL or SPIR-V
---@return fg.Scene
local function from_compiled(path)
  local shader, settings, set = script_file.at(path), shader_settings()
  settings.entry = set.entry and set.entry ~= "" and tostring(set.entry) or nil
  local stage = has_compute_entry(shader, settings) and "compute" or "fragment"
  local assembled = compiled.assemble(tables.merge(settings, { [stage] = shader }), stage)
  local spirv = assert(assembled.spirv)
  -- glslc compiles any function as a pixel shader. The semantics that it keeps tell what it was.
  local code = spirv.code:upper()
  if
    stage == "fragment"
    and spirv.from_hlsl
    and not (code:find "SV_TARGET" or code:find "SV_DEPTH")
  then
    local problem = "%s: %s has neither numthreads nor SV_Target; other stages need a scene"
    errors.raise(problem, path, spirv.entry)
  end
  return standalone.scene(shader, stage, assembled, settings)
end

---ISF describes a shader by a JSON object in a comment.
---@param path string
---@return boolean
local function has_isf_header(path)
  local header = (files.read_source(path) or ""):match "/%*%s*({.-)%*/" or ""
  for key in header:gmatch '"(%u+)"%s*:' do
    if
      tables.find({ "ISFVSN", "INPUTS", "PASSES", "CATEGORIES", "DESCRIPTION", "CREDIT" }, key)
    then
      return true
    end
  end
  return false
end

---Its content decides what kind it is, since most names differ from tool to tool.
---@param path string
---@return fg.Scene
local function from_shader(path)
  local shader, settings, set = script_file.at(path), shader_settings()
  local text = source.assemble(shader, "fragment", settings).text
  -- An ISF file that needs nothing from its host is also a plain shader.
  if has_isf_header(path) and not glsl.reflect("fragment", text).module then
    local problem = "%s is in ISF, the Interactive Shader Format, whose inputs and passes are not "
      .. "read; declare its inputs as uniforms, with `time` and `resolution` for TIME and RENDERSIZE"
    errors.raise(problem, path)
  end
  local words, is_sure = glsl.words("fragment", text)
  if not words.main or words.mainImage and not glsl.line_of_main("fragment", text) then
    -- A macro in Shadertoy's Common tab may spell out mainImage.
    if not words.mainImage and set.common ~= "" then
      local parts = { script_file.at(set.common), shader }
      words = glsl.words("fragment", source.assemble(parts, "fragment", settings).text)
    end
    if not words.mainImage then
      refuse(path, "no whole shader, as it has neither main nor mainImage")
    end
    return scene.built_in "shadertoy" { file = shader }
  elseif words.gl_Position and is_sure then
    refuse(path, "a vertex shader")
  end
  local computes = words.local_size_x or words.local_size_y or words.local_size_z
  if not computes and KINDS[filepath.extension(path)] == "compute" then
    errors.raise(
      "%s has no local_size, which a compute shader needs: layout(local_size_x = 64) in;",
      path
    )
  end
  local stage = computes and "compute" or "fragment"
  return standalone.scene(shader, stage, source.assemble(shader, stage, settings), settings)
end

---By its extension, or failing that by its content.
---@param path string
---@return string
local function kind_of(path)
  local kind = KINDS[filepath.extension(path)]
  if kind then
    return kind
  end
  local content = files.read_source(path) or ""
  if content:find "\0" then
    return "a binary file of an unknown kind"
  elseif toy_export.is_json(path) then
    return "export"
  elseif content:find "void%s+main%w*%s*%(" and not load(content, "=", "t") then
    return "shader" -- a script may hold a shader in a string, but then it is valid Lua
  end
  return "script"
end

---Raises if there is no such scene.
---@param name string a built-in scene, a shader, a model, or a script that returns a scene
---@return fg.Scene
function scene_file.find(name)
  if tables.find(scene.built_in_names(), name) then
    return scene.built_in(name)
  end
  local is_path = name:find "[./]" or native.system.kind(name)
  if not is_path then
    if process.find(name) then
      errors.raise('unknown scene "%s"; for the program, use `framegate profile -- %s`', name, name)
    end
    return scene.built_in(name) -- raises, and suggests the closest name
  end
  local kind = kind_of(name)
  if kind == "model" then
    return scene.built_in "model" { file = script_file.at(name) }
  elseif kind == "export" then
    return scene.built_in "shadertoy" { file = script_file.at(name) }
  elseif kind == "shader" or kind == "compute" then
    return from_shader(name)
  elseif kind == "compiled" then
    return from_compiled(name)
  elseif kind ~= "script" then
    refuse(name, kind)
  end
  local returned = script.run(name)
  if returned == nil and name:find "_test%.lua$" then
    errors.raise("%s returns no scene; `framegate test` runs a test file", name)
  end
  options.check_value(name, "what the file returns", returned, workload.rule)
  return returned
end

return scene_file
