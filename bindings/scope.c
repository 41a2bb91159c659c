// fg.section and gfx.pass. Both are to-be-closed values, so that an error cannot leave one open.
#include "gfx.h"

static const char SECTION[] = "section", PASS[] = "pass";
// The registry holds the innermost open section. Each holds its name, and the one around it.
static const char INNERMOST[] = "framegate.section";
enum { NAME = 1, OUTER, SOURCE, USER_VALUES = SOURCE };

typedef struct section {
  uint64_t owner;
  int line;
  bool open;
} section;

// The caller's line is cheap to note. Finding the user's file, when that is another, can wait.
static void note_caller(lua_State *L, section *opened) {
  lua_Debug caller;
  if (!lua_getstack(L, 1, &caller)) return;
  lua_getinfo(L, "lf", &caller);
  opened->line = caller.currentline;
  lua_setiuservalue(L, -2, SOURCE);
}

// The section is on top of the stack.
static _Noreturn void fail_left_open(lua_State *L) {
  const section *left = lua_touserdata(L, -1);
  int index = lua_gettop(L);
  lua_getiuservalue(L, index, SOURCE);
  lua_pushinteger(L, left->line);
  lua_getiuservalue(L, index, NAME);
  fgl_call(L, "framegate.util.errors", "section_left_open", 3, 0);
  fgl_fail(L, "a section was never closed");
}

void fgl_check_scopes_closed(lua_State *L) {
  if (lua_getfield(L, LUA_REGISTRYINDEX, INNERMOST) != LUA_TNIL) fail_left_open(L);
  lua_pop(L, 1);
}

void fgl_forget_scopes(lua_State *L) {
  lua_pushnil(L);
  lua_setfield(L, LUA_REGISTRYINDEX, INNERMOST);
}

static bool is_current(lua_State *L, uint64_t owner) {
  return fgl_host(L)->gfx && fgl_host(L)->gfx_id == owner;
}

static int close_section(lua_State *L) {
  section *closing = lua_touserdata(L, 1);
  bool unwinding = !lua_isnoneornil(L, 2);
  if (!closing->open || !is_current(L, closing->owner)) return 0;
  fg_gfx *gfx = fgl_host(L)->gfx;
  // While an error unwinds, sections left open inside are closed too, and the error stands.
  for (section *innermost = NULL; innermost != closing; lua_pop(L, 1)) {
    lua_getfield(L, LUA_REGISTRYINDEX, INNERMOST);
    innermost = lua_touserdata(L, -1);
    if (!innermost) return 0;
    if (innermost != closing && !unwinding) fail_left_open(L);
    innermost->open = false;
    lua_getiuservalue(L, -1, OUTER);
    lua_setfield(L, LUA_REGISTRYINDEX, INNERMOST);
    bool closed = fg_section_close(gfx);
    if (!unwinding) fgl_check(L, gfx, closed);
  }
  return 0;
}

int fgl_section(lua_State *L) {
  fg_gfx *gfx = fgl_gfx(L, "fg.section");
  bool has_body = !lua_isnone(L, 2);
  if (lua_type(L, 1) != LUA_TSTRING) fgl_bad_value(L, 1, "fg.section", "the name", "a string");
  if (has_body && !lua_isfunction(L, 2))
    fgl_bad_value(L, 2, "fg.section", "the body", "a function");
  size_t length;
  const char *name = lua_tolstring(L, 1, &length);

  section *opened = fgl_new_object(L, SECTION, sizeof *opened, USER_VALUES);
  opened->owner = fgl_host(L)->gfx_id;
  note_caller(L, opened);
  lua_pushvalue(L, 1);
  lua_setiuservalue(L, -2, NAME);
  lua_getfield(L, LUA_REGISTRYINDEX, INNERMOST);
  lua_setiuservalue(L, -2, OUTER);
  fgl_check(L, gfx, fg_section_open(gfx, name, length));
  opened->open = true;
  lua_pushvalue(L, -1);
  lua_setfield(L, LUA_REGISTRYINDEX, INNERMOST);
  return has_body ? fgl_call_inside(L, 2) : 1;
}

static int close_pass(lua_State *L) {
  const uint64_t *owner = lua_touserdata(L, 1);
  fg_gfx *gfx = fgl_host(L)->gfx;
  bool unwinding = !lua_isnoneornil(L, 2);
  if (!is_current(L, *owner)) return 0;
  bool ended = fg_pass_end(gfx);
  if (!unwinding) fgl_check(L, gfx, ended);
  return 0;
}

// `clear` is true, a colour, or a table of `color`, `depth` and `stencil`. The first two clear all
// three.
static void read_clear(const fgl_options *options, fg_pass_desc *desc) {
  static const char *const keys[] = {"color", "depth", "stencil", NULL};
  lua_State *L = options->L;
  if (!fgl_push_option(options, "clear")) return;
  if (lua_isboolean(L, -1)) {
    desc->clear_color = desc->clear_depth = desc->clear_stencil = lua_toboolean(L, -1);
  } else if (!lua_istable(L, -1) || lua_rawlen(L, -1)) {
    fgl_to_floats(L, -1, options->call, "clear", desc->color, 3, 4);
    desc->clear_color = desc->clear_depth = desc->clear_stencil = true;
  } else {
    fgl_options parts = fgl_read_options(L, -1, "gfx.pass: clear", keys);
    desc->clear_color = fgl_option_floats(&parts, "color", desc->color, 3, 4);
    desc->clear_depth = fgl_has_option(&parts, "depth");
    desc->depth = (float)fgl_option_number(&parts, "depth", 1);
    desc->clear_stencil = fgl_has_option(&parts, "stencil");
    desc->stencil = (uint8_t)fgl_option_integer(&parts, "stencil", 0, 0, UINT8_MAX);
  }
}

int fgl_pass(lua_State *L) {
  static const char *const keys[] = {"target", "clear", "viewport", NULL};
  fg_gfx *gfx = fgl_gfx(L, "gfx.pass");
  bool has_body = !lua_isnone(L, 2);
  fgl_options options = fgl_read_options(L, 1, "gfx.pass", keys);
  if (has_body && !lua_isfunction(L, 2)) fgl_bad_value(L, 2, "gfx.pass", "the body", "a function");
  fg_pass_desc desc = {.target = fgl_option_resource(&options, "target", FG_TARGET),
                       .color = {0, 0, 0, 1},
                       .depth = 1};
  fgl_option_rect(&options, "viewport", &desc.viewport);
  read_clear(&options, &desc);

  uint64_t *owner = fgl_new_object(L, PASS, sizeof *owner, 0);
  *owner = fgl_host(L)->gfx_id;
  fgl_check(L, gfx, fg_pass_begin(gfx, &desc));
  if (has_body) return fgl_call_inside(L, 2);
  fgl_check(L, gfx, fg_pass_end(gfx));
  // Not nil, so that holding it in a <close> variable, as if the pass were still open, is an error.
  lua_pushboolean(L, true);
  return 1;
}

void fgl_define_scopes(lua_State *L) {
  fgl_define_class(L, SECTION, (const luaL_Reg[]){{"__close", close_section}, {NULL, NULL}});
  fgl_define_class(L, PASS, (const luaL_Reg[]){{"__close", close_pass}, {NULL, NULL}});
}
