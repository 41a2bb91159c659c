// Reading option tables. Every mistake raises an error that names the call and the key.
#pragma once

#include "host.h"

typedef struct fgl_options {
  lua_State *L;
  int index;         // of the table; 0 if it was left out, and then every key is absent
  const char *call;  // as scripts write it: "gfx.draw"
  uint64_t key_bits; // fgl_key_bit of each key that it may have
} fgl_options;

// Most of a draw's keys are absent, and asking Lua for each would be much of the cost of recording
// it. So the readers that a draw uses are inline, where an absent key costs the test of one bit.
// Keys may share a bit.
static inline uint64_t fgl_key_bit(const char *key) {
  return UINT64_C(1) << ((key[0] + 5 * key[1]) & 63);
}

// Checks that `index` holds a table or nothing, and that it has no key but `keys` (ending in NULL).
fgl_options fgl_read_options(lua_State *L, int index, const char *call, const char *const *keys);

// Pushes the key's value and returns true; or pushes nothing.
static inline bool fgl_push_option(const fgl_options *options, const char *key) {
  if (!(options->key_bits & fgl_key_bit(key))) return false;
  if (lua_getfield(options->L, options->index, key) != LUA_TNIL) return true;
  lua_pop(options->L, 1);
  return false;
}

bool fgl_has_option(const fgl_options *options, const char *key);
// Raises if the key is absent.
void fgl_require_option(const fgl_options *options, const char *key);

// Raises "CALL: KEY must be EXPECTED, not VALUE" about the value at `index`.
_Noreturn void fgl_bad_value(lua_State *L, int index, const char *call, const char *key,
                             const char *expected);

// Values on the stack. Numbers must be finite.
double fgl_to_number(lua_State *L, int index, const char *call, const char *key);
lua_Integer fgl_to_integer(lua_State *L, int index, const char *call, const char *key,
                           lua_Integer low, lua_Integer high);
// The position in `names` (ending in NULL) of the string at `index`.
int fgl_to_enum(lua_State *L, int index, const char *call, const char *key,
                const char *const *names);
const char *fgl_to_string(lua_State *L, int index, const char *call, const char *key,
                          size_t *length);
// An array of `least` to `most` numbers. Returns how many.
int fgl_to_floats(lua_State *L, int index, const char *call, const char *key, float *values,
                  int least, int most);

// Values of keys, with what to use when a key is absent.
bool fgl_option_boolean(const fgl_options *options, const char *key, bool fallback);
double fgl_option_number(const fgl_options *options, const char *key, double fallback);

static inline lua_Integer fgl_option_integer(const fgl_options *options, const char *key,
                                             lua_Integer fallback, lua_Integer low,
                                             lua_Integer high) {
  if (!fgl_push_option(options, key)) return fallback;
  lua_Integer value = fgl_to_integer(options->L, -1, options->call, key, low, high);
  lua_pop(options->L, 1);
  return value;
}

static inline int fgl_option_enum(const fgl_options *options, const char *key,
                                  const char *const *names, int fallback) {
  if (!fgl_push_option(options, key)) return fallback;
  int value = fgl_to_enum(options->L, -1, options->call, key, names);
  lua_pop(options->L, 1);
  return value;
}

// Lives as long as the table holds it. NULL if absent; `length` may be NULL.
static inline const char *fgl_option_string(const fgl_options *options, const char *key,
                                            size_t *length) {
  if (!fgl_push_option(options, key)) return NULL;
  const char *value = fgl_to_string(options->L, -1, options->call, key, length);
  lua_pop(options->L, 1);
  return value;
}

// These return how many numbers there were: 0 if absent, with `values` untouched.
int fgl_option_floats(const fgl_options *options, const char *key, float *values, int least,
                      int most);
int fgl_option_integers(const fgl_options *options, const char *key, int *values, int least,
                        int most);
// { x, y, width, height }
bool fgl_option_rect(const fgl_options *options, const char *key, fg_rect *rect);
// The `label` key, or else the script's file and line, which is left on the stack.
const char *fgl_option_label(const fgl_options *options);
