local support = require "tests.memory.support"

local as, NO_NVML = support.as, support.NO_NVML
local MIB = 1 << 20

local SCRIPT = [[
local fg, native = require "framegate", require "framegate.native"
fg.test("watch", function()
  local watch = require("framegate.measure.memory.monitor").start(require("framegate.measure.device").get())
  local seen = { first = watch.usage, disturbs = watch.disturbs }
  watch:note_clocks()
  assert(os.execute(%q .. " && sleep 0.02"))
  watch:read()
  seen.last, seen.unavailable = watch.usage, watch.unavailable
  watch:note_clocks()
  seen.document, seen.warnings = watch:finish()
  local file <close> = io.open("seen.json", "w")
  file:write(native.json.encode(seen))
end)]]

-- What a watch gives when the shell command `change` runs in the middle of it.
local function watch(command, nvml, change)
  local folder <close> = support.folder(nvml)
  folder:write("a_test.lua", SCRIPT:format(change or ":"))
  folder:expect(command .. " test a_test.lua", 0)
  return folder:json "seen.json"
end

local function usages(seen, segment)
  local found, last = {}, 0
  for _, event in ipairs(seen.document.events) do
    assert.is_true(event.ms >= last)
    last = event.ms
    found[#found + 1] = event.segment == segment and event.usage or nil
  end
  return found
end

local function assert_unavailable(reason, seen)
  assert.is_nil(seen.last)
  assert.matches(reason, seen.unavailable.memory_driver, 1, true)
end

describe("a watch on fdinfo", function()
  it("keeps the start, each change and the return to zero", function()
    local seen =
      watch(as("Intel Arc", 300), NO_NVML, "sed -i 's/20480 KiB/48 MiB/' proc/self/fdinfo/4")
    assert.same({ 20.25 * MIB, 48.25 * MIB, false }, { seen.first, seen.last, seen.disturbs })
    assert.equal("fdinfo", seen.document.source)
    assert.same({ 20 * MIB, 48 * MIB, 0 }, usages(seen, "local"))
    assert.same({ MIB / 4, 0 }, usages(seen, "non_local"))
    assert.same({ vram0 = 20 * MIB }, seen.document.events[1].regions)
    assert.is_nil(seen.unavailable.memory_driver)
    assert.is_string(seen.unavailable.memory_budget)
  end)

  it("takes the adapter in use, and no other", function()
    local both = "cp proc/300/fdinfo/4 proc/100/fdinfo/9; "
    assert.equal(68 * MIB, watch(both .. as("AMD Radeon", 100), NO_NVML).last)
    assert_unavailable("could be none of the adapters", watch(as("Intel Arc", 100), NO_NVML))
    assert_unavailable("could be more than one", watch(as("Intel Arc", 200), NO_NVML))
  end)

  it("is unavailable on a driver with no memory keys", function()
    assert_unavailable("v3d puts no memory keys", watch(as("V3D 4.2", 400), NO_NVML))
  end)

  it("gives a software renderer nothing", function()
    local seen = watch(as("llvmpipe", 100), "graphics 100 1024")
    assert_unavailable("software renderer", seen)
    assert.same({ events = {} }, seen.document)
  end)
end)

describe("a watch on NVML", function()
  local NVIDIA = as "NVIDIA RTX"

  it("finds this process in a list that grows", function()
    local seen = watch(NVIDIA, "crowd 100\ngraphics 0 1024", "sed -i s/1024/4096/ nvml")
    assert.same({ "nvml", true }, { seen.document.source, seen.disturbs })
    assert.same({ 1024, 4096, 0 }, usages(seen, "local"))
  end)

  it("goes by the PID that the host's /proc gives it", function()
    assert.equal(2048, watch(as("NVIDIA RTX", 500), "graphics 0 1024\ngraphics 500 2048").last)
  end)

  it("goes by its own PID where NVML lists the container's", function()
    assert.equal(1024, watch(as("NVIDIA RTX", 500), "graphics 0 1024").last)
    -- The host's PID is listed, so the entry under the container's is another process.
    local both = "graphics 0 1024\ngraphics 500 0"
    assert_unavailable("lists process 500", watch(as("NVIDIA RTX", 500), both))
  end)

  it("takes the figure from whichever list has one", function()
    assert.equal(1024, watch(NVIDIA, "graphics 0 0\ncompute 0 1024").last)
  end)

  it("is unavailable, with the reason", function()
    assert_unavailable("has no figure for it", watch(NVIDIA, "graphics 0 -1"))
    assert_unavailable("has no entry for process", watch(NVIDIA, "crowd 3"))
    assert_unavailable("Driver Not Loaded", watch(NVIDIA, NO_NVML))
    assert_unavailable("by its UUID: Not Found", watch(NVIDIA, "find 6"))
    assert_unavailable("list the processes", watch(NVIDIA, "graphics 0 1", "echo list 999 >nvml"))
  end)

  it("warns of throttling, even with no memory figure", function()
    local seen = watch(NVIDIA, "clock 1900", "printf 'clock 1200\\nreasons 0x45' >nvml")
    local causes = { "power cap", "hardware thermal slowdown" }
    assert.same({
      before = { graphics_mhz = 1900, memory_mhz = 7000, throttled = {} },
      after = { graphics_mhz = 1200, memory_mhz = 7000, throttled = causes },
    }, seen.document.clocks)
    assert.matches("throttled .*power cap.* 1900 MHz before .* 1200 MHz after", seen.warnings[1])
  end)

  it("does not take idle or chosen clocks for throttling", function()
    assert.same({}, watch(NVIDIA, "clock 300\nreasons 0x113").warnings)
  end)
end)
