// `native.timer_check`: runs the timer check on the open device or on Vulkan's, and gives each
// result as a TimerCheck (results/timer_verdict.lua), which is also the form that result files
// store.
#include "profiler/timer_check.h"

#include "gfx/device.h"
#include "host.h"
#include "timers/vulkan_devices.h"

static const double NS_PER_MS = 1e6;

static void set_list(lua_State *L, const char *key, const double *values, size_t count,
                     double unit) {
  lua_newtable(L);
  for (size_t i = 0; i < count; i++) {
    lua_pushnumber(L, values[i] / unit);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_setfield(L, -2, key);
}

static void set_loads(lua_State *L, const fg_timer_check *check) {
  lua_newtable(L);
  for (size_t i = 0; i < check->load_count; i++) {
    lua_newtable(L);
    fgl_set_string(L, "name", check->loads[i].name);
    fgl_set_milliseconds(L, "reference_ms", check->loads[i].reference);
    fgl_set_milliseconds(L, "quickest_ms", check->loads[i].quickest);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  lua_setfield(L, -2, "loads");
}

static void set_mode(lua_State *L, const char *key, const fg_checked_mode *mode,
                     size_t load_count) {
  size_t count = mode->measured ? load_count : 0;
  lua_newtable(L);
  set_list(L, "ms", mode->times, count, NS_PER_MS);
  set_list(L, "ratios", mode->ratios, count, 1);
  fgl_set_boolean(L, "draw", mode->agrees[FG_LOAD_DRAW]);
  fgl_set_boolean(L, "compute", mode->agrees[FG_LOAD_COMPUTE]);
  fgl_set_milliseconds(L, "boundary_ms", mode->boundary_cost);
  fgl_set_milliseconds(L, "error_ms", mode->error);
  lua_setfield(L, -2, key);
}

static void set_verdict(lua_State *L, const char *key, fg_boundary_mode mode) {
  if (mode == FG_BOUNDARY_ASYNC) fgl_set_string(L, key, "async");
  if (mode == FG_BOUNDARY_SERIAL) fgl_set_string(L, key, "serial");
}

static void push_check(lua_State *L, const fg_timer_check *check) {
  lua_newtable(L);
  set_loads(L, check);
  if (check->load_count == 0) return;
  lua_newtable(L);
  set_mode(L, "async", &check->async, check->load_count);
  set_mode(L, "serial", &check->serial, check->load_count);
  lua_setfield(L, -2, "modes");
  set_verdict(L, "draw", check->verdict[FG_LOAD_DRAW]);
  set_verdict(L, "compute", check->verdict[FG_LOAD_COMPUTE]);
  fgl_set_milliseconds(L, "tick_ms", check->tick);
  fgl_set_milliseconds(L, "drain_ms", check->drain_cost);
  fgl_set_boolean(L, "overlaps", check->overlaps);
}

// run(api)
static int run(lua_State *L) {
  fg_device *device = fgl_device_at(L, 1);
  fgl_use_device(fgl_host(L), device);
  fg_timer_check check;
  fg_error error;
  if (!fg_device_check_timer(device, &check, &error)) fgl_raise(L, &error);
  push_check(L, &check);
  return 1;
}

// vulkan([renderer]): an array of VulkanDevice, or nil and why Vulkan does not start.
static int vulkan(lua_State *L) {
  const char *renderer = luaL_optstring(L, 1, NULL);
  fg_checked_devices *devices = lua_newuserdatauv(L, sizeof *devices, 0);
  fg_error error;
  if (!fg_vulkan_check_devices(renderer, devices, &error))
    return fgl_push_failure(L, error.message);
  lua_newtable(L);
  for (size_t i = 0; i < devices->count; i++) {
    const fg_checked_device *device = &devices->items[i];
    lua_newtable(L);
    fgl_set_string(L, "renderer", device->renderer);
    fgl_set_string(L, "version", device->version);
    if (device->finished) {
      push_check(L, &device->check);
      lua_setfield(L, -2, "check");
    } else {
      fgl_set_string(L, "problem", device->problem.message);
    }
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

int fgl_open_timer_check(lua_State *L) {
  static const luaL_Reg functions[] = {{"run", run}, {"vulkan", vulkan}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
