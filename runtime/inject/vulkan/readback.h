// The timer of one of a program's queues. Its timestamps are in the program's command buffers
// already. For each run of those in a batch, it makes two of its own: one before them that resets
// the queries, and one after them that takes a last timestamp and copies all to memory that the CPU
// can read. So each submit has its own results, even of a buffer that is still pending, and nothing
// waits.
#pragma once

#include "inject/vulkan/statistics.h"
#include "inject/vulkan/timed_draws.h"

// A boundary between sections: the timestamp that stands for it, and the recording time before it.
typedef struct fg_vk_point {
  uint32_t stamp;  // its place among the run's; the last one comes after them all
  bool is_untimed; // work lies between the boundary and that timestamp
  uint64_t cpu;
} fg_vk_point;

typedef struct fg_vk_readback {
  VkCommandBuffer before, after; // NULL if they could not be made
  VkFence fence;
  const struct fg_vk_readback *last_of_submit; // whose fence follows; NULL if nothing was submitted
  FG_ARRAY(fg_vk_point) points;
  fg_vk_draw_list timed;

  // The rest is private.
  FG_ARRAY(fg_vk_stamp) stamps; // that the two command buffers are recorded for
  bool has_statistics, sets_event, is_recorded, is_fence_used;
  VkQueryPool last_stamp;
  VkBuffer buffer;
  VkDeviceMemory memory;
  uint64_t *ticks; // and after them, the statistics
  size_t room;     // in bytes
} fg_vk_readback;

typedef struct fg_vk_timer {
  fg_timer table;
  fg_vk_device *device;
  VkCommandPool pool;
  fg_vk_readback *begun; // of the part that the recorder has last begun
  fg_vk_readback *read;  // of the part that it has last read
} fg_vk_timer;

// False if the queue's family cannot be timed, or memory runs out. The table then has no
// timestamps.
bool fg_vk_timer_init(fg_vk_timer *timer, fg_vk_device *device, uint32_t family);

// Records `begun`'s two command buffers for the timestamps in a log. False if memory runs out.
bool fg_vk_timer_prepare(fg_vk_timer *timer, const fg_vk_log *log);
// Those of the part that the recorder has last read.
void fg_vk_timer_send_draws(const fg_vk_timer *timer, uint32_t frame);
// The fence to submit after it, unsignalled.
VkFence fg_vk_timer_fence(const fg_vk_timer *timer, fg_vk_readback *readback);

// A buffer that the CPU can read, for the GPU to copy to. The caller destroys both, even on
// failure.
bool fg_vk_make_host_buffer(const fg_vk_device *device, VkDeviceSize size, VkBuffer *buffer,
                            VkDeviceMemory *memory, void **mapped);
// NULL if memory runs out.
VkCommandBuffer fg_vk_allocate_commands(const fg_vk_device *device, VkCommandPool pool);
// Makes the transfers before it visible to the CPU.
void fg_vk_end_transfers(const fg_vk_device *device, VkCommandBuffer commands);
