-- Writes the Vulkan layer's hooks, their table, and the table of a device's calls.
-- Usage: lua generate.lua vk.xml vulkan_core.h OUTPUT.c OUTPUT.h

local call_patterns = require "counters.call_patterns"
local definitions = require "inject.vulkan.calls"
local lom = require "lxp.lom"
local prototypes = require "counters.prototypes"

local registry_file, core_header, c_file, h_file = ...

---@param node table
---@param tag string
---@return table[]
local function children(node, tag)
  local found = {}
  for _, child in ipairs(node) do
    -- Later registries also describe Vulkan SC.
    if child.tag == tag and child.attr.api ~= "vulkansc" then
      found[#found + 1] = child
    end
  end
  return found
end

---@return table<string, boolean> is_action by name
local function read_actions()
  local file <close> = assert(io.open(registry_file))
  local registry = assert(lom.parse(file:read "a"))
  local is_action = {}
  for _, command in ipairs(children(children(registry, "commands")[1], "command")) do
    if command.attr.alias then
      is_action[command.attr.name] = is_action[command.attr.alias]
    else
      local name = children(children(command, "proto")[1], "name")[1][1]
      is_action[name] = (command.attr.tasks or ""):find "action" ~= nil
    end
  end
  return is_action
end

local is_action = read_actions()

---@param call Prototype
---@return VulkanRule? rule nil if it needs no hook
local function rule_of(call)
  local rule = definitions.find(call.name)
  if rule then
    return (rule.work or rule.groups or rule.before or rule.after) and rule or nil
  end
  return is_action[call.name] and { calls = {}, work = "COPY" } or nil
end

---@param call Prototype
---@return boolean
local function is_recorded(call)
  return call.parameters:find "^VkCommandBuffer " ~= nil
end

---@param call Prototype
---@param rule VulkanRule
---@return string
local function hook(call, rule)
  local lines, number = {}, "FG_VK_" .. call.name
  local function add(line, ...)
    lines[#lines + 1] = "  " .. line:format(...)
  end
  local records, arguments = is_recorded(call), prototypes.arguments(call)
  if records then
    add "fg_vk_commands *commands = fg_vk_commands_of(commandBuffer);"
  else
    add("fg_vk_device *device_state = fg_vk_device_of(%s);", arguments[1])
  end
  if rule.form then
    add("if (!commands->diagnosis.is_on) fg_vk_before_work(commands, FG_VK_%s);", rule.work)
    add("else if (!fg_vk_begin_draw(commands, FG_VK_OF_%s)) return;", rule.form)
  elseif rule.work then
    add("fg_vk_before_work(commands, FG_VK_%s);", rule.work)
  end
  add("%s", rule.before or "")
  if rule.groups then
    add "uint64_t began = fg_vk_now();"
  end
  local returns = call.result ~= "void"
  add(
    "%s%s->next.%s(%s);",
    returns and call.result .. " result = " or "",
    records and "commands->device" or "device_state",
    call.name,
    table.concat(arguments, ", ")
  )
  if rule.groups and records then
    add("fg_vk_add_time(commands, %s, began);", number)
  elseif rule.groups then
    add("fg_vk_report_call(%s, began);", number)
  end
  if rule.waits then
    add "if (result == VK_SUCCESS) fg_vk_after_wait(device_state);"
  end
  if rule.after then
    add(returns and "if (result >= VK_SUCCESS) %s" or "%s", rule.after)
  end
  if rule.form then
    add("if (commands->diagnosis.is_on) fg_vk_end_draw(commands, FG_VK_OF_%s);", rule.form)
  end
  if returns then
    add "return result;"
  end
  return ("static %s VKAPI_CALL fg_%s(%s) {\n%s\n}\n\n"):format(
    call.result,
    call.name,
    call.parameters,
    table.concat(lines, "\n")
  )
end

local calls = prototypes.sorted(prototypes.read_vulkan(core_header))
local hooks, rows, members, own, timed, untimed = {}, {}, {}, {}, {}, {}
for _, call in ipairs(calls) do
  local own_groups = definitions.own[call.name]
  local rule = not own_groups and rule_of(call) or nil
  local groups = own_groups or rule and rule.groups or ""
  if own_groups then
    local declaration = "%s VKAPI_CALL fg_%s(%s);\n"
    own[#own + 1] = declaration:format(call.result, call.name, call.parameters)
  elseif rule then
    hooks[#hooks + 1] = hook(call, rule)
  end
  members[#members + 1] = ("  PFN_%s %s;\n"):format(call.name, call.name)
  local is_tallied = groups ~= "" and is_recorded(call)
  table.insert(is_tallied and timed or untimed, ("  FG_VK_%s,\n"):format(call.name))
  rows[#rows + 1] = ('  [FG_VK_%s] = {"%s", %s, offsetof(fg_vk_calls, %s), %s, %s},\n'):format(
    call.name,
    call.name,
    (own_groups or rule) and "(PFN_vkVoidFunction)fg_" .. call.name or "NULL",
    call.name,
    call_patterns.counter_bits(groups),
    rule and rule.diagnosis or false
  )
end
for _, rule in ipairs(definitions.rules) do
  call_patterns.assert_used(rule.calls)
end

local header <close> = assert(io.open(h_file, "w"))
header:write "// Generated from vk.xml and calls.lua.\n#pragma once\n\n"
header:write "#define VK_NO_PROTOTYPES\n#include <vulkan/vulkan_core.h>\n\n"
header:write "// The commands whose time is taken come first.\nenum {\n"
header:write(table.concat(timed), table.concat(untimed), "  FG_VK_CALL_COUNT,\n")
header:write(("  FG_VK_TIMED_COMMANDS = %d,\n};\n\n"):format(#timed))
header:write("typedef struct fg_vk_calls {\n", table.concat(members), "} fg_vk_calls;\n\n")
header:write(table.concat(own))

local source <close> = assert(io.open(c_file, "w"))
source:write "// Generated from vk.xml and calls.lua.\n"
for _, name in ipairs {
  "alterations",
  "frames",
  "objects",
  "pipelines",
  "queue",
  "recording",
  "swapchain",
  "targets",
  "timelines",
  "variants",
} do
  source:write(('#include "inject/vulkan/%s.h"\n'):format(name))
end
source:write("\n", table.concat(hooks))
source:write(
  "const fg_vk_call fg_vk_call_table[FG_VK_CALL_COUNT] = {\n",
  table.concat(rows),
  "};\n"
)
