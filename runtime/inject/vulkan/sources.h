// The SPIR-V of a program's shaders, in a run that needs it. A program may destroy a module once it
// has its pipelines, and a pipeline before its draws are read, so each different one is kept for
// good. The runner turns it into text (measure/program/spirv.lua).
#pragma once

#include "inject/draws.h"
#include "inject/vulkan/device.h"

typedef struct fg_vk_bytes {
  size_t size;
  uint32_t words[];
} fg_vk_bytes;

typedef struct fg_vk_stage_source {
  const fg_vk_bytes *spirv;
  const fg_vk_bytes *settings; // lines of text: its entry point and its specialization constants
} fg_vk_stage_source;

typedef struct fg_vk_sources fg_vk_sources;
struct fg_vk_object;

extern const VkShaderStageFlagBits fg_vk_source_stages[FG_SOURCE_STAGES];

// The one copy of those bytes. NULL if memory runs out.
const fg_vk_bytes *fg_vk_keep_bytes(const void *bytes, size_t size);
// NULL if the run does not need it, or memory runs out.
const fg_vk_bytes *fg_vk_keep_module(const VkShaderModuleCreateInfo *info);
// NULL as above, or if the stage has only a module's identifier.
const fg_vk_bytes *fg_vk_spirv_of(const fg_vk_device *device,
                                  const VkPipelineShaderStageCreateInfo *stage);

// These two add to a pipeline's `stages`.
void fg_vk_keep_stage(const fg_vk_device *device, struct fg_vk_object *pipeline,
                      const VkPipelineShaderStageCreateInfo *stage);
void fg_vk_keep_library(struct fg_vk_object *pipeline, const struct fg_vk_object *library);

// The same for all pipelines with that name and those stages. NULL if memory runs out.
fg_vk_sources *fg_vk_sources_of(const struct fg_vk_object *pipeline);
// Sends them the first time, and returns their number. That is their order of use, since programs
// make pipelines on several threads.
uint32_t fg_vk_send_sources(fg_vk_sources *sources);
