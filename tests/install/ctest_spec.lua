local cli = require "tests.cli.support"
local install = require "tests.install.support"

local CONFIGURE = 'cmake -G Ninja -S project -B build "-DCMAKE_PREFIX_PATH=$PWD/moved tree"'
local CTEST = "ctest --test-dir build -j2 --output-on-failure "

local function project(call, tests)
  return install.installed {
    ["project/CMakeLists.txt"] = [[
      cmake_minimum_required(VERSION 3.21)
      project(game NONE)
      enable_testing()
      add_subdirectory(engine)]],
    ["project/engine/CMakeLists.txt"] = "find_package(framegate 0.1 REQUIRED)\n" .. call,
    ["project/engine/perf/a_test.lua"] = cli.PRELUDE .. tests,
  }
end

-- Four tests that each hold a lock on the device that framegate was given, while `meanwhile` runs.
local function holders(meanwhile)
  return ([[
    for i = 1, 4 do
      fg.test("holds " .. i, function()
        local function parent(pid) return io.open("/proc/" .. pid .. "/stat"):read("a"):match "%%) . (%%d+)" end
        local supervisor = parent(parent "self") -- the worker's reaper is between them
        local device = io.open("/proc/" .. supervisor .. "/cmdline"):read("a"):match "%%-%%-device\0(%%d+)"
        assert(os.execute("mkdir busy" .. device), "the device is shared")
        fg.run(tiny, quick)
        assert(os.execute(("touch used%%s && %s && rmdir busy%%s"):format(device, device)))
      end)
    end]]):format(meanwhile)
end

describe("framegate_add_tests", function()
  it("registers each test under its name, with its tags and its fate", function()
    local names =
      { "a", "a;b", "[open", "]]=]", [["q" \ ${X} $<1:x> $(y) 'z']], "--help", "é\n\t#" }
    names[#names + 1] = cli.AWKWARD
    local tests = [[
      fg.test("skips", function() fg.skip "not today" end)
      fg.test("fails", { tags = { "slow", "red" } }, function() assert(false, "over budget") end)
      fg.test("options", function()
        assert(fg.run(tiny, quick).frames == 2)
        assert(os.getenv "A" == '$"')
      end)
    ]]
    for index, name in ipairs(names) do
      tests = tests
        .. ("fg.test(%q, function() os.execute 'echo %d >> ran' end)\n"):format(name, index)
    end
    local folder <close> = project(
      [=[framegate_add_tests(perf PREFIX gpu/ OPTIONS --frames 2 PROPERTIES ENVIRONMENT [[A=$"]])]=],
      tests
    )
    folder:expect(CONFIGURE, 0)
    local output = folder:expect(CTEST, 8, "over budget", "gpu/perf/a_test.lua: a;b")
    assert.matches("1 tests failed out of 11", output)
    assert.matches("skips %(Skipped%)", output)
    assert.matches("fails %(Failed%)", output)
    assert.equal("1\n2\n3\n4\n5\n6\n7\n8\n", folder:expect("sort project/engine/ran", 0))
    folder:expect(CTEST .. "-N -L slow", 0, ": fails", "Total Tests: 1\n")

    folder:write("project/engine/perf/broken_test.lua", "local = 1")
    folder:expect(
      CTEST .. "-R 'listing|options'",
      8,
      "broken_test.lua:1",
      "1 tests failed out of 2"
    )
  end)

  it("runs one test at a time on a machine with one device", function()
    local folder <close> = project("framegate_add_tests(perf)", holders "sleep 0.3")
    folder:expect(CONFIGURE .. " && " .. CTEST, 0, "0 tests failed out of 4")
  end)

  it("runs two at a time on two devices", function()
    local both_used = "timeout 30 sh -c 'until [ -e used0 -a -e used1 ]; do sleep 0.1; done'"
    local folder <close> = project("framegate_add_tests(perf)", holders(both_used))
    folder:write(
      "gpus.json",
      [[{ "version": { "major": 1, "minor": 0 }, "local": [{ "gpus": [{ "id": "0" }, { "id": "1" }] }] }]]
    )
    -- A second copy of Mesa's library is a second device.
    local vendor = '{ "file_format_version": "1.0.0", "ICD": { "library_path": "%s" } }'
    folder:write("first.json", vendor:format "libEGL_mesa.so.0")
    folder:write("second.json", vendor:format(folder.path .. "/second.so"))
    folder:expect("cp /usr/lib/*/libEGL_mesa.so.0 second.so && " .. CONFIGURE, 0)
    -- The copy may be of another version than the Mesa under test, and must not share its cache.
    local two =
      "MESA_SHADER_CACHE_DISABLE=true __EGL_VENDOR_LIBRARY_FILENAMES=$PWD/first.json:$PWD/second.json "
    folder:expect(
      two .. CTEST .. "--resource-spec-file $PWD/gpus.json",
      0,
      "0 tests failed out of 4"
    )
  end)

  it("allots every GPU that is listed, and no other device", function()
    local folder <close> = project("framegate_add_tests(perf)", "")
    folder:expect(CONFIGURE, 0)
    folder:write(
      "moved tree/bin/framegate",
      [[#!/bin/sh
      printf '%s\n' '0  unusable: no context' '1  Radeon [a; b' '2  GeForce' \
        '3  llvmpipe (a software renderer, not a GPU)']]
    )
    folder:expect(CTEST .. "-N", 0)
    local resources = folder:json "build/engine/framegate-tests-0-gpus.json"
    assert.same({ { id = "1" }, { id = "2" } }, resources["local"][1].gpus)
  end)

  it("refuses a wrong call", function()
    local folder <close> = project("", "")
    for call, message in pairs {
      [""] = "name at least one file",
      ["perf OPTION --frames"] = '"OPTION" is no file or folder',
      ["perf PREFIX"] = "PREFIX has no value",
      ["perf OPTIONS --device=1"] = "OPTIONS cannot have --device",
    } do
      local text = "find_package(framegate REQUIRED)\nframegate_add_tests(%s)"
      folder:write("project/engine/CMakeLists.txt", text:format(call))
      folder:expect(CONFIGURE, 1, message)
    end
  end)
end)
