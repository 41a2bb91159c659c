-- Texture data for shaders whose own images are not at hand. It is the same in every run.

local patterns = {}

---Random bytes, by xorshift from a fixed seed.
---@param count integer
---@return string
function patterns.noise(count)
  local words, state = {}, 0x2545F4914F6CDD1D
  for index = 1, (count + 7) // 8 do
    state = state ~ state << 13
    state = state ~ state >> 7
    state = state ~ state << 17
    words[index] = string.pack("<i8", state)
  end
  return table.concat(words):sub(1, count)
end

return patterns
