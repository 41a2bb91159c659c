#include "inject/draws.h"

#include <inttypes.h>
#include <stdio.h>

#include "inject/reporting.h"

enum { NUMBER_SIZE = 24 };

static const char *spell(uint64_t value, char text[NUMBER_SIZE]) {
  snprintf(text, NUMBER_SIZE, "%" PRIu64, value);
  return value == FG_UNKNOWN ? NULL : text;
}

void fg_draws_send(uint32_t frame, const fg_timed_draw *draw) {
  char numbers[4][NUMBER_SIZE];
  const fg_stream_field fields[] = {{"section", draw->section},
                                    {"kind", draw->is_dispatch ? "dispatch" : "draw"},
                                    {"label", draw->label},
                                    {"shader", spell(draw->shader, numbers[0])},
                                    {"gpu", spell(draw->nanoseconds, numbers[1])},
                                    {"triangles", spell(draw->triangles, numbers[2])},
                                    {"fragments", spell(draw->fragments, numbers[3])}};
  if (!draw->section || !fg_report_fields(FG_STREAM_DRAW, frame, fields, FG_COUNT(fields)))
    fg_draws_send_problem(frame, "out of memory");
}

void fg_draws_send_boundary(uint32_t frame, uint64_t nanoseconds) {
  char number[NUMBER_SIZE];
  fg_stream_field field = {"boundary", spell(nanoseconds, number)};
  if (field.value) fg_report_fields(FG_STREAM_DRAW, frame, &field, 1);
}

void fg_draws_send_problem(uint32_t frame, const char *problem) {
  fg_report_fields(FG_STREAM_DRAW, frame, &(fg_stream_field){"problem", problem}, 1);
}

void fg_draws_send_sources(const fg_shader_sources *sources) {
  static const char *const keys[FG_SOURCE_STAGES][2] = {{"vertex", "vertex_file"},
                                                        {"tess_control", "tess_control_file"},
                                                        {"tess_evaluation", "tess_evaluation_file"},
                                                        {"geometry", "geometry_file"},
                                                        {"fragment", "fragment_file"},
                                                        {"compute", "compute_file"},
                                                        {"task", "task_file"},
                                                        {"mesh", "mesh_file"}};
  char number[NUMBER_SIZE];
  fg_stream_field fields[2 + 2 * FG_SOURCE_STAGES] = {{"number", spell(sources->number, number)},
                                                      {"label", sources->label}};
  for (size_t stage = 0; stage < FG_SOURCE_STAGES; stage++) {
    fields[2 + 2 * stage] = (fg_stream_field){keys[stage][0], sources->texts[stage]};
    fields[3 + 2 * stage] = (fg_stream_field){keys[stage][1], sources->files[stage]};
  }
  fg_report_fields(FG_STREAM_SHADER, 0, fields, FG_COUNT(fields));
}
