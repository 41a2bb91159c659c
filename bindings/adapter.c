// The adapter under an API's open device. Each function gives nothing where the driver does not
// say.
#include "gfx/device.h"
#include "host.h"

// Its 16 bytes.
static int uuid(lua_State *L) {
  const fg_device *device = fgl_host(L)->apis[fgl_api_at(L, 1)].device;
  uint8_t bytes[FG_UUID_SIZE] = {0};
  if (!device || !fg_device_uuid(device, bytes)) return 0;
  lua_pushlstring(L, (const char *)bytes, sizeof bytes);
  return 1;
}

static int memory(lua_State *L) {
  const fg_device *device = fgl_host(L)->apis[fgl_api_at(L, 1)].device;
  fg_device_memory figures;
  if (!device || device->lost || !fg_device_read_memory(device, &figures)) return 0;
  lua_newtable(L);
  fgl_set_string(L, "extension", figures.extension);
  fgl_set_integer(L, "free", figures.free);
  if (figures.total) fgl_set_integer(L, "total", figures.total);
  return 1;
}

// An array of { usage, budget, is_local }, for this process.
static int heaps(lua_State *L) {
  const fg_device *device = fgl_host(L)->apis[fgl_api_at(L, 1)].device;
  fg_stream_heap figures[FG_MAX_HEAPS];
  size_t count = device && !device->lost ? fg_device_read_heaps(device, figures) : 0;
  if (!count) return 0;
  lua_newtable(L);
  for (size_t i = 0; i < count; i++) {
    lua_newtable(L);
    fgl_set_integer(L, "usage", (lua_Integer)figures[i].usage);
    fgl_set_integer(L, "budget", (lua_Integer)figures[i].budget);
    fgl_set_boolean(L, "is_local", figures[i].local);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

int fgl_open_adapter(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"uuid", uuid}, {"memory", memory}, {"heaps", heaps}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
