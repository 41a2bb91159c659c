#include "gfx/gl/framebuffer.h"

#include "gfx/gl/formats.h"

static GLenum point_of(const fg_target *target, int index) {
  if (index < target->color_count) return GL_COLOR_ATTACHMENT0 + (GLenum)index;
  return fg_target_has_stencil(target) ? GL_DEPTH_STENCIL_ATTACHMENT : GL_DEPTH_ATTACHMENT;
}

static void attach_texture(fg_gl_device *device, fg_target *target, int index) {
  const GladGLContext *gl = &device->gl;
  fg_texture *texture = target->textures[index];
  fg_attachment attachment = target->attachments[index];
  GLuint name = fg_gl_object_of(&texture->base)->name;
  GLenum point = point_of(target, index);
  if (texture->desc.kind == FG_TEXTURE_2D)
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, point, GL_TEXTURE_2D, name, attachment.level);
  else if (texture->desc.kind == FG_TEXTURE_CUBE)
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, point,
                             GL_TEXTURE_CUBE_MAP_POSITIVE_X + (GLenum)attachment.layer, name,
                             attachment.level);
  else
    gl->FramebufferTextureLayer(GL_FRAMEBUFFER, point, name, attachment.level, attachment.layer);
}

static void attach_renderbuffer(fg_gl_device *device, fg_target *target, int index) {
  const GladGLContext *gl = &device->gl;
  GLuint *renderbuffer = &fg_gl_object_of(&target->base)->renderbuffers[index];
  gl->GenRenderbuffers(1, renderbuffer);
  gl->BindRenderbuffer(GL_RENDERBUFFER, *renderbuffer);
  gl->RenderbufferStorageMultisample(
      GL_RENDERBUFFER, target->samples,
      fg_gl_formats[target->textures[index]->desc.format].internal_format, target->width,
      target->height);
  gl->FramebufferRenderbuffer(GL_FRAMEBUFFER, point_of(target, index), GL_RENDERBUFFER,
                              *renderbuffer);
}

static GLuint build(fg_gl_device *device, fg_target *target,
                    void (*attach)(fg_gl_device *, fg_target *, int)) {
  const GladGLContext *gl = &device->gl;
  GLuint framebuffer;
  gl->GenFramebuffers(1, &framebuffer);
  gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
  GLenum points[FG_MAX_ATTACHMENTS];
  for (int i = 0; i < target->attachment_count; i++) {
    attach(device, target, i);
    points[i] = point_of(target, i);
  }
  if (target->color_count) {
    gl->DrawBuffers(target->color_count, points);
  } else {
    gl->DrawBuffer(GL_NONE);
    gl->ReadBuffer(GL_NONE);
  }
  GLenum status = gl->CheckFramebufferStatus(GL_FRAMEBUFFER);
  if (status != GL_FRAMEBUFFER_COMPLETE)
    fg_fail(device->replay->error, FG_INVALID,
            "this device cannot draw to the target (%s): framebuffer status 0x%04X",
            target->base.label, status);
  return framebuffer;
}

void fg_gl_framebuffer_create(fg_gl_device *device, fg_target *target) {
  fg_gl_object *object = fg_gl_object_of(&target->base);
  object->name = build(device, target, attach_texture);
  if (target->samples == 1) return;
  object->resolve_framebuffer = object->name;
  object->name = build(device, target, attach_renderbuffer);
  // Its samples start as zeros, as a texture does, and not as whatever the memory last held.
  device->state.target = target;
  fg_gl_framebuffer_clear(device, &(fg_pass_desc){.viewport = {0, 0, target->width, target->height},
                                                  .clear_color = true,
                                                  .clear_depth = true,
                                                  .clear_stencil = true});
}

void fg_gl_framebuffer_resolve(fg_gl_device *device, const fg_target *target) {
  const GladGLContext *gl = &device->gl;
  fg_gl_state_set_scissor(device, false, (fg_rect){0});
  GLbitfield depth_bits = GL_DEPTH_BUFFER_BIT;
  if (fg_target_has_stencil(target)) depth_bits |= GL_STENCIL_BUFFER_BIT;
  gl->BindFramebuffer(GL_READ_FRAMEBUFFER, fg_gl_object_of(&target->base)->name);
  gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, fg_gl_object_of(&target->base)->resolve_framebuffer);
  for (int i = 0; i < target->attachment_count; i++) {
    bool color = i < target->color_count;
    if (color) {
      gl->ReadBuffer(point_of(target, i));
      gl->DrawBuffer(point_of(target, i));
    }
    gl->BlitFramebuffer(0, 0, target->width, target->height, 0, 0, target->width, target->height,
                        color ? GL_COLOR_BUFFER_BIT : depth_bits, GL_NEAREST);
  }
}

void fg_gl_framebuffer_bind(fg_gl_device *device, const fg_target_command *command) {
  const GladGLContext *gl = &device->gl;
  const fg_target *target = command->target;
  fg_rect viewport = command->viewport;
  // Before OpenGL 4.2, a level outside the sampled range cannot be drawn to.
  for (int i = 0; i < target->attachment_count; i++)
    fg_gl_state_sample_level(device, target->textures[i], FG_ALL_LEVELS);
  gl->BindFramebuffer(GL_FRAMEBUFFER, fg_gl_object_of(&target->base)->name);
  gl->Viewport(viewport.x, viewport.y, viewport.width, viewport.height);
  device->state.target = target;
}

void fg_gl_framebuffer_need(fg_gl_device *device) {
  const fg_target *target = device->state.target;
  for (int i = 0; i < target->attachment_count; i++)
    fg_gl_state_need(&device->state, &target->textures[i]->base, FG_USE_ATTACHMENT);
}

static void clear_color(const GladGLContext *gl, int index, fg_scalar kind, const float color[4]) {
  if (kind == FG_F32) {
    gl->ClearBufferfv(GL_COLOR, index, color);
    return;
  }
  GLint whole[4];
  for (int i = 0; i < 4; i++)
    whole[i] = (GLint)fg_clear_integer(kind, color[i]);
  if (kind == FG_I32)
    gl->ClearBufferiv(GL_COLOR, index, whole);
  else
    gl->ClearBufferuiv(GL_COLOR, index, (const GLuint *)whole);
}

void fg_gl_framebuffer_clear(fg_gl_device *device, const fg_pass_desc *pass) {
  const GladGLContext *gl = &device->gl;
  const fg_target *target = device->state.target;
  fg_rect area = pass->viewport;
  fg_gl_framebuffer_need(device);
  fg_gl_state_barrier(device);
  bool partial = area.x || area.y || area.width != target->width || area.height != target->height;
  // Drivers have a fast path for a clear without a scissor.
  fg_gl_state_set_scissor(device, partial, area);
  if (pass->clear_color) fg_gl_state_mask_channels(device, 0);
  for (int i = 0; pass->clear_color && i < target->color_count; i++)
    clear_color(gl, i, fg_formats[target->textures[i]->desc.format].sampled, pass->color);
  bool depth = pass->clear_depth && target->attachment_count > target->color_count;
  bool stencil = pass->clear_stencil && fg_target_has_stencil(target);
  if (depth) fg_gl_state_set_depth_writes(device, true);
  if (stencil) fg_gl_state_set_stencil(device, &(fg_stencil){0});
  if (depth && stencil)
    gl->ClearBufferfi(GL_DEPTH_STENCIL, 0, pass->depth, pass->stencil);
  else if (depth)
    gl->ClearBufferfv(GL_DEPTH, 0, &pass->depth);
  else if (stencil)
    gl->ClearBufferiv(GL_STENCIL, 0, &(GLint){pass->stencil});
}

// Every replay starts from unknown bindings, so those need no restoring.
void fg_gl_present(fg_device *base, const fg_target *from, const fg_target *to, fg_rect area) {
  const GladGLContext *gl = &((fg_gl_device *)base)->raw;
  bool same_size = area.width == from->width && area.height == from->height;
  gl->BindFramebuffer(GL_READ_FRAMEBUFFER, fg_gl_object_of(&from->base)->name);
  gl->BindFramebuffer(GL_DRAW_FRAMEBUFFER, to ? fg_gl_object_of(&to->base)->name : 0);
  gl->Viewport(area.x, area.y, area.width, area.height); // some drivers notice a resize only here
  gl->Disable(GL_SCISSOR_TEST);
  gl->Disable(GL_FRAMEBUFFER_SRGB); // a window may be sRGB, and the picture is encoded already
  gl->BlitFramebuffer(0, 0, from->width, from->height, area.x, area.y, area.x + area.width,
                      area.y + area.height, GL_COLOR_BUFFER_BIT,
                      same_size ? GL_NEAREST : GL_LINEAR);
  gl->Enable(GL_FRAMEBUFFER_SRGB);
}
