// GPU resources as scripts hold them: a handle and its owner. The collector frees none of them.
#pragma once

#include "options.h"

typedef struct fgl_resource {
  uint64_t owner;
  fg_handle handle;
  fg_resource_kind kind;
  bool released;
} fgl_resource;

// Pushes an empty resource of the running scene, for the caller to store a handle in.
fgl_resource *fgl_new_resource(lua_State *L, fg_resource_kind kind);

// NULL if the value is no resource. Raises if it was released, or belongs to another run.
const fgl_resource *fgl_test_resource(lua_State *L, int index);

// Raise if the value is not a live resource of that kind. An absent key gives 0.
fg_handle fgl_to_resource(lua_State *L, int index, const char *call, const char *key,
                          fg_resource_kind kind);

static inline fg_handle fgl_option_resource(const fgl_options *options, const char *key,
                                            fg_resource_kind kind) {
  if (!fgl_push_option(options, key)) return 0;
  fg_handle handle = fgl_to_resource(options->L, -1, options->call, key, kind);
  lua_pop(options->L, 1);
  return handle;
}

// Registers the class, with `update`, `read`, `release` and the rest.
void fgl_define_resources(lua_State *L);

// A cube's faces, in the order of its layers. Ends with NULL.
extern const char *const fgl_face_names[];
// The `layer` or `face` key; -1 if both are absent.
int fgl_option_layer(const fgl_options *options);
