-- Writes the preloaded library's hooks, their table and their numbers.
-- Usage: lua generate.lua ALL.h CORE.h OUTPUT.c OUTPUT.h [MORE...]
--
-- Each further file, NAME_calls.lua, gives `rules` as calls.lua does, and the `headers` that they need.
-- With `only_with_filter`, its rules cost nothing in a run without draws or experiments.

local call_patterns = require "counters.call_patterns"
local definitions = require "inject.calls"
local groups = require("counters.groups").groups
local prototypes = require "counters.prototypes"

local all_header, core_header, c_file, h_file = ...

local headers = { "inject/frames.h", "inject/tracking.h" }
for _, file in ipairs { select(5, ...) } do
  local more = dofile(file)
  for _, rule in ipairs(more.rules) do
    rule.only_with_filter = more.only_with_filter
  end
  table.move(more.rules, 1, #more.rules, #definitions.rules + 1, definitions.rules)
  table.move(more.headers, 1, #more.headers, #headers + 1, headers)
end

---@param name string
---@param patterns string[]
---@return boolean
local function matches(name, patterns)
  local stem = call_patterns.without_vendor(name, definitions.SUFFIXES)
  stem = stem:gsub("SwapBuffersWithDamage", "SwapBuffers")
  -- Other vendors' calls end in capitals too, and mean other things.
  return not stem:find "%u%u$" and call_patterns.match(stem, patterns)
end

---@param first Code?
---@param second Code?
---@return Code?
local function join(first, second)
  if not (first and second) then
    return first or second
  end
  return function(...)
    local function spell(code, ...)
      return type(code) == "function" and code(...) or code
    end
    return spell(first, ...) .. "\n  " .. spell(second, ...)
  end
end

---All the rules that match, as one.
---@param name string
---@return CallRule?
local function rule_of(name)
  local all
  for _, rule in ipairs(definitions.rules) do
    if matches(name, rule.calls) then
      all = all or { calls = { name }, only_with_filter = true }
      all.only_with_filter = all.only_with_filter and rule.only_with_filter
      all.before, all.after = join(all.before, rule.before), join(all.after, rule.after)
      all.group, all.filter = all.group or rule.group, rule.filter or all.filter
    end
  end
  return all
end

---@param name string
---@param rule CallRule?
---@return string bits as C
local function bits_of(name, rule)
  local names = rule and rule.group or ""
  for _, group in ipairs(groups) do
    for _, patterns in ipairs(group.calls) do
      if matches(name, patterns) then
        names = names .. " " .. group.name
      end
    end
  end
  return call_patterns.counter_bits(names)
end

local HOOK = [[
FG_EXPORT $result $name($parameters) {
  $result (*real_)($parameters) = ($result(*)($parameters))FG_REAL_AT($number);
  fg_context *context = $wanted ? fg_hook_enter() : NULL;
  if (!context) {
    $pass
  }
  $before
  $filter
  uint64_t began_ = fg_hook_start($number);
  $guard$keepreal_($arguments);
  fg_hook_stop(context, $number, began_);
  $after
  $unfilter
  fg_hook_leave(context);$give
}
]]

local FILTER = [[
fg_filter_verdict verdict_ = context->filter ? fg_filter_before(context, FG_CALL_%s, %s) : FG_FILTER_CALL;
  if (verdict_ == FG_FILTER_EXTRA_CALL) {
    real_(%s);
    fg_filter_after_extra(context);
  }]]

---@param call Prototype
---@param number integer
---@param rule CallRule?
---@return string
local function hook(call, number, rule)
  local has = {}
  for declaration in call.parameters:gmatch "[^,]+" do
    has[declaration:match "([%w_]+)%s*$"] = declaration
  end
  local function code(part)
    if type(part) == "function" then
      return part(has, call.name)
    end
    return part or ""
  end
  local returns = call.result ~= "void"
  local listed = table.concat(prototypes.arguments(call), ", ")
  local condition = ("fg_hooks[%d].groups"):format(number)
  if rule and rule.only_with_filter then
    condition = ("(%s || fg_hooks[%d].tracks)"):format(condition, number)
  elseif rule then
    condition = "true"
  end
  local filter = rule and rule.filter
  local is_filtered = filter and filter ~= "END"
  local mode = has.mode and not has.mode:find "*" and "mode" or "0"
  local fields = {
    filter = is_filtered and FILTER:format(filter, mode, listed) or "",
    guard = is_filtered and "if (verdict_ != FG_FILTER_DROP) " or "",
    unfilter = filter and "if (context->filter) fg_filter_after(context);" or "",
    name = call.name,
    result = call.result,
    parameters = call.parameters,
    number = number,
    arguments = listed,
    wanted = condition,
    pass = (returns and "return real_(%s);" or "real_(%s);\n    return;"):format(listed),
    before = code(rule and rule.before),
    after = code(rule and rule.after),
    keepreal = returns and call.result .. " result = real" or "real",
    give = returns and "\n  return result;" or "",
  }
  return (HOOK:gsub("%$(%a+)", fields))
end

-- Every call of the core profile has a hook, since a script may put it in a group of its own.
local chosen, core, own = {}, {}, {}
for _, call in ipairs(prototypes.read(core_header)) do
  core[call.name] = true
end
for _, name in ipairs(definitions.own) do
  own[name] = true
  chosen[#chosen + 1] = { name = name }
end
for _, call in ipairs(prototypes.read(all_header)) do
  local wanted = rule_of(call.name) or core[call.name] or bits_of(call.name) ~= "0"
  if wanted and not own[call.name] then
    chosen[#chosen + 1] = call
  end
end
for _, rule in ipairs(definitions.rules) do
  call_patterns.assert_used(rule.calls)
end

local source <close> = assert(io.open(c_file, "w"))
local header <close> = assert(io.open(h_file, "w"))
source:write "// Generated from calls.lua.\n"
for _, name in ipairs(headers) do
  source:write(('#include "%s"\n'):format(name))
end
header:write "// Generated from calls.lua.\n#pragma once\n\nenum {\n"
local rows = {}
for position, call in ipairs(prototypes.sorted(chosen)) do
  local rule
  if own[call.name] then
    source:write(("FG_EXPORT void %s(void);\n"):format(call.name))
    header:write(("  FG_HOOK_%s = %d,\n"):format(call.name, position - 1))
  else
    rule = rule_of(call.name)
    source:write(hook(call, position - 1, rule))
  end
  rows[position] = ('  {.name = "%s", .function = (fg_proc)%s, .groups = %s, .tracks = %s, .has_rule = %s},\n'):format(
    call.name,
    call.name,
    bits_of(call.name, rule),
    tostring(own[call.name] or (rule ~= nil and not rule.only_with_filter)),
    tostring(rule ~= nil)
  )
end
source:write("\nfg_hook fg_hooks[FG_HOOK_COUNT] = {\n", table.concat(rows), "};\n")
header:write(("  FG_HOOK_COUNT = %d,\n};\n"):format(#chosen))
