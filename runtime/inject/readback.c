#include "inject/readback.h"

#include <stdlib.h>
#include <string.h>

#include "inject/picture.h"
#include "inject/readback_state.h"

// One buffer of the framebuffer that is bound. The steps below return a problem, or NULL.
typedef struct source {
  const fg_readback_state *state;
  GLuint framebuffer;
  GLenum buffer; // an attachment, or one of the window's buffers
  bool is_depth, is_multisampled;
  GLint component_type;
  GLint width, height;
} source;

static GLint attachment_value(GLenum attachment, GLenum name) {
  GLint value = 0;
  FG_GL(GETFRAMEBUFFERATTACHMENTPARAMETERIV, "glGetFramebufferAttachmentParameteriv")
  (GL_FRAMEBUFFER, attachment, name, &value);
  return value;
}

static bool is_attached(GLenum attachment) {
  return attachment_value(attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) != GL_NONE;
}

static const char *find_window_buffer(source *from, GLenum attachment) {
  const fg_readback_state *state = from->state;
  const fg_context *context = state->context;
  if (!context->surface) return "its context has no surface, and it drew to no framebuffer";
  if (attachment == GL_DEPTH_ATTACHMENT) return "a window's depth is not read";
  bool has_back = context->version.es || fg_readback_integer(state, GL_DOUBLEBUFFER);
  if (!context->version.es) {
    GLint drawn_to = fg_readback_integer(state, GL_DRAW_BUFFER);
    // An EGL pbuffer is not double-buffered, yet on NVIDIA its one buffer is the back one alone.
    if (drawn_to == GL_BACK || drawn_to == GL_BACK_LEFT) has_back = true;
    if (!attachment && (drawn_to == GL_FRONT || drawn_to == GL_FRONT_LEFT)) has_back = false;
  }
  from->buffer = has_back ? GL_BACK : GL_FRONT;
  if (!context->system->read_size(context, &from->width, &from->height))
    return "its context reads from another surface than it draws to";
  return NULL;
}

static const char *find_attachment(source *from, GLenum attachment) {
  const fg_readback_state *state = from->state;
  if (FG_GL(CHECKFRAMEBUFFERSTATUS, "glCheckFramebufferStatus")(GL_FRAMEBUFFER) !=
      GL_FRAMEBUFFER_COMPLETE)
    return "its framebuffer is not complete";
  if (!attachment) {
    attachment = GL_COLOR_ATTACHMENT0;
    if (state->has_blit) attachment = (GLenum)fg_readback_integer(state, GL_DRAW_BUFFER0);
    if (attachment == GL_NONE || !is_attached(attachment)) attachment = GL_DEPTH_ATTACHMENT;
  }
  from->buffer = attachment;
  from->is_depth = attachment == GL_DEPTH_ATTACHMENT;
  if (!state->has_blit && !from->is_depth && attachment != GL_COLOR_ATTACHMENT0)
    return "OpenGL ES 2 reads only the first colour attachment";
  if (!is_attached(attachment)) return "its framebuffer has no such attachment";
  if (state->has_blit) {
    from->component_type = attachment_value(attachment, GL_FRAMEBUFFER_ATTACHMENT_COMPONENT_TYPE);
    from->is_multisampled = fg_readback_integer(state, GL_SAMPLE_BUFFERS) > 0;
  }
  // The driver resolves such a texture by itself.
  if (from->is_multisampled &&
      fg_readback_has_extension(state, "GL_EXT_multisampled_render_to_texture") &&
      attachment_value(attachment, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == GL_TEXTURE)
    from->is_multisampled =
        attachment_value(attachment, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_SAMPLES_EXT) == 0;
  return NULL;
}

typedef struct transfer {
  GLenum format, type;
  size_t pixel_size;
  fg_pixel_type pixels;
} transfer;

// OpenGL ES allows just these.
static transfer transfer_of(const source *from) {
  if (from->is_depth && from->component_type == GL_FLOAT)
    return (transfer){GL_DEPTH_COMPONENT, GL_FLOAT, 4, FG_PIXELS_DEPTH_FLOAT};
  if (from->is_depth)
    return (transfer){GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, 4, FG_PIXELS_DEPTH_UINT32};
  if (from->component_type == GL_FLOAT) return (transfer){GL_RGBA, GL_FLOAT, 16, FG_PIXELS_FLOAT};
  if (from->component_type == GL_INT)
    return (transfer){GL_RGBA_INTEGER, GL_INT, 16, FG_PIXELS_INT32};
  if (from->component_type == GL_UNSIGNED_INT)
    return (transfer){GL_RGBA_INTEGER, GL_UNSIGNED_INT, 16, FG_PIXELS_UINT32};
  return (transfer){GL_RGBA, GL_UNSIGNED_BYTE, 4, FG_PIXELS_RGBA8};
}

static const char *check_readable(const source *from) {
  if (!from->state->context->version.es) return NULL;
  if (from->is_depth && !fg_readback_has_extension(from->state, "GL_NV_read_depth"))
    return "this OpenGL ES cannot read depth";
  if (from->component_type == GL_SIGNED_NORMALIZED)
    return "signed normalized colour is not read on OpenGL ES";
  return NULL;
}

// A read leaves alone what lies outside the framebuffer, so two over different fillings differ
// from its edge on.
static GLint probe_side(const source *from, bool is_width) {
  transfer how = transfer_of(from);
  GLint most = fg_readback_integer(from->state, GL_MAX_TEXTURE_SIZE);
  size_t size = (size_t)most * how.pixel_size, same = 0;
  uint8_t *lines = malloc(2 * size);
  if (!lines) return 0;
  for (size_t i = 0; i < 2; i++) {
    memset(lines + i * size, (int)i, size);
    FG_GL(READPIXELS, "glReadPixels")
    (0, 0, is_width ? most : 1, is_width ? 1 : most, how.format, how.type, lines + i * size);
  }
  while (same < size && lines[same] == lines[size + same])
    same++;
  free(lines);
  return (GLint)(same / how.pixel_size);
}

// False if the driver cannot be asked: before 4.5, that takes the texture's target.
static bool query_image(const source *from, GLint *width, GLint *height, GLint *format) {
  GLuint name = (GLuint)attachment_value(from->buffer, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_NAME);
  if (attachment_value(from->buffer, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE) == GL_RENDERBUFFER) {
    if (!FG_GL(ISRENDERBUFFER, "glIsRenderbuffer")(name)) return false;
    PFNGLGETRENDERBUFFERPARAMETERIVPROC get =
        FG_GL(GETRENDERBUFFERPARAMETERIV, "glGetRenderbufferParameteriv");
    FG_GL(BINDRENDERBUFFER, "glBindRenderbuffer")(GL_RENDERBUFFER, name);
    get(GL_RENDERBUFFER, GL_RENDERBUFFER_WIDTH, width);
    get(GL_RENDERBUFFER, GL_RENDERBUFFER_HEIGHT, height);
    get(GL_RENDERBUFFER, GL_RENDERBUFFER_INTERNAL_FORMAT, format);
    return true;
  }
  const fg_readback_state *state = from->state;
  if (!FG_GL(ISTEXTURE, "glIsTexture")(name)) return false;
  GLint level = attachment_value(from->buffer, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LEVEL);
  bool is_direct = fg_context_is_from(state->context, 45, FG_NEVER);
  // Short of arrays, which are layered or name a layer, a multisampled texture has one target.
  bool has_known_target = from->is_multisampled && fg_context_is_from(state->context, 32, 31) &&
                          !attachment_value(from->buffer, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER);
  if (!is_direct && !has_known_target) return false;
  PFNGLGETTEXLEVELPARAMETERIVPROC get =
      FG_GL(GETTEXLEVELPARAMETERIV,
            is_direct ? "glGetTextureLevelParameteriv" : "glGetTexLevelParameteriv");
  GLuint subject = is_direct ? name : GL_TEXTURE_2D_MULTISAMPLE, bound = 0;
  if (!is_direct) {
    bound = (GLuint)fg_readback_integer(state, GL_TEXTURE_BINDING_2D_MULTISAMPLE);
    FG_GL(BINDTEXTURE, "glBindTexture")(GL_TEXTURE_2D_MULTISAMPLE, name);
  }
  get(subject, level, GL_TEXTURE_WIDTH, width);
  get(subject, level, GL_TEXTURE_HEIGHT, height);
  get(subject, level, GL_TEXTURE_INTERNAL_FORMAT, format);
  if (!is_direct) FG_GL(BINDTEXTURE, "glBindTexture")(GL_TEXTURE_2D_MULTISAMPLE, bound);
  return true;
}

static const char *read_and_send(const source *from, const char *name, uint32_t longest_side) {
  if (from->width < 1 || from->height < 1) return "the driver does not tell its size";
  transfer how = transfer_of(from);
  void *data = calloc((size_t)from->width * (size_t)from->height, how.pixel_size);
  if (!data) return "memory ran out";
  FG_GL(READPIXELS, "glReadPixels")(0, 0, from->width, from->height, how.format, how.type, data);
  fg_pixels pixels = {data, (uint32_t)from->width, (uint32_t)from->height, how.pixels, true};
  fg_picture_send(name, &pixels, longest_side);
  free(data);
  return NULL;
}

// Only the first viewport's scissor test applies to a blit, and glEnable would set them all.
static void set_scissor_test(const fg_readback_state *state, bool on) {
  if (fg_context_is_from(state->context, 41, FG_NEVER))
    FG_GL(ENABLEI, on ? "glEnablei" : "glDisablei")(GL_SCISSOR_TEST, 0);
  else
    FG_GL(ENABLE, on ? "glEnable" : "glDisable")(GL_SCISSOR_TEST);
}

// Resolves it into a renderbuffer of the same format, as OpenGL ES demands, and reads that.
static const char *resolve_and_send(const source *from, GLenum format, const char *name,
                                    uint32_t longest_side) {
  PFNGLBINDFRAMEBUFFERPROC bind = FG_GL(BINDFRAMEBUFFER, "glBindFramebuffer");
  GLuint framebuffer, renderbuffer;
  FG_GL(GENRENDERBUFFERS, "glGenRenderbuffers")(1, &renderbuffer);
  FG_GL(BINDRENDERBUFFER, "glBindRenderbuffer")(GL_RENDERBUFFER, renderbuffer);
  FG_GL(RENDERBUFFERSTORAGE, "glRenderbufferStorage")
  (GL_RENDERBUFFER, format, from->width, from->height);
  FG_GL(GENFRAMEBUFFERS, "glGenFramebuffers")(1, &framebuffer);
  bind(GL_DRAW_FRAMEBUFFER, framebuffer);
  FG_GL(FRAMEBUFFERRENDERBUFFER, "glFramebufferRenderbuffer")
  (GL_DRAW_FRAMEBUFFER, from->is_depth ? GL_DEPTH_ATTACHMENT : GL_COLOR_ATTACHMENT0,
   GL_RENDERBUFFER, renderbuffer);
  const char *problem = "its samples cannot be resolved";
  if (FG_GL(CHECKFRAMEBUFFERSTATUS, "glCheckFramebufferStatus")(GL_DRAW_FRAMEBUFFER) ==
      GL_FRAMEBUFFER_COMPLETE) {
    bool had_scissor = FG_GL(ISENABLED, "glIsEnabled")(GL_SCISSOR_TEST);
    if (had_scissor) set_scissor_test(from->state, false);
    FG_GL(BLITFRAMEBUFFER, "glBlitFramebuffer")
    (0, 0, from->width, from->height, 0, 0, from->width, from->height,
     from->is_depth ? GL_DEPTH_BUFFER_BIT : GL_COLOR_BUFFER_BIT, GL_NEAREST);
    if (had_scissor) set_scissor_test(from->state, true);
    bind(GL_READ_FRAMEBUFFER, framebuffer);
    problem = read_and_send(from, name, longest_side);
  }
  bind(GL_FRAMEBUFFER, from->framebuffer);
  FG_GL(DELETEFRAMEBUFFERS, "glDeleteFramebuffers")(1, &framebuffer);
  FG_GL(DELETERENDERBUFFERS, "glDeleteRenderbuffers")(1, &renderbuffer);
  return problem;
}

static const char *send_attachment(source *from, const char *name, uint32_t longest_side) {
  GLint width = 0, height = 0, format = 0;
  bool is_known = query_image(from, &width, &height, &format);
  if (!is_known && from->is_multisampled) return "the driver does not tell its format";
  if (from->width == 0) {
    from->width = is_known ? width : probe_side(from, true);
    from->height = is_known ? height : probe_side(from, false);
  }
  if (from->is_multisampled) return resolve_and_send(from, (GLenum)format, name, longest_side);
  return read_and_send(from, name, longest_side);
}

static const char *send_buffer(const fg_readback_state *state, const char *name,
                               fg_readback wanted) {
  source from = {.state = state,
                 .framebuffer = wanted.framebuffer,
                 .width = (GLint)wanted.width,
                 .height = (GLint)wanted.height};
  if (from.framebuffer && !state->has_framebuffers) return "its OpenGL is too old";
  if (from.framebuffer && !FG_GL(ISFRAMEBUFFER, "glIsFramebuffer")(from.framebuffer))
    return "its framebuffer has been deleted";
  if (state->has_framebuffers)
    FG_GL(BINDFRAMEBUFFER, "glBindFramebuffer")(GL_FRAMEBUFFER, from.framebuffer);
  const char *problem = from.framebuffer ? find_attachment(&from, wanted.attachment)
                                         : find_window_buffer(&from, wanted.attachment);
  if (!problem) problem = check_readable(&from);
  if (problem) return problem;

  // The read buffer belongs to the framebuffer, and not to the context.
  bool chooses = !from.is_depth && (!state->context->version.es || state->has_blit);
  GLenum read_buffer = chooses ? (GLenum)fg_readback_integer(state, GL_READ_BUFFER) : from.buffer;
  if (read_buffer != from.buffer) FG_GL(READBUFFER, "glReadBuffer")(from.buffer);
  problem = from.framebuffer ? send_attachment(&from, name, wanted.longest_side)
                             : read_and_send(&from, name, wanted.longest_side);
  if (read_buffer != from.buffer) FG_GL(READBUFFER, "glReadBuffer")(read_buffer);
  return problem;
}

void fg_readback_send(fg_context *context, const char *name, fg_readback wanted) {
  fg_readback_state state;
  fg_readback_state_save(&state, context);
  const char *problem = send_buffer(&state, name, wanted);
  fg_readback_state_restore(&state);
  if (problem) fg_picture_send_problem(name, problem);
}
