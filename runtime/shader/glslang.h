// GLSL through glslang, one stage at a time.
#pragma once

#include "base/error.h"
#include "shader/stages.h"

typedef enum fg_glsl_rules {
  FG_RULES_OPENGL,  // SPIR-V for OpenGL, which keeps loose uniforms as they are declared
  FG_RULES_RELAXED, // SPIR-V for Vulkan from OpenGL's GLSL, with loose uniforms in one block
  FG_RULES_VULKAN,
  // Only for preprocessing: as FG_RULES_OPENGL, but after an error it goes on, and gives its text.
  FG_RULES_DRIVER,
} fg_glsl_rules;

// Both fail with FG_INVALID and "STAGE shader does not compile:\nLOG". The caller frees the result.

// The text with its macros expanded and its comments gone. Lines keep their numbers.
char *fg_glsl_preprocess(fg_stage stage, const char *source, fg_glsl_rules rules, fg_error *error);
// Not optimized, with names, and with all that is declared. Bindings and locations that the source
// leaves out are left out.
uint32_t *fg_glsl_compile(fg_stage stage, const char *source, fg_glsl_rules rules, size_t *count,
                          fg_error *error);
