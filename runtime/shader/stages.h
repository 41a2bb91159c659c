// The stages of a shader, and the code that each may be given as.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// In the order that they run.
typedef enum fg_stage {
  FG_STAGE_VERTEX,
  FG_STAGE_TESS_CONTROL,
  FG_STAGE_TESS_EVALUATION,
  FG_STAGE_GEOMETRY,
  FG_STAGE_FRAGMENT,
  FG_STAGE_COMPUTE,
  FG_STAGE_COUNT,
} fg_stage;
// As gfx.shader names them.
extern const char *const fg_stage_names[FG_STAGE_COUNT + 1];

typedef struct fg_spirv {
  const uint32_t *words; // NULL for none
  size_t count;
  const char *entry; // NULL is "main", or the module's only entry point for the stage
  bool from_hlsl;    // its author expects Direct3D's layouts, and has not seen these words
} fg_spirv;
