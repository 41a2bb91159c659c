// Draws the objects in view into the surface buffers, with their ambient and emitted light.
#include "render/world_internal.h"

static bool set_maps(fg_gfx *gfx, const fg_world_shader *shader, const fg_material *material) {
  const int slots[FG_MAP_COUNT] = {shader->color_map, shader->bump_map, shader->finish_map,
                                   shader->emissive_map};
  float has_maps[FG_MAP_COUNT];
  fg_handle any = 0; // a sampler needs a texture even if its branch is never taken
  for (int map = 0; map < FG_MAP_COUNT; map++) {
    has_maps[map] = material->maps[map] ? 1 : 0;
    if (material->maps[map]) any = material->maps[map];
  }
  for (int map = 0; map < FG_MAP_COUNT; map++)
    if (!fg_set_resource(gfx, shader->handle, slots[map],
                         material->maps[map] ? material->maps[map] : any, FG_ALL_LEVELS))
      return false;
  return FG_SET_FLOATS(gfx, shader, has_maps, has_maps, FG_MAP_COUNT) &&
         FG_SET_FLOATS(gfx, shader, alpha_cutoff, &material->alpha_cutoff, 1);
}

// fg_world_program says how the variants are numbered.
static int program_of(const fg_world_object *object, bool textured, bool detailed, bool colored) {
  int normals = object->has_normals ? 1 : 0;
  if (colored && detailed) return FG_PROGRAM_COLORED_SURFACE + 4 + normals;
  if (detailed) return FG_PROGRAM_RICH_SURFACE + normals;
  int first = colored ? FG_PROGRAM_COLORED_SURFACE : FG_PROGRAM_SURFACE;
  return first + (textured ? 2 : 0) + normals;
}

static bool draw_object(fg_world *world, fg_world_object *object, uint32_t number) {
  fg_gfx *gfx = world->gfx;
  const fg_material *material = fg_world_material_of(world, object);
  fg_handle texture = object->has_uvs ? material->maps[FG_MAP_COLOR] : 0;
  bool detailed = object->has_uvs && fg_world_is_detailed(material);
  bool colored = object->has_colors && material->vertex_colors;
  const fg_world_shader *shader = &world->shaders[program_of(object, texture, detailed, colored)];
  mat4 to_clip;
  glm_mat4_mul(world->view.to_clip, object->to_world, to_clip);
  float facing = object->mirrored ? -1 : 1;
  fg_draw_desc draw = {
      .shader = shader->handle,
      .mesh = object->desc.mesh,
      .state = {.depth = FG_DEPTH_LESS, .cull = fg_world_cull_of(world, object)},
      .label = "object",
      .label_number = number,
  };
  if (detailed) {
    if (!set_maps(gfx, shader, material)) return false;
  } else if (texture) {
    if (!FG_SET_TEXTURE(gfx, shader, color_map, texture)) return false;
  }
  return FG_SET_FLOATS(gfx, shader, to_clip, to_clip, 16) &&
         FG_SET_FLOATS(gfx, shader, to_world, object->to_world, 16) &&
         FG_SET_FLOATS(gfx, shader, normal_matrix, object->normal_matrix, 9) &&
         FG_SET_FLOATS(gfx, shader, facing, &facing, 1) &&
         FG_SET_FLOATS(gfx, shader, base_color, material->color, 3) &&
         FG_SET_FLOATS(gfx, shader, emissive, material->emissive, 3) &&
         FG_SET_FLOATS(gfx, shader, roughness, &material->roughness, 1) &&
         FG_SET_FLOATS(gfx, shader, metallic, &material->metallic, 1) && fg_draw(gfx, &draw);
}

static bool set_view(fg_world *world, int first_program, int end) {
  for (int i = first_program; i < end; i++) {
    const fg_world_shader *shader = &world->shaders[i];
    if (!FG_SET_FLOATS(world->gfx, shader, eye, world->camera.position, 3) ||
        !FG_SET_FLOATS(world->gfx, shader, ambient, world->settings.ambient, 3))
      return false;
  }
  return true;
}

static bool draw_objects(fg_world *world) {
  if (!set_view(world, FG_PROGRAM_SURFACE, FG_PROGRAM_LIGHT)) return false;
  if (world->has_rich_shaders && !set_view(world, FG_PROGRAM_RICH_SURFACE, FG_PROGRAM_COUNT))
    return false;
  for (size_t i = 0; i < world->objects.slots.count; i++) {
    fg_world_object *object = world->objects.slots.items[i].object;
    if (!object || !object->desc.visible || !fg_world_in_frustum(world, object, world->view.planes))
      continue;
    if (!draw_object(world, object, (uint32_t)i + 1)) return false;
  }
  return true;
}

bool fg_world_draw_geometry(fg_world *world) {
  fg_gfx *gfx = world->gfx;
  // The other buffers need no clear: the depth test keeps lights off the background.
  fg_pass_desc clear = {
      .target = world->buffers.radiance_target,
      .clear_color = true,
      .clear_depth = true,
      .depth = 1,
  };
  glm_vec3_copy(world->settings.background, clear.color);
  if (!fg_pass_begin(gfx, &clear) || !fg_pass_end(gfx) ||
      !fg_pass_begin(gfx, &(fg_pass_desc){.target = world->buffers.surface_target}))
    return false;
  bool drawn = draw_objects(world);
  return fg_pass_end(gfx) && drawn;
}
