// One scene's resources and its command list. This is what render/ and the bindings draw with. It
// names no graphics API: backend.h is where one plugs in.
//
// Inside a frame, calls are checked and recorded, and reach the driver only when the frame is
// submitted. Outside one, they take effect at once. A call that fails returns false or the handle
// 0, and fg_gfx_error says why. In a description, zero means the default.
//
// Rectangles and texture rows start at the bottom left.
#pragma once

#include <stdint.h>

#include "base/error.h"
#include "base/handles.h"
#include "gfx/formats.h"
#include "shader/stages.h"

typedef struct fg_device fg_device;
typedef struct fg_gfx fg_gfx;

enum {
  FG_MAX_COLOR_ATTACHMENTS = 8,
  FG_MAX_ATTRIBUTES = 16,
  FG_MAX_NAME = 128, // of a label or an attribute, with its terminator
  FG_MAX_PASS_DEPTH = 16,
};

typedef enum fg_resource_kind {
  FG_BUFFER,
  FG_TEXTURE,
  FG_MESH,
  FG_TARGET,
  FG_SHADER,
  FG_RESOURCE_KIND_COUNT,
} fg_resource_kind;
extern const char *const fg_resource_kind_names[FG_RESOURCE_KIND_COUNT + 1];

typedef struct fg_rect {
  int x, y, width, height;
} fg_rect;

// How far a scene has gone with compute, which some timers get wrong.
typedef enum fg_compute_use {
  FG_COMPUTE_UNUSED,
  FG_COMPUTE_COMPILED,
  FG_COMPUTE_IN_FRAMES,
} fg_compute_use;

// It comes with a target of its own, rgba8 with depth, which takes all drawing outside passes.
fg_gfx *fg_gfx_create(fg_device *device, int width, int height, fg_error *error);
// Frees every resource that is left.
void fg_gfx_destroy(fg_gfx *gfx);

fg_error *fg_gfx_error(fg_gfx *gfx);
bool fg_gfx_in_frame(const fg_gfx *gfx);
// The colour texture of its own target.
fg_handle fg_gfx_picture(const fg_gfx *gfx);

// Any resource. The handle is stale from then on.
bool fg_release(fg_gfx *gfx, fg_handle resource);

// Buffers and textures.

typedef struct fg_buffer_desc {
  const char *label;
  size_t size;
  const void *data; // `size` bytes, or NULL for zeros
} fg_buffer_desc;

typedef enum fg_texture_kind {
  FG_TEXTURE_2D,
  FG_TEXTURE_ARRAY,
  FG_TEXTURE_CUBE,
  FG_TEXTURE_3D,
} fg_texture_kind;
typedef enum fg_filter { FG_FILTER_LINEAR, FG_FILTER_NEAREST } fg_filter;
typedef enum fg_wrap { FG_WRAP_CLAMP, FG_WRAP_REPEAT, FG_WRAP_MIRROR } fg_wrap;

enum { FG_ALL_LEVELS = -1 };

typedef struct fg_texture_desc {
  const char *label;
  fg_texture_kind kind;
  fg_format format;
  int width, height;
  int layers; // of an array, or the depth of a 3D texture; a cube has its 6 faces
  int levels; // FG_ALL_LEVELS for a full chain
  fg_filter filter;
  fg_wrap wrap;
  // Level 0 of every layer, from which the other levels are made; NULL for zeros. In a compressed
  // format they cannot be made, so they follow, each with every layer.
  const void *data;
  size_t size;
} fg_texture_desc;

// Part of a texture. A zero rectangle is the whole level, and zero layers is all from `layer` on.
typedef struct fg_region {
  int level, layer, layers;
  fg_rect rect;
} fg_region;

fg_handle fg_buffer_create(fg_gfx *gfx, const fg_buffer_desc *desc);
fg_handle fg_texture_create(fg_gfx *gfx, const fg_texture_desc *desc);

// Updates copy their bytes before they return.
bool fg_buffer_update(fg_gfx *gfx, fg_handle buffer, size_t offset, const void *data, size_t size);
bool fg_texture_update(fg_gfx *gfx, fg_handle texture, fg_region region, const void *data,
                       size_t size);
bool fg_texture_generate_mipmaps(fg_gfx *gfx, fg_handle texture);

// The description with its defaults filled in, and no data. NULL for a stale handle.
const fg_texture_desc *fg_texture_describe(fg_gfx *gfx, fg_handle texture);

// The bytes in a buffer, or in all layers of one level of a texture. 0 on failure.
size_t fg_data_size(fg_gfx *gfx, fg_handle resource, int level);
// Copies them out. Not inside a frame.
bool fg_read(fg_gfx *gfx, fg_handle resource, int level, void *data);

// Meshes.

typedef enum fg_primitive {
  FG_TRIANGLES,
  FG_TRIANGLE_STRIP,
  FG_LINES,
  FG_LINE_STRIP,
  FG_POINTS,
  FG_PATCHES, // what a shader with tessellation stages draws
} fg_primitive;

typedef struct fg_attribute_desc {
  const char *name; // of the shader's input
  // Either bytes, which the mesh copies into a buffer of its own, or the caller's buffer.
  const void *data;
  size_t size;
  fg_handle buffer;
  fg_scalar type;
  int components; // 1 to 4, or 16 for a mat4
  size_t offset, stride;
  bool normalized;
  bool per_instance;
} fg_attribute_desc;

typedef struct fg_mesh_desc {
  const char *label;
  fg_attribute_desc attributes[FG_MAX_ATTRIBUTES];
  int attribute_count;
  const uint32_t *indices; // from 0; NULL draws the vertices in order
  size_t index_count;
  fg_primitive primitive;
} fg_mesh_desc;

// Each fits the cube from -0.5 to 0.5, with `position`, `normal` and `uv`. The plane faces +y.
typedef enum fg_shape { FG_SHAPE_CUBE, FG_SHAPE_SPHERE, FG_SHAPE_PLANE } fg_shape;

typedef struct fg_bounds {
  float low[3], high[3];
} fg_bounds;

fg_handle fg_mesh_create(fg_gfx *gfx, const fg_mesh_desc *desc);
// `segments` divides a sphere's equator, or the side of a plane or of a cube's face.
fg_handle fg_mesh_create_shape(fg_gfx *gfx, fg_shape shape, int segments, const char *label);

// The box around `position`. False, with no error set, unless it was given as f32 data.
bool fg_mesh_bounds(fg_gfx *gfx, fg_handle mesh, fg_bounds *bounds);
bool fg_mesh_has_attribute(fg_gfx *gfx, fg_handle mesh, const char *name);

// Targets and passes.

typedef struct fg_attachment {
  fg_handle texture;
  int level;
  int layer; // or cube face, from 0, in the order +x -x +y -y +z -z
} fg_attachment;

typedef struct fg_target_desc {
  const char *label;
  fg_attachment colors[FG_MAX_COLOR_ATTACHMENTS];
  int color_count;
  fg_attachment depth;
  int samples; // above 1, it draws into buffers of its own and resolves when a pass ends
} fg_target_desc;

typedef struct fg_pass_desc {
  fg_handle target; // 0 keeps the current one
  fg_rect viewport; // zero is the whole target. A clear covers the viewport alone
  bool clear_color, clear_depth, clear_stencil; // what the target lacks is passed over
  float color[4], depth;
  uint8_t stencil;
} fg_pass_desc;

fg_handle fg_target_create(fg_gfx *gfx, const fg_target_desc *desc);

// Passes nest: the outer one goes on when the inner one ends.
bool fg_pass_begin(fg_gfx *gfx, const fg_pass_desc *desc);
bool fg_pass_end(fg_gfx *gfx);
fg_rect fg_pass_viewport(const fg_gfx *gfx);

// Shaders.

typedef struct fg_shader_desc {
  const char *label;
  // Vertex and fragment with any stages between them, or compute alone. Each is a whole source with
  // #version. Where there is also SPIR-V, that runs, and the source only describes it.
  union {
    struct {
      const char *vertex, *tess_control, *tess_evaluation, *geometry, *fragment, *compute;
    };
    const char *glsl[FG_STAGE_COUNT];
  };
  fg_spirv spirv[FG_STAGE_COUNT];
  // Storage blocks and images that it never writes, which spares barriers. Ends with NULL.
  const char *const *readonly;
} fg_shader_desc;

typedef enum fg_uniform_kind {
  FG_UNIFORM_VALUE,
  FG_UNIFORM_SAMPLER,
  FG_UNIFORM_IMAGE,
  FG_UNIFORM_BLOCK,
  FG_UNIFORM_STORAGE,
} fg_uniform_kind;

typedef struct fg_uniform_info {
  char *name; // an array of values has no "[0]"; each sampler of an array is one uniform
  fg_uniform_kind kind;
  const char *type_name; // as in GLSL
  fg_scalar scalar;      // of a value: FG_F32, FG_I32 (bool too) or FG_U32
  int components, elements;
  size_t block_size; // the least, with one element in an array of no stated length
} fg_uniform_info;

// Not inside a frame. A compile error reads "STAGE shader does not compile:\nLOG".
fg_handle fg_shader_create(fg_gfx *gfx, const fg_shader_desc *desc);

// Slots count from 0. NULL past the last one, or for a stale handle.
const fg_uniform_info *fg_shader_uniform(fg_gfx *gfx, fg_handle shader, int slot);
// -1 if the shader has no such active uniform. Setting slot -1 does nothing.
int fg_shader_find(fg_gfx *gfx, fg_handle shader, const char *name);

// A uniform keeps what it was last given. `count` is in 4-byte scalars, whole elements only, and
// matrices are column by column.
bool fg_set_values(fg_gfx *gfx, fg_handle shader, int slot, const void *values, size_t count);
// `level` picks one mip level, or is FG_ALL_LEVELS. A shadow sampler turns depth comparison on.
bool fg_set_resource(fg_gfx *gfx, fg_handle shader, int slot, fg_handle resource, int level);

// Work.

typedef enum fg_blend {
  FG_BLEND_NONE,
  FG_BLEND_ALPHA,
  FG_BLEND_PREMULTIPLIED,
  FG_BLEND_ADD,
  FG_BLEND_MULTIPLY,
  FG_BLEND_MIN,
  FG_BLEND_MAX,
} fg_blend;

typedef enum fg_depth_test {
  FG_DEPTH_NONE,
  FG_DEPTH_LESS,
  FG_DEPTH_LESS_EQUAL,
  FG_DEPTH_EQUAL,
  FG_DEPTH_GREATER,
  FG_DEPTH_GREATER_EQUAL,
  FG_DEPTH_ALWAYS,
} fg_depth_test;

typedef enum fg_cull { FG_CULL_NONE, FG_CULL_BACK, FG_CULL_FRONT } fg_cull;

typedef enum fg_stencil_test {
  FG_STENCIL_NEVER,
  FG_STENCIL_LESS, // the reference is less than the stored value
  FG_STENCIL_EQUAL,
  FG_STENCIL_LESS_EQUAL,
  FG_STENCIL_GREATER,
  FG_STENCIL_NOT_EQUAL,
  FG_STENCIL_GREATER_EQUAL,
  FG_STENCIL_ALWAYS,
} fg_stencil_test;

typedef enum fg_stencil_op {
  FG_STENCIL_KEEP,
  FG_STENCIL_ZERO,
  FG_STENCIL_REPLACE,
  FG_STENCIL_INCREMENT,
  FG_STENCIL_DECREMENT,
  FG_STENCIL_INVERT,
  FG_STENCIL_INCREMENT_WRAP,
  FG_STENCIL_DECREMENT_WRAP,
} fg_stencil_op;

// All bytes, so that it has no padding and memcmp compares it.
typedef struct fg_stencil_face {
  uint8_t test;                   // an fg_stencil_test
  uint8_t fail, depth_fail, pass; // each an fg_stencil_op
} fg_stencil_face;

typedef struct fg_stencil {
  bool enabled; // if not, the rest is zero
  uint8_t reference, read_mask, write_mask;
  fg_stencil_face front, back;
} fg_stencil;

enum { FG_ALL_CHANNELS = 0xF }; // a bit each for red, green, blue and alpha, from the lowest

typedef struct fg_draw_state {
  fg_blend blend;
  fg_depth_test depth;
  fg_cull cull;
  bool depth_read_only;
  bool scissored;
  uint8_t masked_channels; // those that are not written, in every colour texture
  fg_stencil stencil;
  fg_rect scissor;
} fg_draw_state;

// Arguments that the GPU reads from a buffer, as u32s in the order that OpenGL and Vulkan share.
typedef struct fg_indirect_desc {
  fg_handle buffer; // 0 if the call is not indirect
  size_t offset;
  // The rest is for draws.
  uint32_t count;         // by default one draw, or with a `count_buffer` all that fit
  uint32_t stride;        // by default no gap between draws
  fg_handle count_buffer; // its u32 at `count_offset` says how many of the `count` draws are made
  size_t count_offset;
} fg_indirect_desc;

typedef struct fg_draw_desc {
  fg_handle shader;
  fg_handle mesh;         // 0 draws vertices that have no attributes
  fg_primitive primitive; // without a mesh
  uint32_t first, count;  // of indices, or of vertices. No count is all the rest, or 3 with no mesh
  uint32_t instances;
  uint32_t patch_size;       // by default, the vertices of one primitive
  fg_indirect_desc indirect; // in place of `first`, `count` and `instances`
  fg_draw_state state;
  const char *label;     // for the table of draws
  uint32_t label_number; // follows the label, unless it is 0
} fg_draw_desc;

bool fg_draw(fg_gfx *gfx, const fg_draw_desc *desc);
bool fg_dispatch(fg_gfx *gfx, fg_handle shader, const uint32_t groups[3], const char *label);
bool fg_dispatch_indirect(fg_gfx *gfx, fg_handle shader, const fg_indirect_desc *indirect,
                          const char *label);

// Lets a renderer gather work and still keep it in order: `flush` runs once, before the next
// command is recorded, a pass begins or ends, the frame ends, or other work is deferred. Destroying
// gfx drops it.
bool fg_defer(fg_gfx *gfx, bool (*flush)(void *context), void *context);
bool fg_flush_deferred(fg_gfx *gfx);

// Deliberate stalls: until rendering is done, and for a copy of a buffer or texture to the CPU.
bool fg_wait(fg_gfx *gfx);
bool fg_readback(fg_gfx *gfx, fg_handle resource);

// Sections. Outside a frame they nest as usual, and measure nothing.
bool fg_section_open(fg_gfx *gfx, const char *name, size_t length);
bool fg_section_close(fg_gfx *gfx);
