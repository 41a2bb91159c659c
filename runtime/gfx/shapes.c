// The cube, the sphere and the plane, each as one or more grids of quads.
#include <math.h>
#include <stdlib.h>

#include "gfx/gfx_internal.h"

enum { MAX_SEGMENTS = 1024 };

typedef struct vertex {
  float position[3], normal[3], uv[2];
} vertex;

// A face's normal, then the directions of u and v, whose cross product is the normal.
static const float CUBE_FACES[6][3][3] = {
    {{0, 1, 0}, {1, 0, 0}, {0, 0, -1}}, {{0, -1, 0}, {1, 0, 0}, {0, 0, 1}},
    {{1, 0, 0}, {0, 0, -1}, {0, 1, 0}}, {{-1, 0, 0}, {0, 0, 1}, {0, 1, 0}},
    {{0, 0, 1}, {1, 0, 0}, {0, 1, 0}},  {{0, 0, -1}, {-1, 0, 0}, {0, 1, 0}},
};

static vertex point_on(fg_shape shape, int face, float u, float v) {
  vertex point = {.uv = {u, v}};
  const float(*axes)[3] = CUBE_FACES[face];
  float around = 2 * (float)M_PI * u, up = (float)M_PI * (v - 0.5F);
  const float radial[3] = {cosf(up) * sinf(around), sinf(up), cosf(up) * cosf(around)};
  for (int i = 0; i < 3; i++) {
    point.normal[i] = shape == FG_SHAPE_SPHERE ? radial[i] : axes[0][i];
    // A sphere has only the step outwards, a plane only the step within its face, and a cube both.
    if (shape != FG_SHAPE_PLANE) point.position[i] += 0.5F * point.normal[i];
    if (shape != FG_SHAPE_SPHERE)
      point.position[i] += (u - 0.5F) * axes[1][i] + (v - 0.5F) * axes[2][i];
  }
  return point;
}

typedef struct grid {
  int faces, columns, rows;
} grid;

static void fill(fg_shape shape, grid size, vertex *vertices, uint32_t *indices) {
  uint32_t next = 0, above = (uint32_t)size.columns + 1;
  for (int face = 0; face < size.faces; face++)
    for (int row = 0; row <= size.rows; row++)
      for (int column = 0; column <= size.columns; column++, next++) {
        vertices[next] = point_on(shape, face, (float)column / (float)size.columns,
                                  (float)row / (float)size.rows);
        if (row == size.rows || column == size.columns) continue;
        const uint32_t corners[6] = {0, 1, above + 1, 0, above + 1, above};
        for (int i = 0; i < 6; i++)
          *indices++ = next + corners[i];
      }
}

// The three attributes interleave in one buffer, which the first one owns.
static fg_handle create(fg_gfx *gfx, fg_mesh_desc *desc, const vertex *vertices, size_t count) {
  fg_handle buffer =
      fg_mesh_buffer_create(gfx, &(fg_buffer_desc){desc->label, count * sizeof(vertex), vertices});
  if (!buffer) return 0;
  static const fg_attribute_desc parts[] = {
      {.name = "position", .components = 3, .offset = offsetof(vertex, position)},
      {.name = "normal", .components = 3, .offset = offsetof(vertex, normal)},
      {.name = "uv", .components = 2, .offset = offsetof(vertex, uv)},
  };
  for (size_t i = 0; i < FG_COUNT(parts); i++) {
    fg_attribute_desc *attribute = &desc->attributes[desc->attribute_count++];
    *attribute = parts[i];
    attribute->buffer = buffer;
    attribute->stride = sizeof(vertex);
  }
  fg_handle handle = fg_mesh_create(gfx, desc);
  fg_mesh *mesh = fg_handles_get(&gfx->handles, handle);
  if (!mesh) return fg_resource_commit(gfx, fg_handles_get(&gfx->handles, buffer), false);
  mesh->attributes[0].owns_buffer = true;
  return handle;
}

fg_handle fg_mesh_create_shape(fg_gfx *gfx, fg_shape shape, int segments, const char *label) {
  bool sphere = shape == FG_SHAPE_SPHERE;
  int least = sphere ? 4 : 1;
  if (!segments) segments = sphere ? 32 : 1;
  if (segments < least || segments > MAX_SEGMENTS)
    return FG_REFUSE(gfx, "segments must be from %d to %d, not %d", least, MAX_SEGMENTS, segments);

  grid size = {
      .faces = shape == FG_SHAPE_CUBE ? 6 : 1,
      .columns = segments,
      .rows = sphere ? segments / 2 : segments,
  };
  size_t vertex_count = (size_t)size.faces * (size_t)(size.columns + 1) * (size_t)(size.rows + 1);
  size_t index_count = (size_t)size.faces * (size_t)size.columns * (size_t)size.rows * 6;
  vertex *vertices = malloc(vertex_count * sizeof *vertices);
  uint32_t *indices = malloc(index_count * sizeof *indices);
  fg_handle handle = 0;
  if (vertices && indices) {
    fill(shape, size, vertices, indices);
    fg_mesh_desc desc = {.label = label, .indices = indices, .index_count = index_count};
    handle = create(gfx, &desc, vertices, vertex_count);
  } else {
    fg_fail_memory(&gfx->error);
  }
  free(vertices);
  free(indices);

  fg_mesh *mesh = fg_handles_get(&gfx->handles, handle);
  if (!mesh) return 0;
  float height = shape == FG_SHAPE_PLANE ? 0 : 0.5F;
  mesh->bounds = (fg_bounds){{-0.5F, -height, -0.5F}, {0.5F, height, 0.5F}};
  mesh->has_bounds = true;
  return handle;
}
