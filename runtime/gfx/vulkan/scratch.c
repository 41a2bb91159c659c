#include "gfx/vulkan/scratch.h"

#include <stdlib.h>

#include "gfx/vulkan/device.h"

enum { CHUNK_SIZE = 1 << 20, LARGEST_TEXEL = 16 };

static const struct {
  VkBufferUsageFlags usage;
  VkMemoryPropertyFlags preferred;
} KINDS[FG_SCRATCH_KIND_COUNT] = {
    // Shaders would otherwise read their uniforms across the bus, and be timed doing so.
    [FG_SCRATCH_UNIFORMS] = {VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT,
                             VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT},
    [FG_SCRATCH_UPLOAD] = {VK_BUFFER_USAGE_TRANSFER_SRC_BIT, 0},
    [FG_SCRATCH_READBACK] = {VK_BUFFER_USAGE_TRANSFER_DST_BIT, VK_MEMORY_PROPERTY_HOST_CACHED_BIT},
};

static void free_chunk(fg_vulkan_device *device, fg_vulkan_chunk *chunk) {
  device->raw.vkDestroyBuffer(device->handles.device, chunk->buffer, NULL);
  device->raw.vkFreeMemory(device->handles.device, chunk->memory, NULL);
  free(chunk);
}

static VkResult allocate(const fg_vulkan_device *device, fg_vulkan_chunk *chunk,
                         VkMemoryPropertyFlags extra) {
  VkMemoryRequirements needs;
  device->raw.vkGetBufferMemoryRequirements(device->handles.device, chunk->buffer, &needs);
  int type = fg_vulkan_memory_type(device, needs.memoryTypeBits,
                                   VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT |
                                       VK_MEMORY_PROPERTY_HOST_COHERENT_BIT | extra);
  if (type < 0) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                               .allocationSize = needs.size,
                               .memoryTypeIndex = (uint32_t)type};
  VkDeviceMemory memory;
  VkResult result = device->raw.vkAllocateMemory(device->handles.device, &info, NULL, &memory);
  if (result == VK_SUCCESS) chunk->memory = memory;
  return result;
}

static bool make_buffer(fg_vulkan_device *device, fg_vulkan_chunk *chunk) {
  VkBufferCreateInfo info = {.sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO,
                             .size = chunk->size,
                             .usage = KINDS[chunk->kind].usage};
  if (!FG_VULKAN_TRY_RAW(device, vkCreateBuffer, &info, NULL, &chunk->buffer)) return false;
  VkResult result = allocate(device, chunk, KINDS[chunk->kind].preferred);
  if (result != VK_SUCCESS) result = allocate(device, chunk, 0);
  void *bytes = NULL;
  bool made = fg_vulkan_ok(device, result, "vkAllocateMemory") &&
              FG_VULKAN_TRY_RAW(device, vkBindBufferMemory, chunk->buffer, chunk->memory, 0) &&
              FG_VULKAN_TRY_RAW(device, vkMapMemory, chunk->memory, 0, VK_WHOLE_SIZE, 0, &bytes);
  chunk->bytes = bytes;
  return made;
}

static bool is_free(const fg_vulkan_device *device, const fg_vulkan_chunk *chunk) {
  return chunk->submission <= device->submissions.finished;
}

// The smallest free one that is large enough, or else a new one.
__attribute__((noinline)) static fg_vulkan_chunk *
find_chunk(fg_vulkan_device *device, fg_vulkan_scratch_kind kind, size_t size) {
  fg_vulkan_chunk *best = NULL;
  for (fg_vulkan_chunk *chunk = device->chunks.first; chunk; chunk = chunk->next)
    if (chunk->kind == kind && chunk->size >= size && is_free(device, chunk) &&
        (!best || chunk->size < best->size))
      best = chunk;
  if (best) return best;

  fg_vulkan_chunk *chunk = malloc(sizeof *chunk);
  if (!chunk) {
    fg_vulkan_note_no_memory(device);
    return NULL;
  }
  *chunk = (fg_vulkan_chunk){.kind = kind,
                             .size = (size + CHUNK_SIZE - 1) / CHUNK_SIZE * CHUNK_SIZE,
                             .next = device->chunks.first};
  if (!make_buffer(device, chunk)) {
    free_chunk(device, chunk);
    return NULL;
  }
  device->chunks.first = chunk;
  return chunk;
}

bool fg_vulkan_scratch_take(fg_vulkan_device *device, fg_vulkan_scratch_kind kind, size_t size,
                            fg_vulkan_scratch *scratch) {
  size_t alignment =
      kind == FG_SCRATCH_UNIFORMS ? device->limits.minUniformBufferOffsetAlignment : LARGEST_TEXEL;
  size = (size + alignment - 1) & ~(alignment - 1);
  fg_vulkan_chunk *chunk = device->chunks.filling[kind];
  if (!chunk || size > chunk->size - chunk->used) {
    chunk = find_chunk(device, kind, size);
    if (!chunk) return false;
    chunk->used = 0;
    chunk->submission = device->submissions.recording->number;
    device->chunks.filling[kind] = chunk;
  }
  *scratch = (fg_vulkan_scratch){chunk->buffer, chunk->used, chunk->bytes + chunk->used};
  chunk->used += size;
  chunk->serves_frames |= device->in_frame;
  device->submissions.held_bytes += size;
  return true;
}

void fg_vulkan_scratch_trim(fg_vulkan_device *device, bool keep_for_frames) {
  for (fg_vulkan_chunk **link = &device->chunks.first; *link;) {
    fg_vulkan_chunk *chunk = *link;
    if (is_free(device, chunk) && !(keep_for_frames && chunk->serves_frames)) {
      *link = chunk->next;
      free_chunk(device, chunk);
    } else {
      link = &chunk->next;
    }
  }
}
