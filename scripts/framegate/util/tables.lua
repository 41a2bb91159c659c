-- Small things that Lua's table library lacks.

local tables = {}

---The keys in a fixed order, since `pairs` has none.
---@param map table
---@return any[]
function tables.keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys, function(a, b)
    return tostring(a) < tostring(b)
  end)
  return keys
end

---A shallow copy of all the maps, the later ones winning.
---@param ... table
---@return table
function tables.merge(...)
  local merged = {}
  for _, map in ipairs { ... } do
    for key, value in pairs(map) do
      merged[key] = value
    end
  end
  return merged
end

---@generic T
---@param list T[]
---@param transform fun(item: T, index: integer): any
---@return any[]
function tables.map(list, transform)
  local results = {}
  for index, item in ipairs(list) do
    results[index] = transform(item, index)
  end
  return results
end

---The items that `keep` accepts, in their order.
---@generic T
---@param list T[]
---@param keep fun(item: T, index: integer): any
---@return T[]
function tables.filter(list, keep)
  local kept = {}
  for index, item in ipairs(list) do
    if keep(item, index) then
      kept[#kept + 1] = item
    end
  end
  return kept
end

---The first item that `test` accepts.
---@generic T
---@param list T[]
---@param test fun(item: T): any
---@return T?
function tables.first(list, test)
  for _, item in ipairs(list) do
    if test(item) then
      return item
    end
  end
  return nil
end

---Each item once, where it first came.
---@generic T
---@param list T[]
---@return T[]
function tables.unique(list)
  local seen = {}
  return tables.filter(list, function(item)
    local is_new = not seen[item]
    seen[item] = true
    return is_new
  end)
end

---Like `map`, but an item for which `transform` gives nil is left out.
---@generic T
---@param list T[]
---@param transform fun(item: T, index: integer): any
---@return any[]
function tables.filter_map(list, transform)
  local results = {}
  for index, item in ipairs(list) do
    local result = transform(item, index)
    if result ~= nil then
      results[#results + 1] = result
    end
  end
  return results
end

---A sorted copy, in which equal items keep their order.
---@generic T
---@param list T[]
---@param size fun(item: T): number
---@return T[]
function tables.largest_first(list, size)
  local sizes = tables.map(list, size)
  local places = tables.map(list, function(_, place)
    return place
  end)
  table.sort(places, function(a, b)
    if sizes[a] ~= sizes[b] then
      return sizes[a] > sizes[b]
    end
    return a < b
  end)
  return tables.map(places, function(place)
    return list[place]
  end)
end

---@param list any[]
---@param more any[]
function tables.append(list, more)
  table.move(more, 1, #more, #list + 1, list)
end

---@param list any[]
---@param wanted any
---@return integer?
function tables.find(list, wanted)
  for index, item in ipairs(list) do
    if item == wanted then
      return index
    end
  end
end

return tables
