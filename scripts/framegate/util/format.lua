-- Figures as people read them.

local format = {}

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
  local decimals = size >= 100 and 1
    or (size >= 0.1 or size == 0) and 2
    or size >= 0.001 and 3
    or size >= 0.0001 and 4
    or 6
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
  return (unit == nil or unit == "count") and number or number .. " " .. unit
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
  return (size >= 10 and "%+.0f%%" or (size >= 0.01 or size == 0) and "%+.1f%%" or "%+.1g%%"):format(
    percent
  )
end

return format
