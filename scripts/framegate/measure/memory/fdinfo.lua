-- A process's GPU memory by the kernel's DRM client usage stats, which it gives in
-- /proc/PID/fdinfo for each open DRM file. NVIDIA's own driver has none; see nvml.lua for that.

local native = require "framegate.native"
local proc = require "framegate.util.proc"
local tables = require "framegate.util.tables"

local fdinfo = {}

---@class MemoryFigure
---@field adapter string a PCI address or a driver's name, or from NVML a UUID
---@field segment "local"|"non_local"
---@field usage integer bytes
---@field budget integer?
---@field regions table<string, integer>? the usage, by the kernel's names

---@class DrmAdapter
---@field name string
---@field driver string
---@field regions table<string, integer>

local UNITS = { [""] = 1, KiB = 1 << 10, MiB = 1 << 20 }

-- Of a region's keys the highest counts. "memory" is the old name of "resident", and "total" also
-- holds buffers that have no storage yet.
local RANKS = { total = 1, memory = 2, resident = 3 }

---Reads lines such as "drm-resident-vram: 2048 KiB".
---@param content string
---@return table<string, integer> bytes by region
local function parse_regions(content)
  local regions, ranks = {}, {}
  for line in content:gmatch "[^\n]+" do
    local kind, region, digits, unit = line:match "^drm%-(%a+)%-([%w_.-]+):%s*(%d+)%s*(%a*)%s*$"
    local rank, scale = RANKS[kind], UNITS[unit]
    if rank and scale and not region:match "^cycles%-" and rank > (ranks[region] or 0) then
      local count = math.tointeger(tonumber(digits))
      if count and count <= math.maxinteger // scale then
        regions[region], ranks[region] = count * scale, rank
      end
    end
  end
  return regions
end

---The adapters that a process has open, each with the sum of its clients.
---@param pid Pid
---@return DrmAdapter[]? adapters
---@return string? problem
function fdinfo.adapters(pid)
  local descriptors, problem = native.system.list(proc.host:path(pid, "fdinfo"))
  if not descriptors then
    return nil, problem
  end
  local adapters = {}
  local counted = {} -- by client
  for _, descriptor in ipairs(descriptors) do
    local content = "\n" .. proc.host:read(pid, "fdinfo/" .. descriptor)
    local driver = content:match "\ndrm%-driver:[ \t]*(%g+)"
    if driver then
      local name = content:match "\ndrm%-pdev:[ \t]*(%g+)" or driver
      -- A duplicated descriptor repeats its client's figures.
      local client = name .. " " .. (content:match "\ndrm%-client%-id:%s*(%d+)" or content)
      adapters[name] = adapters[name] or { name = name, driver = driver, regions = {} }
      if not counted[client] then
        counted[client] = true
        local regions = adapters[name].regions
        for region, bytes in pairs(parse_regions(content)) do
          regions[region] = (regions[region] or 0) + bytes
        end
      end
    end
  end
  return tables.map(tables.keys(adapters), function(name)
    return adapters[name]
  end)
end

---@param region string
---@return "local"|"non_local" segment local is the adapter's own memory
local function segment_of(region)
  if region:match "^vram%d*$" or region:match "local%d*$" then
    return "local"
  end
  return "non_local"
end

---A figure for each segment in which an adapter has regions.
---@param adapters DrmAdapter[]
---@return MemoryFigure[]
function fdinfo.figures(adapters)
  local figures = {}
  for _, adapter in ipairs(adapters) do
    local segments = {}
    for region, bytes in pairs(adapter.regions) do
      local segment = segment_of(region)
      local figure = segments[segment]
        or { adapter = adapter.name, segment = segment, usage = 0, regions = {} }
      figure.usage = figure.usage + bytes
      figure.regions[region] = bytes
      segments[segment] = figure
    end
    for _, segment in ipairs(tables.keys(segments)) do
      figures[#figures + 1] = segments[segment]
    end
  end
  return figures
end

---Why these adapters have no figures.
---@param adapters DrmAdapter[]
---@return string
function fdinfo.explain(adapters)
  if #adapters == 0 then
    return "no open file has DRM fdinfo"
  end
  return ("the kernel driver %s puts no memory keys in DRM fdinfo"):format(adapters[1].driver)
end

return fdinfo
