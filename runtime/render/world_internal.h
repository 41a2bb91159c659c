// What the parts of the 3D renderer share.
#pragma once

#include <cglm/cglm.h>
#include <string.h>

#include "render/world.h"

enum { FG_BLOOM_LEVELS = 5 };

typedef enum fg_world_program {
  FG_PROGRAM_SHADOW,
  FG_PROGRAM_SURFACE,                        // plus 1 with normals, plus 2 with a texture
  FG_PROGRAM_LIGHT = FG_PROGRAM_SURFACE + 4, // plus the light's kind
  FG_PROGRAM_SHADOWED_LIGHT = FG_PROGRAM_LIGHT + FG_LIGHT_KIND_COUNT, // likewise
  FG_PROGRAM_BLOOM_EXTRACT = FG_PROGRAM_SHADOWED_LIGHT + FG_LIGHT_KIND_COUNT,
  FG_PROGRAM_BLOOM_DOWN,
  FG_PROGRAM_BLOOM_UP,
  FG_PROGRAM_TONE,
  FG_PROGRAM_TONE_WITH_BLOOM,
  FG_PROGRAM_ANTIALIAS,
  // Few worlds need the rest, so they are compiled on demand. Each is plus 1 with normals.
  FG_PROGRAM_RICH_SURFACE, // with all the maps
  FG_PROGRAM_COLORED_SURFACE =
      FG_PROGRAM_RICH_SURFACE + 2, // plus 2 with a texture, 4 with all maps
  FG_PROGRAM_COUNT = FG_PROGRAM_COLORED_SURFACE + 6,
} fg_world_program;

// The uniforms of all programs, by their names in GLSL.
// clang-format off
#define FG_WORLD_UNIFORMS(X)                                                                 \
  X(to_clip) X(to_world) X(normal_matrix) X(eye) X(facing)                                   \
  X(base_color) X(color) X(emissive) X(ambient) X(roughness) X(metallic) X(color_map)        \
  X(bump_map) X(finish_map) X(emissive_map) X(has_maps) X(alpha_cutoff)                      \
  X(albedo_map) X(normal_map) X(distance_map) X(pixel_to_ray)                                \
  X(light_offset) X(light_direction) X(light_range) X(cone)                                  \
  X(shadow_map) X(to_shadow) X(shadow_lens) X(shadow_texel) X(shadow_size)                   \
  X(source) X(bloom_map) X(exposure) X(bloom) X(tone_mapping)
// clang-format on

#define FG_WORLD_SLOT(name) int name;

typedef struct fg_world_shader {
  fg_handle handle;
  FG_WORLD_UNIFORMS(FG_WORLD_SLOT)
} fg_world_shader;

// A texture and the target that draws into it.
typedef struct fg_world_image {
  fg_handle texture, target;
} fg_world_image;

// Everything whose size follows the viewport's.
typedef struct fg_world_buffers {
  int width, height;
  fg_handle albedo, normal, distance, depth, radiance;
  fg_handle surface_target, radiance_target;
  fg_world_image bloom[FG_BLOOM_LEVELS], toned;
} fg_world_buffers;

typedef struct fg_world_object {
  fg_object desc;
  mat4 to_world;
  mat3 normal_matrix;
  vec3 box[2]; // in the world
  bool mirrored, has_normals, has_uvs, has_colors;
} fg_world_object;

typedef struct fg_world_light {
  fg_light desc;
  fg_world_image shadow; // a point light's holds six faces, three by two
  // The rest is set by each draw.
  mat4 to_shadow; // the clip space of a spot or directional light's map
  vec3 lens;      // a point light's projection: x and y scale, z scale, z offset
  float texel;    // a texel's width in the world; at distance 1, unless the light is directional
} fg_world_light;

// The camera, for one draw.
typedef struct fg_world_view {
  mat4 to_view, to_clip;
  vec4 planes[6];
  float aspect;
} fg_world_view;

struct fg_world {
  fg_gfx *gfx;
  fg_world_settings settings;
  fg_camera camera;
  fg_handles materials, objects, lights;
  fg_world_shader shaders[FG_PROGRAM_COUNT];
  bool has_rich_shaders;
  fg_handle sphere, cone, screen; // light volumes
  fg_world_buffers buffers;
  fg_world_view view;
};

// world_resources.c
bool fg_world_create_shaders(fg_world *world, fg_world_program first, fg_world_program end);
bool fg_world_create_volumes(fg_world *world);
bool fg_world_create_image(fg_gfx *gfx, fg_world_image *image, const fg_texture_desc *desc);
bool fg_world_release_image(fg_gfx *gfx, fg_world_image *image);
bool fg_world_size_buffers(fg_world *world, int width, int height);

// The stages of a draw, a file each. They leave no pass or section open, even on failure.
bool fg_world_draw_shadows(fg_world *world);
bool fg_world_draw_geometry(fg_world *world);
bool fg_world_draw_lighting(fg_world *world);
bool fg_world_draw_post(fg_world *world);

// Set a uniform of an fg_world_shader, by name.
#define FG_SET_FLOATS(gfx, shader, name, values, count) \
  fg_set_values(gfx, (shader)->handle, (shader)->name, values, count)
#define FG_SET_TEXTURE(gfx, shader, name, texture) \
  fg_set_resource(gfx, (shader)->handle, (shader)->name, texture, FG_ALL_LEVELS)

static inline const fg_material *fg_world_material_of(const fg_world *world,
                                                      const fg_world_object *object) {
  const fg_material *material = fg_handles_get(&world->materials, object->desc.material);
  return material ? material : &fg_default_material;
}

// Whether it needs more of a mesh's uv than a colour.
static inline bool fg_world_is_detailed(const fg_material *material) {
  return material->maps[FG_MAP_NORMAL] || material->maps[FG_MAP_FINISH] ||
         material->maps[FG_MAP_EMISSIVE] ||
         (material->maps[FG_MAP_COLOR] && material->alpha_cutoff > 0);
}

static inline fg_cull fg_world_cull_of(const fg_world *world, const fg_world_object *object) {
  if (fg_world_material_of(world, object)->double_sided) return FG_CULL_NONE;
  return object->mirrored ? FG_CULL_FRONT : FG_CULL_BACK;
}

// Always true while culling is off.
static inline bool fg_world_in_frustum(const fg_world *world, fg_world_object *object,
                                       vec4 planes[6]) {
  return !world->settings.culling || glm_aabb_frustum(object->box, planes);
}

// False if culling finds that the light reaches nothing in view.
static inline bool fg_world_light_in_view(fg_world *world, fg_light *light) {
  if (!world->settings.culling || light->kind == FG_LIGHT_DIRECTIONAL) return true;
  for (int i = 0; i < 6; i++) {
    float *plane = world->view.planes[i];
    if (glm_vec3_dot(plane, light->position) + plane[3] < -light->range) return false;
  }
  return true;
}

// A view matrix. If `up` is along `direction`, another is taken.
static inline void fg_world_look(vec3 eye, vec3 direction, const vec3 up, mat4 to_view) {
  vec3 forward, back, above = {up[0], up[1], up[2]};
  glm_vec3_normalize_to(direction, forward);
  glm_vec3_normalize(above);
  if (fabsf(glm_vec3_dot(forward, above)) > 0.99999F)
    glm_vec3_copy(fabsf(forward[2]) < 0.9F ? (vec3){0, 0, -1} : GLM_YUP, above);
  // From the origin, since a far eye would swallow the direction when the two are added.
  glm_lookat(GLM_VEC3_ZERO, forward, above, to_view);
  glm_vec3_negate_to(eye, back);
  glm_translate(to_view, back);
}
