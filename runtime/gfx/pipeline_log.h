// Which shaders a scene uses in which sections, and with what state that decides their machine
// code. It keeps its own copies, since a scene may release a shader or a mesh at any time.
#pragma once

#include "base/array.h"
#include "gfx/gfx.h"

typedef struct fg_logged_attribute {
  uint32_t type, components, stride, normalized, per_instance; // as in fg_attribute_desc
} fg_logged_attribute;

// It has no padding, so memcmp compares it. All is zero for a dispatch.
typedef struct fg_pipeline_state {
  uint32_t formats[FG_MAX_COLOR_ATTACHMENTS], color_count, has_depth, samples;
  uint32_t blend, masked_channels, primitive, patch_size;
  fg_logged_attribute attributes[FG_MAX_ATTRIBUTES]; // for each of the shader's inputs
} fg_pipeline_state;

typedef struct fg_logged_pipeline {
  fg_pipeline_state state;
  FG_ARRAY(bool) is_used_in; // by path, without the parents
} fg_logged_pipeline;

typedef struct fg_logged_shader {
  char label[FG_MAX_NAME];
  char *glsl[FG_STAGE_COUNT];
  fg_spirv spirv[FG_STAGE_COUNT];
  char inputs[FG_MAX_ATTRIBUTES][FG_MAX_NAME];
  uint32_t number;
  FG_ARRAY(fg_logged_pipeline) pipelines; // none if no measured frame used it
} fg_logged_shader;

typedef struct fg_pipeline_log {
  FG_ARRAY(fg_logged_shader) shaders; // by number. One that did not compile is all zero
} fg_pipeline_log;

// Comes before the scene's setup.
bool fg_log_pipelines(fg_gfx *gfx);
// NULL without that.
const fg_pipeline_log *fg_pipeline_log_of(const fg_gfx *gfx);
