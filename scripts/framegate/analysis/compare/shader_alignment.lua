-- Which of the new side's shaders each of the base's has become.
--
-- Shaders with no name of their own are numbered, and a new one shifts the numbers. So text counts
-- for more than a name does.

local tables = require "framegate.util.tables"

local shader_alignment = {}

-- With more pairs of changed shaders than this, they go by their names.
local MOST_PAIRS = 10000

---@param shader DrawShader?
---@return string "" if its source is not known
function shader_alignment.text_of(shader)
  local stages = shader and shader.stages or {}
  return table.concat(tables.map(tables.keys(stages), function(stage)
    return stage .. "\0" .. stages[stage]
  end))
end

local text_of = shader_alignment.text_of

---@param name string such as "shader 3", "pipeline 3" or "lit #2"
---@return string stem the name without its number
function shader_alignment.stem(name)
  return name:match "^(shader) %d+$"
    or name:match "^(pipeline) %d+$"
    or name:match "^(.*) #%d+$"
    or name
end

---@class ShaderText
---@field name string
---@field stem string
---@field lines table<string, true>
---@field count integer of the lines

---@param names string[]
---@param shaders table<string, DrawShader>
---@return ShaderText[] texts those of one stem in the order of their numbers
local function split_texts(names, shaders)
  table.sort(names, function(a, b)
    return #a < #b or (#a == #b and a < b)
  end)
  return tables.map(names, function(name)
    local lines, count = {}, 0
    for line in text_of(shaders[name]):gmatch "%S[^\n]*" do
      count, lines[line] = count + (lines[line] and 0 or 1), true
    end
    return { name = name, stem = shader_alignment.stem(name), lines = lines, count = count }
  end)
end

---@param old ShaderText
---@param new ShaderText
---@return integer? lines that only one has; nil if the one cannot have become the other
local function distance(old, new)
  if old.stem ~= new.stem then
    return nil
  end
  local shared = 0
  for line in pairs(old.lines) do
    shared = shared + (new.lines[line] and 1 or 0)
  end
  local differing = old.count + new.count - 2 * shared
  return (old.name == new.name or differing < shared) and differing or nil
end

---Between equally alike ones the name decides. But if a shader came or went, the numbers may have
---shifted, and then the order does.
---@param olds ShaderText[]
---@param news ShaderText[]
---@return { old: string, new: string }[] the most alike first
local function candidates(olds, news)
  local found = {}
  for _, old in ipairs(olds) do
    for _, new in ipairs(news) do
      local lines = distance(old, new)
      if lines then
        local rank = lines + (#olds == #news and old.name == new.name and 0 or 0.5)
        table.insert(found, { old = old.name, new = new.name, rank = rank, order = #found })
      end
    end
  end
  table.sort(found, function(a, b)
    return a.rank < b.rank or (a.rank == b.rank and a.order < b.order)
  end)
  return found
end

---@param base table<string, DrawShader>
---@param new table<string, DrawShader>
---@return table<string, string> names the new side's, by the base's; one that is absent stays
function shader_alignment.new_names(base, new)
  local by_text, names, claimed = {}, {}, {}
  local function changed(shaders, taken)
    return tables.filter(tables.keys(shaders), function(name)
      local is_same = base[name] and new[name] and text_of(base[name]) == text_of(new[name])
      return not is_same and not taken[name]
    end)
  end
  for _, name in ipairs(changed(new, claimed)) do
    local text = text_of(new[name])
    by_text[text] = by_text[text] or {}
    table.insert(by_text[text], name)
  end
  by_text[""] = nil
  for _, name in ipairs(changed(base, names)) do
    local equal = table.remove(by_text[text_of(base[name])] or {}, 1)
    if equal then
      names[name], claimed[equal] = equal, true
    end
  end
  local olds, news = changed(base, names), changed(new, claimed)
  if #olds * #news <= MOST_PAIRS then
    for _, pair in ipairs(candidates(split_texts(olds, base), split_texts(news, new))) do
      if not (names[pair.old] or claimed[pair.new]) then
        names[pair.old], claimed[pair.new] = pair.new, true
      end
    end
  end
  for _, name in ipairs(changed(base, names)) do
    names[name] = claimed[name] and "the base's " .. name or nil
  end
  return names
end

return shader_alignment
