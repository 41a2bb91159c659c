-- Which device scenes get on Vulkan. The two several_gpus.c fake a machine with two like cards.

local cli = require "tests.cli.support"
local programs = require "tests.programs.support"
local support = require "tests.vulkan.support"

local NO_VULKAN = "VK_ICD_FILENAMES=/dev/null"
local TEST = " $FG test a_test.lua --timer serial "
local ON_ONE = 'fg.test("t", function() fg.run(tiny, quick):budget { frame = "9s" } end)'
local ON_BOTH = [[fg.test("t", function()
  assert(fg.device("%s").renderer == "Twin" and fg.device("%s").renderer == "Twin")
end)]]

--- The variables for a machine where Vulkan has these devices, as VULKAN_GPUS spells them.
local function machine(folder, devices)
  local manifests = {}
  for number = 1, #devices do
    folder:expect(("cp /usr/share/vulkan/icd.d/lvp_icd.*.json %d.json"):format(number), 0)
    manifests[number] = ("$PWD/%d.json"):format(number)
  end
  return ("rm -f opened*; %s VULKAN_GPUS=%s VK_ICD_FILENAMES=%s LD_LIBRARY_PATH=%s:%s "):format(
    support.LAVAPIPE,
    devices,
    table.concat(manifests, ":"),
    cli.quote(support.programs .. "/several_gpus"),
    cli.quote(programs.games .. "/several_gpus")
  )
end

describe("a missing API", function()
  it("costs only the runs that need it", function()
    local folder <close> = cli.with_test(ON_ONE)
    folder:expect(NO_VULKAN .. TEST, 0, "OpenGL")
    folder:expect(NO_VULKAN .. TEST .. "--api vulkan", 3, "libvulkan1", "mesa-vulkan-drivers")
    folder:expect(NO_VULKAN .. " $FG devices --api vulkan", 3, "libvulkan1")
    folder:expect(NO_VULKAN .. " $FG doctor --api vulkan", 3, "libvulkan1", "VK_ICD_FILENAMES is")
    -- An empty file stands for a library that is not installed.
    local no_egl = ": > libEGL.so.1; LD_LIBRARY_PATH=$PWD " .. support.LAVAPIPE
    folder:expect(no_egl .. TEST, 3, "no device")
    folder:expect(no_egl .. TEST .. "--api vulkan --device 0", 0, "Vulkan 1.")
  end)

  it("skips a test that requires Vulkan, and leaves any other unmeasured", function()
    local folder <close> = cli.with_test [[
      local function on_vulkan() fg.run(tiny, { api = "vulkan" }) end
      fg.test("asks", { requires = "vulkan" }, on_vulkan)
      fg.test("does not ask", on_vulkan)
      fg.test("sweeps", function() fg.sweep(tiny, { api = { "gl", "vulkan" } }, quick) end)]]
    folder:expect(NO_VULKAN .. TEST .. "--json r.json", 3, "it needs Vulkan")
    local tests = folder:json("r.json").tests
    assert.same(
      { "skipped", "unmeasured", "unmeasured" },
      { tests[1].status, tests[2].status, tests[3].status }
    )
  end)
end)

describe("Vulkan among several GPUs", function()
  it("takes the card that OpenGL has under a number, or by default", function()
    local folder <close> = cli.with_test 'fg.test("t", function() fg.device() end)'
    for choice, card in pairs { [""] = "0", ["--device 0"] = "0", ["--device 1"] = "1" } do
      folder:expect(machine(folder, "s10") .. TEST .. "--api vulkan " .. choice, 0, "device: Twin")
      assert.equal(card:rep(2), folder:read "opened-vulkan")
      assert.equal(card, folder:read "opened")
    end
    local listed = folder:expect(machine(folder, "s10") .. "$FG devices --api vulkan", 0)
    assert.matches("^0  Twin[^\n]*Vulkan.*\n1  Twin.*\n2  llvmpipe", listed)
    assert.equal("01s", folder:read "opened-vulkan")
  end)

  it("gives both APIs one card, whichever is opened first", function()
    local folder <close> = cli.with_test(ON_BOTH:format("gl", "vulkan"))
    folder:expect(machine(folder, "10") .. TEST, 0)
    assert.same({ "0", "0" }, { folder:read "opened", folder:read "opened-vulkan" })
    folder:expect(machine(folder, "1s") .. TEST, 3, "Vulkan has no device that is Twin")
    folder:write("a_test.lua", cli.PRELUDE .. ON_BOTH:format("vulkan", "gl"))
    folder:expect(machine(folder, "1s") .. TEST, 0)
    assert.same({ "01", "1" }, { folder:read "opened", folder:read "opened-vulkan" })
  end)

  it("never goes to software or another card unasked", function()
    local folder <close> = cli.with_test 'fg.test("t", function() fg.device() end)'
    local refusal = "Vulkan has no device that is Twin, which OpenGL uses"
    folder:expect(machine(folder, "s") .. TEST .. "--api vulkan", 3, refusal)
    folder:expect(machine(folder, "0s") .. TEST .. "--api vulkan --device 1", 3, refusal)
    assert.is_nil(folder:read "opened-vulkan")
    folder:expect(machine(folder, "0s") .. TEST .. "--api vulkan --device llvmpipe", 0, "software")
    folder:expect(machine(folder, "0s") .. TEST .. "--api vulkan --device x", 3, "Twin; llvmpipe")
  end)

  it("has the driver's memory and its budget from the heaps", function()
    local folder <close> = cli.with_test [[fg.test("t", function()
      fg.run(tiny, quick):budget {
        frame = { memory_driver = fg.exactly "48 MiB", memory_budget = fg.exactly "1 GiB" } }
    end)]]
    folder:expect(machine(folder, "0") .. TEST .. "--api vulkan --json r.json", 0)
    assert.equal("vulkan", folder:json("r.json").tests[1].runs[1].driver_memory.source)
    folder:expect(machine(folder, "0") .. TEST, 3, "memory_budget is unavailable")
  end)
end)
