#include "inject/parts.h"

#include <string.h>

#include "inject/context_timer.h"
#include "inject/draw_filter.h"
#include "inject/reporting.h"
#include "inject/shader_runs.h"
#include "inject/windows.h"
#include "timers/gl_timer.h"

enum { MAX_IN_FLIGHT = 16, MAX_LISTED_CALLS = 128, FRAMES_OF_A_HABIT = 3 };

static uint32_t measured_counters(void) {
  uint32_t bits = FG_PROGRAM_COUNTERS | 1U << FG_COUNTER_UPLOAD_BYTES |
                  1U << FG_COUNTER_API_ERRORS | 1U << FG_COUNTER_DRIVER_TIME;
  if (fg_settings_get()->counts_shader_runs) bits |= FG_SHADER_RUN_COUNTERS;
  for (int i = 0; i < fg_settings_get()->own_groups; i++)
    bits |= 1U << (FG_COUNTER_OWN_GROUPS + i);
  return bits;
}

// False if the context does not answer.
static bool describe(fg_context *context, fg_stream_source *source) {
  PFNGLGETSTRINGPROC get_string = (PFNGLGETSTRINGPROC)fg_context_get_proc("glGetString");
  const char *version = get_string ? (const char *)get_string(GL_VERSION) : NULL;
  if (!version || !context->get_integers) return false;
  GLint viewport[4] = {0};
  context->get_integers(GL_VIEWPORT, viewport);
  fg_objects_set_viewport(&context->objects, viewport);
  memcpy(context->passes.window_size, context->objects.viewport, sizeof context->objects.viewport);
  *source = (fg_stream_source){.api = context->version.es ? "gles" : "gl",
                               .renderer = (const char *)get_string(GL_RENDERER),
                               .vendor = (const char *)get_string(GL_VENDOR),
                               .version = version,
                               .flags = FG_SOURCE_PRELOADED,
                               .width = (uint32_t)viewport[2],
                               .height = (uint32_t)viewport[3],
                               .counters = measured_counters(),
                               .gauges = FG_PROGRAM_GAUGES};
  return true;
}

// Identical cards have one renderer name. False if the driver gives no UUID.
static bool read_uuid(const fg_context *context, uint8_t uuid[FG_STREAM_UUID_SIZE]) {
  if (!fg_gl_has_extension(&context->version, "GL_EXT_memory_object")) return false;
  // Before OpenGL ES 3.2, Mesa lists the extension, and its call raises an error.
  if (context->version.es && context->version.number < 32) return false;
  PFNGLGETUNSIGNEDBYTEI_VEXTPROC get_bytes =
      (PFNGLGETUNSIGNEDBYTEI_VEXTPROC)fg_context_get_proc("glGetUnsignedBytei_vEXT");
  GLint adapters = 0;
  context->get_integers(GL_NUM_DEVICE_UUIDS_EXT, &adapters);
  if (!get_bytes || adapters != 1) return false;
  get_bytes(GL_DEVICE_UUID_EXT, 0, uuid);
  return true;
}

void fg_parts_start(fg_context *context, bool is_main) {
  fg_stream_source source;
  if (!describe(context, &source)) {
    context->phase = FG_STOPPED;
    return;
  }
  fg_error error = {.message = "a context of the program has no timestamps"};
  if (context->phase == FG_WAITING) {
    fg_context_timer_create(&error);
    if (fg_settings_get()->counts_shader_runs) fg_shader_runs_attach(context);
    context->flush = fg_context_get_proc("glFlush");
    fg_parts_pass_on_counts(context, false);
    context->phase = FG_MEASURING;
  }
  source.mode = context->timer.valid_bits ? fg_requested_mode(source.renderer) : FG_BOUNDARY_NONE;
  context->mode = source.mode;
  uint8_t uuid[FG_STREAM_UUID_SIZE] = {0};
  if (!fg_report_source(&source, read_uuid(context, uuid) ? uuid : NULL, is_main)) {
    context->mode = FG_BOUNDARY_NONE;
    fg_report_unavailable("gpu", "the program's contexts are on different devices");
  } else if (!context->timer.valid_bits) {
    fg_report_unavailable("gpu", error.message);
  }
  if (!fg_report_send()) context->phase = FG_STOPPED;
}

bool fg_parts_open(fg_context *context) {
  if (fg_session_begin_frame(&context->session, context->mode)) return true;
  fg_report_warning("out of memory");
  fg_report_lost();
  context->phase = FG_STOPPED;
  return false;
}

void fg_parts_close(fg_context *context) {
  if (!context->session.in_frame) return;
  fg_context_flush_vertices(context);
  if (context->shader_runs) fg_shader_runs_stop(context);
  if (context->filter) fg_filter_end_part(context);
  fg_passes_describe(context);
  fg_record *part = fg_session_end_frame(&context->session, true);
  char name[FG_WINDOW_NAME_SIZE];
  bool has_name =
      fg_windows_name_section(context->adopted ? NULL : context->surface, context, name);
  fg_report_expect_part(part, has_name ? name : NULL);
}

void fg_parts_pass_on_counts(fg_context *context, bool keep) {
  fg_stream_call calls[MAX_LISTED_CALLS];
  fg_counts counts = {.unknown_reasons = context->unknown_reasons, .calls = calls};
  // Writes through a mapping pass no call, so any section may have had some.
  if (context->maps_coherently) counts.never_known = 1U << FG_COUNTER_UPLOAD_BYTES;
  counts.never_known |= context->never_known;
  for (int i = 0; i < FG_COUNTER_COUNT; i++)
    counts.counters[i] = context->counters[i] - context->counters_before[i];
  memcpy(context->counters_before, context->counters, sizeof context->counters);
  for (size_t i = 0; i < context->called_count; i++) {
    size_t number = context->called[i];
    struct fg_call_tally tally = context->calls[number];
    if (i < MAX_LISTED_CALLS)
      calls[counts.call_count++] =
          (fg_stream_call){fg_hooks[number].name, tally.nanoseconds, tally.count};
    context->calls[number] = (struct fg_call_tally){0};
  }
  context->called_count = 0;
  if (keep) fg_report_counts(&counts);
}

static void take_part(void *self, fg_record *record) {
  const fg_context *context = self;
  fg_report_part(record, &context->paths);
}

// Stops measuring for good if the device or the runner has gone.
static bool send_frames(void *self) {
  fg_context *context = self;
  if (context->session.lost) fg_report_lost();
  if (!fg_report_send()) context->phase = FG_STOPPED;
  return context->phase != FG_STOPPED;
}

void fg_parts_collect_all(fg_context *context) {
  if (fg_session_wait_all(&context->session) == FG_WAIT_TIMED_OUT)
    fg_session_collect(&context->session, 0);
}

// A context that has left off in each of the last frames will be back, and is not made to wait.
static bool has_habit_of_leaving(fg_context *context) {
  int64_t frame = fg_open_frame;
  if (frame > context->frame_last_left + 1) context->frames_left_in_a_row = 0;
  if (frame != context->frame_last_left) context->frames_left_in_a_row++;
  context->frame_last_left = frame;
  return context->frames_left_in_a_row >= FRAMES_OF_A_HABIT;
}

void fg_parts_collect(fg_context *context, bool is_leaving) {
  uint64_t began = is_leaving ? fg_now() : 0;
  // A swap holds a program to a few frames in flight. One that nothing holds back could queue
  // minutes of work, so it waits here, with enough queued to keep the GPU busy.
  if (fg_report_takes_turns() || (is_leaving && !has_habit_of_leaving(context)) ||
      fg_session_wait(&context->session, MAX_IN_FLIGHT) == FG_WAIT_TIMED_OUT)
    fg_parts_collect_all(context);
  if (is_leaving) fg_report_own_time(fg_now() - began);
}

bool fg_parts_has_unread(const fg_context *context) {
  return context->phase == FG_MEASURING && !context->list_mode &&
         fg_session_in_flight(&context->session) > 0;
}

bool fg_parts_init(fg_context *context) {
  fg_frame_sink sink = {context, take_part, send_frames};
  return fg_paths_init(&context->paths) &&
         fg_session_init(&context->session, &context->timer, context->counters, &context->paths,
                         sink);
}

void fg_parts_free(fg_context *context) {
  fg_recorder *recorder = context->session.recorder;
  while (recorder && fg_recorder_in_flight(recorder) > 0) {
    fg_recorder_give_up(recorder);
    fg_report_part_lost(fg_recorder_poll(recorder));
  }
  fg_session_free(&context->session);
  fg_paths_free(&context->paths);
  if (context->timer.destroy) context->timer.destroy(context->timer.self);
}
