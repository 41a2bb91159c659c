#include "inject/overdraw.h"

#include <stdio.h>
#include <stdlib.h>

#include "inject/picture.h"
#include "inject/readback_state.h"
#include "inject/reporting.h"
#include "inject/storage.h"

static const GLenum BLENDING[] = {GL_BLEND_SRC_RGB,      GL_BLEND_DST_RGB,
                                  GL_BLEND_SRC_ALPHA,    GL_BLEND_DST_ALPHA,
                                  GL_BLEND_EQUATION_RGB, GL_BLEND_EQUATION_ALPHA};

void fg_overdraw_send_problem(const char *problem) {
  fg_picture_send_problem("overdraw", problem);
}

static GLint attachment_value(GLenum attachment, GLenum name) {
  PFNGLGETFRAMEBUFFERATTACHMENTPARAMETERIVPROC get =
      FG_GL(GETFRAMEBUFFERATTACHMENTPARAMETERIV, "glGetFramebufferAttachmentParameteriv");
  GLint value = 0;
  get(GL_DRAW_FRAMEBUFFER, attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE, &value);
  if (value != GL_NONE) get(GL_DRAW_FRAMEBUFFER, attachment, name, &value);
  return value;
}

// A blit needs the same format on both sides. 0 if the program's target has neither buffer.
static GLenum depth_format_of(bool is_window, GLbitfield *buffers) {
  GLenum depth = is_window ? GL_DEPTH : GL_DEPTH_ATTACHMENT;
  GLint bits = attachment_value(depth, GL_FRAMEBUFFER_ATTACHMENT_DEPTH_SIZE);
  bool has_stencil = attachment_value(is_window ? GL_STENCIL : GL_STENCIL_ATTACHMENT,
                                      GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE);
  *buffers = (bits ? GL_DEPTH_BUFFER_BIT : 0) | (has_stencil ? GL_STENCIL_BUFFER_BIT : 0);
  if (!bits) return has_stencil ? GL_STENCIL_INDEX8 : 0;
  bool is_packed = has_stencil || attachment_value(depth, GL_FRAMEBUFFER_ATTACHMENT_STENCIL_SIZE);
  if (attachment_value(depth, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE) == GL_FLOAT)
    return is_packed ? GL_DEPTH32F_STENCIL8 : GL_DEPTH_COMPONENT32F;
  if (is_packed) return GL_DEPTH24_STENCIL8;
  if (bits == 16) return GL_DEPTH_COMPONENT16;
  return bits == 24 ? GL_DEPTH_COMPONENT24 : GL_DEPTH_COMPONENT32;
}

static void give_storage(const fg_overdraw *self, GLuint *renderbuffer, GLenum format) {
  if (!*renderbuffer) FG_GL_NEW_NAME("Renderbuffers", renderbuffer);
  FG_GL(BINDRENDERBUFFER, "glBindRenderbuffer")(GL_RENDERBUFFER, *renderbuffer);
  FG_GL(RENDERBUFFERSTORAGE, "glRenderbufferStorage")
  (GL_RENDERBUFFER, format, self->width, self->height);
}

static void attach(GLenum point, GLuint renderbuffer) {
  FG_GL(FRAMEBUFFERRENDERBUFFER, "glFramebufferRenderbuffer")
  (GL_DRAW_FRAMEBUFFER, point, GL_RENDERBUFFER, renderbuffer);
}

// With our framebuffer bound, and the colour mask open. Returns a problem, or NULL.
static const char *prepare_target(const fg_gl *gl, fg_overdraw *self, bool starts_anew,
                                  GLenum depth_format, GLbitfield buffers) {
  if (starts_anew) {
    // OpenGL ES blends no 32-bit floats. Its counts stop at 2,048.
    give_storage(self, &self->counts, gl->context->version.es ? GL_RGBA16F : GL_R32F);
    attach(GL_COLOR_ATTACHMENT0, self->counts);
    self->depth_format = 0;
  }
  if (depth_format && depth_format != self->depth_format) {
    give_storage(self, &self->depth, depth_format);
    self->depth_format = depth_format;
  }
  attach(GL_DEPTH_ATTACHMENT, buffers & GL_DEPTH_BUFFER_BIT ? self->depth : 0);
  attach(GL_STENCIL_ATTACHMENT, buffers & GL_STENCIL_BUFFER_BIT ? self->depth : 0);
  if (FG_GL(CHECKFRAMEBUFFERSTATUS, "glCheckFramebufferStatus")(GL_DRAW_FRAMEBUFFER) !=
      GL_FRAMEBUFFER_COMPLETE)
    return "the driver cannot draw to a target of floats with the program's depth format";
  fg_saved_switch scissor = fg_switch_set(gl, GL_SCISSOR_TEST, false);
  if (starts_anew) FG_GL(CLEARBUFFERFV, "glClearBufferfv")(GL_COLOR, 0, (GLfloat[4]){0});
  unsigned errors = gl->context->error_count;
  if (buffers) FG_GL(BLITFRAMEBUFFER, "glBlitFramebuffer")
  (0, 0, self->width, self->height, 0, 0, self->width, self->height, buffers, GL_NEAREST);
  fg_switch_restore(gl, &scissor);
  return errors == gl->context->error_count ? NULL : "the program's depth cannot be copied";
}

static bool read_size(fg_context *context, GLuint framebuffer, GLint *width, GLint *height) {
  if (!framebuffer) return context->surface && context->system->read_size(context, width, height);
  struct fg_pass_target target;
  fg_describe_framebuffer(context, framebuffer, &target);
  *width = (GLint)target.width;
  *height = (GLint)target.height;
  return target.width > 0;
}

static void set_blending(const GLint values[6], const GLint mask[4]) {
  FG_GL(BLENDFUNCSEPARATE, "glBlendFuncSeparate")
  ((GLenum)values[0], (GLenum)values[1], (GLenum)values[2], (GLenum)values[3]);
  FG_GL(BLENDEQUATIONSEPARATE, "glBlendEquationSeparate")((GLenum)values[4], (GLenum)values[5]);
  FG_GL(COLORMASK, "glColorMask")(mask[0] != 0, mask[1] != 0, mask[2] != 0, mask[3] != 0);
}

static const char *turn_to_own_target(const fg_gl *gl, fg_overdraw *self, bool starts_anew) {
  PFNGLBINDFRAMEBUFFERPROC bind = FG_GL(BINDFRAMEBUFFER, "glBindFramebuffer");
  GLbitfield buffers = 0;
  GLenum depth_format = 0;
  if (gl->IsEnabled(GL_DEPTH_TEST) || gl->IsEnabled(GL_STENCIL_TEST))
    depth_format = depth_format_of(!self->draw_framebuffer, &buffers);
  GLint read_framebuffer = fg_gl_integer(gl, GL_READ_FRAMEBUFFER_BINDING);
  GLint renderbuffer = fg_gl_integer(gl, GL_RENDERBUFFER_BINDING);
  for (size_t i = 0; i < FG_COUNT(BLENDING); i++)
    self->blending[i] = fg_gl_integer(gl, BLENDING[i]);
  gl->GetIntegerv(GL_COLOR_WRITEMASK, self->mask);
  self->blend = fg_switch_set(gl, GL_BLEND, true);
  set_blending((GLint[]){GL_ONE, GL_ONE, GL_ONE, GL_ONE, GL_FUNC_ADD, GL_FUNC_ADD},
               (GLint[]){1, 1, 1, 1});
  if (!self->framebuffer) FG_GL_NEW_NAME("Framebuffers", &self->framebuffer);
  bind(GL_READ_FRAMEBUFFER, (GLuint)self->draw_framebuffer);
  bind(GL_DRAW_FRAMEBUFFER, self->framebuffer);
  const char *problem = prepare_target(gl, self, starts_anew, depth_format, buffers);
  bind(GL_READ_FRAMEBUFFER, (GLuint)read_framebuffer);
  FG_GL(BINDRENDERBUFFER, "glBindRenderbuffer")(GL_RENDERBUFFER, (GLuint)renderbuffer);
  return problem;
}

static bool refuse(const char *problem) {
  fg_overdraw_send_problem(problem);
  return false;
}

bool fg_overdraw_begin(const fg_gl *gl, fg_overdraw *self, fg_flat_shader *flat) {
  if (!fg_gl_is_from(gl, 30, 30)) return refuse("it needs version 3 of OpenGL or OpenGL ES");
  if (gl->IsEnabled(GL_RASTERIZER_DISCARD)) return false;
  self->draw_framebuffer = fg_gl_integer(gl, GL_DRAW_FRAMEBUFFER_BINDING);
  GLint width = 0, height = 0;
  if (!read_size(gl->context, (GLuint)self->draw_framebuffer, &width, &height))
    return refuse("the size of its target is not known");
  bool starts_anew =
      self->frame != fg_open_frame || (int64_t)width * height > (int64_t)self->width * self->height;
  if (!starts_anew && (width != self->width || height != self->height)) return false;
  const char *problem = fg_flat_shader_use(gl, flat, true);
  if (problem) return refuse(problem);
  self->frame = fg_open_frame;
  self->width = width;
  self->height = height;
  problem = turn_to_own_target(gl, self, starts_anew);
  self->has_news = !problem;
  if (!problem) return true;
  fg_overdraw_end(gl, self, flat);
  return refuse(problem);
}

void fg_overdraw_end(const fg_gl *gl, fg_overdraw *self, fg_flat_shader *flat) {
  FG_GL(BINDFRAMEBUFFER, "glBindFramebuffer")(GL_DRAW_FRAMEBUFFER, (GLuint)self->draw_framebuffer);
  set_blending(self->blending, self->mask);
  fg_switch_restore(gl, &self->blend);
  fg_flat_shader_restore(gl, flat);
}

// Each count becomes a little-endian number of three bytes, the top row first.
static void encode(uint8_t *rgb, const GLfloat *pixels, size_t width, size_t height) {
  for (size_t row = height; row-- > 0;) {
    for (size_t x = 0; x < width; x++) {
      uint32_t count = (uint32_t)pixels[4 * (row * width + x)];
      for (int byte = 0; byte < 3; byte++)
        *rgb++ = (uint8_t)(count >> (8 * byte));
    }
  }
}

void fg_overdraw_send(const fg_gl *gl, fg_overdraw *self) {
  if (!self->has_news) return;
  self->has_news = false;
  size_t width = (size_t)self->width, height = (size_t)self->height;
  GLfloat *pixels = calloc(width * height, 4 * sizeof *pixels);
  uint8_t *rgb = calloc(width * height, 3);
  char name[48];
  snprintf(name, sizeof name, "overdraw %zux%zu", width, height);
  if (pixels && rgb) {
    fg_readback_state state;
    fg_readback_state_save(&state, gl->context);
    FG_GL(BINDFRAMEBUFFER, "glBindFramebuffer")(GL_READ_FRAMEBUFFER, self->framebuffer);
    FG_GL(READPIXELS, "glReadPixels")(0, 0, self->width, self->height, GL_RGBA, GL_FLOAT, pixels);
    fg_readback_state_restore(&state);
    encode(rgb, pixels, width, height);
  }
  fg_stream_picture picture = {name, NULL, (uint32_t)width, (uint32_t)height, rgb};
  if (!pixels || !rgb || !fg_report_picture(&picture)) refuse("its target is too large");
  free(pixels);
  free(rgb);
}
