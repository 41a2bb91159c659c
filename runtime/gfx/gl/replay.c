// Turns each command into OpenGL calls.
#include "gfx/gl/formats.h"
#include "gfx/gl/framebuffer.h"
#include "gfx/gl/statistics.h"
#include "gfx/gl/transfer.h"
#include "gfx/gl/translated.h"

static void set_matrix(const GladGLContext *gl, const fg_uniform_command *command) {
  // By columns, then rows, each from 2.
  const PFNGLUNIFORMMATRIX4FVPROC setters[3][3] = {
      {gl->UniformMatrix2fv, gl->UniformMatrix2x3fv, gl->UniformMatrix2x4fv},
      {gl->UniformMatrix3x2fv, gl->UniformMatrix3fv, gl->UniformMatrix3x4fv},
      {gl->UniformMatrix4x2fv, gl->UniformMatrix4x3fv, gl->UniformMatrix4fv},
  };
  const fg_uniform *uniform = command->uniform;
  int columns = uniform->type->columns;
  int rows = uniform->type->components / columns;
  const void *values = command->values;
  if (uniform->transposed)
    setters[rows - 2][columns - 2](uniform->location, command->elements, GL_TRUE, values);
  else
    setters[columns - 2][rows - 2](uniform->location, command->elements, GL_FALSE, values);
}

void fg_gl_set_uniform(fg_gl_device *device, const fg_uniform_command *command) {
  const GladGLContext *gl = &device->gl;
  const fg_glsl_type *type = command->uniform->type;
  GLint location = command->uniform->location;
  const void *values = command->values;
  fg_gl_state_use_program(device, command->shader);
  if (type->columns > 1) {
    set_matrix(gl, command);
  } else if (type->scalar == FG_F32) {
    const PFNGLUNIFORM1FVPROC setters[] = {gl->Uniform1fv, gl->Uniform2fv, gl->Uniform3fv,
                                           gl->Uniform4fv};
    setters[type->components - 1](location, command->elements, values);
  } else if (type->scalar == FG_I32) {
    const PFNGLUNIFORM1IVPROC setters[] = {gl->Uniform1iv, gl->Uniform2iv, gl->Uniform3iv,
                                           gl->Uniform4iv};
    setters[type->components - 1](location, command->elements, values);
  } else {
    const PFNGLUNIFORM1UIVPROC setters[] = {gl->Uniform1uiv, gl->Uniform2uiv, gl->Uniform3uiv,
                                            gl->Uniform4uiv};
    setters[type->components - 1](location, command->elements, values);
  }
}

// OpenGL takes offsets into buffers as pointers.
static const void *offset_pointer(size_t offset) {
  return (const void *)offset; // NOLINT(performance-no-int-to-ptr)
}

static void point_input_at(const GladGLContext *gl, const fg_input *input,
                           const fg_attribute *attribute) {
  const fg_attribute_desc *desc = &attribute->desc;
  GLenum type = fg_gl_scalar_types[desc->type];
  int columns = desc->components == 16 ? 4 : 1;
  int rows = desc->components / columns;
  gl->BindBuffer(GL_ARRAY_BUFFER, fg_gl_object_of(attribute->buffer)->name);
  for (int column = 0; column < columns; column++) {
    GLuint location = (GLuint)input->location + (GLuint)column;
    const void *start =
        offset_pointer(desc->offset + (size_t)column * 4 * fg_scalars[desc->type].bytes);
    gl->EnableVertexAttribArray(location);
    gl->VertexAttribDivisor(location, desc->per_instance);
    if (input->type->scalar == FG_F32)
      gl->VertexAttribPointer(location, rows, type, desc->normalized, (GLsizei)desc->stride, start);
    else
      gl->VertexAttribIPointer(location, rows, type, (GLsizei)desc->stride, start);
  }
}

static void bind_mesh(fg_gl_device *device, const fg_draw_command *command) {
  const GladGLContext *gl = &device->gl;
  const fg_mesh *mesh = command->mesh;
  fg_layout *layout = &mesh->layouts.items[command->layout];
  for (int i = 0; i < mesh->attribute_count; i++)
    fg_gl_state_need(&device->state, mesh->attributes[i].buffer, FG_USE_VERTICES);

  if (layout->backend_object) {
    fg_gl_state_bind_vertex_array(device, (GLuint)layout->backend_object);
    return;
  }
  GLuint vertex_array;
  gl->GenVertexArrays(1, &vertex_array);
  layout->backend_object = vertex_array;
  fg_gl_state_bind_vertex_array(device, vertex_array);
  for (int i = 0; i < command->shader->input_count; i++)
    point_input_at(gl, &command->shader->inputs[i],
                   &mesh->attributes[layout->attribute_of_input[i]]);
  if (mesh->indices) gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, fg_gl_object_of(mesh->indices)->name);
}

// It goes before fg_gl_state_bind, which issues the barrier.
static void bind_arguments(fg_gl_device *device, GLenum point, const fg_resource *buffer) {
  fg_gl_state_need(&device->state, buffer, FG_USE_ARGUMENTS);
  device->gl.BindBuffer(point, fg_gl_object_of(buffer)->name);
}

static void mark_used(fg_gl_device *device, const fg_resource *buffer) {
  fg_gl_object_of(buffer)->used = device->state.writes;
}

static void draw_indirect(fg_gl_device *device, GLenum mode, bool indexed,
                          const fg_indirect *indirect) {
  const GladGLContext *gl = &device->gl;
  const void *start = offset_pointer(indirect->offset);
  GLsizei count = (GLsizei)indirect->count, stride = (GLsizei)indirect->stride;
  mark_used(device, indirect->buffer);
  if (!indirect->count_buffer) {
    if (indexed)
      gl->MultiDrawElementsIndirect(mode, GL_UNSIGNED_INT, start, count, stride);
    else
      gl->MultiDrawArraysIndirect(mode, start, count, stride);
    return;
  }
  mark_used(device, indirect->count_buffer);
  GLintptr counted_at = indirect->count_offset;
  if (indexed && gl->VERSION_4_6)
    gl->MultiDrawElementsIndirectCount(mode, GL_UNSIGNED_INT, start, counted_at, count, stride);
  else if (indexed)
    gl->MultiDrawElementsIndirectCountARB(mode, GL_UNSIGNED_INT, start, counted_at, count, stride);
  else if (gl->VERSION_4_6)
    gl->MultiDrawArraysIndirectCount(mode, start, counted_at, count, stride);
  else
    gl->MultiDrawArraysIndirectCountARB(mode, start, counted_at, count, stride);
}

static void draw(fg_gl_device *device, const fg_draw_command *command) {
  static const GLenum modes[] = {GL_TRIANGLES,  GL_TRIANGLE_STRIP, GL_LINES,
                                 GL_LINE_STRIP, GL_POINTS,         GL_PATCHES};
  const GladGLContext *gl = &device->gl;
  if (command->mesh)
    bind_mesh(device, command);
  else
    fg_gl_state_bind_vertex_array(device, device->empty_vertex_array);
  const fg_indirect *indirect = &command->indirect;
  if (indirect->buffer) bind_arguments(device, GL_DRAW_INDIRECT_BUFFER, indirect->buffer);
  if (indirect->count_buffer) bind_arguments(device, GL_PARAMETER_BUFFER, indirect->count_buffer);
  if (command->patch_size) fg_gl_state_set_patch_size(device, command->patch_size);
  fg_gl_framebuffer_need(device);
  fg_gl_state_bind(device, command->shader, command->bindings);
  fg_gl_state_set_draw(device, &command->state);
  for (int i = 0; command->mesh && i < command->mesh->attribute_count; i++)
    mark_used(device, command->mesh->attributes[i].buffer);

  GLenum mode = modes[command->primitive];
  GLsizei count = (GLsizei)command->count, instances = (GLsizei)command->instances;
  const void *indices = offset_pointer(command->first * sizeof(uint32_t));
  bool indexed = command->mesh && command->mesh->indices;
  if (indirect->buffer)
    draw_indirect(device, mode, indexed, indirect);
  else if (indexed && instances > 1)
    gl->DrawElementsInstanced(mode, count, GL_UNSIGNED_INT, indices, instances);
  else if (indexed)
    gl->DrawElements(mode, count, GL_UNSIGNED_INT, indices);
  else if (instances > 1)
    gl->DrawArraysInstanced(mode, (GLint)command->first, count, instances);
  else
    gl->DrawArrays(mode, (GLint)command->first, count);
}

static void dispatch(fg_gl_device *device, const fg_dispatch_command *command) {
  const fg_indirect *indirect = &command->indirect;
  if (indirect->buffer) bind_arguments(device, GL_DISPATCH_INDIRECT_BUFFER, indirect->buffer);
  fg_gl_state_bind(device, command->shader, command->bindings);
  if (indirect->buffer) {
    mark_used(device, indirect->buffer);
    device->gl.DispatchComputeIndirect(indirect->offset);
  } else {
    device->gl.DispatchCompute(command->groups[0], command->groups[1], command->groups[2]);
  }
}

static void create(fg_gl_device *device, const fg_data_command *command) {
  if (command->resource->kind == FG_TARGET)
    fg_gl_framebuffer_create(device, (fg_target *)command->resource);
  else
    fg_gl_transfer_create(device, command);
}

void fg_gl_destroy_resource(fg_device *base, fg_resource *resource) {
  fg_gl_device *device = (fg_gl_device *)base;
  const GladGLContext *gl = &device->gl;
  const fg_gl_object *object = fg_gl_object_of(resource);
  if (resource->kind == FG_BUFFER) {
    gl->DeleteBuffers(1, &object->name);
  } else if (resource->kind == FG_TEXTURE) {
    gl->DeleteTextures(1, &object->name);
  } else if (resource->kind == FG_MESH) {
    const fg_mesh *mesh = (const fg_mesh *)resource;
    for (size_t i = 0; i < mesh->layouts.count; i++)
      gl->DeleteVertexArrays(1, &(GLuint){(GLuint)mesh->layouts.items[i].backend_object});
  } else if (resource->kind == FG_TARGET) {
    gl->DeleteFramebuffers(1, &object->name);
    gl->DeleteFramebuffers(1, &object->resolve_framebuffer);
    gl->DeleteRenderbuffers(((const fg_target *)resource)->attachment_count, object->renderbuffers);
  } else {
    device->raw.UseProgram(0); // a program in use outlives its deletion
    gl->DeleteProgram(object->name);
  }
}

static inline void execute(void *self, const fg_command *head) {
  fg_gl_device *device = self;
  const void *command = head;
  switch (head->kind) {
  case FG_COMMAND_DRAW:
    draw(device, command);
    break;
  case FG_COMMAND_UNIFORM:
    fg_gl_set_uniform(device, command);
    break;
  case FG_COMMAND_DISPATCH:
    dispatch(device, command);
    break;
  case FG_COMMAND_TARGET:
    fg_gl_framebuffer_bind(device, command);
    break;
  case FG_COMMAND_CLEAR:
    fg_gl_framebuffer_clear(device, &((const fg_clear_command *)command)->pass);
    break;
  case FG_COMMAND_RESOLVE:
    fg_gl_framebuffer_resolve(device, (fg_target *)fg_command_resource(head));
    break;
  case FG_COMMAND_CREATE:
    create(device, command);
    break;
  case FG_COMMAND_UPDATE:
    fg_gl_transfer_update(device, command);
    break;
  case FG_COMMAND_MIPMAPS:
    fg_gl_transfer_mipmaps(device, (fg_texture *)fg_command_resource(head));
    break;
  case FG_COMMAND_READBACK:
    fg_gl_transfer_read(device, fg_command_resource(head), 0, device->replay->readback);
    break;
  case FG_COMMAND_RELEASE:
    fg_gl_destroy_resource(&device->base, fg_command_resource(head));
    fg_gl_state_forget(&device->state);
    break;
  case FG_COMMAND_WAIT:
    fg_gl_wait_idle(device, &device->gl);
    break;
  case FG_COMMAND_ENTER:
  case FG_COMMAND_LEAVE:
    break;
  }
}

bool fg_gl_replay(fg_device *base, const fg_replay *replay) {
  fg_gl_device *device = (fg_gl_device *)base;
  fg_replay own = *replay;
  fg_gl_statistics statistics;
  if (replay->count_shader_runs) {
    fg_gl_statistics_begin(&statistics, device, replay->listener);
    own.listener = &statistics.listener;
  }
  // Another scene, or the timer check, may have had the context since the last replay.
  fg_gl_state_forget(&device->state);
  device->replay = replay;
  bool after_work = fg_replay_each(&own, execute, device);
  fg_gl_state_restore_defaults(device);
  device->replay = NULL;
  if (replay->count_shader_runs) fg_gl_statistics_end(&statistics);
  return after_work;
}
