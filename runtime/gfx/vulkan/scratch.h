// Memory that the CPU and the GPU share for the length of one submission.
#pragma once

#include "gfx/vulkan/memory.h"

typedef enum fg_vulkan_scratch_kind {
  FG_SCRATCH_UNIFORMS,
  FG_SCRATCH_UPLOAD,
  FG_SCRATCH_READBACK,
  FG_SCRATCH_KIND_COUNT,
} fg_vulkan_scratch_kind;

typedef struct fg_vulkan_scratch {
  VkBuffer buffer;
  VkDeviceSize offset;
  char *bytes; // at that offset
} fg_vulkan_scratch;

typedef struct fg_vulkan_chunk {
  fg_vulkan_scratch_kind kind;
  VkBuffer buffer;
  VkDeviceMemory memory;
  char *bytes;
  size_t size, used;
  uint64_t submission; // that last used it
  bool serves_frames;
  struct fg_vulkan_chunk *next;
} fg_vulkan_chunk;

typedef struct fg_vulkan_chunks {
  fg_vulkan_chunk *first;
  fg_vulkan_chunk *filling[FG_SCRATCH_KIND_COUNT]; // for the submission that is being recorded
} fg_vulkan_chunks;

bool fg_vulkan_scratch_take(fg_vulkan_device *device, fg_vulkan_scratch_kind kind, size_t size,
                            fg_vulkan_scratch *scratch);
// Frees what the GPU is done with. What frames have used, the next frames will want again.
void fg_vulkan_scratch_trim(fg_vulkan_device *device, bool keep_for_frames);
