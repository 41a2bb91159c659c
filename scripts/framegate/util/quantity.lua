-- Reads a number with a unit, as people type it: "4 ms", "60fps", "1,5 GB". Budgets and time-outs
-- are given this way.

local suggest = require "framegate.util.suggest"
local tables = require "framegate.util.tables"

local quantity = {}

---@class Quantity
---@field value number in milliseconds, bytes or percent
---@field unit Unit? nil for a bare number
---@field rate boolean? given in frames per second

---A unit is `times` / `over` of its kind. Dividing keeps "250us" at exactly 0.25.
---@type table<string, { unit: Unit, times: number?, over: number? }>
local UNITS = {
  ns = { unit = "ms", over = 1e6 },
  us = { unit = "ms", over = 1e3 },
  usec = { unit = "ms", over = 1e3 },
  ms = { unit = "ms" },
  msec = { unit = "ms" },
  s = { unit = "ms", times = 1e3 },
  sec = { unit = "ms", times = 1e3 },
  min = { unit = "ms", times = 6e4 },
  fps = { unit = "ms" },
  b = { unit = "bytes" },
  bytes = { unit = "bytes" },
  kb = { unit = "bytes", times = 1e3 },
  mb = { unit = "bytes", times = 1e6 },
  gb = { unit = "bytes", times = 1e9 },
  kib = { unit = "bytes", times = 2 ^ 10 },
  mib = { unit = "bytes", times = 2 ^ 20 },
  gib = { unit = "bytes", times = 2 ^ 30 },
  ["%"] = { unit = "%" },
}

-- Spaces that word processors put in, and the micro signs in both letter cases.
local SPELLINGS = {
  ["\u{A0}"] = " ",
  ["\u{2009}"] = " ",
  ["\u{202F}"] = " ",
  ["\u{B5}"] = "u",
  ["\u{3BC}"] = "u",
  ["\u{39C}"] = "u",
  ["\u{2212}"] = "-",
}

-- As patterns, for 1,234.5 and 1.234,5 and 1 234,5.
local SEPARATORS = {
  { thousands = ",", decimal = "%." },
  { thousands = "%.", decimal = "," },
  { thousands = " ", decimal = "[.,]" },
}

---The digits without their thousands separators, if they are grouped in threes.
---@param digits string
---@param separator string a pattern
---@return string?
local function ungroup(digits, separator)
  local head, groups = digits:match("^([1-9]%d?%d?)(" .. separator .. ".*)$")
  if head and groups:gsub(separator .. "%d%d%d", "") == "" then
    return head .. groups:gsub(separator, "")
  end
end

---@param digits string
---@return string? plain as `tonumber` reads it
---@return string? problem
local function plain_number(digits)
  if digits:match "^[1-9]%d?%d?,%d%d%d$" then
    local problem = "has two readings: write %s or %s"
    return nil, problem:format(digits:gsub(",", ""), (digits:gsub(",", ".")))
  elseif digits:match "^%d*[.,]?%d*$" then
    return (digits:gsub(",", "."))
  end
  for _, style in ipairs(SEPARATORS) do
    local whole, fraction = digits:match("^(.-)" .. style.decimal .. "(%d+)$")
    local plain = ungroup(whole or digits, style.thousands)
    if plain then
      return plain .. "." .. (fraction or "")
    end
  end
end

---@param typed string
---@return Quantity?
---@return string? problem to follow the quoted text
local function parse_text(typed)
  local cleaned = typed:gsub(utf8.charpattern, SPELLINGS):lower()
  local sign, digits, rest = cleaned:match "^%s*([+-]?)%s*([%d., ]*%d%.?)(.*)$"
  if not digits then
    return nil, "is not a number"
  end
  local exponent = rest:match "^e[+-]?%d+" or ""
  local name = rest:sub(#exponent + 1):match "^%s*(.-)%s*$"
  local plain, problem = plain_number(digits)
  local value = plain and tonumber(sign .. plain .. exponent)
  local known = UNITS[name]
  if not value then
    return nil, problem or "is not a number"
  elseif name == "" then
    return { value = value }
  elseif not known then
    return nil, "has an " .. suggest.unknown("unit", name, tables.keys(UNITS))
  elseif name == "fps" then
    return { value = 1000 / value, unit = "ms", rate = true }
  end
  return { value = value * (known.times or 1) / (known.over or 1), unit = known.unit }
end

---@param given any
---@return Quantity? quantity never negative, always finite
---@return string? problem
function quantity.parse(given)
  local parsed, problem = nil, "is not a number" ---@type Quantity?, string?
  if type(given) == "number" and given == given then
    parsed = { value = given }
  elseif type(given) == "string" and #given <= 80 then
    parsed, problem = parse_text(given)
  end
  if parsed then
    if parsed.value < 0 then
      problem = "is negative"
    elseif parsed.value == math.huge then
      problem = "is infinite"
    else
      return parsed
    end
  end
  return nil, suggest.describe(given) .. " " .. problem
end

---A bare number is refused: it could as well be milliseconds, like every other time, as seconds.
---@param given any
---@return number?
function quantity.seconds(given)
  local parsed = quantity.parse(given)
  if parsed and parsed.unit == "ms" and not parsed.rate and parsed.value > 0 then
    return parsed.value / 1000
  end
  return nil
end

---@type Rule
quantity.duration_rule =
  { expects = 'a time with its unit, such as "30s"', accepts = quantity.seconds }

return quantity
