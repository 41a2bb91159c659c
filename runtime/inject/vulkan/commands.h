// The layer's state beside each of a program's command buffers. Threads share none of it while they
// record.
#pragma once

#include "inject/vulkan/diagnosis.h"

typedef enum fg_vk_work {
  FG_VK_DRAW,
  FG_VK_DISPATCH,
  FG_VK_COPY, // or any other work outside a render pass
  FG_VK_WAIT, // a barrier, which belongs to whatever section is open
} fg_vk_work;

struct fg_vk_commands {
  VkCommandBuffer _Atomic handle; // NULL while this awaits reuse
  fg_vk_device *device;
  VkCommandPool pool;
  bool is_secondary;
  const char *why_pool_is_untimed;
  struct fg_vk_commands *next_spare, *next_made;

  struct fg_vk_queries {
    FG_ARRAY(VkQueryPool) pools;
    uint32_t used;
  } queries[FG_VK_QUERY_KINDS];

  // From vkBeginCommandBuffer on.
  uint64_t last_noted; // fg_vk_now() when its recording time was last brought up to date
  bool is_simultaneous;
  const char *why_untimed;
  bool needs_stamp; // a section may have changed since the last one
  bool in_pass, is_suspending;
  bool only_secondaries; // so that the buffer itself may record nothing here
  VkRenderPass render_pass;
  uint32_t subpass, view_mask;
  fg_vk_work run;          // the dispatches or copies that are under way, or FG_VK_DRAW for neither
  uint32_t shaders[2];     // that are bound for draws and for dispatches
  uint32_t logged_shaders; // the last in this pass's log
  VkPrimitiveTopology topology;
  bool restarts;
  fg_vk_diagnosis diagnosis;
  fg_vk_log log;
};

extern _Thread_local fg_vk_commands *fg_vk_last_commands __attribute__((tls_model("initial-exec")));

// NULL for a handle that is not, or no longer, a command buffer's.
fg_vk_commands *fg_vk_known_commands(VkCommandBuffer handle);
fg_vk_commands *fg_vk_find_commands(VkCommandBuffer handle);

// Never NULL. States are reused but never freed, so the thread's last one is safe to look at.
static inline fg_vk_commands *fg_vk_commands_of(VkCommandBuffer handle) {
  fg_vk_commands *last = fg_vk_last_commands;
  if (last && atomic_load_explicit(&last->handle, memory_order_relaxed) == handle) return last;
  return fg_vk_find_commands(handle);
}

void fg_vk_add_pool(fg_vk_device *device, VkCommandPool pool, const VkCommandPoolCreateInfo *info);
void fg_vk_remove_pool(fg_vk_device *device, VkCommandPool pool);
void fg_vk_add_commands(fg_vk_device *device, const VkCommandBufferAllocateInfo *info,
                        const VkCommandBuffer *handles);
void fg_vk_remove_commands(uint32_t count, const VkCommandBuffer *handles);
void fg_vk_remove_device_commands(fg_vk_device *device);

// Queries come in pools of this many, so that a buffer can get more inside a render pass.
enum { FG_VK_POOL_QUERIES = 64 };

// VK_NULL_HANDLE if memory runs out.
VkQueryPool fg_vk_take_query_pool(fg_vk_device *device, fg_vk_query_kind kind);
// The buffer's next query, for each view. If memory runs out, it spoils the log and returns false.
bool fg_vk_take_queries(fg_vk_commands *commands, fg_vk_query_kind kind, fg_vk_stamp *taken);
