// Adds each light to the radiance buffer. A light draws the far side of a volume that holds all
// it can reach, so only the surfaces in front of that are shaded.
#include "render/world_internal.h"

// Past this angle, a cone is a looser fit than a sphere.
static const float widest_cone = 120;
// The faces of the sphere mesh lie inside the true sphere.
static const float sphere_slack = 1.1F;

// Returns the volume's mesh.
static fg_handle place_volume(fg_world *world, fg_light *light, mat4 to_clip) {
  glm_mat4_identity(to_clip);
  if (light->kind == FG_LIGHT_DIRECTIONAL) return world->screen;
  bool cone = light->kind == FG_LIGHT_SPOT && light->angle <= widest_cone;
  float spread = tanf(glm_rad(light->angle) / 2) * light->range;
  float radius = sphere_slack * (cone ? hypotf(spread, light->range) : light->range);

  // The camera's far plane would cut a hole in the volume.
  vec3 center;
  glm_mat4_mulv3(world->view.to_view, light->position, 1, center);
  if (radius - center[2] >= world->camera.far) return world->screen;

  mat4 to_world;
  fg_world_look(light->position, light->direction, GLM_YUP, to_world);
  glm_inv_tr(to_world);
  if (cone)
    glm_scale(to_world, (vec3){spread, spread, light->range});
  else
    glm_scale_uni(to_world, 2 * radius);
  glm_mat4_mul(world->view.to_clip, to_world, to_clip);
  return cone ? world->cone : world->sphere;
}

// Shaders work with the eye as their origin.
static bool set_shadow(fg_world *world, const fg_world_shader *shader, fg_world_light *light) {
  fg_gfx *gfx = world->gfx;
  mat4 to_shadow;
  glm_mat4_copy(light->to_shadow, to_shadow);
  glm_translate(to_shadow, world->camera.position);
  float size = (float)light->desc.shadow_size;
  return FG_SET_TEXTURE(gfx, shader, shadow_map, light->shadow.texture) &&
         FG_SET_FLOATS(gfx, shader, to_shadow, to_shadow, 16) &&
         FG_SET_FLOATS(gfx, shader, shadow_lens, light->lens, 3) &&
         FG_SET_FLOATS(gfx, shader, shadow_texel, &light->texel, 1) &&
         FG_SET_FLOATS(gfx, shader, shadow_size, &size, 1);
}

static bool draw_light(fg_world *world, fg_world_light *light, uint32_t number) {
  fg_gfx *gfx = world->gfx;
  fg_light *desc = &light->desc;
  int program = desc->casts_shadow ? FG_PROGRAM_SHADOWED_LIGHT : FG_PROGRAM_LIGHT;
  const fg_world_shader *shader = &world->shaders[program + (int)desc->kind];

  vec3 color, offset;
  glm_vec3_scale(desc->color, desc->intensity, color);
  glm_vec3_sub(desc->position, world->camera.position, offset);
  float half_angle = glm_rad(desc->angle) / 2, edge = cosf(half_angle);
  vec2 cone = {edge, 1 / fmaxf(cosf(half_angle * (1 - desc->softness)) - edge, 1e-6F)};

  mat4 to_clip;
  fg_handle volume = place_volume(world, desc, to_clip);
  fg_draw_desc draw = {
      .shader = shader->handle,
      .mesh = volume,
      .state = {FG_BLEND_ADD, FG_DEPTH_GREATER, FG_CULL_FRONT, .depth_read_only = true},
      .label = "light",
      .label_number = number,
  };
  if (desc->casts_shadow && !set_shadow(world, shader, light)) return false;
  return FG_SET_FLOATS(gfx, shader, to_clip, to_clip, 16) &&
         FG_SET_FLOATS(gfx, shader, color, color, 3) &&
         FG_SET_FLOATS(gfx, shader, light_offset, offset, 3) &&
         FG_SET_FLOATS(gfx, shader, light_direction, desc->direction, 3) &&
         FG_SET_FLOATS(gfx, shader, light_range, &desc->range, 1) &&
         FG_SET_FLOATS(gfx, shader, cone, cone, 2) && fg_draw(gfx, &draw);
}

// Takes (x, y, 1) in pixels to the point on that pixel's ray that is 1 in front of the eye.
static void find_rays(fg_world *world, mat3 pixel_to_ray) {
  float up = tanf(glm_rad(world->camera.fov) / 2), step = 2 * up / (float)world->buffers.height;
  mat3 in_view = {{step, 0, 0}, {0, step, 0}, {-up * world->view.aspect, -up, -1}}, from_view;
  glm_mat4_pick3t(world->view.to_view, from_view);
  glm_mat3_mul(from_view, in_view, pixel_to_ray);
}

static bool draw_lights(fg_world *world) {
  fg_gfx *gfx = world->gfx;
  mat3 pixel_to_ray;
  find_rays(world, pixel_to_ray);
  for (int i = FG_PROGRAM_LIGHT; i < FG_PROGRAM_BLOOM_EXTRACT; i++) {
    const fg_world_shader *shader = &world->shaders[i];
    if (!FG_SET_FLOATS(gfx, shader, pixel_to_ray, pixel_to_ray, 9) ||
        !FG_SET_TEXTURE(gfx, shader, albedo_map, world->buffers.albedo) ||
        !FG_SET_TEXTURE(gfx, shader, normal_map, world->buffers.normal) ||
        !FG_SET_TEXTURE(gfx, shader, distance_map, world->buffers.distance))
      return false;
  }
  for (size_t i = 0; i < world->lights.slots.count; i++) {
    fg_world_light *light = world->lights.slots.items[i].object;
    if (light && fg_world_light_in_view(world, &light->desc) &&
        !draw_light(world, light, (uint32_t)i + 1))
      return false;
  }
  return true;
}

bool fg_world_draw_lighting(fg_world *world) {
  if (!fg_pass_begin(world->gfx, &(fg_pass_desc){.target = world->buffers.radiance_target}))
    return false;
  bool drawn = draw_lights(world);
  return fg_pass_end(world->gfx) && drawn;
}
