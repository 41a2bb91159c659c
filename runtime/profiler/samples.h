// A run's frames, kept as one column of values for each section and metric.
#pragma once

#include "profiler/record.h"

// Most counts never vary, so a column holds a single value until a second one turns up.
typedef struct fg_column {
  double constant;
  FG_ARRAY(double) values; // empty while constant
} fg_column;

// A section has a row for each frame in which it ran. Read it with the functions below: positions
// and `gpu_self` are kept as differences, which for most sections are constant and cost nothing.
typedef struct fg_section_samples {
  size_t rows;
  fg_column missed;                   // the frames before a row in which the section did not run
  fg_column columns[FG_METRIC_COUNT]; // that of FG_METRIC_GPU_SELF holds the children's time
} fg_section_samples;

// One entry into a section, in nanoseconds since its frame began.
typedef struct fg_timeline_span {
  uint32_t path, parent;
  double gpu_begin, gpu_end, cpu_begin, cpu_end;
} fg_timeline_span;

typedef struct fg_stored_frame {
  uint32_t index;
  uint64_t began;
  size_t first_span, span_count;
} fg_stored_frame;

typedef struct fg_dropped_frame {
  uint32_t index;
  fg_drop_reason reason;
} fg_dropped_frame;

typedef struct fg_section_sums fg_section_sums;

// Zero is the empty store.
typedef struct fg_samples {
  FG_ARRAY(fg_section_samples) sections; // by path
  FG_ARRAY(fg_stored_frame) frames;
  FG_ARRAY(fg_timeline_span) timeline;
  FG_ARRAY(fg_dropped_frame) dropped;
  FG_ARRAY(fg_section_sums) sums; // scratch, by path
} fg_samples;

// Stores a measured frame, or notes a dropped one. If memory runs out, returns false, and the store
// is good only to be freed.
bool fg_samples_add(fg_samples *samples, const fg_record *record);
void fg_samples_free(fg_samples *samples);

static inline double fg_column_value(const fg_column *column, size_t row) {
  return column->values.count ? column->values.items[row] : column->constant;
}

// The row's position among the stored frames.
static inline size_t fg_section_frame(const fg_section_samples *section, size_t row) {
  return row + (size_t)fg_column_value(&section->missed, row);
}

static inline double fg_section_value(const fg_section_samples *section, int metric, size_t row) {
  double value = fg_column_value(&section->columns[metric], row);
  if (metric != FG_METRIC_GPU_SELF) return value;
  // Children that ran side by side, in other contexts or queues, add up to more than their parent.
  double self = fg_column_value(&section->columns[FG_METRIC_GPU], row) - value;
  return self < 0 ? 0 : self;
}
