-- --device on a machine with several GPUs, which several_gpus.c fakes.

local cli = require "tests.cli.support"
local support = require "tests.programs.support"

local GPUS = ("LD_LIBRARY_PATH=%s/several_gpus:$LD_LIBRARY_PATH "):format(cli.quote(support.games))
local TEST = " $FG test a_test.lua --timer serial "
local CHECKED = ':budget { frame = "9s" }'

local function runs(program)
  return ("fg.run(%s, few)%s"):format(program, CHECKED)
end

-- The game, started by a script that first runs `command`.
local function wrapped(command, env)
  local script = command .. '; exec "$0"'
  return ('fg.program { "sh", "-c", %q, GAMES .. "/egl_game", env = %s }'):format(
    script,
    env or "{}"
  )
end

describe("--device among several GPUs", function()
  it("opens only a numbered device, and later workers only the one that the first chose", function()
    local test = cli.PRELUDE .. 'fg.test("t", function() fg.run(tiny, quick) end)'
    local folder <close> = cli.folder { ["a_test.lua"] = test, ["b_test.lua"] = test }
    folder:expect(GPUS .. "$FG test --device 1", 0, "device: Twin")
    assert.equal("111", folder:read "opened")
    folder:expect("rm opened; " .. GPUS .. "$FG test --device llvmpipe", 0, "device: llvmpipe")
    assert.equal("012" .. "22", folder:read "opened")
    folder:expect("rm opened; " .. GPUS .. "$FG test --device 3", 3, "none of the numbers 0 to 2")
    assert.is_nil(folder:read "opened")
  end)

  it("steers a program on each of EGL's headless platforms", function()
    local folder <close> = support.tests {
      surfaceless = runs 'game ""',
      default = runs 'game "default"',
      device = runs 'game "device"',
    }
    assert.not_matches("device unchecked", folder:expect(GPUS .. TEST .. "--device 1", 0))
    assert.equal("11" .. "111", folder:read "opened")
  end)

  it("steers a program between two real drivers", function()
    local script = [[exec "$0" vendor $1 >> vendors]]
    local folder <close> = support.tests {
      t = ([[for _, way in ipairs { "", "default", "device" } do %s end]]):format(
        runs(('fg.program { "sh", "-c", %q, GAMES .. "/egl_game", way }'):format(script))
      ),
    }
    -- A copy of Mesa's library, under another vendor's name, is a second device.
    local vendor = '{ "file_format_version": "1.0.0", "ICD": { "library_path": "%s" } }'
    folder:write("first.json", vendor:format "libEGL_mesa.so.0")
    folder:write("second.json", vendor:format(folder.path .. "/second.so"))
    folder:expect("sed 's/Mesa Project/Mesa Another/' /usr/lib/*/libEGL_mesa.so.0 > second.so", 0)
    local two = "MESA_SHADER_CACHE_DISABLE=true"
      .. " __EGL_VENDOR_LIBRARY_FILENAMES=$PWD/first.json:$PWD/second.json"
    local last = folder:expect(two .. " $FG devices | tail -1", 0):match "^%d+"
    folder:expect(two .. TEST .. "--device " .. last, 0)
    assert.equal(("Mesa Another\n"):rep(3), folder:read "vendors")
  end)

  it("gives the drivers their variables, unless the user has set them", function()
    local folder <close> = support.tests { t = runs(wrapped "env > seen") }
    folder:expect("mkdir -p class/drm/card1 0000:0a:00.0", 0)
    folder:expect("ln -s $PWD/0000:0a:00.0 class/drm/card1/device", 0)
    local function seen(variables, options, ...)
      folder:expect("FRAMEGATE_SYS=$PWD " .. GPUS .. variables .. TEST .. options, 0)
      return folder:expect("cat seen", 0, ...)
    end
    local ONLY_ONE = "MESA_VK_DEVICE_SELECT_FORCE_DEFAULT_DEVICE=1\n"
    seen("", "--device 1", "DRI_PRIME=pci-0000_0a_00_0\n", "VENDOR_LIBRARY_NAME=mesa\n", ONLY_ONE)
    seen("", "--device 2", "LIBGL_ALWAYS_SOFTWARE=1\n", "DEVICE_SELECT=10005:0\n", ONLY_ONE)
    seen("GPUS_NVIDIA=1 DRI_PRIME=7", "--device 1", "DRI_PRIME=7\n", "OFFLOAD=1\n", "NAME=nvidia\n")
    assert.not_matches("VENDOR_LIBRARY_NAME", seen("", ""))
  end)

  it("does not pass a program that ran on the identical card, or in software", function()
    local twin = wrapped "export GPUS_STUCK_ON=0"
    local folder <close> = support.tests {
      alone = runs(twin),
      compared = ("fg.compare(game '', %s, few)"):format(twin),
      software = runs(wrapped "export GPUS_STUCK_ON=2"),
    }
    folder:expect(GPUS .. TEST .. "--device 1 --json r.json", 3)
    local tests = folder:json("r.json").tests
    assert.matches("ran on another Twin, not on device 1", tests[1].stop.message)
    assert.matches("ran on another Twin, not on device 1", tests[2].stop.message)
    assert.matches("ran on llvmpipe.*, not on device 1", tests[3].stop.message)
  end)

  it("tells a Vulkan engine's card by its UUID", function()
    local replay = [[fg.program { "sh", "-c", 'cat twin.fgcap > "$FRAMEGATE_PIPE"' }]]
    local folder <close> = support.tests { t = ("fg.run(%s, all)"):format(replay) .. CHECKED }
    local engine = cli.quote(support.games .. "/../library/vulkan_example")
    folder:expect(
      "VK_ICD_FILENAMES=$(echo /usr/share/vulkan/icd.d/lvp_icd*) XDG_RUNTIME_DIR=$PWD"
        .. (" FRAMEGATE_TIMER=serial FRAMEGATE_CAPTURE=a.fgcap %s 3"):format(engine),
      0
    )
    -- Lavapipe's stream, under the name and the UUID of card 1. Its own UUID starts with "mesa".
    local as_card = folder:read("a.fgcap"):gsub("llvmpipe", "Twin GPU")
    local renamed, uuids = as_card:gsub("mesa" .. ("."):rep(12), ("\2"):rep(16))
    assert.equal(1, uuids)
    folder:write("twin.fgcap", renamed)
    assert.not_matches("device unchecked", folder:expect(GPUS .. TEST .. "--device 1", 0))
    folder:expect(GPUS .. TEST .. "--device 0", 3, "ran on Twin GPU", "not on device 0")
  end)

  it("lets a program's own env choose, and says where it ran", function()
    local folder <close> = support.tests { t = runs(wrapped("env > seen", "{ DRI_PRIME = '0' }")) }
    folder:expect(GPUS .. TEST .. "--device 1", 0, "has DRI_PRIME, and it ran on another Twin")
    assert.not_matches("VENDOR_LIBRARY_NAME", folder:read "seen")
  end)

  it("says when the driver does not tell, which --strict fails", function()
    local folder <close> = support.tests { t = runs 'game ""' }
    local command = "GPUS_NO_UUID=1 " .. GPUS .. TEST .. "--device 1"
    folder:expect(command, 0, "device unchecked: the program ran on Twin")
    folder:expect(command .. " --strict", 1, "device unchecked")
  end)
end)
