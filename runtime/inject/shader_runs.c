#include "inject/shader_runs.h"

#include "inject/reporting.h"
#include "inject/statistics.h"

// Compute is last, since not every device has it.
static const GLenum TARGETS[] = {GL_VERTEX_SHADER_INVOCATIONS, GL_FRAGMENT_SHADER_INVOCATIONS,
                                 GL_COMPUTE_SHADER_INVOCATIONS};
static const fg_counter COUNTERS[] = {FG_COUNTER_VERTICES, FG_COUNTER_FRAGMENTS,
                                      FG_COUNTER_INVOCATIONS};

void fg_shader_runs_attach(fg_context *context) {
  const fg_gl_version *version = &context->version;
  bool computes = version->number >= 43 || fg_gl_has_extension(version, "GL_ARB_compute_shader");
  context->shader_runs =
      fg_statistics_create(context, TARGETS, computes ? FG_COUNT(TARGETS) : FG_COUNT(TARGETS) - 1);
  if (context->shader_runs) return;
  context->never_known |= FG_SHADER_RUN_COUNTERS;
  for (size_t i = 0; i < FG_COUNT(COUNTERS); i++)
    context->unknown_reasons[COUNTERS[i]] = "the program's context has no pipeline statistics";
}

void fg_shader_runs_start(fg_context *context) {
  unsigned taken = fg_statistics_start(context->shader_runs);
  for (size_t i = 0; i < FG_COUNT(COUNTERS); i++) {
    if (!(taken >> i & 1)) continue;
    context->counters[COUNTERS[i]] += FG_UNKNOWN_MARK;
    context->unknown_reasons[COUNTERS[i]] = "the program has a query of its own for it";
  }
}

void fg_shader_runs_stop(fg_context *context) {
  if (context->list_mode || context->in_begin) return;
  uint64_t counts[FG_MOST_STATISTICS];
  fg_statistics_stop(context->shader_runs, counts);
  for (size_t i = 0; i < FG_COUNT(COUNTERS); i++)
    if (counts[i] != FG_UNKNOWN) context->counters[COUNTERS[i]] += counts[i];
}

void fg_shader_runs_yield(fg_context *context, GLenum target) {
  for (size_t i = 0; i < FG_COUNT(TARGETS); i++)
    if (target == TARGETS[i]) fg_shader_runs_stop(context);
}
