// A run's frames, kept as a table for each section and as a timeline for each frame.
#pragma once

#include "profiler/record.h"

enum {
  FG_COLUMN_MISSED = FG_METRIC_COUNT, // the frames before a row in which the section did not run
  FG_COLUMN_COUNT,
};

// A section has a row for each frame in which it ran, and a column for each metric. Most counts
// never vary, so a column is a single constant until a second value turns up. Read it with the
// functions below: positions and `gpu_self` are kept as differences, which are mostly constant.
typedef struct fg_section_samples {
  FG_ARRAY(double) values; // of the columns that vary, row after row
  double *last_row;
  size_t rows, width;
  size_t frames;                     // how many were stored up to its last row, that one included
  uint8_t places[FG_COLUMN_COUNT];   // in a row, from 1; 0 for a constant
  double constants[FG_COLUMN_COUNT]; // the column of FG_METRIC_GPU_SELF has the children's time
} fg_section_samples;

// An entry into a section. The numbers are those of an fg_span.
typedef struct fg_stored_span {
  uint32_t path, parent, begin, end;
} fg_stored_span;

// A boundary, in nanoseconds since its frame began.
typedef struct fg_stored_time {
  double gpu;
  uint64_t cpu;
} fg_stored_time;

typedef struct fg_stored_frame {
  uint32_t index, span_count;
  uint64_t began;
  size_t first_span; // a frame shares the spans of the one before it, if they are the same
  size_t first_time;
} fg_stored_frame;

typedef struct fg_dropped_frame {
  uint32_t index;
  fg_drop_reason reason;
} fg_dropped_frame;

// Zero is the empty store.
typedef struct fg_samples {
  FG_ARRAY(fg_section_samples) sections; // by path
  FG_ARRAY(fg_stored_frame) frames;
  FG_ARRAY(fg_stored_span) spans;
  FG_ARRAY(fg_stored_time) times;
  FG_ARRAY(fg_dropped_frame) dropped;
  uint32_t counted; // a bit for each counter that may have been other than 0
} fg_samples;

// Stores a measured frame, or notes a dropped one. If memory runs out, returns false, and the store
// is good only to be freed.
bool fg_samples_add(fg_samples *samples, const fg_record *record);
void fg_samples_free(fg_samples *samples);

// The row's position among the stored frames.
size_t fg_section_frame(const fg_section_samples *section, size_t row);
double fg_section_value(const fg_section_samples *section, int metric, size_t row);

// One entry into a section, with its times.
typedef struct fg_timeline_span {
  uint32_t path, parent;
  fg_stored_time begin, end;
} fg_timeline_span;

fg_timeline_span fg_samples_span(const fg_samples *samples, const fg_stored_frame *frame,
                                 size_t position);
