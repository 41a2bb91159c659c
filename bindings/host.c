#include "host.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gfx/inspect.h"

void fgl_call(lua_State *L, const char *module, const char *name, int arguments, int results) {
  luaL_checkstack(L, 3, NULL);
  lua_getfield(L, LUA_REGISTRYINDEX, FGL_REQUIRE);
  lua_pushstring(L, module);
  lua_call(L, 1, 1);
  lua_getfield(L, -1, name);
  lua_remove(L, -2);
  lua_insert(L, -arguments - 1);
  lua_call(L, arguments, results);
}

void fgl_raise(lua_State *L, const fg_error *error) {
  static const char *const raisers[] = {[FG_OK] = "raise",
                                        [FG_INVALID] = "raise",
                                        [FG_TOO_LARGE] = "too_large",
                                        [FG_UNAVAILABLE] = "unmeasured",
                                        [FG_NO_MEMORY] = "out_of_memory",
                                        [FG_LOST] = "unmeasured"};
  luaL_checkstack(L, 1, NULL);
  lua_pushstring(L, error->message);
  fgl_call(L, "framegate.util.errors", raisers[error->status], 1, 0);
  abort(); // each of them raises
}

void fgl_fail(lua_State *L, const char *format, ...) {
  fg_error error = {.status = FG_INVALID};
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error.message, sizeof error.message, format, arguments);
  va_end(arguments);
  fgl_raise(L, &error);
}

void fgl_out_of_memory(lua_State *L) {
  fgl_raise(L, &(fg_error){FG_NO_MEMORY, "out of memory"});
}

int fgl_push_failure(lua_State *L, const char *message) {
  lua_pushnil(L);
  lua_pushstring(L, message);
  return 2;
}

int fgl_push_refusal(lua_State *L, const fg_error *error) {
  if (error->status != FG_INVALID) fgl_raise(L, error);
  return fgl_push_failure(L, error->message);
}

int fgl_call_inside(lua_State *L, int body) {
  int scope = lua_gettop(L);
  lua_toclose(L, scope);
  lua_pushvalue(L, body);
  lua_call(L, 0, LUA_MULTRET);
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  lua_closeslot(L, scope);
  return lua_gettop(L) - scope;
}

// Any call of a scene may draw, or begin a batch that is drawn later.
static void note_place(lua_State *L) {
  fg_place place;
  fgl_find_place(L, true, &place);
  fg_log_place(fgl_host(L)->gfx, place.text);
}

fg_gfx *fgl_gfx(lua_State *L, const char *call) {
  fg_gfx *gfx = fgl_host(L)->gfx;
  if (!gfx) fgl_fail(L, "%s works only inside a scene's setup, frame or finish", call);
  if (fgl_host(L)->notes_places) note_place(L);
  return gfx;
}

void fgl_check(lua_State *L, fg_gfx *gfx, bool ok) {
  if (!ok) fgl_raise(L, fg_gfx_error(gfx));
}

fg_gfx *fgl_owner(lua_State *L, uint64_t owner, const char *what) {
  const fg_host *host = fgl_host(L);
  if (!host->gfx || host->gfx_id != owner)
    fgl_fail(
        L,
        "this %s belongs to another run, or to one that has ended; make it in this scene's setup",
        what);
  if (host->notes_places) note_place(L);
  return host->gfx;
}

// The __index of a class's table of methods.
static int fail_unknown_method(lua_State *L) {
  lua_pushliteral(L, "method");
  lua_pushvalue(L, 2);
  lua_pushvalue(L, 1);
  fgl_call(L, "framegate.util.tables", "keys", 1, 1);
  fgl_call(L, "framegate.util.suggest", "unknown", 3, 1);
  fgl_fail(L, "%s: %s", lua_tostring(L, lua_upvalueindex(1)), lua_tostring(L, -1));
}

void fgl_define_class(lua_State *L, const char *name, const luaL_Reg *methods) {
  luaL_newmetatable(L, name);
  lua_newtable(L);
  for (; methods->name; methods++) {
    lua_pushcfunction(L, methods->func);
    lua_setfield(L, strncmp(methods->name, "__", 2) == 0 ? -3 : -2, methods->name);
  }
  lua_newtable(L);
  lua_pushstring(L, name);
  lua_pushcclosure(L, fail_unknown_method, 1);
  lua_setfield(L, -2, "__index");
  lua_setmetatable(L, -2);
  lua_setfield(L, -2, "__index");
  lua_pop(L, 1);
}

void *fgl_new_object(lua_State *L, const char *class_name, size_t size, int user_values) {
  void *object = lua_newuserdatauv(L, size, user_values);
  memset(object, 0, size);
  luaL_setmetatable(L, class_name);
  return object;
}

void *fgl_object(lua_State *L, int index, const char *class_name, const char *what) {
  void *object = luaL_testudata(L, index, class_name);
  if (!object)
    fgl_fail(L, "%s must be a %s, not a %s%s", what, class_name, luaL_typename(L, index),
             index == 1 ? "; methods are called with a colon" : "");
  return object;
}

void fgl_set_string(lua_State *L, const char *key, const char *value) {
  lua_pushstring(L, value);
  lua_setfield(L, -2, key);
}

void fgl_set_number(lua_State *L, const char *key, double value) {
  lua_pushnumber(L, value);
  lua_setfield(L, -2, key);
}

void fgl_set_integer(lua_State *L, const char *key, lua_Integer value) {
  lua_pushinteger(L, value);
  lua_setfield(L, -2, key);
}

void fgl_set_boolean(lua_State *L, const char *key, bool value) {
  lua_pushboolean(L, value);
  lua_setfield(L, -2, key);
}

void fgl_set_bytes(lua_State *L, const char *key, const void *bytes, size_t size) {
  if (!bytes) return;
  lua_pushlstring(L, bytes, size);
  lua_setfield(L, -2, key);
}

void fgl_set_milliseconds(lua_State *L, const char *key, double nanoseconds) {
  if (!isnan(nanoseconds)) fgl_set_number(L, key, nanoseconds / 1e6);
}
