// The open device's window, for `framegate view`.
#include "gfx/device.h"
#include "gfx/present.h"
#include "platform/platform.h"
#include "source.h"

// Vulkan has a platform only for a window.
static bool is_vulkan(lua_State *L) {
  return fgl_host(L)->apis[FGL_VULKAN].platform;
}

static const fgl_api_device *owner(lua_State *L) {
  const fgl_api_device *open = &fgl_host(L)->apis[is_vulkan(L) ? FGL_VULKAN : FGL_OPENGL];
  if (!open->device || !open->platform->window) fgl_fail(L, "this platform has no window");
  return open;
}

static const fg_window_calls *calls(lua_State *L) {
  return owner(L)->platform->window;
}

static int integer_at(lua_State *L, int index) {
  return (int)luaL_checkinteger(L, index);
}

// show(width, height)
static int show(lua_State *L) {
  fg_error error;
  if (!calls(L)->show(owner(L)->context, integer_at(L, 1), integer_at(L, 2), &error))
    fgl_raise(L, &error);
  return 0;
}

static int set_title(lua_State *L) {
  calls(L)->set_title(owner(L)->context, luaL_checkstring(L, 1));
  return 0;
}

static int set_vsync(lua_State *L) {
  owner(L)->device->vsync = lua_toboolean(L, 1);
  if (!is_vulkan(L)) calls(L)->set_vsync(lua_toboolean(L, 1));
  return 0;
}

static int size(lua_State *L) {
  int width = 0, height = 0;
  calls(L)->pixel_size(owner(L)->context, &width, &height);
  lua_pushinteger(L, width);
  lua_pushinteger(L, height);
  return 2;
}

static void push_event(lua_State *L, const fg_input_event *event) {
  static const char *const kinds[] = {
      [FG_INPUT_KEY] = "key",     [FG_INPUT_CHARACTER] = "character", [FG_INPUT_MOVE] = "move",
      [FG_INPUT_PRESS] = "press", [FG_INPUT_RELEASE] = "release",     [FG_INPUT_WHEEL] = "wheel"};
  lua_createtable(L, 0, 3);
  fgl_set_string(L, "kind", kinds[event->kind]);
  if (event->kind == FG_INPUT_KEY) {
    fgl_set_string(L, "key", event->key);
    fgl_set_boolean(L, "shift", event->shift);
  } else if (event->kind == FG_INPUT_CHARACTER) {
    if (event->character)
      lua_pushfstring(L, "%U", (long)event->character);
    else
      lua_pushstring(L, event->text);
    lua_setfield(L, -2, "key");
  } else if (event->kind == FG_INPUT_MOVE) {
    fgl_set_number(L, "x", event->x);
    fgl_set_number(L, "y", event->y);
  } else if (event->kind == FG_INPUT_WHEEL) {
    fgl_set_number(L, "turns", event->turns);
  }
}

// The events since the last call, and whether the user has closed the window.
static int poll_input(lua_State *L) {
  fg_input_queue queue = {0};
  calls(L)->poll(owner(L)->context, &queue);
  lua_createtable(L, queue.count, 0);
  for (int i = 0; i < queue.count; i++) {
    push_event(L, &queue.events[i]);
    lua_rawseti(L, -2, i + 1);
  }
  lua_pushboolean(L, queue.closed);
  return 2;
}

// paste(source, x, y, width, height): its picture, under what the running frame draws. `y` is from
// the bottom.
static int paste(lua_State *L) {
  fg_rect area = {integer_at(L, 2), integer_at(L, 3), integer_at(L, 4), integer_at(L, 5)};
  fg_present_inside(fgl_source_gfx(L, 1), fgl_gfx(L, "paste"), area);
  return 0;
}

// present(source): shows its picture. It waits for the GPU, so no measured frame overlaps this.
static int present(lua_State *L) {
  fg_device *device = owner(L)->device;
  fg_present_in_window(fgl_source_gfx(L, 1));
  fg_device_wait_idle(device);
  if (is_vulkan(L)) return 0; // its backend has shown it
  calls(L)->swap(owner(L)->context);
  fg_device_wait_idle(device);
  return 0;
}

int fgl_open_window(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"show", show},       {"set_title", set_title}, {"set_vsync", set_vsync}, {"size", size},
      {"poll", poll_input}, {"paste", paste},         {"present", present},     {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}
