// A world's shaders, light volumes and screen-sized buffers.
#include <stdio.h>
#include <stdlib.h>

#include "render/files.h"
#include "render/world_internal.h"

typedef struct program_source {
  const char *label, *vertex, *fragment, *defines;
} program_source;

#define ON(name) "#define " #name "\n"
#define SURFACE(defines) \
  { "world surface", "world_surface.vert", "world_surface.frag", defines }
#define LIGHT(defines) \
  { "world light", "world_position.vert", "world_light.frag", defines }
#define POST(fragment, defines) \
  { "world post", "world_post.vert", fragment, defines }

// In the order of fg_world_program. Variants, since software renderers run both sides of a branch.
static const program_source sources[FG_PROGRAM_COUNT] = {
    {"world shadow", "world_position.vert", "world_shadow.frag", ""},
    SURFACE(""),
    SURFACE(ON(NORMALS)),
    SURFACE(ON(TEXTURED)),
    SURFACE(ON(NORMALS) ON(TEXTURED)),
    LIGHT(ON(DIRECTIONAL)),
    LIGHT(ON(SPOT)),
    LIGHT(ON(POINT)),
    LIGHT(ON(DIRECTIONAL) ON(SHADOWED)),
    LIGHT(ON(SPOT) ON(SHADOWED)),
    LIGHT(ON(POINT) ON(SHADOWED)),
    POST("world_bloom.frag", ON(EXTRACT)),
    POST("world_bloom.frag", ON(DOWN)),
    POST("world_bloom.frag", ON(UP)),
    POST("world_tone.frag", ""),
    POST("world_tone.frag", ON(BLOOM)),
    POST("world_antialias.frag", ""),
    SURFACE(ON(TEXTURED) ON(DETAILED)),
    SURFACE(ON(NORMALS) ON(TEXTURED) ON(DETAILED)),
    SURFACE(ON(COLORED)),
    SURFACE(ON(COLORED) ON(NORMALS)),
    SURFACE(ON(COLORED) ON(TEXTURED)),
    SURFACE(ON(COLORED) ON(NORMALS) ON(TEXTURED)),
    SURFACE(ON(COLORED) ON(TEXTURED) ON(DETAILED)),
    SURFACE(ON(COLORED) ON(NORMALS) ON(TEXTURED) ON(DETAILED)),
};

// The caller frees the text. NULL if memory runs out.
static char *assemble(const char *file, const char *defines) {
  static const char layout[] = "#version 330 core\n%s#line 1\n%s";
  const char *body = fg_embedded_find(fg_render_files, file)->data;
  size_t size = sizeof layout + strlen(defines) + strlen(body);
  char *text = malloc(size);
  if (text) snprintf(text, size, layout, defines, body);
  return text;
}

static bool create_shader(fg_gfx *gfx, const program_source *source, fg_world_shader *shader) {
  char *vertex = assemble(source->vertex, source->defines);
  char *fragment = assemble(source->fragment, source->defines);
  fg_shader_desc desc = {.label = source->label, .vertex = vertex, .fragment = fragment};
  if (vertex && fragment)
    shader->handle = fg_shader_create(gfx, &desc);
  else
    fg_fail_memory(fg_gfx_error(gfx));
  free(vertex);
  free(fragment);
  if (!shader->handle) return false;
#define FIND(name) shader->name = fg_shader_find(gfx, shader->handle, #name);
  FG_WORLD_UNIFORMS(FIND)
#undef FIND
  return true;
}

bool fg_world_create_shaders(fg_world *world, fg_world_program first, fg_world_program end) {
  for (fg_world_program i = first; i < end; i++)
    if (!create_shader(world->gfx, &sources[i], &world->shaders[i])) return false;
  return true;
}

// Encloses the cone from the origin to a circle of radius 1 at z = -1.
static fg_handle create_cone(fg_gfx *gfx) {
  enum { SIDES = 16, APEX = SIDES, BASE };
  float positions[SIDES + 2][3] = {[BASE] = {0, 0, -1}};
  uint32_t indices[SIDES][6];
  float step = 2 * GLM_PIf / SIDES, radius = 1 / cosf(step / 2);
  for (uint32_t i = 0; i < SIDES; i++) {
    float angle = step * (float)i;
    uint32_t next = (i + 1) % SIDES;
    glm_vec3_copy((vec3){radius * cosf(angle), radius * sinf(angle), -1}, positions[i]);
    memcpy(indices[i], (uint32_t[]){APEX, i, next, BASE, next, i}, sizeof indices[i]);
  }
  fg_mesh_desc desc = {
      .label = "world light volumes",
      .attributes = {{"position", positions, sizeof positions, .components = 3}},
      .attribute_count = 1,
      .indices = indices[0],
      .index_count = sizeof indices / sizeof(uint32_t),
  };
  return fg_mesh_create(gfx, &desc);
}

// A triangle that covers the screen at the far plane, and faces away as a volume's far side does.
static fg_handle create_screen(fg_gfx *gfx) {
  static const float positions[] = {-1, -1, 1, -1, 3, 1, 3, -1, 1};
  fg_mesh_desc desc = {
      .label = "world light volumes",
      .attributes = {{"position", positions, sizeof positions, .components = 3}},
      .attribute_count = 1,
  };
  return fg_mesh_create(gfx, &desc);
}

bool fg_world_create_volumes(fg_world *world) {
  world->sphere = fg_mesh_create_shape(world->gfx, FG_SHAPE_SPHERE, 16, "world light volumes");
  if (!world->sphere) return false;
  world->cone = create_cone(world->gfx);
  if (!world->cone) return false;
  world->screen = create_screen(world->gfx);
  return world->screen != 0;
}

static bool release(fg_gfx *gfx, fg_handle *resource) {
  if (*resource && !fg_release(gfx, *resource)) return false;
  *resource = 0;
  return true;
}

bool fg_world_release_image(fg_gfx *gfx, fg_world_image *image) {
  return release(gfx, &image->target) && release(gfx, &image->texture);
}

bool fg_world_create_image(fg_gfx *gfx, fg_world_image *image, const fg_texture_desc *desc) {
  image->texture = fg_texture_create(gfx, desc);
  if (!image->texture) return false;
  fg_target_desc target = {.label = desc->label};
  if (fg_formats[desc->format].depth)
    target.depth.texture = image->texture;
  else
    target.colors[target.color_count++].texture = image->texture;
  image->target = fg_target_create(gfx, &target);
  if (!image->target) release(gfx, &image->texture);
  return image->target != 0;
}

static bool release_buffers(fg_gfx *gfx, fg_world_buffers *buffers) {
  buffers->width = buffers->height = 0;
  fg_handle *resources[] = {&buffers->surface_target, &buffers->radiance_target, &buffers->albedo,
                            &buffers->normal,         &buffers->distance,        &buffers->depth,
                            &buffers->radiance};
  for (size_t i = 0; i < FG_COUNT(resources); i++)
    if (!release(gfx, resources[i])) return false;
  for (int i = 0; i < FG_BLOOM_LEVELS; i++)
    if (!fg_world_release_image(gfx, &buffers->bloom[i])) return false;
  return fg_world_release_image(gfx, &buffers->toned);
}

static bool create_surface_buffers(fg_gfx *gfx, fg_world_buffers *buffers, int width, int height) {
  const struct {
    fg_handle *texture;
    const char *label;
    fg_format format;
  } layers[] = {
      {&buffers->radiance, "world radiance", FG_RGBA16F},
      {&buffers->albedo, "world albedo", FG_RGBA8},
      {&buffers->normal, "world normals", FG_RGB10A2},
      // Lights test against the depth buffer, so they may not also sample it.
      {&buffers->distance, "world distances", FG_R32F},
      {&buffers->depth, "world depth", FG_DEPTH24},
  };
  for (size_t i = 0; i < FG_COUNT(layers); i++) {
    fg_texture_desc desc = {
        .label = layers[i].label, .format = layers[i].format, .width = width, .height = height};
    *layers[i].texture = fg_texture_create(gfx, &desc);
    if (!*layers[i].texture) return false;
  }
  fg_target_desc target = {
      .label = "world surfaces",
      .colors = {{.texture = buffers->radiance},
                 {.texture = buffers->albedo},
                 {.texture = buffers->normal},
                 {.texture = buffers->distance}},
      .color_count = 4,
      .depth.texture = buffers->depth,
  };
  buffers->surface_target = fg_target_create(gfx, &target);
  if (!buffers->surface_target) return false;
  target.label = "world radiance";
  target.color_count = 1;
  buffers->radiance_target = fg_target_create(gfx, &target);
  return buffers->radiance_target != 0;
}

static bool create_post_buffers(fg_gfx *gfx, fg_world_buffers *buffers, int width, int height) {
  fg_texture_desc desc = {.label = "world tone-mapped picture", .width = width, .height = height};
  if (!fg_world_create_image(gfx, &buffers->toned, &desc)) return false;
  desc.label = "world bloom";
  desc.format = FG_RGBA16F;
  for (int i = 0, divisor = 4; i < FG_BLOOM_LEVELS; i++, divisor *= 2) {
    desc.width = (width + divisor - 1) / divisor;
    desc.height = (height + divisor - 1) / divisor;
    if (!fg_world_create_image(gfx, &buffers->bloom[i], &desc)) return false;
  }
  return true;
}

bool fg_world_size_buffers(fg_world *world, int width, int height) {
  fg_world_buffers *buffers = &world->buffers;
  if (buffers->width == width && buffers->height == height) return true;
  if (!release_buffers(world->gfx, buffers) ||
      !create_surface_buffers(world->gfx, buffers, width, height) ||
      !create_post_buffers(world->gfx, buffers, width, height))
    return false;
  buffers->width = width;
  buffers->height = height;
  return true;
}
