// RADV's null device: AMD's shader compiler for a chip that need not be there.
#pragma once

#include "radv/description.h"
#include "timers/vulkan_api.h"

#define FG_RADV_CALLS(X)                  \
  X(vkCreateDevice)                       \
  X(vkCreateSampler)                      \
  X(vkCreateShaderModule)                 \
  X(vkDestroyShaderModule)                \
  X(vkCreateDescriptorSetLayout)          \
  X(vkDestroyDescriptorSetLayout)         \
  X(vkCreatePipelineLayout)               \
  X(vkDestroyPipelineLayout)              \
  X(vkCreateGraphicsPipelines)            \
  X(vkCreateComputePipelines)             \
  X(vkDestroyPipeline)                    \
  X(vkEnumeratePhysicalDevices)           \
  X(vkGetPhysicalDeviceProperties2)       \
  X(vkGetPipelineExecutablePropertiesKHR) \
  X(vkGetPipelineExecutableStatisticsKHR)

// Robust access is a feature of the device, so each level has one.
typedef struct fg_radv_device {
  VkDevice handle;
  VkSampler sampler; // stands for any immutable one
} fg_radv_device;

typedef struct fg_radv {
  FG_RADV_CALLS(FG_VK_MEMBER)
  VkPhysicalDevice physical_device;
  fg_radv_device devices[FG_RADV_ROBUST_LEVELS];
  char version[VK_MAX_DRIVER_INFO_SIZE];
} fg_radv;

// For a process that does nothing else: it loses its environment, and can open no more files.
// RADV aborts on a chip that it does not know. FG_INVALID means that the library does not load.
bool fg_radv_open(fg_radv *self, const char *library, const char *chip, fg_error *error);
// NULL on failure.
const fg_radv_device *fg_radv_device_for(fg_radv *self, uint32_t robust, fg_error *error);

// pipeline.c. The caller destroys the pipeline.
bool fg_radv_build(const fg_radv *self, const fg_radv_device *device,
                   const fg_radv_description *description, VkPipeline *pipeline, fg_error *error);
