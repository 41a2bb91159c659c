// The resources behind the handles. For gfx/ and its backends alone.
//
// A resource has two lives. Its handle lives from the call that creates it to the call that
// releases it. Its struct and the backend's objects live until the release is replayed, so commands
// can point at it.
#pragma once

#include "gfx/gfx.h"
#include "gfx/glsl_types.h"
#include "gfx/inspect.h"

typedef struct fg_resource {
  fg_resource_kind kind;
  fg_handle handle;
  char label[FG_MAX_NAME];
  size_t bytes;
  uint32_t account;   // in the scene's memory accounts, if it has any bytes
  void *backend_data; // the backend's `resource_size` bytes, zeroed at first
  struct fg_resource *previous, *next;
} fg_resource;

typedef struct fg_texture {
  fg_resource base;
  fg_texture_desc desc;
} fg_texture;

typedef struct fg_attribute {
  char name[FG_MAX_NAME];
  fg_attribute_desc desc; // with `buffer` and `stride` filled in, and no data
  fg_resource *buffer;
  bool owns_buffer;
} fg_attribute;

// A mesh's attributes as one shader reads them.
typedef struct fg_layout {
  fg_handle shader;
  uint64_t backend_object; // 0 at first, for the backend to fill in when it first draws with it
  int attribute_of_input[FG_MAX_ATTRIBUTES];
} fg_layout;

typedef struct fg_mesh {
  fg_resource base;
  fg_attribute attributes[FG_MAX_ATTRIBUTES];
  int attribute_count;
  fg_resource *indices;
  fg_primitive primitive;
  size_t count;     // of indices, or else of vertices; SIZE_MAX with no per-vertex attribute
  size_t instances; // that the per-instance attributes have data for
  bool has_bounds;
  fg_bounds bounds;
  FG_ARRAY(fg_layout) layouts;
} fg_mesh;

enum { FG_MAX_ATTACHMENTS = FG_MAX_COLOR_ATTACHMENTS + 1 };

typedef struct fg_target {
  fg_resource base;
  // Colours first, then depth if there is one.
  fg_attachment attachments[FG_MAX_ATTACHMENTS];
  fg_texture *textures[FG_MAX_ATTACHMENTS];
  int attachment_count, color_count;
  int width, height, samples;
} fg_target;

static inline bool fg_target_has_stencil(const fg_target *target) {
  return target->attachment_count > target->color_count &&
         fg_formats[target->textures[target->color_count]->desc.format].stencil;
}

typedef struct fg_uniform {
  fg_uniform_info info;
  const fg_glsl_type *type; // NULL for a block
  int location;       // of a value, as the backend numbers them; of anything else, its binding unit
  bool writes;        // the shader may write to the resource
  const char *format; // of an image, as in GLSL, if the backend knows it
  bool transposed;    // OpenGL has the matrix with its rows as columns
  // What it was last given.
  void *values;
  size_t known_values; // how many of `values` have been set
  fg_handle resource;
  int level;
  // For variants.c.
  struct fg_uniform *original; // of a variant's uniform
  void *held;                  // its values, as far as the filter has got
  int held_elements;
  unsigned lacked_by; // a bit for the shader and each variant that has yet to get them
} fg_uniform;

// A vertex shader's input.
typedef struct fg_input {
  char name[FG_MAX_NAME];
  int location;
  const fg_glsl_type *type;
} fg_input;

typedef struct fg_shader {
  fg_resource base;
  bool compute;
  bool tessellates, has_geometry;
  // The backend fills these in: the vertices of each primitive that the geometry stage takes, and
  // of each that tessellation makes. 0 with no such stage.
  int geometry_vertices, tessellated_vertices;
  bool instances_from_zero;      // as in fg_program, if it was linked as one
  FG_ARRAY(fg_uniform) uniforms; // those that take a resource come first
  size_t binding_count;
  fg_input inputs[FG_MAX_ATTRIBUTES];
  int input_count;
  uint32_t number;            // from 1, in the order made
  char *glsl[FG_STAGE_COUNT]; // of the stages that it has
  fg_spirv spirv[FG_STAGE_COUNT];
  // For variants.c.
  struct fg_shader *variants[FG_VARIANT_COUNT];
  bool is_variant, decides_depth;
  unsigned lacked_by; // those bits of all its uniforms
} fg_shader;

// A level's whole extent, and the bytes of a region that fg_region's defaults are filled into.
fg_region fg_texture_level(const fg_texture *texture, int level);
size_t fg_region_size(const fg_texture *texture, fg_region region);
