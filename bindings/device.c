// Opening the process's one device: the choice of a backend, and a platform's context for it.
#include "gfx/device.h"

#include "gfx/gl/backend.h"
#include "host.h"
#include "platform/platform.h"

const fg_gfx_backend *const fgl_backend = &fg_gl_backend;

fg_device *fgl_device(lua_State *L) {
  fg_device *device = fgl_host(L)->device;
  if (!device) fgl_fail(L, "no device is open");
  return device;
}

void fgl_close_device(fg_host *host) {
  fg_device_destroy(host->device);
  if (host->context) host->platform->close(host->context);
  host->device = NULL;
  host->context = NULL;
}

// list(platform): what is known of each device, with none opened.
static int list(lua_State *L) {
  fg_error error;
  const fg_platform *platform = fg_platform_find(luaL_checkstring(L, 1), &error);
  int devices = platform ? platform->count_devices(&error) : 0;
  if (!devices) return fgl_push_failure(L, error.message);
  lua_createtable(L, devices, 0);
  for (int index = 0; index < devices; index++) {
    fg_device_listing listing = {0};
    if (platform->describe_device) listing = platform->describe_device(index);
    lua_newtable(L);
    fgl_set_boolean(L, "software", listing.software);
    if (listing.drm_file) fgl_set_string(L, "drm_file", listing.drm_file);
    lua_rawseti(L, -2, index + 1);
  }
  return 1;
}

// open(platform, index): closes any open device first.
static int open_device(lua_State *L) {
  fg_host *host = fgl_host(L);
  int index = (int)luaL_checkinteger(L, 2);
  fg_error error;
  fgl_close_device(host);
  host->platform = fg_platform_find(luaL_checkstring(L, 1), &error);
  if (host->platform) host->context = host->platform->open(index, &error);
  if (host->context) host->device = fg_device_create(fgl_backend, host->platform->get_proc, &error);
  const fg_device *device = host->device;
  if (!device) {
    fgl_close_device(host);
    return fgl_push_failure(L, error.message);
  }
  lua_newtable(L);
  fgl_set_string(L, "renderer", device->renderer);
  fgl_set_string(L, "vendor", device->vendor);
  fgl_set_string(L, "version", device->version);
  fgl_set_boolean(L, "compute", device->compute);
  fgl_set_boolean(L, "pipeline_statistics", device->pipeline_statistics);
  fgl_set_integer(L, "timer_bits", device->timer.valid_bits);
  return 1;
}

static int lost(lua_State *L) {
  const fg_device *device = fgl_host(L)->device;
  lua_pushboolean(L, device && device->lost);
  return 1;
}

int fgl_open_device(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"list", list}, {"open", open_device}, {"lost", lost}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
