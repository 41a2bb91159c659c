// What the bindings of fg.world share.
#pragma once

#include "options.h"
#include "render/world.h"

typedef struct fgl_world {
  uint64_t owner;
  fg_world *world;
} fgl_world;

// The userdata that a method was called on. Raises if it is of another class.
void *fgl_world_self(lua_State *L, int index, const char *class_name, const char *call);

// The world at `index`. Raises if it is something else, or belongs to another run.
fg_world *fgl_to_world(lua_State *L, int index, const char *call);

// Raises gfx's error unless `ok`.
void fgl_world_check(lua_State *L, const char *call, bool ok);

// These leave the value as it is if the key is absent.
void fgl_world_number(const fgl_options *options, const char *key, float *value, double low,
                      double high);
void fgl_world_vector(const fgl_options *options, const char *key, float values[3], double low,
                      double high);
void fgl_world_boolean(const fgl_options *options, const char *key, bool *value);

// Bounds on what scripts give, within which the renderer's float arithmetic holds.
#define FGL_WORLD_LARGEST 1e9
#define FGL_WORLD_SMALLEST 1e-6
#define FGL_WORLD_BRIGHTEST 60000

// Methods of a world that add to it, and the classes of what they return.
int fgl_world_material(lua_State *L);
int fgl_world_object(lua_State *L);
int fgl_world_light(lua_State *L);
void fgl_define_world_items(lua_State *L);
