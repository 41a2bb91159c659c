-- Part of scripts/lint: fails on an import that runs against the order of the layers.
-- Usage, from the root of the tree: lua5.4 scripts/check_imports.lua FILE...

-- Each may import from itself and from those before it. "init" is the public module `framegate`.
local ORDER = {
  "util",
  "glsl",
  "results",
  "analysis",
  "scene",
  "measure",
  "api",
  "init",
  "worker",
  "output",
  "supervisor",
  "cli",
  "main",
}
-- Not layers: the bindings, a library, and the built-in scenes, which are loaded like users' own.
local OPEN_TO_ALL = { native = true, argparse = true, scenes = true }
-- The reader of Shadertoy's files, which has no public counterpart as that of models has.
local OPEN_TO_SCENES = { ["framegate.scene.shadertoy"] = true }

local rank = {} ---@type table<string, integer>
for position, layer in ipairs(ORDER) do
  rank[layer] = position
end

---@param layer string of the importing file
---@param module string a name, or the start of one that is completed at run time
---@return string? problem
local function judge_import(layer, module)
  local imported = module == "framegate" and "init" or module:match "^framegate%.([%w_]+)"
  if layer == "scenes" then
    if imported ~= "init" and imported ~= "scenes" and not OPEN_TO_SCENES[module] then
      return ("a built-in scene may use only the public interface, not %s"):format(module)
    end
  elseif not OPEN_TO_ALL[imported] then
    if not rank[imported] then
      return ("%s is in no layer"):format(module)
    elseif rank[imported] > rank[layer] then
      return ("%s may not import %s, which is in a later layer"):format(layer, module)
    end
  end
end

---@param layer string
---@param line string
---@return string? problem
local function judge_lua(layer, line)
  local code = line:gsub("^%s*%-%-.*", "")
  -- Any string that names a module counts, so that no indirect `require` gets past.
  for module in code:gmatch "[\"'](framegate%.[%w_.]*)[\"']" do
    local problem = judge_import(layer, module)
    if problem then
      return problem
    end
  end
  if code:find "require[%s(,]*[\"']framegate[\"']" then
    return judge_import(layer, "framegate")
  end
end

local ABOVE_THE_BACKEND =
  { "^bindings/", "^runtime/gfx/[^/]*$", "^runtime/render/", "^runtime/assets/" }

---The build gives each C layer only the headers that it may use. A relative path would get round
---that, and so would the system's own headers of a graphics API.
---@param path string
---@param line string
---@return string? problem
local function judge_c(path, line)
  local folder = line:match '^%s*#%s*include%s*["<](%w+)/'
  local is_graphics_api = folder and (folder:find "^E?GL" or folder == "vulkan")
  for _, pattern in ipairs(ABOVE_THE_BACKEND) do
    if is_graphics_api and path:find(pattern) then
      return "only a backend may include a graphics API"
    end
  end
  if line:find '^%s*#%s*include%s*["<][^">]*%.%./' then
    return 'include a header as "LAYER/name.h", not through ".."'
  end
end

local failed = false

---@param place string
---@param problem string?
local function report(place, problem)
  if problem then
    io.stderr:write(place, ": ", problem, "\n")
    failed = true
  end
end

for _, path in ipairs(arg) do
  local is_lua = path:find "%.lua$"
  local layer = path:match "^scripts/framegate/([%w_]+)" or path:match "^scenes"
  if is_lua and not rank[layer] and layer ~= "scenes" then
    report(path, "it is in none of the layers: " .. table.concat(ORDER, ", "))
  else
    local number = 0
    for line in io.lines(path) do
      number = number + 1
      if is_lua then
        report(path .. ":" .. number, judge_lua(layer, line))
      else
        report(path .. ":" .. number, judge_c(path, line))
      end
    end
  end
end
os.exit(not failed)
