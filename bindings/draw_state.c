// The keys of gfx.draw that say how fragments reach the target.
#include <string.h>

#include "gfx.h"

// `depth` is a boolean, the name of a test, or a table of `test` and `write`.
static void read_depth(const fgl_options *options, fg_draw_state *state) {
  static const char *const keys[] = {"test", "write", NULL};
  static const char *const tests[] = {"none",    "less",          "less_equal", "equal",
                                      "greater", "greater_equal", "always",     NULL};
  lua_State *L = options->L;
  if (!fgl_push_option(options, "depth")) return;
  if (lua_isboolean(L, -1)) {
    state->depth = lua_toboolean(L, -1) ? FG_DEPTH_LESS : FG_DEPTH_NONE;
  } else if (lua_istable(L, -1)) {
    fgl_options parts = fgl_read_options(L, -1, "gfx.draw: depth", keys);
    state->depth = fgl_option_enum(&parts, "test", tests, FG_DEPTH_LESS);
    state->depth_read_only = !fgl_option_boolean(&parts, "write", true);
  } else {
    state->depth = fgl_to_enum(L, -1, options->call, "depth", tests);
  }
}

static fg_stencil_face read_stencil_face(const fgl_options *options, fg_stencil_face fallback) {
  static const char *const tests[] = {"never",         "less",    "equal",
                                      "less_equal",    "greater", "not_equal",
                                      "greater_equal", "always",  NULL};
  static const char *const ops[] = {"keep",           "zero",           "replace",
                                    "increment",      "decrement",      "invert",
                                    "increment_wrap", "decrement_wrap", NULL};
  return (fg_stencil_face){
      .test = (uint8_t)fgl_option_enum(options, "test", tests, fallback.test),
      .fail = (uint8_t)fgl_option_enum(options, "fail", ops, fallback.fail),
      .depth_fail = (uint8_t)fgl_option_enum(options, "depth_fail", ops, fallback.depth_fail),
      .pass = (uint8_t)fgl_option_enum(options, "pass", ops, fallback.pass),
  };
}

// `stencil` is false or a table. Its `back` has what differs for back faces.
static void read_stencil(const fgl_options *options, fg_stencil *stencil) {
  static const char *const keys[] = {"test",      "fail",       "depth_fail", "pass", "reference",
                                     "read_mask", "write_mask", "back",       NULL};
  static const char *const back_keys[] = {"test", "fail", "depth_fail", "pass", NULL};
  lua_State *L = options->L;
  if (!fgl_push_option(options, "stencil") || !lua_toboolean(L, -1)) return;
  fgl_options parts = fgl_read_options(L, -1, "gfx.draw: stencil", keys);
  stencil->enabled = true;
  stencil->reference = (uint8_t)fgl_option_integer(&parts, "reference", 0, 0, UINT8_MAX);
  stencil->read_mask = (uint8_t)fgl_option_integer(&parts, "read_mask", UINT8_MAX, 0, UINT8_MAX);
  stencil->write_mask = (uint8_t)fgl_option_integer(&parts, "write_mask", UINT8_MAX, 0, UINT8_MAX);
  stencil->front = read_stencil_face(&parts, (fg_stencil_face){.test = FG_STENCIL_ALWAYS});
  stencil->back = stencil->front;
  if (!fgl_push_option(&parts, "back")) return;
  fgl_options back = fgl_read_options(L, -1, "gfx.draw: stencil.back", back_keys);
  stencil->back = read_stencil_face(&back, stencil->front);
}

// `color_mask` is a boolean, or the letters of the channels that are written.
static uint8_t read_masked_channels(const fgl_options *options) {
  static const char letters[] = "rgba";
  lua_State *L = options->L;
  if (!fgl_push_option(options, "color_mask")) return 0;
  if (lua_isboolean(L, -1)) return lua_toboolean(L, -1) ? 0 : FG_ALL_CHANNELS;
  if (lua_type(L, -1) != LUA_TSTRING || strspn(lua_tostring(L, -1), letters) != lua_rawlen(L, -1))
    fgl_bad_value(L, -1, options->call, "color_mask",
                  "false, or the channels to write, such as \"rgb\"");
  uint8_t masked = 0;
  for (int channel = 0; letters[channel]; channel++)
    if (!strchr(lua_tostring(L, -1), letters[channel])) masked |= 1U << channel;
  return masked;
}

void fgl_read_draw_state(const fgl_options *options, fg_draw_state *state) {
  static const char *const blends[] = {"none",     "alpha", "premultiplied", "add",
                                       "multiply", "min",   "max",           NULL};
  static const char *const culls[] = {"none", "back", "front", NULL};
  state->blend = fgl_option_enum(options, "blend", blends, FG_BLEND_NONE);
  state->cull = fgl_option_enum(options, "cull", culls, FG_CULL_NONE);
  state->scissored = fgl_option_rect(options, "scissor", &state->scissor);
  state->masked_channels = read_masked_channels(options);
  read_depth(options, state);
  read_stencil(options, &state->stencil);
}
