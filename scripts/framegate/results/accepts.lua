-- Which tests an --accept or a Framegate-Accept trailer names, and which of several applies.
-- analysis/compare/acceptance.lua reads them from what the user typed.

local filepath = require "framegate.util.filepath"
local text = require "framegate.util.text"

local accepts = {}

---@class Accept TEST[=CHANGE]
---@field test string a test's name, or FILE:NAME
---@field percent number? how much it may grow by; nil for any change
---@field source string "--accept", or "commit abc1234"
---@field typed string? all of it. A test may be named "scale=50%", and is then accepted in full

---@class Acceptance What a test is allowed, and by whom.
---@field percent number? nil for any change
---@field source string
---@field exceeded boolean? in a comparison: a check failed even so

---@class TestTitle
---@field file string
---@field name string

---A trailer cannot know which folder the command runs in, so the end of a file's path will do.
---@param given string
---@param file string
---@return boolean
local function names_file(given, file)
  local ending = "/" .. filepath.without_leading_dot(given):gsub("^/", "")
  local whole = filepath.join(os.getenv "PWD" or "/", filepath.without_leading_dot(file))
  return whole:sub(-#ending) == ending
end

---@param given string NAME or FILE:NAME
---@param test TestTitle
---@return boolean
function accepts.names(given, test)
  local name = text.valid(test.name)
  given = text.valid(given)
  if given == name then
    return true
  end
  local ending = ":" .. name
  return given:sub(-#ending) == ending and names_file(given:sub(1, -#ending - 1), test.file)
end

---@param accept Accept
---@param test TestTitle
---@return Acceptance? nil if it is for another test
function accepts.allowance(accept, test)
  if accept.typed and accepts.names(accept.typed, test) then
    return { source = accept.source }
  elseif accepts.names(accept.test, test) then
    return { source = accept.source, percent = accept.percent }
  end
end

---@param list Accept[]?
---@param test TestTitle
---@return Acceptance?
function accepts.widest(list, test)
  local widest ---@type Acceptance?
  for _, accept in ipairs(list or {}) do
    local found = accepts.allowance(accept, test)
    if found and (not widest or (found.percent or math.huge) > (widest.percent or math.huge)) then
      widest = found
    end
  end
  return widest
end

return accepts
