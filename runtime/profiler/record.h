// The frame record: a tree of sections with their figures. Every source of frames yields this.
#pragma once

#include <stdint.h>

#include "base/array.h"
#include "profiler/metrics.h"

// In place of a counter's value, where a source has none.
#define FG_UNKNOWN UINT64_MAX
// A count that cannot be known rises by this, which marks every section around it.
#define FG_UNKNOWN_MARK ((uint64_t)1 << 40)

typedef enum fg_drop_reason {
  FG_NOT_DROPPED,
  FG_DROP_DISJOINT,
  FG_DROP_BACKWARDS,
  FG_DROP_TOO_LONG,    // longer than the wall clock allows
  FG_DROP_WRAPPED,     // in flight for so long that the counter may have gone all the way round
  FG_DROP_INCOMPLETE,  // unbalanced sections, or no memory to note them all
  FG_DROP_UNDELIVERED, // its timestamps never came, as when its commands were not submitted
} fg_drop_reason;

// A point between sections. Times are nanoseconds since the frame began.
typedef struct fg_boundary {
  double gpu;       // NAN without timestamps
  uint64_t cpu;     // on the wall clock
  uint64_t cpu_net; // less the time spent in earlier boundaries
} fg_boundary;

// One entry into a section.
typedef struct fg_span {
  uint32_t path;
  uint32_t parent;      // index of the enclosing span; the root is its own
  uint32_t begin, end;  // indices of boundaries
  uint32_t description; // its number in the stream, if this entry is a pass; otherwise 0
  uint64_t counters[FG_COUNTER_COUNT];
} fg_span;

typedef struct fg_record {
  uint64_t began;       // fg_now()
  uint64_t gpu_began;   // on the GPU's own clock, in nanoseconds; only differences mean anything
  bool is_beside_frame; // as a part: it has no GPU times, and the frame's are good without them
  fg_drop_reason dropped;
  FG_ARRAY(fg_span) spans; // in the order entered; the root is first
  FG_ARRAY(fg_boundary) boundaries;
  double gauges[FG_GAUGE_COUNT];
  uint32_t zero_counters; // a bit for each that is known to be 0 in every span; readers may skip it

  // The source's own: which frame this is, and where it goes.
  uint32_t index;
  void *destination;
} fg_record;
