local support = require "tests.memory.support"

local FG, NO_NVML = support.FG, support.NO_NVML
local GPU = "GPU-6d657361-0000-0000-0000-000000000000"

local function lines(output)
  local found = {}
  for line in output:gmatch "[^\n]+" do
    found[#found + 1] = line:gsub("^ *[%d.]+ s ", ""):gsub(" +", " "):gsub("^ ", "")
  end
  return found
end

describe("framegate processes", function()
  it("reads amdgpu, i915 and xe, counting each client and each region once", function()
    local folder <close> = support.folder(NO_NVML)
    assert.same({
      "pid name adapter segment usage regions",
      "100 amdgpu-game 0000:03:00.0 local 65.00 MiB vram 65.00 MiB",
      "100 amdgpu-game 0000:03:00.0 non_local 3.00 MiB cpu 1.00 MiB, gtt 2.00 MiB",
      "200 i915 (a) b 0000:00:02.0 non_local 10.00 MiB system0 10.00 MiB",
      "200 i915 (a) b 0000:0b:00.0 local 31.00 MiB local0 30.00 MiB, stolen-local0 1.00 MiB",
      "200 i915 (a) b 0000:0b:00.0 non_local 4.00 KiB system0 4.00 KiB",
      "300 xe-game 0000:04:00.0 local 20.00 MiB vram0 20.00 MiB",
      "300 xe-game 0000:04:00.0 non_local 256.00 KiB gtt 256.00 KiB",
      "400 no-keys unavailable the kernel driver v3d puts no memory keys in DRM fdinfo; "
        .. "NVML could not start: Driver Not Loaded",
    }, lines(folder:expect(FG .. " processes", 0)))
  end)

  it("falls back on the total, and passes over values that it cannot read", function()
    local folder <close> = support.folder(NO_NVML)
    folder:write(
      "proc/500/fdinfo/3",
      "drm-driver: msm\ndrm-total-memory: 2048\ndrm-resident-a: -1\ndrm-resident-b: 3 ns\n"
        .. "drm-resident-c: 99999999999999999999\ndrm-resident-d: 9999999999999999 MiB\n"
    )
    local found = lines(folder:expect(FG .. " processes", 0))
    assert.equal("500 no-gpu msm non_local 2.00 KiB memory 2.00 KiB", found[#found])
  end)

  it("reads both of NVML's lists, though one grows while it is read", function()
    local folder <close> = support.folder "crowd 100\ngraphics 500 0x140000000\n"
    folder:write("nvml", folder:read "nvml" .. "compute 500 0x140000000\ncompute 600 2048")
    local output = table.concat(lines(folder:expect(FG .. " processes", 0)), "\n")
    assert.matches(
      ("500 no-gpu %s local 5.00 GiB\n600 ? %s local 2.00 KiB"):format(GPU, GPU),
      output,
      1,
      true
    )
    assert.is_true(select(2, output:gsub("local 4.00 KiB\n", "")) > 200)
  end)

  it("tells an idle GPU from no source", function()
    local folder <close> = support.folder ""
    folder:expect("rm -r proc/[1-4]00; " .. FG .. " processes", 0, "No process holds GPU memory")
    folder:write("nvml", NO_NVML)
    folder:expect(FG .. " processes", 3, "unavailable", "no process has DRM fdinfo", "Not Loaded")
    folder:expect("rm -r proc; " .. FG .. " processes", 3, "proc: No such file")
  end)
end)

describe("framegate memory", function()
  -- `await TEXT` waits for the command to print it.
  local function attach(folder, command, steps, status)
    local script = [[
      await() { for _ in $(seq 400); do grep -q "$1" out && return; sleep 0.05; done; echo "never printed $1"; }
      : >out; %s >out 2>&1 & watcher=$!
      await local; %s
      wait $watcher; status=$?; cat out; exit $status]]
    return lines(folder:expect(script:format(command, steps), status or 0))
  end

  it("prints the value, each change, and zero when the process becomes a zombie", function()
    local folder <close> = support.folder(NO_NVML)
    local steps = [[sed -i 's/20480 KiB/48 MiB/' proc/300/fdinfo/4; await 48.00
      sed -i 's/) S/) Z/' proc/300/stat]]
    assert.same({
      "0000:04:00.0 local 20.00 MiB vram0 20.00 MiB",
      "0000:04:00.0 non_local 256.00 KiB gtt 256.00 KiB",
      "0000:04:00.0 local 48.00 MiB vram0 48.00 MiB",
      "0000:04:00.0 local 0 B",
      "0000:04:00.0 non_local 0 B",
      "process 300 exited",
    }, attach(folder, FG .. " memory 300", steps))
  end)

  it("follows a real process through NVML", function()
    local folder <close> = support.folder ""
    local command = "sleep 30 & game=$!; echo graphics $game 1024 >nvml; "
      .. FG:gsub("=proc", "=")
      .. " memory $game"
    local found = attach(folder, command, "sed -i 's/1024$/4096/' nvml; await 4.00; kill $game")
    assert.same(
      { GPU .. " local 1.00 KiB", GPU .. " local 4.00 KiB", GPU .. " local 0 B" },
      { table.unpack(found, #found - 3, #found - 1) }
    )
  end)

  it("ends on SIGINT with no return to zero, and when the PID is reused", function()
    local folder <close> = support.folder(NO_NVML)
    assert.equal(2, #attach(folder, FG .. " memory 300", "kill -INT $watcher"))
    local found = attach(folder, FG .. " memory 300", "sed -i s/8800/9900/ proc/300/stat")
    assert.equal("process 300 exited", found[#found])
  end)

  it("never shows a source that fails as zero", function()
    local folder <close> = support.folder "graphics 500 1024\n"
    local found = attach(folder, FG .. " memory 500", "echo list 999 >>nvml", 3)
    assert.equal(2, #found)
    assert.matches("could not list the processes", found[2])
  end)

  it("exits 3 with the reason when there is no figure", function()
    local folder <close> = support.folder "graphics 500 -1"
    folder:expect(FG .. " memory 400", 3, "v3d puts no memory keys", "no entry for process 400")
    folder:expect(FG .. " memory 500", 3, "no open file has DRM fdinfo", "has no figure for it")
  end)

  it("exits 2 for a bad or missing PID", function()
    local folder <close> = support.folder(NO_NVML)
    folder:expect(FG .. " memory", 2, "missing argument")
    folder:expect(FG .. " memory 999", 2, "no process 999 is running")
    for _, typed in ipairs { "0", "1.5", "self", "0x64", "99999999999999999999" } do
      folder:expect(FG .. " memory " .. typed, 2, "PID must be a whole number")
    end
  end)
end)
