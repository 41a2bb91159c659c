// The figures that a frame record can hold. Times are in nanoseconds.
#pragma once

enum { FG_MAX_OWN_GROUPS = 8 };

// Running totals. A section's share is the rise between its start and its end, children included.
typedef enum fg_counter {
  FG_COUNTER_SCRIPT,
  FG_COUNTER_DRAW_API,
  FG_COUNTER_UPLOAD_API,
  FG_COUNTER_TEXTURE_API,
  FG_COUNTER_WAIT_API,
  FG_COUNTER_SHADER_API,
  FG_COUNTER_WAIT_RENDER,
  FG_COUNTER_WAIT_TRANSFER,
  FG_COUNTER_DRAW_CALLS,
  FG_COUNTER_DISPATCHES,
  FG_COUNTER_TRIANGLES,
  FG_COUNTER_UPLOAD_BYTES,
  FG_COUNTER_API_ERRORS,
  FG_COUNTER_SHADER_COMPILES, // programs linked, pipelines made
  FG_COUNTER_VERTICES,
  FG_COUNTER_FRAGMENTS,
  FG_COUNTER_INVOCATIONS,
  FG_COUNTER_DRIVER_TIME, // of a program: all its timed calls, each once. It is in no result
  FG_COUNTER_OWN_GROUPS,  // the first of those that scripts define
  FG_COUNTER_COUNT = FG_COUNTER_OWN_GROUPS + FG_MAX_OWN_GROUPS,
} fg_counter;

// Figures of the whole frame. NAN where there is none.
typedef enum fg_gauge {
  FG_GAUGE_FRAME_TIME,
  FG_GAUGE_CPU_LOAD, // in % of one core
  FG_GAUGE_WAIT_QUEUE,
  FG_GAUGE_MEMORY,
  FG_GAUGE_BOUNDARY_COST, // what the profiler's own boundaries took, waits for the work apart
  FG_GAUGE_COUNT,
} fg_gauge;

// A column of samples: one of these, FG_METRIC_COUNTERS plus a counter, or FG_METRIC_GAUGES plus a
// gauge.
typedef enum fg_metric {
  FG_METRIC_GPU,
  FG_METRIC_GPU_SELF,
  FG_METRIC_CPU,
  FG_METRIC_ENTRIES,
  FG_METRIC_COUNTERS,
  FG_METRIC_GAUGES = FG_METRIC_COUNTERS + FG_COUNTER_COUNT,
  FG_METRIC_COUNT = FG_METRIC_GAUGES + FG_GAUGE_COUNT,
} fg_metric;

// Ends with NULL.
extern const char *const fg_metric_names[FG_METRIC_COUNT + 1];
