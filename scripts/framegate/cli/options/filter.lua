-- --filter, which chooses tests by name, whether they are to be run or were recorded.

local filter_option = {}

---@param parser any
function filter_option.add(parser)
  parser
    :option("--filter", "Only tests with this in their name, in any letter case.")
    :argname("TEXT")
    :count "*"
end

---The same, with the options that only tests that are to be run can be chosen by.
---@param parser any
function filter_option.add_with_tags(parser)
  filter_option.add(parser)
  parser:option("--tag", "Only tests with this tag."):argname("TAG"):count "*"
  parser:option("--test", "Only the test of exactly this name."):argname("NAME"):count "*"
end

---@param arguments table of a command that also has --fail-on-skip and --strict
---@param roots string[]
---@return Selection
function filter_option.selection(arguments, roots)
  return {
    filters = arguments.filter,
    tags = arguments.tag,
    names = arguments.test,
    roots = roots,
    shard = arguments.shard,
    fail_on_skip = arguments.fail_on_skip or arguments.strict,
    strict = arguments.strict,
  }
end

return filter_option
