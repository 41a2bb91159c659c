// The table of fg.gfx, and its calls that do work.
#include "gfx.h"

#include <limits.h>

#include "data.h"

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

static int draw(lua_State *L) {
  static const char *const keys[] = {"shader",    "uniforms", "mesh",      "blend",    "depth",
                                     "cull",      "scissor",  "instances", "vertices", "first",
                                     "primitive", "label",    NULL};
  static const char *const blends[] = {"none", "alpha", "premultiplied", "add", "multiply", NULL};
  static const char *const culls[] = {"none", "back", "front", NULL};
  fg_gfx *gfx = fgl_gfx(L, "gfx.draw");
  fgl_options options = fgl_read_options(L, 1, "gfx.draw", keys);
  lua_Integer vertices = fgl_option_integer(&options, "vertices", -1, 0, INT_MAX);
  int primitive = fgl_option_enum(&options, "primitive", fgl_primitive_names, -1);
  fg_draw_desc desc = {
      .shader = fgl_use_shader(&options, gfx),
      .mesh = fgl_option_resource(&options, "mesh", FG_MESH),
      .primitive = primitive < 0 ? FG_TRIANGLES : (fg_primitive)primitive,
      .first = (uint32_t)fgl_option_integer(&options, "first", 0, 0, INT_MAX),
      .count = vertices < 0 ? 0 : (uint32_t)vertices,
      .instances = (uint32_t)fgl_option_integer(&options, "instances", 1, 0, INT_MAX),
      .state.blend = fgl_option_enum(&options, "blend", blends, FG_BLEND_NONE),
      .state.cull = fgl_option_enum(&options, "cull", culls, FG_CULL_NONE),
      .label = fgl_option_string(&options, "label", NULL),
  };
  desc.state.scissored = fgl_option_rect(&options, "scissor", &desc.state.scissor);
  read_depth(&options, &desc.state);
  if (desc.mesh && primitive >= 0)
    fgl_fail(L, "gfx.draw: a mesh has its own primitive; give it to gfx.mesh");
  if (vertices != 0 && desc.instances != 0) fgl_check(L, gfx, fg_draw(gfx, &desc));
  return 0;
}

static int dispatch(lua_State *L) {
  static const char *const keys[] = {"shader", "uniforms", "groups", "label", NULL};
  fg_gfx *gfx = fgl_gfx(L, "gfx.dispatch");
  fgl_options options = fgl_read_options(L, 1, "gfx.dispatch", keys);
  int given[3] = {1, 1, 1};
  fgl_require_option(&options, "groups");
  if (lua_getfield(L, 1, "groups") == LUA_TNUMBER)
    given[0] = (int)fgl_to_integer(L, -1, options.call, "groups", 1, INT_MAX);
  else
    fgl_option_integers(&options, "groups", given, 1, 3);
  uint32_t groups[3];
  for (int axis = 0; axis < 3; axis++) {
    if (given[axis] < 1)
      fgl_fail(L, "gfx.dispatch: groups must be at least 1, not %d", given[axis]);
    groups[axis] = (uint32_t)given[axis];
  }
  const char *label = fgl_option_string(&options, "label", NULL);
  fgl_check(L, gfx, fg_dispatch(gfx, fgl_use_shader(&options, gfx), groups, label));
  return 0;
}

static int wait_for_gpu(lua_State *L) {
  fg_gfx *gfx = fgl_gfx(L, "gfx.wait");
  fgl_check(L, gfx, fg_wait(gfx));
  return 0;
}

static int readback(lua_State *L) {
  fg_gfx *gfx = fgl_gfx(L, "gfx.readback");
  const fgl_resource *resource = fgl_test_resource(L, 1);
  if (!resource) fgl_bad_value(L, 1, "gfx.readback", "the resource", "a buffer or a texture");
  fgl_check(L, gfx, fg_readback(gfx, resource->handle));
  return 0;
}

int fgl_open_gfx(lua_State *L) {
  static const luaL_Reg functions[] = {{"buffer", fgl_buffer},
                                       {"texture", fgl_texture},
                                       {"mesh", fgl_mesh},
                                       {"target", fgl_target},
                                       {"shader", fgl_shader},
                                       {"pass", fgl_pass},
                                       {"section", fgl_section},
                                       {"draw", draw},
                                       {"dispatch", dispatch},
                                       {"wait", wait_for_gpu},
                                       {"readback", readback},
                                       {"pack", fgl_pack},
                                       {"unpack", fgl_unpack},
                                       {"uniforms", fgl_shader_uniforms},
                                       {NULL, NULL}};
  fgl_define_resources(L);
  fgl_define_scopes(L);
  luaL_newlib(L, functions);
  return 1;
}
