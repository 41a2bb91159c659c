#include "resource.h"

#include <limits.h>

static const char CLASS[] = "resource";

const char *const fgl_face_names[] = {"+x", "-x", "+y", "-y", "+z", "-z", NULL};

int fgl_option_layer(const fgl_options *options) {
  int layer = (int)fgl_option_integer(options, "layer", -1, 0, INT_MAX);
  if (layer >= 0 && fgl_has_option(options, "face"))
    fgl_fail(options->L, "%s: give only one of layer and face", options->call);
  return fgl_option_enum(options, "face", fgl_face_names, layer);
}

fgl_resource *fgl_new_resource(lua_State *L, fg_resource_kind kind) {
  // The user value is a shader's table of uniform slots.
  fgl_resource *resource = fgl_new_object(L, CLASS, sizeof *resource, 1);
  resource->owner = fgl_host(L)->gfx_id;
  resource->kind = kind;
  return resource;
}

const fgl_resource *fgl_test_resource(lua_State *L, int index) {
  // As luaL_testudata, but with no look-up of the class by its name.
  const fgl_resource *resource = lua_touserdata(L, index);
  if (!resource || !lua_getmetatable(L, index)) return NULL;
  const void *metatable = lua_topointer(L, -1);
  lua_pop(L, 1);
  if (metatable != fgl_host(L)->resource_metatable) return NULL;
  const char *kind = fg_resource_kind_names[resource->kind];
  fgl_owner(L, resource->owner, kind);
  if (resource->released) fgl_fail(L, "this %s was released", kind);
  return resource;
}

fg_handle fgl_to_resource(lua_State *L, int index, const char *call, const char *key,
                          fg_resource_kind kind) {
  const fgl_resource *resource = fgl_test_resource(L, index);
  if (resource && resource->kind == kind) return resource->handle;
  char expected[32];
  snprintf(expected, sizeof expected, "a %s", fg_resource_kind_names[kind]);
  fgl_bad_value(L, index, call, key, expected);
}

static fgl_resource *self_of(lua_State *L) {
  fgl_resource *self = fgl_object(L, 1, CLASS, "self");
  fgl_test_resource(L, 1);
  return self;
}

static int update(lua_State *L) {
  static const char *const buffer_keys[] = {"offset", NULL};
  static const char *const texture_keys[] = {"region", "level", "layer", "face", NULL};
  const fgl_resource *self = self_of(L);
  fg_gfx *gfx = fgl_host(L)->gfx;
  if (lua_type(L, 2) != LUA_TSTRING)
    fgl_bad_value(L, 2, "update", "the data", "a string, as from gfx.pack");
  size_t size;
  const char *data = lua_tolstring(L, 2, &size);
  fgl_check(L, gfx, fg_data_size(gfx, self->handle, 0));

  if (self->kind == FG_BUFFER) {
    fgl_options options = fgl_read_options(L, 3, "buffer:update", buffer_keys);
    size_t offset = (size_t)fgl_option_integer(&options, "offset", 0, 0, INT_MAX);
    fgl_check(L, gfx, fg_buffer_update(gfx, self->handle, offset, data, size));
    return 0;
  }
  fgl_options options = fgl_read_options(L, 3, "texture:update", texture_keys);
  int layer = fgl_option_layer(&options);
  fg_region region = {.level = (int)fgl_option_integer(&options, "level", 0, 0, INT_MAX),
                      .layer = layer < 0 ? 0 : layer,
                      .layers = layer < 0 ? 0 : 1};
  fgl_option_rect(&options, "region", &region.rect);
  fgl_check(L, gfx, fg_texture_update(gfx, self->handle, region, data, size));
  return 0;
}

static int read_data(lua_State *L) {
  static const char *const texture_keys[] = {"level", NULL};
  static const char *const no_keys[] = {NULL};
  const fgl_resource *self = self_of(L);
  fg_gfx *gfx = fgl_host(L)->gfx;
  const char *const *keys = self->kind == FG_TEXTURE ? texture_keys : no_keys;
  fgl_options options = fgl_read_options(L, 2, "read", keys);
  int level = (int)fgl_option_integer(&options, "level", 0, 0, INT_MAX);
  size_t size = fg_data_size(gfx, self->handle, level);
  fgl_check(L, gfx, size);
  luaL_Buffer bytes;
  fgl_check(L, gfx, fg_read(gfx, self->handle, level, luaL_buffinitsize(L, &bytes, size)));
  luaL_pushresultsize(&bytes, size);
  return 1;
}

static int generate_mipmaps(lua_State *L) {
  fg_handle texture = self_of(L)->handle;
  fg_gfx *gfx = fgl_host(L)->gfx;
  fgl_check(L, gfx, fg_texture_generate_mipmaps(gfx, texture));
  return 0;
}

static int texture_size(lua_State *L) {
  const fgl_resource *self = self_of(L);
  if (self->kind != FG_TEXTURE)
    fgl_fail(L, "size: self must be a texture, not a %s", fg_resource_kind_names[self->kind]);
  const fg_texture_desc *desc = fg_texture_describe(fgl_host(L)->gfx, self->handle);
  lua_pushinteger(L, desc->width);
  lua_pushinteger(L, desc->height);
  return 2;
}

static int release(lua_State *L) {
  fgl_resource *self = self_of(L);
  fg_gfx *gfx = fgl_host(L)->gfx;
  fgl_check(L, gfx, fg_release(gfx, self->handle));
  self->released = true;
  return 0;
}

static int to_string(lua_State *L) {
  const fgl_resource *self = fgl_object(L, 1, CLASS, "self");
  lua_pushstring(L, fg_resource_kind_names[self->kind]);
  return 1;
}

void fgl_define_resources(lua_State *L) {
  static const luaL_Reg methods[] = {
      {"update", update},   {"read", read_data},    {"generate_mipmaps", generate_mipmaps},
      {"release", release}, {"size", texture_size}, {"__tostring", to_string},
      {NULL, NULL}};
  fgl_define_class(L, CLASS, methods);
  luaL_getmetatable(L, CLASS);
  fgl_host(L)->resource_metatable = lua_topointer(L, -1);
  lua_pop(L, 1);
}
