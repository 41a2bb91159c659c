// What all bindings share: the host's state, raising errors, and the list of modules.
#pragma once

#include <lauxlib.h>
#include <lua.h>

#include "base/breadcrumbs.h"
#include "gfx/gfx.h"

// The registry keeps `require` under this key, since a script may replace the global.
#define FGL_REQUIRE "framegate.require"

enum { FGL_SPARE_WORDS = 16 };

typedef struct fgl_spare_blocks {
  void *first; // each starts with the address of the next
  size_t bytes;
} fgl_spare_blocks;

typedef struct fgl_memory {
  lua_Alloc allocate; // Lua's own
  void *context;
  size_t used, limit;                           // 0 is no limit
  fgl_spare_blocks spares[FGL_SPARE_WORDS + 1]; // by their size in words
} fgl_memory;

// From now on, Lua finds no memory past `memory->limit`.
void fgl_use_allocator(lua_State *L, fgl_memory *memory);

typedef enum fgl_api { FGL_OPENGL, FGL_VULKAN, FGL_API_COUNT } fgl_api;

typedef struct fgl_api_device {
  const struct fg_platform *platform; // NULL for Vulkan with no window
  void *context;                      // what the platform opened
  fg_device *device;
} fgl_api_device;

typedef struct fg_host {
  fgl_memory memory;
  fgl_api_device apis[FGL_API_COUNT];
  fg_device *device; // of those, the one that was last opened or used
  fg_breadcrumbs *breadcrumbs;
  fg_gfx *gfx;       // of the scene whose setup, frame or finish is running
  uint64_t gfx_id;   // never reused, so that an object of an ended run is caught
  bool notes_places; // that scene logs its calls
  const void *resource_metatable;
} fg_host;

static inline fg_host *fgl_host(lua_State *L) {
  return *(fg_host **)lua_getextraspace(L);
}

// Raises a script error at the user's file and line. The format is printf's.
_Noreturn void fgl_fail(lua_State *L, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

// Raises `error` as what it is: a script error, or "could not measure".
_Noreturn void fgl_raise(lua_State *L, const fg_error *error);
_Noreturn void fgl_out_of_memory(lua_State *L);

// Pushes nil and the message, and returns 2.
int fgl_push_failure(lua_State *L, const char *message);

// The same for a fault of the input, which the caller puts its name to. Any other error is raised.
int fgl_push_refusal(lua_State *L, const fg_error *error);

// Calls `name` of an embedded Lua module with the arguments on top of the stack.
void fgl_call(lua_State *L, const char *module, const char *name, int arguments, int results);

// Calls the function at `body`, then closes the scope on top of the stack. Returns how many
// results.
int fgl_call_inside(lua_State *L, int body);

// The graphics API that the argument names, "gl" or "vulkan". Without one, that of the host's
// device.
fgl_api fgl_api_at(lua_State *L, int index);
const struct fg_gfx_backend *fgl_backend(fgl_api api);

// The open device of that argument's API. Raises if there is none.
fg_device *fgl_device_at(lua_State *L, int index);

// Goes before a device's driver is called, so that its own meter times the calls.
void fgl_use_device(fg_host *host, fg_device *device);

// The running scene's gfx. Raises if `call` was made outside setup, frame and finish.
fg_gfx *fgl_gfx(lua_State *L, const char *call);

// Raises gfx's error unless `ok`.
void fgl_check(lua_State *L, fg_gfx *gfx, bool ok);

// Raises unless an object made when the host's gfx_id was `owner` belongs to the running scene.
fg_gfx *fgl_owner(lua_State *L, uint64_t owner, const char *what);

// Registers a metatable. Names in `methods` that start with "__" are metamethods.
void fgl_define_class(lua_State *L, const char *name, const luaL_Reg *methods);

// Pushes a zeroed userdata of a class.
void *fgl_new_object(lua_State *L, const char *class_name, size_t size, int user_values);

// The userdata at `index`. Raises "`what` must be a CLASS" if it is something else.
void *fgl_object(lua_State *L, int index, const char *class_name, const char *what);

// Set a field of the table on top of the stack.
void fgl_set_string(lua_State *L, const char *key, const char *value);
void fgl_set_number(lua_State *L, const char *key, double value);
void fgl_set_integer(lua_State *L, const char *key, lua_Integer value);
void fgl_set_boolean(lua_State *L, const char *key, bool value);
// These two set nothing for NULL and for NAN.
void fgl_set_bytes(lua_State *L, const char *key, const void *bytes, size_t size);
void fgl_set_milliseconds(lua_State *L, const char *key, double nanoseconds);

// Makes every module ready for `require`. It may raise.
void fgl_open_modules(lua_State *L);

// Each pushes one table of `framegate.native`.
int fgl_open_adapter(lua_State *L);
int fgl_open_assets(lua_State *L);
int fgl_open_canvas(lua_State *L);
int fgl_open_counters(lua_State *L);
int fgl_open_csv(lua_State *L);
int fgl_open_descriptor(lua_State *L);
int fgl_open_device(lua_State *L);
int fgl_open_gfx(lua_State *L);
int fgl_open_glsl(lua_State *L);
int fgl_open_image(lua_State *L);
int fgl_open_json(lua_State *L);
int fgl_open_nvml(lua_State *L);
int fgl_open_preload(lua_State *L);
int fgl_open_process(lua_State *L);
int fgl_open_samples(lua_State *L);
int fgl_open_source(lua_State *L);
int fgl_open_sqlite(lua_State *L);
int fgl_open_stream(lua_State *L);
int fgl_open_system(lua_State *L);
int fgl_open_timer_check(lua_State *L);
int fgl_open_breadcrumbs(lua_State *L);
int fgl_open_window(lua_State *L);
int fgl_open_vertices(lua_State *L);
int fgl_open_world(lua_State *L);

// Destroys the devices that are open. Every scene must be closed by then.
void fgl_close_devices(fg_host *host);

typedef struct fg_place {
  char text[2 * FG_BREADCRUMBS_TEXT]; // "file:line", or empty
} fg_place;

// The innermost line of the user's own files, or also of a built-in scene. It allocates nothing.
void fgl_find_place(lua_State *L, bool or_scene, fg_place *place);
