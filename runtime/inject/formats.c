#include "inject/formats.h"

#include <stddef.h>

#include "base/array.h"

// clang-format off
#define PLAIN(format, name, bits) {GL_##format, {name, bits, 1, 1}}
#define CHANNELS(bits, suffix, name)                                                        \
  PLAIN(R##suffix, "r" name, bits), PLAIN(RG##suffix, "rg" name, 2 * (bits)),               \
  PLAIN(RGB##suffix, "rgb" name, 3 * (bits)), PLAIN(RGBA##suffix, "rgba" name, 4 * (bits))
#define BLOCKS(format, name, bits) {GL_COMPRESSED_##format, {name, bits, 4, 4}}
#define ASTC(w, h)                                                       \
  {GL_COMPRESSED_RGBA_ASTC_##w##x##h, {"astc", 128, w, h}},              \
  {GL_COMPRESSED_SRGB8_ALPHA8_ASTC_##w##x##h, {"astc", 128, w, h}}

static const struct {
  GLenum value;
  fg_gl_format format;
} FORMATS[] = {
  CHANNELS(8, 8, "8"), CHANNELS(8, 8_SNORM, "8_snorm"), CHANNELS(8, 8I, "8i"), CHANNELS(8, 8UI, "8ui"),
  CHANNELS(16, 16, "16"), CHANNELS(16, 16_SNORM, "16_snorm"), CHANNELS(16, 16F, "16f"),
  CHANNELS(16, 16I, "16i"), CHANNELS(16, 16UI, "16ui"),
  CHANNELS(32, 32F, "32f"), CHANNELS(32, 32I, "32i"), CHANNELS(32, 32UI, "32ui"),
  PLAIN(SRGB8, "srgb8", 24), PLAIN(SRGB, "srgb8", 24), PLAIN(SR8_EXT, "sr8", 8),
  PLAIN(SRGB8_ALPHA8, "srgb8_alpha8", 32), PLAIN(SRGB_ALPHA, "srgb8_alpha8", 32),
  PLAIN(BGRA, "bgra8", 32), PLAIN(BGRA8_EXT, "bgra8", 32),
  PLAIN(R3_G3_B2, "r3_g3_b2", 8), PLAIN(RGB4, "rgb4", 16), PLAIN(RGB5, "rgb5", 16),
  PLAIN(RGB565, "rgb565", 16), PLAIN(RGBA2, "rgba2", 8), PLAIN(RGBA4, "rgba4", 16),
  PLAIN(RGB5_A1, "rgb5_a1", 16), PLAIN(RGB10, "rgb10", 32), PLAIN(RGB10_A2, "rgb10_a2", 32),
  PLAIN(RGB10_A2UI, "rgb10_a2ui", 32), PLAIN(RGB12, "rgb12", 48), PLAIN(RGBA12, "rgba12", 48),
  PLAIN(R11F_G11F_B10F, "r11f_g11f_b10f", 32), PLAIN(RGB9_E5, "rgb9_e5", 32),
  PLAIN(ALPHA8, "alpha8", 8), PLAIN(ALPHA16, "alpha16", 16), PLAIN(INTENSITY8, "intensity8", 8),
  PLAIN(LUMINANCE8, "luminance8", 8), PLAIN(LUMINANCE16, "luminance16", 16),
  PLAIN(LUMINANCE8_ALPHA8, "luminance8_alpha8", 16), PLAIN(LUMINANCE16_ALPHA16, "luminance16_alpha16", 32),
  PLAIN(DEPTH_COMPONENT16, "depth16", 16), PLAIN(DEPTH_COMPONENT24, "depth24", 32),
  PLAIN(DEPTH_COMPONENT32, "depth32", 32), PLAIN(DEPTH_COMPONENT32F, "depth32f", 32),
  PLAIN(DEPTH24_STENCIL8, "depth24_stencil8", 32), PLAIN(DEPTH_STENCIL, "depth24_stencil8", 32),
  PLAIN(DEPTH32F_STENCIL8, "depth32f_stencil8", 64),
  PLAIN(STENCIL_INDEX8, "stencil8", 8), PLAIN(STENCIL_INDEX, "stencil8", 8),
  BLOCKS(RGB_S3TC_DXT1_EXT, "bc1", 64), BLOCKS(SRGB_S3TC_DXT1_EXT, "bc1", 64),
  BLOCKS(RGBA_S3TC_DXT1_EXT, "bc1", 64), BLOCKS(SRGB_ALPHA_S3TC_DXT1_EXT, "bc1", 64),
  BLOCKS(RGBA_S3TC_DXT3_EXT, "bc2", 128), BLOCKS(SRGB_ALPHA_S3TC_DXT3_EXT, "bc2", 128),
  BLOCKS(RGBA_S3TC_DXT5_EXT, "bc3", 128), BLOCKS(SRGB_ALPHA_S3TC_DXT5_EXT, "bc3", 128),
  BLOCKS(RED_RGTC1, "bc4", 64), BLOCKS(SIGNED_RED_RGTC1, "bc4", 64),
  BLOCKS(RG_RGTC2, "bc5", 128), BLOCKS(SIGNED_RG_RGTC2, "bc5", 128),
  BLOCKS(RGB_BPTC_SIGNED_FLOAT, "bc6", 128), BLOCKS(RGB_BPTC_UNSIGNED_FLOAT, "bc6", 128),
  BLOCKS(RGBA_BPTC_UNORM, "bc7", 128), BLOCKS(SRGB_ALPHA_BPTC_UNORM, "bc7", 128),
  BLOCKS(RGB8_ETC2, "etc2", 64), BLOCKS(SRGB8_ETC2, "etc2", 64),
  BLOCKS(RGB8_PUNCHTHROUGH_ALPHA1_ETC2, "etc2", 64), BLOCKS(SRGB8_PUNCHTHROUGH_ALPHA1_ETC2, "etc2", 64),
  BLOCKS(RGBA8_ETC2_EAC, "etc2_eac", 128), BLOCKS(SRGB8_ALPHA8_ETC2_EAC, "etc2_eac", 128),
  BLOCKS(R11_EAC, "eac_r11", 64), BLOCKS(SIGNED_R11_EAC, "eac_r11", 64),
  BLOCKS(RG11_EAC, "eac_rg11", 128), BLOCKS(SIGNED_RG11_EAC, "eac_rg11", 128),
  {GL_ETC1_RGB8_OES, {"etc1", 64, 4, 4}},
  ASTC(4, 4), ASTC(5, 4), ASTC(5, 5), ASTC(6, 5), ASTC(6, 6), ASTC(8, 5), ASTC(8, 6), ASTC(8, 8),
  ASTC(10, 5), ASTC(10, 6), ASTC(10, 8), ASTC(10, 10), ASTC(12, 10), ASTC(12, 12),
};
// clang-format on

static GLenum by_type(GLenum type, GLenum bytes, GLenum halves, GLenum floats) {
  if (type == GL_HALF_FLOAT || type == GL_HALF_FLOAT_OES) return halves;
  return type == GL_FLOAT ? floats : bytes;
}

// OpenGL 1.0 took a number of components. A driver may leave the generic compressed formats plain.
static GLenum sized(GLenum format, GLenum type) {
  switch (format) {
  case GL_RED:
  case GL_COMPRESSED_RED:
    return by_type(type, GL_R8, GL_R16F, GL_R32F);
  case GL_RG:
  case GL_COMPRESSED_RG:
    return by_type(type, GL_RG8, GL_RG16F, GL_RG32F);
  case 3:
  case GL_RGB:
  case GL_COMPRESSED_RGB:
    if (type == GL_UNSIGNED_SHORT_5_6_5) return GL_RGB565;
    return by_type(type, GL_RGB8, GL_RGB16F, GL_RGB32F);
  case 4:
  case GL_RGBA:
  case GL_COMPRESSED_RGBA:
    if (type == GL_UNSIGNED_SHORT_4_4_4_4) return GL_RGBA4;
    if (type == GL_UNSIGNED_SHORT_5_5_5_1) return GL_RGB5_A1;
    return by_type(type, GL_RGBA8, GL_RGBA16F, GL_RGBA32F);
  case 1:
  case GL_LUMINANCE:
    return by_type(type, GL_LUMINANCE8, GL_R16F, GL_R32F);
  case 2:
  case GL_LUMINANCE_ALPHA:
    return by_type(type, GL_LUMINANCE8_ALPHA8, GL_RG16F, GL_RG32F);
  case GL_ALPHA:
    return by_type(type, GL_ALPHA8, GL_R16F, GL_R32F);
  case GL_INTENSITY:
    return GL_INTENSITY8;
  case GL_DEPTH_COMPONENT:
    return type == GL_UNSIGNED_SHORT ? GL_DEPTH_COMPONENT16 : GL_DEPTH_COMPONENT24;
  default:
    return format;
  }
}

fg_gl_format fg_gl_format_of(GLenum internal_format, GLenum type) {
  GLenum value = sized(internal_format, type);
  for (size_t i = 0; i < FG_COUNT(FORMATS); i++)
    if (FORMATS[i].value == value) return FORMATS[i].format;
  return (fg_gl_format){"other", 0, 1, 1};
}
