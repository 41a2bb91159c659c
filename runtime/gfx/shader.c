// Making shaders, and the checks on setting their uniforms.
#include <stdlib.h>
#include <string.h>

#include "gfx/gfx_internal.h"

static bool keep_source(fg_gfx *gfx, const char *source, char **copy) {
  if (source) *copy = strdup(source);
  return !source || *copy || fg_fail_memory(&gfx->error);
}

static bool keep_spirv(fg_gfx *gfx, const fg_spirv *given, fg_spirv *copy) {
  if (!given->words) return true;
  size_t size = given->count * sizeof *given->words;
  void *words = malloc(size);
  if (!words) return fg_fail_memory(&gfx->error);
  *copy = (fg_spirv){memcpy(words, given->words, size), given->count, NULL, given->from_hlsl};
  return keep_source(gfx, given->entry, (char **)&copy->entry);
}

bool fg_stages_copy(fg_gfx *gfx, const fg_shader_desc *desc, char **glsl, fg_spirv *spirv) {
  for (int stage = 0; stage < FG_STAGE_COUNT; stage++)
    if (!keep_source(gfx, desc->glsl[stage], &glsl[stage]) ||
        !keep_spirv(gfx, &desc->spirv[stage], &spirv[stage]))
      return false;
  return true;
}

void fg_stages_free(char **glsl, fg_spirv *spirv) {
  for (int stage = 0; stage < FG_STAGE_COUNT; stage++) {
    free(glsl[stage]);
    free((void *)spirv[stage].words);
    free((void *)spirv[stage].entry);
  }
}

static bool has_stage(const fg_shader_desc *desc, fg_stage stage) {
  return desc->glsl[stage] || desc->spirv[stage].words;
}

// Notes the stages between the vertex and the fragment stage, if the device has them.
static bool describe_stages(fg_gfx *gfx, const fg_shader_desc *desc, fg_shader *shader) {
  shader->has_geometry = has_stage(desc, FG_STAGE_GEOMETRY);
  shader->tessellates = has_stage(desc, FG_STAGE_TESS_EVALUATION);
  if (has_stage(desc, FG_STAGE_TESS_CONTROL) != shader->tessellates)
    return FG_REFUSE(gfx, "tessellation needs both tess_control and tess_evaluation");
  if (shader->has_geometry && !fg_device_require(gfx->device, FG_FEATURE_GEOMETRY, &gfx->error))
    return false;
  return !shader->tessellates ||
         fg_device_require(gfx->device, FG_FEATURE_TESSELLATION, &gfx->error);
}

// No linker checks this.
static bool check_tessellated(fg_gfx *gfx, const fg_shader *shader) {
  int made = shader->tessellated_vertices, taken = shader->geometry_vertices;
  return !made || !taken || made == taken ||
         FG_REFUSE(gfx,
                   "shader does not link:\nthe geometry shader takes %s, but tessellation makes %s",
                   fg_primitives_of(taken), fg_primitives_of(made));
}

fg_handle fg_shader_create(fg_gfx *gfx, const fg_shader_desc *desc) {
  if (gfx->in_frame) return FG_REFUSE(gfx, "shaders are made in setup, not in frame");
  fg_shader *shader = fg_resource_add(gfx, FG_SHADER, sizeof *shader, desc->label);
  if (!shader) return 0;
  shader->number = ++gfx->shader_count;
  shader->compute = has_stage(desc, FG_STAGE_COMPUTE);
  fg_device *device = gfx->device;
  if (shader->compute && device->compute && !gfx->compute_use)
    gfx->compute_use = FG_COMPUTE_COMPILED;
  fg_reflection reflection = {.shader = shader,
                              .error = &gfx->error,
                              .limits = &device->limits,
                              .readonly = desc->readonly};
  bool ok = describe_stages(gfx, desc, shader) &&
            device->backend->compile_shader(device, desc, &reflection) &&
            check_tessellated(gfx, shader);
  // A lost device compiles nothing, through no fault of the source.
  fg_error health;
  if (!ok && !fg_device_check(device, &health) && health.status != FG_INVALID) gfx->error = health;
  ok = ok && fg_stages_copy(gfx, desc, shader->glsl, shader->spirv);
  if (ok && gfx->pipeline_log) ok = fg_pipeline_log_shader(gfx, shader, desc);
  return fg_resource_commit(gfx, &shader->base, ok);
}

bool fg_shader_describe(fg_gfx *gfx, fg_handle shader, fg_shader_sources *sources) {
  const fg_shader *found = fg_resource_get(gfx, shader, FG_SHADER);
  if (!found) return false;
  *sources = (fg_shader_sources){found->number, found->base.label, found->glsl};
  return true;
}

fg_handle fg_shader_next(fg_gfx *gfx, fg_handle shader) {
  const fg_resource *last = shader ? fg_handles_get(&gfx->handles, shader) : NULL;
  for (const fg_resource *next = last ? last->next : gfx->resources; next; next = next->next)
    if (next->kind == FG_SHADER && !((const fg_shader *)next)->is_variant) return next->handle;
  return 0;
}

const fg_uniform_info *fg_shader_uniform(fg_gfx *gfx, fg_handle shader, int slot) {
  const fg_shader *found = fg_resource_get(gfx, shader, FG_SHADER);
  if (!found || slot < 0 || (size_t)slot >= found->uniforms.count) return NULL;
  return &found->uniforms.items[slot].info;
}

int fg_shader_find(fg_gfx *gfx, fg_handle shader, const char *name) {
  const fg_uniform_info *info;
  for (int slot = 0; (info = fg_shader_uniform(gfx, shader, slot)); slot++)
    if (strcmp(info->name, name) == 0) return slot;
  return -1;
}

bool fg_set_values(fg_gfx *gfx, fg_handle shader, int slot, const void *values, size_t count) {
  const fg_shader *owner = fg_resource_get(gfx, shader, FG_SHADER);
  if (!owner) return false;
  if (slot < 0) return true;
  fg_uniform *uniform = &owner->uniforms.items[slot];
  const fg_uniform_info *info = &uniform->info;
  size_t components = (size_t)info->components;
  size_t size = count * sizeof(uint32_t);
  if (info->kind != FG_UNIFORM_VALUE)
    return FG_REFUSE(gfx, "uniform \"%s\" is a %s, and takes no numbers", info->name,
                     info->type_name);
  if (count == 0 || count % components || count > components * (size_t)info->elements)
    return FG_REFUSE(gfx, "uniform \"%s\" is %d x %s, which %zu numbers do not fit", info->name,
                     info->elements, info->type_name, count);
  if (count <= uniform->known_values && memcmp(uniform->values, values, size) == 0) return true;

  fg_uniform_command *command = fg_command_add(gfx, FG_COMMAND_UNIFORM, sizeof *command + size);
  if (!command) return false;
  command->shader = owner;
  command->uniform = uniform;
  command->elements = (int)(count / components);
  memcpy(command->values, values, size);
  memcpy(uniform->values, values, size);
  if (count > uniform->known_values) uniform->known_values = count;
  return true;
}

static bool check_buffer(fg_gfx *gfx, const fg_uniform *uniform, const fg_resource *buffer) {
  // Drivers round a block's size up to a vec4.
  if (buffer->bytes + 15 < uniform->info.block_size)
    return FG_REFUSE(gfx, "block \"%s\" needs %zu bytes, but the buffer (%s) has %zu",
                     uniform->info.name, uniform->info.block_size, buffer->label, buffer->bytes);
  size_t most = (size_t)gfx->device->limits.storage_block_size;
  if (uniform->info.kind == FG_UNIFORM_STORAGE && buffer->bytes > most)
    return FG_REFUSE_SIZE(gfx, "a storage block of %zu bytes is past this device's limit of %zu",
                          buffer->bytes, most);
  return true;
}

static bool is_format(const char *glsl_name, fg_format format) {
  if (format == FG_RGB10A2) return strcmp(glsl_name, "rgb10_a2") == 0;
  if (format == FG_R11G11B10F) return strcmp(glsl_name, "r11f_g11f_b10f") == 0;
  return strcmp(glsl_name, fg_format_names[format]) == 0;
}

static bool check_texture(fg_gfx *gfx, const fg_uniform *uniform, const fg_texture *texture,
                          int level) {
  static const char *const kinds[] = {"2D", "array", "cube", "3D"};
  const fg_texture_desc *desc = &texture->desc;
  const fg_format_info *format = &fg_formats[desc->format];
  const fg_glsl_type *type = uniform->type;
  bool storable = !format->depth && !format->compressed && desc->format != FG_SRGBA8;
  if (type->texture != desc->kind || type->scalar != format->sampled ||
      (type->shadow && !format->depth) || (type->kind == FG_UNIFORM_IMAGE && !storable))
    return FG_REFUSE(gfx, "uniform \"%s\" is a %s, which cannot take the %s %s texture (%s)",
                     uniform->info.name, type->name, kinds[desc->kind],
                     fg_format_names[desc->format], texture->base.label);
  if (uniform->format && !is_format(uniform->format, desc->format))
    return FG_REFUSE(gfx,
                     "uniform \"%s\" is an image of format %s, but the texture (%s) is %s; state "
                     "the texture's format in the shader",
                     uniform->info.name, uniform->format, texture->base.label,
                     fg_format_names[desc->format]);
  return level == FG_ALL_LEVELS || fg_texture_check_level(gfx, texture, level);
}

bool fg_set_resource(fg_gfx *gfx, fg_handle shader, int slot, fg_handle resource, int level) {
  const fg_shader *owner = fg_resource_get(gfx, shader, FG_SHADER);
  if (!owner) return false;
  if (slot < 0) return true;
  fg_uniform *uniform = &owner->uniforms.items[slot];
  if (uniform->info.kind == FG_UNIFORM_VALUE)
    return FG_REFUSE(gfx, "uniform \"%s\" is a %s, and takes numbers", uniform->info.name,
                     uniform->info.type_name);
  void *given = fg_resource_get(gfx, resource, uniform->type ? FG_TEXTURE : FG_BUFFER);
  if (!given) return false;
  bool fits =
      uniform->type ? check_texture(gfx, uniform, given, level) : check_buffer(gfx, uniform, given);
  if (!fits) return false;
  uniform->resource = resource;
  uniform->level = level;
  return true;
}
