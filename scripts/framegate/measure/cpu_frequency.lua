-- How fast the CPU runs now, against its maximum, by the kernel's cpufreq files.

local cpu_frequency = {}

---@param path string
---@return number?
local function read_number(path)
  local file <close> = io.open(path)
  return file and file:read "n"
end

---Gives a function that reads the ratio, averaged over the cores; or nil, and why.
---@param root string where /sys is
---@param list fun(folder: string): string[]?
---@return (fun(): number?)?
---@return string? reason
function cpu_frequency.reader(root, list)
  local folder = root .. "/devices/system/cpu/"
  local cores = {}
  for _, name in ipairs(list(folder) or {}) do
    if name:match "^cpu%d+$" then
      local maximum = read_number(folder .. name .. "/cpufreq/cpuinfo_max_freq")
      local current_path = folder .. name .. "/cpufreq/scaling_cur_freq"
      if maximum and maximum > 0 and read_number(current_path) then
        cores[#cores + 1] = { current_path = current_path, maximum = maximum }
      end
    end
  end
  if #cores == 0 then
    return nil, "this machine does not show its CPU frequency (cpufreq)"
  end
  return function()
    local sum, count = 0, 0
    for _, core in ipairs(cores) do
      local current = read_number(core.current_path)
      if current then
        sum = sum + current / core.maximum
        count = count + 1
      end
    end
    return count > 0 and sum / count or nil
  end
end

return cpu_frequency
