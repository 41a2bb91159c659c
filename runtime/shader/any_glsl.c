#include "shader/any_glsl.h"

#include <stdlib.h>
#include <string.h>

#include "shader/dialect.h"
#include "shader/glslang.h"

#define VERSION "#version "

// glslang prints pages of its own errors if it is asked for SPIR-V from an older version.
static bool starts_with_spirv_version(const char *text) {
  enum { FIRST = 310 };
  size_t length = strlen(VERSION);
  return strncmp(text, VERSION, length) == 0 && strtol(text + length, NULL, 10) >= FIRST;
}

static uint32_t *compile_modernized(fg_stage stage, const char *text, size_t *count,
                                    fg_error *error) {
  char *modern = fg_glsl_modernize(stage, text, error);
  uint32_t *words = modern ? fg_glsl_compile(stage, modern, FG_RULES_OPENGL, count, error) : NULL;
  free(modern);
  return words;
}

// glslang would also parse by a driver's rules, but it then crashes on what SPIR-V lacks.
uint32_t *fg_glsl_compile_any(fg_stage stage, const char *source, size_t *count, fg_error *error) {
  // Most shaders need no more, and so glslang makes only one table of built-in functions.
  bool is_modern = starts_with_spirv_version(source);
  uint32_t *words =
      is_modern ? fg_glsl_compile(stage, source, FG_RULES_OPENGL, count, error) : NULL;
  if (words || (is_modern && error->status != FG_INVALID)) return words;
  char *text = fg_glsl_preprocess(stage, source, FG_RULES_OPENGL, error);
  if (!text) return NULL;
  if (!strstr(text, VERSION))
    fg_fail(error, FG_INVALID, "the shader has no #version");
  else if (is_modern && fg_glsl_is_for_vulkan(text))
    words = fg_glsl_compile(stage, source, FG_RULES_VULKAN, count, error);
  else
    words = compile_modernized(stage, text, count, error);
  free(text);
  return words;
}
