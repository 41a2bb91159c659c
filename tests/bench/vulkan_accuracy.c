// How near a linked Vulkan engine's sections are to the truth. The reference owes nothing to
// timestamps: it is the CPU clock around a section's work alone, less that around no work.
#include <math.h>
#include <time.h>

#include "linked_frames.h"

enum { ROUNDS = 41, TARGET_PERCENT = 10 };
static const double LEAST_UNIT_MS = 0.5;

static double now_ms(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

// With a negative section, no work.
static double time_fenced(engine *vk, const draws *target, form kind, int section) {
  VkCommandBuffer commands = begin_commands(vk);
  if (section >= 0) record_alone(vk, target, commands, kind, section);
  double began = now_ms();
  submit(vk, commands);
  finish(vk);
  return now_ms() - began;
}

// Doubles the calls in a unit until the quickest of a few takes LEAST_UNIT_MS.
static void size_unit(engine *vk, const draws *target, form kind, int *calls) {
  for (;; *calls *= 2) {
    double quickest = INFINITY;
    for (int attempt = 0; attempt < 5; attempt++)
      quickest = fmin(quickest, time_fenced(vk, target, kind, 0));
    if (quickest >= LEAST_UNIT_MS) return;
  }
}

static int ascending(const void *left, const void *right) {
  double a = *(const double *)left, b = *(const double *)right;
  return (a > b) - (a < b);
}

static double median(double values[ROUNDS]) {
  qsort(values, ROUNDS, sizeof *values, ascending);
  return values[ROUNDS / 2];
}

// Prints a row for each section, and returns the worst error of the first profiler, in percent.
static double measure(engine *vk, const draws *target, fg_profiler *const profilers[2], form kind) {
  double references[SECTION_COUNT][ROUNDS], errors[2][SECTION_COUNT][ROUNDS];
  for (int round = 0; round < ROUNDS; round++) {
    double empty = time_fenced(vk, target, kind, -1);
    for (int section = 0; section < SECTION_COUNT; section++)
      references[section][round] = time_fenced(vk, target, kind, section) - empty;
    for (int way = 0; way < 2; way++) {
      run_frame(vk, target, profilers[way], kind);
      const fg_frame *frame = fg_frame_poll(profilers[way]);
      if (!frame || frame->dropped) quit("a frame was not measured");
      const fg_section *timed = frame->root->children;
      for (int section = 0; section < SECTION_COUNT; section++, timed = timed->next)
        errors[way][section][round] = 100 * (timed->duration / references[section][round] - 1);
      fg_frame_recycle(profilers[way], frame);
    }
  }
  double worst = 0;
  for (int section = 0; section < SECTION_COUNT; section++) {
    double error = median(errors[0][section]);
    printf("%-12s%-6s%10.2f ms%+9.1f%%%+16.1f%%\n", FORM_NAMES[kind], SECTIONS[section].name,
           median(references[section]), error, median(errors[1][section]));
    worst = isnan(error) ? INFINITY : fmax(worst, fabs(error));
  }
  return worst;
}

int main(void) {
  engine vk = open_engine();
  draws target = open_draws(&vk);
  fg_profiler *const profilers[] = {make_profiler(&vk, vk.queue, FG_VULKAN_TIMER_AUTO),
                                    make_profiler(&vk, NULL, FG_VULKAN_TIMER_ASYNC)};
  size_unit(&vk, &target, PASSES, &unit.draws);
  size_unit(&vk, &target, DISPATCHES, &unit.dispatches);
  VkPhysicalDeviceProperties device;
  vkGetPhysicalDeviceProperties(vk.physical_device, &device);
  printf("%s\n%-18s%13s%10s%17s\n", device.deviceName, "", "fenced", "auto", "bare timestamps");
  double worst = 0;
  for (form kind = ONE_PASS; kind < FORM_COUNT; kind++)
    worst = fmax(worst, measure(&vk, &target, profilers, kind));
  printf("the worst error of auto is %.1f%%; the target is %d%%\n", worst, TARGET_PERCENT);
  for (int way = 0; way < 2; way++)
    fg_profiler_destroy(profilers[way]);
  close_draws(&vk, &target);
  close_engine(&vk);
  return worst > TARGET_PERCENT;
}
