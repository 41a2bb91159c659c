// Image and model files, as the strings and tables that gfx and worlds take.
#include "assets/compressed.h"
#include "assets/image.h"
#include "assets/model.h"
#include "gfx.h"

static const char MODEL[] = "imported model";

static void set_floats(lua_State *L, const char *key, const float *values, int count) {
  lua_createtable(L, count, 0);
  for (int i = 0; i < count; i++) {
    lua_pushnumber(L, values[i]);
    lua_rawseti(L, -2, i + 1);
  }
  lua_setfield(L, -2, key);
}

static void set_size(lua_State *L, int width, int height) {
  set_floats(L, "size", (float[]){(float)width, (float)height}, 2);
}

// image(bytes, format): a table of size, format and data; or nil and why not.
static int decode_image(lua_State *L) {
  size_t size;
  const char *bytes = luaL_checklstring(L, 1, &size);
  int wanted =
      lua_isnoneornil(L, 2) ? -1 : fgl_to_enum(L, 2, "gfx.texture", "format", fg_format_names);
  if (wanted >= 0 && !fg_image_fills(wanted))
    fgl_fail(L, "gfx.texture: an image cannot fill the format %s", fg_format_names[wanted]);
  fg_image image;
  fg_error error;
  if (!fg_image_open(&image, bytes, size, &error)) return fgl_push_refusal(L, &error);
  fg_format format = wanted < 0 ? image.format : (fg_format)wanted;
  size_t length = (size_t)image.width * (size_t)image.height * fg_formats[format].bytes;
  if (length > INT32_MAX) {
    fg_fail(&error, FG_INVALID, "is past the limit of 2 GiB as %s", fg_format_names[format]);
    return fgl_push_refusal(L, &error);
  }
  lua_newtable(L);
  luaL_Buffer texels;
  if (!fg_image_decode(&image, format, luaL_buffinitsize(L, &texels, length), &error))
    return fgl_push_refusal(L, &error);
  luaL_pushresultsize(&texels, length);
  lua_setfield(L, -2, "data");
  fgl_set_string(L, "format", fg_format_names[format]);
  set_size(L, image.width, image.height);
  return 1;
}

// compressed(bytes, levels): gfx.texture's options for at most that many levels; or nil and why
// not; or nothing, if it is no DDS or KTX file.
static int read_compressed(lua_State *L) {
  size_t size;
  const char *bytes = luaL_checklstring(L, 1, &size);
  lua_Integer most = luaL_optinteger(L, 2, FG_MAX_FILE_LEVELS);
  luaL_argcheck(L, most > 0, 2, "no levels");
  if (!fg_is_compressed_file(bytes, size)) return 0;
  fg_compressed_image image;
  fg_error error;
  if (!fg_compressed_open(&image, bytes, size, &error)) return fgl_push_refusal(L, &error);
  int levels = most < image.levels ? (int)most : image.levels;
  size_t length = fg_compressed_size(&image, levels);
  lua_newtable(L);
  luaL_Buffer blocks;
  fg_compressed_copy(&image, levels, luaL_buffinitsize(L, &blocks, length));
  luaL_pushresultsize(&blocks, length);
  lua_setfield(L, -2, "data");
  fgl_set_string(L, "format", fg_format_names[image.format]);
  fgl_set_integer(L, "mipmaps", levels);
  set_size(L, image.width, image.height);
  if (image.kind == FG_TEXTURE_CUBE) fgl_set_boolean(L, "cube", true);
  if (image.kind == FG_TEXTURE_ARRAY) fgl_set_integer(L, "layers", image.layers);
  return 1;
}

static int call_reader(lua_State *L) {
  lua_pushstring(L, lua_touserdata(L, 2));
  lua_remove(L, 2);
  lua_call(L, 1, 1);
  return 1;
}

// Calls the function at 2, which keeps what it returns alive. An error must not unwind through
// Assimp, so it is left at 3.
static const char *read_file(void *context, const char *path, size_t *size) {
  lua_State *L = context;
  lua_pushcfunction(L, call_reader);
  lua_pushvalue(L, 2);
  lua_pushlightuserdata(L, (void *)path);
  if (lua_pcall(L, 2, 1, 0) != LUA_OK) {
    lua_replace(L, 3);
    return NULL;
  }
  const char *bytes = lua_type(L, -1) == LUA_TSTRING ? lua_tolstring(L, -1, size) : NULL;
  lua_pop(L, 1);
  return bytes;
}

static void push_material(lua_State *L, const fg_model_material *material) {
  static const char *const keys[FG_MODEL_MAP_COUNT] = {"texture", "normal_texture",
                                                       "emissive_texture"};
  static const char *const wraps[] = {"clamp", "repeat", "mirror"};
  lua_newtable(L);
  set_floats(L, "color", material->color, 3);
  set_floats(L, "emissive", material->emissive, 3);
  fgl_set_number(L, "roughness", material->roughness);
  fgl_set_number(L, "metallic", material->metallic);
  fgl_set_boolean(L, "double_sided", material->double_sided);
  for (int kind = 0; kind < FG_MODEL_MAP_COUNT; kind++) {
    const fg_model_map *map = &material->maps[kind];
    if (!map->name[0]) continue;
    lua_newtable(L);
    fgl_set_string(L, "name", map->name);
    fgl_set_string(L, "wrap", wraps[map->wrap]);
    fgl_set_bytes(L, "embedded", map->embedded, map->size);
    if (map->width) set_size(L, map->width, map->height);
    lua_setfield(L, -2, keys[kind]);
  }
}

static void push_mesh(lua_State *L, const fg_model_mesh *mesh) {
  size_t column = mesh->vertex_count * sizeof(float);
  lua_newtable(L);
  fgl_set_string(L, "primitive", fgl_primitive_names[mesh->primitive]);
  fgl_set_integer(L, "material", (lua_Integer)mesh->material + 1);
  fgl_set_bytes(L, "position", mesh->positions, 3 * column);
  fgl_set_bytes(L, "normal", mesh->normals, 3 * column);
  fgl_set_bytes(L, "uv", mesh->uvs, 2 * column);
  fgl_set_bytes(L, "color", mesh->colors, 3 * column);
  fgl_set_bytes(L, "indices", mesh->indices, mesh->index_count * sizeof(uint32_t));
}

static void push_part(lua_State *L, const fg_model_part *part) {
  lua_newtable(L);
  fgl_set_integer(L, "mesh", (lua_Integer)part->mesh + 1);
  set_floats(L, "matrix", part->matrix, 16);
}

#define SET_LIST(L, key, array, push_item)     \
  lua_newtable(L);                             \
  for (size_t i = 0; i < (array).count; i++) { \
    push_item(L, &(array).items[i]);           \
    lua_rawseti(L, -2, (lua_Integer)i + 1);    \
  }                                            \
  lua_setfield(L, -2, key)

static int close_model(lua_State *L) {
  fg_model_close(lua_touserdata(L, 1));
  return 0;
}

// model(path, read): a native.Model; or nil and why not.
static int import_model(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  lua_settop(L, 2);
  lua_pushnil(L);
  fg_model *model = fgl_new_object(L, MODEL, sizeof *model, 0);
  lua_toclose(L, -1);
  fg_error error;
  bool opened = fg_model_open(model, path, read_file, L, &error);
  if (!lua_isnil(L, 3)) {
    lua_pushvalue(L, 3);
    return lua_error(L);
  }
  if (!opened) return fgl_push_refusal(L, &error);
  lua_newtable(L);
  SET_LIST(L, "materials", model->materials, push_material);
  SET_LIST(L, "meshes", model->meshes, push_mesh);
  SET_LIST(L, "parts", model->parts, push_part);
  set_floats(L, "low", model->bounds.low, 3);
  set_floats(L, "high", model->bounds.high, 3);
  return 1;
}

int fgl_open_assets(lua_State *L) {
  static const luaL_Reg functions[] = {{"image", decode_image},
                                       {"compressed", read_compressed},
                                       {"model", import_model},
                                       {NULL, NULL}};
  fgl_define_class(L, MODEL, (const luaL_Reg[]){{"__close", close_model}, {NULL, NULL}});
  luaL_newlib(L, functions);
  return 1;
}
