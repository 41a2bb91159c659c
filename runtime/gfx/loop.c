#include "gfx/loop.h"

#include <stdlib.h>

#include "base/clock.h"
#include "gfx/filter.h"
#include "profiler/interval.h"
#include "profiler/session.h"

enum { FRAMES_IN_FLIGHT = 2, MAX_UNREAD_FRAMES = 64 };

struct fg_loop {
  fg_gfx *gfx;
  fg_breadcrumbs *breadcrumbs;
  fg_session session;
  bool store_failed; // in the last poll, for lack of memory
  fg_fence *fences[FRAMES_IN_FLIGHT];
  size_t next_fence;
  fg_interval interval; // not begun after a pause, which is no part of any frame
  uint32_t depth, isolated_depth;
  fg_call_total call_totals[];
};

static void mark_unknown_triangles(fg_record *record) {
  if (record->spans.items[0].counters[FG_COUNTER_TRIANGLES] < FG_UNKNOWN_MARK) return;
  for (size_t i = 0; i < record->spans.count; i++) {
    uint64_t *triangles = &record->spans.items[i].counters[FG_COUNTER_TRIANGLES];
    if (*triangles >= FG_UNKNOWN_MARK) *triangles = FG_UNKNOWN;
  }
}

static void store_frame(void *self, fg_record *record) {
  fg_loop *loop = self;
  mark_unknown_triangles(record);
  if (loop->gfx->filter) fg_log_take(&loop->gfx->filter->log, record);
  if (record->destination && !fg_samples_add(record->destination, record))
    loop->store_failed = true;
}

// Stops a collection at any failure, which it leaves in the scene's error.
static bool check_scene(void *self) {
  fg_loop *loop = self;
  fg_gfx *gfx = loop->gfx;
  bool store_failed = loop->store_failed;
  loop->store_failed = false;
  if (!fg_gfx_check(gfx)) return false;
  if (store_failed) return fg_fail_memory(&gfx->error);
  if (loop->session.lost) return fg_device_lose(gfx->device, &gfx->error);
  return true;
}

fg_loop *fg_loop_create(fg_gfx *gfx, fg_breadcrumbs *breadcrumbs) {
  size_t call_count = gfx->device->backend->calls->count;
  fg_loop *loop = calloc(1, sizeof *loop + call_count * sizeof(fg_call_total));
  fg_frame_sink sink = {loop, store_frame, check_scene};
  if (!loop ||
      !fg_session_init(&loop->session, &gfx->device->timer, gfx->counters, &gfx->paths, sink)) {
    free(loop);
    fg_fail_memory(&gfx->error);
    return NULL;
  }
  loop->gfx = gfx;
  loop->breadcrumbs = breadcrumbs;
  return loop;
}

static void wait_for_slot(fg_loop *loop, size_t slot) {
  fg_device *device = loop->gfx->device;
  if (loop->fences[slot]) device->backend->wait(device, loop->fences[slot]);
  loop->fences[slot] = NULL;
}

static void wait_for_all(fg_loop *loop) {
  for (size_t slot = 0; slot < FRAMES_IN_FLIGHT; slot++)
    wait_for_slot(loop, slot);
}

void fg_loop_destroy(fg_loop *loop) {
  if (!loop) return;
  wait_for_all(loop); // or this scene's work would slow the next one's
  fg_session_free(&loop->session);
  free(loop);
}

void fg_loop_record(fg_loop *loop) {
  fg_gfx *gfx = loop->gfx;
  if (!loop->interval.began) fg_interval_next(&loop->interval, NULL, true);
  // Every frame starts from the same picture and depth, however many came before it. The clear is
  // the runner's, so it is sent now, ahead of the frame's first timestamp.
  gfx->in_frame = true;
  fg_pass_desc clear = {
      .clear_color = true, .clear_depth = true, .color = {0, 0, 0, 1}, .depth = 1};
  if (fg_pass_begin(gfx, &clear))
    fg_pass_end(gfx);
  else
    gfx->replay_error = gfx->error;
  fg_commands_replay(gfx, NULL, false);
  gfx->section_count = 0;
  if (gfx->filter) fg_log_begin_frame(&gfx->filter->log);
  gfx->memory.recent_peak = gfx->memory.accounts.items[FG_ROOT_PATH].bytes;
  fg_stopwatch_start(&gfx->recording);
}

static bool end_recording(fg_gfx *gfx) {
  bool recorded = fg_flush_deferred(gfx) && (!gfx->filter || fg_filter_frame(gfx));
  gfx->in_frame = false;
  if (!recorded) return false;
  if (gfx->open_path != FG_ROOT_PATH)
    return FG_REFUSE(gfx, "section \"%s\" is still open at the end of the frame",
                     gfx->paths.nodes.items[gfx->open_path].name);
  if (gfx->pass_depth > 0) return FG_REFUSE(gfx, "a pass is still open at the end of the frame");
  return true;
}

// Sections were named and balanced as they were recorded, so these two need no stack.
static void enter_section(void *self, uint32_t path, bool after_work) {
  fg_loop *loop = self;
  const fg_path *node = &loop->gfx->paths.nodes.items[path];
  fg_recorder_enter(loop->session.recorder, path, after_work);
  const fg_timer *timer = &loop->gfx->device->timer;
  if (++loop->depth == loop->isolated_depth && timer->drain) timer->drain(timer->self);
  fg_breadcrumbs_enter(loop->breadcrumbs, node->name, node->length);
}

static void leave_section(void *self, bool after_work) {
  fg_loop *loop = self;
  // The log's empty sections are there to be timed.
  bool logs_calls = loop->gfx->filter && loop->gfx->filter->log.is_on;
  fg_recorder_leave(loop->session.recorder, after_work || logs_calls);
  loop->depth--;
  fg_breadcrumbs_leave(loop->breadcrumbs);
}

// Collects finished frames, and waits until no more than `unread` are left.
static bool collect(fg_loop *loop, size_t unread) {
  fg_wait_result result = fg_session_wait(&loop->session, unread);
  if (result == FG_WAIT_TIMED_OUT)
    return fg_fail(&loop->gfx->error, FG_UNAVAILABLE,
                   "the driver finished a frame, but never delivered its timestamps");
  return result == FG_WAIT_DONE;
}

// Returns whether any command came after the last boundary.
static bool replay(fg_loop *loop, const fg_frame_plan *plan) {
  fg_meter *meter = loop->gfx->device->meter;
  if (plan->destination && !plan->count_shader_runs) meter->totals = loop->call_totals;
  loop->depth = 0;
  fg_section_listener listener = {loop, enter_section, leave_section};
  bool after_work = fg_commands_replay(loop->gfx, &listener, plan->count_shader_runs);
  meter->totals = NULL;
  return after_work;
}

bool fg_loop_submit(fg_loop *loop, const fg_frame_plan *plan) {
  fg_gfx *gfx = loop->gfx;
  gfx->script_scale = fg_stopwatch_scale(&gfx->recording);
  uint64_t recorded = fg_now();
  uint64_t script = recorded - gfx->recording.began;
  if (!end_recording(gfx)) return false;
  bool logs_pipelines = gfx->pipeline_log && plan->destination;
  if (logs_pipelines && !fg_pipeline_log_frame(gfx, gfx->passes[0].target)) return false;

  size_t slot = loop->next_fence++ % FRAMES_IN_FLIGHT;
  wait_for_slot(loop, slot);
  uint64_t queued = fg_now() - recorded;

  gfx->counters[FG_COUNTER_SCRIPT] = 0;
  loop->session.expected_sections = gfx->section_count;
  if (!fg_session_begin_frame(&loop->session, plan->mode)) return fg_fail_memory(&gfx->error);
  bool after_work = replay(loop, plan);
  gfx->counters[FG_COUNTER_SCRIPT] = script;
  fg_record *record = fg_session_end_frame(&loop->session, after_work);
  loop->fences[slot] = gfx->device->backend->submit(gfx->device);

  record->index = plan->index;
  record->destination = plan->destination;
  record->gauges[FG_GAUGE_WAIT_QUEUE] = (double)queued;
  record->gauges[FG_GAUGE_MEMORY] = (double)gfx->memory.recent_peak;
  fg_interval_next(&loop->interval, record, true);
  return collect(loop, MAX_UNREAD_FRAMES);
}

bool fg_loop_submit_fenced(fg_loop *loop, uint64_t *nanoseconds) {
  fg_gfx *gfx = loop->gfx;
  if (!end_recording(gfx)) return false;
  fg_device_wait_idle(gfx->device);
  uint64_t began = fg_now();
  fg_commands_replay(gfx, NULL, false);
  fg_device_wait_idle(gfx->device);
  *nanoseconds = fg_now() - began;
  loop->interval.began = 0;
  return fg_gfx_check(gfx);
}

void fg_loop_isolate(fg_loop *loop, uint32_t depth) {
  loop->isolated_depth = depth;
}

bool fg_loop_drain(fg_loop *loop) {
  wait_for_all(loop);
  loop->interval.began = 0;
  return collect(loop, 0);
}

size_t fg_loop_entries(const fg_loop *loop) {
  return loop->gfx->section_count + 1;
}

const fg_paths *fg_loop_paths(const fg_loop *loop) {
  return &loop->gfx->paths;
}

fg_compute_use fg_loop_compute_use(const fg_loop *loop) {
  return loop->gfx->compute_use;
}

const fg_memory_accounts *fg_loop_memory(const fg_loop *loop) {
  return &loop->gfx->memory;
}

const fg_call_total *fg_loop_call_totals(const fg_loop *loop) {
  return loop->call_totals;
}
