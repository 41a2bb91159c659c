#include "profiler/samples.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/hints.h"
#include "profiler/paths.h"

static const uint32_t ALL_COUNTERS = ((uint64_t)1 << FG_COUNTER_COUNT) - 1;

static double column_value(const fg_section_samples *section, int column, size_t row) {
  size_t place = section->places[column];
  if (!place) return section->constants[column];
  return section->values.items[row * section->width + place - 1];
}

size_t fg_section_frame(const fg_section_samples *section, size_t row) {
  return row + (size_t)column_value(section, FG_COLUMN_MISSED, row);
}

double fg_section_value(const fg_section_samples *section, int metric, size_t row) {
  double value = column_value(section, metric, row);
  if (metric != FG_METRIC_GPU_SELF) return value;
  // Children that ran side by side, in other contexts or queues, add up to more than their parent.
  double self = column_value(section, FG_METRIC_GPU, row) - value;
  return self < 0 ? 0 : self;
}

// Gives a constant column a place at the end of every row.
static bool widen(fg_section_samples *section, int column) {
  size_t width = section->width;
  if (!FG_RESERVE(section->values, section->rows * (width + 1))) return false;
  for (size_t row = section->rows; row-- > 0;) {
    double *moved = &section->values.items[row * (width + 1)];
    memmove(moved, &section->values.items[row * width], width * sizeof *moved);
    moved[width] = section->constants[column];
  }
  section->places[column] = (uint8_t)++section->width;
  section->values.count = section->rows * section->width;
  section->last_row = &section->values.items[section->values.count - section->width];
  return true;
}

FG_NOINLINE static bool change_constant(fg_section_samples *section, int column, double value) {
  if (section->rows == 1 || (isnan(value) && isnan(section->constants[column]))) {
    section->constants[column] = value;
    return true;
  }
  if (!widen(section, column)) return false;
  section->last_row[section->width - 1] = value;
  return true;
}

// These two change the section's last row.
static inline bool set(fg_section_samples *section, int column, double value) {
  size_t place = section->places[column];
  if (!place) return value == section->constants[column] || change_constant(section, column, value);
  section->last_row[place - 1] = value;
  return true;
}

static inline bool add(fg_section_samples *section, int column, double value) {
  size_t place = section->places[column];
  if (!place) return set(section, column, section->constants[column] + value);
  section->last_row[place - 1] += value;
  return true;
}

// `frames` counts the frame that the row is for.
static inline bool start_row(fg_section_samples *section, size_t frames) {
  size_t count = section->values.count + section->width;
  if (!FG_RESERVE(section->values, count)) return false;
  if (count > 0) section->last_row = &section->values.items[section->values.count];
  section->values.count = count;
  section->rows++;
  section->frames = frames;
  // A frame appends to more sections than the CPU can follow by itself.
  if (count + 8 < section->values.capacity)
    __builtin_prefetch(&section->values.items[count + 8], 1);
  return set(section, FG_METRIC_GPU_SELF, 0) &&
         (frames == section->rows ||
          set(section, FG_COLUMN_MISSED, (double)(frames - section->rows)));
}

// `put` is `set` for a section's first entry in a frame, and `add` for the others.
__attribute__((always_inline)) static inline bool
put_entry(bool (*put)(fg_section_samples *, int, double), fg_section_samples *section,
          const fg_span *span, uint32_t counters, double gpu, double cpu) {
  if (!put(section, FG_METRIC_GPU, gpu) || !put(section, FG_METRIC_CPU, cpu) ||
      !put(section, FG_METRIC_ENTRIES, 1))
    return false;
  for (uint32_t bits = counters; bits; bits &= bits - 1) {
    int i = __builtin_ctz(bits);
    double value = span->counters[i] == FG_UNKNOWN ? NAN : (double)span->counters[i];
    if (!put(section, FG_METRIC_COUNTERS + i, value)) return false;
  }
  return true;
}

FG_NOINLINE static bool add_sections_up_to(fg_samples *samples, size_t path) {
  if (!FG_RESERVE(samples->sections, path + 1)) return false;
  while (samples->sections.count <= path) {
    fg_section_samples *section = &samples->sections.items[samples->sections.count++];
    *section = (fg_section_samples){0};
    for (int i = 0; i < FG_GAUGE_COUNT; i++)
      section->constants[FG_METRIC_GAUGES + i] = NAN; // only the frame has gauges
  }
  return true;
}

static bool add_rows(fg_samples *samples, const fg_record *record) {
  const fg_span *spans = record->spans.items;
  const fg_boundary *boundaries = record->boundaries.items;
  size_t frames = samples->frames.count + 1;
  uint32_t counters = samples->counted |= ALL_COUNTERS & ~record->zero_counters;
  for (const fg_span *span = spans, *end = spans + record->spans.count; span < end; span++) {
    if (span->path >= samples->sections.count && !add_sections_up_to(samples, span->path))
      return false;
    fg_section_samples *sections = samples->sections.items, *section = &sections[span->path];
    double gpu = boundaries[span->end].gpu - boundaries[span->begin].gpu;
    double cpu = (double)(boundaries[span->end].cpu_net - boundaries[span->begin].cpu_net);
    if (section->frames == frames) {
      if (!put_entry(add, section, span, counters, gpu, cpu)) return false;
    } else if (!start_row(section, frames) || !put_entry(set, section, span, counters, gpu, cpu)) {
      return false;
    }
    if (span != spans && !add(&sections[spans[span->parent].path], FG_METRIC_GPU_SELF, gpu))
      return false;
  }
  for (int i = 0; i < FG_GAUGE_COUNT; i++)
    if (!set(&samples->sections.items[FG_ROOT_PATH], FG_METRIC_GAUGES + i, record->gauges[i]))
      return false;
  return true;
}

static fg_stored_span stored_span(const fg_span *span) {
  return (fg_stored_span){span->path, span->parent, span->begin, span->end};
}

static bool has_last_frames_spans(const fg_samples *samples, const fg_record *record) {
  size_t count = record->spans.count, frames = samples->frames.count;
  if (frames == 0 || samples->frames.items[frames - 1].span_count != count) return false;
  const fg_stored_span *last = &samples->spans.items[samples->spans.count - count];
  for (size_t i = 0; i < count; i++) {
    fg_stored_span span = stored_span(&record->spans.items[i]);
    if (memcmp(&span, &last[i], sizeof span) != 0) return false;
  }
  return true;
}

static bool add_timeline(fg_samples *samples, const fg_record *record) {
  size_t span_count = record->spans.count, time_count = record->boundaries.count;
  if (!has_last_frames_spans(samples, record)) {
    for (size_t i = 0; i < span_count; i++)
      if (!FG_PUSH(samples->spans, stored_span(&record->spans.items[i]))) return false;
  }
  size_t first_time = samples->times.count;
  if (!FG_RESERVE(samples->times, first_time + time_count)) return false;
  samples->times.count += time_count;
  fg_stored_time *times = &samples->times.items[first_time];
  const fg_boundary *boundaries = record->boundaries.items;
  for (size_t i = 0; i < time_count; i++)
    times[i] = (fg_stored_time){boundaries[i].gpu, boundaries[i].cpu};
  return FG_PUSH(samples->frames,
                 (fg_stored_frame){record->index, (uint32_t)span_count, record->began,
                                   samples->spans.count - span_count, first_time});
}

fg_timeline_span fg_samples_span(const fg_samples *samples, const fg_stored_frame *frame,
                                 size_t position) {
  const fg_stored_span *span = &samples->spans.items[frame->first_span + position];
  const fg_stored_time *times = &samples->times.items[frame->first_time];
  return (fg_timeline_span){span->path, span->parent, times[span->begin], times[span->end]};
}

bool fg_samples_add(fg_samples *samples, const fg_record *record) {
  if (record->dropped)
    return FG_PUSH(samples->dropped, (fg_dropped_frame){record->index, record->dropped});
  return add_rows(samples, record) && add_timeline(samples, record);
}

void fg_samples_free(fg_samples *samples) {
  for (size_t path = 0; path < samples->sections.count; path++)
    free(samples->sections.items[path].values.items);
  free(samples->sections.items);
  free(samples->frames.items);
  free(samples->spans.items);
  free(samples->times.items);
  free(samples->dropped.items);
  *samples = (fg_samples){0};
}
