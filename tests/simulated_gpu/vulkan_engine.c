// An engine that links the C library, with the model in place of a Vulkan queue.
//
//   simulated_vulkan                                   prints the timer check's verdict
//   simulated_vulkan [NAME draw|compute ROWS LOOPS]... also plays frames with these sections
#include <stdlib.h>
#include <string.h>

#include "library/library.h"
#include "vulkan.h"

enum { FRAMES = 40, WORDS_OF_A_SECTION = 4, MAX_SECTIONS = 64 };

static _Noreturn void quit(const char *problem) {
  fprintf(stderr, "%s\n", problem);
  exit(1);
}

static const char *name_of(fg_boundary_mode mode) {
  if (mode == FG_BOUNDARY_ASYNC) return "async";
  return mode == FG_BOUNDARY_SERIAL ? "serial" : "none";
}

static void record_section(fg_profiler *profiler, const fg_loads *loads, char **words) {
  fg_load work = {.kind = strcmp(words[1], "compute") == 0 ? FG_LOAD_COMPUTE : FG_LOAD_DRAW,
                  .units = 1,
                  .rows = (int)strtol(words[2], NULL, 10),
                  .loops = (int)strtol(words[3], NULL, 10)};
  fg_section_begin(profiler, words[0]);
  loads->issue(loads->self, &work);
  fg_section_end(profiler);
}

int main(int argc, char **argv) {
  static gpu_model gpu;
  static const fg_api API = {.name = "vulkan", .idle_at_destroy = true};
  gpu_open(&gpu);
  fg_profiler_setup setup = {
      .api = &API, .timer = simulated_vulkan_timer(&gpu), .max_entries = MAX_SECTIONS};
  snprintf(setup.renderer, sizeof setup.renderer, "Simulated GPU (%s)", gpu.profile->name);
  fg_loads loads = simulated_vulkan_loads(&gpu);

  fg_timer_check check;
  fg_error error;
  if (!fg_timer_check_run(&setup.timer, &loads, &check, &error)) quit(error.message);
  printf("modes: %s %s\n", name_of(check.verdict[FG_LOAD_DRAW]),
         name_of(check.verdict[FG_LOAD_COMPUTE]));
  for (size_t i = 0; i < check.load_count; i++) {
    const fg_checked_load *load = &check.loads[i];
    printf("  %s: %d rows, %d loops, %.0f us; async x%.2f, serial x%.2f\n", load->name,
           load->work.rows, load->work.loops, load->reference / 1e3, check.async.ratios[i],
           check.serial.ratios[i]);
  }
  if (argc == 1) return 0;

  fg_library_take_verdict(&setup, &check);
  fg_profiler *profiler = fg_library_create(&setup, "simulated_vulkan");
  if (!profiler) quit(fg_last_error());
  for (int frame = 0; frame < FRAMES; frame++) {
    fg_frame_begin(profiler);
    for (int word = 1; word + WORDS_OF_A_SECTION <= argc; word += WORDS_OF_A_SECTION)
      record_section(profiler, &loads, argv + word);
    fg_frame_end(profiler);
    setup.timer.wait_idle(&gpu);
  }
  fg_profiler_destroy(profiler);
  return 0;
}
