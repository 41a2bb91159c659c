#include "gfx/vulkan/memory.h"

#include <stdlib.h>
#include <string.h>

#include "gfx/vulkan/device.h"

enum { BLOCK_SIZE = 16 << 20, LARGEST_SHARER = BLOCK_SIZE / 8 };

typedef struct gap {
  VkDeviceSize offset, end;
} gap;

struct fg_vulkan_block {
  VkDeviceMemory memory;
  int type;
  bool is_shared;
  bool has_images; // or else buffers, which may not lie close to images
  size_t allocations;
  FG_ARRAY(gap) gaps; // in order, with room for one more than there are allocations
  fg_vulkan_block *next;
};

int fg_vulkan_memory_type(const fg_vulkan_device *device, uint32_t allowed,
                          VkMemoryPropertyFlags wanted) {
  const VkPhysicalDeviceMemoryProperties *all = &device->memory_types;
  for (uint32_t type = 0; type < all->memoryTypeCount; type++)
    if ((allowed >> type & 1) && (all->memoryTypes[type].propertyFlags & wanted) == wanted)
      return (int)type;
  return -1;
}

static void insert_gap(fg_vulkan_block *block, size_t at, gap inserted) {
  gap *gaps = block->gaps.items;
  memmove(&gaps[at + 1], &gaps[at], (block->gaps.count++ - at) * sizeof *gaps);
  gaps[at] = inserted;
}

static void remove_gap(fg_vulkan_block *block, size_t at) {
  gap *gaps = block->gaps.items;
  memmove(&gaps[at], &gaps[at + 1], (--block->gaps.count - at) * sizeof *gaps);
}

static bool take_from(fg_vulkan_block *block, VkMemoryRequirements needs,
                      fg_vulkan_allocation *allocation) {
  if (!FG_RESERVE(block->gaps, block->allocations + 2)) return false;
  for (size_t at = 0; at < block->gaps.count; at++) {
    gap found = block->gaps.items[at];
    VkDeviceSize offset = (found.offset + needs.alignment - 1) & ~(needs.alignment - 1);
    VkDeviceSize end = offset + needs.size;
    if (end > found.end) continue;
    remove_gap(block, at);
    if (end < found.end) insert_gap(block, at, (gap){end, found.end});
    if (offset > found.offset) insert_gap(block, at, (gap){found.offset, offset});
    block->allocations++;
    *allocation = (fg_vulkan_allocation){block, block->memory, offset, needs.size};
    return true;
  }
  return false;
}

static fg_vulkan_block *add_block(fg_vulkan_device *device, fg_vulkan_block made,
                                  VkDeviceSize size) {
  uint32_t heap = device->memory_types.memoryTypes[made.type].heapIndex;
  if (size > device->memory_types.memoryHeaps[heap].size) {
    fg_vulkan_note_failure(device, VK_ERROR_OUT_OF_DEVICE_MEMORY, "vkAllocateMemory");
    return NULL;
  }
  VkMemoryAllocateInfo info = {.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                               .allocationSize = size,
                               .memoryTypeIndex = (uint32_t)made.type};
  if (!FG_VULKAN_TRY(device, vkAllocateMemory, &info, NULL, &made.memory)) return NULL;
  fg_vulkan_block *block = malloc(sizeof *block);
  if (!block || !FG_PUSH(made.gaps, (gap){0, size})) {
    device->vk.vkFreeMemory(device->handles.device, made.memory, NULL);
    free(block);
    fg_vulkan_note_no_memory(device);
    return NULL;
  }
  made.next = device->blocks.first;
  *block = made;
  device->blocks.first = block;
  return block;
}

bool fg_vulkan_allocate(fg_vulkan_device *device, VkMemoryRequirements needs, bool is_image,
                        fg_vulkan_allocation *allocation) {
  fg_vulkan_block wanted = {.type = fg_vulkan_memory_type(device, needs.memoryTypeBits,
                                                          VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT),
                            .is_shared = needs.size <= LARGEST_SHARER,
                            .has_images = is_image};
  if (wanted.type < 0)
    return FG_VULKAN_REFUSE(device, FG_UNAVAILABLE, "the device has no memory of its own for this");
  for (fg_vulkan_block *block = device->blocks.first; block; block = block->next)
    if (wanted.is_shared && block->is_shared && block->type == wanted.type &&
        block->has_images == is_image && take_from(block, needs, allocation))
      return true;
  fg_vulkan_block *block = add_block(device, wanted, wanted.is_shared ? BLOCK_SIZE : needs.size);
  return block && (take_from(block, needs, allocation) || fg_vulkan_note_no_memory(device));
}

static void free_blocks(fg_vulkan_device *device, bool shared_too) {
  for (fg_vulkan_block **link = &device->blocks.first; *link;) {
    fg_vulkan_block *block = *link;
    if (block->allocations || (block->is_shared && !shared_too)) {
      link = &block->next;
      continue;
    }
    *link = block->next;
    device->raw.vkFreeMemory(device->handles.device, block->memory, NULL);
    free(block->gaps.items);
    free(block);
  }
}

void fg_vulkan_free(fg_vulkan_device *device, fg_vulkan_allocation allocation) {
  fg_vulkan_block *block = allocation.block;
  if (!block) return;
  gap freed = {allocation.offset, allocation.offset + allocation.size};
  const gap *gaps = block->gaps.items;
  size_t at = 0;
  while (at < block->gaps.count && gaps[at].offset < freed.offset)
    at++;
  if (at < block->gaps.count && gaps[at].offset == freed.end) {
    freed.end = gaps[at].end;
    remove_gap(block, at);
  }
  if (at > 0 && gaps[at - 1].end == freed.offset) {
    freed.offset = gaps[--at].offset;
    remove_gap(block, at);
  }
  insert_gap(block, at, freed);
  block->allocations--;
  if (!block->is_shared) free_blocks(device, false);
}

void fg_vulkan_free_empty_blocks(fg_vulkan_device *device) {
  free_blocks(device, true);
}
