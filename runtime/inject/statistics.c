#include "inject/statistics.h"

#include <stdlib.h>
#include <string.h>

#include "inject/context_timer.h"

struct fg_statistics {
  size_t count;
  GLenum targets[FG_MOST_STATISTICS];
  GLuint queries[FG_MOST_STATISTICS];
  bool is_running[FG_MOST_STATISTICS];
  bool has_query_buffers;
  PFNGLBEGINQUERYPROC begin;
  PFNGLENDQUERYPROC end;
  PFNGLGETQUERYIVPROC get_target;
  PFNGLGETQUERYOBJECTUI64VPROC get_result;
  PFNGLGETINTEGERVPROC get_integers;
  PFNGLBINDBUFFERPROC bind_buffer;
};

fg_statistics *fg_statistics_create(fg_context *context, const GLenum *targets, size_t count) {
  const fg_gl_version *version = &context->version;
  if (version->es || !context->gen_queries) return NULL;
  if (version->number < 46 && !fg_gl_has_extension(version, "GL_ARB_pipeline_statistics_query"))
    return NULL;
  fg_statistics *self = calloc(1, sizeof *self);
  if (!self) return NULL;
  const fg_symbol symbols[] = {{"glBeginQuery", &self->begin},
                               {"glEndQuery", &self->end},
                               {"glGetQueryiv", &self->get_target},
                               {"glGetQueryObjectui64v", &self->get_result},
                               {"glBindBuffer", &self->bind_buffer}};
  fg_error error;
  if (!fg_symbols_load(fg_context_get_proc, symbols, FG_COUNT(symbols), &error)) {
    free(self);
    return NULL;
  }
  self->count = count;
  memcpy(self->targets, targets, count * sizeof *targets);
  self->get_integers = context->get_integers;
  self->has_query_buffers =
      version->number >= 44 || fg_gl_has_extension(version, "GL_ARB_query_buffer_object");
  fg_context_gen_queries((GLsizei)count, self->queries);
  return self;
}

unsigned fg_statistics_start(fg_statistics *self) {
  unsigned taken = 0;
  for (size_t i = 0; i < self->count; i++) {
    if (self->is_running[i]) continue;
    GLint of_program = 0;
    self->get_target(self->targets[i], GL_CURRENT_QUERY, &of_program);
    if (of_program) {
      taken |= 1U << i;
    } else {
      self->begin(self->targets[i], self->queries[i]);
      self->is_running[i] = true;
    }
  }
  return taken;
}

void fg_statistics_stop(fg_statistics *self, uint64_t counts[FG_MOST_STATISTICS]) {
  GLint buffer = 0; // which would take the result in place of our pointer
  if (self->has_query_buffers) self->get_integers(GL_QUERY_BUFFER_BINDING, &buffer);
  if (buffer) self->bind_buffer(GL_QUERY_BUFFER, 0);
  for (size_t i = 0; i < self->count; i++)
    if (self->is_running[i]) self->end(self->targets[i]);
  for (size_t i = 0; i < FG_MOST_STATISTICS; i++) {
    // Read exactly once: llvmpipe scales its fragment count again at each read.
    GLuint64 count = FG_UNKNOWN;
    if (self->is_running[i]) self->get_result(self->queries[i], GL_QUERY_RESULT, &count);
    counts[i] = count;
    self->is_running[i] = false;
  }
  if (buffer) self->bind_buffer(GL_QUERY_BUFFER, (GLuint)buffer);
}
