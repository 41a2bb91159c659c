#include "timers/gl_timer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "timers/gl_api.h"

enum {
  GPU_DISJOINT = 0x8FBB, // EXT_disjoint_timer_query
  IMAGE_ACCESS_BARRIER_BIT = 0x20,
  QUERY_BUFFER = 0x9192,
  QUERY_BUFFER_BINDING = 0x9193,
};

// After a loss, queries say "available" and write nothing, which leaves this in place.
static const uint64_t UNWRITTEN = 0xFEEDFACEDEADBEEFU;

typedef struct gl_timer {
  FG_GL_POINTER(void, glGetIntegerv, (GLenum, GLint *))
  FG_GL_POINTER(const char *, glGetStringi, (GLenum, GLuint))
  FG_GL_POINTER(void, glGenQueries, (GLsizei, GLuint *))
  FG_GL_POINTER(void, glDeleteQueries, (GLsizei, const GLuint *))
  FG_GL_POINTER(void, glQueryCounter, (GLuint, GLenum))
  FG_GL_POINTER(void, glGetQueryiv, (GLenum, GLenum, GLint *))
  FG_GL_POINTER(void, glGetQueryObjectuiv, (GLuint, GLenum, GLuint *))
  FG_GL_POINTER(void, glGetQueryObjectui64v, (GLuint, GLenum, uint64_t *))
  FG_GL_POINTER(GLsync, glFenceSync, (GLenum, GLbitfield))
  FG_GL_POINTER(GLenum, glClientWaitSync, (GLsync, GLbitfield, uint64_t))
  FG_GL_POINTER(void, glDeleteSync, (GLsync))
  FG_GL_POINTER(const char *, glGetString, (GLenum))
  FG_GL_POINTER(void, glBindBuffer, (GLenum, GLuint)) // only where there are query buffers
  FG_GL_POINTER(void, glFinish, (void))               // only where there are no fences
  FG_GL_POINTER(void, glMemoryBarrier, (GLbitfield))  // where the context has it
  bool es;
  long version; // such as 33
  bool reports_disjoint;
  bool lost;
} gl_timer;

typedef FG_ARRAY(GLuint) query_batch;

static bool reserve(void *self, void **batch, size_t count) {
  if (!*batch) *batch = calloc(1, sizeof(query_batch));
  query_batch *queries = *batch;
  if (!queries || !FG_RESERVE(*queries, count)) return false;
  if (count > queries->count) {
    const gl_timer *gl = self;
    gl->glGenQueries((GLsizei)(count - queries->count), queries->items + queries->count);
    queries->count = count;
  }
  return true;
}

static void free_batch(void *self, void *batch) {
  const gl_timer *gl = self;
  query_batch *queries = batch;
  gl->glDeleteQueries((GLsizei)queries->count, queries->items);
  free(queries->items);
  free(queries);
}

static void stamp(void *self, void *batch, size_t index) {
  const gl_timer *gl = self;
  const query_batch *queries = batch;
  gl->glQueryCounter(queries->items[index], GL_TIMESTAMP);
}

// Reading the flag clears it.
static bool take_disjoint(const gl_timer *gl) {
  GLint disjoint = 0;
  if (gl->reports_disjoint) gl->glGetIntegerv(GPU_DISJOINT, &disjoint);
  return disjoint != 0;
}

static fg_timer_status read_queries(gl_timer *gl, const query_batch *queries, size_t count,
                                    uint64_t *ticks) {
  // Timestamps become available in order, so the last one speaks for all.
  GLuint available = 0;
  gl->glGetQueryObjectuiv(queries->items[count - 1], GL_QUERY_RESULT_AVAILABLE, &available);
  if (!available) return FG_TIMER_PENDING;
  for (size_t i = 0; i < count; i++) {
    ticks[i] = UNWRITTEN;
    gl->glGetQueryObjectui64v(queries->items[i], GL_QUERY_RESULT, &ticks[i]);
    if (ticks[i] == UNWRITTEN) gl->lost = true;
  }
  if (gl->lost) return FG_TIMER_LOST;
  return take_disjoint(gl) ? FG_TIMER_DISJOINT : FG_TIMER_READY;
}

static fg_timer_status read_batch(void *self, void *batch, size_t count, uint64_t *ticks,
                                  double *nanoseconds_per_tick) {
  gl_timer *gl = self;
  if (gl->lost) return FG_TIMER_LOST;
  // While the host has a query buffer bound, a result's address is taken for an offset into it.
  GLint buffer = 0;
  if (gl->glBindBuffer) gl->glGetIntegerv(QUERY_BUFFER_BINDING, &buffer);
  if (buffer) gl->glBindBuffer(QUERY_BUFFER, 0);
  fg_timer_status status = read_queries(gl, batch, count, ticks);
  if (buffer) gl->glBindBuffer(QUERY_BUFFER, (GLuint)buffer);
  *nanoseconds_per_tick = 1;
  return status;
}

static void wait_idle(void *self) {
  gl_timer *gl = self;
  if (gl->glFinish) {
    gl->glFinish();
    return;
  }
  GLsync fence = gl->glFenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
  GLenum result;
  do
    result = gl->glClientWaitSync(fence, GL_SYNC_FLUSH_COMMANDS_BIT, 1000000000);
  while (result == GL_TIMEOUT_EXPIRED);
  if (result == GL_WAIT_FAILED) gl->lost = true;
  gl->glDeleteSync(fence);
}

// Later shaders must see what earlier ones wrote, so drivers let those finish.
static void drain(void *self) {
  const gl_timer *gl = self;
  gl->glMemoryBarrier(IMAGE_ACCESS_BARRIER_BIT);
}

// Each way to ask is an error in some versions, and the host's error flag must stay as it is.
static bool has_extension(const gl_timer *gl, const char *name) {
  if (gl->version < 30) {
    const char *all = gl->glGetString(GL_EXTENSIONS);
    size_t length = strlen(name);
    for (const char *at = all; at && (at = strstr(at, name)); at += length)
      if ((at == all || at[-1] == ' ') && (at[length] == ' ' || !at[length])) return true;
    return false;
  }
  GLint count = 0;
  gl->glGetIntegerv(GL_NUM_EXTENSIONS, &count);
  for (GLint i = 0; i < count; i++) {
    const char *extension = gl->glGetStringi(GL_EXTENSIONS, (GLuint)i);
    if (extension && strcmp(extension, name) == 0) return true;
  }
  return false;
}

static bool load(fg_get_proc get_proc, const char *name, void *pointer, fg_error *error) {
  return fg_symbols_load(get_proc, &(fg_symbol){name, pointer}, 1, error);
}

static bool read_version(gl_timer *gl, fg_get_proc get_proc, fg_error *error) {
  // With no context, some loaders give no functions, and others functions that give nothing.
  bool loaded = load(get_proc, "glGetString", &gl->glGetString, error) &&
                load(get_proc, "glGetIntegerv", &gl->glGetIntegerv, error);
  const char *text = loaded ? gl->glGetString(GL_VERSION) : NULL;
  if (!text) return fg_fail(error, FG_INVALID, "no OpenGL context is current on this thread");
  char *dot;
  gl->es = strstr(text, "OpenGL ES") == text;
  gl->version = 10 * strtol(text + strcspn(text, "0123456789"), &dot, 10);
  if (*dot == '.') gl->version += strtol(dot + 1, NULL, 10);
  return gl->version < 30 || load(get_proc, "glGetStringi", &gl->glGetStringi, error);
}

fg_gl_version fg_gl_read_version(fg_get_proc get_proc) {
  gl_timer gl = {0};
  fg_error error;
  if (!read_version(&gl, get_proc, &error)) gl.version = 0;
  return (fg_gl_version){get_proc, gl.es, gl.version};
}

bool fg_gl_has_extension(const fg_gl_version *version, const char *name) {
  gl_timer gl = {0};
  fg_error error;
  return read_version(&gl, version->get_proc, &error) && has_extension(&gl, name);
}

static bool load_waits(gl_timer *gl, fg_get_proc get_proc, fg_error *error) {
  long first_with_barriers = gl->es ? 31 : 42;
  if (gl->version >= first_with_barriers &&
      !load(get_proc, "glMemoryBarrier", &gl->glMemoryBarrier, error))
    return false;
  long first_with_fences = gl->es ? 30 : 32;
  if (gl->version < first_with_fences && !has_extension(gl, "GL_ARB_sync"))
    return load(get_proc, "glFinish", &gl->glFinish, error);
  return load(get_proc, "glFenceSync", &gl->glFenceSync, error) &&
         load(get_proc, "glClientWaitSync", &gl->glClientWaitSync, error) &&
         load(get_proc, "glDeleteSync", &gl->glDeleteSync, error);
}

static bool has_timestamps(const gl_timer *gl) {
  if (gl->es) return gl->reports_disjoint; // one extension gives both
  return gl->version >= 33 || has_extension(gl, "GL_ARB_timer_query");
}

// Leaves `bits` at 0 if the context has no timestamps.
static bool load_queries(gl_timer *gl, fg_get_proc get_proc, GLint *bits, fg_error *error) {
  gl->reports_disjoint = has_extension(gl, "GL_EXT_disjoint_timer_query");
  if (!has_timestamps(gl)) return true;
  const fg_symbol symbols[] = {
      {"glGenQueries", &gl->glGenQueries},
      {"glDeleteQueries", &gl->glDeleteQueries},
      {"glQueryCounter", &gl->glQueryCounter},
      {"glGetQueryiv", &gl->glGetQueryiv},
      {"glGetQueryObjectuiv", &gl->glGetQueryObjectuiv},
      {"glGetQueryObjectui64v", &gl->glGetQueryObjectui64v},
  };
  for (size_t i = 0; i < FG_COUNT(symbols); i++) {
    char name[64];
    snprintf(name, sizeof name, "%s%s", symbols[i].name, gl->es ? "EXT" : "");
    if (!load(get_proc, name, symbols[i].pointer, error)) return false;
  }
  take_disjoint(gl); // an event from before the first frame voids nothing
  gl->glGetQueryiv(GL_TIMESTAMP, GL_QUERY_COUNTER_BITS, bits);
  bool has_query_buffers = (!gl->es && gl->version >= 44) ||
                           has_extension(gl, "GL_ARB_query_buffer_object") ||
                           has_extension(gl, "GL_AMD_query_buffer_object");
  return !has_query_buffers || load(get_proc, "glBindBuffer", &gl->glBindBuffer, error);
}

bool fg_gl_timer_create(fg_timer *timer, fg_get_proc get_proc, fg_error *error) {
  gl_timer *gl = calloc(1, sizeof *gl);
  if (!gl) return fg_fail_memory(error);
  GLint bits = 0;
  if (!read_version(gl, get_proc, error) || !load_waits(gl, get_proc, error) ||
      !load_queries(gl, get_proc, &bits, error)) {
    free(gl);
    return false;
  }
  *timer = (fg_timer){
      .self = gl,
      .valid_bits = bits > 0 ? (unsigned)bits : 0,
      .reserve = reserve,
      .free_batch = free_batch,
      .stamp = stamp,
      .read = read_batch,
      .wait_idle = wait_idle,
      .destroy = free,
      .drain = gl->glMemoryBarrier ? drain : NULL,
  };
  return true;
}
