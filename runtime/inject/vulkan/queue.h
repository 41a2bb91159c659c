// One of a program's queues. Labels belong to the queue and not to a command buffer, so the stack
// of open sections is here. Each run of submitted buffers becomes a part of the frame that is open.
#pragma once

#include "inject/descriptions.h"
#include "inject/vulkan/readback.h"
#include "profiler/session.h"

enum { FG_VK_FRAMES_IN_FLIGHT = 16 };

// A command buffer of a batch as it goes to the driver.
typedef struct fg_vk_submitted {
  VkCommandBuffer handle;
  int64_t source; // its place in the program's batch, or -1 for one of the layer's
} fg_vk_submitted;

struct fg_vk_queue {
  VkQueue handle;
  fg_vk_device *device;
  size_t number; // from 1, which is the main queue's
  const char *why_untimed;

  // Of all the rest. The program guards a queue, but the end of a frame reads them all.
  pthread_mutex_t lock;
  fg_vk_timer timer;
  fg_paths paths;
  fg_session session;
  uint64_t counters[FG_COUNTER_COUNT];
  uint32_t parts_at_frame[FG_VK_FRAMES_IN_FLIGHT]; // how many it had made, by the frame's number
  uint32_t most_in_flight;
  int64_t frame_told_untimed;

  // Sections.
  fg_vk_naming naming;
  uint64_t owners;         // a bit for each open label, the innermost lowest: its fg_vk_label_owner
  unsigned ignored_pushes; // past the limits on sections, and not yet popped
  int64_t frame;
  unsigned passes;     // in that frame
  uint32_t pass_path;  // of the pass that is on the stack, or 0
  bool in_render_pass; // which goes on as a new section after a label
  fg_pass_description pass;
  bool ends_frames; // a linked engine's frames on this queue are the program's

  // For the submit that is under way.
  fg_vk_log log;
  FG_ARRAY(fg_vk_point) points;
  fg_vk_draw_list timed;
  FG_ARRAY(fg_vk_submitted) submitted;
  FG_ARRAY(fg_vk_readback *) readbacks;
  FG_ARRAY(char) batches, buffers; // copies of the program's arrays, of either version's types
};

void fg_vk_add_queue(fg_vk_device *device, VkQueue handle, uint32_t family, uint32_t index);
// NULL if the layer had no room for it.
fg_vk_queue *fg_vk_find_queue(const fg_vk_device *device, VkQueue handle);
// Passes on the parts in flight first.
void fg_vk_free_queues(fg_vk_device *device);

void fg_vk_push_queue_label(fg_vk_device *device, VkQueue handle, const char *name);
void fg_vk_pop_queue_label(fg_vk_device *device, VkQueue handle);

// Passes on the parts that have finished, on every queue of every device. With `wait_for_all` it
// waits for the rest. Otherwise it waits only if a main queue is FG_VK_FRAMES_IN_FLIGHT frames
// behind.
void fg_vk_collect(bool wait_for_all);
