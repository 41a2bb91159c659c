// A program written for 0.1.0. It makes every call of the C library and reads every struct member.
// Its argument is "vulkan", or OpenGL's timer: "auto", "async" or "serial".
#include <framegate/d3d11.h>
#include <framegate/gl.h>
#include <framegate/vulkan.h>
#include <math.h>
#include <stddef.h>
#include <string.h>

#include "setup/gl_setup.h"
#include "setup/vulkan_setup.h"

#define CHECK(condition) ((condition) ? (void)0 : quit("not true: " #condition))

// Against today's headers, these hold what a run cannot: the room that callers leave for options.
#define SIZE(type, words) _Static_assert(sizeof(type) == sizeof(uint64_t) * (words), #type)
#define AT(type, member, word) \
  _Static_assert(offsetof(type, member) == sizeof(uint64_t) * (word), #member)
SIZE(fg_gl_desc, 10);
SIZE(fg_vulkan_desc, 13);
SIZE(fg_d3d11_desc, 9);
AT(fg_gl_desc, timer, 1);
AT(fg_vulkan_desc, queue_family, 4);
AT(fg_d3d11_desc, device, 0);
AT(fg_frame, frame_time, 3);
AT(fg_section, cpu_duration, 7);
AT(fg_totals, unread, 3);
AT(fg_heap, local, 3);

// The library keeps 64 frames for polling, so the first three go unread.
enum { FRAMES = 67, UNREAD = 3, MAX_SECTIONS = 3 };

static engine vk; // without a device, the work goes to OpenGL

// A frame of "world" with "shadows" inside, and then "ui". One that leaves "ui" open is dropped.
static void run_frame(fg_profiler *profiler, bool whole) {
  VkCommandBuffer commands = vk.device ? begin_commands(&vk) : NULL;
  if (commands) CHECK(fg_vulkan_set_commands(profiler, commands));
  CHECK(fg_frame_begin(profiler));
  CHECK(fg_section_begin(profiler, "world"));
  CHECK(fg_section_begin(profiler, "shadows"));
  if (commands)
    dispatch(&vk, commands, 1);
  else
    draw(1);
  CHECK(fg_section_end(profiler));
  CHECK(fg_section_end(profiler));
  CHECK(fg_section_begin(profiler, "ui"));
  if (whole) CHECK(fg_section_end(profiler));
  if (!whole && commands) CHECK(!fg_section_begin(profiler, "one over max_sections"));
  CHECK(fg_frame_end(profiler) == whole);
  if (commands) {
    submit(&vk, commands);
    finish(&vk);
  }
}

static void check_section(const fg_section *section, const char *name, const fg_section *parent) {
  CHECK(section);
  CHECK(strcmp(section->name, name) == 0);
  CHECK(section->parent == parent);
  CHECK(section->start >= (parent ? parent->start : 0));
  CHECK(section->end >= section->start);
  CHECK(fabs(section->end - section->start - section->duration) < 1e-6);
  CHECK(section->cpu_duration >= 0);
}

static void check_measured(const fg_frame *frame) {
  CHECK(!frame->dropped);
  check_section(frame->root, "frame", NULL);
  const fg_section *world = frame->root->children;
  check_section(world, "world", frame->root);
  check_section(world->children, "shadows", world);
  check_section(world->next, "ui", frame->root);
  CHECK(!world->next->next);
  CHECK(!world->next->children);
  CHECK(world->children->duration > 0);
  CHECK(frame->frame_time >= frame->root->cpu_duration);
}

static void check_profiler(fg_profiler *profiler) {
  if (!profiler) quit(fg_last_error());
  for (int index = 1; index <= FRAMES; index++)
    run_frame(profiler, index < FRAMES);
  CHECK(strlen(fg_last_error()) > 0);
  CHECK(fg_profiler_wait(profiler));

  const fg_totals *totals = fg_profiler_totals(profiler);
  CHECK(totals->measured == FRAMES - 1);
  CHECK(totals->dropped == 1);
  CHECK(totals->in_flight == 0);
  CHECK(totals->unread == UNREAD);

  for (uint64_t index = UNREAD + 1; index <= FRAMES; index++) {
    const fg_frame *frame = fg_frame_poll(profiler);
    CHECK(frame);
    CHECK(frame->index == index);
    if (index < FRAMES) {
      check_measured(frame);
    } else {
      CHECK(frame->dropped);
      CHECK(isnan(frame->root->duration));
    }
    if (index == FRAMES - 1) fg_frame_print(frame, stdout);
    fg_frame_recycle(profiler, frame);
  }
  CHECK(!fg_frame_poll(profiler));
}

static void run_gl(fg_gl_timer timer) {
  open_context(false);
  glViewport(0, 0, 16, 16);
  fg_profiler *profiler =
      fg_gl_create(&(fg_gl_desc){.get_proc = eglGetProcAddress, .timer = timer});
  check_profiler(profiler);
  CHECK(!fg_profiler_memory(profiler));
  fg_profiler_destroy(profiler);
}

// Not every driver has figures of memory. Where it has, they must match its list of heaps.
static void check_heaps(const fg_heap *heap) {
  if (!heap) {
    printf("no heaps: %s\n", fg_last_error());
    return;
  }
  VkPhysicalDeviceMemoryProperties memory;
  vkGetPhysicalDeviceMemoryProperties(vk.physical_device, &memory);
  for (uint32_t i = 0; i < memory.memoryHeapCount; i++, heap = heap->next) {
    CHECK(heap);
    CHECK(heap->budget > 0);
    CHECK(heap->usage <= memory.memoryHeaps[i].size);
    CHECK(heap->local == !!(memory.memoryHeaps[i].flags & VK_MEMORY_HEAP_DEVICE_LOCAL_BIT));
  }
  CHECK(!heap);
}

static void run_vulkan(void) {
  vk = open_engine();
  fg_profiler *profiler = fg_vulkan_create(&(fg_vulkan_desc){
      .get_proc = vkGetInstanceProcAddr,
      .instance = vk.instance,
      .physical_device = vk.physical_device,
      .device = vk.device,
      .queue_family = vk.family,
      .max_sections = MAX_SECTIONS,
  });
  check_profiler(profiler);
  check_heaps(fg_profiler_memory(profiler));
  fg_profiler_destroy(profiler);
  close_engine(&vk);
}

int main(int argc, char **argv) {
  CHECK(argc == 2);
  if (strcmp(argv[1], "vulkan") == 0)
    run_vulkan();
  else if (strcmp(argv[1], "async") == 0)
    run_gl(FG_GL_TIMER_ASYNC);
  else if (strcmp(argv[1], "serial") == 0)
    run_gl(FG_GL_TIMER_SERIAL);
  else
    run_gl(FG_GL_TIMER_AUTO);
  return 0;
}
