-- The fenced blocks of README.md and docs/*.md, in order.

local lfs = require "lfs"

local pages = { "README.md" }
for name in lfs.dir "docs" do
  pages[#pages + 1] = name:find "%.md$" and "docs/" .. name or nil
end
table.sort(pages)

local blocks = {}
for _, page in ipairs(pages) do
  local number, open = 0, nil
  for line in io.lines(page) do
    number = number + 1
    local fence, language = line:match "^[%s>]*([`~][`~][`~]+)%s*([^%s`]*)[^`]*$"
    if open and fence == open.fence then
      blocks[#blocks + 1], open = open, nil
    elseif open then
      open.text = open.text .. line .. "\n"
    elseif fence then
      open = { page = page, line = number, fence = fence, language = language, text = "" }
      open.name = page .. ":" .. number
    end
  end
  assert(not open, page .. " ends inside a block")
end
return blocks
