#include "options.h"

#include <limits.h>
#include <math.h>

// Names are short and mostly differ at once, so this is faster than a call of strcmp.
static bool is_same_name(const char *a, const char *b) {
  for (; *a == *b; a++, b++)
    if (!*a) return true;
  return false;
}

static int find_name(lua_State *L, int index, const char *const *names) {
  if (lua_type(L, index) != LUA_TSTRING) return -1;
  const char *name = lua_tostring(L, index);
  for (int i = 0; names[i]; i++)
    if (is_same_name(names[i], name)) return i;
  return -1;
}

static _Noreturn void fail_unknown(lua_State *L, int index, const char *call, const char *what,
                                   const char *const *names) {
  index = lua_absindex(L, index);
  luaL_checkstack(L, 4, NULL);
  lua_pushstring(L, what);
  lua_pushvalue(L, index);
  lua_newtable(L);
  for (int i = 0; names[i]; i++) {
    lua_pushstring(L, names[i]);
    lua_rawseti(L, -2, i + 1);
  }
  fgl_call(L, "framegate.util.suggest", "unknown", 3, 1);
  fgl_fail(L, "%s: %s", call, lua_tostring(L, -1));
}

void fgl_bad_value(lua_State *L, int index, const char *call, const char *key,
                   const char *expected) {
  if (lua_isnone(L, index))
    lua_pushnil(L);
  else
    lua_pushvalue(L, index);
  fgl_call(L, "framegate.util.suggest", "describe", 1, 1);
  fgl_fail(L, "%s: %s must be %s, not %s", call, key, expected, lua_tostring(L, -1));
}

fgl_options fgl_read_options(lua_State *L, int index, const char *call, const char *const *keys) {
  if (lua_isnoneornil(L, index)) return (fgl_options){L, 0, call, 0};
  index = lua_absindex(L, index);
  if (!lua_istable(L, index)) fgl_bad_value(L, index, call, "the options", "a table");
  luaL_checkstack(L, LUA_MINSTACK, NULL);
  uint64_t key_bits = 0;
  for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) {
    int found = find_name(L, -2, keys);
    if (found < 0) fail_unknown(L, -2, call, "key", keys);
    key_bits |= fgl_key_bit(keys[found]);
  }
  if (lua_getmetatable(L, index)) { // it may inherit any key
    key_bits = UINT64_MAX;
    lua_pop(L, 1);
  }
  return (fgl_options){L, index, call, key_bits};
}

bool fgl_has_option(const fgl_options *options, const char *key) {
  if (!fgl_push_option(options, key)) return false;
  lua_pop(options->L, 1);
  return true;
}

void fgl_require_option(const fgl_options *options, const char *key) {
  if (!fgl_has_option(options, key)) fgl_fail(options->L, "%s: %s is missing", options->call, key);
}

double fgl_to_number(lua_State *L, int index, const char *call, const char *key) {
  double value = lua_tonumber(L, index);
  if (lua_type(L, index) != LUA_TNUMBER || !isfinite(value))
    fgl_bad_value(L, index, call, key, "a finite number");
  return value;
}

lua_Integer fgl_to_integer(lua_State *L, int index, const char *call, const char *key,
                           lua_Integer low, lua_Integer high) {
  int whole = 0;
  lua_Integer value = lua_type(L, index) == LUA_TNUMBER ? lua_tointegerx(L, index, &whole) : 0;
  if (whole && value >= low && value <= high) return value;
  char expected[80];
  snprintf(expected, sizeof expected, "a whole number from %lld to %lld", low, high);
  fgl_bad_value(L, index, call, key, expected);
}

int fgl_to_enum(lua_State *L, int index, const char *call, const char *key,
                const char *const *names) {
  int found = find_name(L, index, names);
  if (found < 0) fail_unknown(L, index, call, key, names);
  return found;
}

static int array_length(lua_State *L, int index, const char *call, const char *key, int least,
                        int most) {
  lua_Unsigned length = lua_istable(L, index) ? lua_rawlen(L, index) : 0;
  if (lua_istable(L, index) && length >= (lua_Unsigned)least && length <= (lua_Unsigned)most)
    return (int)length;
  char expected[64];
  if (least == most)
    snprintf(expected, sizeof expected, "an array of %d numbers", least);
  else
    snprintf(expected, sizeof expected, "an array of %d to %d numbers", least, most);
  fgl_bad_value(L, index, call, key, expected);
}

int fgl_to_floats(lua_State *L, int index, const char *call, const char *key, float *values,
                  int least, int most) {
  index = lua_absindex(L, index);
  int length = array_length(L, index, call, key, least, most);
  for (int i = 0; i < length; i++) {
    lua_rawgeti(L, index, i + 1);
    values[i] = (float)fgl_to_number(L, -1, call, key);
    lua_pop(L, 1);
  }
  return length;
}

bool fgl_option_boolean(const fgl_options *options, const char *key, bool fallback) {
  if (!fgl_push_option(options, key)) return fallback;
  if (!lua_isboolean(options->L, -1))
    fgl_bad_value(options->L, -1, options->call, key, "true or false");
  bool value = lua_toboolean(options->L, -1);
  lua_pop(options->L, 1);
  return value;
}

double fgl_option_number(const fgl_options *options, const char *key, double fallback) {
  if (!fgl_push_option(options, key)) return fallback;
  double value = fgl_to_number(options->L, -1, options->call, key);
  lua_pop(options->L, 1);
  return value;
}

const char *fgl_to_string(lua_State *L, int index, const char *call, const char *key,
                          size_t *length) {
  if (lua_type(L, index) != LUA_TSTRING) fgl_bad_value(L, index, call, key, "a string");
  return lua_tolstring(L, index, length);
}

int fgl_option_floats(const fgl_options *options, const char *key, float *values, int least,
                      int most) {
  if (!fgl_push_option(options, key)) return 0;
  int length = fgl_to_floats(options->L, -1, options->call, key, values, least, most);
  lua_pop(options->L, 1);
  return length;
}

int fgl_option_integers(const fgl_options *options, const char *key, int *values, int least,
                        int most) {
  if (!fgl_push_option(options, key)) return 0;
  lua_State *L = options->L;
  int length = array_length(L, -1, options->call, key, least, most);
  for (int i = 0; i < length; i++) {
    lua_rawgeti(L, -1, i + 1);
    values[i] = (int)fgl_to_integer(L, -1, options->call, key, -INT_MAX, INT_MAX);
    lua_pop(L, 1);
  }
  lua_pop(L, 1);
  return length;
}

bool fgl_option_rect(const fgl_options *options, const char *key, fg_rect *rect) {
  int values[4] = {0};
  if (!fgl_option_integers(options, key, values, 4, 4)) return false;
  if (values[2] < 1 || values[3] < 1)
    fgl_fail(options->L, "%s: %s is { x, y, width, height }, and a size of %dx%d is empty",
             options->call, key, values[2], values[3]);
  *rect = (fg_rect){values[0], values[1], values[2], values[3]};
  return true;
}

const char *fgl_option_label(const fgl_options *options) {
  const char *label = fgl_option_string(options, "label", NULL);
  if (label) return label;
  fg_place place;
  fgl_find_place(options->L, true, &place);
  return lua_pushstring(options->L, place.text);
}
