#include "inject/shader_runs.h"

#include <stdlib.h>

#include "inject/context_timer.h"
#include "inject/reporting.h"

static const struct {
  GLenum target;
  fg_counter counter;
} KINDS[] = {
    {GL_VERTEX_SHADER_INVOCATIONS, FG_COUNTER_VERTICES},
    {GL_FRAGMENT_SHADER_INVOCATIONS, FG_COUNTER_FRAGMENTS},
    {GL_COMPUTE_SHADER_INVOCATIONS, FG_COUNTER_INVOCATIONS}, // last, since not every device has it
};

struct fg_shader_runs {
  size_t kinds;
  GLuint queries[FG_COUNT(KINDS)];
  bool is_running[FG_COUNT(KINDS)];
  bool has_query_buffers;
  PFNGLBEGINQUERYPROC begin;
  PFNGLENDQUERYPROC end;
  PFNGLGETQUERYIVPROC get_target;
  PFNGLGETQUERYOBJECTUI64VPROC get_result;
  PFNGLBINDBUFFERPROC bind_buffer;
};

static struct fg_shader_runs *create(fg_context *context) {
  const fg_gl_version *version = &context->version;
  if (version->es || !context->gen_queries) return NULL;
  if (version->number < 46 && !fg_gl_has_extension(version, "GL_ARB_pipeline_statistics_query"))
    return NULL;
  struct fg_shader_runs *runs = calloc(1, sizeof *runs);
  if (!runs) return NULL;
  const fg_symbol symbols[] = {{"glBeginQuery", &runs->begin},
                               {"glEndQuery", &runs->end},
                               {"glGetQueryiv", &runs->get_target},
                               {"glGetQueryObjectui64v", &runs->get_result},
                               {"glBindBuffer", &runs->bind_buffer}};
  fg_error error;
  if (!fg_symbols_load(fg_context_get_proc, symbols, FG_COUNT(symbols), &error)) {
    free(runs);
    return NULL;
  }
  bool computes = version->number >= 43 || fg_gl_has_extension(version, "GL_ARB_compute_shader");
  runs->kinds = computes ? FG_COUNT(KINDS) : FG_COUNT(KINDS) - 1;
  runs->has_query_buffers =
      version->number >= 44 || fg_gl_has_extension(version, "GL_ARB_query_buffer_object");
  fg_context_gen_queries((GLsizei)runs->kinds, runs->queries);
  return runs;
}

void fg_shader_runs_attach(fg_context *context) {
  context->shader_runs = create(context);
  if (context->shader_runs) return;
  context->never_known |= FG_SHADER_RUN_COUNTERS;
  for (size_t i = 0; i < FG_COUNT(KINDS); i++)
    context->unknown_reasons[KINDS[i].counter] = "the program's context has no pipeline statistics";
}

void fg_shader_runs_start(fg_context *context) {
  struct fg_shader_runs *runs = context->shader_runs;
  for (size_t i = 0; i < runs->kinds; i++) {
    if (runs->is_running[i]) continue;
    GLint of_program = 0;
    runs->get_target(KINDS[i].target, GL_CURRENT_QUERY, &of_program);
    if (of_program) {
      context->counters[KINDS[i].counter] += FG_UNKNOWN_MARK;
      context->unknown_reasons[KINDS[i].counter] = "the program has a query of its own for it";
    } else {
      runs->begin(KINDS[i].target, runs->queries[i]);
      runs->is_running[i] = true;
    }
  }
}

void fg_shader_runs_stop(fg_context *context) {
  struct fg_shader_runs *runs = context->shader_runs;
  if (context->list_mode || context->in_begin) return;
  GLint buffer = 0; // which would take the result in place of our pointer
  if (runs->has_query_buffers) context->get_integers(GL_QUERY_BUFFER_BINDING, &buffer);
  if (buffer) runs->bind_buffer(GL_QUERY_BUFFER, 0);
  for (size_t i = 0; i < runs->kinds; i++)
    if (runs->is_running[i]) runs->end(KINDS[i].target);
  for (size_t i = 0; i < runs->kinds; i++) {
    // Read exactly once: llvmpipe scales its fragment count again at each read.
    GLuint64 count = 0;
    if (runs->is_running[i]) runs->get_result(runs->queries[i], GL_QUERY_RESULT, &count);
    context->counters[KINDS[i].counter] += count;
    runs->is_running[i] = false;
  }
  if (buffer) runs->bind_buffer(GL_QUERY_BUFFER, (GLuint)buffer);
}

void fg_shader_runs_yield(fg_context *context, GLenum target) {
  for (size_t i = 0; i < FG_COUNT(KINDS); i++)
    if (target == KINDS[i].target) fg_shader_runs_stop(context);
}
