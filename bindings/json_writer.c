// Writes JSON straight from Lua's values. Jansson would first copy them into a tree of its own,
// which for a long run's samples takes four times the memory of the text.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "json.h"

static const char CLASS[] = "json writer";
enum { MAX_DEPTH = 64 };
enum { FIRST_BYTES = 1 << 14, FIRST_MEMBERS = 64 }; // room for most messages
enum { ANCHORS = 3 }; // a table there on the stack holds the members' keys and values

typedef struct member {
  const char *key;
  size_t length;
  lua_Integer anchor; // of its key. The value follows
} member;

typedef struct writer {
  lua_State *L;
  FG_ARRAY(char) text;
  FG_ARRAY(member) members; // of every object that is open
} writer;

static int close_writer(lua_State *L) {
  writer *self = lua_touserdata(L, 1);
  free(self->text.items);
  free(self->members.items);
  return 0;
}

static void write_bytes(writer *self, const char *bytes, size_t count) {
  if (!FG_RESERVE(self->text, self->text.count + count)) fgl_out_of_memory(self->L);
  memcpy(self->text.items + self->text.count, bytes, count);
  self->text.count += count;
}

static void write_text(writer *self, const char *text) {
  write_bytes(self, text, strlen(text));
}

static void write_escape(writer *self, char byte) {
  static const char bytes[] = "\"\\\b\f\n\r\t", letters[] = "\"\\bfnrt";
  const char *found = memchr(bytes, byte, sizeof bytes - 1);
  char escape[8];
  if (found)
    snprintf(escape, sizeof escape, "\\%c", letters[found - bytes]);
  else
    snprintf(escape, sizeof escape, "\\u%04X", (unsigned char)byte);
  write_text(self, escape);
}

static void write_string(writer *self, const char *text, size_t length) {
  write_text(self, "\"");
  size_t from = 0;
  for (size_t i = 0; i < length; i++) {
    if ((unsigned char)text[i] >= ' ' && text[i] != '"' && text[i] != '\\') continue;
    write_bytes(self, text + from, i - from);
    write_escape(self, text[i]);
    from = i + 1;
  }
  write_bytes(self, text + from, length - from);
  write_text(self, "\"");
}

// Fifteen digits hold every nanosecond of a time. It has a point or an exponent, so that it is read
// back as a float.
static void write_float(writer *self, double value) {
  char digits[40];
  snprintf(digits, sizeof digits, "%.15g", value);
  char *exponent = strchr(digits, 'e');
  if (exponent) snprintf(exponent + 1, 8, "%d", (int)strtol(exponent + 1, NULL, 10));
  char *point = digits + strspn(digits, "-0123456789");
  if (!*point) memcpy(point, ".0", sizeof ".0");
  if (point != exponent) *point = '.'; // whatever locale a script has set
  write_text(self, digits);
}

// Replaces the string or number on top of the stack with valid UTF-8.
static const char *to_valid_text(lua_State *L, size_t *length) {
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

static int compare_keys(const void *first, const void *second) {
  const member *a = first, *b = second;
  int order = memcmp(a->key, b->key, a->length < b->length ? a->length : b->length);
  return order ? order : (a->length > b->length) - (a->length < b->length);
}

// Adds those of the table on top of the stack, in the order of their keys.
static void add_members(writer *self) {
  lua_State *L = self->L;
  size_t first = self->members.count;
  for (lua_pushnil(L); lua_next(L, -2);) {
    if (!lua_isstring(L, -2)) luaL_error(L, "JSON has no key that is a %s", luaL_typename(L, -2));
    member added = {.anchor = 2 * (lua_Integer)self->members.count + 1};
    lua_pushvalue(L, -2);
    added.key = to_valid_text(L, &added.length);
    lua_rawseti(L, ANCHORS, added.anchor);
    lua_rawseti(L, ANCHORS, added.anchor + 1);
    if (!FG_PUSH(self->members, added)) fgl_out_of_memory(L);
  }
  size_t count = self->members.count - first;
  if (count) qsort(&self->members.items[first], count, sizeof(member), compare_keys);
}

// NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it
static void write_value(writer *self, int depth);

static void write_object(writer *self, int depth) {
  size_t first = self->members.count;
  add_members(self);
  write_text(self, "{");
  for (size_t i = first; i < self->members.count; i++) {
    const member *next = &self->members.items[i];
    // Keys that differ in Lua may have the same text, as 1 and "1" do.
    if (i > first && compare_keys(next - 1, next) == 0) continue;
    if (i > first) write_text(self, ",");
    write_string(self, next->key, next->length);
    write_text(self, ":");
    lua_rawgeti(self->L, ANCHORS, next->anchor + 1);
    write_value(self, depth + 1);
  }
  write_text(self, "}");
  self->members.count = first;
}

static void write_array(writer *self, int depth) {
  write_text(self, "[");
  for (lua_Integer i = 1; lua_rawgeti(self->L, -1, i) != LUA_TNIL; i++) {
    if (i > 1) write_text(self, ",");
    write_value(self, depth + 1);
  }
  lua_pop(self->L, 1);
  write_text(self, "]");
}

// Pops the value that it writes.
static void write_value(writer *self, int depth) {
  lua_State *L = self->L;
  int type = lua_type(L, -1);
  if (type == LUA_TTABLE) {
    if (depth > MAX_DEPTH) luaL_error(L, "a table nests too deeply for JSON");
    luaL_checkstack(L, 8, NULL);
    if (is_object(L))
      write_object(self, depth);
    else
      write_array(self, depth);
  } else if (type == LUA_TSTRING) {
    size_t length;
    const char *text = to_valid_text(L, &length);
    write_string(self, text, length);
  } else if (type == LUA_TBOOLEAN) {
    write_text(self, lua_toboolean(L, -1) ? "true" : "false");
  } else if (lua_isinteger(L, -1)) {
    char digits[24];
    snprintf(digits, sizeof digits, LUA_INTEGER_FMT, lua_tointeger(L, -1));
    write_text(self, digits);
  } else if (type == LUA_TNUMBER && isfinite(lua_tonumber(L, -1))) {
    write_float(self, lua_tonumber(L, -1));
  } else {
    luaL_error(L, "JSON has no %s", luaL_tolstring(L, -1, NULL));
  }
  lua_pop(L, 1);
}
// NOLINTEND(misc-no-recursion)

int fgl_json_encode(lua_State *L) {
  luaL_checktype(L, 1, LUA_TTABLE);
  lua_settop(L, 1);
  writer *self = fgl_new_object(L, CLASS, sizeof *self, 0);
  self->L = L;
  lua_toclose(L, -1);
  if (!FG_RESERVE(self->text, FIRST_BYTES) || !FG_RESERVE(self->members, FIRST_MEMBERS))
    fgl_out_of_memory(L);
  lua_newtable(L);
  lua_pushvalue(L, 1);
  write_value(self, 0);
  lua_pushlstring(L, self->text.items, self->text.count);
  return 1;
}

void fgl_define_json_writer(lua_State *L) {
  fgl_define_class(L, CLASS, (const luaL_Reg[]){{"__close", close_writer}, {NULL, NULL}});
}
