// Gives a Lua state its libraries: the standard ones, the bindings and the embedded scripts.
#include <lualib.h>

#include "base/embedded.h"
#include "host.h"

extern const fg_embedded_file fg_lua_files[], fg_schema_files[];

// The module "framegate.native". native.meta.lua describes it.
static int open_native(lua_State *L) {
  static const luaL_Reg parts[] = {
      {"adapter", fgl_open_adapter},
      {"assets", fgl_open_assets},
      {"breadcrumbs", fgl_open_breadcrumbs},
      {"canvas", fgl_open_canvas},
      {"counters", fgl_open_counters},
      {"csv", fgl_open_csv},
      {"descriptor", fgl_open_descriptor},
      {"device", fgl_open_device},
      {"gfx", fgl_open_gfx},
      {"glsl", fgl_open_glsl},
      {"image", fgl_open_image},
      {"json", fgl_open_json},
      {"nvml", fgl_open_nvml},
      {"preload", fgl_open_preload},
      {"process", fgl_open_process},
      {"samples", fgl_open_samples},
      {"source", fgl_open_source},
      {"sqlite", fgl_open_sqlite},
      {"stream", fgl_open_stream},
      {"system", fgl_open_system},
      {"timer_check", fgl_open_timer_check},
      {"window", fgl_open_window},
      {"vertices", fgl_open_vertices},
      {"world", fgl_open_world},
      {NULL, NULL},
  };
  lua_newtable(L);
  for (const luaL_Reg *part = parts; part->name; part++) {
    lua_pushcfunction(L, part->func);
    lua_call(L, 0, 1);
    lua_setfield(L, -2, part->name);
  }
  fgl_set_string(L, "results_schema", fg_embedded_find(fg_schema_files, "results")->data);
  fgl_set_string(L, "version", FG_VERSION);
  return 1;
}

static int load_embedded(lua_State *L) {
  const fg_embedded_file *file = lua_touserdata(L, lua_upvalueindex(1));
  if (luaL_loadbuffer(L, file->data, (size_t)(file->end - file->data), file->name) != LUA_OK)
    return lua_error(L);
  lua_call(L, 0, 1);
  return 1;
}

// "framegate/cli/init.lua" is the module "framegate.cli". Each is loaded when first required.
static void preload_modules(lua_State *L) {
  luaL_getsubtable(L, LUA_REGISTRYINDEX, LUA_PRELOAD_TABLE);
  int preload = lua_gettop(L);
  for (const fg_embedded_file *file = fg_lua_files; file->name; file++) {
    const char *stem = luaL_gsub(L, luaL_gsub(L, file->name, "/init.lua", ""), ".lua", "");
    luaL_gsub(L, stem, "/", ".");
    lua_pushlightuserdata(L, (void *)file);
    lua_pushcclosure(L, load_embedded, 1);
    lua_rawset(L, preload);
    lua_settop(L, preload);
  }
  lua_pushcfunction(L, open_native);
  lua_setfield(L, preload, "framegate.native");
}

void fgl_open_modules(lua_State *L) {
  luaL_openlibs(L);
  lua_getglobal(L, "require");
  lua_setfield(L, LUA_REGISTRYINDEX, FGL_REQUIRE);
  preload_modules(L);
}
