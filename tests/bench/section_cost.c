// The CPU cost of one async section, read-back included: through the C library and in a scene, in
// turns with bare timestamps and with Tracy's zone. The argument is tracy_zone.cpp as a module.
//
// llvmpipe's own thread writes each query, so the cost of a timestamp depends on how far apart the
// two threads run: on an EPYC it doubles while their cores share no cache. So the figures are taken
// again with all threads on one core, which tells that effect from a change in our own cost.
#include <dirent.h>
#include <net/if.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "framegate/gl.h"
#include "gfx/gfx_internal.h"
#include "gfx/gl/backend.h"
#include "gfx/gl/device.h"
#include "gfx/loop.h"
#include "platform/platform.h"

enum { SECTIONS = 200, FRAMES = 10, ROUNDS = 151, NO_SUCH_COMMAND = 99 };

static char names[SECTIONS][16];
static fg_device *device;
static const GladGLContext *gl;
static GLuint queries[2 * SECTIONS + 1];
static fg_profiler *profiler;
static fg_gfx *gfx;
static fg_loop *loop;
static fg_samples samples;
static void (*tracy_zones)(int count), (*tracy_collect)(void);

static void must(bool done, const char *problem) {
  if (done) return;
  fprintf(stderr, "error: %s\n", problem);
  exit(3);
}

static void finish(void) {
  fg_device_wait_idle(device);
}

static void stamps(int count) {
  for (int i = 0; i <= count; i++)
    gl->QueryCounter(queries[i], GL_TIMESTAMP);
  finish();
  GLuint64 tick;
  for (int i = 0; i <= count; i++)
    gl->GetQueryObjectui64v(queries[i], GL_QUERY_RESULT, &tick);
}

static void two_stamps_frame(int sections) {
  stamps(2 * sections);
}

static void tracy_frame(int sections) {
  tracy_zones(sections + 1);
  finish();
  tracy_collect();
}

static void library_frame(int sections) {
  fg_frame_begin(profiler);
  for (int i = 0; i < sections; i++) {
    fg_section_begin(profiler, names[i]);
    fg_section_end(profiler);
  }
  must(fg_frame_end(profiler) && fg_profiler_wait(profiler), fg_last_error());
  const fg_frame *frame = fg_frame_poll(profiler);
  must(frame && !frame->dropped, "a frame was dropped");
  fg_frame_recycle(profiler, frame);
}

// A section with no command in it takes no timestamp, so each gets one that replay skips.
static void scene_frame(int sections) {
  fg_loop_record(loop);
  for (int i = 0; i < SECTIONS; i++) {
    if (i < sections) fg_section_open(gfx, names[i], strlen(names[i]));
    fg_command_add(gfx, (fg_command_kind)NO_SUCH_COMMAND, sizeof(fg_command));
    if (i < sections) fg_section_close(gfx);
  }
  fg_frame_plan plan = {.mode = FG_BOUNDARY_ASYNC, .destination = &samples};
  must(fg_loop_submit(loop, &plan) && fg_loop_drain(loop), fg_gfx_error(gfx)->message);
}

static double section_cost(void (*frame)(int sections)) {
  uint64_t times[2];
  frame(SECTIONS);
  for (int full = 0; full < 2; full++) {
    uint64_t began = fg_now();
    for (int i = 0; i < FRAMES; i++)
      frame(full * SECTIONS);
    times[full] = fg_now() - began;
  }
  return ((double)times[1] - (double)times[0]) / (FRAMES * SECTIONS);
}

static int compare(const void *a, const void *b) {
  double difference = *(const double *)a - *(const double *)b;
  return (difference > 0) - (difference < 0);
}

// With no `bases`, the median of the values themselves.
static double median_ratio(const double *values, const double *bases) {
  double ratios[ROUNDS];
  for (int i = 0; i < ROUNDS; i++)
    ratios[i] = values[i] / (bases ? bases[i] : 1);
  qsort(ratios, ROUNDS, sizeof *ratios, compare);
  return ratios[ROUNDS / 2];
}

// Tracy's client listens on a port and broadcasts from the moment that it is loaded.
static void load_tracy(const char *module) {
  struct if_nameindex *interfaces = if_nameindex();
  must(interfaces && !interfaces[1].if_name, "Tracy is loaded only under `unshare -n`");
  if_freenameindex(interfaces);
  const fg_symbol symbols[] = {{"tracy_zones", &tracy_zones}, {"tracy_collect", &tracy_collect}};
  fg_error error;
  must(fg_dlopen_symbols(module, symbols, FG_COUNT(symbols), &error), error.message);
}

static void set_up(void) {
  static fg_breadcrumbs breadcrumbs;
  fg_error error;
  must(fg_platform_egl.open(0, &error), error.message);
  const fg_device_request request = {.get_proc = fg_platform_egl.get_proc};
  must((device = fg_device_create(&fg_gl_backend, &request, &error)), error.message);
  gl = &((fg_gl_device *)device)->raw;
  must((gfx = fg_gfx_create(device, 16, 16, &error)), error.message);
  must((loop = fg_loop_create(gfx, &breadcrumbs)), "out of memory");
  profiler =
      fg_gl_create(&(fg_gl_desc){.get_proc = fg_platform_egl.get_proc, .timer = FG_GL_TIMER_ASYNC});
  must(profiler, fg_last_error());
  gl->GenQueries(FG_COUNT(queries), queries);
  for (int i = 0; i < SECTIONS; i++)
    snprintf(names[i], sizeof names[i], "light %d", i);
}

static void move_threads_to_one_core(void) {
  cpu_set_t core;
  CPU_ZERO(&core);
  CPU_SET(sched_getcpu(), &core);
  DIR *threads = opendir("/proc/self/task");
  must(threads, "cannot list the threads");
  for (const struct dirent *entry; (entry = readdir(threads));) {
    pid_t thread = (pid_t)strtol(entry->d_name, NULL, 10);
    must(!thread || sched_setaffinity(thread, sizeof core, &core) == 0, "cannot move a thread");
  }
  closedir(threads);
}

// Returns whether every target is met.
static bool measure(const char *title, bool with_targets) {
  static struct {
    const char *name;
    void (*frame)(int sections);
    double target, costs[ROUNDS];
  } ways[] = {{.name = "two bare timestamps", .frame = two_stamps_frame},
              {.name = "one bare timestamp", .frame = stamps},
              {.name = "the C library", .frame = library_frame, .target = 0.65},
              {.name = "a scene, back to back", .frame = scene_frame, .target = 0.5},
              {.name = "Tracy's GL zone", .frame = tracy_frame}};
  size_t count = tracy_zones ? FG_COUNT(ways) : FG_COUNT(ways) - 1;
  for (size_t round = 0; round < ROUNDS; round++)
    for (size_t i = round; i < round + count; i++)
      ways[i % count].costs[round] = section_cost(ways[i % count].frame);

  bool met = true;
  printf("%s, %s\n", device->renderer, title);
  for (size_t i = 0; i < count; i++) {
    printf("%-22s %5.0f ns  x%.2f of two timestamps", ways[i].name,
           median_ratio(ways[i].costs, NULL), median_ratio(ways[i].costs, ways[0].costs));
    if (tracy_zones) {
      double ratio = median_ratio(ways[i].costs, ways[count - 1].costs);
      printf("  x%.2f of Tracy", ratio);
      if (with_targets && ways[i].target) {
        printf(" (target: at most %.2f)", ways[i].target);
        met &= ratio <= ways[i].target;
      }
    }
    printf("\n");
  }
  return met;
}

int main(int argc, char **argv) {
  if (argc > 1) load_tracy(argv[1]);
  set_up();
  bool met = measure("threads on any core", true);
  move_threads_to_one_core();
  measure("threads on one core", false);
  if (!tracy_zones) printf("The targets are shares of Tracy's cost: set TRACY to its prefix.\n");
  return !met;
}
