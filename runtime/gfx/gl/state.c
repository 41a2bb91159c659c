#include "gfx/gl/state.h"

#include <string.h>

#include "gfx/gl/device.h"
#include "gfx/gl/formats.h"

// Stores `value` in `slot`, and is true if that changed it.
#define CHANGE(slot, value) ((slot) != (value) && ((slot) = (value), true))

void fg_gl_state_forget(fg_gl_state *state) {
  memset(&state->bound, 0xFF, sizeof state->bound);
}

static void order_after(fg_gl_state *state, uint64_t work, fg_gl_use use) {
  static const GLbitfield bits[FG_USE_COUNT] = {
      [FG_USE_VERTICES] = GL_VERTEX_ATTRIB_ARRAY_BARRIER_BIT,
      [FG_USE_ARGUMENTS] = GL_COMMAND_BARRIER_BIT,
      [FG_USE_SAMPLER] = GL_TEXTURE_FETCH_BARRIER_BIT,
      [FG_USE_IMAGE] = GL_SHADER_IMAGE_ACCESS_BARRIER_BIT,
      [FG_USE_BLOCK] = GL_UNIFORM_BARRIER_BIT,
      [FG_USE_STORAGE] = GL_SHADER_STORAGE_BARRIER_BIT,
      [FG_USE_ATTACHMENT] = GL_FRAMEBUFFER_BARRIER_BIT,
      [FG_USE_BUFFER_TRANSFER] = GL_BUFFER_UPDATE_BARRIER_BIT,
      [FG_USE_TEXTURE_TRANSFER] = GL_TEXTURE_UPDATE_BARRIER_BIT,
  };
  if (work <= state->visible[use]) return;
  state->barriers |= bits[use];
  state->visible[use] = state->writes;
}

void fg_gl_state_need(fg_gl_state *state, const fg_resource *resource, fg_gl_use use) {
  order_after(state, fg_gl_object_of(resource)->written, use);
}

void fg_gl_state_barrier(fg_gl_device *device) {
  if (!device->state.barriers) return;
  device->gl.MemoryBarrier(device->state.barriers);
  device->state.barriers = 0;
}

void fg_gl_state_use_program(fg_gl_device *device, const fg_shader *shader) {
  GLuint program = fg_gl_object_of(&shader->base)->name;
  if (CHANGE(device->state.bound.program, program)) device->gl.UseProgram(program);
}

void fg_gl_state_bind_vertex_array(fg_gl_device *device, GLuint vertex_array) {
  if (CHANGE(device->state.bound.vertex_array, vertex_array))
    device->gl.BindVertexArray(vertex_array);
}

static void activate_unit(fg_gl_device *device, GLuint unit) {
  if (CHANGE(device->state.bound.active_unit, unit)) device->gl.ActiveTexture(GL_TEXTURE0 + unit);
}

static void bind_texture(fg_gl_device *device, GLuint unit, const fg_texture *texture) {
  GLuint name = fg_gl_object_of(&texture->base)->name;
  if (!CHANGE(device->state.bound.textures[unit], name)) return;
  activate_unit(device, unit);
  device->gl.BindTexture(fg_gl_texture_target(texture), name);
}

void fg_gl_state_edit_texture(fg_gl_device *device, const fg_texture *texture) {
  activate_unit(device, FG_MAX_UNITS);
  bind_texture(device, FG_MAX_UNITS, texture);
}

void fg_gl_state_sample_level(fg_gl_device *device, fg_texture *texture, int level) {
  if (texture->desc.levels == 1) return;
  if (!CHANGE(fg_gl_object_of(&texture->base)->sampled_level, level)) return;
  const GladGLContext *gl = &device->gl;
  bool all = level == FG_ALL_LEVELS;
  fg_gl_state_edit_texture(device, texture);
  gl->TexParameteri(fg_gl_texture_target(texture), GL_TEXTURE_BASE_LEVEL, all ? 0 : level);
  gl->TexParameteri(fg_gl_texture_target(texture), GL_TEXTURE_MAX_LEVEL,
                    all ? texture->desc.levels - 1 : level);
}

static void set_enabled(const GladGLContext *gl, GLenum capability, bool enabled) {
  (enabled ? gl->Enable : gl->Disable)(capability);
}

void fg_gl_state_set_scissor(fg_gl_device *device, bool scissored, fg_rect scissor) {
  const GladGLContext *gl = &device->gl;
  fg_gl_bound *bound = &device->state.bound;
  if (CHANGE(bound->scissored, (int)scissored)) set_enabled(gl, GL_SCISSOR_TEST, scissored);
  if (!scissored || memcmp(&bound->scissor, &scissor, sizeof scissor) == 0) return;
  bound->scissor = scissor;
  gl->Scissor(scissor.x, scissor.y, scissor.width, scissor.height);
}

void fg_gl_state_set_depth_writes(fg_gl_device *device, bool writes) {
  if (CHANGE(device->state.bound.depth_writes, (int)writes)) device->gl.DepthMask(writes);
}

void fg_gl_state_mask_channels(fg_gl_device *device, uint8_t masked) {
  if (CHANGE(device->state.masked_channels, masked))
    device->gl.ColorMask(!(masked & 1), !(masked & 2), !(masked & 4), !(masked & 8));
}

static void set_stencil_face(const GladGLContext *gl, GLenum side, const fg_stencil *stencil,
                             fg_stencil_face face) {
  static const GLenum ops[] = {
      [FG_STENCIL_KEEP] = GL_KEEP,
      [FG_STENCIL_ZERO] = GL_ZERO,
      [FG_STENCIL_REPLACE] = GL_REPLACE,
      [FG_STENCIL_INCREMENT] = GL_INCR,
      [FG_STENCIL_DECREMENT] = GL_DECR,
      [FG_STENCIL_INVERT] = GL_INVERT,
      [FG_STENCIL_INCREMENT_WRAP] = GL_INCR_WRAP,
      [FG_STENCIL_DECREMENT_WRAP] = GL_DECR_WRAP,
  };
  _Static_assert(GL_NEVER + FG_STENCIL_ALWAYS == GL_ALWAYS, "the tests are in OpenGL's order");
  gl->StencilFuncSeparate(side, GL_NEVER + face.test, stencil->reference, stencil->read_mask);
  gl->StencilOpSeparate(side, ops[face.fail], ops[face.depth_fail], ops[face.pass]);
}

void fg_gl_state_set_stencil(fg_gl_device *device, const fg_stencil *stencil) {
  if (memcmp(&device->state.stencil, stencil, sizeof *stencil) == 0) return;
  device->state.stencil = *stencil;
  const GladGLContext *gl = &device->gl;
  set_enabled(gl, GL_STENCIL_TEST, stencil->enabled);
  gl->StencilMask(stencil->enabled ? stencil->write_mask : UINT8_MAX);
  if (!stencil->enabled) return;
  set_stencil_face(gl, GL_FRONT, stencil, stencil->front);
  set_stencil_face(gl, GL_BACK, stencil, stencil->back);
}

static void set_blend_equation(fg_gl_device *device, fg_blend blend) {
  GLenum equation = 0;
  if (blend == FG_BLEND_MIN) equation = GL_MIN;
  if (blend == FG_BLEND_MAX) equation = GL_MAX;
  if (CHANGE(device->state.blend_equation, equation))
    device->gl.BlendEquation(equation ? equation : GL_FUNC_ADD);
}

void fg_gl_state_set_patch_size(fg_gl_device *device, uint32_t vertices) {
  if (CHANGE(device->state.bound.patch_size, (int)vertices))
    device->gl.PatchParameteri(GL_PATCH_VERTICES, (GLint)vertices);
}

void fg_gl_state_restore_defaults(fg_gl_device *device) {
  fg_gl_state_mask_channels(device, 0);
  fg_gl_state_set_stencil(device, &(fg_stencil){0});
  set_blend_equation(device, FG_BLEND_NONE);
}

void fg_gl_state_set_draw(fg_gl_device *device, const fg_draw_state *draw) {
  static const GLenum factors[][4] = {
      [FG_BLEND_ALPHA] = {GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
      [FG_BLEND_PREMULTIPLIED] = {GL_ONE, GL_ONE_MINUS_SRC_ALPHA, GL_ONE, GL_ONE_MINUS_SRC_ALPHA},
      [FG_BLEND_ADD] = {GL_ONE, GL_ONE, GL_ONE, GL_ONE},
      [FG_BLEND_MULTIPLY] = {GL_DST_COLOR, GL_ZERO, GL_DST_ALPHA, GL_ZERO},
      [FG_BLEND_MIN] = {GL_ONE, GL_ONE, GL_ONE, GL_ONE},
      [FG_BLEND_MAX] = {GL_ONE, GL_ONE, GL_ONE, GL_ONE},
  };
  static const GLenum tests[] = {
      [FG_DEPTH_LESS] = GL_LESS,
      [FG_DEPTH_LESS_EQUAL] = GL_LEQUAL,
      [FG_DEPTH_EQUAL] = GL_EQUAL,
      [FG_DEPTH_GREATER] = GL_GREATER,
      [FG_DEPTH_GREATER_EQUAL] = GL_GEQUAL,
      [FG_DEPTH_ALWAYS] = GL_ALWAYS,
  };
  const GladGLContext *gl = &device->gl;
  fg_gl_bound *bound = &device->state.bound;
  if (CHANGE(bound->blend, (int)draw->blend)) {
    const GLenum *factor = factors[draw->blend];
    set_enabled(gl, GL_BLEND, draw->blend);
    if (draw->blend) gl->BlendFuncSeparate(factor[0], factor[1], factor[2], factor[3]);
    set_blend_equation(device, draw->blend);
  }
  if (CHANGE(bound->depth, (int)draw->depth)) {
    set_enabled(gl, GL_DEPTH_TEST, draw->depth);
    if (draw->depth) gl->DepthFunc(tests[draw->depth]);
  }
  if (CHANGE(bound->cull, (int)draw->cull)) {
    set_enabled(gl, GL_CULL_FACE, draw->cull);
    if (draw->cull) gl->CullFace(draw->cull == FG_CULL_BACK ? GL_BACK : GL_FRONT);
  }
  if (draw->depth) fg_gl_state_set_depth_writes(device, !draw->depth_read_only);
  fg_gl_state_set_scissor(device, draw->scissored, draw->scissor);
  fg_gl_state_mask_channels(device, draw->masked_channels);
  fg_gl_state_set_stencil(device, &draw->stencil);
}

static void bind_sampler(fg_gl_device *device, const fg_uniform *uniform, fg_binding binding) {
  fg_texture *texture = (fg_texture *)binding.resource;
  fg_gl_state_sample_level(device, texture, binding.level);
  bool compares = uniform->type->shadow;
  if (CHANGE(fg_gl_object_of(binding.resource)->compares, compares)) {
    fg_gl_state_edit_texture(device, texture);
    device->gl.TexParameteri(fg_gl_texture_target(texture), GL_TEXTURE_COMPARE_MODE,
                             compares ? GL_COMPARE_REF_TO_TEXTURE : GL_NONE);
  }
  bind_texture(device, (GLuint)uniform->location, texture);
}

static void bind_image(fg_gl_device *device, GLuint unit, fg_binding binding) {
  fg_texture *texture = (fg_texture *)binding.resource;
  fg_gl_bound *bound = &device->state.bound;
  GLuint name = fg_gl_object_of(binding.resource)->name;
  int level = binding.level == FG_ALL_LEVELS ? 0 : binding.level;
  // A level outside the sampled range is not writable.
  fg_gl_state_sample_level(device, texture, FG_ALL_LEVELS);
  if (bound->images[unit] == name && bound->image_levels[unit] == level) return;
  bound->images[unit] = name;
  bound->image_levels[unit] = level;
  device->gl.BindImageTexture(unit, name, level, texture->desc.kind != FG_TEXTURE_2D, 0,
                              GL_READ_WRITE, fg_gl_formats[texture->desc.format].internal_format);
}

// Returns how the shader reads the resource.
static fg_gl_use bind_one(fg_gl_device *device, const fg_uniform *uniform, fg_binding binding) {
  const GladGLContext *gl = &device->gl;
  fg_gl_bound *bound = &device->state.bound;
  GLuint unit = (GLuint)uniform->location;
  GLuint name = fg_gl_object_of(binding.resource)->name;
  switch (uniform->info.kind) {
  case FG_UNIFORM_SAMPLER:
    bind_sampler(device, uniform, binding);
    return FG_USE_SAMPLER;
  case FG_UNIFORM_IMAGE:
    bind_image(device, unit, binding);
    return FG_USE_IMAGE;
  case FG_UNIFORM_BLOCK:
    if (CHANGE(bound->blocks[unit], name)) gl->BindBufferBase(GL_UNIFORM_BUFFER, unit, name);
    return FG_USE_BLOCK;
  default:
    if (CHANGE(bound->storage[unit], name))
      gl->BindBufferBase(GL_SHADER_STORAGE_BUFFER, unit, name);
    return FG_USE_STORAGE;
  }
}

void fg_gl_state_bind(fg_gl_device *device, const fg_shader *shader, const fg_binding *bindings) {
  fg_gl_state *state = &device->state;
  const fg_uniform *uniforms = shader->uniforms.items;
  fg_gl_state_use_program(device, shader);
  for (size_t i = 0; i < shader->binding_count; i++) {
    fg_gl_use use = bind_one(device, &uniforms[i], bindings[i]);
    const fg_gl_object *object = fg_gl_object_of(bindings[i].resource);
    // A write must not overtake earlier reads either.
    order_after(state, uniforms[i].writes ? object->used : object->written, use);
  }
  fg_gl_state_barrier(device);

  state->writes++;
  for (size_t i = 0; i < shader->binding_count; i++) {
    fg_gl_object *object = fg_gl_object_of(bindings[i].resource);
    object->used = state->writes;
    if (uniforms[i].writes) object->written = state->writes;
  }
}
