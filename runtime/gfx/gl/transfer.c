#include "gfx/gl/transfer.h"

#include <stdlib.h>

#include "gfx/gl/formats.h"

// OpenGL takes a cube face by face.
static GLenum layer_target(const fg_texture *texture, int layer) {
  if (texture->desc.kind != FG_TEXTURE_CUBE) return fg_gl_texture_target(texture);
  return GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)layer;
}

static size_t layer_size(const fg_texture *texture, fg_region region) {
  region.layers = 1;
  return fg_region_size(texture, region);
}

// For drivers too old to clear a resource themselves.
static void *zeros(fg_gl_device *device, size_t size) {
  void *block = calloc(1, size);
  if (!block) fg_fail_memory(device->replay->error);
  return block;
}

static void create_buffer(fg_gl_device *device, fg_resource *buffer, const void *data) {
  const GladGLContext *gl = &device->gl, *raw = &device->raw;
  GLsizeiptr size = (GLsizeiptr)buffer->bytes;
  gl->GenBuffers(1, &fg_gl_object_of(buffer)->name);
  gl->BindBuffer(GL_COPY_WRITE_BUFFER, fg_gl_object_of(buffer)->name);
  if (data) {
    gl->BufferData(GL_COPY_WRITE_BUFFER, size, data, GL_DYNAMIC_DRAW);
    return;
  }
  // The script uploads nothing, so the zeros count as no upload.
  raw->BufferData(GL_COPY_WRITE_BUFFER, size, NULL, GL_DYNAMIC_DRAW);
  if (raw->VERSION_4_3) {
    raw->ClearBufferData(GL_COPY_WRITE_BUFFER, GL_R8, GL_RED, GL_UNSIGNED_BYTE, NULL);
    return;
  }
  void *block = zeros(device, buffer->bytes);
  if (block) raw->BufferSubData(GL_COPY_WRITE_BUFFER, 0, size, block);
  free(block);
}

static void upload_blocks(const GladGLContext *gl, const fg_texture *texture, fg_region region,
                          const char *data) {
  GLenum format = fg_gl_formats[texture->desc.format].internal_format;
  fg_rect rect = region.rect;
  if (texture->desc.kind == FG_TEXTURE_ARRAY) {
    gl->CompressedTexSubImage3D(GL_TEXTURE_2D_ARRAY, region.level, rect.x, rect.y, region.layer,
                                rect.width, rect.height, region.layers, format,
                                (GLsizei)fg_region_size(texture, region), data);
    return;
  }
  size_t size = layer_size(texture, region);
  for (int i = 0; i < region.layers; i++, data += size)
    gl->CompressedTexSubImage2D(layer_target(texture, region.layer + i), region.level, rect.x,
                                rect.y, rect.width, rect.height, format, (GLsizei)size, data);
}

static void upload(const GladGLContext *gl, const fg_texture *texture, fg_region region,
                   const char *data) {
  if (fg_formats[texture->desc.format].compressed) {
    upload_blocks(gl, texture, region, data);
    return;
  }
  const fg_gl_format *format = &fg_gl_formats[texture->desc.format];
  fg_rect rect = region.rect;
  if (texture->desc.kind == FG_TEXTURE_ARRAY || texture->desc.kind == FG_TEXTURE_3D) {
    gl->TexSubImage3D(fg_gl_texture_target(texture), region.level, rect.x, rect.y, region.layer,
                      rect.width, rect.height, region.layers, format->layout, format->type, data);
    return;
  }
  for (int i = 0; i < region.layers; i++, data += layer_size(texture, region))
    gl->TexSubImage2D(layer_target(texture, region.layer + i), region.level, rect.x, rect.y,
                      rect.width, rect.height, format->layout, format->type, data);
}

static void allocate(const GladGLContext *gl, const fg_texture *texture) {
  const fg_texture_desc *desc = &texture->desc;
  const fg_gl_format *format = &fg_gl_formats[desc->format];
  bool flat = desc->kind == FG_TEXTURE_2D || desc->kind == FG_TEXTURE_CUBE;
  if (gl->VERSION_4_2) {
    if (flat)
      gl->TexStorage2D(fg_gl_texture_target(texture), desc->levels, format->internal_format,
                       desc->width, desc->height);
    else
      gl->TexStorage3D(fg_gl_texture_target(texture), desc->levels, format->internal_format,
                       desc->width, desc->height, desc->layers);
    return;
  }
  for (int level = 0; level < desc->levels; level++) {
    fg_region extent = fg_texture_level(texture, level);
    if (!flat)
      gl->TexImage3D(fg_gl_texture_target(texture), level, (GLint)format->internal_format,
                     extent.rect.width, extent.rect.height, extent.layers, 0, format->layout,
                     format->type, NULL);
    for (int layer = 0; flat && layer < extent.layers; layer++)
      gl->TexImage2D(layer_target(texture, layer), level, (GLint)format->internal_format,
                     extent.rect.width, extent.rect.height, 0, format->layout, format->type, NULL);
  }
}

static void set_sampling(const GladGLContext *gl, const fg_texture *texture) {
  static const GLint wraps[] = {GL_CLAMP_TO_EDGE, GL_REPEAT, GL_MIRRORED_REPEAT};
  const fg_texture_desc *desc = &texture->desc;
  bool linear = desc->filter == FG_FILTER_LINEAR;
  GLint magnify = linear ? GL_LINEAR : GL_NEAREST;
  GLint mipmapped = linear ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST_MIPMAP_NEAREST;
  gl->TexParameteri(fg_gl_texture_target(texture), GL_TEXTURE_MAG_FILTER, magnify);
  gl->TexParameteri(fg_gl_texture_target(texture), GL_TEXTURE_MIN_FILTER,
                    desc->levels > 1 ? mipmapped : magnify);
  gl->TexParameteri(fg_gl_texture_target(texture), GL_TEXTURE_MAX_LEVEL, desc->levels - 1);
  gl->TexParameteri(fg_gl_texture_target(texture), GL_TEXTURE_WRAP_S, wraps[desc->wrap]);
  gl->TexParameteri(fg_gl_texture_target(texture), GL_TEXTURE_WRAP_T, wraps[desc->wrap]);
  gl->TexParameteri(fg_gl_texture_target(texture), GL_TEXTURE_WRAP_R, wraps[desc->wrap]);
}

static void fill_with_zeros(fg_gl_device *device, const fg_texture *texture, int level) {
  const GladGLContext *raw = &device->raw;
  const fg_gl_format *format = &fg_gl_formats[texture->desc.format];
  if (raw->VERSION_4_4 && !fg_formats[texture->desc.format].compressed) {
    raw->ClearTexImage(fg_gl_object_of(&texture->base)->name, level, format->layout, format->type,
                       NULL);
    return;
  }
  fg_region region = fg_texture_level(texture, level);
  void *block = zeros(device, fg_region_size(texture, region));
  if (block) upload(raw, texture, region, block);
  free(block);
}

static void create_texture(fg_gl_device *device, fg_texture *texture, const char *data) {
  const GladGLContext *gl = &device->gl;
  gl->GenTextures(1, &fg_gl_object_of(&texture->base)->name);
  fg_gl_object_of(&texture->base)->sampled_level = FG_ALL_LEVELS;
  fg_gl_state_edit_texture(device, texture);
  allocate(gl, texture);
  set_sampling(gl, texture);
  for (int level = 0; level < texture->desc.levels; level++) {
    if (data && (level == 0 || fg_formats[texture->desc.format].compressed)) {
      fg_region region = fg_texture_level(texture, level);
      upload(gl, texture, region, data);
      data += fg_region_size(texture, region);
    } else {
      fill_with_zeros(device, texture, level);
    }
  }
}

void fg_gl_transfer_create(fg_gl_device *device, const fg_data_command *command) {
  const void *data = command->size ? fg_command_data(command) : NULL;
  if (command->resource->kind == FG_BUFFER)
    create_buffer(device, command->resource, data);
  else
    create_texture(device, (fg_texture *)command->resource, data);
}

// Binds it for a transfer, after any shader that writes to it.
static void prepare(fg_gl_device *device, fg_resource *resource) {
  bool buffer = resource->kind == FG_BUFFER;
  fg_gl_state_need(&device->state, resource,
                   buffer ? FG_USE_BUFFER_TRANSFER : FG_USE_TEXTURE_TRANSFER);
  fg_gl_state_barrier(device);
  if (buffer)
    device->gl.BindBuffer(GL_COPY_WRITE_BUFFER, fg_gl_object_of(resource)->name);
  else
    fg_gl_state_edit_texture(device, (fg_texture *)resource);
}

void fg_gl_transfer_update(fg_gl_device *device, const fg_data_command *command) {
  const GladGLContext *gl = &device->gl;
  prepare(device, command->resource);
  if (command->resource->kind == FG_BUFFER)
    gl->BufferSubData(GL_COPY_WRITE_BUFFER, (GLintptr)command->offset, (GLsizeiptr)command->size,
                      fg_command_data(command));
  else
    upload(gl, (fg_texture *)command->resource, command->region, fg_command_data(command));
}

void fg_gl_transfer_mipmaps(fg_gl_device *device, fg_texture *texture) {
  fg_gl_state_need(&device->state, &texture->base, FG_USE_SAMPLER);
  prepare(device, &texture->base);
  fg_gl_state_sample_level(device, texture, FG_ALL_LEVELS);
  device->gl.GenerateMipmap(fg_gl_texture_target(texture));
}

void fg_gl_transfer_read(fg_gl_device *device, fg_resource *resource, int level, void *data) {
  const GladGLContext *gl = &device->gl;
  prepare(device, resource);
  if (resource->kind == FG_BUFFER) {
    gl->GetBufferSubData(GL_COPY_WRITE_BUFFER, 0, (GLsizeiptr)resource->bytes, data);
    return;
  }
  const fg_texture *texture = (fg_texture *)resource;
  const fg_format_info *info = &fg_formats[texture->desc.format];
  const fg_gl_format *format = &fg_gl_formats[info->stencil ? FG_DEPTH24 : texture->desc.format];
  size_t size = layer_size(texture, fg_texture_level(texture, level));
  int parts = texture->desc.kind == FG_TEXTURE_CUBE ? 6 : 1;
  for (int part = 0; part < parts; part++) {
    char *to = (char *)data + (size_t)part * size;
    if (info->compressed)
      gl->GetCompressedTexImage(layer_target(texture, part), level, to);
    else
      gl->GetTexImage(layer_target(texture, part), level, format->layout, format->type, to);
  }
}

void fg_gl_read(fg_device *base, fg_resource *resource, int level, void *data) {
  fg_gl_device *device = (fg_gl_device *)base;
  fg_gl_state_forget(&device->state);
  fg_gl_transfer_read(device, resource, level, data);
}
