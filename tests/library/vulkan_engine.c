// A Vulkan engine with known work. Usage: vulkan_engine FRAMES FORM [queue]
// With $AS_FIRST_RELEASE it sees neither the layer nor the runner's answers, as release 0.1.0 does
// not.
#include <string.h>

#include "linked_frames.h"

int main(int argc, char **argv) {
  form kind = ONE_PASS;
  while (argc > 2 && kind < FORM_COUNT && strcmp(argv[2], FORM_NAMES[kind]) != 0)
    kind++;
  if (argc < 3 || kind == FORM_COUNT) quit("usage: vulkan_engine FRAMES FORM [queue]");
  engine vk = open_engine();
  draws target = open_draws(&vk);
  if (getenv("AS_FIRST_RELEASE")) {
    unsetenv("FRAMEGATE_LAYER");
    unsetenv("FRAMEGATE_ANSWERS");
  }
  fg_profiler *profiler = make_profiler(&vk, argc > 3 ? vk.queue : NULL, FG_VULKAN_TIMER_AUTO);
  for (long frames = strtol(argv[1], NULL, 10); frames > 0; frames--)
    run_frame(&vk, &target, profiler, kind);
  fg_profiler_destroy(profiler);
  close_draws(&vk, &target);
  close_engine(&vk);
  return 0;
}
