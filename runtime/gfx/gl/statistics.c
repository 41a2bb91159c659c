#include "gfx/gl/statistics.h"

static const struct {
  GLenum target;
  fg_counter counter;
} STATISTICS[FG_GL_STATISTICS] = {
    {GL_VERTEX_SHADER_INVOCATIONS, FG_COUNTER_VERTICES},
    {GL_FRAGMENT_SHADER_INVOCATIONS, FG_COUNTER_FRAGMENTS},
    {GL_COMPUTE_SHADER_INVOCATIONS, FG_COUNTER_INVOCATIONS}, // last, since not every device has it
};

static void start(const fg_gl_statistics *statistics) {
  for (int i = 0; i < statistics->count; i++)
    statistics->device->raw.BeginQuery(STATISTICS[i].target, statistics->queries[i]);
}

static void stop(const fg_gl_statistics *statistics) {
  const GladGLContext *gl = &statistics->device->raw;
  for (int i = 0; i < statistics->count; i++)
    gl->EndQuery(STATISTICS[i].target);
  for (int i = 0; i < statistics->count; i++) {
    // Read exactly once: llvmpipe scales its fragment count again at each read.
    GLuint64 runs = 0;
    gl->GetQueryObjectui64v(statistics->queries[i], GL_QUERY_RESULT, &runs);
    statistics->device->base.meter->counters[STATISTICS[i].counter] += runs;
  }
}

static void restart(const fg_gl_statistics *statistics) {
  stop(statistics);
  start(statistics);
}

static void enter_section(void *self, uint32_t path, bool after_work) {
  const fg_gl_statistics *statistics = self;
  if (after_work) restart(statistics);
  statistics->next->enter(statistics->next->self, path, after_work);
}

static void leave_section(void *self, bool after_work) {
  const fg_gl_statistics *statistics = self;
  if (after_work) restart(statistics);
  statistics->next->leave(statistics->next->self, after_work);
}

void fg_gl_statistics_begin(fg_gl_statistics *statistics, fg_gl_device *device,
                            const fg_section_listener *next) {
  *statistics = (fg_gl_statistics){
      .device = device,
      .count = device->base.compute ? FG_GL_STATISTICS : FG_GL_STATISTICS - 1,
      .next = next,
      .listener = {statistics, enter_section, leave_section},
  };
  device->raw.GenQueries(statistics->count, statistics->queries);
  start(statistics);
}

void fg_gl_statistics_end(fg_gl_statistics *statistics) {
  stop(statistics);
  statistics->device->raw.DeleteQueries(statistics->count, statistics->queries);
}
