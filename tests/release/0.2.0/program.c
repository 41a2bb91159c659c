// A program written for 0.2.0, which added the queue and the timer to fg_vulkan_desc.
// Its argument is that timer: "auto", "async" or "serial".
#include <framegate/vulkan.h>
#include <stddef.h>
#include <string.h>

#include "setup/vulkan_setup.h"

_Static_assert(offsetof(fg_vulkan_desc, queue) == 11 * sizeof(uint64_t), "queue");
_Static_assert(offsetof(fg_vulkan_desc, timer) == 12 * sizeof(uint64_t), "timer");

static fg_vulkan_timer timer_named(const char *name) {
  if (strcmp(name, "async") == 0) return FG_VULKAN_TIMER_ASYNC;
  if (strcmp(name, "serial") == 0) return FG_VULKAN_TIMER_SERIAL;
  return FG_VULKAN_TIMER_AUTO;
}

int main(int argc, char **argv) {
  if (argc != 2) quit("name the timer");
  engine vk = open_engine();
  fg_profiler *profiler = fg_vulkan_create(&(fg_vulkan_desc){
      .get_proc = vkGetInstanceProcAddr,
      .instance = vk.instance,
      .physical_device = vk.physical_device,
      .device = vk.device,
      .queue_family = vk.family,
      .queue = vk.queue,
      .timer = timer_named(argv[1]),
  });
  if (!profiler) quit(fg_last_error());
  for (int frame = 0; frame < 3; frame++) {
    VkCommandBuffer commands = begin_commands(&vk);
    fg_vulkan_set_commands(profiler, commands);
    fg_frame_begin(profiler);
    dispatch(&vk, commands, 1);
    if (!fg_frame_end(profiler)) quit(fg_last_error());
    submit(&vk, commands);
    finish(&vk);
  }
  if (!fg_profiler_wait(profiler)) quit(fg_last_error());
  fg_profiler_destroy(profiler);
  close_engine(&vk);
  return 0;
}
