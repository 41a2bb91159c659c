#include "profiler/samples.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "profiler/paths.h"

_Static_assert(FG_METRIC_GAUGES <= 32, "a section's metrics are the bits of a uint32_t");

// One frame's totals for a section. The values are all zero between frames.
struct fg_section_sums {
  uint32_t counted; // the counters that it has ever had. Most stay 0, and then cost nothing
  double values[FG_METRIC_GAUGES];
};

static bool column_append(fg_column *column, size_t rows, double value) {
  if (rows == 0) column->constant = value;
  if (!column->values.count) {
    if (value == column->constant || (isnan(value) && isnan(column->constant))) return true;
    if (!FG_RESERVE(column->values, rows + 1)) return false;
    while (column->values.count < rows)
      column->values.items[column->values.count++] = column->constant;
  }
  if (!FG_PUSH(column->values, value)) return false;
  // A frame appends to more columns than the CPU can follow by itself.
  size_t ahead = column->values.count + 8;
  if (ahead < column->values.capacity) __builtin_prefetch(&column->values.items[ahead], 1);
  return true;
}

static bool make_room_for_path(fg_samples *samples, size_t path) {
  size_t known = samples->sections.count;
  if (path < known) return true;
  if (!FG_RESERVE(samples->sections, path + 1) || !FG_RESERVE(samples->sums, path + 1))
    return false;
  memset(&samples->sections.items[known], 0, (path + 1 - known) * sizeof(fg_section_samples));
  memset(&samples->sums.items[known], 0, (path + 1 - known) * sizeof(fg_section_sums));
  samples->sections.count = path + 1;
  return true;
}

static void sum_counters(fg_section_sums *sums, const uint64_t *counters) {
#pragma GCC unroll 32
  for (int i = 0; i < FG_COUNTER_COUNT; i++) {
    if (!counters[i]) continue;
    sums->counted |= 1U << (FG_METRIC_COUNTERS + i);
    sums->values[FG_METRIC_COUNTERS + i] += counters[i] == FG_UNKNOWN ? NAN : (double)counters[i];
  }
}

static bool sum_span(fg_samples *samples, const fg_record *record, const fg_span *span) {
  if (!make_room_for_path(samples, span->path)) return false;
  const fg_boundary *begin = &record->boundaries.items[span->begin];
  const fg_boundary *end = &record->boundaries.items[span->end];
  double gpu = end->gpu - begin->gpu;

  double *sums = samples->sums.items[span->path].values;
  sums[FG_METRIC_GPU] += gpu;
  sums[FG_METRIC_CPU] += (double)(end->cpu_net - begin->cpu_net);
  sums[FG_METRIC_ENTRIES] += 1;
  sum_counters(&samples->sums.items[span->path], span->counters);
  if (span->path != FG_ROOT_PATH)
    samples->sums.items[record->spans.items[span->parent].path].values[FG_METRIC_GPU_SELF] += gpu;

  return FG_PUSH(samples->timeline,
                 (fg_timeline_span){span->path, span->parent, begin->gpu, end->gpu,
                                    (double)begin->cpu, (double)end->cpu});
}

static bool append_row(fg_samples *samples, const fg_record *record, uint32_t path) {
  fg_section_sums *sums = &samples->sums.items[path];
  if (sums->values[FG_METRIC_ENTRIES] == 0) return true; // an earlier entry wrote the row

  fg_section_samples *section = &samples->sections.items[path];
  size_t rows = section->rows++;
  for (uint32_t bits = sums->counted | ((1U << FG_METRIC_COUNTERS) - 1); bits; bits &= bits - 1) {
    int i = __builtin_ctz(bits);
    if (!column_append(&section->columns[i], rows, sums->values[i])) return false;
    sums->values[i] = 0;
  }
  // Only the frame has gauges. In any other section, one row makes each the constant NAN.
  if (path == FG_ROOT_PATH || rows == 0) {
    for (int i = 0; i < FG_GAUGE_COUNT; i++) {
      double value = path == FG_ROOT_PATH ? record->gauges[i] : NAN;
      if (!column_append(&section->columns[FG_METRIC_GAUGES + i], rows, value)) return false;
    }
  }
  return column_append(&section->missed, rows, (double)(samples->frames.count - rows));
}

bool fg_samples_add(fg_samples *samples, const fg_record *record) {
  if (record->dropped)
    return FG_PUSH(samples->dropped, (fg_dropped_frame){record->index, record->dropped});

  fg_stored_frame frame = {record->index, record->began, samples->timeline.count,
                           record->spans.count};
  for (size_t i = 0; i < record->spans.count; i++)
    if (!sum_span(samples, record, &record->spans.items[i])) return false;
  for (size_t i = 0; i < record->spans.count; i++)
    if (!append_row(samples, record, record->spans.items[i].path)) return false;
  return FG_PUSH(samples->frames, frame);
}

void fg_samples_free(fg_samples *samples) {
  for (size_t path = 0; path < samples->sections.count; path++) {
    fg_section_samples *section = &samples->sections.items[path];
    free(section->missed.values.items);
    for (int i = 0; i < FG_METRIC_COUNT; i++)
      free(section->columns[i].values.items);
  }
  free(samples->sections.items);
  free(samples->frames.items);
  free(samples->timeline.items);
  free(samples->dropped.items);
  free(samples->sums.items);
  *samples = (fg_samples){0};
}
