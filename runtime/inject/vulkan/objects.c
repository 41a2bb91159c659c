#include "inject/vulkan/objects.h"

#include <stdio.h>
#include <stdlib.h>

#include "inject/id_map.h"

// Handles of different types may be equal, so each type has a map.
static const VkObjectType TYPES[] = {
    VK_OBJECT_TYPE_PIPELINE,        VK_OBJECT_TYPE_IMAGE_VIEW,
    VK_OBJECT_TYPE_FRAMEBUFFER,     VK_OBJECT_TYPE_RENDER_PASS,
    VK_OBJECT_TYPE_IMAGE,           VK_OBJECT_TYPE_SHADER_MODULE,
    VK_OBJECT_TYPE_DEVICE_MEMORY,   VK_OBJECT_TYPE_SWAPCHAIN_KHR,
    VK_OBJECT_TYPE_COMMAND_POOL,    VK_OBJECT_TYPE_SEMAPHORE,
    VK_OBJECT_TYPE_QUERY_POOL,      VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT,
    VK_OBJECT_TYPE_PIPELINE_LAYOUT,
};

struct fg_vk_objects {
  pthread_rwlock_t lock;
  fg_id_map maps[FG_COUNT(TYPES)];
};

static fg_id_map *map_of(const fg_vk_device *device, VkObjectType type) {
  for (size_t i = 0; i < FG_COUNT(TYPES); i++)
    if (TYPES[i] == type) return &device->objects->maps[i];
  return NULL;
}

bool fg_vk_init_objects(fg_vk_device *device) {
  device->objects = calloc(1, sizeof *device->objects);
  if (device->objects) pthread_rwlock_init(&device->objects->lock, NULL);
  return device->objects != NULL;
}

static void release(void *value) {
  fg_vk_object *object = value;
  if (!object) return;
  free(object->code.uniforms.items);
  free(object->subpasses.items);
  free(object->variants);
  free(object->images.items);
  free(object);
}

static void release_memory(void *value) {
  fg_vk_object *object = value;
  fg_allocation_free(&object->memory.allocation);
  release(object);
}

void fg_vk_free_objects(fg_vk_device *device) {
  for (size_t i = 0; i < FG_COUNT(TYPES); i++)
    fg_id_map_free(&device->objects->maps[i],
                   TYPES[i] == VK_OBJECT_TYPE_DEVICE_MEMORY ? release_memory : release);
  pthread_rwlock_destroy(&device->objects->lock);
  free(device->objects);
  device->objects = NULL;
}

fg_vk_object *fg_vk_add_object(fg_vk_device *device, VkObjectType type, uint64_t handle) {
  fg_id_map *map = map_of(device, type);
  fg_vk_object *added = calloc(1, sizeof *added);
  pthread_rwlock_wrlock(&device->objects->lock);
  // A driver may give equal objects one handle, and another thread may be looking at the first.
  bool is_added = added && !fg_id_map_get(map, handle) && fg_id_map_add(map, handle, added);
  pthread_rwlock_unlock(&device->objects->lock);
  if (!is_added) free(added);
  return is_added ? added : NULL;
}

fg_vk_object *fg_vk_find_object(const fg_vk_device *device, VkObjectType type, uint64_t handle) {
  const fg_id_map *map = map_of(device, type);
  if (!map) return NULL;
  pthread_rwlock_rdlock(&device->objects->lock);
  fg_vk_object *found = fg_id_map_get(map, handle);
  pthread_rwlock_unlock(&device->objects->lock);
  return found;
}

void fg_vk_forget_object(fg_vk_device *device, VkObjectType type, uint64_t handle) {
  pthread_rwlock_wrlock(&device->objects->lock);
  release(fg_id_map_remove(map_of(device, type), handle));
  pthread_rwlock_unlock(&device->objects->lock);
}

static void account_for(const fg_vk_device *device, fg_vk_object *block, size_t bytes) {
  uint32_t heap = block->memory.heap;
  bool is_local = device->memory.memoryHeaps[heap].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT;
  char heap_name[16];
  snprintf(heap_name, sizeof heap_name, "heap %u", heap);
  fg_allocation_set(&block->memory.allocation, is_local ? "device memory" : "host memory",
                    block->label[0] ? block->label : heap_name, bytes);
}

void fg_vk_add_memory(fg_vk_device *device, VkDeviceMemory memory,
                      const VkMemoryAllocateInfo *info) {
  fg_vk_object *block = fg_vk_add_object(device, VK_OBJECT_TYPE_DEVICE_MEMORY, (uint64_t)memory);
  if (!block) {
    fg_allocations_spoil("out of memory");
    return;
  }
  block->memory.heap = device->memory.memoryTypes[info->memoryTypeIndex].heapIndex;
  account_for(device, block, info->allocationSize);
}

void fg_vk_remove_memory(fg_vk_device *device, VkDeviceMemory memory) {
  fg_vk_object *block = fg_vk_find_object(device, VK_OBJECT_TYPE_DEVICE_MEMORY, (uint64_t)memory);
  if (block) fg_allocation_free(&block->memory.allocation);
  fg_vk_forget_object(device, VK_OBJECT_TYPE_DEVICE_MEMORY, (uint64_t)memory);
}

void fg_vk_name_object(fg_vk_device *device, const VkDebugUtilsObjectNameInfoEXT *info) {
  fg_vk_object *named = fg_vk_find_object(device, info->objectType, info->objectHandle);
  if (!named) return;
  snprintf(named->label, sizeof named->label, "%s", info->pObjectName ? info->pObjectName : "");
  if (info->objectType == VK_OBJECT_TYPE_PIPELINE) named->pipeline.description = 0;
  if (info->objectType == VK_OBJECT_TYPE_DEVICE_MEMORY)
    account_for(device, named, named->memory.allocation.bytes);
}
