// A linked program as SPIR-V for Vulkan 1.1, with all that a backend needs to know of it.
//
// Each stage's entry point is "main". Every binding is in set 0, and they count from 0 with no gap.
// A texture is always a combined image sampler, even where the source has a sampler apart from it.
// Names are those that OpenGL's reflection would give, and only what the code uses is listed.
//
// No coordinate is flipped. Draw with a viewport that is not flipped either, so that row 0 is
// OpenGL's bottom row: gl_FragCoord, gl_PointCoord and derivatives then mean what they do there.
// Front faces and the origin of the tessellation domain (lower left) are the backend's to set.
// The last stage before the rasterizer always writes gl_PointSize, if it is the vertex stage.
#pragma once

#include "base/array.h"
#include "base/error.h"
#include "shader/stages.h"

typedef enum fg_descriptor_kind {
  FG_DESCRIPTOR_SAMPLER, // a combined image sampler
  FG_DESCRIPTOR_IMAGE,
  FG_DESCRIPTOR_BLOCK,
  FG_DESCRIPTOR_STORAGE,
} fg_descriptor_kind;

// Each element of an array is a resource of its own, such as "maps[1]". All are listed, in order.
typedef struct fg_program_resource {
  char *name;
  fg_descriptor_kind kind;
  char type[32];              // of a sampler or an image, as in GLSL; it may be one that gfx lacks
  const char *format;         // of an image, as in GLSL's layout, such as "rgba8"; or NULL
  uint32_t binding;           // which the elements of an array share
  uint32_t element, elements; // 0 and 1 outside an array
  unsigned stages;            // 1 << fg_stage, for each that uses it
  bool writes;
  size_t block_size; // the least, with one element in an array of no stated length
} fg_program_resource;

// Where the numbers that scripts set by name are kept.
typedef enum fg_value_block {
  FG_VALUES_LOOSE,  // uniforms outside blocks, gathered into one uniform block
  FG_VALUES_PUSHED, // push constants: one range from 0, for all stages
  FG_VALUE_BLOCK_COUNT,
} fg_value_block;

// A scalar, vector or matrix, or an array of them. Structs come part by part: "lights[1].color".
typedef struct fg_program_value {
  char *name;
  char type[32]; // as in GLSL
  fg_value_block block;
  uint32_t columns, rows, elements;
  uint32_t offset, element_stride, column_stride, row_stride; // in bytes
  // For translate.h.
  char *opengl_name;
  bool transposed; // SPIR-V calls the rows of an HLSL matrix columns
} fg_program_value;

typedef struct fg_program_block {
  size_t size;      // 0 if the program has no such block
  void *initial;    // `size` bytes: zeros, and the initialisers of the source
  uint32_t binding; // of the loose block, which comes after those of all resources
  unsigned stages;
} fg_program_block;

// An input of the vertex stage, or an output of the fragment stage.
typedef struct fg_program_variable {
  char *name;
  char type[32]; // as in GLSL
  uint32_t location, elements;
} fg_program_variable;

typedef FG_ARRAY(fg_program_variable) fg_program_variables;

typedef struct fg_program {
  fg_spirv stages[FG_STAGE_COUNT];
  FG_ARRAY(fg_program_resource) resources; // in the order of their bindings
  FG_ARRAY(fg_program_value) values;
  fg_program_block blocks[FG_VALUE_BLOCK_COUNT];
  fg_program_variables inputs, outputs;
  uint32_t local_size[3]; // of a compute shader
  size_t shared_size;     // the bytes of its shared variables, with no padding
  // The vertices of each primitive that the geometry stage takes and that tessellation makes, or 0.
  uint32_t geometry_vertices, tessellated_vertices;
  bool instances_from_zero;        // the vertex stage reads gl_InstanceID or SV_InstanceID
  FG_ARRAY(uint32_t) capabilities; // each SpvCapability that some stage declares
} fg_program;

// What the device that will run a program has enabled.
typedef struct fg_link_target {
  bool opengl;             // the program is for translate.h, and not for Vulkan
  bool draw_parameters;    // without it, gl_InstanceID includes a draw's first instance
  bool late_point_size;    // shaderTessellationAndGeometryPointSize
  bool unformatted_writes; // shaderStorageImageWriteWithoutFormat
} fg_link_target;

// Each stage is GLSL, OpenGL's or Vulkan's, or else SPIR-V, or neither. It fails with FG_INVALID
// and "STAGE shader does not compile:\nLOG" or "shader does not link:\nLOG", and leaves nothing to
// free.
bool fg_program_link(const fg_link_target *target, const char *const glsl[FG_STAGE_COUNT],
                     const fg_spirv spirv[FG_STAGE_COUNT], fg_program *program, fg_error *error);
void fg_program_free(fg_program *program);

// Puts the first `elements` of a value into a copy of its block. `scalars` are packed, 4 bytes
// each, and matrices are column by column.
void fg_program_store(const fg_program_value *value, const void *scalars, size_t elements,
                      void *block);
// The reverse, for all of its elements.
void fg_program_load(const fg_program_value *value, const void *block, void *scalars);
// Where one scalar of a value is in its block.
size_t fg_program_offset(const fg_program_value *value, size_t element, size_t column, size_t row);
