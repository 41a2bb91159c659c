-- What to do on a machine that gives no device, or no GPU. `framegate doctor` prints it.

local apis = require "framegate.results.apis"
local native = require "framegate.native"

local system = native.system

local advice = {}

---@return string[] unreadable
---@return integer count
local function render_nodes()
  local unreadable, count = {}, 0
  for _, name in ipairs(system.list "/dev/dri" or {}) do
    if name:match "^renderD" then
      local node <close> = io.open("/dev/dri/" .. name, "r+")
      if not node then
        unreadable[#unreadable + 1] = "/dev/dri/" .. name
      end
      count = count + 1
    end
  end
  return unreadable, count
end

-- Each of these chooses an API's driver.
local VARIABLES = {
  gl = {
    "LIBGL_ALWAYS_SOFTWARE",
    "GALLIUM_DRIVER",
    "MESA_LOADER_DRIVER_OVERRIDE",
    "__EGL_VENDOR_LIBRARY_FILENAMES",
  },
  vulkan = { "VK_ICD_FILENAMES", "VK_DRIVER_FILES", "MESA_VK_DEVICE_SELECT" },
}

---@param settings Settings
---@param has_software boolean whether a software renderer works
---@return string[]
function advice.for_machine(settings, has_software)
  local lines, platform, api = {}, settings.platform, apis.of(settings)
  local lacks_opengl = api == "gl" and not has_software
  if platform ~= "egl" and lacks_opengl then
    lines[1] = ("--platform %s needs its library (libglfw3 or libsdl2-2.0-0), and GLFW a display: try xvfb-run, or leave --platform out."):format(
      platform
    )
  end
  if lacks_opengl then
    lines[#lines + 1] =
      "Install EGL and a driver. On Debian and Ubuntu: apt-get install libegl1 libegl-mesa0 libgl1-mesa-dri."
  end
  for _, name in ipairs(VARIABLES[api]) do
    if os.getenv(name) then
      lines[#lines + 1] = name .. " is set, and it chooses the driver."
    end
  end
  local unreadable, nodes = render_nodes()
  local nvidia = system.kind "/dev/nvidiactl"
  if unreadable[1] then
    lines[#lines + 1] = ("This user may not open %s: join the render group."):format(unreadable[1])
  elseif nodes == 0 and not nvidia then
    lines[#lines + 1] =
      "No GPU is visible: there is no /dev/dri/renderD* and no /dev/nvidiactl. Give a container --device /dev/dri (AMD, Intel) or --gpus all (NVIDIA)."
  end
  if api == "vulkan" and (nvidia or nodes == 0) then
    lines[#lines + 1] =
      "An NVIDIA container also needs NVIDIA_DRIVER_CAPABILITIES=graphics,utility, libvulkan1, and an nvidia_icd.json in /etc/vulkan/icd.d."
  elseif nvidia or nodes == 0 then
    lines[#lines + 1] =
      "An NVIDIA container also needs NVIDIA_DRIVER_CAPABILITIES=graphics,utility, libglvnd (libegl1), and /usr/share/glvnd/egl_vendor.d/10_nvidia.json naming libEGL_nvidia.so.0."
  end
  lines[#lines + 1] =
    "`framegate devices` lists what was found. In CI, pass --require-gpu, so that software cannot stand in unnoticed."
  return lines
end

return advice
