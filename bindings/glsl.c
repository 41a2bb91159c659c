// glslang, for framegate.glsl, which reads what a shader declares and does.
#include <stdlib.h>
#include <string.h>

#include "gfx.h"
#include "host.h"
#include "shader/any_glsl.h"
#include "shader/dialect.h"
#include "shader/glslang.h"
#include "shader/translate.h"
#include "shader/types.h"
#include "shader/zeros.h"

static const char HOLDER[] = "glslang's result";
#define MODULE "SPIR-V module"

static int close_holder(lua_State *L) {
  free(*(void **)lua_touserdata(L, 1));
  return 0;
}

// A pointer that is freed when the binding returns or raises.
static void **new_holder(lua_State *L) {
  void **holder = fgl_new_object(L, HOLDER, sizeof *holder, 0);
  lua_toclose(L, -1);
  return holder;
}

// preprocess(stage, text): the text, as far as it can be made, and whether it has no errors.
static int preprocess(lua_State *L) {
  fg_stage stage = (fg_stage)luaL_checkoption(L, 1, NULL, fg_stage_names);
  const char *source = luaL_checkstring(L, 2);
  void **text = new_holder(L);
  fg_error error = {.status = FG_OK};
  *text = fg_glsl_preprocess(stage, source, FG_RULES_DRIVER, &error);
  if (!*text) fgl_raise(L, &error);
  lua_pushstring(L, *text);
  lua_pushboolean(L, error.status == FG_OK);
  return 2;
}

static int close_module(lua_State *L) {
  fg_module_free(lua_touserdata(L, 1));
  return 0;
}

static void set_name(lua_State *L, const fg_module *module, const fg_instruction *at) {
  if (at->op == SpvOpName || at->op == SpvOpMemberName) {
    const char *name = (const char *)&at->operands[at->op == SpvOpName ? 1 : 2];
    fgl_set_string(L, "name", fg_glsl_original_name(name));
  } else if (at->op >= SpvOpTypeBool && at->op <= SpvOpTypeSampledImage &&
             at->op != SpvOpTypeSampler) {
    char name[FG_TYPE_NAME];
    fg_type_name(module, at, name);
    fgl_set_string(L, "name", name);
  }
}

static void push_instruction(lua_State *L, const fg_module *module, const fg_instruction *at) {
  lua_createtable(L, (int)at->count, 4);
  fgl_set_integer(L, "op", at->op);
  if (at->type) fgl_set_integer(L, "type", at->type);
  if (at->id) fgl_set_integer(L, "id", at->id);
  set_name(L, module, at);
  if (at->op == SpvOpTypeImage && fg_type_image_format(at))
    fgl_set_string(L, "format", fg_type_image_format(at));
  lua_newtable(L);
  for (uint32_t i = 0, ids = 0; i < at->count; i++) {
    lua_pushinteger(L, at->operands[i]);
    lua_rawseti(L, -3, i + 1);
    if (!fg_operand_is_id(at, i)) continue;
    lua_pushinteger(L, at->operands[i]);
    lua_rawseti(L, -2, ++ids);
  }
  lua_setfield(L, -2, "ids");
}

// compile(stage, text): the SPIR-V as a list of SpirvInstruction, or nil and the log.
static int compile(lua_State *L) {
  fg_stage stage = (fg_stage)luaL_checkoption(L, 1, NULL, fg_stage_names);
  const char *source = luaL_checkstring(L, 2);
  void **words = new_holder(L);
  fg_module *module = fgl_new_object(L, MODULE, sizeof *module, 0);
  lua_toclose(L, -1);
  size_t count;
  fg_error error;
  *words = fg_glsl_compile_any(stage, source, &count, &error);
  if (!*words || !fg_module_read(module, *words, count, &error)) return fgl_push_refusal(L, &error);
  lua_newtable(L);
  lua_Integer length = 0;
  FG_EACH_INSTRUCTION (at, module) {
    push_instruction(L, module, at);
    lua_rawseti(L, -2, ++length);
  }
  return 1;
}

static int push_rewritten(lua_State *L, char *(*rewrite)(fg_stage, const char *, fg_error *)) {
  fg_stage stage = (fg_stage)luaL_checkoption(L, 1, NULL, fg_stage_names);
  const char *source = luaL_checkstring(L, 2);
  void **text = new_holder(L);
  fg_error error;
  *text = rewrite(stage, source, &error);
  if (!*text) fgl_raise(L, &error);
  lua_pushstring(L, *text);
  return 1;
}

// zero_variables(stage, preprocessed): the text of fg_glsl_zero_variables.
static int zero_variables(lua_State *L) {
  return push_rewritten(L, fg_glsl_zero_variables);
}

// modernize(stage, preprocessed): the text of fg_glsl_modernize.
static int modernize(lua_State *L) {
  return push_rewritten(L, fg_glsl_modernize);
}

// dialect(stage, preprocessed): "vulkan", "old" or "modern".
static int dialect(lua_State *L) {
  fg_stage stage = (fg_stage)luaL_checkoption(L, 1, NULL, fg_stage_names);
  const char *text = luaL_checkstring(L, 2);
  if (fg_glsl_is_for_vulkan(text))
    lua_pushliteral(L, "vulkan");
  else
    lua_pushstring(L, fg_glsl_is_old(stage, text) ? "old" : "modern");
  return 1;
}

fg_spirv fgl_to_spirv(lua_State *L, int index) {
  index = lua_absindex(L, index);
  size_t size;
  lua_getfield(L, index, "code");
  const char *code = luaL_checklstring(L, -1, &size);
  lua_getfield(L, index, "entry");
  lua_getfield(L, index, "from_hlsl");
  fg_spirv spirv = {.entry = lua_tostring(L, -2), .from_hlsl = lua_toboolean(L, -1)};
  lua_pop(L, 3);
  // A string need not be aligned. Part of a word is padded, for the validator to refuse.
  spirv.count = (size + sizeof(uint32_t) - 1) / sizeof(uint32_t);
  char *copy = lua_newuserdatauv(L, size + sizeof(uint32_t), 0);
  memset(copy + size, 0xFF, sizeof(uint32_t));
  spirv.words = memcpy(copy, code, size);
  return spirv;
}

// outline(stage, spirv): the two texts of fg_spirv_outline, names first; or nil and the log.
static int outline(lua_State *L) {
  fg_stage stage = (fg_stage)luaL_checkoption(L, 1, NULL, fg_stage_names);
  fg_spirv spirv = fgl_to_spirv(L, 2);
  void **names = new_holder(L), **text = new_holder(L);
  fg_spirv_outline made;
  fg_error error;
  bool ok = fg_spirv_describe(stage, &spirv, &made, &error);
  *names = made.names;
  *text = made.glsl;
  if (!ok) return fgl_push_refusal(L, &error);
  lua_pushstring(L, *names);
  lua_pushstring(L, *text);
  return 2;
}

int fgl_open_glsl(lua_State *L) {
  static const luaL_Reg functions[] = {{"preprocess", preprocess},
                                       {"compile", compile},
                                       {"zero_variables", zero_variables},
                                       {"modernize", modernize},
                                       {"dialect", dialect},
                                       {"outline", outline},
                                       {NULL, NULL}};
  fgl_define_class(L, HOLDER, (const luaL_Reg[]){{"__close", close_holder}, {NULL, NULL}});
  fgl_define_class(L, MODULE, (const luaL_Reg[]){{"__close", close_module}, {NULL, NULL}});
  luaL_newlib(L, functions);
  return 1;
}
