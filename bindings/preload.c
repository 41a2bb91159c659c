// native.preload: what the build knows about the libraries that are preloaded into a program under
// test. measure/program/environment.lua finds them with it.
#include "base/embedded.h"
#include "host.h"

extern const fg_embedded_file fg_preload_files[];

// content(name): the copy of a library that is built into this executable.
static int content(lua_State *L) {
  const fg_embedded_file *library = fg_embedded_find(fg_preload_files, luaL_checkstring(L, 1));
  luaL_argcheck(L, library, 1, "no such library");
  lua_pushlstring(L, library->data, (size_t)(library->end - library->data));
  return 1;
}

int fgl_open_preload(lua_State *L) {
  static const luaL_Reg functions[] = {{"content", content}, {NULL, NULL}};
  luaL_newlib(L, functions);
  fgl_set_string(L, "NAME", FG_PRELOAD_NAME);
  fgl_set_string(L, "CLOCK_NAME", FG_CLOCK_NAME);
  fgl_set_string(L, "FOLDER", FG_PRELOAD_FOLDER);
  if (*FG_SANITIZER_RUNTIME) fgl_set_string(L, "SANITIZER_RUNTIME", FG_SANITIZER_RUNTIME);
  return 1;
}
