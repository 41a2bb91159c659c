// native.json: JSON through Jansson. A table is an array if it has a first element or is empty,
// unless its metatable is `json.object`. Numbers that JSON lacks are errors, and broken UTF-8
// becomes U+FFFD.
#include <jansson.h>
#include <math.h>
#include <stdlib.h>

#include "host.h"

static const char OBJECT[] = "json object", HOLDER[] = "json value";
enum { MAX_DEPTH = 64 };

// Owns a Jansson value, so that an error in the middle of converting it leaks nothing.
static json_t **push_holder(lua_State *L) {
  json_t **holder = fgl_new_object(L, HOLDER, sizeof(json_t *), 0);
  lua_toclose(L, -1);
  return holder;
}

static int close_holder(lua_State *L) {
  json_decref(*(json_t **)lua_touserdata(L, 1));
  return 0;
}

// Pushes the string at `index` as valid UTF-8.
static const char *push_text(lua_State *L, int index, size_t *length) {
  lua_pushvalue(L, index);
  const char *text = lua_tolstring(L, -1, length);
  for (size_t i = 0; i < *length; i++)
    if (text[i] & 0x80) {
      fgl_call(L, "framegate.util.text", "valid", 1, 1);
      return lua_tolstring(L, -1, length);
    }
  return text;
}

// Whether the table on top of the stack becomes an object, not an array.
static bool is_object(lua_State *L) {
  if (luaL_getmetafield(L, -1, "__name") != LUA_TNIL) {
    lua_pop(L, 1);
    return true;
  }
  if (lua_rawlen(L, -1)) return false;
  lua_pushnil(L);
  if (!lua_next(L, -2)) return false;
  lua_pop(L, 2);
  return true;
}

// The value on top of the stack, but with a table's contents still to come.
static json_t *convert_shallow(lua_State *L) {
  if (lua_isboolean(L, -1)) return json_boolean(lua_toboolean(L, -1));
  if (lua_isinteger(L, -1)) return json_integer(lua_tointeger(L, -1));
  if (lua_istable(L, -1)) return is_object(L) ? json_object() : json_array();
  if (lua_type(L, -1) == LUA_TNUMBER && isfinite(lua_tonumber(L, -1)))
    return json_real(lua_tonumber(L, -1));
  if (lua_type(L, -1) != LUA_TSTRING) luaL_error(L, "JSON has no %s", luaL_tolstring(L, -1, NULL));
  size_t length;
  const char *text = push_text(L, -1, &length);
  json_t *value = json_stringn_nocheck(text, length);
  lua_pop(L, 1);
  return value;
}

// Converts the contents of the table on top of the stack into `container`.
// NOLINTNEXTLINE(misc-no-recursion): MAX_DEPTH bounds it
static void fill(lua_State *L, json_t *container, int depth) {
  if (depth > MAX_DEPTH) luaL_error(L, "a table nests too deeply for JSON");
  luaL_checkstack(L, 8, NULL);
  int table = lua_gettop(L);
  if (json_is_array(container)) {
    for (lua_Integer i = 1; lua_rawgeti(L, table, i) != LUA_TNIL; i++) {
      json_t *item = convert_shallow(L);
      if (json_array_append_new(container, item)) fgl_out_of_memory(L);
      if (lua_istable(L, -1)) fill(L, item, depth + 1);
      lua_pop(L, 1);
    }
  } else {
    for (lua_pushnil(L); lua_next(L, table); lua_settop(L, table + 1)) {
      size_t length;
      if (!lua_isstring(L, -2)) luaL_error(L, "JSON has no key that is a %s", luaL_typename(L, -2));
      const char *key = push_text(L, -2, &length);
      lua_pushvalue(L, -2);
      json_t *item = convert_shallow(L);
      if (json_object_set_new_nocheck(container, key, item)) fgl_out_of_memory(L);
      if (lua_istable(L, -1)) fill(L, item, depth + 1);
    }
  }
  lua_settop(L, table);
}

// encode(table): one line, with sorted keys. Fifteen digits hold every nanosecond of a time.
static int encode(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  json_t **root = push_holder(L);
  lua_pushvalue(L, 1);
  *root = convert_shallow(L);
  if (!*root) fgl_out_of_memory(L);
  fill(L, *root, 0);
  char *text = json_dumps(*root, JSON_COMPACT | JSON_SORT_KEYS | JSON_REAL_PRECISION(15));
  if (!text) fgl_out_of_memory(L);
  lua_pushstring(L, text);
  free(text);
  return 1;
}

// NOLINTNEXTLINE(misc-no-recursion): Jansson bounds the depth
static void push_value(lua_State *L, json_t *value) {
  luaL_checkstack(L, 4, NULL);
  if (json_is_object(value)) {
    lua_createtable(L, 0, (int)json_object_size(value));
    if (!json_object_size(value)) luaL_setmetatable(L, OBJECT);
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
      push_value(L, json_object_iter_value(at));
      lua_setfield(L, -2, json_object_iter_key(at));
    }
  } else if (json_is_array(value)) {
    lua_createtable(L, (int)json_array_size(value), 0);
    for (size_t i = 0; i < json_array_size(value); i++) {
      push_value(L, json_array_get(value, i));
      lua_rawseti(L, -2, (lua_Integer)i + 1);
    }
  } else if (json_is_string(value)) {
    lua_pushlstring(L, json_string_value(value), json_string_length(value));
  } else if (json_is_integer(value)) {
    lua_pushinteger(L, json_integer_value(value));
  } else if (json_is_real(value)) {
    lua_pushnumber(L, json_real_value(value));
  } else if (json_is_boolean(value)) {
    lua_pushboolean(L, json_is_true(value));
  } else {
    lua_pushnil(L);
  }
}

// decode(text): the table, or nil and what is wrong where.
static int decode(lua_State *L) {
  size_t length;
  const char *text = luaL_checklstring(L, 1, &length);
  json_t **root = push_holder(L);
  json_error_t error;
  *root = json_loadb(text, length, JSON_ALLOW_NUL, &error);
  if (*root) {
    push_value(L, *root);
    return 1;
  }
  lua_pushnil(L);
  lua_pushfstring(L, "line %d, column %d: %s", error.line, error.column, error.text);
  return 2;
}

// object(table): marks it as an object, even while it is empty.
static int object(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_settop(L, 1);
  luaL_setmetatable(L, OBJECT);
  return 1;
}

int fgl_open_json(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"encode", encode}, {"decode", decode}, {"object", object}, {NULL, NULL}};
  fgl_define_class(L, HOLDER, (const luaL_Reg[]){{"__close", close_holder}, {NULL, NULL}});
  luaL_newmetatable(L, OBJECT);
  luaL_newlib(L, functions);
  return 1;
}
