// A scene instance as a source of frames: open, call, step, drain, close.
#include "source.h"

#include "gfx.h"
#include "gfx/backend.h"
#include "gfx/inspect.h"
#include "gfx/loop.h"
#include "samples.h"

static const char CLASS[] = "source";

typedef struct source {
  fg_device *device;
  fg_gfx *gfx;
  fg_loop *loop;
  uint64_t id;
  bool logs_calls;
} source;

static int close_source(lua_State *L) {
  source *self = fgl_object(L, 1, CLASS, "self");
  if (fgl_host(L)->gfx == self->gfx) fgl_host(L)->gfx = NULL;
  // The collector may call this in the middle of another device's frame.
  fg_device *in_use = fgl_host(L)->device;
  if (self->gfx) fgl_use_device(fgl_host(L), self->device);
  fg_loop_destroy(self->loop);
  fg_gfx_destroy(self->gfx);
  fgl_use_device(fgl_host(L), in_use);
  *self = (source){0};
  return 0;
}

// open(width, height, api)
static int open_source(lua_State *L) {
  static uint64_t last_id;
  fg_host *host = fgl_host(L);
  int width = (int)luaL_checkinteger(L, 1), height = (int)luaL_checkinteger(L, 2);
  if (host->gfx) fgl_fail(L, "a run cannot start inside a scene's setup, frame or finish");
  fgl_use_device(host, fgl_device_at(L, 3));
  // The user value keeps alive the samples that frames in flight will go to.
  source *self = fgl_new_object(L, CLASS, sizeof *self, 1);
  lua_newtable(L);
  lua_setiuservalue(L, -2, 1);
  fg_error error;
  self->id = ++last_id;
  self->device = host->device;
  self->gfx = fg_gfx_create(self->device, width, height, &error);
  if (!self->gfx) fgl_raise(L, &error);
  self->loop = fg_loop_create(self->gfx, host->breadcrumbs);
  fgl_check(L, self->gfx, self->loop);
  return 1;
}

static source *self_of(lua_State *L) {
  source *self = fgl_object(L, 1, CLASS, "self");
  luaL_argcheck(L, self->gfx, 1, "the source is closed");
  fgl_use_device(fgl_host(L), self->device);
  return self;
}

fg_gfx *fgl_source_gfx(lua_State *L, int index) {
  const source *found = fgl_object(L, index, CLASS, "the source");
  luaL_argcheck(L, found->gfx, index, "the source is closed");
  fgl_use_device(fgl_host(L), found->device);
  return found->gfx;
}

// Calls the function at `first` with the values above it, as this scene. An error leaves the scene
// current until it is closed, which is all that it is good for then.
static void call_as(lua_State *L, const source *self, int first, int results) {
  fg_host *host = fgl_host(L);
  host->gfx = self->gfx;
  host->gfx_id = self->id;
  host->notes_places = self->logs_calls;
  fgl_forget_scopes(L);
  lua_call(L, lua_gettop(L) - first, results);
  fgl_check_scopes_closed(L);
  host->gfx = NULL;
}

// call(fn, ...), outside any frame.
static int call(lua_State *L) {
  call_as(L, self_of(L), 2, 1);
  return 1;
}

// step(mode, index, samples or nil, fn, ...): records a frame and submits it.
static int step(lua_State *L) {
  static const char *const modes[] = {"none", "async", "serial", "drained", "pipeline", NULL};
  const source *self = self_of(L);
  int mode = luaL_checkoption(L, 2, NULL, modes);
  fg_frame_plan plan = {.count_shader_runs = mode > FG_BOUNDARY_DRAINED,
                        .index = (uint32_t)luaL_checkinteger(L, 3)};
  plan.mode = plan.count_shader_runs ? FG_BOUNDARY_NONE : (fg_boundary_mode)mode;
  if (!lua_isnil(L, 4)) {
    plan.destination = fgl_to_samples(L, 4);
    lua_getiuservalue(L, 1, 1);
    lua_pushvalue(L, 4);
    lua_rawsetp(L, -2, plan.destination);
    lua_pop(L, 1);
  }
  fg_loop_record(self->loop);
  call_as(L, self, 5, 0);
  fgl_check(L, self->gfx, fg_loop_submit(self->loop, &plan));
  lua_pushinteger(L, (lua_Integer)fg_loop_entries(self->loop));
  return 1;
}

// fenced(fn, ...): the milliseconds that a frame takes alone, on the CPU clock.
static int fenced(lua_State *L) {
  const source *self = self_of(L);
  uint64_t nanoseconds = 0;
  fg_loop_record(self->loop);
  call_as(L, self, 2, 0);
  fgl_check(L, self->gfx, fg_loop_submit_fenced(self->loop, &nanoseconds));
  lua_pushnumber(L, (double)nanoseconds / 1e6);
  return 1;
}

static int isolate(lua_State *L) {
  fg_loop_isolate(self_of(L)->loop, (uint32_t)luaL_checkinteger(L, 2));
  return 0;
}

static int drain(lua_State *L) {
  const source *self = self_of(L);
  fgl_check(L, self->gfx, fg_loop_drain(self->loop));
  lua_newtable(L); // no frame is in flight, so no samples need keeping
  lua_setiuservalue(L, 1, 1);
  return 0;
}

static int log_calls(lua_State *L) {
  source *self = self_of(L);
  fgl_check(L, self->gfx, fg_loop_drain(self->loop) && fg_log_calls(self->gfx));
  self->logs_calls = true;
  return 0;
}

static int path_count(lua_State *L) {
  lua_pushinteger(L, (lua_Integer)fg_loop_paths(self_of(L)->loop)->nodes.count);
  return 1;
}

static int paths(lua_State *L) {
  fgl_push_paths(L, fg_loop_paths(self_of(L)->loop), 0);
  return 1;
}

// The tree of memory accounts, each with its bytes, peak and resources.
static int accounts(lua_State *L) {
  const fg_memory_accounts *memory = fg_loop_memory(self_of(L)->loop);
  fgl_push_paths(L, &memory->names, 0);
  for (size_t i = 0; i < memory->accounts.count; i++, lua_pop(L, 1)) {
    lua_rawgeti(L, -1, (lua_Integer)i + 1);
    fgl_set_integer(L, "bytes", (lua_Integer)memory->accounts.items[i].bytes);
    fgl_set_integer(L, "peak", (lua_Integer)memory->accounts.items[i].peak);
    fgl_set_integer(L, "resources", (lua_Integer)memory->accounts.items[i].resources);
  }
  return 1;
}

static int total_memory(lua_State *L) {
  const fg_account *total = &fg_loop_memory(self_of(L)->loop)->accounts.items[FG_ROOT_PATH];
  lua_pushinteger(L, (lua_Integer)total->bytes);
  return 1;
}

// The timed calls that measured frames have made, as { name, ms, count }.
static int call_totals(lua_State *L) {
  const source *self = self_of(L);
  const fg_call_table *calls = self->device->backend->calls;
  const fg_call_total *totals = fg_loop_call_totals(self->loop);
  lua_newtable(L);
  for (size_t i = 0, listed = 0; i < calls->count; i++) {
    if (!totals[i].count) continue;
    lua_createtable(L, 0, 3);
    fgl_set_string(L, "name", calls->calls[i].name);
    fgl_set_milliseconds(L, "ms", (double)totals[i].nanoseconds);
    fgl_set_integer(L, "count", (lua_Integer)totals[i].count);
    lua_rawseti(L, -2, (lua_Integer)++listed);
  }
  return 1;
}

static int compute_use(lua_State *L) {
  static const char *const names[] = {
      [FG_COMPUTE_COMPILED] = "compiled", [FG_COMPUTE_IN_FRAMES] = "frames"};
  lua_pushstring(L, names[fg_loop_compute_use(self_of(L)->loop)]);
  return 1;
}

// The scene's own target as RGB bytes, top row first. Shaders leave anything in alpha.
static int picture(lua_State *L) {
  fg_gfx *gfx = self_of(L)->gfx;
  fg_handle texture = fg_gfx_picture(gfx);
  const fg_texture_desc *desc = fg_texture_describe(gfx, texture);
  size_t width = (size_t)desc->width, height = (size_t)desc->height;
  char *rgba = lua_newuserdatauv(L, width * height * 4, 0);
  fgl_check(L, gfx, fg_read(gfx, texture, 0, rgba));
  luaL_Buffer result;
  char *rgb = luaL_buffinitsize(L, &result, width * height * 3);
  for (size_t y = height; y-- > 0;)
    for (size_t x = 0; x < width; x++, rgb += 3)
      memcpy(rgb, rgba + (y * width + x) * 4, 3);
  luaL_pushresultsize(&result, width * height * 3);
  return 1;
}

int fgl_open_source(lua_State *L) {
  static const luaL_Reg methods[] = {{"call", call},
                                     {"step", step},
                                     {"fenced", fenced},
                                     {"drain", drain},
                                     {"paths", paths},
                                     {"accounts", accounts},
                                     {"memory", total_memory},
                                     {"call_totals", call_totals},
                                     {"isolate", isolate},
                                     {"compute_use", compute_use},
                                     {"picture", picture},
                                     {"path_count", path_count},
                                     {"log_calls", log_calls},
                                     {"logged_calls", fgl_source_logged_calls},
                                     {"shaders", fgl_source_shaders},
                                     {"add_variant", fgl_source_add_variant},
                                     {"alter", fgl_source_alter},
                                     {"altered", fgl_source_altered},
                                     {"overdraw", fgl_source_overdraw},
                                     {"log_pipelines", fgl_source_log_pipelines},
                                     {"pipelines", fgl_source_pipelines},
                                     {"close", close_source},
                                     {"__close", close_source},
                                     {"__gc", close_source},
                                     {NULL, NULL}};
  static const luaL_Reg functions[] = {{"open", open_source}, {NULL, NULL}};
  fgl_define_class(L, CLASS, methods);
  luaL_newlib(L, functions);
  return 1;
}
