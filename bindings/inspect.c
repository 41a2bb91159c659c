// A source's methods for looking into its frames: each draw, experiments and overdraw.
#include "gfx/inspect.h"

#include <math.h>

#include "profiler/record.h"
#include "source.h"

static const char *const EXPERIMENTS[FG_EXPERIMENT_COUNT + 1] = {
    [FG_EXPERIMENT_SKIP] = "skip",
    [FG_EXPERIMENT_ONE_PIXEL] = "one_pixel",
    [FG_EXPERIMENT_FLAT_SHADER] = "flat_shader",
    [FG_EXPERIMENT_TINY_TEXTURES] = "tiny_textures",
    [FG_EXPERIMENT_NO_BLEND] = "no_blend",
    [FG_EXPERIMENT_OVERDRAW] = "overdraw",
};

// Lua counts paths from 1.
static uint32_t path_at(lua_State *L, int index) {
  return (uint32_t)luaL_checkinteger(L, index) - 1;
}

int fgl_source_shaders(lua_State *L) {
  fg_gfx *gfx = fgl_source_gfx(L, 1);
  lua_newtable(L);
  lua_Integer count = 0;
  for (fg_handle shader = 0; (shader = fg_shader_next(gfx, shader));) {
    fg_shader_sources sources;
    fgl_check(L, gfx, fg_shader_describe(gfx, shader, &sources));
    lua_newtable(L);
    fgl_set_integer(L, "handle", (lua_Integer)shader);
    fgl_set_integer(L, "number", sources.number);
    fgl_set_string(L, "label", sources.label);
    for (int stage = 0; stage < FG_STAGE_COUNT; stage++)
      fgl_set_string(L, fg_stage_names[stage], sources.glsl[stage]);
    lua_rawseti(L, -2, ++count);
  }
  return 1;
}

int fgl_source_add_variant(lua_State *L) {
  static const char *const kinds[] = {
      [FG_VARIANT_FLAT] = "flat", [FG_VARIANT_COUNTING] = "counting", NULL};
  fg_gfx *gfx = fgl_source_gfx(L, 1);
  fg_handle shader = (fg_handle)luaL_checkinteger(L, 2);
  int kind = luaL_checkoption(L, 3, NULL, kinds);
  bool added = fg_shader_add_variant(gfx, shader, (fg_variant_kind)kind, luaL_checkstring(L, 4),
                                     lua_toboolean(L, 5));
  if (!added) return fgl_push_refusal(L, fg_gfx_error(gfx));
  lua_pushboolean(L, true);
  return 1;
}

int fgl_source_alter(lua_State *L) {
  fg_gfx *gfx = fgl_source_gfx(L, 1);
  unsigned experiments = 0;
  for (int at = 3; at <= lua_gettop(L); at++)
    experiments |= 1U << luaL_checkoption(L, at, NULL, EXPERIMENTS);
  fgl_check(L, gfx, fg_alter_section(gfx, path_at(L, 2), experiments));
  return 0;
}

int fgl_source_altered(lua_State *L) {
  const fg_altered_section *section = fg_altered_section_of(fgl_source_gfx(L, 1), path_at(L, 2));
  luaL_argcheck(L, section, 2, "alter has not reached this section");
  lua_newtable(L);
  for (int kind = 0; kind < FG_EXPERIMENT_COUNT; kind++)
    fgl_set_integer(L, EXPERIMENTS[kind], (lua_Integer)section->altered[kind]);
  if (!section->lacking_variant) return 1;
  lua_pushinteger(L, section->lacking_variant);
  return 2;
}

int fgl_source_logged_calls(lua_State *L) {
  static const char *const kinds[] = {[FG_LOGGED_DRAW] = "draw",
                                      [FG_LOGGED_DISPATCH] = "dispatch",
                                      [FG_LOGGED_NOTHING] = "nothing"};
  size_t count;
  const fg_logged_call *calls = fg_logged_calls(fgl_source_gfx(L, 1), &count);
  lua_createtable(L, (int)count, 0);
  for (size_t i = 0; i < count; i++) {
    const fg_logged_call *call = &calls[i];
    lua_createtable(L, 0, 9);
    fgl_set_string(L, "kind", kinds[call->kind]);
    fgl_set_integer(L, "path", call->path + 1);
    fgl_set_integer(L, "shader", call->shader);
    fgl_set_integer(L, "target", (lua_Integer)call->target);
    if (call->triangles != FG_UNKNOWN)
      fgl_set_integer(L, "triangles", (lua_Integer)call->triangles);
    if (*call->label) fgl_set_string(L, "label", call->label);
    if (*call->place) fgl_set_string(L, "source", call->place);
    if (call->fragments != FG_UNKNOWN)
      fgl_set_integer(L, "fragments", (lua_Integer)call->fragments);
    fgl_set_milliseconds(L, "gpu", call->nanoseconds);
    lua_rawseti(L, -2, (lua_Integer)i + 1);
  }
  return 1;
}

int fgl_source_overdraw(lua_State *L) {
  fg_gfx *gfx = fgl_source_gfx(L, 1);
  fg_handle texture = fg_overdraw_texture(gfx);
  if (!texture) return 0;
  const fg_texture_desc *desc = fg_texture_describe(gfx, texture);
  size_t width = (size_t)desc->width, height = (size_t)desc->height;
  float *counts = lua_newuserdatauv(L, width * height * sizeof *counts, 0);
  fgl_check(L, gfx, fg_read(gfx, texture, 0, counts));
  lua_newtable(L);
  fgl_set_integer(L, "width", desc->width);
  fgl_set_integer(L, "height", desc->height);
  lua_createtable(L, (int)(width * height), 0);
  lua_Integer next = 1;
  for (size_t y = height; y-- > 0;)
    for (size_t x = 0; x < width; x++) {
      lua_pushinteger(L, lroundf(counts[y * width + x]));
      lua_rawseti(L, -2, next++);
    }
  lua_setfield(L, -2, "counts");
  return 1;
}
