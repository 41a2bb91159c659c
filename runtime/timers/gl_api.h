// The little of OpenGL that the C library calls, so that it builds with no loader and no headers.
#pragma once

#include <stdint.h>

#ifdef _WIN32
#define FG_GL_CALL __stdcall
#else
#define FG_GL_CALL
#endif

// Declares a pointer to a function of OpenGL.
#define FG_GL_POINTER(result, name, parameters) \
  result(FG_GL_CALL *name) parameters; // NOLINT(bugprone-macro-parentheses)

typedef unsigned GLenum, GLuint, GLbitfield;
typedef int GLint, GLsizei;
typedef unsigned char GLboolean;
typedef struct gl_sync *GLsync;

enum {
  GL_ONE = 1,
  GL_TRIANGLES = 0x0004,
  GL_CULL_FACE = 0x0B44,
  GL_VIEWPORT = 0x0BA2,
  GL_BLEND = 0x0BE2,
  GL_SCISSOR_TEST = 0x0C11,
  GL_COLOR_WRITEMASK = 0x0C23,
  GL_VENDOR = 0x1F00,
  GL_RENDERER = 0x1F01,
  GL_VERSION = 0x1F02,
  GL_EXTENSIONS = 0x1F03,
  GL_RGBA8 = 0x8058,
  GL_BLEND_DST_RGB = 0x80C8,
  GL_BLEND_SRC_RGB = 0x80C9,
  GL_BLEND_DST_ALPHA = 0x80CA,
  GL_BLEND_SRC_ALPHA = 0x80CB,
  GL_VERTEX_ARRAY_BINDING = 0x85B5,
  GL_FRAGMENT_SHADER = 0x8B30,
  GL_VERTEX_SHADER = 0x8B31,
  GL_DELETE_STATUS = 0x8B80,
  GL_LINK_STATUS = 0x8B82,
  GL_CURRENT_PROGRAM = 0x8B8D,
  GL_RASTERIZER_DISCARD = 0x8C89,
  GL_DRAW_FRAMEBUFFER_BINDING = 0x8CA6,
  GL_RENDERBUFFER_BINDING = 0x8CA7,
  GL_DRAW_FRAMEBUFFER = 0x8CA9,
  GL_FRAMEBUFFER_COMPLETE = 0x8CD5,
  GL_COLOR_ATTACHMENT0 = 0x8CE0,
  GL_RENDERBUFFER = 0x8D41,

  GL_SYNC_FLUSH_COMMANDS_BIT = 1,
  GL_NUM_EXTENSIONS = 0x821D,
  GL_QUERY_COUNTER_BITS = 0x8864,
  GL_QUERY_RESULT = 0x8866,
  GL_QUERY_RESULT_AVAILABLE = 0x8867,
  GL_TIMESTAMP = 0x8E28,
  GL_SYNC_GPU_COMMANDS_COMPLETE = 0x9117,
  GL_TIMEOUT_EXPIRED = 0x911B,
  GL_WAIT_FAILED = 0x911D,
};
