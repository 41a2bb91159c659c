-- The test that a scene draws the same on both APIs.

local fg = require "framegate"
local scratch = require "scratch"
local support = require "support"

local agreement = {}

local OPTIONS = { frames = 3, warmup = 0, size = { 320, 180 } }
local COUNTS = { "draw_calls", "dispatches", "triangles", "upload_bytes" }

--- Only the GPU knows an indirect draw's triangles, so those must be unavailable on both.
local function counts_of(run)
  local counts = { run:samples("frame", "memory") }
  for _, path in ipairs(run:sections()) do
    for _, count in ipairs(COUNTS) do
      table.insert(counts, { path, count, run:has(path, count) and run:samples(path, count) })
    end
  end
  return counts
end

--- Declares it for a built-in scene. One that shows a file gets that file's name and content.
function agreement.test(name, file_name, content)
  local title = name .. " has the same picture and counts on both APIs"
  fg.test(title, { requires = { "vulkan", "compute" } }, function()
    if fg.device().api == "vulkan" then
      fg.skip "it needs OpenGL too, and runs without --api"
    end
    local folder <close> = scratch.folder()
    local scene = fg.scenes[name] { file = file_name and folder:write(file_name, content).path }
    local gl, vulkan = table.unpack(fg.sweep(scene, { api = { "gl", "vulkan" } }, OPTIONS))
    support.equal(counts_of(vulkan), counts_of(gl))
    gl:save_image(folder:file "gl.png")
    vulkan:expect_image(folder:file "gl.png")
  end)
end

return agreement
