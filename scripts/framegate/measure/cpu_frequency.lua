-- How fast the CPU runs now, against its maximum.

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
  local folder, cores = root .. "/devices/system/cpu/", {}
  for _, name in ipairs(list(folder) or {}) do
    local current = folder .. name .. "/cpufreq/scaling_cur_freq"
    local most = name:match "^cpu%d+$"
      and read_number(folder .. name .. "/cpufreq/cpuinfo_max_freq")
    cores[#cores + 1] = most
        and most > 0
        and read_number(current)
        and { current = current, most = most }
      or nil
  end
  if #cores == 0 then
    return nil, "this machine does not show its CPU frequency (cpufreq)"
  end
  return function()
    local sum, count = 0, 0
    for _, core in ipairs(cores) do
      local current = read_number(core.current)
      sum, count = sum + (current or 0) / core.most, count + (current and 1 or 0)
    end
    return count > 0 and sum / count or nil
  end
end

return cpu_frequency
