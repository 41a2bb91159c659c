#include "inject/vulkan/commands.h"

#include <stdlib.h>

#include "inject/id_map.h"
#include "inject/vulkan/objects.h"
#include "inject/vulkan/statistics.h"

_Thread_local fg_vk_commands *fg_vk_last_commands __attribute__((tls_model("initial-exec")));

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static fg_id_map by_handle;
static fg_vk_commands *spare, *all_made;

VkQueryPool fg_vk_take_query_pool(fg_vk_device *device, fg_vk_query_kind kind) {
  VkQueryPoolCreateInfo info = {.sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                .queryType = VK_QUERY_TYPE_TIMESTAMP,
                                .queryCount = FG_VK_POOL_QUERIES};
  if (kind == FG_VK_STATISTICS) {
    info.queryType = VK_QUERY_TYPE_PIPELINE_STATISTICS;
    info.pipelineStatistics = FG_VK_STATISTICS_FLAGS;
  }
  VkQueryPool pool = VK_NULL_HANDLE;
  pthread_mutex_lock(&device->lock);
  size_t count = device->all_pools.count;
  if (device->spare_pools[kind].count > 0)
    pool = device->spare_pools[kind].items[--device->spare_pools[kind].count];
  else if (FG_RESERVE(device->all_pools, count + 1) &&
           FG_RESERVE(device->spare_pools[kind], count + 1) &&
           device->next.vkCreateQueryPool(device->handles.device, &info, NULL, &pool) == VK_SUCCESS)
    device->all_pools.items[device->all_pools.count++] = pool;
  else
    pool = VK_NULL_HANDLE;
  pthread_mutex_unlock(&device->lock);
  return pool;
}

static bool add_query_pool(fg_vk_commands *commands, fg_vk_query_kind kind) {
  struct fg_vk_queries *own = &commands->queries[kind];
  if (!FG_RESERVE(own->pools, own->pools.count + 1)) return false;
  VkQueryPool pool = fg_vk_take_query_pool(commands->device, kind);
  if (pool) own->pools.items[own->pools.count++] = pool;
  return pool != VK_NULL_HANDLE;
}

bool fg_vk_take_queries(fg_vk_commands *commands, fg_vk_query_kind kind, fg_vk_stamp *taken) {
  struct fg_vk_queries *own = &commands->queries[kind];
  uint32_t width = commands->view_mask ? (uint32_t)__builtin_popcount(commands->view_mask) : 1;
  uint32_t left = FG_VK_POOL_QUERIES - own->used % FG_VK_POOL_QUERIES;
  if (left < width) own->used += left;
  size_t number = own->used / FG_VK_POOL_QUERIES;
  if (number >= own->pools.count && !add_query_pool(commands, kind)) {
    commands->log.is_incomplete = true;
    return false;
  }
  *taken = (fg_vk_stamp){own->pools.items[number], own->used % FG_VK_POOL_QUERIES, width};
  own->used += width;
  return true;
}

// A buffer that the layer had no memory for is still passed on, and spoils the frames that it is
// in. Threads must not share this state, and it is too large for the storage that each starts with.
static fg_vk_commands *stand_in(VkCommandBuffer handle) {
  static _Thread_local fg_vk_commands *state __attribute__((tls_model("initial-exec")));
  if (!state) state = calloc(1, sizeof *state);
  if (!state) abort();
  fg_vk_log_clear(&state->log);
  state->device = fg_vk_device_of(handle);
  state->why_untimed = state->why_pool_is_untimed = "out of memory";
  state->log.is_incomplete = true;
  return state;
}

fg_vk_commands *fg_vk_known_commands(VkCommandBuffer handle) {
  pthread_rwlock_rdlock(&lock);
  fg_vk_commands *found = fg_id_map_get(&by_handle, (uintptr_t)handle);
  pthread_rwlock_unlock(&lock);
  return found;
}

fg_vk_commands *fg_vk_find_commands(VkCommandBuffer handle) {
  fg_vk_last_commands = fg_vk_known_commands(handle);
  return fg_vk_last_commands ? fg_vk_last_commands : stand_in(handle);
}

void fg_vk_add_pool(fg_vk_device *device, VkCommandPool pool, const VkCommandPoolCreateInfo *info) {
  fg_vk_object *object = fg_vk_add_object(device, VK_OBJECT_TYPE_COMMAND_POOL, (uint64_t)pool);
  if (!object) return;
  object->why_untimed = fg_vk_why_untimed(device, info->queueFamilyIndex);
  if (info->flags & VK_COMMAND_POOL_CREATE_PROTECTED_BIT)
    object->why_untimed = "protected command buffers can have no timestamps";
  if (device->mode == FG_BOUNDARY_NONE) object->why_untimed = "the device is not timed";
}

void fg_vk_add_commands(fg_vk_device *device, const VkCommandBufferAllocateInfo *info,
                        const VkCommandBuffer *handles) {
  const fg_vk_object *pool =
      fg_vk_find_object(device, VK_OBJECT_TYPE_COMMAND_POOL, (uint64_t)info->commandPool);
  pthread_rwlock_wrlock(&lock);
  for (uint32_t i = 0; pool && i < info->commandBufferCount; i++) {
    if (!spare && (spare = calloc(1, sizeof *spare))) {
      spare->next_made = all_made;
      all_made = spare;
    }
    fg_vk_commands *added = spare;
    if (!added || !fg_id_map_add(&by_handle, (uintptr_t)handles[i], added)) break;
    spare = added->next_spare;
    added->device = device;
    added->pool = info->commandPool;
    added->is_secondary = info->level == VK_COMMAND_BUFFER_LEVEL_SECONDARY;
    added->why_pool_is_untimed = pool->why_untimed;
    added->handle = handles[i];
    fg_vk_log_clear(&added->log);
  }
  pthread_rwlock_unlock(&lock);
}

// With the lock. Its queries are free: the copy of their results was in the program's own batch.
static void retire(fg_vk_commands *commands) {
  fg_vk_device *device = commands->device;
  fg_id_map_remove(&by_handle, (uintptr_t)commands->handle);
  pthread_mutex_lock(&device->lock);
  for (size_t kind = 0; kind < FG_VK_QUERY_KINDS; kind++) {
    struct fg_vk_queries *own = &commands->queries[kind];
    while (own->pools.count > 0)
      device->spare_pools[kind].items[device->spare_pools[kind].count++] =
          own->pools.items[--own->pools.count];
  }
  pthread_mutex_unlock(&device->lock);
  commands->handle = NULL;
  commands->next_spare = spare;
  spare = commands;
}

void fg_vk_remove_commands(uint32_t count, const VkCommandBuffer *handles) {
  pthread_rwlock_wrlock(&lock);
  for (uint32_t i = 0; i < count; i++) {
    fg_vk_commands *removed = fg_id_map_get(&by_handle, (uintptr_t)handles[i]);
    if (removed) retire(removed);
  }
  pthread_rwlock_unlock(&lock);
}

// With no pool, all of the device's.
static void remove_owned(const fg_vk_device *device, VkCommandPool pool) {
  pthread_rwlock_wrlock(&lock);
  for (fg_vk_commands *each = all_made; each; each = each->next_made)
    if (each->handle && each->device == device && (!pool || each->pool == pool)) retire(each);
  pthread_rwlock_unlock(&lock);
}

void fg_vk_remove_pool(fg_vk_device *device, VkCommandPool pool) {
  if (!pool) return;
  remove_owned(device, pool);
  fg_vk_forget_object(device, VK_OBJECT_TYPE_COMMAND_POOL, (uint64_t)pool);
}

void fg_vk_remove_device_commands(fg_vk_device *device) {
  remove_owned(device, VK_NULL_HANDLE);
}
