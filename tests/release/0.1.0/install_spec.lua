-- What an installed tree of 0.1.0 promised: its paths, types, symbols and packages.

local cli = require "tests.cli.support"
local install = require "tests.install.support"
local release = require "tests.release.support"

-- Shell words. lib* is lib, or lib64 on some systems.
local PATHS = [[
  bin/framegate lib*/framegate/libframegate-preload.so
  include/framegate/{framegate,gl,vulkan}.h lib*/libframegate.{a,so,so.0} lib*/pkgconfig/framegate.pc
  lib*/cmake/framegate/framegate-config{,-version}.cmake
  share/framegate/examples/{bloom,compute,counts,list,shadows}_test.lua
  share/framegate/examples/what_if/{fit,virtual_list,workgroup}_test.lua
  share/framegate/library-examples/{CMakeLists.txt,{gl,vulkan,d3d11}{.c,_test.lua}}
  share/framegate/scenes/{draw_calls,list,model,overdraw,particles,shadertoy,shadow_lights,uploads}.lua
  share/framegate/scenes/support/{check,orbit,patterns}.lua
  share/framegate/types/{canvas,framegate,gfx,world}.lua
  share/framegate/schema/results.schema.json share/framegate/selftest/run
  share/bash-completion/completions/framegate share/zsh/vendor-completions/_framegate
  share/fish/vendor_completions.d/framegate.fish
  share/doc/framegate/{README.md,LICENSE,docs/install.md,licenses/{DejaVu,argparse,cglm,glad}.txt}]]

local SYMBOLS = [[
  fg_frame_begin fg_frame_end fg_frame_poll fg_frame_print fg_frame_recycle fg_gl_create fg_last_error
  fg_profiler_destroy fg_profiler_memory fg_profiler_totals fg_profiler_wait fg_section_begin
  fg_section_end fg_vulkan_create fg_vulkan_set_commands]]

local MAIN = [[
#include <framegate/gl.h>
int main(void) { return fg_gl_create(NULL) || puts("linked") < 0; }
]]

local PROJECT = [[
cmake_minimum_required(VERSION 3.21)
project(game C)
enable_testing()
find_package(framegate 0.1 REQUIRED)
foreach(library framegate shared)
  add_executable(with_${library} main.c)
  target_link_libraries(with_${library} PRIVATE framegate::${library})
endforeach()
add_test(NAME version COMMAND framegate::cli --version)
framegate_add_tests(a_test.lua PREFIX perf. OPTIONS --frames 2 PROPERTIES LABELS mine)
]]

describe("the installed tree of 0.1.0", function()
  local folder
  setup(function()
    folder = install.installed {
      ["main.c"] = MAIN,
      ["CMakeLists.txt"] = PROJECT,
      ["a_test.lua"] = cli.PRELUDE
        .. 'fg.test("two", function() assert(fg.run(tiny, quick).frames == 2) end)',
    }
    folder:expect("mv 'moved tree' tree", 0)
  end)
  teardown(function()
    local _ <close> = folder
  end)

  it("has its paths", function()
    folder:expect("cd tree && bash -c " .. cli.quote("ls -L " .. PATHS:gsub("\n", " ")), 0)
  end)

  it("declares its names for editors", function()
    local declared = release.declarations(folder:expect("cat tree/share/framegate/types/*.lua", 0))
    for class, members in pairs(dofile(release.folder .. "/names.lua")) do
      assert(declared[class], class .. " is not declared")
      for member in members:gmatch "%S+" do
        assert(declared[class][member], class .. "." .. member .. " is not declared")
      end
    end
  end)

  it("has its soname, and exports its functions", function()
    local headers = folder:expect("objdump -p tree/lib*/libframegate.so", 0)
    assert.equal("libframegate.so.0", headers:match "SONAME +(%S+)")
    local exported = folder:expect("nm -D --defined-only tree/lib*/libframegate.so.0", 0)
    for symbol in SYMBOLS:gmatch "%S+" do
      assert.matches(" T " .. symbol .. "[@\n]", exported)
    end
  end)

  it("is found by pkg-config", function()
    folder:expect(
      [[export PKG_CONFIG_PATH=$(echo "$PWD"/tree/lib*/pkgconfig)
      cc main.c $(pkg-config --cflags --libs 'framegate >= 0.1.0') &&
      LD_LIBRARY_PATH=$(pkg-config --variable=libdir framegate) ./a.out]],
      0,
      "linked"
    )
  end)

  it("has its CMake targets, and framegate_add_tests", function()
    folder:expect(
      'cmake -G Ninja -B build "-DCMAKE_PREFIX_PATH=$PWD/tree" && cmake --build build',
      0
    )
    folder:expect("build/with_framegate && build/with_shared", 0, "linked\nlinked")
    folder:expect(
      "ctest --test-dir build --output-on-failure",
      0,
      "perf.",
      "mine",
      "0 tests failed out of 2"
    )
  end)
end)
