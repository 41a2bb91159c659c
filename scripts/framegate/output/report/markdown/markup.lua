-- Builds pieces of Markdown, and a page that stays within a size. Users' text is always set as
-- code, where GitHub finds no markup, mention, link or emoji.

local names = require "framegate.output.report.names"
local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local markup = {}

local SPAN_BYTES, BLOCK_LINES, BYTES_FOR_A_LINE = 300, 14, 150
local TABLE_ROWS = 40

---@param value string
---@param least integer
---@return string backticks more than `value` has in a row
local function fence_for(value, least)
  for backticks in value:gmatch "`+" do
    least = math.max(least, #backticks + 1)
  end
  return ("`"):rep(least)
end

---@param value string
---@return string
function markup.code(value)
  value = names.clip(text.line(value), SPAN_BYTES)
  if value == "" then
    return ""
  end
  local fence = fence_for(value, 1)
  local space = #fence > 1 and " " or ""
  return fence .. space .. value .. space .. fence
end

---A figure such as "1.20 ms" or "[+1%, +2%]" holds no markup, and reads better as plain text.
---@param value string
---@return string
function markup.figure(value)
  return value:match "^[%d .,%%+%-%[%]]*%a*$" or value:match "^[%w ]+$" or markup.code(value)
end

---@param value string
---@param most_lines integer?
---@param language string?
---@return string
function markup.block(value, most_lines, language)
  most_lines = most_lines or BLOCK_LINES
  local lines = {}
  for line in value:gmatch "[^\n]+" do
    lines[#lines + 1] = line
  end
  local shown = table.concat(lines, "\n", 1, math.min(#lines, most_lines))
  shown = names.clip(shown, most_lines * BYTES_FOR_A_LINE)
  if #lines > most_lines then
    shown = shown .. "\nand " .. text.count(#lines - most_lines, "more line")
  end
  local fence = fence_for(shown, 3)
  return ("%s%s\n%s\n%s\n\n"):format(fence, language or "text", shown, fence)
end

---@param cells string[] Markdown
---@return string
function markup.row(cells)
  local escaped = tables.map(cells, function(cell)
    return (cell:gsub("|", "\\|"))
  end)
  return "| " .. table.concat(escaped, " | ") .. " |\n"
end

---@param headings string[] Markdown
---@param alignment string a letter for each column, "l" or "r"
---@return string
function markup.table_head(headings, alignment)
  return markup.row(headings) .. "|" .. alignment:gsub(".", { l = " --- |", r = " ---: |" }) .. "\n"
end

---@param headings string[] Markdown
---@param alignment string
---@param rows string[][] Markdown
---@return string "" without rows
function markup.table(headings, alignment, rows)
  if not rows[1] then
    return ""
  end
  local shown = tables.map(table.move(rows, 1, TABLE_ROWS, 1, {}), markup.row)
  local whole = markup.table_head(headings, alignment) .. table.concat(shown) .. "\n"
  if #rows > TABLE_ROWS then
    return ("%sAnd %s.\n\n"):format(whole, text.count(#rows - TABLE_ROWS, "more row"))
  end
  return whole
end

---@param lines string[] Markdown
---@return string "" without lines
function markup.list(lines)
  return lines[1] and "- " .. table.concat(lines, "\n- ") .. "\n\n" or ""
end

---@class MarkdownPage
---@field pieces string[]
---@field room integer bytes that are left
local Page = {}
Page.__index = Page

---@param room integer
---@return MarkdownPage
function markup.page(room)
  return setmetatable({ pieces = {}, room = room }, Page)
end

---Adds a short piece, whether there is room or not.
---@param piece string
function Page:add(piece)
  self.room = self.room - #piece
  table.insert(self.pieces, piece)
end

---Adds the items that there is room for, and says how many were left out.
---@param items string[]
---@param noun string
function Page:fill(items, noun)
  for at, item in ipairs(items) do
    if #item > self.room then
      self:add(("\nNo room for %s.\n\n"):format(text.count(#items - at + 1, "more " .. noun)))
      return
    end
    self:add(item)
  end
end

---The same, folded away under a summary.
---@param summary string with no text of a user's
---@param items string[]
---@param noun string
---@param head string? of the table that the items are rows of
function Page:fold(summary, items, noun, head)
  if items[1] then
    self:add(("<details><summary>%s</summary>\n\n%s"):format(summary, head or ""))
    self:fill(items, noun)
    self:add "\n</details>\n\n"
  end
end

---@return string
function Page:text()
  return table.concat(self.pieces)
end

return markup
