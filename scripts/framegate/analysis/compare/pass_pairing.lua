-- Gives the numbered passes of both sides of a comparison one set of paths, by what each pass is.
-- The paths are the new side's, which must come first.

local pass_alignment = require "framegate.analysis.compare.pass_alignment"
local passes = require "framegate.results.passes"
local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"

local pass_pairing = {}

---@class PassPairing
---@field package slots table<string, PassSlot[]> by the parent's path
---@field own_paths { base: table<string, string>, new: table<string, string> } by the common path
---@field passes { base: table<string, Pass[]>, new: table<string, Pass[]> } by the common path
local PassPairing = {}
PassPairing.__index = PassPairing

---@return PassPairing
function pass_pairing.new()
  local self = { slots = {}, own_paths = { base = {}, new = {} }, passes = { base = {}, new = {} } }
  return setmetatable(self, PassPairing)
end

---@param path string
---@return string? parent
---@return string name still escaped
local function split(path)
  local at = table.remove(section_paths.separators(path))
  if not at then
    return nil, path
  end
  return path:sub(1, at - 1), path:sub(at + 1)
end

---@param side "base"|"new"
---@param paths string[] in tree order
---@param described table<string, Pass[]> by path
---@return table<string, string> common paths, by the side's own
function PassPairing:paths(side, paths, described)
  local numbered, names, common = {}, {}, {}
  for _, path in ipairs(paths) do
    local parent, name = split(path)
    if parent and described[path] and passes.is_numbered(name) then
      numbered[parent] = numbered[parent] or {}
      table.insert(numbered[parent], { name = name, pass = described[path][1], path = path })
    end
  end
  for _, path in ipairs(paths) do
    local parent, name = split(path)
    local shared = parent and common[parent] .. "/" .. (names[path] or name) or path
    common[path] = shared
    self.own_paths[side][shared] = self.own_paths[side][shared] or path
    self.passes[side][shared] = self.passes[side][shared] or described[path]
    if numbered[path] then
      self.slots[shared] = self.slots[shared] or {}
      local prefix = side == "base" and "the base's " or nil
      for at, slot in ipairs(pass_alignment.place(self.slots[shared], numbered[path], true, prefix)) do
        names[numbered[path][at].path] = slot.name
      end
    end
  end
  return common
end

---@param side "base"|"new"
---@param samples TurnSamples
---@return TurnSamples samples under the common paths
function PassPairing:rename(side, samples)
  if not samples.passes then
    return samples
  end
  local common = self:paths(side, samples.paths, samples.passes)
  local renamed = tables.merge(samples, { paths = {}, values = {}, timer_doubts = {} })
  for at, path in ipairs(samples.paths) do
    renamed.paths[at] = common[path]
    renamed.values[common[path]] = samples.values[path]
    renamed.timer_doubts[common[path]] = (samples.timer_doubts or {})[path]
  end
  return renamed
end

---Those of a side's own sections that are passes, and lie in no other such pass. If the base
---has no passes at all, their work was in its debug groups, and none is new.
---@param side "base"|"new"
---@param paths string[] that only this side has
---@return string[]
function PassPairing:outermost(side, paths)
  local described = self.passes[side]
  if not next(self.passes.base) then
    return {}
  end
  return tables.filter(paths, function(path)
    local parent = split(path)
    return described[path] and not (described[parent] and tables.find(paths, parent))
  end)
end

---A new pass may cut an old one in two, and the second half then looks new as well.
---@param added string[] passes
---@param common string[]
---@return string[] passes on both sides that draw to the target of an added one
function PassPairing:perhaps_split(added, common)
  local described, targets = self.passes.new, {}
  for _, path in ipairs(added) do
    targets[passes.target(described[path][1])] = true
  end
  return tables.filter(common, function(path)
    return described[path] and targets[passes.target(described[path][1])]
  end)
end

---@param path string
---@return string? words for the pass, and for how it differs from the base's
function PassPairing:words(path)
  local new = passes.of_section { passes = self.passes.new[path] }
  local base = passes.of_section { passes = self.passes.base[path] }
  if not (new and base) then
    return new or base
  end
  local was =
    { self.own_paths.base[path] ~= path and section_paths.short(self.own_paths.base[path]) or nil }
  was[#was + 1] = base ~= new and base or nil
  return was[1] and ("%s; was %s"):format(new, table.concat(was, ", ")) or new
end

---Says what each pass is. It follows verdict.describe.
---@param document ComparisonDocument
---@param cost fun(path: string): number the GPU time of an added pass, for a frame
function PassPairing:describe(document, cost)
  for _, section in ipairs(document.sections) do
    section.pass = self:words(section.path)
  end
  local added = tables.map(self:outermost("new", document.added), function(path)
    local uniforms = passes.uniforms(self.passes.new[path][1])
    local words = self:words(path) .. (uniforms ~= "" and "; uniforms " .. uniforms or "")
    return { path = path, gpu = cost(path), pass = words }
  end)
  table.sort(added, function(a, b)
    return a.gpu > b.gpu or (a.gpu == b.gpu and a.path < b.path)
  end)
  document.added_passes = added[1] and added
end

---A budget that names a pass by its number judges whatever has that number now.
---@param checks Check[] of the new side's run
---@return string[] doubts
function PassPairing:renumbered(checks)
  local now_at, doubts = {}, {}
  for shared, own in pairs(self.own_paths.base) do
    now_at[own] = shared
  end
  for _, check in ipairs(checks) do
    local now = check.by_number and now_at[check.path]
    if now and now ~= check.path then
      local fate = self.own_paths.new[now] and "is now " .. section_paths.short(now) or "is gone"
      local doubt = 'the budget on "%s" now judges other work: the pass that had this number %s; '
        .. "give it a name with `passes`"
      table.insert(doubts, doubt:format(section_paths.short(check.path), fate))
      now_at[check.path] = nil
    end
  end
  return doubts
end

return pass_pairing
