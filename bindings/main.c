// The executable: it starts Lua, and hands the command line to scripts/framegate/main.lua.
// The supervisor and its workers both begin here. A reaper and a compiler need no Lua.
#include <stdio.h>
#include <string.h>

#include "host.h"
#include "os/reaper.h"
#include "radv/compiler.h"

enum { EXIT_UNMEASURED = 3 };

static int run(lua_State *L) {
  char **arguments = lua_touserdata(L, 1);
  fgl_open_modules(L);
  lua_newtable(L);
  for (int i = 1; arguments[0] && arguments[i]; i++) {
    lua_pushstring(L, arguments[i]);
    lua_rawseti(L, -2, i);
  }
  fgl_call(L, "framegate.main", "run", 1, 1);
  return 1;
}

int main(int argc, char **argv) {
  if (argc > 1 && strcmp(argv[1], "--reaper") == 0) return fg_reaper_main(argv + 2);
  if (argc > 1 && strcmp(argv[1], "--compile-pipelines") == 0) fg_radv_main(argv + 2);
  if (argc > 1 && strcmp(argv[1], "--guarded") == 0) return fg_reaper_run_guarded(argv + 2);
  if (argc > 1 && strcmp(argv[1], "--worker") == 0) fg_reaper_guard_worker();
  static fg_breadcrumbs breadcrumbs;
  fg_host host = {.breadcrumbs = &breadcrumbs};
  lua_State *L = luaL_newstate();
  if (!L) {
    fputs("error: out of memory\n", stderr);
    return EXIT_UNMEASURED;
  }
  *(fg_host **)lua_getextraspace(L) = &host;
  fgl_use_allocator(L, &host.memory);
  // Nearly all that a frame or a report makes dies at once. This mode frees it in small steps,
  // while it is still in the CPU's cache, so every frame pays about the same.
  lua_gc(L, LUA_GCGEN, 0, 0);
  lua_pushcfunction(L, run);
  lua_pushlightuserdata(L, argv);
  int status = EXIT_UNMEASURED;
  if (lua_pcall(L, 1, 1, 0) == LUA_OK)
    status = (int)lua_tointeger(L, -1);
  else
    fprintf(stderr, "error: %s\n", lua_tostring(L, -1));
  lua_close(L);
  fgl_close_devices(&host);
  return status;
}
