-- The words for a value that was not expected.

local suggest = {}

local LONGEST_COMPARED = 300

---Edits between two words, where swapping two neighbours counts as one.
---@param a string
---@param b string
---@return integer
local function distance(a, b)
  local before, above = {}, {}
  for j = 0, #b do
    above[j] = j
  end
  for i = 1, #a do
    local row = { [0] = i }
    for j = 1, #b do
      local change = a:byte(i) == b:byte(j) and 0 or 1
      row[j] = math.min(above[j] + 1, row[j - 1] + 1, above[j - 1] + change)
      if i > 1 and j > 1 and a:byte(i) == b:byte(j - 1) and a:byte(i - 1) == b:byte(j) then
        row[j] = math.min(row[j], before[j - 2] + 1)
      end
    end
    before, above = above, row
  end
  return above[#b]
end

---@param word any
---@param candidates string[]
---@return string?
function suggest.closest(word, candidates)
  if type(word) ~= "string" or #word > LONGEST_COMPARED then
    return nil
  end
  local best, least = nil, math.min(math.max(#word, 1), math.max(1, (#word + 1) // 3) + 1)
  for _, candidate in ipairs(candidates) do
    local edits = math.abs(#candidate - #word) < least and distance(word:lower(), candidate:lower())
    if edits and edits < least then
      best, least = candidate, edits
    end
  end
  return best
end

---@param value any
---@return string
function suggest.describe(value)
  if type(value) == "string" then
    return #value <= 80 and '"' .. value .. '"' or ("a string of %d bytes"):format(#value)
  elseif type(value) == "table" then
    return #value > 0 and ("an array of %d"):format(#value) or "a table"
  elseif type(value) == "function" or type(value) == "thread" then
    return "a " .. type(value)
  elseif type(value) == "userdata" then
    return "a " .. tostring(value):gsub(": 0x.*", "")
  end
  return value ~= value and "nan" or tostring(value)
end

---The end of a message: the closest candidate, or else the first few.
---@param word any
---@param candidates string[]
---@return string
function suggest.hint(word, candidates)
  local closest = suggest.closest(word, candidates)
  if closest then
    return ('; did you mean "%s"?'):format(closest)
  elseif #candidates == 0 then
    return "; there are none"
  end
  local shown = table.concat(candidates, ", ", 1, math.min(#candidates, 24))
  return "; choose from " .. shown .. (#candidates > 24 and ", ..." or "")
end

---@param what string
---@param word any
---@param candidates string[]
---@return string
function suggest.unknown(what, word, candidates)
  return ("unknown %s %s%s"):format(what, suggest.describe(word), suggest.hint(word, candidates))
end

return suggest
