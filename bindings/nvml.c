// NVIDIA's figures for memory and clocks. Failures come back as nil and a message.
#include "counters/nvml.h"

#include "host.h"

// The UUIDs of the adapters that this process may open, which in a container may not be all.
static int adapters(lua_State *L) {
  fg_error error;
  unsigned count = 0;
  if (!fg_nvml_count_adapters(&count, &error)) return fgl_push_failure(L, error.message);
  lua_newtable(L);
  lua_Integer found = 0;
  for (unsigned index = 0; index < count; index++) {
    fg_nvml_uuid uuid;
    if (!fg_nvml_adapter(index, &uuid, &error)) continue;
    lua_pushstring(L, uuid.text);
    lua_rawseti(L, -2, ++found);
  }
  if (count > 0 && found == 0) return fgl_push_failure(L, error.message);
  return 1;
}

// processes(uuid): bytes by pid, or false where the driver has no figure. A process with both
// kinds of context is in both lists, each time with its whole usage.
static int processes(lua_State *L) {
  const char *uuid = luaL_checkstring(L, 1);
  lua_newtable(L);
  for (int compute = 1; compute >= 0; compute--) {
    fg_error error;
    const fg_nvml_process *list = NULL;
    unsigned count = 0;
    if (!fg_nvml_processes(uuid, compute, &list, &count, &error)) {
      if (compute) continue; // the graphics list is of use without it
      return fgl_push_failure(L, error.message);
    }
    for (unsigned i = 0; i < count; i++) {
      if (list[i].usage != FG_NVML_NO_FIGURE) {
        lua_pushinteger(L, (lua_Integer)list[i].usage);
      } else if (lua_rawgeti(L, -1, list[i].pid) == LUA_TNIL) { // else the other list's stands
        lua_pop(L, 1);
        lua_pushboolean(L, false);
      }
      lua_rawseti(L, -2, list[i].pid);
    }
  }
  return 1;
}

static int clocks(lua_State *L) {
  fg_error error;
  fg_nvml_clocks now;
  if (!fg_nvml_read_clocks(luaL_checkstring(L, 1), &now, &error))
    return fgl_push_failure(L, error.message);
  lua_newtable(L);
  fgl_set_integer(L, "graphics_mhz", now.graphics_mhz);
  fgl_set_integer(L, "memory_mhz", now.memory_mhz);
  if (now.has_reasons) fgl_set_integer(L, "reasons", (lua_Integer)now.reasons);
  return 1;
}

int fgl_open_nvml(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"adapters", adapters}, {"processes", processes}, {"clocks", clocks}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
