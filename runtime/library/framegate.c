// The calls of <framegate/framegate.h>. Each checks for misuse, and then drives the profiler's
// session. Finished frames go to the queue that the caller polls, and to the runner or a capture.
#include <stdlib.h>
#include <string.h>

#include "base/hints.h"
#include "library/frame_queue.h"
#include "library/library.h"
#include "library/reporting.h"
#include "profiler/interval.h"
#include "profiler/merged_names.h"
#include "profiler/session.h"

enum { MAX_IN_FLIGHT = 256, MESSAGE_SIZE = 384 };
// A frame gets room for as many sections as the last one had, and the first for these. Growing in
// mid-frame stalls a threaded driver, and scatters the driver's queries in memory for good.
enum { SECTIONS_AT_FIRST = 256 };
static const char LOST[] = "the device is lost";

struct fg_profiler {
  fg_profiler_setup setup;
  fg_paths paths;
  char *merged_names; // FRAMEGATE_MERGE
  fg_session session;
  fg_interval interval;
  uint32_t entries; // into sections, in the open frame
  char *misuse;     // why the open frame will be dropped; it becomes its record's `destination`
  bool is_plain;    // a sound frame is open, and no section is merged or handed over

  fg_frame_queue finished;
  fg_reporter reporter;
  fg_totals totals;

  // What the caller was last given.
  fg_totals reported;
  fg_heap heaps[FG_MAX_HEAPS];
};

static const char *drop_reason(const fg_record *record) {
  static const char *const reasons[] = {
      [FG_NOT_DROPPED] = NULL,
      [FG_DROP_DISJOINT] = "the GPU's clock was disturbed",
      [FG_DROP_BACKWARDS] = "the GPU's clock ran backwards",
      [FG_DROP_TOO_LONG] = "its timestamps span more time than has passed",
      [FG_DROP_WRAPPED] = "the GPU's clock may have wrapped around",
      [FG_DROP_INCOMPLETE] = "out of memory",
      [FG_DROP_UNDELIVERED] = "its timestamps never came",
  };
  return record->destination ? record->destination : reasons[record->dropped];
}

static void take_frame(void *self, fg_record *record) {
  fg_profiler *profiler = self;
  fg_totals *totals = &profiler->totals;
  if (record->dropped)
    totals->dropped++;
  else
    totals->measured++;
  fg_sender_put_frame(&profiler->reporter.sender, &profiler->paths, record);
  fg_frame_queue_add(&profiler->finished, record, &profiler->paths,
                     totals->measured + totals->dropped, drop_reason(record));
  free(record->destination);
}

// Never stops a collection: the caller is owed every frame, even if the runner has gone.
static bool send_frames(void *self) {
  fg_profiler *profiler = self;
  if (profiler->session.lost) fg_sender_put_lost(&profiler->reporter.sender);
  fg_sender_flush(&profiler->reporter.sender);
  return true;
}

static void destroy_setup(const fg_profiler_setup *setup) {
  setup->timer.destroy(setup->timer.self);
  if (setup->api->destroy) setup->api->destroy(setup->self);
}

// NULL for NULL, and if memory runs out.
static char *copy_of(const char *text) {
  size_t size = text ? strlen(text) + 1 : 0;
  char *copy = size ? malloc(size) : NULL;
  return copy ? memcpy(copy, text, size) : NULL;
}

fg_profiler *fg_library_create(const fg_profiler_setup *setup, const char *call) {
  fg_profiler *profiler = calloc(1, sizeof *profiler);
  if (profiler) {
    profiler->setup = *setup;
    fg_frame_sink sink = {profiler, take_frame, send_frames};
    if (fg_paths_init(&profiler->paths) &&
        fg_session_init(&profiler->session, &profiler->setup.timer, NULL, &profiler->paths, sink)) {
      profiler->session.expected_sections =
          setup->max_entries < SECTIONS_AT_FIRST ? setup->max_entries : SECTIONS_AT_FIRST;
      profiler->merged_names = copy_of(getenv("FRAMEGATE_MERGE"));
      fg_reporter_open(&profiler->reporter, setup);
      return profiler;
    }
    fg_paths_free(&profiler->paths);
    free(profiler);
  }
  destroy_setup(setup);
  fg_library_fail(call, "out of memory");
  return NULL;
}

// NULL unless the preloaded library or the layer reports the frames.
static const fg_handover *handover_of(const fg_profiler *profiler) {
  const fg_profiler_setup *setup = &profiler->setup;
  if (setup->handover && setup->api->before_handover) setup->api->before_handover(setup->self);
  return setup->handover;
}

bool fg_library_misuse(fg_profiler *profiler, const char *call, const char *message) {
  if (!profiler) return fg_library_fail(call, "the profiler is NULL");
  fg_session *session = &profiler->session;
  fg_library_fail(call, session->lost ? LOST : message);
  if (!session->in_frame || session->frame_dropped) return false;
  fg_session_drop_frame(session);
  profiler->is_plain = false;
  profiler->misuse = copy_of(fg_last_error());
  const fg_handover *handover = handover_of(profiler);
  if (handover) handover->spoil(profiler->reporter.has_warned ? NULL : fg_last_error());
  fg_reporter_put_misuse(&profiler->reporter, fg_last_error());
  return false;
}

void *fg_library_self(fg_profiler *profiler, const fg_api *api, const char *call) {
  if (profiler && profiler->setup.api == api) return profiler->setup.self;
  fg_library_misuse(profiler, call, "the profiler is of another graphics API");
  return NULL;
}

static void next_interval(fg_profiler *profiler, fg_record *record) {
  bool with_load = fg_sender_is_open(&profiler->reporter.sender); // only the stream carries it
  fg_interval_next(&profiler->interval, record, with_load);
}

static void close_frame(fg_profiler *profiler) {
  fg_session *session = &profiler->session;
  if (handover_of(profiler)) profiler->setup.handover->frame_end();
  // A dropped frame gets no last timestamp: its command buffer may be gone.
  fg_record *record = fg_session_end_frame(session, !session->frame_dropped);
  fg_stack_clear(&session->stack);
  profiler->is_plain = false;
  record->destination = profiler->misuse;
  profiler->misuse = NULL;
  next_interval(profiler, record);
}

// The turn ends here and not in fg_frame_end, when a Vulkan frame is still to be submitted.
static void take_turn(fg_profiler *profiler) {
  fg_session *session = &profiler->session;
  if (fg_session_wait_all(session) == FG_WAIT_TIMED_OUT) fg_session_collect(session, 0);
  fg_sender_await_turn(&profiler->reporter.sender);
}

bool fg_frame_begin(fg_profiler *profiler) {
  if (!profiler || profiler->session.lost) return fg_library_misuse(profiler, __func__, LOST);
  fg_session *session = &profiler->session;
  const fg_profiler_setup *setup = &profiler->setup;
  fg_error error;
  bool ready = !setup->api->before_frame || setup->api->before_frame(setup->self, &error);
  bool was_open = session->in_frame;
  if (was_open) {
    fg_library_misuse(profiler, __func__, "the last frame is still open");
    close_frame(profiler);
    fg_session_collect(session, MAX_IN_FLIGHT);
  } else if (!ready) {
    fg_library_misuse(profiler, __func__, error.message);
  }
  if (!ready || session->lost) {
    fg_reporter_put_misuse(&profiler->reporter, fg_last_error());
    fg_sender_flush(&profiler->reporter.sender);
    return false;
  }

  if (!profiler->interval.began)
    next_interval(profiler, NULL);
  else if (fg_sender_takes_turns(&profiler->reporter.sender) && !was_open)
    take_turn(profiler);
  if (!fg_session_begin_frame(session, setup->mode))
    return fg_library_fail(__func__, "out of memory");
  if (handover_of(profiler)) setup->handover->frame_begin();
  profiler->entries = 0;
  profiler->is_plain = !setup->handover && !profiler->merged_names;
  return !was_open;
}

// After the first misuse in a frame, its calls fail quietly, so that the error stays the cause.
static bool takes_sections(fg_profiler *profiler, const char *call) {
  if (profiler && profiler->session.in_frame) return !profiler->session.frame_dropped;
  fg_library_misuse(profiler, call, "no frame is open");
  return false;
}

static bool find_section(fg_profiler *profiler, const char *name, uint32_t *path, fg_error *error) {
  if (!name) return fg_fail(error, FG_INVALID, "the name is NULL");
  if (profiler->entries == profiler->setup.max_entries)
    return fg_fail(error, FG_TOO_LARGE, "more than the limit of %u sections in one frame",
                   (unsigned)profiler->setup.max_entries);
  size_t length = strlen(name);
  name = fg_merged_name(profiler->merged_names, name, &length);
  return fg_paths_child(&profiler->paths, profiler->session.stack.top, name, length, path, error);
}

FG_NOINLINE static bool begin_section(fg_profiler *profiler, const char *name, const char *call) {
  if (!takes_sections(profiler, call)) return false;
  fg_error error;
  uint32_t path = 0;
  if (!find_section(profiler, name, &path, &error))
    return fg_library_misuse(profiler, call, error.message);
  profiler->entries++;
  fg_session_enter(&profiler->session, path);
  // Innermost at both ends, so that the runner's section holds none of this profiler's waits.
  const fg_handover *handover = handover_of(profiler);
  const fg_path *entered = fg_stack_top(&profiler->session.stack);
  if (handover) handover->section_begin(entered->name, entered->length);
  return true;
}

FG_NOINLINE static bool end_section(fg_profiler *profiler, const char *call) {
  if (!takes_sections(profiler, call)) return false;
  if (fg_stack_is_empty(&profiler->session.stack))
    return fg_library_misuse(profiler, call, "no section is open");
  if (handover_of(profiler)) profiler->setup.handover->section_end();
  fg_session_leave(&profiler->session);
  return true;
}

// The next two take a short cut where there is nothing to refuse, to merge or to hand over.
bool fg_section_begin(fg_profiler *profiler, const char *name) {
  uint32_t path = 0;
  if (profiler && name && profiler->is_plain && profiler->entries < profiler->setup.max_entries)
    path = fg_paths_guess_child(&profiler->paths, profiler->session.stack.top, name);
  if (!path) return begin_section(profiler, name, __func__);
  profiler->entries++;
  fg_session_enter(&profiler->session, path);
  return true;
}

bool fg_section_end(fg_profiler *profiler) {
  if (!profiler || !profiler->is_plain || fg_stack_is_empty(&profiler->session.stack))
    return end_section(profiler, __func__);
  fg_session_leave(&profiler->session);
  return true;
}

bool fg_frame_end(fg_profiler *profiler) {
  if (!profiler || !profiler->session.in_frame)
    return fg_library_misuse(profiler, __func__, "no frame is open");
  fg_session *session = &profiler->session;
  if (!session->frame_dropped && !fg_stack_is_empty(&session->stack)) {
    char message[MESSAGE_SIZE];
    snprintf(message, sizeof message, "section \"%s\" is still open",
             fg_stack_top(&session->stack)->name);
    fg_library_misuse(profiler, __func__, message);
  }
  bool dropped = session->frame_dropped;
  const fg_profiler_setup *setup = &profiler->setup;
  close_frame(profiler);
  if (setup->api->after_frame) setup->api->after_frame(setup->self);
  fg_reporter_put_memory(&profiler->reporter, setup);
  fg_session_collect(session, MAX_IN_FLIGHT);
  if (session->lost) return fg_library_fail(__func__, LOST);
  return !dropped;
}

const fg_frame *fg_frame_poll(fg_profiler *profiler) {
  if (!profiler) return NULL;
  // Asking the driver may flush, which would disturb an open frame.
  if (!profiler->session.in_frame && !profiler->finished.waiting)
    fg_session_collect(&profiler->session, MAX_IN_FLIGHT);
  return fg_frame_queue_take(&profiler->finished);
}

void fg_frame_recycle(fg_profiler *profiler, const fg_frame *frame) {
  if (!profiler || !frame) return;
  if (!fg_frame_queue_give_back(&profiler->finished, frame))
    fg_library_fail(__func__, "the frame is of another profiler, or was given back already");
}

bool fg_profiler_wait(fg_profiler *profiler) {
  if (!profiler || profiler->session.in_frame)
    return fg_library_misuse(profiler, __func__, "a frame is open");
  if (fg_session_wait_all(&profiler->session) == FG_WAIT_TIMED_OUT)
    return fg_library_fail(__func__, "a frame has not finished in 5 seconds; was it submitted?");
  if (profiler->session.lost) return fg_library_fail(__func__, LOST);
  return true;
}

const fg_totals *fg_profiler_totals(fg_profiler *profiler) {
  static const fg_totals none;
  if (!profiler) return &none;
  profiler->reported = profiler->totals;
  profiler->reported.in_flight = fg_session_in_flight(&profiler->session);
  profiler->reported.unread = profiler->finished.discarded;
  return &profiler->reported;
}

const fg_heap *fg_profiler_memory(fg_profiler *profiler) {
  fg_error error;
  fg_heaps read;
  if (!profiler) {
    fg_fail(&error, FG_INVALID, "the profiler is NULL");
  } else if (!profiler->setup.api->read_heaps) {
    fg_fail(&error, FG_UNAVAILABLE, "OpenGL has no figures for a process");
  } else if (profiler->setup.api->read_heaps(profiler->setup.self, &read, &error)) {
    fg_heap *heaps = profiler->heaps;
    for (size_t i = 0; i < read.count; i++)
      heaps[i] = (fg_heap){.next = i + 1 < read.count ? &heaps[i + 1] : NULL,
                           .usage = read.items[i].usage,
                           .budget = read.items[i].budget,
                           .local = read.items[i].local};
    return heaps;
  }
  fg_library_fail(__func__, error.message);
  return NULL;
}

void fg_profiler_destroy(fg_profiler *profiler) {
  if (!profiler) return;
  const fg_profiler_setup *setup = &profiler->setup;
  if (setup->api->after_frame) setup->api->after_frame(setup->self);
  if (profiler->session.in_frame) {
    fg_library_misuse(profiler, __func__, "a frame is still open");
    close_frame(profiler);
  }
  if (fg_sender_is_open(&profiler->reporter.sender) && !setup->api->idle_at_destroy)
    fg_session_wait_all(&profiler->session);
  fg_session_collect(&profiler->session, 0);
  fg_sender_close(&profiler->reporter.sender);
  fg_frame_queue_free(&profiler->finished);
  fg_session_free(&profiler->session);
  fg_paths_free(&profiler->paths);
  destroy_setup(setup);
  free(profiler->merged_names);
  free(profiler);
}
