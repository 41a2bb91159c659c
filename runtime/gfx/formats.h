// Texture formats and scalar types: their names and sizes.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum fg_format {
  FG_RGBA8,
  FG_SRGBA8,
  FG_R8,
  FG_RG8,
  FG_RGBA16,
  FG_R16F,
  FG_RG16F,
  FG_RGBA16F,
  FG_R32F,
  FG_RG32F,
  FG_RGBA32F,
  FG_RGB10A2,
  FG_R11G11B10F,
  FG_R32UI,
  FG_RG32UI,
  FG_RGBA32UI,
  FG_R32I,
  FG_DEPTH16,
  FG_DEPTH24,
  FG_DEPTH32F,
  FG_DEPTH24_STENCIL8, // takes no data, and is read and sampled as its depth alone
  FG_BC1,
  FG_BC1_SRGB,
  FG_BC2,
  FG_BC2_SRGB,
  FG_BC3,
  FG_BC3_SRGB,
  FG_BC4,
  FG_BC4_SIGNED,
  FG_BC5,
  FG_BC5_SIGNED,
  FG_BC6H,
  FG_BC6H_SIGNED,
  FG_BC7,
  FG_BC7_SRGB,
  FG_FORMAT_COUNT,
} fg_format;

typedef enum fg_scalar { FG_F32, FG_U32, FG_I32, FG_U16, FG_U8, FG_F16, FG_SCALAR_COUNT } fg_scalar;

enum { FG_BLOCK_SIDE = 4 }; // texels, in a compressed format

typedef struct fg_format_info {
  size_t bytes; // of a texel, or of a block if it is compressed; on the GPU and in data alike
  // A texel in uploaded data. A packed format, such as rgb10a2, is one FG_U32.
  int channels;
  fg_scalar channel_type;
  fg_scalar sampled; // what a shader reads: FG_F32, FG_U32 or FG_I32
  bool depth, stencil;
  bool compressed; // it can only be sampled, updated in whole blocks, and read as blocks
} fg_format_info;

// The bits that clear a channel of FG_U32 or FG_I32 to `value`.
uint32_t fg_clear_integer(fg_scalar kind, float value);

typedef struct fg_scalar_info {
  size_t bytes;
} fg_scalar_info;

extern const fg_format_info fg_formats[FG_FORMAT_COUNT];
extern const fg_scalar_info fg_scalars[FG_SCALAR_COUNT];

// The bytes of one layer of that size.
size_t fg_format_bytes(fg_format format, int width, int height);

// Both end with NULL.
extern const char *const fg_format_names[FG_FORMAT_COUNT + 1];
extern const char *const fg_scalar_names[FG_SCALAR_COUNT + 1];
