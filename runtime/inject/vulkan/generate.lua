-- Writes the Vulkan layer's hooks, their table, and the table of a device's calls.
-- Usage: lua generate.lua calls.lua vk.xml vulkan_core.h OUTPUT.c OUTPUT.h

local lom = require "lxp.lom"

local calls_file, registry_file, core_header, c_file, h_file = ...
local definitions = dofile(calls_file)

---@param path string
---@return string
local function read(path)
  local file <close> = assert(io.open(path))
  return file:read "a"
end

---@param node table|string
---@return string
local function text_of(node)
  if type(node) == "string" then
    return node
  end
  local parts = {}
  for at, child in ipairs(node) do
    parts[at] = text_of(child)
  end
  return table.concat(parts)
end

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

---@class VulkanCall
---@field name string
---@field result string
---@field parameters string[] declarations
---@field arguments string[]
---@field first_type string
---@field is_action boolean

---@param command table
---@return VulkanCall
local function describe(command)
  local proto, parameters = children(command, "proto")[1], children(command, "param")
  local call = {
    name = text_of(children(proto, "name")[1]),
    result = text_of(children(proto, "type")[1]),
    first_type = text_of(children(parameters[1], "type")[1]),
    is_action = (command.attr.tasks or ""):find "action" ~= nil,
    parameters = {},
    arguments = {},
  }
  for at, parameter in ipairs(parameters) do
    call.parameters[at] = text_of(parameter)
    call.arguments[at] = text_of(children(parameter, "name")[1])
  end
  return call
end

local ON_A_DEVICE = { VkDevice = true, VkQueue = true, VkCommandBuffer = true }

---Those of a device that the core header declares, sorted by name.
---@return VulkanCall[]
local function read_calls()
  local declared, by_name, calls = {}, {}, {}
  for name in read(core_header):gmatch "%*PFN_(vk%w+)%)" do
    declared[name] = true
  end
  local registry = assert(lom.parse(read(registry_file)))
  for _, command in ipairs(children(children(registry, "commands")[1], "command")) do
    local call
    if command.attr.alias then
      call = setmetatable({ name = command.attr.name }, { __index = by_name[command.attr.alias] })
    else
      call = describe(command)
    end
    by_name[call.name] = call
    if declared[call.name] and ON_A_DEVICE[call.first_type] then
      calls[#calls + 1] = call
    end
  end
  table.sort(calls, function(a, b)
    return a.name < b.name
  end)
  return calls
end

local used = {} -- the patterns that have matched a call

---@param call VulkanCall
---@return VulkanRule? rule nil if it needs no hook
local function rule_of(call)
  local rule, pattern = definitions.find(call.name)
  if rule then
    used[pattern] = true
    return (rule.work or rule.groups or rule.before or rule.after) and rule or nil
  end
  return call.is_action and { calls = {}, work = "COPY" } or nil
end

---@param call VulkanCall
---@param rule VulkanRule
---@return string
local function hook(call, rule)
  local lines, number = {}, "FG_VK_" .. call.name
  local function add(line, ...)
    lines[#lines + 1] = "  " .. line:format(...)
  end
  local records = call.first_type == "VkCommandBuffer"
  if records then
    add "fg_vk_commands *commands = fg_vk_commands_of(commandBuffer);"
  else
    add("fg_vk_device *device_state = fg_vk_device_of(%s);", call.arguments[1])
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
    table.concat(call.arguments, ", ")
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
    table.concat(call.parameters, ", "),
    table.concat(lines, "\n")
  )
end

local calls = read_calls()
local hooks, rows, members, own, timed, untimed = {}, {}, {}, {}, {}, {}
for _, call in ipairs(calls) do
  local own_groups = definitions.own[call.name]
  local rule = not own_groups and rule_of(call) or nil
  local groups = own_groups or rule and rule.groups or ""
  if own_groups then
    local declaration = "%s VKAPI_CALL fg_%s(%s);\n"
    own[#own + 1] = declaration:format(call.result, call.name, table.concat(call.parameters, ", "))
  elseif rule then
    hooks[#hooks + 1] = hook(call, rule)
  end
  members[#members + 1] = ("  PFN_%s %s;\n"):format(call.name, call.name)
  local is_tallied = groups ~= "" and call.first_type == "VkCommandBuffer"
  table.insert(is_tallied and timed or untimed, ("  FG_VK_%s,\n"):format(call.name))
  rows[#rows + 1] = ('  [FG_VK_%s] = {"%s", %s, offsetof(fg_vk_calls, %s), 0%s, %s},\n'):format(
    call.name,
    call.name,
    (own_groups or rule) and "(PFN_vkVoidFunction)fg_" .. call.name or "NULL",
    call.name,
    (groups:upper():gsub("%s*(%S+)", " | 1U << FG_COUNTER_%1")),
    rule and rule.diagnosis or false
  )
end
for _, rule in ipairs(definitions.rules) do
  for _, pattern in ipairs(rule.calls) do
    assert(used[pattern], pattern .. " matches no call")
  end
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
