// native.preload: what the build knows about the library that is preloaded into a program under
// test. measure/program/environment.lua finds the library with it.
#include "base/embedded.h"
#include "host.h"

extern const fg_embedded_file fg_preload_files[];

// content(): the copy of the library that is built into this executable.
static int content(lua_State *L) {
  const fg_embedded_file *library = fg_preload_files;
  lua_pushlstring(L, library->data, (size_t)(library->end - library->data));
  return 1;
}

int fgl_open_preload(lua_State *L) {
  static const luaL_Reg functions[] = {{"content", content}, {NULL, NULL}};
  luaL_newlib(L, functions);
  fgl_set_string(L, "NAME", FG_PRELOAD_NAME);
  fgl_set_string(L, "FOLDER", FG_PRELOAD_FOLDER);
  return 1;
}
