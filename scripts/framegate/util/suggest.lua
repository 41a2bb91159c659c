-- Parts of error messages: how a wrong value is shown, and the "did you mean" that follows it.

local suggest = {}

local LONGEST_COMPARED = 300
local LONGEST_QUOTED = 80
local MOST_LISTED = 24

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
  -- About a third of the letters may differ, but never all of them.
  local allowed = math.min(math.max(1, (#word + 1) // 3), math.max(0, #word - 1))
  local best
  for _, candidate in ipairs(candidates) do
    if math.abs(#candidate - #word) <= allowed then
      local edits = distance(word:lower(), candidate:lower())
      if edits <= allowed then
        best = candidate
        allowed = edits - 1 -- only a closer one replaces it
      end
    end
  end
  return best
end

---@param value any
---@return string
function suggest.describe(value)
  if type(value) == "string" then
    return #value <= LONGEST_QUOTED and '"' .. value .. '"'
      or ("a string of %d bytes"):format(#value)
  elseif type(value) == "table" then
    return #value > 0 and ("an array of %d"):format(#value) or "a table"
  elseif type(value) == "function" or type(value) == "thread" then
    return "a " .. type(value)
  elseif type(value) == "userdata" then
    return "a " .. tostring(value):gsub(": 0x.*", "")
  elseif value ~= value then
    return "nan" -- whatever its sign
  end
  return tostring(value)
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
  local shown = table.concat(candidates, ", ", 1, math.min(#candidates, MOST_LISTED))
  return "; choose from " .. shown .. (#candidates > MOST_LISTED and ", ..." or "")
end

---@param what string
---@param word any
---@param candidates string[]
---@return string
function suggest.unknown(what, word, candidates)
  return ("unknown %s %s%s"):format(what, suggest.describe(word), suggest.hint(word, candidates))
end

return suggest
