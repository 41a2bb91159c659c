// SPIR-V from GLSL of any version, OpenGL's or Vulkan's, for a caller that will only read it.
#pragma once

#include "base/error.h"
#include "shader/stages.h"

// As fg_glsl_compile. The result's names are to be read through fg_glsl_original_name.
uint32_t *fg_glsl_compile_any(fg_stage stage, const char *source, size_t *count, fg_error *error);
