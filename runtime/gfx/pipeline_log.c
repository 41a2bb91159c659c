#include "gfx/pipeline_log.h"

#include <stdlib.h>
#include <string.h>

#include "gfx/gfx_internal.h"

bool fg_log_pipelines(fg_gfx *gfx) {
  if (!gfx->pipeline_log) gfx->pipeline_log = calloc(1, sizeof *gfx->pipeline_log);
  return gfx->pipeline_log || fg_fail_memory(&gfx->error);
}

const fg_pipeline_log *fg_pipeline_log_of(const fg_gfx *gfx) {
  return gfx->pipeline_log;
}

void fg_pipeline_log_destroy(fg_pipeline_log *log) {
  if (!log) return;
  for (size_t i = 0; i < log->shaders.count; i++) {
    fg_logged_shader *shader = &log->shaders.items[i];
    fg_stages_free(shader->glsl, shader->spirv);
    for (size_t at = 0; at < shader->pipelines.count; at++)
      free(shader->pipelines.items[at].is_used_in.items);
    free(shader->pipelines.items);
  }
  free(log->shaders.items);
  free(log);
}

bool fg_pipeline_log_shader(fg_gfx *gfx, const fg_shader *shader, const fg_shader_desc *desc) {
  fg_pipeline_log *log = gfx->pipeline_log;
  while (log->shaders.count <= shader->number)
    if (!FG_PUSH(log->shaders, (fg_logged_shader){0})) return fg_fail_memory(&gfx->error);
  fg_logged_shader *logged = &log->shaders.items[shader->number];
  logged->number = shader->number;
  memcpy(logged->label, shader->base.label, sizeof logged->label);
  for (int i = 0; i < shader->input_count; i++)
    memcpy(logged->inputs[i], shader->inputs[i].name, FG_MAX_NAME);
  return fg_stages_copy(gfx, desc, logged->glsl, logged->spirv);
}

static fg_pipeline_state state_of(const fg_draw_command *draw, const fg_target *target) {
  fg_pipeline_state state = {.color_count = (uint32_t)target->color_count,
                             .has_depth = target->attachment_count > target->color_count,
                             .samples = target->samples > 1 ? (uint32_t)target->samples : 1,
                             .blend = draw->state.blend,
                             .masked_channels = draw->state.masked_channels,
                             .primitive = draw->primitive,
                             .patch_size = draw->patch_size};
  for (int i = 0; i < target->color_count; i++)
    state.formats[i] = target->textures[i]->desc.format;
  for (int i = 0; draw->mesh && i < draw->shader->input_count; i++) {
    int attribute = draw->mesh->layouts.items[draw->layout].attribute_of_input[i];
    const fg_attribute_desc *desc = &draw->mesh->attributes[attribute].desc;
    state.attributes[i] =
        (fg_logged_attribute){desc->type, (uint32_t)desc->components, (uint32_t)desc->stride,
                              desc->normalized, desc->per_instance};
  }
  return state;
}

static bool note_use(fg_pipeline_log *log, const fg_shader *shader, const fg_pipeline_state *state,
                     uint32_t path) {
  fg_logged_shader *logged = &log->shaders.items[shader->number];
  size_t at = 0;
  while (at < logged->pipelines.count &&
         memcmp(&logged->pipelines.items[at].state, state, sizeof *state) != 0)
    at++;
  if (at == logged->pipelines.count &&
      !FG_PUSH(logged->pipelines, (fg_logged_pipeline){.state = *state}))
    return false;
  fg_logged_pipeline *pipeline = &logged->pipelines.items[at];
  while (pipeline->is_used_in.count <= path)
    if (!FG_PUSH(pipeline->is_used_in, false)) return false;
  pipeline->is_used_in.items[path] = true;
  return true;
}

static bool is_like(const fg_draw_command *a, const fg_draw_command *b) {
  return a->shader == b->shader && a->mesh == b->mesh && a->primitive == b->primitive &&
         a->patch_size == b->patch_size && a->state.blend == b->state.blend &&
         a->state.masked_channels == b->state.masked_channels;
}

bool fg_pipeline_log_frame(fg_gfx *gfx, const fg_target *target) {
  static const fg_pipeline_state of_dispatch;
  const fg_draw_command *last = NULL; // in this section and pass
  uint32_t path = FG_ROOT_PATH;
  bool has_room = true;
  for (size_t word = 0; has_room && word < gfx->commands.count;) {
    const fg_command *command = (const fg_command *)&gfx->commands.items[word];
    word += command->size / sizeof(uint64_t);
    if (command->kind == FG_COMMAND_ENTER || command->kind == FG_COMMAND_LEAVE) {
      path = ((const fg_section_command *)command)->path;
      if (command->kind == FG_COMMAND_LEAVE) path = gfx->paths.nodes.items[path].parent;
      last = NULL;
    } else if (command->kind == FG_COMMAND_TARGET) {
      target = ((const fg_target_command *)command)->target;
      last = NULL;
    } else if (command->kind == FG_COMMAND_DISPATCH) {
      const fg_shader *shader = ((const fg_dispatch_command *)command)->shader;
      has_room = note_use(gfx->pipeline_log, shader, &of_dispatch, path);
    } else if (command->kind == FG_COMMAND_DRAW) {
      const fg_draw_command *draw = (const fg_draw_command *)command;
      if (last && is_like(last, draw)) continue;
      fg_pipeline_state state = state_of(draw, target);
      has_room = note_use(gfx->pipeline_log, draw->shader, &state, path);
      last = draw;
    }
  }
  return has_room || fg_fail_memory(&gfx->error);
}
