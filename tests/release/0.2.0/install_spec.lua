-- What the installed tree of 0.2.0 added.

local cli = require "tests.cli.support"
local install = require "tests.install.support"
local release = require "tests.release.support"

-- Shell words.
local PATHS = [[
  share/framegate/examples/{culling,occupancy}_test.lua share/framegate/scenes/{culling,sort}.lua
  share/doc/framegate/docs/tutorial.md]]

describe("the installed tree of 0.2.0", function()
  it("has its paths, and declares its names for editors", function()
    local folder <close> = install.installed {}
    folder:expect("mv 'moved tree' tree", 0)
    folder:expect("cd tree && bash -c " .. cli.quote("ls -L " .. PATHS:gsub("\n", " ")), 0)
    local declared = release.declarations(folder:expect("cat tree/share/framegate/types/*.lua", 0))
    for class, members in pairs(dofile(release.folder .. "/names.lua")) do
      assert(declared[class], class .. " is not declared")
      for member in members:gmatch "%S+" do
        assert(declared[class][member], class .. "." .. member .. " is not declared")
      end
    end
  end)
end)
