// A pipeline as text: all that decides its machine code, and no handles. Scenes (scene.h) and the
// Vulkan layer write it. A line is a word, numbers as Vulkan has them, and perhaps "=" and bytes in
// hexadecimal. Where two lines give the same thing, the later one holds.
//
//   stage      STAGE FLAGS SUBGROUP_SIZE =ENTRY
//   constant   ID =VALUE                  of the last stage
//   code       STAGE =SPIR-V              after that stage's line
//   layout                                forgets all sets and push constants so far
//   set        FLAGS
//   binding    BINDING TYPE COUNT STAGES FLAGS HAS_SAMPLERS     of the last set
//   push       STAGES OFFSET SIZE
//   vertices   BINDING STRIDE RATE
//   divisor    BINDING DIVISOR
//   attribute  LOCATION BINDING FORMAT OFFSET
//   topology   TOPOLOGY
//   patch      POINTS
//   raster     DISCARDS POLYGON_MODE
//   samples    COUNT SHADES_EACH LEAST_PERCENT ALPHA_TO_COVERAGE
//   views      MASK
//   color      INDEX FORMAT
//   blend      INDEX, and the eight members of VkPipelineColorBlendAttachmentState
//   depth      DEPTH_FORMAT STENCIL_FORMAT
//   dynamic    STATE
//   robust     LEVEL                      1 for robustBufferAccess, 2 for robustBufferAccess2
//   problem    and why it cannot be compiled, in words
#pragma once

#define VK_NO_PROTOTYPES
#include <vulkan/vulkan_core.h>

#include "base/array.h"
#include "base/error.h"

enum { FG_RADV_STAGES = 8, FG_RADV_COLORS = 8, FG_RADV_SETS = 32, FG_RADV_ROBUST_LEVELS = 3 };

typedef FG_ARRAY(unsigned char) fg_radv_bytes;

typedef struct fg_radv_stage {
  VkShaderStageFlagBits stage;
  uint32_t flags, subgroup_size;
  fg_radv_bytes entry, code, values;
  FG_ARRAY(VkSpecializationMapEntry) constants;
} fg_radv_stage;

typedef struct fg_radv_binding {
  VkDescriptorSetLayoutBinding binding;
  uint32_t set, flags;
  bool has_samplers;
} fg_radv_binding;

typedef struct fg_radv_description {
  fg_radv_stage stages[FG_RADV_STAGES];
  uint32_t stage_count;
  uint32_t set_flags[FG_RADV_SETS], set_count;
  FG_ARRAY(fg_radv_binding) bindings;
  FG_ARRAY(VkPushConstantRange) pushes;
  FG_ARRAY(VkVertexInputBindingDescription) vertices;
  FG_ARRAY(VkVertexInputBindingDivisorDescriptionEXT) divisors;
  FG_ARRAY(VkVertexInputAttributeDescription) attributes;
  FG_ARRAY(VkDynamicState) dynamic;
  uint32_t topology, patch_points, discards, polygon_mode, views, robust;
  VkPipelineMultisampleStateCreateInfo multisample;
  VkFormat colors[FG_RADV_COLORS], depth, stencil;
  VkPipelineColorBlendAttachmentState blends[FG_RADV_COLORS];
  uint32_t color_count;
} fg_radv_description;

// It needs freeing even if this fails.
bool fg_radv_parse(const char *text, fg_radv_description *description, fg_error *error);
void fg_radv_free(fg_radv_description *description);
