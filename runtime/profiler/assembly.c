#include "profiler/assembly.h"

#include <math.h>
#include <stdlib.h>

bool fg_assembly_clear(fg_assembly *assembly) {
  fg_record *record = &assembly->record;
  record->spans.count = record->boundaries.count = assembly->parts.count = 0;
  record->began = assembly->cpu_ended = assembly->boundary_time = assembly->wait_since_part = 0;
  record->dropped = FG_NOT_DROPPED;
  for (int i = 0; i < FG_GAUGE_COUNT; i++)
    record->gauges[i] = NAN;
  record->gauges[FG_GAUGE_BOUNDARY_COST] = 0;
  return FG_PUSH(record->spans, (fg_span){0}) && FG_PUSH(record->boundaries, (fg_boundary){0});
}

void fg_assembly_free(fg_assembly *assembly) {
  free(assembly->record.spans.items);
  free(assembly->record.boundaries.items);
  free(assembly->parts.items);
}

static const fg_boundary *end_of(const fg_record *record) {
  return &record->boundaries.items[record->spans.items[0].end];
}

void fg_assembly_note_cpu(fg_assembly *assembly, const fg_record *part) {
  const fg_boundary *end = end_of(part);
  if (assembly->record.began)
    assembly->boundary_time += assembly->wait_since_part;
  else
    assembly->record.began = part->began;
  assembly->wait_since_part = 0;
  assembly->cpu_ended = part->began + end->cpu;
  assembly->boundary_time += end->cpu - end->cpu_net;
}

static bool add_spans(fg_record *whole, fg_paths *paths, uint32_t section, const fg_record *part,
                      const fg_paths *part_paths) {
  // A part of the frame's own has no span for its root: the frame's takes its children.
  size_t first = section == FG_ROOT_PATH ? 1 : 0;
  uint32_t span_shift = (uint32_t)(whole->spans.count - first);
  uint32_t boundary_shift = (uint32_t)whole->boundaries.count;
  if (!FG_RESERVE(whole->spans, whole->spans.count + part->spans.count)) return false;
  for (size_t i = first; i < part->spans.count; i++) {
    fg_span span = part->spans.items[i];
    span.begin += boundary_shift;
    span.end += boundary_shift;
    if (i == 0) {
      span.path = section;
    } else {
      span.parent = span.parent < first ? 0 : span.parent + span_shift;
      const fg_path *node = &part_paths->nodes.items[span.path];
      fg_error error;
      if (!fg_paths_child(paths, whole->spans.items[span.parent].path, node->name, node->length,
                          &span.path, &error))
        return false;
    }
    whole->spans.items[whole->spans.count++] = span;
  }
  return true;
}

static bool add_boundaries(fg_assembly *assembly, const fg_record *part) {
  fg_record *whole = &assembly->record;
  fg_assembled_part added = {.began = part->began,
                             .gpu_began = part->gpu_began,
                             .gpu_length = part->is_beside_frame ? 0 : end_of(part)->gpu,
                             .first_boundary = (uint32_t)whole->boundaries.count,
                             .boundary_count = (uint32_t)part->boundaries.count};
  if (!FG_RESERVE(whole->boundaries, whole->boundaries.count + part->boundaries.count) ||
      !FG_PUSH(assembly->parts, added))
    return false;
  for (size_t i = 0; i < part->boundaries.count; i++)
    whole->boundaries.items[whole->boundaries.count++] = part->boundaries.items[i];
  return true;
}

void fg_assembly_add(fg_assembly *assembly, fg_paths *paths, uint32_t section,
                     const fg_record *part, const fg_paths *part_paths) {
  fg_record *whole = &assembly->record;
  if (!whole->dropped) whole->dropped = part->dropped;
  if (whole->dropped) return;
  if (!add_spans(whole, paths, section, part, part_paths) || !add_boundaries(assembly, part))
    whole->dropped = FG_DROP_INCOMPLETE;
  whole->gauges[FG_GAUGE_BOUNDARY_COST] += part->gauges[FG_GAUGE_BOUNDARY_COST];
}

static int by_start_on_gpu(const void *left, const void *right) {
  const fg_assembled_part *a = left, *b = right;
  if (a->gpu_began != b->gpu_began) return a->gpu_began > b->gpu_began ? 1 : -1;
  return a->first_boundary > b->first_boundary ? 1 : -1;
}

static void shift(fg_record *whole, const fg_assembled_part *part, double gpu) {
  uint64_t cpu = part->began > whole->began ? part->began - whole->began : 0;
  fg_boundary *boundaries = &whole->boundaries.items[part->first_boundary];
  for (uint32_t i = 0; i < part->boundary_count; i++) {
    boundaries[i].gpu += gpu;
    boundaries[i].cpu += cpu;
    boundaries[i].cpu_net += cpu;
  }
}

// Puts the parts on the frame's clocks, and returns the length of their union: NAN if one has no
// times.
static double lay_out(fg_assembly *assembly) {
  fg_assembled_part *parts = assembly->parts.items;
  size_t count = assembly->parts.count;
  if (count > 1) qsort(parts, count, sizeof *parts, by_start_on_gpu);
  double busy = 0, last_start = 0;
  bool has_times = true;
  for (size_t i = 0; i < count; i++) {
    // It starts as long after the last one as it really did, unless the GPU fell idle before that.
    double start = i ? last_start + (double)(parts[i].gpu_began - parts[i - 1].gpu_began) : 0;
    if (start > busy) start = busy;
    shift(&assembly->record, &parts[i], start);
    if (start + parts[i].gpu_length > busy) busy = start + parts[i].gpu_length;
    if (isnan(parts[i].gpu_length)) has_times = false;
    last_start = start;
  }
  return has_times ? busy : NAN;
}

fg_record *fg_assembly_finish(fg_assembly *assembly, bool has_timestamps) {
  fg_record *whole = &assembly->record;
  if (whole->dropped) return whole;
  fg_boundary end = {.gpu = lay_out(assembly)};
  if (!has_timestamps) end.gpu = NAN;
  if (isnan(end.gpu)) whole->boundaries.items[0].gpu = NAN;
  if (assembly->cpu_ended > whole->began) end.cpu = assembly->cpu_ended - whole->began;
  if (end.cpu > assembly->boundary_time) end.cpu_net = end.cpu - assembly->boundary_time;
  whole->spans.items[0].end = (uint32_t)whole->boundaries.count;
  if (!FG_PUSH(whole->boundaries, end)) whole->dropped = FG_DROP_INCOMPLETE;
  return whole;
}
