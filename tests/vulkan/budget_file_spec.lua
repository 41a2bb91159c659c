-- A budget file keeps one device's limits apart by API.

local support = require "tests.vulkan.support"

describe("a budget file", function()
  it("does not judge a Vulkan run by OpenGL's limits", function()
    local run = "fg.run(%s, all):budget(fg.file 'b.lua')"
    local folder <close> =
      support.tests { t = run:format(support.program "labelled passes 6 light") }
    local limits = '{ ["t: own"] = { ["**"] = false, frame = "100s" } }'
    local command = support.LAVAPIPE .. " $FG test"
    folder:write("b.lua", ("return { llvmpipe = %s, ci = %s }"):format(limits, limits))
    folder:expect(command, 2, 'no entry for the device "llvmpipe on Vulkan"')
    folder:write("b.lua", ('return { ci = {}, ["ci on Vulkan"] = %s }'):format(limits))
    folder:expect(command .. " --device-key ci", 0, "[ci on Vulkan]")
  end)
end)
