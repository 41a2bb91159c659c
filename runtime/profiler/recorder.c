#include "profiler/recorder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/stopwatch.h"
#include "profiler/paths.h"
#include "profiler/ticks.h"

typedef struct frame {
  fg_record record; // first, so that a record's address is its frame's
  fg_boundary_mode mode;
  bool given_up;
  void *batch;
  size_t batch_size;
  struct frame *next;       // in the queue or the free list
  struct frame *next_owned; // every frame, wherever it is, for the final sweep
} frame;

struct fg_recorder {
  const fg_timer *timer;
  const uint64_t *counters;
  frame *owned, *spare, *oldest, *newest;
  size_t in_flight;
  bool lost;
  FG_ARRAY(uint64_t) ticks;
  uint64_t last_tick; // of the last frame that was read
  bool has_last_tick;

  frame *open;
  uint32_t open_span;
  fg_stopwatch watch;     // until a frame ends, its CPU times are in counts of this
  uint64_t boundary_time; // of the open frame, waits included
  uint64_t boundary_cost; // the same, without the waits for real work
};

fg_recorder *fg_recorder_create(const fg_timer *timer, const uint64_t *counters) {
  fg_recorder *profiler = calloc(1, sizeof *profiler);
  if (!profiler) return NULL;
  profiler->timer = timer;
  profiler->counters = counters;
  return profiler;
}

void fg_recorder_destroy(fg_recorder *profiler) {
  if (!profiler) return;
  for (frame *next, *current = profiler->owned; current; current = next) {
    next = current->next_owned;
    if (current->batch) profiler->timer->free_batch(profiler->timer->self, current->batch);
    free(current->record.spans.items);
    free(current->record.boundaries.items);
    free(current);
  }
  free(profiler->ticks.items);
  free(profiler);
}

static bool reserve_boundaries(fg_recorder *profiler, frame *target, size_t count) {
  if (!FG_RESERVE(target->record.boundaries, count)) return false;
  if (target->mode == FG_BOUNDARY_NONE || count <= target->batch_size) return true;
  size_t size = target->record.boundaries.capacity;
  if (!FG_RESERVE(profiler->ticks, size)) return false;
  if (!profiler->timer->reserve(profiler->timer->self, &target->batch, size)) return false;
  target->batch_size = size;
  return true;
}

// Returns the index of the boundary at this point of the frame.
static uint32_t boundary(fg_recorder *profiler, bool after_work) {
  frame *open = profiler->open;
  fg_record *record = &open->record;
  size_t index = record->boundaries.count;
  if (!after_work) return (uint32_t)index - 1;
  if (!reserve_boundaries(profiler, open, index + 1)) {
    record->dropped = FG_DROP_INCOMPLETE;
    return (uint32_t)index - 1;
  }

  const fg_timer *timer = profiler->timer;
  uint64_t reached = fg_stopwatch_read(&profiler->watch), idle = reached;
  if (open->mode == FG_BOUNDARY_SERIAL) {
    timer->wait_idle(timer->self);
    idle = fg_stopwatch_read(&profiler->watch);
  }
  if (open->mode != FG_BOUNDARY_NONE) timer->stamp(timer->self, open->batch, index);
  if (open->mode == FG_BOUNDARY_SERIAL) timer->wait_idle(timer->self);
  uint64_t left = fg_stopwatch_read(&profiler->watch);

  record->boundaries.items[record->boundaries.count++] =
      (fg_boundary){.gpu = NAN, .cpu = reached, .cpu_net = reached - profiler->boundary_time};
  profiler->boundary_time += left - reached;
  profiler->boundary_cost += left - idle;
  return (uint32_t)index;
}

static bool is_bracketed(const fg_recorder *profiler, const frame *asked) {
  return asked->mode != FG_BOUNDARY_NONE && profiler->timer->begin_batch;
}

static frame *take_frame(fg_recorder *profiler) {
  frame *taken = profiler->spare;
  if (taken) {
    profiler->spare = taken->next;
    return taken;
  }
  taken = calloc(1, sizeof *taken);
  if (!taken) return NULL;
  taken->next_owned = profiler->owned;
  profiler->owned = taken;
  return taken;
}

bool fg_recorder_begin_frame(fg_recorder *profiler, fg_boundary_mode mode,
                             size_t expected_sections) {
  frame *open = take_frame(profiler);
  if (!open) return false;
  fg_record *record = &open->record;
  open->mode = profiler->timer->valid_bits ? mode : FG_BOUNDARY_NONE;
  if (!FG_RESERVE(record->spans, expected_sections + 1) ||
      !reserve_boundaries(profiler, open, 2 * expected_sections + 2)) {
    fg_recorder_recycle(profiler, record);
    return false;
  }
  record->spans.count = record->boundaries.count = 0;
  record->dropped = FG_NOT_DROPPED;
  open->given_up = false;
  for (int i = 0; i < FG_GAUGE_COUNT; i++)
    record->gauges[i] = NAN;
  profiler->open = open;
  profiler->open_span = 0;
  profiler->boundary_time = profiler->boundary_cost = 0;
  fg_stopwatch_start(&profiler->watch);
  record->began = profiler->watch.began;
  if (is_bracketed(profiler, open))
    profiler->timer->begin_batch(profiler->timer->self, open->batch);
  fg_recorder_enter(profiler, FG_ROOT_PATH, true);
  return true;
}

void fg_recorder_enter(fg_recorder *profiler, uint32_t path, bool after_work) {
  fg_record *record = &profiler->open->record;
  if (!FG_RESERVE(record->spans, record->spans.count + 1)) {
    record->dropped = FG_DROP_INCOMPLETE;
    return;
  }
  fg_span *span = &record->spans.items[record->spans.count];
  span->path = path;
  span->parent = profiler->open_span;
  span->begin = span->end = boundary(profiler, after_work);
  if (profiler->counters) memcpy(span->counters, profiler->counters, sizeof span->counters);
  profiler->open_span = (uint32_t)record->spans.count++;
}

static void take_rise(uint64_t *restrict before, const uint64_t *restrict now) {
  for (int i = 0; i < FG_COUNTER_COUNT; i++)
    before[i] = now[i] - before[i];
}

static void close_span(fg_recorder *profiler, bool after_work) {
  fg_span *span = &profiler->open->record.spans.items[profiler->open_span];
  span->end = boundary(profiler, after_work);
  if (profiler->counters) take_rise(span->counters, profiler->counters);
  profiler->open_span = span->parent;
}

void fg_recorder_leave(fg_recorder *profiler, bool after_work) {
  if (profiler->open_span == 0)
    profiler->open->record.dropped = FG_DROP_INCOMPLETE;
  else
    close_span(profiler, after_work);
}

static void settle_cpu_times(fg_recorder *profiler, fg_record *record) {
  double scale = fg_stopwatch_scale(&profiler->watch);
  for (size_t i = 0; i < record->boundaries.count; i++) {
    fg_boundary *point = &record->boundaries.items[i];
    point->cpu = fg_stopwatch_nanoseconds(point->cpu, scale);
    point->cpu_net = fg_stopwatch_nanoseconds(point->cpu_net, scale);
  }
  record->gauges[FG_GAUGE_BOUNDARY_COST] =
      (double)fg_stopwatch_nanoseconds(profiler->boundary_cost, scale);
}

fg_record *fg_recorder_end_frame(fg_recorder *profiler, bool after_work) {
  frame *ended = profiler->open;
  if (profiler->open_span != 0) ended->record.dropped = FG_DROP_INCOMPLETE;
  profiler->open_span = 0;
  close_span(profiler, after_work);
  if (is_bracketed(profiler, ended))
    profiler->timer->end_batch(profiler->timer->self, ended->batch);
  settle_cpu_times(profiler, &ended->record);

  ended->next = NULL;
  *(profiler->oldest ? &profiler->newest->next : &profiler->oldest) = ended;
  profiler->newest = ended;
  profiler->in_flight++;
  profiler->open = NULL;
  return &ended->record;
}

// A tiny frame may fit within one tick of a coarse clock, but not the gap before it as well.
static bool clock_stopped(fg_recorder *profiler, size_t count) {
  uint64_t last_tick = profiler->ticks.items[count - 1];
  bool stopped = count > 1 && profiler->has_last_tick && last_tick == profiler->last_tick &&
                 last_tick == profiler->ticks.items[0];
  profiler->last_tick = last_tick;
  profiler->has_last_tick = true;
  return stopped;
}

// False while the frame's timestamps are still to come.
static bool resolve(fg_recorder *profiler, frame *oldest) {
  fg_record *record = &oldest->record;
  if (oldest->mode == FG_BOUNDARY_NONE || oldest->given_up) return true;
  if (record->dropped && !is_bracketed(profiler, oldest)) return true;

  const fg_timer *timer = profiler->timer;
  fg_tick_format format = {.valid_bits = timer->valid_bits};
  size_t count = record->dropped ? 0 : record->boundaries.count;
  switch (timer->read(timer->self, oldest->batch, count, profiler->ticks.items,
                      &format.nanoseconds_per_tick)) {
  case FG_TIMER_PENDING:
    return false;
  case FG_TIMER_LOST:
    profiler->lost = true;
    return false;
  case FG_TIMER_DISJOINT:
    for (frame *voided = oldest; voided; voided = voided->next)
      if (voided->mode != FG_BOUNDARY_NONE) voided->record.dropped = FG_DROP_DISJOINT;
    return true;
  case FG_TIMER_UNDELIVERED:
    fg_recorder_give_up(profiler);
    return true;
  case FG_TIMER_READY:
    break;
  }
  if (record->dropped) return true;
  record->dropped = fg_ticks_convert(profiler->ticks.items, count, format, fg_now() - record->began,
                                     record->boundaries.items);
  if (clock_stopped(profiler, count)) record->dropped = FG_DROP_DISJOINT;
  return true;
}

fg_record *fg_recorder_poll(fg_recorder *profiler) {
  frame *oldest = profiler->oldest;
  if (!oldest || (profiler->lost && !oldest->given_up) || !resolve(profiler, oldest)) return NULL;
  profiler->oldest = oldest->next;
  profiler->in_flight--;
  return &oldest->record;
}

void fg_recorder_give_up(fg_recorder *profiler) {
  frame *oldest = profiler->oldest;
  if (!oldest) return;
  oldest->given_up = true;
  if (!oldest->record.dropped) oldest->record.dropped = FG_DROP_UNDELIVERED;
}

void fg_recorder_recycle(fg_recorder *profiler, fg_record *record) {
  frame *recycled = (frame *)record;
  recycled->next = profiler->spare;
  profiler->spare = recycled;
}

size_t fg_recorder_in_flight(const fg_recorder *profiler) {
  return profiler->in_flight;
}

bool fg_recorder_lost(const fg_recorder *profiler) {
  return profiler->lost;
}
