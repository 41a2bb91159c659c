-- Figures as people read them: times, sizes, counts and changes, each with the digits that it needs.

local format = {}

---1234567 gives "1,234,567".
---@param value number
---@return string
local function grouped(value)
  local sign, digits = ("%.0f"):format(value):match "^(-?)(.*)"
  return sign .. digits:reverse():gsub("%d%d%d", "%0,"):gsub(",$", ""):reverse()
end

---@param value number
---@param extra integer
---@return string
local function milliseconds(value, extra)
  local size = math.abs(value)
  local decimals = 6
  if size >= 100 then
    decimals = 1
  elseif size >= 0.1 or size == 0 then
    decimals = 2
  elseif size >= 0.001 then
    decimals = 3
  elseif size >= 0.0001 then
    decimals = 4
  end
  return ("%." .. decimals + extra .. "f ms"):format(value)
end

---@param value number
---@param extra integer
---@return string
local function bytes(value, extra)
  for power, unit in ipairs { "GiB", "MiB", "KiB" } do
    local scale = 1024 ^ (4 - power)
    if math.abs(value) >= scale and extra == 0 then
      return ("%.2f %s"):format(value / scale, unit)
    end
  end
  return format.value(value, "count", extra) .. " B"
end

---@param value number
---@param unit string?
---@param extra integer? more digits than usual
---@return string
function format.value(value, unit, extra)
  extra = extra or 0
  if unit == "ms" then
    return milliseconds(value, extra)
  elseif unit == "bytes" then
    return bytes(value, extra)
  elseif unit == "%" then
    return ("%." .. 1 + extra .. "f%%"):format(value)
  end
  local whole = value == math.floor(value) or (math.abs(value) >= 1000 and extra == 0)
  local number = whole and grouped(value) or ("%." .. 4 + extra .. "g"):format(value)
  if unit == nil or unit == "count" then
    return number
  end
  return number .. " " .. unit
end

---Two different figures, with as many digits as it takes to tell them apart.
---@param a number
---@param b number
---@param unit string?
---@return string
---@return string
function format.apart(a, b, unit)
  local extra = 0
  while a ~= b and extra < 9 and format.value(a, unit, extra) == format.value(b, unit, extra) do
    extra = extra + 1
  end
  return format.value(a, unit, extra), format.value(b, unit, extra)
end

---@param percent number
---@return string
function format.change(percent)
  local size = math.abs(percent)
  if size >= 10 then
    return ("%+.0f%%"):format(percent)
  elseif size >= 0.01 or size == 0 then
    return ("%+.1f%%"):format(percent)
  end
  return ("%+.1g%%"):format(percent)
end

return format
