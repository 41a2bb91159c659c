#include "profiler/recorder.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/hints.h"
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
  size_t quick_room; // the boundaries that take_quick_boundary may add to the open frame
  // Until a frame ends, each boundary has two raw readings of this: `cpu` from before its
  // timestamp, and `cpu_net` from after it. The less runs between two timestamps, the better the
  // CPU hides the driver's cache misses, so the arithmetic waits for the end of the frame.
  fg_stopwatch stopwatch;
  uint64_t waited; // for real work, in the open frame's boundaries; in counts of the stopwatch
};

fg_recorder *fg_recorder_create(const fg_timer *timer, const uint64_t *counters) {
  fg_recorder *recorder = calloc(1, sizeof *recorder);
  if (!recorder) return NULL;
  recorder->timer = timer;
  recorder->counters = counters;
  fg_stopwatch_start(&recorder->stopwatch);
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
  size_t size = target->record.boundaries.capacity;
  if (target->mode != FG_BOUNDARY_NONE && size > target->batch_size) {
    if (!FG_RESERVE(recorder->ticks, size)) return false;
    if (!recorder->timer->reserve(recorder->timer->self, &target->batch, size)) return false;
    target->batch_size = size;
  }
  bool is_quick = target->mode == FG_BOUNDARY_ASYNC && recorder->stopwatch.has_counter;
  recorder->quick_room = is_quick ? size : 0;
  return true;
}

static void take_timestamp(fg_recorder *recorder, size_t index) {
  const fg_timer *timer = recorder->timer;
  const frame *open = recorder->open;
  if (open->mode == FG_BOUNDARY_ASYNC) {
    timer->stamp(timer->self, open->batch, index);
  } else if (open->mode == FG_BOUNDARY_SERIAL && timer->stamp_serial) {
    timer->stamp_serial(timer->self, open->batch, index);
  } else if (open->mode == FG_BOUNDARY_SERIAL) {
    timer->wait_idle(timer->self);
    uint64_t idle = fg_stopwatch_raw(&recorder->stopwatch);
    recorder->waited += idle - open->record.boundaries.items[index].cpu;
    timer->stamp(timer->self, open->batch, index);
    timer->wait_idle(timer->self);
  } else if (open->mode == FG_BOUNDARY_DRAINED) {
    timer->stamp(timer->self, open->batch, index);
    if (timer->drain) timer->drain(timer->self);
  }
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
  fg_boundary *point = &record->boundaries.items[record->boundaries.count++];
  point->cpu = fg_stopwatch_raw(&recorder->stopwatch);
  take_timestamp(recorder, index);
  point->cpu_net = fg_stopwatch_raw(&recorder->stopwatch);
  return (uint32_t)index;
}

// The same for the usual case, with nothing to decide: async, with room, and on the CPU's counter.
static inline void take_quick_boundary(const fg_recorder *recorder, frame *open) {
  size_t index = open->record.boundaries.count++;
  fg_boundary *point = &open->record.boundaries.items[index];
  point->cpu = FG_READ_COUNTER();
  recorder->timer->stamp(recorder->timer->self, open->batch, index);
  point->cpu_net = FG_READ_COUNTER();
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
  recorder->waited = 0;
  fg_stopwatch_start(&recorder->stopwatch);
  record->began = recorder->stopwatch.began;
  if (is_bracketed(recorder, open))
    recorder->timer->begin_batch(recorder->timer->self, open->batch);
  fg_recorder_enter(recorder, FG_ROOT_PATH, true);
  return true;
}

// Replay sets the script's time just before it enters a section, and a wide load that takes in so
// recent a store stalls the CPU. So that counter is copied by itself, which `volatile` ensures.
static void note_counters(uint64_t *restrict noted, const uint64_t *restrict now) {
  _Static_assert(FG_COUNTER_SCRIPT == 0, "it comes first");
  noted[0] = *(const volatile uint64_t *)now;
  memcpy(&noted[1], &now[1], (FG_COUNTER_COUNT - 1) * sizeof *now);
}

// Turns the counters' values at the start of a span into their rise over it.
static void take_rise(uint64_t *restrict noted, const uint64_t *restrict now) {
  for (int i = 0; i < FG_COUNTER_COUNT; i++)
    noted[i] = now[i] - noted[i];
}

// It needs room for the span.
static inline fg_span *open_span(fg_recorder *recorder, fg_record *record, uint32_t path) {
  fg_span *span = &record->spans.items[record->spans.count];
  span->path = path;
  span->description = 0;
  span->parent = recorder->open_span;
  recorder->open_span = (uint32_t)record->spans.count++;
  return span;
}

static inline fg_span *close_span(fg_recorder *recorder, fg_record *record) {
  fg_span *span = &record->spans.items[recorder->open_span];
  recorder->open_span = span->parent;
  return span;
}

FG_NOINLINE static void enter_slowly(fg_recorder *recorder, uint32_t path, bool after_work) {
  fg_record *record = &recorder->open->record;
  if (!FG_RESERVE(record->spans, record->spans.count + 1)) {
    record->dropped = FG_DROP_INCOMPLETE;
    return;
  }
  fg_span *span = open_span(recorder, record, path);
  span->begin = span->end = boundary(recorder, after_work);
  if (recorder->counters) note_counters(span->counters, recorder->counters);
}

FG_NOINLINE static void leave_slowly(fg_recorder *recorder, bool after_work) {
  fg_span *span = close_span(recorder, &recorder->open->record);
  span->end = boundary(recorder, after_work);
  if (recorder->counters) take_rise(span->counters, recorder->counters);
}

void fg_recorder_enter(fg_recorder *recorder, uint32_t path, bool after_work) {
  frame *open = recorder->open;
  fg_record *record = &open->record;
  size_t count = record->boundaries.count;
  if (count >= recorder->quick_room || record->spans.count == record->spans.capacity) {
    enter_slowly(recorder, path, after_work);
    return;
  }
  fg_span *span = open_span(recorder, record, path);
  span->begin = span->end = (uint32_t)(after_work ? count : count - 1);
  const uint64_t *counters = recorder->counters;
  if (after_work) take_quick_boundary(recorder, open);
  if (counters) note_counters(span->counters, counters);
}

void fg_recorder_leave(fg_recorder *recorder, bool after_work) {
  frame *open = recorder->open;
  size_t count = open->record.boundaries.count;
  if (recorder->open_span == 0) {
    open->record.dropped = FG_DROP_INCOMPLETE;
  } else if (count >= recorder->quick_room) {
    leave_slowly(recorder, after_work);
  } else {
    fg_span *span = close_span(recorder, &open->record);
    span->end = (uint32_t)(after_work ? count : count - 1);
    const uint64_t *counters = recorder->counters;
    if (after_work) take_quick_boundary(recorder, open);
    if (counters) take_rise(span->counters, counters);
  }
}

void fg_recorder_describe(fg_recorder *recorder, uint32_t path, uint32_t description) {
  fg_span *spans = recorder->open->record.spans.items;
  for (uint32_t at = recorder->open_span; at != 0; at = spans[at].parent)
    if (spans[at].path == path) spans[at].description = description;
}

// From the raw readings of the stopwatch to nanoseconds.
static void convert_cpu_times(const fg_recorder *recorder, fg_record *record) {
  fg_stopwatch watch = recorder->stopwatch, ended = watch;
  double scale = fg_stopwatch_scale(&ended);
  uint64_t in_boundaries = 0;
  for (size_t i = 0, count = record->boundaries.count; i < count; i++) {
    fg_boundary *point = &record->boundaries.items[i];
    uint64_t reached = fg_stopwatch_count(&watch, point->cpu);
    uint64_t left = fg_stopwatch_count(&watch, point->cpu_net);
    *point = (fg_boundary){.gpu = NAN,
                           .cpu = fg_stopwatch_nanoseconds(reached, scale),
                           .cpu_net = fg_stopwatch_nanoseconds(reached - in_boundaries, scale)};
    in_boundaries += left - reached;
  }
  uint64_t cost = in_boundaries > recorder->waited ? in_boundaries - recorder->waited : 0;
  record->gauges[FG_GAUGE_BOUNDARY_COST] = (double)fg_stopwatch_nanoseconds(cost, scale);
}

// Counters never fall, so one that did not rise over the frame is 0 in all its sections.
static uint32_t find_zero_counters(const fg_span *root) {
  uint32_t zero = 0;
  for (int i = 0; i < FG_COUNTER_COUNT; i++)
    if (root->counters[i] == 0) zero |= 1U << i;
  return zero;
}

fg_record *fg_recorder_end_frame(fg_recorder *recorder, bool after_work) {
  frame *ended = recorder->open;
  if (recorder->open_span != 0) ended->record.dropped = FG_DROP_INCOMPLETE;
  recorder->open_span = 0;
  leave_slowly(recorder, after_work);
  if (is_bracketed(recorder, ended))
    recorder->timer->end_batch(recorder->timer->self, ended->batch);
  convert_cpu_times(recorder, &ended->record);
  if (recorder->counters)
    ended->record.zero_counters = find_zero_counters(ended->record.spans.items);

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
