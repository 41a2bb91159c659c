// Tells Vulkan's GLSL from OpenGL's, and rewrites OpenGL's in words that glslang turns into SPIR-V.
// All of these take text that has been preprocessed.
#pragma once

#include "base/error.h"
#include "shader/stages.h"

// Whether it has something that only Vulkan's GLSL has, such as `set` or gl_VertexIndex.
bool fg_glsl_is_for_vulkan(const char *text);

// Whether a uniform outside a block has an initialiser.
bool fg_glsl_initialises_uniform(const char *text);

// Whether it has a qualifier, a function or an extension that later versions dropped.
bool fg_glsl_is_old(fg_stage stage, const char *text);

// Raises an old #version, replaces what later ones dropped, such as `varying` and gl_FragColor, and
// renames what they or Vulkan reserve. Lines keep their numbers. The caller frees the result.
char *fg_glsl_modernize(fg_stage stage, const char *text, fg_error *error);
// The author's spelling of a name from that result.
const char *fg_glsl_original_name(const char *name);
// The same for each name of a path such as `material.texture`, in place.
void fg_glsl_restore_names(char *path);

// The first place where a name stands as a whole word, or NULL.
const char *fg_glsl_find_word(const char *text, const char *word);
