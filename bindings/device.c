// Opening the process's devices, at most one for each graphics API: the choice of a backend, and a
// platform's context or window for it.
#include "gfx/device.h"

#include "gfx/gl/backend.h"
#include "gfx/vulkan/backend.h"
#include "host.h"
#include "platform/platform.h"
#include "timers/vulkan_devices.h"

static const char *const API_NAMES[] = {[FGL_OPENGL] = "gl", [FGL_VULKAN] = "vulkan", NULL};

const fg_gfx_backend *fgl_backend(fgl_api api) {
  return api == FGL_VULKAN ? &fg_vulkan_backend : &fg_gl_backend;
}

fgl_api fgl_api_at(lua_State *L, int index) {
  const fg_host *host = fgl_host(L);
  if (!lua_isnoneornil(L, index)) return (fgl_api)luaL_checkoption(L, index, NULL, API_NAMES);
  return host->device && host->device == host->apis[FGL_VULKAN].device ? FGL_VULKAN : FGL_OPENGL;
}

fg_device *fgl_device_at(lua_State *L, int index) {
  fg_device *device = fgl_host(L)->apis[fgl_api_at(L, index)].device;
  if (!device) fgl_fail(L, "no device is open");
  return device;
}

void fgl_use_device(fg_host *host, fg_device *device) {
  host->device = device;
  fg_current_meter = device ? device->meter : NULL;
}

static void close_api(fg_host *host, fgl_api api) {
  fgl_api_device *open = &host->apis[api];
  fgl_use_device(host, open->device);
  fg_device_destroy(open->device);
  if (open->context) open->platform->close(open->context);
  *open = (fgl_api_device){0};
  fgl_use_device(host, host->apis[api == FGL_VULKAN ? FGL_OPENGL : FGL_VULKAN].device);
}

void fgl_close_devices(fg_host *host) {
  close_api(host, FGL_VULKAN);
  close_api(host, FGL_OPENGL);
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

static int list_vulkan(lua_State *L) {
  fg_error error;
  fg_listed_devices devices;
  if (!fg_vulkan_list_devices(&devices, &error)) return fgl_push_failure(L, error.message);
  lua_newtable(L);
  for (size_t i = 0; i < devices.count; i++) {
    const fg_listed_device *device = &devices.items[i];
    lua_newtable(L);
    fgl_set_string(L, "renderer", device->renderer);
    fgl_set_boolean(L, "software", device->software);
    if (device->has_uuid) fgl_set_bytes(L, "uuid", device->uuid, sizeof device->uuid);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

static bool open_context(fgl_api_device *open, fg_device_request *request, fg_error *error) {
  open->context = open->platform->open(request->index, error);
  request->get_proc = open->platform->get_proc;
  return open->context;
}

static bool open_vulkan_window(fgl_api_device *open, fg_device_request *request, fg_error *error) {
  const fg_window_calls *calls = open->platform->window;
  if (!calls) return fg_fail(error, FG_UNAVAILABLE, "%s has no windows", open->platform->name);
  open->context = calls->open_for_vulkan(error);
  if (!open->context) return false;
  fg_device_window *window = &request->window;
  *window = (fg_device_window){.self = open->context,
                               .create_surface = calls->create_surface,
                               .pixel_size = calls->pixel_size};
  window->extensions = calls->vulkan_extensions(open->context, &window->extension_count);
  return true;
}

static bool open_api(fgl_api_device *open, fgl_api api, const char *platform, int index,
                     fg_error *error) {
  fg_device_request request = {.index = index};
  if (platform) {
    open->platform = fg_platform_find(platform, error);
    if (!open->platform) return false;
    if (api == FGL_OPENGL && !open_context(open, &request, error)) return false;
    if (api == FGL_VULKAN && !open_vulkan_window(open, &request, error)) return false;
  }
  open->device = fg_device_create(fgl_backend(api), &request, error);
  return open->device;
}

// open(api, platform, index): closes that API's open device first. Vulkan needs a platform only for
// a window.
static int open_device(lua_State *L) {
  fg_host *host = fgl_host(L);
  fgl_api api = fgl_api_at(L, 1);
  const char *platform = api == FGL_VULKAN ? luaL_optstring(L, 2, NULL) : luaL_checkstring(L, 2);
  int index = (int)luaL_checkinteger(L, 3);
  fg_error error;
  close_api(host, api);
  if (!open_api(&host->apis[api], api, platform, index, &error)) {
    close_api(host, api);
    return fgl_push_failure(L, error.message);
  }
  fg_device *device = host->apis[api].device;
  fgl_use_device(host, device);
  lua_newtable(L);
  fgl_set_string(L, "renderer", device->renderer);
  fgl_set_string(L, "vendor", device->vendor);
  fgl_set_string(L, "version", device->version);
  fgl_set_boolean(L, "compute", device->compute);
  fgl_set_boolean(L, "pipeline_statistics", device->pipeline_statistics);
  lua_newtable(L);
  for (int feature = 0; feature < FG_FEATURE_COUNT; feature++)
    fgl_set_boolean(L, fg_feature_names[feature], device->features[feature]);
  lua_setfield(L, -2, "features");
  fgl_set_integer(L, "timer_bits", device->timer.valid_bits);
  return 1;
}

static int close_device(lua_State *L) {
  close_api(fgl_host(L), fgl_api_at(L, 1));
  return 0;
}

// Whether any of them is.
static int lost(lua_State *L) {
  bool found = false;
  for (fgl_api api = 0; api < FGL_API_COUNT; api++) {
    const fg_device *device = fgl_host(L)->apis[api].device;
    found = found || (device && device->lost);
  }
  lua_pushboolean(L, found);
  return 1;
}

// The API of the scene whose setup, frame or finish is running, if one is.
static int running_api(lua_State *L) {
  if (!fgl_host(L)->gfx) return 0;
  lua_pushstring(L, API_NAMES[fgl_api_at(L, 1)]);
  return 1;
}

int fgl_open_device(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"list", list}, {"list_vulkan", list_vulkan}, {"open", open_device}, {"close", close_device},
      {"lost", lost}, {"running_api", running_api}, {NULL, NULL}};
  luaL_newlib(L, functions);
  lua_newtable(L);
  for (int feature = 0; feature < FG_FEATURE_COUNT; feature++)
    fgl_set_string(L, fg_feature_names[feature], fg_feature_phrases[feature]);
  lua_setfield(L, -2, "FEATURES");
  return 1;
}
