// SPIR-V back to GLSL, through SPIRV-Cross.
#pragma once

#include "shader/program.h"

// Whether an OpenGL driver cannot take the stages as they are: one is SPIR-V, or Vulkan's GLSL.
bool fg_needs_translation(const char *const glsl[FG_STAGE_COUNT],
                          const fg_spirv spirv[FG_STAGE_COUNT]);

// One stage of a program that was linked for OpenGL, in a `version` from 430. `units` has the unit
// of each resource. Values become loose uniforms, under their `opengl_name`. The caller frees the
// text.
char *fg_program_translate(const fg_program *program, fg_stage stage, const int *units, int version,
                           fg_error *error);

// What a module says of itself, before anything is removed from it.
typedef struct fg_spirv_outline {
  char *glsl;  // Vulkan's, for tools that read source; NULL if GLSL cannot express the module
  char *names; // a line for each name that scripts may set; a block's members follow it after tabs
} fg_spirv_outline;

// Fails as fg_program_link does. The caller frees both texts.
bool fg_spirv_describe(fg_stage stage, const fg_spirv *spirv, fg_spirv_outline *outline,
                       fg_error *error);
