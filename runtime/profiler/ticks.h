// Turns a frame's raw ticks into times, or says why they cannot be trusted.
#pragma once

#include "profiler/record.h"

typedef struct fg_tick_format {
  unsigned valid_bits; // 1 to 64
  double nanoseconds_per_tick;
} fg_tick_format;

// Fills `gpu` of each boundary. `in_flight` is the wall time from before the first timestamp was
// issued until after the last was read: the frame cannot have taken longer.
fg_drop_reason fg_ticks_convert(const uint64_t *ticks, size_t count, fg_tick_format format,
                                uint64_t in_flight, fg_boundary *boundaries);

// One raw timestamp. It is exact where a tick is a nanosecond, even for ticks since 1970.
uint64_t fg_ticks_to_nanoseconds(uint64_t ticks, fg_tick_format format);
