-- Matches calls against the patterns of rules and groups, for the scripts that generate hooks and
-- wrappers. A pattern is Lua's, for a whole name.

local call_patterns = {}

local used = {} ---@type table<string, true> the patterns that have matched a call

---@param name string
---@param vendors string[] suffixes
---@return string
function call_patterns.without_vendor(name, vendors)
  for _, suffix in ipairs(vendors) do
    if name:sub(-#suffix) == suffix then
      return name:sub(1, -#suffix - 1)
    end
  end
  return name
end

---@param name string
---@param patterns string[]
---@return boolean
function call_patterns.match(name, patterns)
  for _, pattern in ipairs(patterns) do
    if name:match("^" .. pattern .. "$") then
      used[pattern] = true
      return true
    end
  end
  return false
end

---Once all calls have been matched. A misspelled pattern would leave a call uncounted.
---@param patterns string[]
function call_patterns.assert_used(patterns)
  for _, pattern in ipairs(patterns) do
    assert(used[pattern], pattern .. " matches no call")
  end
end

---@param groups string their names, with spaces between
---@return string bits as C, with one for each group's counter
function call_patterns.counter_bits(groups)
  return "0" .. groups:upper():gsub("%s*(%S+)", " | 1U << FG_COUNTER_%1")
end

return call_patterns
