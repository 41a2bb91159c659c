-- The file behind the results of an unfinished run.

local fg = require "framegate"
local files = require "framegate.util.files"
local growing_file = require "framegate.util.growing_file"
local system = require("framegate.native").system

local function cannot_swap() end

for _, case in ipairs { { "by swapping", system.exchange }, { "in place", cannot_swap } } do
  fg.test("a file grows " .. case[1], function()
    system.exchange = case[2]
    local folder <close> = assert(files.temporary_folder "framegate-test")
    local path, content = folder.path .. "/list", "["
    local file = assert(growing_file.start(path, { content }, "]\n"))
    for _, more in ipairs { "a", ("b"):rep(3 << 20), "", "c", "d" } do
      assert(file:add { more, "," })
      content = content .. more .. ","
      assert(files.read(path, 4 << 20) == content .. "]\n")
    end
    file:close()
    assert(#system.list(folder.path) == 1)
  end)
end
