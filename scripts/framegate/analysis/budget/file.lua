-- What a budget file holds: an entry for each device, in that one for each run, and in that a line
-- of limits for each section. api/budget_file.lua judges by it, and supervisor/budget_update.lua writes it.

local budget = require "framegate.analysis.budget"
local errors = require "framegate.util.errors"
local file_syntax = require "framegate.analysis.budget.file_syntax"
local metrics = require "framegate.results.metrics"
local section_paths = require "framegate.results.section_paths"
local stats = require "framegate.util.stats"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local budget_file = {}

budget_file.LARGEST = 16 << 20
local API_NAMES = { vulkan = "Vulkan", d3d11 = "Direct3D 11" }
local HEADING =
  "-- Limits by device, run and section. `framegate test --update-budgets` writes them.\n"

---A renderer's name without its versions, so that a new driver or kernel is judged by the same limits.
---@param renderer string
---@return string
function budget_file.device_name(renderer)
  local name = renderer:gsub("%(([^()]*)%)", function(details)
    local kept = {}
    for detail in details:gmatch "[^,%s][^,]*" do
      if not (detail:find "%d%.%d" or detail:find "^%d+ bits$" or detail:find "^0x%x+$") then
        table.insert(kept, detail)
      end
    end
    return ("(%s)"):format(table.concat(kept, ", "))
  end)
  return text.valid((name:gsub(" ?%(%)", ""):gsub("Vulkan %d[%d.]*", "Vulkan")))
end

---One card has other times through another API, so each has its own entry.
---@param device_name string
---@param api string? nil for OpenGL
---@return string
function budget_file.device_key(device_name, api)
  return API_NAMES[api] and ("%s on %s"):format(device_name, API_NAMES[api]) or device_name
end

---A part of a name is not enough, or an "RTX 4070 Ti" would pass by the limits of an "RTX 4070".
---@param root BudgetField
---@param name string
---@return BudgetField?
function budget_file.find_device(root, name)
  return tables.first(root.fields, function(device)
    return device.key:lower() == name:lower()
  end)
end

---@param line BudgetField of a section
---@return any limits as in run:budget; false if it is not judged
---@return boolean optional the run may lack the section
function budget_file.limits(line)
  local limits = file_syntax.plain(line)
  if type(limits) ~= "table" then
    return limits, limits == false
  end
  local optional = limits.optional == true
  if type(limits.optional) == "boolean" then
    limits.optional = nil
  end
  return limits, optional
end

---Whether the sections that a pattern matches need no line of their own: it limits their GPU time,
---or says that they are not judged.
---@param line BudgetField
---@return boolean
function budget_file.stands_in(line)
  for _, field in ipairs(line.fields or {}) do
    if field.key == "gpu" or stats.exists(field.key) then
      return true
    end
  end
  return not line.fields
end

---@param line BudgetField
local function validate_line(line)
  local limits = budget_file.limits(line)
  if limits == false then
    return
  end
  budget.validate { [line.key] = limits }
  for _, field in ipairs(line.fields or {}) do
    local metric = metrics.find(field.key)
    local problem = metric and metrics.check_path(metric, section_paths.full(line.key))
    if problem then
      errors.raise(problem)
    end
  end
end

---Raises a script error at the line of a mistake, in any device's entry.
---@param path string
---@param bytes string of the file, however it was saved; empty for a new one
---@return BudgetField root
function budget_file.parse(path, bytes)
  local root = file_syntax.parse(path, bytes == "" and HEADING or text.decode(bytes))
  local function demand(holds, field, message)
    if not holds then
      errors.raise_at(path .. ":" .. field.line, message)
    end
  end
  local shape = '"%s" must be a table: a budget file has devices, then runs, then sections'
  for _, device in ipairs(root.fields) do
    demand(device.fields, device, shape:format(device.key))
    local first = budget_file.find_device(root, device.key) --[[@as BudgetField]]
    demand(first == device, device, ('"%s" is also on line %d'):format(device.key, first.line))
    for _, run in ipairs(device.fields) do
      demand(run.fields, run, shape:format(run.key))
      for _, line in ipairs(run.fields) do
        local stop = errors.catch(validate_line, line)
        demand(not stop, line, stop and stop.message)
      end
    end
  end
  return root
end

---@param root BudgetField
---@param earlier string the bytes that it was parsed from
---@return string bytes with the same line endings and UTF-8 mark, so that a diff shows only limits
function budget_file.render(root, earlier)
  local rendered = file_syntax.render(root)
  if earlier:find "\r\n" then
    rendered = rendered:gsub("\n", "\r\n")
  end
  return (earlier:match "^\xEF\xBB\xBF" or "") .. rendered
end

return budget_file
