// The sizes of the pixels that a program hands to OpenGL.
#include "inject/tracking.h"

static unsigned components_of(GLenum format) {
  switch (format) {
  case GL_RED:
  case GL_GREEN:
  case GL_BLUE:
  case GL_ALPHA:
  case GL_RED_INTEGER:
  case GL_GREEN_INTEGER:
  case GL_BLUE_INTEGER:
  case GL_ALPHA_INTEGER:
  case GL_LUMINANCE:
  case GL_COLOR_INDEX:
  case GL_DEPTH_COMPONENT:
  case GL_STENCIL_INDEX:
    return 1;
  case GL_RG:
  case GL_RG_INTEGER:
  case GL_LUMINANCE_ALPHA:
    return 2;
  case GL_RGB:
  case GL_BGR:
  case GL_RGB_INTEGER:
  case GL_BGR_INTEGER:
  case GL_SRGB:
    return 3;
  case GL_RGBA:
  case GL_BGRA:
  case GL_RGBA_INTEGER:
  case GL_BGRA_INTEGER:
  case GL_ABGR_EXT:
  case GL_SRGB_ALPHA:
    return 4;
  default:
    return 0;
  }
}

static unsigned pixel_size(GLenum format, GLenum type) {
  switch (type) {
  case GL_BYTE:
  case GL_UNSIGNED_BYTE:
    return components_of(format);
  case GL_SHORT:
  case GL_UNSIGNED_SHORT:
  case GL_HALF_FLOAT:
  case GL_HALF_FLOAT_OES:
    return 2 * components_of(format);
  case GL_INT:
  case GL_UNSIGNED_INT:
  case GL_FLOAT:
    return 4 * components_of(format);
  case GL_UNSIGNED_BYTE_3_3_2:
  case GL_UNSIGNED_BYTE_2_3_3_REV:
    return 1;
  case GL_UNSIGNED_SHORT_5_6_5:
  case GL_UNSIGNED_SHORT_5_6_5_REV:
  case GL_UNSIGNED_SHORT_4_4_4_4:
  case GL_UNSIGNED_SHORT_4_4_4_4_REV:
  case GL_UNSIGNED_SHORT_5_5_5_1:
  case GL_UNSIGNED_SHORT_1_5_5_5_REV:
    return 2;
  case GL_UNSIGNED_INT_8_8_8_8:
  case GL_UNSIGNED_INT_8_8_8_8_REV:
  case GL_UNSIGNED_INT_10_10_10_2:
  case GL_UNSIGNED_INT_2_10_10_10_REV:
  case GL_UNSIGNED_INT_24_8:
  case GL_UNSIGNED_INT_10F_11F_11F_REV:
  case GL_UNSIGNED_INT_5_9_9_9_REV:
    return 4;
  case GL_FLOAT_32_UNSIGNED_INT_24_8_REV:
    return 8;
  default:
    return 0;
  }
}

uint64_t fg_image_size(GLsizei width, GLsizei height, GLsizei depth, GLenum format, GLenum type) {
  if (width <= 0 || height <= 0 || depth <= 0) return 0;
  uint64_t size = pixel_size(format, type);
  return size ? size * (uint64_t)width * (uint64_t)height * (uint64_t)depth : FG_UNKNOWN;
}
