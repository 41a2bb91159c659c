-- Builds HTML and SVG. Every string is escaped, so only `element` and `trusted` can make markup.

local tables = require "framegate.util.tables"
local text = require "framegate.util.text"

local markup = {}

---@class Markup
---@field html string
local Markup = {}

---Markup, text, a number, or a list of these. Nil and false are left out, in a list too.
---@alias Content any

local ENTITIES =
  { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;", ["'"] = "&#39;" }
local VOID = { img = true, meta = true }

---@param value any
---@return string
local function escape(value)
  local plain = math.type(value) == "float" and ("%.5g"):format(value) or tostring(value)
  return (text.lines(plain):gsub("[&<>\"']", ENTITIES))
end

---@param content Content
---@param pieces string[]
---@return string[] pieces
local function gather(content, pieces)
  if getmetatable(content) == Markup then
    pieces[#pieces + 1] = content.html
  elseif type(content) == "table" then
    local last = 0 -- found by hand, since the list may have holes
    for key in pairs(content) do
      if math.type(key) == "integer" then
        last = math.max(last, key)
      end
    end
    for at = 1, last do
      gather(content[at], pieces)
    end
  elseif content then
    pieces[#pieces + 1] = escape(content)
  end
  return pieces
end

---For the report's own constants, and never for anything from a document.
---@param html string
---@return Markup
function markup.trusted(html)
  return setmetatable({ html = html }, Markup)
end

---`element("a.big", { href = "#top", "Back" })`: named entries are attributes, the rest is content.
---@param selector string the tag, and any classes after dots
---@param content Content
---@return Markup
function markup.element(selector, content)
  local tag, classes = selector:match "^([^.]+)%.?(.*)"
  local attributes = {}
  if classes ~= "" then
    attributes.class = classes:gsub("%.", " ")
  end
  if type(content) == "table" and not getmetatable(content) then
    for name, value in pairs(content) do
      if type(name) == "string" and name:find "^%a[%w-]*$" then
        attributes[name] = value or nil
      end
    end
  end
  local pieces = { "<" .. tag }
  for _, name in ipairs(tables.keys(attributes)) do
    pieces[#pieces + 1] = (' %s="%s"'):format(name, escape(attributes[name]))
  end
  pieces[#pieces + 1] = ">"
  gather(content, pieces)
  if not VOID[tag] then
    pieces[#pieces + 1] = "</" .. tag .. ">"
  end
  return markup.trusted(table.concat(pieces))
end

local h = markup.element

---@param headings string[]
---@param alignment string a letter for each column: "l", "r", or "w" to take the spare width
---@param rows Content[][]
---@return Markup? nil without rows
function markup.table(headings, alignment, rows)
  ---@param tag string
  ---@param cells Content[]
  ---@return Markup
  local function row(tag, cells)
    local line = {}
    for at = 1, #headings do
      line[at] = h(tag .. "." .. alignment:sub(at, at), { cells[at] })
    end
    return h("tr", line)
  end
  local body = tables.map(rows, function(cells)
    return row("td", cells)
  end)
  return rows[1] and h("div.scroll", h("table", { h("thead", row("th", headings)), body }))
end

---@param summary Content
---@param content Content
---@param open boolean?
---@return Markup
function markup.fold(summary, content, open)
  return h("details", { open = open and "", h("summary", { summary }), content })
end

---@param title string
---@param content Content
---@return Markup? nil without content
function markup.panel(title, content)
  return content and h("section.panel", { h("h4", title), content }) or nil
end

---A list of names and values.
---@param facts { [1]: string, [2]: Content }[] those with no value are left out
---@return Markup
function markup.facts(facts)
  local entries = {}
  for _, fact in ipairs(facts) do
    local name, value = fact[1], fact[2]
    if value then
      entries[#entries + 1] = { h("dt", name), h("dd", { value }) }
    end
  end
  return h("dl", entries)
end

local IMAGE_TYPES = { ["image/jpeg"] = true, ["image/png"] = true }

---@param picture { media_type: string, base64: string, width: integer, height: integer }?
---@param caption string
---@return Markup?
function markup.picture(picture, caption)
  if not picture then
    return nil
  end
  local is_safe = IMAGE_TYPES[picture.media_type]
    and type(picture.base64) == "string"
    and not picture.base64:find "[^%w+/=]"
  local image = is_safe
    and h("img", {
      src = ("data:%s;base64,%s"):format(picture.media_type, picture.base64),
      alt = caption,
    })
  return h("figure.picture", {
    image or h("p.note", "This picture is not a JPEG or PNG in base64."),
    h("figcaption", caption),
  })
end

return markup
