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
  fg_stopwatch stopwatch; // until a frame ends, its CPU times are in counts of this
  uint64_t boundary_time; // of the open frame, waits included
  uint64_t boundary_cost; // the same, without the waits for real work
};

fg_recorder *fg_recorder_create(const fg_timer *timer, const uint64_t *counters) {
  fg_recorder *recorder = calloc(1, sizeof *recorder);
  if (!recorder) return NULL;
  recorder->timer = timer;
  recorder->counters = counters;
  return recorder;
}

void fg_recorder_destroy(fg_recorder *recorder) {
  if (!recorder) return;
  for (frame *next, *current = recorder->owned; current; current = next) {
    next = current->next_owned;
    if (current->batch) recorder->timer->free_batch(recorder->timer->self, current->batch);
    free(current->record.spans.items);
    free(current->record.boundaries.items);
    free(current);
  }
  free(recorder->ticks.items);
  free(recorder);
}

static bool reserve_boundaries(fg_recorder *recorder, frame *target, size_t count) {
  if (!FG_RESERVE(target->record.boundaries, count)) return false;
  if (target->mode == FG_BOUNDARY_NONE || count <= target->batch_size) return true;
  size_t size = target->record.boundaries.capacity;
  if (!FG_RESERVE(recorder->ticks, size)) return false;
  if (!recorder->timer->reserve(recorder->timer->self, &target->batch, size)) return false;
  target->batch_size = size;
  return true;
}

// Returns the stopwatch's reading when the work before the boundary no longer held the CPU up.
static uint64_t take_timestamp(fg_recorder *recorder, size_t index, uint64_t reached) {
  const fg_timer *timer = recorder->timer;
  const frame *open = recorder->open;
  uint64_t idle = reached;
  if (open->mode == FG_BOUNDARY_ASYNC) {
    timer->stamp(timer->self, open->batch, index);
  } else if (open->mode == FG_BOUNDARY_SERIAL && timer->stamp_serial) {
    timer->stamp_serial(timer->self, open->batch, index);
  } else if (open->mode == FG_BOUNDARY_SERIAL) {
    timer->wait_idle(timer->self);
    idle = fg_stopwatch_read(&recorder->stopwatch);
    timer->stamp(timer->self, open->batch, index);
    timer->wait_idle(timer->self);
  } else if (open->mode == FG_BOUNDARY_DRAINED) {
    timer->stamp(timer->self, open->batch, index);
    if (timer->drain) timer->drain(timer->self);
  }
  return idle;
}

// Returns the index of the boundary at this point of the frame.
static uint32_t boundary(fg_recorder *recorder, bool after_work) {
  frame *open = recorder->open;
  fg_record *record = &open->record;
  size_t index = record->boundaries.count;
  if (!after_work) return (uint32_t)index - 1;
  if (!reserve_boundaries(recorder, open, index + 1)) {
    record->dropped = FG_DROP_INCOMPLETE;
    return (uint32_t)index - 1;
  }

  uint64_t reached = fg_stopwatch_read(&recorder->stopwatch);
  uint64_t idle = take_timestamp(recorder, index, reached);
  uint64_t left = fg_stopwatch_read(&recorder->stopwatch);

  record->boundaries.items[record->boundaries.count++] =
      (fg_boundary){.gpu = NAN, .cpu = reached, .cpu_net = reached - recorder->boundary_time};
  recorder->boundary_time += left - reached;
  recorder->boundary_cost += left - idle;
  return (uint32_t)index;
}

// Whether the timer wants begin_batch and end_batch around this frame.
static bool is_bracketed(const fg_recorder *recorder, const frame *asked) {
  return asked->mode != FG_BOUNDARY_NONE && recorder->timer->begin_batch;
}

static frame *take_frame(fg_recorder *recorder) {
  frame *taken = recorder->spare;
  if (taken) {
    recorder->spare = taken->next;
    return taken;
  }
  taken = calloc(1, sizeof *taken);
  if (!taken) return NULL;
  taken->next_owned = recorder->owned;
  recorder->owned = taken;
  return taken;
}

bool fg_recorder_begin_frame(fg_recorder *recorder, fg_boundary_mode mode,
                             size_t expected_sections) {
  frame *open = take_frame(recorder);
  if (!open) return false;
  fg_record *record = &open->record;
  open->mode = recorder->timer->valid_bits ? mode : FG_BOUNDARY_NONE;
  if (!FG_RESERVE(record->spans, expected_sections + 1) ||
      !reserve_boundaries(recorder, open, 2 * expected_sections + 2)) {
    fg_recorder_recycle(recorder, record);
    return false;
  }
  record->spans.count = record->boundaries.count = 0;
  record->dropped = FG_NOT_DROPPED;
  record->gpu_began = 0;
  record->is_beside_frame = false;
  open->given_up = false;
  for (int i = 0; i < FG_GAUGE_COUNT; i++)
    record->gauges[i] = NAN;
  recorder->open = open;
  recorder->open_span = 0;
  recorder->boundary_time = recorder->boundary_cost = 0;
  fg_stopwatch_start(&recorder->stopwatch);
  record->began = recorder->stopwatch.began;
  if (is_bracketed(recorder, open))
    recorder->timer->begin_batch(recorder->timer->self, open->batch);
  fg_recorder_enter(recorder, FG_ROOT_PATH, true);
  return true;
}

void fg_recorder_enter(fg_recorder *recorder, uint32_t path, bool after_work) {
  fg_record *record = &recorder->open->record;
  if (!FG_RESERVE(record->spans, record->spans.count + 1)) {
    record->dropped = FG_DROP_INCOMPLETE;
    return;
  }
  fg_span *span = &record->spans.items[record->spans.count];
  span->path = path;
  span->description = 0;
  span->parent = recorder->open_span;
  span->begin = span->end = boundary(recorder, after_work);
  if (recorder->counters) memcpy(span->counters, recorder->counters, sizeof span->counters);
  recorder->open_span = (uint32_t)record->spans.count++;
}

// Turns the counters' values at the start of a span into their rise over it.
static void take_rise(uint64_t *restrict before, const uint64_t *restrict now) {
  for (int i = 0; i < FG_COUNTER_COUNT; i++)
    before[i] = now[i] - before[i];
}

static void close_span(fg_recorder *recorder, bool after_work) {
  fg_span *span = &recorder->open->record.spans.items[recorder->open_span];
  span->end = boundary(recorder, after_work);
  if (recorder->counters) take_rise(span->counters, recorder->counters);
  recorder->open_span = span->parent;
}

void fg_recorder_leave(fg_recorder *recorder, bool after_work) {
  if (recorder->open_span == 0)
    recorder->open->record.dropped = FG_DROP_INCOMPLETE;
  else
    close_span(recorder, after_work);
}

void fg_recorder_describe(fg_recorder *recorder, uint32_t path, uint32_t description) {
  fg_span *spans = recorder->open->record.spans.items;
  for (uint32_t at = recorder->open_span; at != 0; at = spans[at].parent)
    if (spans[at].path == path) spans[at].description = description;
}

// From counts of the stopwatch to nanoseconds.
static void convert_cpu_times(fg_recorder *recorder, fg_record *record) {
  double scale = fg_stopwatch_scale(&recorder->stopwatch);
  for (size_t i = 0; i < record->boundaries.count; i++) {
    fg_boundary *point = &record->boundaries.items[i];
    point->cpu = fg_stopwatch_nanoseconds(point->cpu, scale);
    point->cpu_net = fg_stopwatch_nanoseconds(point->cpu_net, scale);
  }
  record->gauges[FG_GAUGE_BOUNDARY_COST] =
      (double)fg_stopwatch_nanoseconds(recorder->boundary_cost, scale);
}

fg_record *fg_recorder_end_frame(fg_recorder *recorder, bool after_work) {
  frame *ended = recorder->open;
  if (recorder->open_span != 0) ended->record.dropped = FG_DROP_INCOMPLETE;
  recorder->open_span = 0;
  close_span(recorder, after_work);
  if (is_bracketed(recorder, ended))
    recorder->timer->end_batch(recorder->timer->self, ended->batch);
  convert_cpu_times(recorder, &ended->record);

  ended->next = NULL;
  if (recorder->oldest)
    recorder->newest->next = ended;
  else
    recorder->oldest = ended;
  recorder->newest = ended;
  recorder->in_flight++;
  recorder->open = NULL;
  return &ended->record;
}

// A tiny frame may fit within one tick of a coarse clock, but not the gap before it as well.
static bool clock_stopped(fg_recorder *recorder, size_t count) {
  uint64_t last_tick = recorder->ticks.items[count - 1];
  bool stopped = count > 1 && recorder->has_last_tick && last_tick == recorder->last_tick &&
                 last_tick == recorder->ticks.items[0];
  recorder->last_tick = last_tick;
  recorder->has_last_tick = true;
  return stopped;
}

// False while the frame's timestamps are still to come.
static bool resolve(fg_recorder *recorder, frame *oldest) {
  fg_record *record = &oldest->record;
  if (oldest->mode == FG_BOUNDARY_NONE || oldest->given_up) return true;
  if (record->dropped && !is_bracketed(recorder, oldest)) return true;

  const fg_timer *timer = recorder->timer;
  fg_tick_format format = {.valid_bits = timer->valid_bits};
  size_t count = record->dropped ? 0 : record->boundaries.count;
  switch (timer->read(timer->self, oldest->batch, count, recorder->ticks.items,
                      &format.nanoseconds_per_tick)) {
  case FG_TIMER_PENDING:
    return false;
  case FG_TIMER_LOST:
    recorder->lost = true;
    return false;
  case FG_TIMER_DISJOINT:
    for (frame *voided = oldest; voided; voided = voided->next)
      if (voided->mode != FG_BOUNDARY_NONE) voided->record.dropped = FG_DROP_DISJOINT;
    return true;
  case FG_TIMER_UNDELIVERED:
    fg_recorder_give_up(recorder);
    return true;
  case FG_TIMER_READY:
    break;
  }
  if (record->dropped) return true;
  record->dropped = fg_ticks_convert(recorder->ticks.items, count, format, fg_now() - record->began,
                                     record->boundaries.items);
  if (!record->dropped)
    record->gpu_began = fg_ticks_to_nanoseconds(recorder->ticks.items[0], format);
  if (clock_stopped(recorder, count)) record->dropped = FG_DROP_DISJOINT;
  return true;
}

fg_record *fg_recorder_poll(fg_recorder *recorder) {
  frame *oldest = recorder->oldest;
  if (!oldest) return NULL;
  if (recorder->lost && !oldest->given_up) return NULL;
  if (!resolve(recorder, oldest)) return NULL;
  recorder->oldest = oldest->next;
  recorder->in_flight--;
  return &oldest->record;
}

void fg_recorder_give_up(fg_recorder *recorder) {
  frame *oldest = recorder->oldest;
  if (!oldest) return;
  oldest->given_up = true;
  if (!oldest->record.dropped) oldest->record.dropped = FG_DROP_UNDELIVERED;
}

void fg_recorder_recycle(fg_recorder *recorder, fg_record *record) {
  frame *recycled = (frame *)record;
  recycled->next = recorder->spare;
  recorder->spare = recycled;
}

size_t fg_recorder_in_flight(const fg_recorder *recorder) {
  return recorder->in_flight;
}

bool fg_recorder_lost(const fg_recorder *recorder) {
  return recorder->lost;
}
