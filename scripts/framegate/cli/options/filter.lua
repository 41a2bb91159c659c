-- --filter, which chooses tests by name, whether they are to be run or were recorded.

local filter_option = {}

---@param parser any
function filter_option.add(parser)
  parser
    :option("--filter", "Only tests with this in their name, in any letter case.")
    :argname("TEXT")
    :count "*"
end

return filter_option
