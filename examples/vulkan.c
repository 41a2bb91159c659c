// Times two sections of each frame on Vulkan, and prints them. The argument is how many frames.
#include <framegate/vulkan.h>

#include "setup/vulkan_setup.h"

int main(int argc, char **argv) {
  engine vk = open_engine();
  fg_profiler *profiler = fg_vulkan_create(&(fg_vulkan_desc){
      .get_proc = vkGetInstanceProcAddr,
      .instance = vk.instance,
      .physical_device = vk.physical_device,
      .device = vk.device,
      .queue_family = vk.family,
      .queue = vk.queue, // for the timer check
  });
  if (!profiler) quit(fg_last_error());

  for (int frames = argc > 1 ? atoi(argv[1]) : 3; frames > 0; frames--) {
    VkCommandBuffer commands = begin_commands(&vk);
    fg_vulkan_set_commands(profiler, commands);
    fg_frame_begin(profiler);
    fg_section_begin(profiler, "cull");
    dispatch(&vk, commands, 1);
    fg_section_end(profiler);
    fg_section_begin(profiler, "particles");
    dispatch(&vk, commands, 4);
    fg_section_end(profiler);
    fg_frame_end(profiler);
    submit(&vk, commands);
    finish(&vk);

    for (const fg_frame *frame; (frame = fg_frame_poll(profiler));
         fg_frame_recycle(profiler, frame))
      fg_frame_print(frame, stdout);
  }

  for (const fg_heap *heap = fg_profiler_memory(profiler); heap; heap = heap->next)
    printf("%s heap: %.1f of %.1f MB\n", heap->local ? "local" : "non-local",
           (double)heap->usage / 1e6, (double)heap->budget / 1e6);
  fg_profiler_destroy(profiler);
  close_engine(&vk);
  return 0;
}
