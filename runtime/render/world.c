// What a world holds, and the order in which it is drawn.
#include <stdlib.h>

#include "render/world_internal.h"

const fg_material fg_default_material = {.color = {0.8F, 0.8F, 0.8F}, .roughness = 0.5F};

const fg_object fg_default_object = {
    .scale = {1, 1, 1},
    .matrix = {[0] = 1, [5] = 1, [10] = 1, [15] = 1},
    .visible = true,
    .casts_shadow = true,
};

const fg_light fg_default_light = {
    .color = {1, 1, 1},
    .intensity = 1,
    .direction = {0, -1, 0},
    .range = 20,
    .angle = 60,
    .softness = 0.25F,
    .casts_shadow = true,
    .shadow_size = 1024,
};

const fg_world_settings fg_default_world_settings = {
    .ambient = {0.03F, 0.03F, 0.03F},
    .exposure = 1,
    .bloom = 0.2F,
    .antialias = true,
    .culling = true,
};

static const fg_camera default_camera = {
    .position = {0, 0, 5},
    .up = {0, 1, 0},
    .fov = 50,
    .near = 0.1F,
    .far = 1000,
};

static bool refuse(const fg_world *world, const char *problem) {
  return fg_fail(fg_gfx_error(world->gfx), FG_INVALID, "%s", problem);
}

fg_world *fg_world_create(fg_gfx *gfx) {
  fg_world *world = malloc(sizeof *world);
  if (!world) {
    fg_fail_memory(fg_gfx_error(gfx));
    return NULL;
  }
  *world = (fg_world){.gfx = gfx, .settings = fg_default_world_settings, .camera = default_camera};
  if (fg_world_create_shaders(world, 0, FG_PROGRAM_RICH_SURFACE) && fg_world_create_volumes(world))
    return world;
  free(world);
  return NULL;
}

static void free_all(fg_handles *handles) {
  for (size_t i = 0; i < handles->slots.count; i++)
    free(handles->slots.items[i].object);
  fg_handles_free(handles);
}

void fg_world_destroy(fg_world *world) {
  if (!world) return;
  free_all(&world->materials);
  free_all(&world->objects);
  free_all(&world->lights);
  free(world);
}

// Copies `value` over what the handle names, or into a new entry if the handle is 0.
static bool store(fg_world *world, fg_handles *handles, fg_handle *handle, const void *value,
                  size_t size) {
  void *entry = fg_handles_get(handles, *handle);
  if (!entry) {
    entry = malloc(size);
    *handle = entry ? fg_handles_add(handles, entry) : 0;
    if (!*handle) {
      free(entry);
      return fg_fail_memory(fg_gfx_error(world->gfx));
    }
  }
  memcpy(entry, value, size);
  return true;
}

static void discard(fg_handles *handles, fg_handle handle) {
  free(fg_handles_get(handles, handle));
  fg_handles_remove(handles, handle);
}

static bool is_direction(const float v[3]) {
  return isnormal(v[0] * v[0] + v[1] * v[1] + v[2] * v[2]);
}

const fg_world_settings *fg_world_get_settings(const fg_world *world) {
  return &world->settings;
}

void fg_world_set_settings(fg_world *world, const fg_world_settings *settings) {
  world->settings = *settings;
}

const fg_camera *fg_world_get_camera(const fg_world *world) {
  return &world->camera;
}

bool fg_world_set_camera(fg_world *world, const fg_camera *camera) {
  fg_camera next = *camera;
  vec3 forward;
  glm_vec3_sub(next.target, next.position, forward);
  if (!is_direction(forward)) return refuse(world, "the camera's position and target must differ");
  if (!is_direction(next.up)) return refuse(world, "the camera's up must not be zero");
  if (next.far <= next.near) return refuse(world, "the camera's far must be beyond its near");
  world->camera = next;
  return true;
}

const fg_material *fg_world_get_material(const fg_world *world, fg_handle material) {
  return fg_handles_get(&world->materials, material);
}

bool fg_world_put_material(fg_world *world, fg_handle *handle, const fg_material *material) {
  for (int map = 0; map < FG_MAP_COUNT; map++) {
    if (!material->maps[map]) continue;
    const fg_texture_desc *texture = fg_texture_describe(world->gfx, material->maps[map]);
    if (!texture) return refuse(world, "the material's texture was released");
    if (texture->kind != FG_TEXTURE_2D || fg_formats[texture->format].sampled != FG_F32)
      return refuse(world, "a material's texture must be 2D, and not of an integer format");
  }
  if ((fg_world_is_detailed(material) || material->vertex_colors) && !world->has_rich_shaders) {
    if (fg_gfx_in_frame(world->gfx))
      return refuse(world, "a world's first material with vertex colours, an alpha cutoff or more "
                           "than a colour texture needs new shaders, so make it in setup");
    if (!fg_world_create_shaders(world, FG_PROGRAM_RICH_SURFACE, FG_PROGRAM_COUNT)) return false;
    world->has_rich_shaders = true;
  }
  return store(world, &world->materials, handle, material, sizeof *material);
}

const fg_object *fg_world_get_object(const fg_world *world, fg_handle object) {
  const fg_world_object *entry = fg_handles_get(&world->objects, object);
  return entry ? &entry->desc : NULL;
}

// Works out an object's matrices, and its box in the world.
static void place(fg_world_object *object, fg_bounds bounds) {
  fg_object *desc = &object->desc;
  vec4 *to_world = object->to_world;
  memcpy(to_world, desc->matrix, sizeof desc->matrix);
  glm_translate(to_world, desc->position);
  glm_rotate_z(to_world, glm_rad(desc->rotation[2]), to_world);
  glm_rotate_y(to_world, glm_rad(desc->rotation[1]), to_world);
  glm_rotate_x(to_world, glm_rad(desc->rotation[0]), to_world);
  glm_scale(to_world, desc->scale);

  vec3 box[2];
  glm_vec3_copy(bounds.low, box[0]);
  glm_vec3_copy(bounds.high, box[1]);
  glm_aabb_transform(box, to_world, object->box);

  // Cofactors serve as the inverse transpose, and exist even where a scale is zero.
  vec3 *normals = object->normal_matrix;
  for (int i = 0; i < 3; i++)
    glm_vec3_cross(to_world[(i + 1) % 3], to_world[(i + 2) % 3], normals[i]);
  object->mirrored = glm_vec3_dot(normals[0], to_world[0]) < 0;
  float size = glm_vec3_norm(normals[0]) + glm_vec3_norm(normals[1]) + glm_vec3_norm(normals[2]);
  if (size > 0) glm_mat3_scale(normals, (object->mirrored ? -1.0F : 1.0F) / size);
}

bool fg_world_put_object(fg_world *world, fg_handle *handle, const fg_object *object) {
  const float *matrix = object->matrix;
  if (fabsf(matrix[3]) + fabsf(matrix[7]) + fabsf(matrix[11]) + fabsf(matrix[15] - 1) > 1e-4F)
    return refuse(world, "an object's matrix goes column by column, and its last row must be "
                         "0, 0, 0, 1");
  fg_bounds bounds;
  if (!fg_mesh_bounds(world->gfx, object->mesh, &bounds))
    return refuse(world, "an object needs a live mesh whose position is given as f32 data");
  fg_world_object entry = {
      .desc = *object,
      .has_normals = fg_mesh_has_attribute(world->gfx, object->mesh, "normal"),
      .has_uvs = fg_mesh_has_attribute(world->gfx, object->mesh, "uv"),
      .has_colors = fg_mesh_has_attribute(world->gfx, object->mesh, "color"),
  };
  place(&entry, bounds);
  return store(world, &world->objects, handle, &entry, sizeof entry);
}

void fg_world_remove_object(fg_world *world, fg_handle object) {
  discard(&world->objects, object);
}

const fg_light *fg_world_get_light(const fg_world *world, fg_handle light) {
  const fg_world_light *entry = fg_handles_get(&world->lights, light);
  return entry ? &entry->desc : NULL;
}

static bool create_shadow_map(fg_gfx *gfx, fg_world_light *light) {
  if (!light->desc.casts_shadow) return true;
  bool six_faces = light->desc.kind == FG_LIGHT_POINT;
  fg_texture_desc desc = {
      .label = "world shadow maps",
      .format = FG_DEPTH16,
      .width = light->desc.shadow_size * (six_faces ? 3 : 1),
      .height = light->desc.shadow_size * (six_faces ? 2 : 1),
  };
  return fg_world_create_image(gfx, &light->shadow, &desc);
}

bool fg_world_put_light(fg_world *world, fg_handle *handle, const fg_light *light) {
  if (!is_direction(light->direction)) return refuse(world, "a light's direction must not be zero");
  fg_world_light entry = {.desc = *light};
  glm_vec3_normalize(entry.desc.direction);

  fg_world_light *old = fg_handles_get(&world->lights, *handle);
  if (old && old->desc.kind == light->kind && old->desc.casts_shadow == light->casts_shadow &&
      old->desc.shadow_size == light->shadow_size) {
    old->desc = entry.desc;
    return true;
  }
  if (!create_shadow_map(world->gfx, &entry)) return false;
  bool old_map_gone = !old || fg_world_release_image(world->gfx, &old->shadow);
  if (old_map_gone && store(world, &world->lights, handle, &entry, sizeof entry)) return true;
  fg_world_release_image(world->gfx, &entry.shadow);
  return false;
}

bool fg_world_remove_light(fg_world *world, fg_handle light) {
  fg_world_light *entry = fg_handles_get(&world->lights, light);
  if (!fg_world_release_image(world->gfx, &entry->shadow)) return false;
  discard(&world->lights, light);
  return true;
}

static void aim_camera(fg_world *world, float aspect) {
  fg_camera *camera = &world->camera;
  fg_world_view *view = &world->view;
  vec3 forward;
  mat4 lens;
  glm_vec3_sub(camera->target, camera->position, forward);
  fg_world_look(camera->position, forward, camera->up, view->to_view);
  glm_perspective(glm_rad(camera->fov), aspect, camera->near, camera->far, lens);
  glm_mat4_mul(lens, view->to_view, view->to_clip);
  glm_frustum_planes(view->to_clip, view->planes);
  view->aspect = aspect;
}

static bool run_stage(fg_world *world, const char *name, bool (*stage)(fg_world *)) {
  if (!fg_section_open(world->gfx, name, strlen(name))) return false;
  bool drawn = stage(world);
  return fg_section_close(world->gfx) && drawn;
}

bool fg_world_draw(fg_world *world) {
  fg_rect viewport = fg_pass_viewport(world->gfx);
  if (!fg_world_size_buffers(world, viewport.width, viewport.height)) return false;
  aim_camera(world, (float)viewport.width / (float)viewport.height);
  return run_stage(world, "shadows", fg_world_draw_shadows) &&
         run_stage(world, "geometry", fg_world_draw_geometry) &&
         run_stage(world, "lighting", fg_world_draw_lighting) &&
         run_stage(world, "post", fg_world_draw_post);
}
