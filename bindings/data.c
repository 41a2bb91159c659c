#include "data.h"

#include "base/half.h"

typedef union scalar {
  float f32;
  uint32_t u32;
  int32_t i32;
  uint16_t u16;
  uint8_t u8;
} scalar;

void fgl_store_scalar(lua_State *L, int index, const char *call, const char *key, fg_scalar type,
                      void *bytes) {
  if (lua_type(L, index) != LUA_TNUMBER) fgl_bad_value(L, index, call, key, "a number");
  scalar value;
  switch (type) {
  case FG_U32:
    value.u32 = (uint32_t)fgl_to_integer(L, index, call, key, 0, UINT32_MAX);
    break;
  case FG_I32:
    value.i32 = (int32_t)fgl_to_integer(L, index, call, key, INT32_MIN, INT32_MAX);
    break;
  case FG_U16:
    value.u16 = (uint16_t)fgl_to_integer(L, index, call, key, 0, UINT16_MAX);
    break;
  case FG_U8:
    value.u8 = (uint8_t)fgl_to_integer(L, index, call, key, 0, UINT8_MAX);
    break;
  case FG_F16:
    value.u16 = fg_to_half(lua_tonumber(L, index));
    break;
  default:
    value.f32 = (float)lua_tonumber(L, index);
  }
  memcpy(bytes, &value, fg_scalars[type].bytes);
}

const char *fgl_to_data(lua_State *L, const char *call, const char *key, fg_scalar type,
                        size_t *size) {
  int array = lua_gettop(L);
  if (lua_type(L, array) == LUA_TSTRING) return lua_tolstring(L, array, size);
  if (!lua_istable(L, array)) fgl_bad_value(L, array, call, key, "a string or an array of numbers");
  size_t count = lua_rawlen(L, array), width = fg_scalars[type].bytes;
  char *bytes = lua_newuserdatauv(L, count * width, 0);
  for (size_t i = 0; i < count; i++) {
    lua_rawgeti(L, array, (lua_Integer)i + 1);
    fgl_store_scalar(L, -1, call, "each entry", type, bytes + i * width);
    lua_pop(L, 1);
  }
  lua_pushlstring(L, bytes, count * width);
  lua_replace(L, array);
  lua_pop(L, 1);
  return lua_tolstring(L, array, size);
}

int fgl_pack(lua_State *L) {
  fg_scalar type = fgl_to_enum(L, 1, "gfx.pack", "type", fg_scalar_names);
  if (!lua_istable(L, 2)) fgl_bad_value(L, 2, "gfx.pack", "the values", "an array of numbers");
  lua_settop(L, 2);
  fgl_to_data(L, "gfx.pack", "the values", type, NULL);
  return 1;
}

static void push_scalar(lua_State *L, fg_scalar type, scalar value) {
  if (type == FG_F32)
    lua_pushnumber(L, value.f32);
  else if (type == FG_F16)
    lua_pushnumber(L, fg_from_half(value.u16));
  else if (type == FG_I32)
    lua_pushinteger(L, value.i32);
  else if (type == FG_U32)
    lua_pushinteger(L, value.u32);
  else if (type == FG_U16)
    lua_pushinteger(L, value.u16);
  else
    lua_pushinteger(L, value.u8);
}

int fgl_unpack(lua_State *L) {
  fg_scalar type = fgl_to_enum(L, 1, "gfx.unpack", "type", fg_scalar_names);
  if (lua_type(L, 2) != LUA_TSTRING) fgl_bad_value(L, 2, "gfx.unpack", "the data", "a string");
  size_t size, width = fg_scalars[type].bytes;
  const char *bytes = lua_tolstring(L, 2, &size);
  if (size % width)
    fgl_fail(L, "gfx.unpack: %zu bytes are no whole number of %s", size, fg_scalar_names[type]);
  lua_newtable(L);
  for (size_t i = 0; i < size / width; i++) {
    scalar value = {0};
    memcpy(&value, bytes + i * width, width);
    push_scalar(L, type, value);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}
