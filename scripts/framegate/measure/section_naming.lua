-- Puts each entry of a streamed frame into its section. A pass comes with a description, by which a
-- rule of `passes` may name it. Otherwise it keeps its number, or in a comparison, the number that it
-- had when it first turned up.

local pass_alignment = require "framegate.analysis.compare.pass_alignment"
local pass_rules = require "framegate.results.pass_rules"
local passes = require "framegate.results.passes"
local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"

local section_naming = {}

local ENTRY, ENTRY_BYTES = "I4I4I4", 12
local MOST_CACHED_BYTES = 1 << 20
local MOST_TARGETS = 12

---Reads a DESCRIPTION record (runtime/profiler/stream.h), and adds it to those of its source.
---@param descriptions table[]
---@param record string
function section_naming.add_description(descriptions, record)
  local fields = { format = {}, shader = {}, uniform = {} }
  for field in record:gmatch "[^%z]+" do
    local key, value = field:match "^(%a+)=(.*)"
    if type(fields[key]) == "table" then
      table.insert(fields[key], value)
    elseif key then
      fields[key] = value
    end
  end
  local function whole(value)
    return math.tointeger(tonumber(value or ""))
  end
  local width, height = whole(fields.width), whole(fields.height)
  local own = {
    kind = fields.kind == "dispatch" and "dispatch" or "pass",
    label = not fields.hash and fields.label or nil,
    size = width and height and { width, height },
    samples = whole(fields.samples),
    formats = fields.format,
    shaders = { fields.hash and { hash = fields.hash, label = fields.label } },
    uniforms = tables.map(fields.uniform, function(name)
      return (name:gsub("%[%d+%]", ""))
    end),
  }
  local parts = tables.filter_map(fields.shader, function(number)
    return descriptions[whole(number)]
  end)
  table.insert(parts, 1, own)
  table.insert(descriptions, passes.union(parts))
end

---@class NamedNode
---@field name string
---@field parent integer?
---@field children table<string, integer>
---@field slots PassSlot[]?
---@field entries table<Pass, integer>? how many of each were stored
---@field keys table<string, true>? of those entries, as `key_of` gives them

---@class NamedFrame
---@field paths integer[] for each entry
---@field passes { node: NamedNode, pass: Pass, key: string }[]
---@field root StreamedSection
---@field by_streamed_path table<string, NamedSection>?

---@class NamedSection
---@field path string as the user sees it
---@field pass Pass?

---@class SectionNaming
---@field nodes NamedNode[] by path number
---@field warnings string[]
---@field package tree native.StreamTree the sections as the sources name them
---@field package streamed { name: string }[] its nodes
---@field package rules PassRule[]
---@field package by_identity boolean?
---@field package cache table<table, table<string, NamedFrame>> by a source's descriptions, and shape
---@field package cached_bytes integer
local SectionNaming = {}
SectionNaming.__index = SectionNaming

---@param tree native.StreamTree
---@param rules PassRule[]?
---@param by_identity boolean? a pass stays in one section, whatever its number in each frame
---@return SectionNaming
function section_naming.new(tree, rules, by_identity)
  return setmetatable({
    nodes = { { name = "frame", children = {} } },
    warnings = {},
    tree = tree,
    streamed = {},
    rules = rules or {},
    by_identity = by_identity,
    cache = {},
    cached_bytes = 0,
  }, SectionNaming)
end

---@param self SectionNaming
---@param parent integer
---@param name string
---@return integer
local function child(self, parent, name)
  local children = self.nodes[parent].children
  if not children[name] then
    table.insert(self.nodes, { name = name, parent = parent, children = {} })
    children[name] = #self.nodes
  end
  return children[name]
end

---@param self SectionNaming
---@param pass Pass
---@return string?
local function name_by_rule(self, pass)
  local rule, rival = pass_rules.find(self.rules, pass)
  if rule and rival then
    local warning = 'passes "%s" and "%s" match the same pass, which counts in the first alone'
    warning = warning:format(rule.name, rival.name)
    self.warnings[tables.find(self.warnings, warning) or #self.warnings + 1] = warning
  end
  return rule and rule.name
end

---@param name string as the source has it
---@param pass Pass
---@return string
local function key_of(name, pass)
  return name .. " " .. passes.target(pass)
end

---@class StreamedSection All of a frame's entries into one section, as its source names it.
---@field name string
---@field pass Pass?
---@field children StreamedSection[]
---@field path integer?

---Names the children of sections that are one in the result.
---@param self SectionNaming
---@param parent integer
---@param children StreamedSection[]
---@param frame NamedFrame
local function name_children(self, parent, children, frame)
  local slot_of = {}
  local described = tables.filter(children, function(section)
    return section.pass
  end)
  if self.by_identity and described[1] then
    local node = self.nodes[parent]
    node.slots = node.slots or {}
    for at, slot in ipairs(pass_alignment.place(node.slots, described)) do
      slot_of[described[at]] = slot
    end
  end
  local order, inside = {}, {}
  for _, section in ipairs(children) do
    local name = self.rules[1]
      and name_by_rule(self, section.pass or pass_rules.of_group(section.name))
    section.path = child(self, parent, name or (slot_of[section] or section).name)
    if section.pass then
      local key = key_of(section.name, section.pass)
      table.insert(
        frame.passes,
        { node = self.nodes[section.path], pass = section.pass, key = key }
      )
    end
    if section.children[1] then
      order[#order + 1] = not inside[section.path] and section.path or nil
      inside[section.path] = inside[section.path] or {}
      tables.append(inside[section.path], section.children)
    end
  end
  for _, path in ipairs(order) do
    name_children(self, path, inside[path], frame)
  end
end

---@param self SectionNaming
---@param shape string
---@param descriptions Pass[]
---@return NamedFrame
local function name_anew(self, shape, descriptions)
  tables.append(self.streamed, self.tree:paths(#self.streamed + 1))
  local entries, by_path = { { children = {}, path = 1 } }, {}
  for at = 2, #shape // ENTRY_BYTES do
    local path, parent, description = ENTRY:unpack(shape, (at - 1) * ENTRY_BYTES + 1)
    if not by_path[path] then
      by_path[path] = { name = self.streamed[path].name, children = {} }
      table.insert(entries[parent].children, by_path[path])
    end
    entries[at] = by_path[path]
    -- A pass that spans a flush has several entries, and the last has all its shaders.
    entries[at].pass = descriptions[description] or entries[at].pass
  end
  local frame = { passes = {}, root = entries[1] }
  name_children(self, 1, entries[1].children, frame)
  frame.paths = tables.map(entries, function(entry)
    return entry.path
  end)
  return frame
end

---Most frames have the shape of an earlier one, and then cost next to nothing.
---@param shape string from the stream's reader
---@param descriptions Pass[] of its source
---@return NamedFrame
function SectionNaming:name(shape, descriptions)
  if self.cached_bytes > MOST_CACHED_BYTES + 4 * #shape then
    self.cache, self.cached_bytes = {}, 0
  end
  self.cache[descriptions] = self.cache[descriptions] or {}
  local known = self.cache[descriptions]
  if not known[shape] then
    known[shape] = name_anew(self, shape, descriptions)
    self.cached_bytes = self.cached_bytes + #shape
  end
  return known[shape]
end

---A frame's sections by the paths that its source has for them, such as "frame/pass 2".
---@param frame NamedFrame
---@return table<string, NamedSection>
function SectionNaming:sections_of(frame)
  local found = frame.by_streamed_path or {}
  local function add(section, streamed, path)
    found[streamed] = { path = path, pass = section.pass }
    for _, inner in ipairs(section.children) do
      local name = section_paths.escape(self.nodes[inner.path].name)
      add(inner, streamed .. "/" .. section_paths.escape(inner.name), path .. "/" .. name)
    end
  end
  if not frame.by_streamed_path then
    add(frame.root, "frame", "frame")
    frame.by_streamed_path = found
  end
  return found
end

---Notes the passes of a frame that is stored.
---@param frame NamedFrame
function section_naming.count(frame)
  for _, entry in ipairs(frame.passes) do
    local node = entry.node
    node.entries, node.keys = node.entries or {}, node.keys or {}
    node.keys[entry.key] = true
    node.entries[entry.pass] = (node.entries[entry.pass] or 0) + 1
  end
end

---@param entries table<Pass, integer>
---@return Pass[] passes one for each target, the most frequent first
local function by_target(entries)
  local lists, counts = {}, {}
  for pass, count in pairs(entries) do
    local target = passes.target(pass)
    lists[target], counts[target] = lists[target] or {}, (counts[target] or 0) + count
    table.insert(lists[target], pass)
  end
  local targets = tables.keys(lists)
  table.sort(targets, function(a, b)
    return counts[a] > counts[b] or (counts[a] == counts[b] and a < b)
  end)
  return tables.map(table.move(targets, 1, MOST_TARGETS, 1, {}), function(target)
    return passes.union(lists[target])
  end)
end

---Gives a run's sections their descriptions, and the run its rules.
---@param data RunData made of `nodes`
function SectionNaming:describe(data)
  data.pass_rules = self.rules
  for _, section in ipairs(data.sections) do
    local entries = self.nodes[section.id].entries
    section.passes = entries and by_target(entries)
  end
end

---Whether any stored frame had a pass.
---@return boolean
function SectionNaming:has_passes()
  return tables.first(self.nodes, function(node)
    return node.entries
  end) ~= nil
end

---Gives each section the picture of its last pass.
---@param data RunData
---@param pictures table<string, SentPicture> by names such as "pass 3 #17", with a description's number
---@param descriptions Pass[]
function SectionNaming:add_pictures(data, pictures, descriptions)
  local found = {}
  for name, picture in pairs(pictures) do
    local streamed, number, description = name:match "^(pass (%d+)) #(%d+)$"
    local pass = descriptions[tonumber(description or "")]
    if pass and picture.rgb then
      table.insert(
        found,
        { key = key_of(streamed, pass), number = tonumber(number), picture = picture }
      )
    end
  end
  table.sort(found, function(a, b)
    return a.number < b.number
  end)
  for _, section in ipairs(data.sections) do
    local keys = self.nodes[section.id].keys or {}
    for _, entry in ipairs(section.passes and found or {}) do
      if keys[entry.key] and entry.key:find(passes.target(section.passes[1]), 1, true) then
        section.picture = entry.picture
      end
    end
  end
end

return section_naming
