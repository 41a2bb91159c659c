// native.json. Jansson reads, and json_writer.c writes.
#include "json.h"

#include <jansson.h>

static const char OBJECT[] = "json object", HOLDER[] = "json value";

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
      {"encode", fgl_json_encode}, {"decode", decode}, {"object", object}, {NULL, NULL}};
  fgl_define_class(L, HOLDER, (const luaL_Reg[]){{"__close", close_holder}, {NULL, NULL}});
  fgl_define_json_writer(L);
  luaL_newmetatable(L, OBJECT);
  luaL_newlib(L, functions);
  return 1;
}
