// Model files other than glTF 2, read by Assimp, which is loaded when the first one is opened.
//
// Space is right-handed with y up, colours are linear, and uv starts at an image's bottom left.
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "gfx/gfx.h"

// Gives the model's file or one that it refers to, or NULL. The bytes must last through the import.
typedef const char *(*fg_model_reader)(void *context, const char *path, size_t *size);

typedef enum fg_model_map_kind {
  FG_MODEL_COLOR_MAP,
  FG_MODEL_NORMAL_MAP,
  FG_MODEL_EMISSIVE_MAP,
  FG_MODEL_MAP_COUNT,
} fg_model_map_kind;

typedef struct fg_model_map {
  char name[1024]; // as the model spells it; empty if there is no such map
  fg_wrap wrap;
  // If it is embedded: an image file, or with a width, rows of BGRA from the top.
  const void *embedded;
  size_t size;
  int width, height;
} fg_model_map;

typedef struct fg_model_material {
  float color[3], emissive[3], roughness, metallic;
  bool double_sided;
  fg_model_map maps[FG_MODEL_MAP_COUNT];
  unsigned uv_set;
  float uv_transform[2][3];
} fg_model_material;

typedef struct fg_model_mesh {
  fg_primitive primitive;
  size_t material, vertex_count, index_count;
  const float *positions, *normals; // three for a vertex; normals may be NULL
  float *uvs, *colors;              // two and three; either may be NULL
  uint32_t *indices;                // NULL for a cloud of points
} fg_model_mesh;

// A mesh where a node puts it.
typedef struct fg_model_part {
  size_t mesh;
  float matrix[16];
} fg_model_part;

typedef struct fg_model {
  FG_ARRAY(fg_model_material) materials;
  FG_ARRAY(fg_model_mesh) meshes;
  FG_ARRAY(fg_model_part) parts;
  fg_bounds bounds; // of all parts
  const struct aiScene *scene;
} fg_model;

// Close the model whether or not this succeeds. FG_UNAVAILABLE means that there is no Assimp.
bool fg_model_open(fg_model *model, const char *path, fg_model_reader read, void *context,
                   fg_error *error);
void fg_model_close(fg_model *model);
