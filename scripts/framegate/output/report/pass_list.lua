-- A run's passes as a table, and a `passes` table that would name them.

local columns = require "framegate.util.columns"
local pass_rules = require "framegate.results.pass_rules"
local passes = require "framegate.results.passes"
local section_paths = require "framegate.results.section_paths"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"
local wording = require "framegate.results.wording"

local pass_list = {}

pass_list.HEADINGS = { "pass", "draws to", "shaders", "uniforms" }

---@param section SectionDocument
---@return string[][] rows one for each of its targets, and none if it is no pass
function pass_list.rows(section)
  return tables.map(section.passes or {}, function(pass, number)
    local name = number == 1 and text.line(section_paths.short(section.path)) or ""
    return { name, passes.target(pass), passes.shaders(pass), passes.uniforms(pass) }
  end)
end

---@param run RunDocument
---@return string[] lines
function pass_list.table(run)
  local rows = { pass_list.HEADINGS }
  for _, section in ipairs(run.sections) do
    for _, row in ipairs(pass_list.rows(section)) do
      table.insert(rows, { "  " .. row[1], table.unpack(row, 2) })
    end
  end
  return rows[2] and columns.align(rows, "llll") or {}
end

---The rules that match a pass, those that are likeliest to outlast a change first.
---@param pass Pass
---@return PassRule[]
local function candidates(pass)
  local format, rules = pass.formats[1], {}
  local label = pass.label or (#pass.shaders == 1 and pass.shaders[1].label)
  if label then
    rules[1] = { name = label, label = label }
  end
  local function add_uniforms(more)
    for _, uniform in ipairs(pass.uniforms) do
      table.insert(rules, tables.merge(more, { name = uniform, uniform = uniform }))
    end
  end
  local name = format and format:gsub("^depth.*", "depth")
  if name == "depth" or name == "window" then
    table.insert(rules, { name = name, format = name })
  end
  add_uniforms {}
  if format and pass.size then
    add_uniforms { format = name }
    table.insert(rules, { name = name, size = pass.size, format = name })
    add_uniforms { size = pass.size, format = name }
  end
  return rules
end

---@class ListedPass
---@field name string
---@field pass Pass

---@param few string[]
---@param many string[]
---@return boolean
local function is_within(few, many)
  return few[1] ~= nil
    and #tables.filter(few, function(name)
      return tables.find(many, name)
    end) == #few
end

---Whether two passes look like steps of one effect, such as the levels of a blur.
---@param a Pass
---@param b Pass
---@return boolean
local function is_same_work(a, b)
  if a.label ~= b.label or a.formats[1] ~= b.formats[1] then
    return false
  end
  return passes.shaders(a) == passes.shaders(b)
    or is_within(a.uniforms, b.uniforms)
    or is_within(b.uniforms, a.uniforms)
end

---@param run RunDocument
---@return ListedPass[]
local function list_passes(run)
  local listed = {}
  for _, section in ipairs(run.sections) do
    for _, pass in ipairs(section.passes or {}) do
      table.insert(listed, { name = section.name, pass = pass })
    end
  end
  return listed
end

---The rule that takes the least other work, and of those, the most of this pass's effect. None may
---take a pass that has a rule.
---@param wanted ListedPass
---@param all ListedPass[]
---@param ruled table<ListedPass, true>
---@return PassRule?
---@return ListedPass[] matched
local function choose_rule(wanted, all, ruled)
  local best, best_matched, fewest = nil, {}, math.huge
  for _, rule in ipairs(candidates(wanted.pass)) do
    local strangers = 0
    local matched = tables.filter(all, function(other)
      return pass_rules.matches(rule, other.pass)
    end)
    for _, other in ipairs(matched) do
      if ruled[other] then
        strangers = math.huge
      elseif not is_same_work(other.pass, wanted.pass) then
        strangers = strangers + 1
      end
    end
    if strangers < fewest or (best and strangers == fewest and #matched > #best_matched) then
      best, best_matched, fewest = rule, matched, strangers
    end
  end
  return best, best_matched
end

---@param run RunDocument
---@return string[] lines of Lua, for fg.program
function pass_list.to_paste(run)
  local all, ruled, uses, lines = list_passes(run), {}, {}, {}
  for _, listed in ipairs(all) do
    local rule, matched = nil, {}
    if not ruled[listed] and passes.is_numbered(listed.name) then
      rule, matched = choose_rule(listed, all, ruled)
    end
    if rule then
      uses[rule.name] = (uses[rule.name] or 0) + 1
      local name = uses[rule.name] > 1 and rule.name .. " " .. uses[rule.name] or rule.name
      local names = tables.map(matched, function(other)
        ruled[other] = true
        return text.line(other.name)
      end)
      local line = "  [%s] = %s, -- %s"
      table.insert(
        lines,
        line:format(text.lua_string(name), pass_rules.spell(rule), wording.list(names))
      )
    end
  end
  if lines[1] then
    table.insert(lines, 1, "-- For fg.program: names that outlast a change of the passes' numbers.")
    table.insert(lines, 2, "passes = {")
    table.insert(lines, "},")
  end
  return lines
end

return pass_list
