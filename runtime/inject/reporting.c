#include "inject/reporting.h"

#include <string.h>

#include "inject/context_timer.h"
#include "inject/tracking.h"
#include "timers/gl_timer.h"

enum { MAX_IN_FLIGHT = 16, MAX_LISTED_CALLS = 128 };

static uint32_t measured_counters(void) {
  // Only those that the hooks count: any other would read 0, and pass every budget.
  static const fg_counter counted[] = {
      FG_COUNTER_DRAW_API,      FG_COUNTER_UPLOAD_API,  FG_COUNTER_TEXTURE_API,
      FG_COUNTER_WAIT_API,      FG_COUNTER_SHADER_API,  FG_COUNTER_WAIT_RENDER,
      FG_COUNTER_WAIT_TRANSFER, FG_COUNTER_DRAW_CALLS,  FG_COUNTER_DISPATCHES,
      FG_COUNTER_TRIANGLES,     FG_COUNTER_UPLOAD_BYTES};
  uint32_t bits = 0;
  for (size_t i = 0; i < FG_COUNT(counted); i++)
    bits |= 1U << counted[i];
  for (int i = 0; i < fg_settings_get()->own_groups; i++)
    bits |= 1U << (FG_COUNTER_OWN_GROUPS + i);
  return bits;
}

// Identical cards have one renderer name. The context must have its timer.
static void put_device(fg_context *context) {
  if (!fg_gl_timer_has_extension(&context->timer, "GL_EXT_memory_object")) return;
  PFNGLGETUNSIGNEDBYTEI_VEXTPROC get_bytes =
      (PFNGLGETUNSIGNEDBYTEI_VEXTPROC)fg_context_get_proc("glGetUnsignedBytei_vEXT");
  GLint adapters = 0;
  context->get_integers(GL_NUM_DEVICE_UUIDS_EXT, &adapters);
  if (!get_bytes || adapters != 1) return;
  uint8_t uuid[FG_STREAM_UUID_SIZE] = {0};
  get_bytes(GL_DEVICE_UUID_EXT, 0, uuid);
  fg_stream_put_device(&context->sender.writer, uuid);
}

static bool start_stream(fg_context *context) {
  PFNGLGETSTRINGPROC get_string = (PFNGLGETSTRINGPROC)fg_context_get_proc("glGetString");
  context->get_integers = (PFNGLGETINTEGERVPROC)fg_context_get_proc("glGetIntegerv");
  const char *version = get_string ? (const char *)get_string(GL_VERSION) : NULL;
  if (!version || !context->get_integers) return false;
  if (!fg_sender_open(&context->sender, FG_SEND_TO_SOCKET)) return false;
  context->es = strstr(version, "OpenGL ES") == version;
  GLint viewport[4] = {0};
  context->get_integers(GL_VIEWPORT, viewport);

  fg_error error;
  bool has_timer = fg_context_timer_create(&error);
  fg_stream_source source = {.api = context->es ? "gles" : "gl",
                             .renderer = (const char *)get_string(GL_RENDERER),
                             .vendor = (const char *)get_string(GL_VENDOR),
                             .version = version,
                             .flags = FG_SOURCE_PRELOADED,
                             .width = (uint32_t)viewport[2],
                             .height = (uint32_t)viewport[3],
                             .counters = measured_counters(),
                             .gauges = 1U << FG_GAUGE_FRAME_TIME | 1U << FG_GAUGE_CPU_LOAD |
                                       1U << FG_GAUGE_BOUNDARY_COST};
  context->mode = context->timer.valid_bits ? fg_requested_mode(source.renderer) : FG_BOUNDARY_NONE;
  source.mode = context->mode;
  if (!fg_sender_put_source(&context->sender, source)) return false;
  if (has_timer) put_device(context);
  if (!context->timer.valid_bits)
    fg_sender_put_unavailable(&context->sender, "gpu",
                              has_timer ? "the program's context has no timestamps"
                                        : error.message);
  return fg_sender_flush(&context->sender);
}

void fg_report_start(fg_context *context) {
  pthread_mutex_lock(&context->sending);
  context->phase = start_stream(context) ? FG_MEASURING : FG_STOPPED;
  pthread_mutex_unlock(&context->sending);
}

void fg_report_warning(fg_context *context, const char *warning) {
  if (context->phase != FG_MEASURING) return;
  pthread_mutex_lock(&context->sending);
  fg_sender_put_note(&context->sender, FG_STREAM_WARNING, warning);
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
  fg_stream_put_calls(&context->sender.writer, context->ended->index, calls, count);
}

// Replaces the counts that hold FG_UNKNOWN_MARK, and says why the first time.
static void mark_unknown(fg_context *context, fg_record *record) {
  static const fg_counter counts[] = {FG_COUNTER_TRIANGLES, FG_COUNTER_UPLOAD_BYTES};
  for (size_t i = 0; i < FG_COUNT(counts); i++) {
    fg_counter counter = counts[i];
    if (!context->unknown_reasons[counter]) continue;
    // Writes through a mapping pass no call, so any section may have had some.
    bool never_known = counter == FG_COUNTER_UPLOAD_BYTES && context->maps_coherently;
    for (size_t at = 0; at < record->spans.count; at++) {
      uint64_t *value = &record->spans.items[at].counters[counter];
      if (never_known || *value >= FG_UNKNOWN_MARK) *value = FG_UNKNOWN;
    }
    if (context->reasons_sent[counter] != context->unknown_reasons[counter])
      fg_sender_put_unavailable(&context->sender, fg_metric_names[FG_METRIC_COUNTERS + counter],
                                context->unknown_reasons[counter]);
    context->reasons_sent[counter] = context->unknown_reasons[counter];
  }
}

// Must come before the session collects, which may hand the last frame on.
static void complete_ended_frame(fg_context *context) {
  if (!context->ended) return;
  pthread_mutex_lock(&context->sending);
  put_calls(context);
  mark_unknown(context, context->ended);
  pthread_mutex_unlock(&context->sending);
  context->ended = NULL;
}

static void take_frame(void *self, fg_record *record) {
  fg_context *context = self;
  pthread_mutex_lock(&context->sending);
  fg_sender_put_frame(&context->sender, &context->paths, record);
  context->frames_sent++;
  pthread_mutex_unlock(&context->sending);
}

// Stops measuring for good if the device or the runner has gone.
static bool send_frames(void *self) {
  fg_context *context = self;
  pthread_mutex_lock(&context->sending);
  if (context->session.lost) fg_sender_put_lost(&context->sender);
  bool runner_listens = fg_sender_flush(&context->sender);
  pthread_mutex_unlock(&context->sending);
  if (context->session.lost || !runner_listens) context->phase = FG_STOPPED;
  return context->phase != FG_STOPPED;
}

void fg_report_all_frames(fg_context *context) {
  complete_ended_frame(context);
  if (fg_session_wait_all(&context->session) == FG_WAIT_TIMED_OUT)
    fg_session_collect(&context->session, 0);
}

void fg_report_frames(fg_context *context) {
  if (fg_sender_takes_turns(&context->sender)) {
    fg_report_all_frames(context);
    fg_sender_await_turn(&context->sender);
    return;
  }
  // A swap holds a program to a few frames in flight. One that nothing holds back could queue
  // minutes of work, so it waits here, with enough queued to keep the GPU busy.
  complete_ended_frame(context);
  if (fg_session_wait(&context->session, MAX_IN_FLIGHT) == FG_WAIT_TIMED_OUT)
    fg_report_all_frames(context);
}

bool fg_report_has_unread(const fg_context *context) {
  return context->phase == FG_MEASURING && !context->list_mode &&
         fg_session_in_flight(&context->session) > 0;
}

bool fg_report_init(fg_context *context) {
  pthread_mutex_init(&context->sending, NULL);
  fg_frame_sink sink = {context, take_frame, send_frames};
  return fg_paths_init(&context->paths) &&
         fg_session_init(&context->session, &context->timer, context->counters, &context->paths,
                         sink);
}

void fg_report_end(fg_context *context) {
  fg_sender *sender = &context->sender;
  pthread_mutex_lock(&context->sending);
  if (sender->owes_end && context->frames_sent != context->session.frames_ended)
    fg_sender_put_note(sender, FG_STREAM_WARNING,
                       "a context ended before the last of its frames could be read");
  fg_sender_put_end(sender);
  fg_sender_flush(sender);
  pthread_mutex_unlock(&context->sending);
}

void fg_report_free(fg_context *context) {
  fg_report_end(context);
  fg_sender_close(&context->sender);
  fg_session_free(&context->session);
  fg_paths_free(&context->paths);
  if (context->timer.destroy) context->timer.destroy(context->timer.self);
  pthread_mutex_destroy(&context->sending);
}
