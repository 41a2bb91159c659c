-- Runs tests of Vulkan programs.

local cli = require "tests.cli.support"
local programs = require "tests.programs.support"

local support = { tests = programs.tests }

support.build = cli.build
support.programs = support.build .. "/tests/vulkan"
support.LAVAPIPE = "XDG_RUNTIME_DIR=$PWD LP_NUM_THREADS=1"
support.SWIFTSHADER = "VK_ICD_FILENAMES=/usr/lib/chromium/vk_swiftshader_icd.json"
support.WINDOW = support.LAVAPIPE .. " " .. cli.XVFB
support.VALIDATION = "VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation "
  .. "VK_LAYER_ENABLES=VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT"

-- These leave the prefix empty: setting one up takes 700 MB, and offers to fetch Mono and Gecko.
-- Wine's Vulkan renderer is chosen since lavapipe's timestamps follow the work, and llvmpipe's do not.
support.WINE = [[
mkdir prefix && echo disable > prefix/.update-timestamp
export WINEPREFIX=$PWD/prefix WINEBOOTSTRAPMODE=1 WINEDLLOVERRIDES=mscoree,mshtml= WINEDEBUG=-all
export WINE_D3D_CONFIG=renderer=vulkan XDG_RUNTIME_DIR=$PWD PATH=$PATH:/usr/lib/wine
]]

--- As Lua source: one of our programs with those arguments, whose output is added to the file `said`.
function support.program(words, options)
  local source = [[fg.program { "sh", "-c", %q, name = "own", %s }]]
  local command = ("exec %s/%s >> said 2>&1"):format(cli.quote(support.programs), words)
  return source:format(command, options or 'delimiter = "wait"')
end

function support.results(folder, status, prefix)
  return programs.results(folder, status, prefix or support.LAVAPIPE)
end

return support
