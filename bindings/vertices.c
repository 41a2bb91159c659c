// What the glTF reader does for each vertex. Arrays are strings of floats or of 32-bit indices.
#include "assets/vertices.h"

#include "assets/draco.h"
#include "assets/meshopt.h"
#include "host.h"

static const char DRACO[] = "Draco mesh";

// No product of two sizes can overflow.
static size_t check_size(lua_State *L, int index) {
  lua_Integer size = luaL_checkinteger(L, index);
  luaL_argcheck(L, size >= 0 && size <= INT32_MAX, index, "out of range");
  return (size_t)size;
}

static void check_floats(lua_State *L, int index, float *values, int count) {
  for (int i = 0; i < count; i++) {
    lua_geti(L, index, i + 1);
    values[i] = (float)lua_tonumber(L, -1);
    lua_pop(L, 1);
  }
}

// read(bytes, offset, stride, count, components, type, as): the array, or nothing if it does not
// lie within the bytes.
static int read_accessor(lua_State *L) {
  enum { INTEGERS, FLOATS, NORMALIZED };
  static const char *const forms[] = {"integers", "floats", "normalized", NULL};
  size_t size, offset = check_size(L, 2);
  const char *bytes = luaL_checklstring(L, 1, &size);
  int form = luaL_checkoption(L, 7, NULL, forms);
  fg_accessor accessor = {.stride = check_size(L, 3),
                          .count = check_size(L, 4),
                          .components = check_size(L, 5),
                          .type = (fg_component_type)check_size(L, 6),
                          .normalized = form == NORMALIZED};
  size_t item_size = accessor.components * fg_component_size(accessor.type);
  luaL_argcheck(L, item_size > 0 && accessor.components <= 16, 6, "no such type");
  if (accessor.count && offset + (accessor.count - 1) * accessor.stride + item_size > size)
    return 0;
  accessor.first = accessor.count ? bytes + offset : bytes;
  size_t length = accessor.count * accessor.components * sizeof(float);
  luaL_Buffer array;
  char *to = luaL_buffinitsize(L, &array, length);
  if (form == INTEGERS)
    fg_accessor_integers(&accessor, to);
  else
    fg_accessor_floats(&accessor, to);
  luaL_pushresultsize(&array, length);
  return 1;
}

// list(mode, indices, vertex_count): the indices as a plain list, or nothing if one is too large.
static int list_indices(lua_State *L) {
  size_t size, mode = check_size(L, 1), vertex_count = check_size(L, 3);
  luaL_argcheck(L, mode <= FG_GLTF_TRIANGLE_FAN, 1, "no such mode");
  const char *indices = luaL_optlstring(L, 2, NULL, &size);
  size_t count = indices ? size / sizeof(uint32_t) : vertex_count;
  size_t length = fg_list_length((fg_gltf_mode)mode, count) * sizeof(uint32_t);
  luaL_Buffer list;
  char *to = luaL_buffinitsize(L, &list, length);
  if (!fg_list_indices((fg_gltf_mode)mode, indices, count, vertex_count, to)) return 0;
  luaL_pushresultsize(&list, length);
  return 1;
}

// transform_uvs(uvs, rows)
static int transform_uvs(lua_State *L) {
  size_t size;
  const char *uvs = luaL_checklstring(L, 1, &size);
  float rows[6];
  check_floats(L, 2, rows, 6);
  size_t count = size / sizeof(float[2]);
  luaL_Buffer transformed;
  fg_transform_uvs(uvs, count, rows, luaL_buffinitsize(L, &transformed, size));
  luaL_pushresultsize(&transformed, count * sizeof(float[2]));
  return 1;
}

// widen(low, high, positions, matrix): changes the two tables; false if a position is not finite.
static int widen_bounds(lua_State *L) {
  size_t size;
  const char *positions = luaL_checklstring(L, 3, &size);
  fg_bounds bounds;
  float matrix[16];
  check_floats(L, 1, bounds.low, 3);
  check_floats(L, 2, bounds.high, 3);
  check_floats(L, 4, matrix, 16);
  lua_pushboolean(L, fg_bounds_add(&bounds, positions, size / sizeof(float[3]), matrix));
  for (int axis = 0; axis < 3; axis++) {
    lua_pushnumber(L, bounds.low[axis]);
    lua_seti(L, 1, axis + 1);
    lua_pushnumber(L, bounds.high[axis]);
    lua_seti(L, 2, axis + 1);
  }
  return 1;
}

// meshopt(bytes, count, stride, mode, filter): the decoded bytes; or nil and why not.
static int decode_meshopt(lua_State *L) {
  fg_meshopt_view view = {.count = check_size(L, 2),
                          .stride = check_size(L, 3),
                          .mode = luaL_checkstring(L, 4),
                          .filter = luaL_checkstring(L, 5)};
  view.bytes = luaL_checklstring(L, 1, &view.size);
  void *decoded = lua_newuserdatauv(L, view.count * view.stride, 0);
  fg_error error;
  if (!fg_meshopt_decode(&view, decoded, &error)) return fgl_push_refusal(L, &error);
  lua_pushlstring(L, decoded, view.count * view.stride);
  return 1;
}

// draco(bytes): a mesh to close, and its indices; or nothing if it is damaged.
static int open_draco(lua_State *L) {
  size_t size;
  const char *bytes = luaL_checklstring(L, 1, &size);
  fg_draco *draco = fgl_new_object(L, DRACO, sizeof *draco, 0);
  if (!fg_draco_open(draco, bytes, size)) return 0;
  size_t length = draco->index_count * sizeof(uint32_t);
  luaL_Buffer indices;
  fg_draco_indices(draco, luaL_buffinitsize(L, &indices, length));
  luaL_pushresultsize(&indices, length);
  return 2;
}

// mesh:floats(id, components, normalized): an attribute, or nothing if it is not there.
static int draco_floats(lua_State *L) {
  const fg_draco *draco = luaL_checkudata(L, 1, DRACO);
  size_t id = check_size(L, 2), components = check_size(L, 3);
  luaL_argcheck(L, draco->mesh, 1, "closed");
  luaL_argcheck(L, components <= 4, 3, "out of range");
  bool normalized = lua_toboolean(L, 4);
  size_t length = draco->vertex_count * components * sizeof(float);
  luaL_Buffer floats;
  char *to = luaL_buffinitsize(L, &floats, length);
  if (!fg_draco_floats(draco, (uint32_t)id, (int)components, normalized, to)) return 0;
  luaL_pushresultsize(&floats, length);
  return 1;
}

static int close_draco(lua_State *L) {
  fg_draco_close(luaL_checkudata(L, 1, DRACO));
  return 0;
}

int fgl_open_vertices(lua_State *L) {
  static const luaL_Reg functions[] = {{"read", read_accessor},
                                       {"list", list_indices},
                                       {"transform_uvs", transform_uvs},
                                       {"widen", widen_bounds},
                                       {"meshopt", decode_meshopt},
                                       {"draco", open_draco},
                                       {NULL, NULL}};
  static const luaL_Reg methods[] = {
      {"floats", draco_floats}, {"__close", close_draco}, {"__gc", close_draco}, {NULL, NULL}};
  fgl_define_class(L, DRACO, methods);
  luaL_newlib(L, functions);
  return 1;
}
