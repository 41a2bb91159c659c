-- The `passes` table of fg.program: rules that name a program's passes by what they are.

local errors = require "framegate.util.errors"
local options = require "framegate.util.options"
local passes = require "framegate.results.passes"
local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local pass_rules = {}

local MOST_NEAR_MISSES, MOST_LISTED = 3, 12

---@class PassRule
---@field name string
---@field label string? in which * matches any text
---@field size integer[]?
---@field format string?
---@field uniform string?

---@type Rule
local NAME = {
  expects = "a string of 1 to 255 bytes, on one line",
  accepts = function(value)
    return type(value) == "string" and #value <= 255 and value:find "^[^\n%z]+$"
  end,
}

local KEYS = {
  label = NAME,
  size = options.array("{ width, height }", options.integer(1, 1 << 16), 2),
  format = options.name,
  uniform = options.name,
}

---@param given table?
---@return PassRule[] rules in the order of their names
function pass_rules.read(given)
  return tables.map(tables.keys(given or {}), function(name)
    options.check_value("fg.program", "each key of passes", name, NAME)
    local call, rule = ('fg.program: passes "%s"'):format(name), (given or {})[name]
    options.check_value(call, "the rule", rule, options.filled_table)
    if passes.is_numbered(name) then
      errors.raise("%s: that name is for a pass that no rule matches", call)
    end
    return tables.merge(options.check(call, rule, KEYS), { name = name })
  end)
end

---@param pattern string
---@param label string?
---@return boolean
local function matches_label(pattern, label)
  local pieces = {}
  for piece in (pattern .. "*"):gmatch "([^*]*)%*" do
    table.insert(pieces, piece)
  end
  if not (label and pieces[2]) then
    return label == pattern
  end
  local at, last = #pieces[1], pieces[#pieces]
  for number = 2, #pieces - 1 do
    at = select(2, label:find(pieces[number], at + 1, true)) or #label + 1
  end
  return label:sub(1, #pieces[1]) == pieces[1]
    and at <= #label - #last
    and label:sub(#label - #last + 1) == last
end

---@type table<string, fun(wanted: any, pass: Pass): boolean>
local TESTS = {}

function TESTS.label(wanted, pass)
  local shader = tables.first(pass.shaders, function(shader)
    return matches_label(wanted, shader.label)
  end)
  return shader ~= nil or matches_label(wanted, pass.label)
end

function TESTS.size(wanted, pass)
  return pass.size ~= nil and pass.size[1] == wanted[1] and pass.size[2] == wanted[2]
end

-- Most colour passes have a depth buffer too, so that counts only where it is all there is.
function TESTS.format(wanted, pass)
  if wanted:find "^depth" then
    local first = pass.formats[1] or ""
    return first == wanted or (wanted == "depth" and first:find "^depth" ~= nil)
  end
  return tables.find(pass.formats, wanted) ~= nil
end

function TESTS.uniform(wanted, pass)
  for _, name in ipairs(pass.uniforms) do
    if name == wanted or name:sub(-#wanted - 1) == "." .. wanted then
      return true
    end
  end
  return false
end

---@param rule PassRule
---@param pass Pass
---@return integer held how many of the rule's conditions the pass meets
---@return integer failed
local function score(rule, pass)
  local held, failed = 0, 0
  for key, test in pairs(TESTS) do
    if rule[key] and test(rule[key], pass) then
      held = held + 1
    elseif rule[key] then
      failed = failed + 1
    end
  end
  return held, failed
end

---@param rule PassRule
---@param pass Pass
---@return boolean
function pass_rules.matches(rule, pass)
  return select(2, score(rule, pass)) == 0
end

---Of the rules that match, the one with the most conditions.
---@param rules PassRule[]
---@param pass Pass
---@return PassRule?
---@return PassRule? rival that has as many
function pass_rules.find(rules, pass)
  local most, best, rival = 0, nil, nil
  for _, rule in ipairs(rules) do
    local held, failed = score(rule, pass)
    if failed == 0 and held > most then
      most, best, rival = held, rule, nil
    elseif failed == 0 and held == most then
      rival = rule
    end
  end
  return best, rival
end

---A debug group has only its name to go by.
---@param name string
---@return Pass
function pass_rules.of_group(name)
  return { kind = "pass", label = name, formats = {}, shaders = {}, uniforms = {} }
end

---What the program must know, as runtime/profiler/stream.h and inject/settings.h have it.
---@param rules PassRule[]
---@return table<string, string>
function pass_rules.variables(rules)
  local patterns, variables = {}, {}
  for _, rule in ipairs(rules) do
    if rule.size or rule.format or rule.uniform then
      variables.FRAMEGATE_PASSES = "1"
    elseif rule.label:find "*" then
      table.insert(patterns, rule.label)
    end
  end
  variables.FRAMEGATE_MERGE = patterns[1] and table.concat(patterns, "\n")
  return variables
end

---@param rule PassRule
---@return string source such as { size = { 512, 512 }, format = "depth" }
function pass_rules.spell(rule)
  local fields = tables.filter_map({ "label", "uniform", "size", "format" }, function(key)
    if key == "size" then
      return rule.size and ("size = { %d, %d }"):format(rule.size[1], rule.size[2])
    end
    return rule[key] and ("%s = %s"):format(key, text.lua_string(rule[key]))
  end)
  return "{ " .. table.concat(fields, ", ") .. " }"
end

---Why a rule has named nothing, with what comes closest.
---@param rule PassRule
---@param sections Section[] of the run
---@return string
function pass_rules.explain_no_match(rule, sections)
  local near, all, met, known = {}, {}, {}, { uniform = {}, label = {}, format = {} }
  for _, section in ipairs(sections) do
    local words = passes.of_section(section)
    all[#all + 1] = words and ("%s (%s)"):format(text.line(section.name), words)
    for _, pass in ipairs(section.passes or { pass_rules.of_group(section.name) }) do
      if score(rule, pass) > 0 and #near < MOST_NEAR_MISSES then
        table.insert(near, ("%s (%s)"):format(text.line(section.name), passes.words(pass)))
      end
      for key, test in pairs(TESTS) do
        met[key] = met[key] or (rule[key] and test(rule[key], pass))
      end
      tables.append(known.uniform, pass.uniforms)
      tables.append(known.format, pass.formats)
      table.insert(known.label, pass.label)
    end
  end
  local message = ('passes "%s" = %s names no pass'):format(rule.name, pass_rules.spell(rule))
  local hint = near[1] and "; the nearest: " .. table.concat(near, "; ") or ""
  for _, key in ipairs(tables.keys(known)) do
    local closest = suggest.closest(rule[key], known[key])
    if closest and not met[key] then
      hint = ('; did you mean the %s "%s"?'):format(key, text.line(closest))
      break
    end
  end
  local lines =
    { message .. hint, "the rule is wrong, or the program has stopped drawing that pass" }
  lines[2] = lines[2] .. (all[1] and "; it draws:" or "; it has no passes")
  for at = 1, math.min(#all, MOST_LISTED) do
    table.insert(lines, "  " .. all[at])
  end
  if #all > MOST_LISTED then
    table.insert(
      lines,
      ("  and %d more, which `framegate profile` lists"):format(#all - MOST_LISTED)
    )
  end
  return table.concat(lines, "\n")
end

---@param message string of a script error
---@return string? name of the rule, if the message is one of `explain_no_match`
function pass_rules.unmatched_in(message)
  return message:match '^passes "([^\n]-)" = {[^\n]*} names no pass'
end

return pass_rules
