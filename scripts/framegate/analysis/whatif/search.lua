-- Finds the largest whole number that passes a noisy test, for `fg.fit`.

local search = {}

---@alias Probe fun(value: integer): boolean, boolean whether it fits, and whether that was clear

---An unclear answer is settled by the best of three. So is any "no": noise only ever adds time, and
---one wrong "no" would cut off everything above it.
---@param probe Probe
---@param value integer
---@return boolean
local function fits(probe, value)
  local votes = { [true] = 0, [false] = 0 }
  while true do
    local answer, clear = probe(value)
    votes[answer] = votes[answer] + 1
    if votes[answer] == 2 or (answer and clear) then
      return answer
    end
  end
end

---Doubles first, so that nothing far beyond the answer is ever tried; then bisects.
---@param min integer
---@param max integer
---@param probe Probe
---@return integer? value nil if not even `min` fits
function search.largest(min, max, probe)
  if not fits(probe, min) then
    return nil
  end
  local good, bad = min, nil
  while good < max and good + 1 ~= bad do
    local value
    if bad then
      value = (good + bad) // 2
    else
      value = math.min(max, math.max(2 * good, 1))
    end
    if fits(probe, value) then
      good = value
    else
      bad = value
    end
  end
  return good
end

return search
