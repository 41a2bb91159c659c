#include "gfx/formats.h"

#include <math.h>

#define BLOCKS_OF(bytes) \
  { bytes, bytes, FG_U8, FG_F32, .compressed = true }

const fg_format_info fg_formats[FG_FORMAT_COUNT] = {
    [FG_RGBA8] = {4, 4, FG_U8, FG_F32, .depth = false},
    [FG_SRGBA8] = {4, 4, FG_U8, FG_F32, .depth = false},
    [FG_R8] = {1, 1, FG_U8, FG_F32, .depth = false},
    [FG_RG8] = {2, 2, FG_U8, FG_F32, .depth = false},
    [FG_RGBA16] = {8, 4, FG_U16, FG_F32, .depth = false},
    [FG_R16F] = {2, 1, FG_F16, FG_F32, .depth = false},
    [FG_RG16F] = {4, 2, FG_F16, FG_F32, .depth = false},
    [FG_RGBA16F] = {8, 4, FG_F16, FG_F32, .depth = false},
    [FG_R32F] = {4, 1, FG_F32, FG_F32, .depth = false},
    [FG_RG32F] = {8, 2, FG_F32, FG_F32, .depth = false},
    [FG_RGBA32F] = {16, 4, FG_F32, FG_F32, .depth = false},
    [FG_RGB10A2] = {4, 1, FG_U32, FG_F32, .depth = false},
    [FG_R11G11B10F] = {4, 1, FG_U32, FG_F32, .depth = false},
    [FG_R32UI] = {4, 1, FG_U32, FG_U32, .depth = false},
    [FG_RG32UI] = {8, 2, FG_U32, FG_U32, .depth = false},
    [FG_RGBA32UI] = {16, 4, FG_U32, FG_U32, .depth = false},
    [FG_R32I] = {4, 1, FG_I32, FG_I32, .depth = false},
    [FG_DEPTH16] = {2, 1, FG_U16, FG_F32, .depth = true},
    [FG_DEPTH24] = {4, 1, FG_F32, FG_F32, .depth = true},
    [FG_DEPTH32F] = {4, 1, FG_F32, FG_F32, .depth = true},
    [FG_DEPTH24_STENCIL8] = {4, 1, FG_F32, FG_F32, .depth = true, .stencil = true},
    [FG_BC1] = BLOCKS_OF(8),
    [FG_BC1_SRGB] = BLOCKS_OF(8),
    [FG_BC2] = BLOCKS_OF(16),
    [FG_BC2_SRGB] = BLOCKS_OF(16),
    [FG_BC3] = BLOCKS_OF(16),
    [FG_BC3_SRGB] = BLOCKS_OF(16),
    [FG_BC4] = BLOCKS_OF(8),
    [FG_BC4_SIGNED] = BLOCKS_OF(8),
    [FG_BC5] = BLOCKS_OF(16),
    [FG_BC5_SIGNED] = BLOCKS_OF(16),
    [FG_BC6H] = BLOCKS_OF(16),
    [FG_BC6H_SIGNED] = BLOCKS_OF(16),
    [FG_BC7] = BLOCKS_OF(16),
    [FG_BC7_SRGB] = BLOCKS_OF(16),
};

const char *const fg_format_names[FG_FORMAT_COUNT + 1] = {
    [FG_RGBA8] = "rgba8",
    [FG_SRGBA8] = "srgba8",
    [FG_R8] = "r8",
    [FG_RG8] = "rg8",
    [FG_R16F] = "r16f",
    [FG_RG16F] = "rg16f",
    [FG_RGBA16F] = "rgba16f",
    [FG_R32F] = "r32f",
    [FG_RG32F] = "rg32f",
    [FG_RGBA32F] = "rgba32f",
    [FG_RGB10A2] = "rgb10a2",
    [FG_R11G11B10F] = "r11g11b10f",
    [FG_R32UI] = "r32ui",
    [FG_RG32UI] = "rg32ui",
    [FG_RGBA32UI] = "rgba32ui",
    [FG_R32I] = "r32i",
    [FG_DEPTH16] = "depth16",
    [FG_DEPTH24] = "depth24",
    [FG_DEPTH32F] = "depth32f",
    [FG_RGBA16] = "rgba16",
    [FG_DEPTH24_STENCIL8] = "depth24_stencil8",
    [FG_BC1] = "bc1",
    [FG_BC1_SRGB] = "bc1_srgb",
    [FG_BC2] = "bc2",
    [FG_BC2_SRGB] = "bc2_srgb",
    [FG_BC3] = "bc3",
    [FG_BC3_SRGB] = "bc3_srgb",
    [FG_BC4] = "bc4",
    [FG_BC4_SIGNED] = "bc4_signed",
    [FG_BC5] = "bc5",
    [FG_BC5_SIGNED] = "bc5_signed",
    [FG_BC6H] = "bc6h",
    [FG_BC6H_SIGNED] = "bc6h_signed",
    [FG_BC7] = "bc7",
    [FG_BC7_SRGB] = "bc7_srgb",
};

size_t fg_format_bytes(fg_format format, int width, int height) {
  size_t side = fg_formats[format].compressed ? FG_BLOCK_SIDE : 1;
  size_t columns = ((size_t)width + side - 1) / side, rows = ((size_t)height + side - 1) / side;
  return columns * rows * fg_formats[format].bytes;
}

const fg_scalar_info fg_scalars[FG_SCALAR_COUNT] = {
    [FG_F32] = {4}, [FG_U32] = {4}, [FG_I32] = {4}, [FG_U16] = {2}, [FG_U8] = {1}, [FG_F16] = {2},
};

const char *const fg_scalar_names[FG_SCALAR_COUNT + 1] = {
    [FG_F32] = "f32", [FG_U32] = "u32", [FG_I32] = "i32",
    [FG_U16] = "u16", [FG_U8] = "u8",   [FG_F16] = "f16",
};

uint32_t fg_clear_integer(fg_scalar kind, float value) {
  // As a float, the largest integer rounds up to one that would wrap.
  double low = kind == FG_I32 ? INT32_MIN : 0;
  double high = kind == FG_I32 ? (double)INT32_MAX : UINT32_MAX;
  return (uint32_t)(int64_t)fmin(fmax(value, low), high);
}
