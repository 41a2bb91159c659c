-- The manual's links lead to files and headings that exist, and the README leads to every page.

local lfs = require "lfs"

local function read(path)
  local file <close> = assert(io.open(path))
  return (file:read("a"):gsub("\n```.-\n```", "")) -- code has neither links nor headings
end

--- A page's anchors, as GitHub makes them from its headings.
local function anchors_of(path)
  local anchors = {}
  for heading in ("\n" .. read(path)):gmatch "\n#+ ([^\n]+)" do
    anchors[heading:lower():gsub("[^%w _-]", ""):gsub(" ", "-")] = true
  end
  return anchors
end

local function broken_links(page)
  local broken = {}
  for link in read(page):gmatch "%]%(([^):]+)%)" do
    local file, anchor = link:match "^([^#]*)#?(.*)"
    local target = page
    if file ~= "" then
      target = (page:match ".*/" or "") .. file
    end
    if not lfs.attributes(target) or (anchor ~= "" and not anchors_of(target)[anchor]) then
      broken[#broken + 1] = link
    end
  end
  return broken
end

local manual = {}
for name in lfs.dir "docs" do
  if name:find "%.md$" then
    manual[#manual + 1] = "docs/" .. name
  end
end

describe("the manual", function()
  for _, page in ipairs { "README.md", "CONTRIBUTING.md", table.unpack(manual) } do
    it("has no broken link in " .. page, function()
      assert.same({}, broken_links(page))
    end)
  end

  it("has every page in the README's table", function()
    local table_of_pages = read("README.md"):match "\n## Manual\n.*"
    for _, page in ipairs(manual) do
      assert.matches("](" .. page .. ")", table_of_pages, 1, true)
    end
  end)
end)
