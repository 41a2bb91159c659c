#include "gfx/formats.h"

const fg_format_info fg_formats[FG_FORMAT_COUNT] = {
    [FG_RGBA8] = {4, 4, FG_U8, FG_F32, false},       [FG_SRGBA8] = {4, 4, FG_U8, FG_F32, false},
    [FG_R8] = {1, 1, FG_U8, FG_F32, false},          [FG_RG8] = {2, 2, FG_U8, FG_F32, false},
    [FG_RGBA16] = {8, 4, FG_U16, FG_F32, false},     [FG_R16F] = {2, 1, FG_F16, FG_F32, false},
    [FG_RG16F] = {4, 2, FG_F16, FG_F32, false},      [FG_RGBA16F] = {8, 4, FG_F16, FG_F32, false},
    [FG_R32F] = {4, 1, FG_F32, FG_F32, false},       [FG_RG32F] = {8, 2, FG_F32, FG_F32, false},
    [FG_RGBA32F] = {16, 4, FG_F32, FG_F32, false},   [FG_RGB10A2] = {4, 1, FG_U32, FG_F32, false},
    [FG_R11G11B10F] = {4, 1, FG_U32, FG_F32, false}, [FG_R32UI] = {4, 1, FG_U32, FG_U32, false},
    [FG_RG32UI] = {8, 2, FG_U32, FG_U32, false},     [FG_RGBA32UI] = {16, 4, FG_U32, FG_U32, false},
    [FG_R32I] = {4, 1, FG_I32, FG_I32, false},       [FG_DEPTH16] = {2, 1, FG_U16, FG_F32, true},
    [FG_DEPTH24] = {4, 1, FG_F32, FG_F32, true},     [FG_DEPTH32F] = {4, 1, FG_F32, FG_F32, true},
};

const char *const fg_format_names[FG_FORMAT_COUNT + 1] = {
    [FG_RGBA8] = "rgba8",       [FG_SRGBA8] = "srgba8",   [FG_R8] = "r8",
    [FG_RG8] = "rg8",           [FG_R16F] = "r16f",       [FG_RG16F] = "rg16f",
    [FG_RGBA16F] = "rgba16f",   [FG_R32F] = "r32f",       [FG_RG32F] = "rg32f",
    [FG_RGBA32F] = "rgba32f",   [FG_RGB10A2] = "rgb10a2", [FG_R11G11B10F] = "r11g11b10f",
    [FG_R32UI] = "r32ui",       [FG_RG32UI] = "rg32ui",   [FG_RGBA32UI] = "rgba32ui",
    [FG_R32I] = "r32i",         [FG_DEPTH16] = "depth16", [FG_DEPTH24] = "depth24",
    [FG_DEPTH32F] = "depth32f", [FG_RGBA16] = "rgba16",
};

const fg_scalar_info fg_scalars[FG_SCALAR_COUNT] = {
    [FG_F32] = {4}, [FG_U32] = {4}, [FG_I32] = {4}, [FG_U16] = {2}, [FG_U8] = {1}, [FG_F16] = {2},
};

const char *const fg_scalar_names[FG_SCALAR_COUNT + 1] = {
    [FG_F32] = "f32", [FG_U32] = "u32", [FG_I32] = "i32",
    [FG_U16] = "u16", [FG_U8] = "u8",   [FG_F16] = "f16",
};
