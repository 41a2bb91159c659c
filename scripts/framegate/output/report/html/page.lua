-- What every page has round its content: the style sheet, and a policy that lets it load nothing.

local markup = require "framegate.output.report.html.markup"
local style = require "framegate.output.report.html.style"

local h = markup.element

local page = {}

local POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"

---@param title string
---@param body Content
---@return string
function page.render(title, body)
  local head = h("head", {
    h("meta", { charset = "utf-8" }),
    h("meta", { ["http-equiv"] = "Content-Security-Policy", content = POLICY }),
    h("meta", { name = "viewport", content = "width=device-width, initial-scale=1" }),
    h("title", title .. " · framegate"),
    h("style", markup.trusted(style)),
  })
  return "<!DOCTYPE html>\n" .. h("html", { lang = "en", head, h("body", body) }).html .. "\n"
end

return page
