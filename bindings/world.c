// fg.world: the world itself, its settings and its camera.
#include "world.h"

#include <stdio.h>

static const char world_class[] = "world";

void *fgl_world_self(lua_State *L, int index, const char *class_name, const char *call) {
  void *self = luaL_testudata(L, index, class_name);
  if (self) return self; // a frame may move thousands of objects, so the message waits
  char what[64];
  snprintf(what, sizeof what, "%s: self", call);
  return fgl_object(L, index, class_name, what);
}

fg_world *fgl_to_world(lua_State *L, int index, const char *call) {
  const fgl_world *self = fgl_world_self(L, index, world_class, call);
  fgl_owner(L, self->owner, world_class);
  if (!self->world) fgl_fail(L, "%s: the world was collected", call);
  return self->world;
}

void fgl_world_check(lua_State *L, const char *call, bool ok) {
  if (ok) return;
  const fg_error *error = fg_gfx_error(fgl_gfx(L, call));
  if (error->status == FG_INVALID) fgl_fail(L, "%s: %s", call, error->message);
  fgl_raise(L, error);
}

static void check_range(const fgl_options *options, const char *key, double value, double low,
                        double high) {
  if ((float)value < (float)low || (float)value > (float)high)
    fgl_fail(options->L, "%s: %s must be from %g to %g, not %g", options->call, key, low, high,
             value);
}

void fgl_world_number(const fgl_options *options, const char *key, float *value, double low,
                      double high) {
  double number = fgl_option_number(options, key, *value);
  check_range(options, key, number, low, high);
  *value = (float)number;
}

void fgl_world_vector(const fgl_options *options, const char *key, float values[3], double low,
                      double high) {
  int count = fgl_option_floats(options, key, values, 3, 3);
  for (int i = 0; i < count; i++)
    check_range(options, key, values[i], low, high);
}

void fgl_world_boolean(const fgl_options *options, const char *key, bool *value) {
  *value = fgl_option_boolean(options, key, *value);
}

static fg_world_settings read_settings(lua_State *L, int index, const char *call,
                                       fg_world_settings settings) {
  static const char *const keys[] = {"background",   "ambient",   "exposure", "bloom",
                                     "tone_mapping", "antialias", "culling",  NULL};
  static const char *const curves[] = {"aces", "reinhard", "none", NULL};
  fgl_options options = fgl_read_options(L, index, call, keys);
  fgl_world_vector(&options, "background", settings.background, 0, FGL_WORLD_BRIGHTEST);
  fgl_world_vector(&options, "ambient", settings.ambient, 0, FGL_WORLD_BRIGHTEST);
  fgl_world_number(&options, "exposure", &settings.exposure, 0, FGL_WORLD_BRIGHTEST);
  fgl_world_number(&options, "bloom", &settings.bloom, 0, 1);
  settings.tone_mapping = (fg_tone_mapping)fgl_option_enum(&options, "tone_mapping", curves,
                                                           (int)settings.tone_mapping);
  fgl_world_boolean(&options, "antialias", &settings.antialias);
  fgl_world_boolean(&options, "culling", &settings.culling);
  return settings;
}

static int world_new(lua_State *L) {
  const char *call = "fg.world";
  fg_gfx *gfx = fgl_gfx(L, call);
  if (fg_gfx_in_frame(gfx)) fgl_fail(L, "%s: make a world in setup, not in frame", call);
  lua_settop(L, 1);
  fg_world_settings settings = read_settings(L, 1, call, fg_default_world_settings);
  fgl_world *self = fgl_new_object(L, world_class, sizeof *self, 0);
  self->owner = fgl_host(L)->gfx_id;
  self->world = fg_world_create(gfx);
  fgl_world_check(L, call, self->world != NULL);
  fg_world_set_settings(self->world, &settings);
  return 1;
}

static int world_set(lua_State *L) {
  const char *call = "world:set";
  fg_world *world = fgl_to_world(L, 1, call);
  fg_world_settings settings = read_settings(L, 2, call, *fg_world_get_settings(world));
  fg_world_set_settings(world, &settings);
  return 0;
}

static int world_camera(lua_State *L) {
  static const char *const keys[] = {"position", "target", "up", "fov", "near", "far", NULL};
  const char *call = "world:camera";
  fg_world *world = fgl_to_world(L, 1, call);
  fgl_options options = fgl_read_options(L, 2, call, keys);
  fg_camera camera = *fg_world_get_camera(world);
  fgl_world_vector(&options, "position", camera.position, -FGL_WORLD_LARGEST, FGL_WORLD_LARGEST);
  fgl_world_vector(&options, "target", camera.target, -FGL_WORLD_LARGEST, FGL_WORLD_LARGEST);
  fgl_world_vector(&options, "up", camera.up, -FGL_WORLD_LARGEST, FGL_WORLD_LARGEST);
  fgl_world_number(&options, "fov", &camera.fov, 1, 170);
  fgl_world_number(&options, "near", &camera.near, FGL_WORLD_SMALLEST, FGL_WORLD_LARGEST);
  fgl_world_number(&options, "far", &camera.far, FGL_WORLD_SMALLEST, FGL_WORLD_LARGEST);
  fgl_world_check(L, call, fg_world_set_camera(world, &camera));
  return 0;
}

static int world_draw(lua_State *L) {
  const char *call = "world:draw";
  fg_world *world = fgl_to_world(L, 1, call);
  fgl_read_options(L, 2, call, (const char *const[]){NULL});
  fgl_world_check(L, call, fg_world_draw(world));
  return 0;
}

static int world_model(lua_State *L) {
  fgl_to_world(L, 1, "world:model");
  lua_settop(L, 2);
  fgl_call(L, "framegate.scene.assets.placement", "new", 2, 1);
  return 1;
}

static int world_collect(lua_State *L) {
  fgl_world *self = fgl_object(L, 1, world_class, "self");
  fg_world_destroy(self->world);
  self->world = NULL;
  return 0;
}

int fgl_open_world(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"set", world_set},           {"camera", world_camera},   {"material", fgl_world_material},
      {"object", fgl_world_object}, {"light", fgl_world_light}, {"model", world_model},
      {"draw", world_draw},         {"__gc", world_collect},    {NULL, NULL},
  };
  static const luaL_Reg functions[] = {{"new", world_new}, {NULL, NULL}};
  fgl_define_class(L, world_class, methods);
  fgl_define_world_items(L);
  luaL_newlib(L, functions);
  return 1;
}
