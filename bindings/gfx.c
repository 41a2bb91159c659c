// The table of fg.gfx, and its calls that do work.
#include "gfx.h"

#include <limits.h>

#include "data.h"

// `indirect` is a buffer, or a table with one. False if its `count` is 0, which draws nothing.
static bool read_indirect(const fgl_options *options, const char *call, const char *const *keys,
                          fg_indirect_desc *indirect) {
  lua_State *L = options->L;
  if (!fgl_push_option(options, "indirect")) return true;
  if (!lua_istable(L, -1)) {
    indirect->buffer = fgl_to_resource(L, -1, options->call, "indirect", FG_BUFFER);
    return true;
  }
  fgl_options parts = fgl_read_options(L, -1, call, keys);
  fgl_require_option(&parts, "buffer");
  lua_Integer count = fgl_option_integer(&parts, "count", -1, 0, INT_MAX);
  *indirect = (fg_indirect_desc){
      .buffer = fgl_option_resource(&parts, "buffer", FG_BUFFER),
      .offset = (size_t)fgl_option_integer(&parts, "offset", 0, 0, INT_MAX),
      .count = count < 0 ? 0 : (uint32_t)count,
      .stride = (uint32_t)fgl_option_integer(&parts, "stride", 0, 1, INT_MAX),
      .count_buffer = fgl_option_resource(&parts, "count_buffer", FG_BUFFER),
      .count_offset = (size_t)fgl_option_integer(&parts, "count_offset", 0, 0, INT_MAX),
  };
  if (!indirect->count_buffer && fgl_has_option(&parts, "count_offset"))
    fgl_fail(L, "%s: count_offset needs a count_buffer", call);
  return count != 0;
}

static void refuse_beside_indirect(const fgl_options *options, const char *key) {
  if (fgl_has_option(options, key))
    fgl_fail(options->L, "%s: an indirect call takes its %s from the buffer", options->call, key);
}

static int draw(lua_State *L) {
  static const char *const keys[] = {
      "shader",   "uniforms",  "mesh",       "blend",      "depth",     "cull",
      "scissor",  "instances", "vertices",   "first",      "primitive", "label",
      "indirect", "stencil",   "color_mask", "patch_size", NULL};
  static const char *const indirect_keys[] = {"buffer",       "offset",       "count", "stride",
                                              "count_buffer", "count_offset", NULL};
  fg_gfx *gfx = fgl_gfx(L, "gfx.draw");
  fgl_options options = fgl_read_options(L, 1, "gfx.draw", keys);
  lua_Integer vertices = fgl_option_integer(&options, "vertices", -1, 0, INT_MAX);
  int primitive = fgl_option_enum(&options, "primitive", fgl_primitive_names, -1);
  static const fg_draw_desc empty; // a copy is faster than the clearing that an initializer gets
  fg_draw_desc desc = empty;
  desc.shader = fgl_use_shader(&options, gfx);
  desc.mesh = fgl_option_resource(&options, "mesh", FG_MESH);
  desc.primitive = primitive < 0 ? FG_TRIANGLES : (fg_primitive)primitive;
  desc.first = (uint32_t)fgl_option_integer(&options, "first", 0, 0, INT_MAX);
  desc.count = vertices < 0 ? 0 : (uint32_t)vertices;
  desc.instances = (uint32_t)fgl_option_integer(&options, "instances", 1, 0, INT_MAX);
  desc.patch_size = (uint32_t)fgl_option_integer(&options, "patch_size", 0, 1, INT_MAX);
  desc.label = fgl_option_string(&options, "label", NULL);
  fgl_read_draw_state(&options, &desc.state);
  bool has_draws = read_indirect(&options, "gfx.draw: indirect", indirect_keys, &desc.indirect);
  if (desc.indirect.buffer) {
    refuse_beside_indirect(&options, "first");
    refuse_beside_indirect(&options, "vertices");
    refuse_beside_indirect(&options, "instances");
  }
  if (desc.mesh && primitive >= 0)
    fgl_fail(L, "gfx.draw: a mesh has its own primitive; give it to gfx.mesh");
  if (has_draws && vertices != 0 && desc.instances != 0) fgl_check(L, gfx, fg_draw(gfx, &desc));
  return 0;
}

static int dispatch(lua_State *L) {
  static const char *const keys[] = {"shader", "uniforms", "groups", "label", "indirect", NULL};
  static const char *const indirect_keys[] = {"buffer", "offset", NULL};
  fg_gfx *gfx = fgl_gfx(L, "gfx.dispatch");
  fgl_options options = fgl_read_options(L, 1, "gfx.dispatch", keys);
  const char *label = fgl_option_string(&options, "label", NULL);
  fg_indirect_desc indirect = {0};
  read_indirect(&options, "gfx.dispatch: indirect", indirect_keys, &indirect);
  if (indirect.buffer) {
    refuse_beside_indirect(&options, "groups");
    fgl_check(L, gfx, fg_dispatch_indirect(gfx, fgl_use_shader(&options, gfx), &indirect, label));
    return 0;
  }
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
