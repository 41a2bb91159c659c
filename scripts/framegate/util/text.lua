-- Text from users and drivers, made safe to store and to show.

local text = {}

local REPLACEMENT = "\u{FFFD}"
-- By byte-order mark, as string.unpack spells it.
local UTF16_ORDER = { ["\xFF\xFE"] = "<", ["\xFE\xFF"] = ">" }

---Replaces each byte that is not part of valid UTF-8.
---@param value string
---@return string
function text.valid(value)
  local pieces, from = {}, 1
  while true do
    local _, bad = utf8.len(value, from)
    if not bad then
      return table.concat(pieces) .. value:sub(from)
    end
    pieces[#pieces + 1] = value:sub(from, bad - 1) .. REPLACEMENT
    from = bad + 1
  end
end

---@param control string
---@return string
local function spell_out(control)
  return ("\\x%02X"):format(utf8.codepoint(control))
end

---Spells out control characters, but for newlines and tabs.
---@param value string
---@return string
function text.lines(value)
  if value:find "^[ -~]*$" then
    return value -- as nearly all text is, and reports call this for every piece of it
  end
  -- ASCII controls, then U+0080 to U+009F, then U+FFFE and U+FFFF, which XML forbids.
  local shown = text.valid(value):gsub("[\0-\8\11-\31\127]", spell_out)
  return (shown:gsub("\xC2[\x80-\x9F]", spell_out):gsub("\xEF\xBF[\xBE\xBF]", REPLACEMENT))
end

---Spells out every control character, so that a name stays on one line.
---@param value string
---@return string
function text.line(value)
  return (text.lines(value):gsub("[\t\n]", spell_out))
end

---@param value string
---@return string shown with no tag that asks a reader of JUnit XML to attach a file
function text.without_attachments(value)
  return (value:gsub("%[%[ATTACHMENT", "[\\x5BATTACHMENT"))
end

-- GitHub also ends a line at a carriage return, and trims Unicode's spaces, whose bytes these are.
local LEADING_COLONS = "([\r\n][ \t\v\f\x80-\x8A\x9A\x9F\xA0\xA8\xA9\xAF\xC2\xE1-\xE3]*)::"

---CI services obey `::` at the start of a log's line, and `##[`, `##vso[`, `##teamcity[` and
---`[[ATTACHMENT|` anywhere in it. This spells out one character of each.
---@param value string
---@return string
function text.without_commands(value)
  local shown = ("\n" .. value):gsub(LEADING_COLONS, "%1\\x3A:"):gsub("##(%a*)%[", "##%1\\x5B")
  return text.without_attachments(shown):sub(2)
end

---`without_commands` for JSON, where only a string can hold a command. The values stay the same.
---@param json string
---@return string
function text.json_without_commands(json)
  return (json:gsub("##(%a*)%[", "##%1\\u005B"):gsub("%[%[ATTACHMENT", "[\\u005BATTACHMENT"))
end

---`without_commands` for output that comes in pieces, where a command may lie across two.
---@return fun(piece: string): string
function text.command_filter()
  local tail = ""
  return function(piece)
    local joined, seam = tail .. piece, #tail
    tail = joined:sub(-16)
    for _, command in ipairs { "::", "##%a*%[", "%[%[ATTACHMENT" } do
      for start = 1, seam do
        local _, last = joined:find("^" .. command, start)
        if last and last > seam then
          return spell_out(piece:sub(1, 1)) .. text.without_commands(piece:sub(2))
        end
      end
    end
    return text.without_commands(piece)
  end
end

---Removes the sequences by which a program's output colours a terminal, or moves its cursor.
---@param value string
---@return string
function text.without_escapes(value)
  local plain = value:gsub("\27%[[0-?]*[ -/]*[@-~]", ""):gsub("\27%][^\a\27\n]*\a", "")
  return (plain:gsub("\27%][^\a\27\n]*\27\\", ""):gsub("\27[()][0-~]", ""))
end

---@param value string
---@return integer
function text.width(value)
  return utf8.len(value) or #value
end

---Pads on the right, or with a negative width on the left.
---@param value string
---@param width integer
---@return string
function text.pad(value, width)
  local spaces = (" "):rep(math.abs(width) - text.width(value))
  return width < 0 and spaces .. value or value .. spaces
end

---@param bytes string
---@param order string "<" or ">"
---@return string
local function from_utf16(bytes, order)
  local pieces = {}
  local high -- the first half of a surrogate pair
  for at = 3, #bytes - 1, 2 do
    local unit = string.unpack(order .. "I2", bytes, at)
    if unit >= 0xD800 and unit < 0xDC00 then
      high = unit
    else
      local code_point = unit
      if high and unit >= 0xDC00 and unit < 0xE000 then
        code_point = 0x10000 + ((high - 0xD800) << 10) + (unit - 0xDC00)
      end
      pieces[#pieces + 1] = utf8.char(code_point)
      high = nil
    end
  end
  return table.concat(pieces)
end

---A text file as editors save it, in UTF-8 with no byte-order mark and with plain newlines.
---@param bytes string
---@return string
function text.decode(bytes)
  local order = UTF16_ORDER[bytes:sub(1, 2)]
  local decoded
  if order then
    decoded = from_utf16(bytes, order)
  else
    decoded = bytes:gsub("^\xEF\xBB\xBF", "")
  end
  return (decoded:gsub("\r\n?", "\n"))
end

---FNV-1a, in hexadecimal: for telling texts apart, not for secrets.
---@param value string
---@return string
function text.digest(value)
  local hash = 0xCBF29CE484222325
  for at = 1, #value do
    hash = (hash ~ value:byte(at)) * 0x100000001B3
  end
  return ("%016x"):format(hash):reverse()
end

---One word for a POSIX shell, for a command that is shown to a user to paste.
---@param word string
---@return string
function text.shell_quote(word)
  return "'" .. word:gsub("'", [['\'']]) .. "'"
end

---A string as Lua source on one line, for code that is shown to a user to paste.
---@param value string
---@return string
function text.lua_string(value)
  -- %q writes a newline as a backslash and a real newline.
  return (("%q"):format(value):gsub("\n", "n"))
end

---In any letter case.
---@param whole string
---@param part string
---@return boolean
function text.contains(whole, part)
  return whole:lower():find(part:lower(), 1, true) ~= nil
end

---@param count integer
---@param noun string
---@return string
function text.count(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

---The first few, and how many more there are: "a, b and 3 more".
---@param items string[]
---@param most integer
---@param separator string? a comma by default
---@return string
function text.list(items, most, separator)
  local shown = table.concat(items, separator or ", ", 1, math.min(#items, most))
  if #items > most then
    return ("%s and %d more"):format(shown, #items - most)
  end
  return shown
end

return text
