// Checks and records draws and dispatches.
#include "gfx/filter.h"

// Sampling the very texels that are being drawn to gives a different picture on every driver.
static bool feeds_back(const fg_target *target, const fg_texture *texture, int level) {
  if (target->samples > 1 || texture->desc.layers > 1) return false;
  for (int i = 0; i < target->attachment_count; i++)
    if (target->textures[i] == texture &&
        (level == FG_ALL_LEVELS || level == target->attachments[i].level))
      return true;
  return false;
}

// An image needs its texture's whole range of levels, whichever one it writes.
static int sampled_level(const fg_uniform *uniform) {
  return uniform->info.kind == FG_UNIFORM_SAMPLER ? uniform->level : FG_ALL_LEVELS;
}

// The range of levels and the depth comparison are the texture's state, so all uses share them.
static bool check_shared(fg_gfx *gfx, const fg_uniform *a, const fg_uniform *b) {
  if (a->resource != b->resource || !a->type || !b->type) return true;
  const fg_texture *texture = fg_handles_get(&gfx->handles, a->resource);
  if (texture->desc.levels > 1 && sampled_level(a) != sampled_level(b))
    return FG_REFUSE(gfx,
                     "\"%s\" and \"%s\" take one texture at different levels; give samplers the "
                     "whole texture, and pick the level with textureLod or texelFetch",
                     a->info.name, b->info.name);
  return a->type->shadow == b->type->shadow ||
         FG_REFUSE(gfx, "\"%s\" and \"%s\" take one texture, but only one is a shadow sampler",
                   a->info.name, b->info.name);
}

// `target` is NULL for a dispatch.
static bool check_bindings(fg_gfx *gfx, const fg_shader *shader, const fg_target *target) {
  for (size_t i = 0; i < shader->binding_count; i++) {
    const fg_uniform *uniform = &shader->uniforms.items[i];
    const char *kind = fg_resource_kind_names[uniform->type ? FG_TEXTURE : FG_BUFFER];
    if (!uniform->resource)
      return FG_REFUSE(gfx, "the shader reads %s \"%s\", but uniforms has never given it a %s",
                       uniform->info.type_name, uniform->info.name, kind);
    const void *resource = fg_handles_get(&gfx->handles, uniform->resource);
    if (!resource)
      return FG_REFUSE(gfx, "the %s last given to \"%s\" was released", kind, uniform->info.name);
    if (target && uniform->info.kind == FG_UNIFORM_SAMPLER &&
        feeds_back(target, resource, uniform->level))
      return FG_REFUSE(gfx, "\"%s\" samples the texture that this pass draws to%s",
                       uniform->info.name,
                       ((const fg_texture *)resource)->desc.levels > 1
                           ? "; give it one other level, as { texture = t, level = n }"
                           : "");
    for (size_t earlier = 0; earlier < i; earlier++)
      if (!check_shared(gfx, &shader->uniforms.items[earlier], uniform)) return false;
  }
  return true;
}

static void capture_bindings(fg_gfx *gfx, const fg_shader *shader, fg_binding *bindings) {
  for (size_t i = 0; i < shader->binding_count; i++) {
    const fg_uniform *uniform = &shader->uniforms.items[i];
    bindings[i] = (fg_binding){fg_handles_get(&gfx->handles, uniform->resource), uniform->level};
  }
}

// Checks the draw against its mesh, and fills in what the mesh decides.
static bool use_mesh(fg_gfx *gfx, fg_handle handle, fg_draw_command *draw) {
  fg_mesh *mesh = draw->mesh = fg_resource_get(gfx, handle, FG_MESH);
  if (!mesh || !fg_mesh_layout(gfx, mesh, draw->shader, &draw->layout)) return false;
  for (int i = 0; i < mesh->attribute_count; i++)
    if (!fg_handles_get(&gfx->handles, mesh->attributes[i].desc.buffer))
      return FG_REFUSE(gfx, "the buffer of attribute \"%s\" was released",
                       mesh->attributes[i].name);
  draw->primitive = mesh->primitive;
  return true;
}

static bool use_no_mesh(fg_gfx *gfx, const fg_draw_command *draw) {
  return !draw->shader->input_count ||
         FG_REFUSE(gfx, "the shader reads attribute \"%s\", so the draw needs a mesh",
                   draw->shader->inputs[0].name);
}

// Checks which vertices and instances are drawn, and fills in the defaults.
static bool choose_range(fg_gfx *gfx, const fg_draw_desc *desc, fg_draw_command *draw) {
  const fg_mesh *mesh = draw->mesh;
  if (desc->indirect.buffer) {
    if (draw->shader->instances_from_zero &&
        !fg_device_require(gfx->device, FG_FEATURE_INDIRECT_INSTANCE_ID, &gfx->error))
      return false;
    fg_indirect_kind kind = mesh && mesh->indices ? FG_INDIRECT_INDEXED_DRAW : FG_INDIRECT_DRAW;
    return fg_indirect_describe(gfx, &desc->indirect, kind, &draw->indirect);
  }
  if (!mesh) {
    if (!draw->count) draw->count = draw->patch_size ? draw->patch_size : 3;
    return true;
  }
  if (!draw->count && mesh->count == SIZE_MAX)
    return FG_REFUSE(gfx,
                     "the mesh has only per-instance attributes, so the draw needs `vertices`");
  if (!draw->count && draw->first < mesh->count) draw->count = (uint32_t)mesh->count - draw->first;
  if (!draw->count || (size_t)draw->first + draw->count > mesh->count)
    return FG_REFUSE(gfx, "a draw of %u from %u is out of range: the mesh has %zu %s", draw->count,
                     draw->first, mesh->count, mesh->indices ? "indices" : "vertices");
  if (draw->instances > mesh->instances)
    return FG_REFUSE(gfx, "%u instances are out of range: the mesh has data for %zu",
                     draw->instances, mesh->instances);
  return true;
}

const char *fg_primitives_of(int vertices) {
  static const char *const names[] = {[1] = "points", [2] = "lines", [3] = "triangles"};
  return vertices <= 3 ? names[vertices] : "primitives with adjacency";
}

// Of one primitive. A patch has three unless the draw says otherwise.
static int vertices_of(fg_primitive primitive) {
  if (primitive == FG_POINTS) return 1;
  return primitive == FG_LINES || primitive == FG_LINE_STRIP ? 2 : 3;
}

static bool use_patches(fg_gfx *gfx, fg_draw_command *draw) {
  if (draw->primitive == FG_TRIANGLE_STRIP || draw->primitive == FG_LINE_STRIP)
    return FG_REFUSE(gfx, "a shader with tessellation draws patches, which cannot be strips");
  if (!draw->patch_size) draw->patch_size = (uint32_t)vertices_of(draw->primitive);
  draw->primitive = FG_PATCHES;
  int most = gfx->device->limits.patch_size;
  return draw->patch_size <= (uint32_t)most ||
         FG_REFUSE_SIZE(gfx, "a patch_size of %u is past this device's limit of %d",
                        draw->patch_size, most);
}

// Checks the primitive against the stages that follow the vertex stage.
static bool choose_primitive(fg_gfx *gfx, fg_draw_command *draw) {
  const fg_shader *shader = draw->shader;
  if (shader->tessellates) return use_patches(gfx, draw);
  if (draw->primitive == FG_PATCHES || draw->patch_size)
    return FG_REFUSE(gfx, "patches need a shader with tess_control and tess_evaluation");
  if (!shader->geometry_vertices || shader->geometry_vertices == vertices_of(draw->primitive))
    return true;
  return FG_REFUSE(gfx, "the geometry shader takes %s, but the draw has %s",
                   fg_primitives_of(shader->geometry_vertices),
                   fg_primitives_of(vertices_of(draw->primitive)));
}

// Field by field, since an initializer clears the whole struct with an instruction that takes as
// long as the rest of fg_draw.
static void start_draw(fg_draw_command *draw, const fg_shader *shader, const fg_draw_desc *desc) {
  draw->head = (fg_command){0};
  draw->shader = shader;
  draw->mesh = NULL;
  draw->layout = 0;
  draw->primitive = desc->primitive;
  draw->first = desc->first;
  draw->count = desc->count;
  draw->instances = desc->instances ? desc->instances : 1;
  draw->patch_size = desc->patch_size;
  draw->state = desc->state;
  draw->zero = 0;
  draw->indirect = (fg_indirect){0};
}

bool fg_draw(fg_gfx *gfx, const fg_draw_desc *desc) {
  const fg_shader *shader = fg_resource_get(gfx, desc->shader, FG_SHADER);
  if (!shader) return false;
  if (shader->compute) return FG_REFUSE(gfx, "a compute shader is dispatched, not drawn");
  const fg_target *target = gfx->passes[gfx->pass_depth].target;
  if (desc->state.depth && target->attachment_count == target->color_count)
    return FG_REFUSE(gfx, "the draw tests depth, but the target (%s) has no depth texture",
                     target->base.label);
  if (desc->state.stencil.enabled && !fg_target_has_stencil(target))
    return FG_REFUSE(gfx,
                     "the draw uses stencil, but the target (%s) has none; draw to one whose depth "
                     "is a texture of depth24_stencil8",
                     target->base.label);
  fg_draw_command draw;
  start_draw(&draw, shader, desc);
  bool has_vertices = desc->mesh ? use_mesh(gfx, desc->mesh, &draw) : use_no_mesh(gfx, &draw);
  if (!has_vertices || !choose_primitive(gfx, &draw) || !choose_range(gfx, desc, &draw))
    return false;
  if (!check_bindings(gfx, shader, target) || !fg_pass_activate(gfx)) return false;

  fg_draw_command *command = fg_command_add(
      gfx, FG_COMMAND_DRAW, sizeof *command + shader->binding_count * sizeof(fg_binding));
  if (!command) return false;
  fg_command head = command->head;
  *command = draw;
  command->head = head;
  capture_bindings(gfx, shader, command->bindings);
  if (gfx->filter && !fg_log_note(gfx, desc->label, desc->label_number)) return false;
  return fg_commands_commit(gfx);
}

static const fg_shader *compute_shader_of(fg_gfx *gfx, fg_handle handle) {
  const fg_shader *shader = fg_resource_get(gfx, handle, FG_SHADER);
  if (!shader || shader->compute) return shader;
  fg_fail(&gfx->error, FG_INVALID, "only a compute shader can be dispatched");
  return NULL;
}

static bool record_dispatch(fg_gfx *gfx, fg_dispatch_command *dispatch, const char *label) {
  const fg_shader *shader = dispatch->shader;
  if (!check_bindings(gfx, shader, NULL)) return false;
  fg_dispatch_command *command = fg_command_add(
      gfx, FG_COMMAND_DISPATCH, sizeof *command + shader->binding_count * sizeof(fg_binding));
  if (!command) return false;
  dispatch->head = command->head;
  *command = *dispatch;
  capture_bindings(gfx, shader, command->bindings);
  if (gfx->filter && !fg_log_note(gfx, label, 0)) return false;
  if (gfx->in_frame) gfx->compute_use = FG_COMPUTE_IN_FRAMES;
  return fg_commands_commit(gfx);
}

bool fg_dispatch(fg_gfx *gfx, fg_handle shader, const uint32_t groups[3], const char *label) {
  fg_dispatch_command dispatch = {.shader = compute_shader_of(gfx, shader)};
  if (!dispatch.shader) return false;
  const int *most = gfx->device->limits.groups;
  for (int axis = 0; axis < 3; axis++) {
    if (groups[axis] < 1 || groups[axis] > (uint32_t)most[axis])
      return FG_REFUSE_SIZE(gfx, "%u groups along %c are outside this device's limit of 1 to %d",
                            groups[axis], 'x' + axis, most[axis]);
    dispatch.groups[axis] = groups[axis];
  }
  return record_dispatch(gfx, &dispatch, label);
}

bool fg_dispatch_indirect(fg_gfx *gfx, fg_handle shader, const fg_indirect_desc *indirect,
                          const char *label) {
  fg_dispatch_command dispatch = {.shader = compute_shader_of(gfx, shader)};
  return dispatch.shader &&
         fg_indirect_describe(gfx, indirect, FG_INDIRECT_DISPATCH, &dispatch.indirect) &&
         record_dispatch(gfx, &dispatch, label);
}
