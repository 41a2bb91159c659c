#include "inject/draw_timer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "inject/reporting.h"
#include "inject/sources.h"
#include "profiler/merged_names.h"

// Each costs a round trip to the GPU, and a program in immediate mode may make millions.
enum { MOST_CALLS = 20000, POLL_PAUSE_NS = 20000 };
enum { FRAGMENTS, PRIMITIVES };
static const GLenum STATISTICS[] = {GL_FRAGMENT_SHADER_INVOCATIONS, GL_PRIMITIVES_SUBMITTED};

void fg_draw_timer_push_group(fg_draw_timer *timer, const char *name, size_t length) {
  if (timer->depth++ >= FG_GROUP_DEPTH) return;
  length = name ? strnlen(name, length < FG_MAX_SECTION_NAME ? length : FG_MAX_SECTION_NAME) : 0;
  name = length ? fg_merged_name(fg_settings_get()->merged_names, name, &length) : "";
  snprintf(timer->groups[timer->depth - 1], FG_LABEL_SIZE, "%.*s", (int)length, name);
}

void fg_draw_timer_pop_group(fg_draw_timer *timer) {
  if (timer->depth > 0) timer->depth--;
}

// The label of the vertex array, or of one of its buffers, or else the innermost debug group.
static void find_label(fg_context *context, fg_draw_timer *timer) {
  fg_objects *objects = &context->objects;
  fg_objects_lock(objects);
  const fg_object *array = NULL;
  if (!timer->draw.is_dispatch)
    array = fg_object_find(objects, GL_VERTEX_ARRAY, objects->vertex_array);
  const char *label = array ? array->label : "";
  for (size_t slot = 0; array && !*label && slot < array->slots; slot++)
    if (array->held[slot]) label = array->held[slot]->label;
  if (!*label && timer->depth > 0 && timer->depth <= FG_GROUP_DEPTH)
    label = timer->groups[timer->depth - 1];
  snprintf(timer->label, sizeof timer->label, "%s", label);
  fg_objects_unlock(objects);
}

static bool has_timestamps(const fg_context *context, const fg_draw_timer *timer) {
  return context->mode != FG_BOUNDARY_NONE && timer->batch;
}

// Where timestamps alone are right, both go to the GPU together with the call, so that no wait is
// between them. A tile-based renderer draws only when it is waited for.
static void start(fg_context *context, fg_draw_timer *timer) {
  const fg_timer *clock = &context->timer;
  fg_context_flush_vertices(context);
  if (timer->statistics) fg_statistics_start(timer->statistics);
  if (!has_timestamps(context, timer)) return;
  clock->wait_idle(clock->self);
  clock->stamp(clock->self, timer->batch, 0);
  if (context->mode == FG_BOUNDARY_SERIAL) clock->wait_idle(clock->self);
}

static uint64_t read_elapsed(const fg_timer *clock, void *batch) {
  uint64_t ticks[2], deadline = fg_now() + FG_LATEST_RESULT_NS;
  double scale;
  fg_timer_status status;
  while ((status = clock->read(clock->self, batch, 2, ticks, &scale)) == FG_TIMER_PENDING &&
         fg_now() < deadline)
    fg_sleep(POLL_PAUSE_NS);
  if (status != FG_TIMER_READY || ticks[1] < ticks[0]) return FG_UNKNOWN;
  return (uint64_t)((double)(ticks[1] - ticks[0]) * scale);
}

static uint64_t stop(fg_context *context, fg_draw_timer *timer,
                     uint64_t counts[FG_MOST_STATISTICS]) {
  const fg_timer *clock = &context->timer;
  uint64_t elapsed = FG_UNKNOWN;
  fg_context_flush_vertices(context);
  if (has_timestamps(context, timer)) {
    if (context->mode == FG_BOUNDARY_SERIAL) clock->wait_idle(clock->self);
    clock->stamp(clock->self, timer->batch, 1);
    clock->wait_idle(clock->self);
    elapsed = read_elapsed(clock, timer->batch);
  }
  counts[FRAGMENTS] = counts[PRIMITIVES] = FG_UNKNOWN;
  if (timer->statistics) fg_statistics_stop(timer->statistics, counts);
  return elapsed;
}

static void get_ready(fg_context *context, fg_draw_timer *timer) {
  const fg_timer *clock = &context->timer;
  timer->is_ready = true;
  timer->statistics = fg_statistics_create(context, STATISTICS, FG_COUNT(STATISTICS));
  if (!clock->valid_bits || clock->reserve(clock->self, &timer->batch, 2) || !timer->batch) return;
  clock->free_batch(clock->self, timer->batch);
  timer->batch = NULL;
}

bool fg_draw_timer_begin(fg_context *context, fg_draw_timer *timer, const char *section,
                         bool is_its_first, bool is_dispatch, GLenum mode) {
  if (!timer->is_ready) get_ready(context, timer);
  if (timer->frame != fg_open_frame) timer->count = 0;
  timer->frame = fg_open_frame;
  if (++timer->count == MOST_CALLS + 1)
    fg_draws_send_problem((uint32_t)timer->frame, "only a frame's first 20,000 are timed");
  if (timer->count > MOST_CALLS) return false;
  timer->draw = (fg_timed_draw){.section = section,
                                .is_dispatch = is_dispatch,
                                .label = timer->label,
                                .shader = fg_sources_send(context, is_dispatch)};
  find_label(context, timer);
  timer->mode = mode;
  timer->triangles_before = context->counters[FG_COUNTER_TRIANGLES];
  if (is_its_first) { // on a tile-based renderer, the cost of timing grows with the target
    uint64_t counts[FG_MOST_STATISTICS];
    start(context, timer);
    fg_draws_send_boundary((uint32_t)timer->frame, stop(context, timer, counts));
  }
  start(context, timer);
  return true;
}

void fg_draw_timer_end(fg_context *context, fg_draw_timer *timer) {
  fg_timed_draw *draw = &timer->draw;
  uint64_t counts[FG_MOST_STATISTICS];
  draw->nanoseconds = stop(context, timer, counts);
  draw->fragments = counts[FRAGMENTS];
  draw->triangles = context->counters[FG_COUNTER_TRIANGLES] - timer->triangles_before;
  bool has_triangles = timer->mode == GL_TRIANGLES || timer->mode == GL_TRIANGLE_STRIP ||
                       timer->mode == GL_TRIANGLE_FAN;
  if (draw->triangles >= FG_UNKNOWN_MARK)
    draw->triangles = has_triangles ? counts[PRIMITIVES] : FG_UNKNOWN;
  if (draw->is_dispatch) draw->triangles = draw->fragments = FG_UNKNOWN;
  fg_draws_send((uint32_t)timer->frame, draw);
}

void fg_draw_timer_free(fg_context *context, fg_draw_timer *timer) {
  if (timer->batch) context->timer.free_batch(context->timer.self, timer->batch);
  free(timer->statistics);
}
