-- Finds the sections that moved to another parent, so that they are still compared.

local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"

local moved_sections = {}

---@param path string
---@return string[] endings of the path, the longest first: "a/b" and "b" for "frame/a/b"
local function endings_of(path)
  return tables.map(section_paths.separators(path), function(at)
    return path:sub(at + 1)
  end)
end

---@param paths string[]
---@return table<string, string[]> paths by each of their endings
local function by_ending(paths)
  local index = {}
  for _, path in ipairs(paths) do
    for _, ending in ipairs(endings_of(path)) do
      index[ending] = index[ending] or {}
      table.insert(index[ending], path)
    end
  end
  return index
end

---An added and a removed path are one section if they end alike, and no others do.
---@param added string[]
---@param removed string[]
---@return table<string, string> moved the base's path, by the new side's
function moved_sections.find(added, removed)
  local new_paths, base_paths = by_ending(added), by_ending(removed)
  local moved, taken = {}, {}
  for _, path in ipairs(added) do
    for _, ending in ipairs(endings_of(path)) do
      local candidates = base_paths[ending] or {}
      if #candidates == 1 and #new_paths[ending] == 1 and not taken[candidates[1]] then
        moved[path], taken[candidates[1]] = candidates[1], true
        break
      end
    end
  end
  return moved
end

return moved_sections
