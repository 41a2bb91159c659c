// What a recorder needs from a graphics API: batches of timestamp queries, one batch to a frame.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// How long to wait for timestamps whose work is done, before they count as undelivered.
#define FG_LATEST_RESULT_NS UINT64_C(5000000000)

typedef enum fg_timer_status {
  FG_TIMER_PENDING,
  FG_TIMER_READY,
  FG_TIMER_DISJOINT,    // the clock was disturbed: every frame in flight is void
  FG_TIMER_LOST,        // the device is gone
  FG_TIMER_UNDELIVERED, // this batch will never be ready, but later ones may
} fg_timer_status;

typedef struct fg_timer {
  void *self;
  unsigned valid_bits; // 0: the device has no timestamps, and only `wait_idle` is ever called

  // Makes `*batch` (NULL at first) hold at least `count` queries. It keeps those it has.
  bool (*reserve)(void *self, void **batch, size_t count);
  void (*free_batch)(void *self, void *batch);
  void (*stamp)(void *self, void *batch, size_t index);
  // Never blocks. When ready, gives raw ticks for the first `count` queries.
  fg_timer_status (*read)(void *self, void *batch, size_t count, uint64_t *ticks,
                          double *nanoseconds_per_tick);
  // Blocks until all submitted work is done. Serial boundaries use it.
  void (*wait_idle)(void *self);
  void (*destroy)(void *self);

  // For an API whose commands run only after the frame, so that the CPU cannot wait in between: a
  // stamp that later work waits for. Serial boundaries then use it instead. May be NULL.
  void (*stamp_serial)(void *self, void *batch, size_t index);
  // Has later work wait on the GPU for earlier work, without the CPU. May be NULL.
  void (*drain)(void *self);

  // Both or neither: they come before a frame's first stamp and after its last. Such a batch is not
  // used again until a read has settled it; for a dropped frame, that read asks for no ticks.
  void (*begin_batch)(void *self, void *batch);
  void (*end_batch)(void *self, void *batch);
} fg_timer;
