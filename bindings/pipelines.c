// A source's methods for shader statistics: the pipelines that its measured frames used.
#include <stdlib.h>

#include "radv/scene.h"
#include "source.h"

static const char CLASS[] = "linked shader";

typedef struct linked {
  fg_program program;
  char *text;
} linked;

static int close_linked(lua_State *L) {
  linked *self = lua_touserdata(L, 1);
  fg_program_free(&self->program);
  free(self->text);
  *self = (linked){0};
  return 0;
}

int fgl_source_log_pipelines(lua_State *L) {
  fg_gfx *gfx = fgl_source_gfx(L, 1);
  fgl_check(L, gfx, fg_log_pipelines(gfx));
  return 0;
}

static void set_description(lua_State *L, linked *self, const fg_logged_shader *shader,
                            const fg_pipeline_state *state) {
  free(self->text);
  self->text = NULL;
  size_t size;
  FILE *out = open_memstream(&self->text, &size);
  if (!out) fgl_out_of_memory(L);
  fg_radv_describe(out, shader, &self->program, state);
  bool is_whole = !ferror(out);
  if (fclose(out) != 0 || !is_whole) fgl_out_of_memory(L);
  fgl_set_string(L, "description", self->text);
}

static void set_paths(lua_State *L, const fg_logged_pipeline *pipeline) {
  lua_newtable(L);
  for (size_t path = 0; pipeline && path < pipeline->is_used_in.count; path++) {
    if (!pipeline->is_used_in.items[path]) continue;
    lua_pushinteger(L, (lua_Integer)path + 1);
    lua_rawseti(L, -2, luaL_len(L, -2) + 1);
  }
  lua_setfield(L, -2, "paths");
}

// Appends to the list on top of the stack. An unused shader gets one pipeline, with no paths.
static void add_pipelines(lua_State *L, const fg_logged_shader *shader) {
  int list = lua_gettop(L);
  linked *self = fgl_new_object(L, CLASS, sizeof *self, 0);
  lua_toclose(L, -1);
  fg_error error;
  fg_program program;
  bool is_linked = fg_program_link(&(fg_link_target){0}, (const char *const *)shader->glsl,
                                   shader->spirv, &program, &error);
  if (is_linked) self->program = program;
  for (size_t at = 0; at == 0 || at < shader->pipelines.count; at++) {
    const fg_logged_pipeline *used = shader->pipelines.count ? &shader->pipelines.items[at] : NULL;
    lua_newtable(L);
    fgl_set_integer(L, "number", shader->number);
    fgl_set_string(L, "label", shader->label);
    set_paths(L, used);
    if (is_linked)
      set_description(L, self, shader, used ? &used->state : NULL);
    else
      fgl_set_string(L, "problem", error.message);
    lua_rawseti(L, list, luaL_len(L, list) + 1);
  }
  lua_settop(L, list);
}

// pipelines(with_unused)
int fgl_source_pipelines(lua_State *L) {
  static const luaL_Reg methods[] = {{"__close", close_linked}, {NULL, NULL}};
  const fg_pipeline_log *log = fg_pipeline_log_of(fgl_source_gfx(L, 1));
  luaL_argcheck(L, log, 1, "its pipelines were not logged");
  bool with_unused = lua_toboolean(L, 2);
  fgl_define_class(L, CLASS, methods);
  lua_newtable(L);
  for (size_t i = 0; i < log->shaders.count; i++) {
    const fg_logged_shader *shader = &log->shaders.items[i];
    if (shader->number && (with_unused || shader->pipelines.count)) add_pipelines(L, shader);
  }
  return 1;
}
