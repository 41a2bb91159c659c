local cli = require "tests.cli.support"
local install = require "tests.install.support"

local STRICT = " -Wall -Wextra -Wpedantic -Werror "
local PKG_CONFIG = 'export PKG_CONFIG_PATH="$(dirname tree/lib*/pkgconfig/framegate.pc)"; '

-- It makes every call, and is both C and C++.
local EVERYTHING = [[
#include <framegate/gl.h>
#include <framegate/vulkan.h>
#include <string.h>
static fg_gl_desc gl;
static fg_vulkan_desc vulkan;
int main(void) {
  fg_profiler *profiler = fg_gl_create(&gl);
  puts(fg_last_error());
  fg_profiler_destroy(fg_vulkan_create(&vulkan));
  fg_vulkan_set_commands(profiler, NULL);
  fg_frame_begin(profiler);
  fg_section_begin(profiler, "a section's name");
  fg_section_end(profiler);
#ifdef __cplusplus
  { fg_scoped_section scoped(profiler, "a section's name"); }
#endif
  fg_frame_end(profiler);
  fg_profiler_wait(profiler);
  fg_frame_print(fg_frame_poll(profiler), stdout);
  fg_frame_recycle(profiler, NULL);
  printf("%s, %d frames\n", profiler ? "made" : "refused", (int)fg_profiler_totals(profiler)->measured);
  return fg_profiler_memory(profiler) != NULL;
}
]]

describe("the installed library, moved,", function()
  local folder
  setup(function()
    folder = install.installed { ["main.c"] = EVERYTHING }
    folder:expect("ln -s 'moved tree' tree", 0)
  end)
  teardown(function()
    local _ <close> = folder
  end)

  it("builds the examples outside the checkout, and their Lua tests gate them", function()
    folder:expect("cp -r tree/share/framegate/library-examples examples", 0)
    local configure = 'cmake -G Ninja -S examples -B build "-DCMAKE_PREFIX_PATH=$PWD/moved tree"'
    folder:expect(configure .. " && cmake --build build", 0)
    local ctest = "XDG_RUNTIME_DIR=$PWD ctest --test-dir build --output-on-failure"
    folder:expect(ctest, 0, "OpenGL example", "Vulkan example", "0 tests failed out of 2")
  end)

  it("exports the headers' functions alone, and links no graphics API", function()
    local declared =
      "cat tree/include/framegate/*.h | sed -n 's/^FG_API[^(]*[ *]\\(fg_[a-z_]*\\)(.*);$/\\1/p'"
    local exported = "nm -D --defined-only -j tree/lib*/libframegate.so"
    local names = folder:expect(declared .. " | sort", 0, "fg_gl_create", "fg_frame_poll")
    assert.equal(names, folder:expect(exported .. " | sort", 0))
    local archive =
      folder:expect("nm -g --defined-only -j tree/lib*/libframegate.a", 0, "fg_gl_create")
    for name in archive:gmatch "%S+" do
      assert.matches("^fg_", name)
    end
    local headers = folder:expect("objdump -p tree/lib*/libframegate.so", 0, "libframegate.so.0")
    assert.matches("NEEDED +libc%.so", headers)
    for needed in headers:gmatch "NEEDED +lib(%S-)%.so" do
      assert(({ c = true, m = true, dl = true, pthread = true })[needed], needed)
    end
  end)

  it("works through pkg-config: shared from C99, static from C++11", function()
    local shared = "cc -std=c99" .. STRICT .. "main.c $(pkg-config --cflags --libs framegate)"
    local run = " && LD_LIBRARY_PATH=$(pkg-config --variable=libdir framegate) ./a.out"
    folder:expect(PKG_CONFIG .. shared .. run, 0, "get_proc is needed", "refused, 0 frames")
    local static = "c++ -std=c++11 -static -x c++"
      .. STRICT
      .. "main.c $(pkg-config --static --cflags --libs framegate)"
    folder:expect(PKG_CONFIG .. static .. " && ./a.out", 0, "get_proc is needed")
  end)

  it("is compiled away by FG_DISABLE", function()
    for _, compiler in ipairs { "cc -O0", "c++ -O1 -x c++" } do
      local build = compiler .. STRICT .. "-DFG_DISABLE -Itree/include main.c"
      folder:expect(build .. " && ./a.out", 0, "made, 0 frames")
      assert.not_matches(" [TtUW] %S*fg_", folder:expect("nm a.out", 0, " T main"))
      if compiler:find "O1" then
        assert.not_matches("a section's name", assert(folder:read "a.out"))
      end
    end
  end)
end)

describe("the library in an engine's own build", function()
  -- Nothing can be found: the compiler is all that it has.
  local BARE = " -DCMAKE_DISABLE_FIND_PACKAGE_PkgConfig=ON -DCMAKE_FIND_ROOT_PATH=/nowhere"
    .. " -DCMAKE_FIND_ROOT_PATH_MODE_INCLUDE=ONLY -DCMAKE_FIND_ROOT_PATH_MODE_LIBRARY=ONLY"

  for way, lines in pairs {
    add_subdirectory = "add_subdirectory([[%s]] framegate)\nset(library framegate::framegate)",
    FetchContent = [[include(FetchContent)
      FetchContent_Declare(framegate SOURCE_DIR [=[%s]=])
      FetchContent_MakeAvailable(framegate)
      set(library framegate::shared)]],
  } do
    it("needs none of the runner's dependencies with " .. way, function()
      local folder <close> = cli.folder {
        ["main.c"] = [[#include <framegate/gl.h>
          int main(void) { fg_gl_create(NULL); return puts(fg_last_error()) < 0; }]],
        ["CMakeLists.txt"] = "cmake_minimum_required(VERSION 3.21)\nproject(game C)\n"
          .. lines:format(cli.root)
          .. "\nadd_executable(game main.c)\ntarget_link_libraries(game ${library})",
      }
      folder:expect("cmake -G Ninja -B build" .. BARE .. " && cmake --build build", 0)
      folder:expect("build/game", 0, "the description is NULL")
      assert.matches("CMAKE_BUILD_TYPE:STRING=\n", folder:read "build/CMakeCache.txt")
      folder:expect("cmake --install build --prefix tree && test ! -e tree", 0)
    end)
  end
end)
