// The loops over a model's vertices and indices. Arrays may have any alignment.
#pragma once

#include <stdint.h>

#include "gfx/gfx.h"

// glTF's numbers for them.
typedef enum fg_component_type {
  FG_COMPONENT_I8 = 5120,
  FG_COMPONENT_U8 = 5121,
  FG_COMPONENT_I16 = 5122,
  FG_COMPONENT_U16 = 5123,
  FG_COMPONENT_U32 = 5125,
  FG_COMPONENT_F32 = 5126,
} fg_component_type;

typedef enum fg_gltf_mode {
  FG_GLTF_POINTS,
  FG_GLTF_LINES,
  FG_GLTF_LINE_LOOP,
  FG_GLTF_LINE_STRIP,
  FG_GLTF_TRIANGLES,
  FG_GLTF_TRIANGLE_STRIP,
  FG_GLTF_TRIANGLE_FAN,
} fg_gltf_mode;

typedef struct fg_accessor {
  const char *first;
  size_t count, stride, components;
  fg_component_type type;
  bool normalized;
} fg_accessor;

// 0 for an unknown type.
size_t fg_component_size(fg_component_type type);

// Writes count * components floats, or as many uint32_t of an unsigned type.
void fg_accessor_floats(const fg_accessor *accessor, char *floats);
void fg_accessor_integers(const fg_accessor *accessor, char *integers);

// How many indices a plain list needs for `count` of this mode. A last part of a shape is dropped.
size_t fg_list_length(fg_gltf_mode mode, size_t count);

// Writes that list. Without `indices`, the vertices are taken in order. False if one is not there.
bool fg_list_indices(fg_gltf_mode mode, const char *indices, size_t count, size_t vertex_count,
                     char *list);

// `rows` gives u and then v, each from u, v and 1.
void fg_transform_uvs(const char *uvs, size_t count, const float rows[6], char *transformed);

// Widens the bounds to hold the positions under a matrix. False if one is then not finite.
bool fg_bounds_add(fg_bounds *bounds, const void *positions, size_t count, const float matrix[16]);
