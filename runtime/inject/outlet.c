#include "inject/outlet.h"

#include <stdlib.h>
#include <string.h>

#include "inject/watch.h"
#include "timers/gl_timer.h"

enum { MAX_IN_FLIGHT = 16, MAX_LISTED_CALLS = 128, SPARED_QUERY_NAMES = 1024 };

// The timer reads a flag that reading clears, and the program may want it too.
static void get_integers(GLenum name, GLint *values) {
  fg_current->get_integers(name, values);
  if (name != GL_GPU_DISJOINT_EXT) return;
  fg_current->disjoint_for_program |= *values != 0;
  *values |= fg_current->disjoint_for_timer;
  fg_current->disjoint_for_timer = false;
}

// A compatibility context lets a program make up names for its queries, and it starts from 1.
static void gen_queries(GLsizei count, GLuint *queries) {
  GLuint spared[SPARED_QUERY_NAMES];
  fg_current->gen_queries(SPARED_QUERY_NAMES, spared);
  fg_current->gen_queries(count, queries);
  fg_current->delete_queries(SPARED_QUERY_NAMES, spared);
}

// Queries go with their context, which may no longer be current when its profiler is freed.
static void keep_queries(GLsizei count, const GLuint *queries) {
  (void)count, (void)queries;
}

static fg_proc get_timer_proc(const char *name) {
  if (strcmp(name, "glGetIntegerv") == 0) return (fg_proc)get_integers;
  if (strstr(name, "glDeleteQueries") == name) return (fg_proc)keep_queries;
  fg_proc real = fg_context_get_proc(name);
  if (!real || strcmp(name, "glGenQueries") != 0) return real;
  fg_current->gen_queries = (PFNGLGENQUERIESPROC)real;
  fg_current->delete_queries = (PFNGLDELETEQUERIESPROC)fg_context_get_proc("glDeleteQueries");
  return fg_current->delete_queries ? (fg_proc)gen_queries : NULL;
}

static uint32_t measured_counters(void) {
  uint32_t bits = 0;
  for (int i = FG_COUNTER_DRAW_API; i <= FG_COUNTER_UPLOAD_BYTES; i++)
    bits |= 1U << i;
  for (int i = 0; i < fg_settings_get()->own_groups; i++)
    bits |= 1U << (FG_COUNTER_OWN_GROUPS + i);
  return bits;
}

// Sends what has been written, and stops for good if the runner has gone. With the lock.
static void send_written(fg_context *context) {
  if (context->writer.bytes.count && !fg_link_send(&context->link, &context->writer))
    context->phase = FG_STOPPED;
}

static bool start_stream(fg_context *context) {
  PFNGLGETSTRINGPROC get_string = (PFNGLGETSTRINGPROC)fg_context_get_proc("glGetString");
  context->get_integers = (PFNGLGETINTEGERVPROC)fg_context_get_proc("glGetIntegerv");
  const char *version = get_string ? (const char *)get_string(GL_VERSION) : NULL;
  if (!version || !context->get_integers || !fg_link_open(&context->link)) return false;
  context->es = strstr(version, "OpenGL ES") == version;
  GLint viewport[4] = {0};
  context->get_integers(GL_VIEWPORT, viewport);

  fg_error error;
  bool timed = fg_gl_timer_create(&context->timer, get_timer_proc, &error);
  fg_stream_source source = {
      .api = context->es ? "gles" : "gl",
      .renderer = (const char *)get_string(GL_RENDERER),
      .vendor = (const char *)get_string(GL_VENDOR),
      .version = version,
      .flags = FG_SOURCE_PRELOADED | (context->link.takes_turns ? FG_SOURCE_TAKES_TURNS : 0),
      .width = (uint32_t)viewport[2],
      .height = (uint32_t)viewport[3],
      .counters = measured_counters(),
      .gauges = 1U << FG_GAUGE_FRAME_TIME | 1U << FG_GAUGE_CPU_LOAD | 1U << FG_GAUGE_BOUNDARY_COST};
  source.mode = context->mode =
      context->timer.valid_bits ? fg_link_mode(source.renderer) : FG_BOUNDARY_NONE;
  context->recorder = fg_recorder_create(&context->timer, context->counters);
  if (!context->recorder || !fg_stream_put_source(&context->writer, &source)) return false;
  if (!context->timer.valid_bits)
    fg_stream_put_unavailable(&context->writer, "gpu",
                              timed ? "the program's context has no timestamps" : error.message);
  return true;
}

void fg_outlet_open(fg_context *context) {
  pthread_mutex_lock(&context->sending);
  context->phase = start_stream(context) ? FG_MEASURING : FG_STOPPED;
  send_written(context);
  pthread_mutex_unlock(&context->sending);
}

void fg_outlet_warn(fg_context *context, const char *warning) {
  if (context->phase != FG_MEASURING) return;
  pthread_mutex_lock(&context->sending);
  fg_stream_put_note(&context->writer, FG_STREAM_WARNING, warning);
  pthread_mutex_unlock(&context->sending);
}

static void put_calls(fg_context *context) {
  fg_stream_call calls[MAX_LISTED_CALLS];
  size_t count = 0;
  for (; count < context->called_count && count < MAX_LISTED_CALLS; count++) {
    size_t number = context->called[count];
    calls[count] = (fg_stream_call){fg_hooks[number].name, context->calls[number].nanoseconds,
                                    context->calls[number].count};
  }
  fg_stream_put_calls(&context->writer, context->ended->index, calls, count);
}

// Replaces the counts that hold FG_UNKNOWN_MARK, and says why the first time.
static void mark_unknown(fg_context *context, fg_record *record) {
  static const fg_counter counts[] = {FG_COUNTER_TRIANGLES, FG_COUNTER_UPLOAD_BYTES};
  for (size_t i = 0; i < FG_COUNT(counts); i++) {
    fg_counter counter = counts[i];
    if (!context->excuses[counter]) continue;
    for (size_t at = 0; at < record->spans.count; at++) {
      uint64_t *value = &record->spans.items[at].counters[counter];
      if (*value >= FG_UNKNOWN_MARK ||
          (counter == FG_COUNTER_UPLOAD_BYTES && context->maps_coherently))
        *value = FG_UNKNOWN;
    }
    if (context->excused[counter] != context->excuses[counter])
      fg_stream_put_unavailable(&context->writer, fg_metric_names[FG_METRIC_COUNTERS + counter],
                                context->excuses[counter]);
    context->excused[counter] = context->excuses[counter];
  }
}

// With the lock. Returns how many frames are still in flight.
static size_t put_finished(fg_context *context) {
  if (context->ended) put_calls(context);
  if (context->ended) mark_unknown(context, context->ended);
  context->ended = NULL;
  for (fg_record *record; (record = fg_recorder_poll(context->recorder));) {
    fg_stream_put_frame(&context->writer, &context->paths, record);
    fg_recorder_recycle(context->recorder, record);
  }
  if (!fg_recorder_lost(context->recorder)) return fg_recorder_in_flight(context->recorder);
  fg_stream_put_note(&context->writer, FG_STREAM_LOST, NULL);
  context->phase = FG_STOPPED;
  return 0;
}

// Sends finished frames until no more than `unread` are left. False if they stop coming.
static bool send_finished(fg_context *context, size_t unread) {
  for (uint64_t deadline = 0;; fg_sleep(50000)) {
    pthread_mutex_lock(&context->sending);
    size_t left = put_finished(context);
    send_written(context);
    pthread_mutex_unlock(&context->sending);
    if (left <= unread || context->phase == FG_STOPPED) return true;
    if (!deadline) deadline = fg_now() + FG_LATEST_RESULT_NS;
    if (fg_now() > deadline) return false;
  }
}

void fg_outlet_drain(fg_context *context) {
  if (context->timer.wait_idle) context->timer.wait_idle(context->timer.self);
  if (send_finished(context, 0)) return;
  while (fg_recorder_in_flight(context->recorder) > 0 && context->phase != FG_STOPPED) {
    fg_recorder_give_up(context->recorder);
    send_finished(context, SIZE_MAX);
  }
}

// A swap holds a program to a few frames in flight. One that nothing holds back could queue minutes
// of work, so it waits here, with enough queued to keep the GPU busy.
void fg_outlet_publish(fg_context *context) {
  if (context->link.takes_turns || !send_finished(context, MAX_IN_FLIGHT)) fg_outlet_drain(context);
  fg_link_await_turn(&context->link);
}

bool fg_outlet_has_unread(const fg_context *context) {
  return context->phase == FG_MEASURING && !context->list_mode &&
         fg_recorder_in_flight(context->recorder) > 0;
}

void fg_outlet_end(fg_context *context) {
  pthread_mutex_lock(&context->sending);
  if (context->link.open && context->recorder && !context->said_end) {
    size_t unread = fg_recorder_in_flight(context->recorder);
    if (unread > 0)
      fg_stream_put_note(&context->writer, FG_STREAM_WARNING,
                         "a context ended before the last of its frames could be read");
    fg_stream_put_note(&context->writer, FG_STREAM_END, NULL);
    fg_link_send(&context->link, &context->writer);
    context->said_end = true;
  }
  pthread_mutex_unlock(&context->sending);
}

void fg_outlet_free(fg_context *context) {
  fg_outlet_end(context);
  fg_link_close(&context->link);
  fg_recorder_destroy(context->recorder);
  if (context->timer.destroy) context->timer.destroy(context->timer.self);
  free(context->writer.bytes.items);
}
