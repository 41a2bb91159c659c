// Compiling finished sources, and binding `uniforms` by name. framegate.scene.shader prepares the
// sources.
#include <limits.h>

#include "data.h"
#include "gfx.h"
#include "gfx/inspect.h"

enum { MAX_READONLY = 64, SCALARS_ON_STACK = 64 };

// shader(sources, slots): gives the shader and its number, or nil and why not. It fills `slots`
// with each active uniform's slot. The table's __index decides about other names: false ignores
// one. Its metatable's `lengths` has the declared length of arrays, whose unused end a compiler may
// drop.
int fgl_shader(lua_State *L) {
  static const char *const keys[] = {
      "vertex",  "tess_control", "tess_evaluation", "geometry", "fragment",
      "compute", "spirv",        "readonly",        "label",    NULL};
  fg_gfx *gfx = fgl_gfx(L, "gfx.shader");
  fgl_options options = fgl_read_options(L, 1, "gfx.shader", keys);
  const char *readonly[MAX_READONLY + 1] = {0};
  fg_shader_desc desc = {
      .label = fgl_option_label(&options),
      .readonly = readonly,
  };
  for (int stage = 0; stage < FG_STAGE_COUNT; stage++)
    desc.glsl[stage] = fgl_option_string(&options, fg_stage_names[stage], NULL);
  if (lua_getfield(L, 1, "spirv") == LUA_TTABLE) {
    int by_stage = lua_gettop(L);
    luaL_checkstack(L, 3 * FG_STAGE_COUNT + LUA_MINSTACK, NULL);
    for (int stage = 0; stage < FG_STAGE_COUNT; stage++)
      if (lua_getfield(L, by_stage, fg_stage_names[stage]) == LUA_TTABLE)
        desc.spirv[stage] = fgl_to_spirv(L, -1);
  }
  lua_getfield(L, 1, "readonly");
  for (int i = 0; i < MAX_READONLY; i++, lua_pop(L, 1))
    if (lua_rawgeti(L, -1, i + 1) == LUA_TSTRING) readonly[i] = lua_tostring(L, -1);

  fgl_resource *shader = fgl_new_resource(L, FG_SHADER);
  shader->handle = fg_shader_create(gfx, &desc);
  if (!shader->handle) return fgl_push_refusal(L, fg_gfx_error(gfx));
  lua_pushvalue(L, 2);
  const fg_uniform_info *uniform;
  for (int slot = 0; (uniform = fg_shader_uniform(gfx, shader->handle, slot)); slot++)
    fgl_set_integer(L, uniform->name, slot);
  lua_setiuservalue(L, -2, 1);
  fg_shader_sources sources;
  fgl_check(L, gfx, fg_shader_describe(gfx, shader->handle, &sources));
  lua_pushinteger(L, sources.number);
  return 2;
}

// uniforms(shader): a native.Uniform for each active one.
int fgl_shader_uniforms(lua_State *L) {
  static const char *const kinds[] = {"value", "sampler", "image", "block", "storage"};
  fg_gfx *gfx = fgl_gfx(L, "uniforms");
  fg_handle shader = fgl_to_resource(L, 1, "uniforms", "shader", FG_SHADER);
  lua_newtable(L);
  const fg_uniform_info *uniform;
  for (int slot = 0; (uniform = fg_shader_uniform(gfx, shader, slot)); slot++) {
    lua_newtable(L);
    fgl_set_string(L, "name", uniform->name);
    fgl_set_string(L, "kind", kinds[uniform->kind]);
    fgl_set_string(L, "type", uniform->type_name);
    fgl_set_integer(L, "components", uniform->components);
    fgl_set_integer(L, "block_size", (lua_Integer)uniform->block_size);
    lua_rawseti(L, -2, slot + 1);
  }
  return 1;
}

// The numbers that a script gives one uniform, as they are gathered.
typedef struct assignment {
  lua_State *L;
  const char *call;
  const fg_uniform_info *uniform;
  uint32_t *scalars;
  size_t count, room; // scalars past `room` are checked, counted and dropped
  int slots;          // where the shader's table is on the stack
} assignment;

// Numbers past the driver's length of an array are allowed up to its declared length.
static void check_surplus(const assignment *to) {
  lua_State *L = to->L;
  const fg_uniform_info *uniform = to->uniform;
  luaL_getmetafield(L, to->slots, "lengths");
  lua_getfield(L, -1, uniform->name);
  size_t elements = (size_t)luaL_optinteger(L, -1, uniform->elements);
  size_t most = elements * (size_t)uniform->components;
  lua_pop(L, 2);
  if (to->count >= most)
    fgl_fail(L, "%s: uniform \"%s\" is %zu x %s, and takes no more than %zu numbers", to->call,
             uniform->name, elements, uniform->type_name, most);
}

// Adds the number, boolean or array on top of the stack, whose Lua type is `type`. Arrays nest: an
// array of matrices by column.
static void gather(assignment *to, int type, int depth) { // NOLINT(misc-no-recursion): three levels
  lua_State *L = to->L;
  const fg_uniform_info *uniform = to->uniform;
  if (type == LUA_TTABLE && depth < 3) {
    for (lua_Integer i = 1; (type = lua_rawgeti(L, -1, i)) != LUA_TNIL; i++, lua_pop(L, 1))
      gather(to, type, depth + 1);
    lua_pop(L, 1);
    return;
  }
  if (to->count >= to->room) check_surplus(to);
  uint32_t scalar;
  if (type == LUA_TNUMBER && uniform->scalar == FG_F32) // by far the most common
    memcpy(&scalar, &(float){(float)lua_tonumber(L, -1)}, sizeof scalar);
  else if (type == LUA_TBOOLEAN && uniform->scalar != FG_F32)
    scalar = (uint32_t)lua_toboolean(L, -1);
  else
    fgl_store_scalar(L, -1, to->call, uniform->name, uniform->scalar, &scalar);
  if (to->count < to->room) to->scalars[to->count] = scalar;
  to->count++;
}

static void set_values(lua_State *L, const char *call, fg_gfx *gfx, fg_handle shader, int slots,
                       int slot, const fg_uniform_info *uniform) {
  uint32_t few[SCALARS_ON_STACK];
  assignment to = {
      L, call, uniform, few, 0, (size_t)uniform->components * (size_t)uniform->elements, slots};
  if (to.room > SCALARS_ON_STACK) {
    to.scalars = lua_newuserdatauv(L, to.room * sizeof(uint32_t), 0);
    lua_pushvalue(L, -2);
  }
  gather(&to, lua_type(L, -1), 0);
  // A broken last element is left for fg_set_values to refuse.
  if (to.count > to.room && to.count % (size_t)uniform->components == 0) to.count = to.room;
  fgl_check(L, gfx, fg_set_values(gfx, shader, slot, to.scalars, to.count));
}

static void set_uniform(lua_State *L, const char *call, fg_gfx *gfx, fg_handle shader, int slots,
                        int slot) {
  static const char *const keys[] = {"texture", "level", NULL};
  const fg_uniform_info *uniform = fg_shader_uniform(gfx, shader, slot);
  if (uniform->kind == FG_UNIFORM_VALUE) {
    set_values(L, call, gfx, shader, slots, slot, uniform);
    return;
  }
  bool texture = uniform->kind == FG_UNIFORM_SAMPLER || uniform->kind == FG_UNIFORM_IMAGE;
  int level = FG_ALL_LEVELS;
  if (texture && lua_istable(L, -1)) {
    fgl_options options = fgl_read_options(L, -1, call, keys);
    level = (int)fgl_option_integer(&options, "level", FG_ALL_LEVELS, 0, INT_MAX);
    lua_getfield(L, -1, "texture");
  }
  fg_handle given = fgl_to_resource(L, -1, call, uniform->name, texture ? FG_TEXTURE : FG_BUFFER);
  fgl_check(L, gfx, fg_set_resource(gfx, shader, slot, given, level));
}

fg_handle fgl_use_shader(const fgl_options *options, fg_gfx *gfx) {
  lua_State *L = options->L;
  if (!fgl_push_option(options, "shader")) fgl_require_option(options, "shader");
  fg_handle shader = fgl_to_resource(L, -1, options->call, "shader", FG_SHADER);
  lua_getiuservalue(L, -1, 1);
  if (!fgl_push_option(options, "uniforms")) return shader;
  int uniforms = lua_gettop(L), slots = uniforms - 1;
  if (!lua_istable(L, uniforms)) fgl_bad_value(L, uniforms, options->call, "uniforms", "a table");
  for (lua_pushnil(L); lua_next(L, uniforms); lua_settop(L, uniforms + 1)) {
    lua_pushvalue(L, -2);
    bool active = lua_gettable(L, slots) == LUA_TNUMBER;
    int slot = (int)lua_tointeger(L, -1);
    lua_pop(L, 1);
    if (active)
      set_uniform(L, options->call, gfx, shader, slots, slot);
    else
      fgl_test_resource(L, -1); // a released one is a mistake on every driver
  }
  return shader;
}
