// WebGL starts every variable at zero, where GLSL leaves it undefined.
#pragma once

#include "base/error.h"
#include "shader/stages.h"

// Gives zeros to the variables of preprocessed text that have no initialiser: locals, globals,
// `out` parameters and a fragment stage's outputs. Lines keep their numbers, and text that needs no
// zeros comes back as it is. The caller frees the result.
char *fg_glsl_zero_variables(fg_stage stage, const char *text, fg_error *error);
