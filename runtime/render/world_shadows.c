// Fits each light's shadow map to the scene, and draws the casters into it.
#include <stdio.h>

#include "render/world_internal.h"

// Texels around the used part of a map, so that the filter never leaves it.
static const float border = 3;

static fg_world_object *caster_at(const fg_world *world, size_t index) {
  fg_world_object *object = world->objects.slots.items[index].object;
  return object && object->desc.visible && object->desc.casts_shadow ? object : NULL;
}

static bool draw_casters(fg_world *world, mat4 to_shadow) {
  const fg_world_shader *shader = &world->shaders[FG_PROGRAM_SHADOW];
  vec4 planes[6];
  glm_frustum_planes(to_shadow, planes);
  for (size_t i = 0; i < world->objects.slots.count; i++) {
    fg_world_object *object = caster_at(world, i);
    if (!object || !fg_world_in_frustum(world, object, planes)) continue;
    mat4 to_clip;
    glm_mat4_mul(to_shadow, object->to_world, to_clip);
    fg_draw_desc draw = {
        .shader = shader->handle,
        .mesh = object->desc.mesh,
        .state = {.depth = FG_DEPTH_LESS, .cull = fg_world_cull_of(world, object)},
        .label = "object",
        .label_number = (uint32_t)i + 1,
    };
    if (!FG_SET_FLOATS(world->gfx, shader, to_clip, to_clip, 16) || !fg_draw(world->gfx, &draw))
      return false;
  }
  return true;
}

static bool draw_face(fg_world *world, const fg_world_light *light, int face, mat4 to_shadow) {
  int size = light->desc.shadow_size;
  fg_pass_desc pass = {
      .target = light->shadow.target,
      .viewport = {face / 2 * size, face % 2 * size, size, size},
      .clear_depth = true,
      .depth = 1,
  };
  if (!fg_pass_begin(world->gfx, &pass)) return false;
  bool drawn = draw_casters(world, to_shadow);
  return fg_pass_end(world->gfx) && drawn;
}

// The box around the camera's frustum, in the space that `to_light` leads to.
static void frustum_box(fg_world *world, mat4 to_light, vec3 box[2]) {
  mat4 from_view;
  glm_mat4_inv(world->view.to_view, from_view);
  glm_mat4_mul(to_light, from_view, from_view);
  float spread = tanf(glm_rad(world->camera.fov) / 2);
  glm_aabb_invalidate(box);
  for (int i = 0; i < 8; i++) {
    float depth = i & 4 ? world->camera.far : world->camera.near;
    float up = depth * spread;
    vec3 corner = {(i & 1 ? up : -up) * world->view.aspect, i & 2 ? up : -up, -depth};
    glm_mat4_mulv3(from_view, corner, 1, corner);
    glm_vec3_minv(box[0], corner, box[0]);
    glm_vec3_maxv(box[1], corner, box[1]);
  }
}

// Covers only where there are both casters and things in view to receive their shadows.
static void fit_directional(fg_world *world, fg_world_light *light) {
  mat4 to_light, lens;
  vec3 casters[2], receivers[2], area[2];
  fg_world_look(GLM_VEC3_ZERO, light->desc.direction, GLM_YUP, to_light);
  glm_aabb_invalidate(casters);
  glm_aabb_invalidate(receivers);
  for (size_t i = 0; i < world->objects.slots.count; i++) {
    fg_world_object *object = world->objects.slots.items[i].object;
    if (!object || !object->desc.visible) continue;
    vec3 box[2];
    glm_aabb_transform(object->box, to_light, box);
    if (object->desc.casts_shadow) glm_aabb_merge(casters, box, casters);
    if (glm_aabb_frustum(object->box, world->view.planes))
      glm_aabb_merge(receivers, box, receivers);
  }
  frustum_box(world, to_light, area);
  glm_aabb_crop(area, casters, area);
  glm_aabb_crop(area, receivers, area);
  float width = area[1][0] - area[0][0], height = area[1][1] - area[0][1];
  if (width <= 0 || height <= 0) {
    // No shadow can be seen, so any area will do.
    memcpy(area, (vec3[]){{0, 0, 0}, {1, 1, 1}}, sizeof area);
    memcpy(casters, area, sizeof casters);
    width = height = 1;
  }

  // Texels come in few sizes and stay on a grid, so that edges do not crawl as things move.
  float size = (float)light->desc.shadow_size;
  float texel = exp2f(ceilf(4 * log2f(fmaxf(width, height) / (size - 2 * border - 1))) / 4);
  float left = (floorf(area[0][0] / texel) - border) * texel;
  float bottom = (floorf(area[0][1] / texel) - border) * texel;
  float margin = 0.01F * (casters[1][2] - casters[0][2]) + border * texel;
  glm_ortho(left, left + size * texel, bottom, bottom + size * texel, -casters[1][2] - margin,
            -casters[0][2] + margin, lens);
  glm_mat4_mul(lens, to_light, light->to_shadow);
  light->texel = texel;
}

static float nearest_caster(const fg_world *world, fg_light *light) {
  float nearest = light->range;
  for (size_t i = 0; i < world->objects.slots.count; i++) {
    fg_world_object *object = caster_at(world, i);
    if (!object) continue;
    vec3 point;
    glm_vec3_maxv(light->position, object->box[0], point);
    glm_vec3_minv(point, object->box[1], point);
    nearest = glm_min(nearest, glm_vec3_distance(point, light->position));
  }
  return nearest;
}

// The near plane goes as far out as the casters allow, which makes 16 bits of depth enough.
static void fit_perspective(const fg_world *world, fg_world_light *light, float angle, mat4 lens) {
  float size = (float)light->desc.shadow_size, range = light->desc.range;
  float spread = tanf(glm_rad(angle) / 2) * size / (size - 2 * border);
  float near = 0.9F * nearest_caster(world, &light->desc) / sqrtf(1 + 2 * spread * spread);
  glm_perspective(2 * atanf(spread), 1, fmaxf(near, range / 1000), range, lens);
  glm_vec3_copy((vec3){lens[0][0], lens[2][2], lens[3][2]}, light->lens);
  light->texel = 2 * spread / size;
}

// world_light.frag finds a face and a place in it by these same axes.
static bool draw_six_faces(fg_world *world, fg_world_light *light) {
  mat4 lens, to_shadow;
  fit_perspective(world, light, 90, lens);
  for (int face = 0; face < 6; face++) {
    int axis = face / 2;
    vec3 forward = {0}, up = {0};
    forward[axis] = face % 2 ? -1 : 1;
    up[(axis + 2) % 3] = 1;
    fg_world_look(light->desc.position, forward, up, to_shadow);
    glm_mat4_mul(lens, to_shadow, to_shadow);
    if (!draw_face(world, light, face, to_shadow)) return false;
  }
  return true;
}

static bool draw_map(fg_world *world, fg_world_light *light) {
  if (light->desc.kind == FG_LIGHT_POINT) return draw_six_faces(world, light);
  if (light->desc.kind == FG_LIGHT_SPOT) {
    mat4 lens, to_light;
    fit_perspective(world, light, light->desc.angle, lens);
    fg_world_look(light->desc.position, light->desc.direction, GLM_YUP, to_light);
    glm_mat4_mul(lens, to_light, light->to_shadow);
  } else {
    fit_directional(world, light);
  }
  return draw_face(world, light, 0, light->to_shadow);
}

bool fg_world_draw_shadows(fg_world *world) {
  for (size_t i = 0; i < world->lights.slots.count; i++) {
    fg_world_light *light = world->lights.slots.items[i].object;
    if (!light || !light->desc.casts_shadow) continue;
    char name[32];
    int length = snprintf(name, sizeof name, "light %zu", i + 1);
    if (!fg_section_open(world->gfx, name, (size_t)length)) return false;
    bool drawn = true;
    if (fg_world_light_in_view(world, &light->desc)) drawn = draw_map(world, light);
    if (!fg_section_close(world->gfx) || !drawn) return false;
  }
  return true;
}
