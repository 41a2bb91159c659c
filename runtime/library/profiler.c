// The public profiler: checks each call, drives the core, and passes finished frames on.
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "library/frames.h"
#include "library/library.h"
#include "library/outlet.h"
#include "profiler/interval.h"

enum { MAX_IN_FLIGHT = 256, MESSAGE_SIZE = 384 };
static const char LOST[] = "the device is lost";

struct fg_profiler {
  fg_backend backend;
  fg_recorder *recorder;
  fg_paths paths;
  fg_frames finished;
  fg_outlet outlet;
  fg_totals totals, reported;
  fg_heaps heaps;
  bool lost;
  fg_interval interval;

  bool in_frame;
  uint32_t open_path, entries; // `entries` outlives its frame, as a guess for the next
  char *fault;                 // why the open frame will be dropped; its record takes it over
  bool spoiled;                // the same, even if there was no memory for the words
};

fg_profiler *fg_library_create(const fg_backend *backend, const char *call) {
  fg_profiler *profiler = calloc(1, sizeof *profiler);
  if (profiler) {
    profiler->backend = *backend;
    profiler->recorder = fg_recorder_create(&profiler->backend.timer, NULL);
    if (profiler->recorder && fg_paths_init(&profiler->paths)) {
      fg_outlet_open(&profiler->outlet, backend);
      return profiler;
    }
    fg_paths_free(&profiler->paths);
    fg_recorder_destroy(profiler->recorder);
    free(profiler);
  }
  backend->timer.destroy(backend->timer.self);
  if (backend->api->destroy) backend->api->destroy(backend->self);
  fg_library_fail(call, "out of memory");
  return NULL;
}

bool fg_library_misuse(fg_profiler *profiler, const char *call, const char *message) {
  if (!profiler) return fg_library_fail(call, "the profiler is NULL");
  fg_library_fail(call, profiler->lost ? LOST : message);
  if (!profiler->in_frame || profiler->spoiled) return false;
  profiler->spoiled = true;
  size_t size = strlen(fg_last_error()) + 1;
  profiler->fault = malloc(size);
  if (profiler->fault) memcpy(profiler->fault, fg_last_error(), size);
  const fg_handover *handover = profiler->backend.handover;
  if (handover) handover->spoil(profiler->outlet.has_warned ? NULL : fg_last_error());
  fg_outlet_misuse(&profiler->outlet, fg_last_error());
  return false;
}

void *fg_library_self(fg_profiler *profiler, const fg_api *api, const char *call) {
  if (profiler && profiler->backend.api == api) return profiler->backend.self;
  fg_library_misuse(profiler, call, "the profiler is of another graphics API");
  return NULL;
}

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

static void pass_on(fg_profiler *profiler, fg_record *record) {
  fg_totals *totals = &profiler->totals;
  ++*(record->dropped ? &totals->dropped : &totals->measured);
  fg_outlet_frame(&profiler->outlet, &profiler->paths, record);
  fg_frames_add(&profiler->finished, record, &profiler->paths, totals->measured + totals->dropped,
                drop_reason(record));
  free(record->destination);
  fg_recorder_recycle(profiler->recorder, record);
}

// Passes on every finished frame, and drops the oldest of the rest until `most` are in flight.
static void collect(fg_profiler *profiler, size_t most) {
  fg_recorder *recorder = profiler->recorder;
  for (;;) {
    for (fg_record *record; (record = fg_recorder_poll(recorder));)
      pass_on(profiler, record);
    if (fg_recorder_lost(recorder) && !profiler->lost) {
      profiler->lost = true;
      fg_outlet_lost(&profiler->outlet);
    }
    if (fg_recorder_in_flight(recorder) <= (profiler->lost ? 0 : most)) break;
    fg_recorder_give_up(recorder);
  }
  fg_outlet_flush(&profiler->outlet);
}

static bool wait_for_frames(fg_profiler *profiler) {
  const fg_timer *timer = &profiler->backend.timer;
  if (timer->wait_idle && fg_recorder_in_flight(profiler->recorder)) timer->wait_idle(timer->self);
  for (uint64_t deadline = fg_now() + FG_LATEST_RESULT_NS;; fg_sleep(200000)) {
    collect(profiler, MAX_IN_FLIGHT);
    if (fg_recorder_in_flight(profiler->recorder) == 0) return true;
    if (fg_now() > deadline) return false;
  }
}

static void next_interval(fg_profiler *profiler, fg_record *record) {
  fg_interval_next(&profiler->interval, record, fg_outlet_is_open(&profiler->outlet));
}

// A spoiled frame gets no last timestamp: its command buffer may be gone.
static void close_frame(fg_profiler *profiler) {
  if (profiler->backend.handover) profiler->backend.handover->frame_end();
  fg_record *record = fg_recorder_end_frame(profiler->recorder, !profiler->spoiled);
  if (profiler->spoiled) record->dropped = FG_DROP_INCOMPLETE;
  const fg_totals *totals = &profiler->totals;
  record->index =
      (uint32_t)(totals->measured + totals->dropped + fg_recorder_in_flight(profiler->recorder));
  record->destination = profiler->fault;
  profiler->fault = NULL;
  if (profiler->spoiled) profiler->entries = 0;
  profiler->in_frame = profiler->spoiled = false;
  next_interval(profiler, record);
}

// The turn ends here and not in fg_frame_end, when a Vulkan frame is still to be submitted.
static void take_turn(fg_profiler *profiler) {
  if (!wait_for_frames(profiler)) collect(profiler, 0);
  fg_link_await_turn(&profiler->outlet.link);
}

bool fg_frame_begin(fg_profiler *profiler) {
  if (!profiler || profiler->lost) return fg_library_misuse(profiler, __func__, LOST);
  const fg_backend *backend = &profiler->backend;
  fg_error error;
  bool ready = !backend->api->before_frame || backend->api->before_frame(backend->self, &error);
  bool was_open = profiler->in_frame;
  if (was_open) {
    fg_library_misuse(profiler, __func__, "the last frame is still open");
    close_frame(profiler);
    collect(profiler, MAX_IN_FLIGHT);
  }
  if (!ready || profiler->lost) {
    if (!was_open) fg_library_misuse(profiler, __func__, ready ? LOST : error.message);
    fg_outlet_misuse(&profiler->outlet, fg_last_error());
    fg_outlet_flush(&profiler->outlet);
    return false;
  }

  if (!profiler->interval.began)
    next_interval(profiler, NULL);
  else if (profiler->outlet.link.takes_turns && !was_open)
    take_turn(profiler);
  if (!fg_recorder_begin_frame(profiler->recorder, backend->mode, profiler->entries))
    return fg_library_fail(__func__, "out of memory");
  if (backend->handover) backend->handover->frame_begin();
  profiler->in_frame = true;
  profiler->open_path = FG_ROOT_PATH;
  profiler->entries = 0;
  return !was_open;
}

// After its first fault, a frame's calls fail quietly, so that the error stays the cause.
static bool takes_sections(fg_profiler *profiler, const char *call) {
  if (profiler && profiler->in_frame) return !profiler->spoiled;
  return fg_library_misuse(profiler, call, "no frame is open");
}

static bool find_path(fg_profiler *profiler, const char *name, uint32_t *path, fg_error *error) {
  if (!name) return fg_fail(error, FG_INVALID, "the name is NULL");
  if (profiler->entries == profiler->backend.max_entries)
    return fg_fail(error, FG_TOO_LARGE, "more than the limit of %u sections in one frame",
                   (unsigned)profiler->backend.max_entries);
  return fg_paths_child(&profiler->paths, profiler->open_path, name, strlen(name), path, error);
}

bool fg_section_begin(fg_profiler *profiler, const char *name) {
  if (!takes_sections(profiler, __func__)) return false;
  fg_error error;
  uint32_t path = FG_ROOT_PATH;
  if (!find_path(profiler, name, &path, &error))
    return fg_library_misuse(profiler, __func__, error.message);
  profiler->open_path = path;
  profiler->entries++;
  fg_recorder_enter(profiler->recorder, path, true);
  // Innermost at both ends, so that the runner's section holds none of this profiler's waits.
  const fg_handover *handover = profiler->backend.handover;
  if (handover) handover->section_begin(name, profiler->paths.nodes.items[path].length);
  return true;
}

bool fg_section_end(fg_profiler *profiler) {
  if (!takes_sections(profiler, __func__)) return false;
  if (profiler->open_path == FG_ROOT_PATH)
    return fg_library_misuse(profiler, __func__, "no section is open");
  profiler->open_path = profiler->paths.nodes.items[profiler->open_path].parent;
  if (profiler->backend.handover) profiler->backend.handover->section_end();
  fg_recorder_leave(profiler->recorder, true);
  return true;
}

bool fg_frame_end(fg_profiler *profiler) {
  if (!profiler || !profiler->in_frame)
    return fg_library_misuse(profiler, __func__, "no frame is open");
  if (!profiler->spoiled && profiler->open_path != FG_ROOT_PATH) {
    char message[MESSAGE_SIZE];
    snprintf(message, sizeof message, "section \"%s\" is still open",
             profiler->paths.nodes.items[profiler->open_path].name);
    fg_library_misuse(profiler, __func__, message);
  }
  bool sound = !profiler->spoiled;
  const fg_backend *backend = &profiler->backend;
  close_frame(profiler);
  if (backend->api->after_frame) backend->api->after_frame(backend->self);
  fg_outlet_memory(&profiler->outlet, backend);
  collect(profiler, MAX_IN_FLIGHT);
  return profiler->lost ? fg_library_fail(__func__, LOST) : sound;
}

const fg_frame *fg_frame_poll(fg_profiler *profiler) {
  if (!profiler) return NULL;
  // Asking the driver may flush, which would disturb an open frame.
  if (!profiler->in_frame && !profiler->finished.waiting) collect(profiler, MAX_IN_FLIGHT);
  return fg_frames_take(&profiler->finished);
}

void fg_frame_recycle(fg_profiler *profiler, const fg_frame *frame) {
  if (profiler && frame && !fg_frames_give_back(&profiler->finished, frame))
    fg_library_fail(__func__, "the frame is of another profiler, or was given back already");
}

bool fg_profiler_wait(fg_profiler *profiler) {
  if (!profiler || profiler->in_frame)
    return fg_library_misuse(profiler, __func__, "a frame is open");
  if (!wait_for_frames(profiler))
    return fg_library_fail(__func__, "a frame has not finished in 5 seconds; was it submitted?");
  return !profiler->lost || fg_library_fail(__func__, LOST);
}

const fg_totals *fg_profiler_totals(fg_profiler *profiler) {
  static const fg_totals none;
  if (!profiler) return &none;
  profiler->reported = profiler->totals;
  profiler->reported.in_flight = fg_recorder_in_flight(profiler->recorder);
  profiler->reported.unread = profiler->finished.discarded;
  return &profiler->reported;
}

const fg_heap *fg_profiler_memory(fg_profiler *profiler) {
  fg_error error;
  if (!profiler) {
    fg_fail(&error, FG_INVALID, "the profiler is NULL");
  } else if (!profiler->backend.api->read_heaps) {
    fg_fail(&error, FG_UNAVAILABLE, "OpenGL has no figures for a process");
  } else if (profiler->backend.api->read_heaps(profiler->backend.self, &profiler->heaps, &error)) {
    fg_heap *heaps = profiler->heaps.items;
    for (size_t i = 1; i < profiler->heaps.count; i++)
      heaps[i - 1].next = &heaps[i];
    return heaps;
  }
  fg_library_fail(__func__, error.message);
  return NULL;
}

void fg_profiler_destroy(fg_profiler *profiler) {
  if (!profiler) return;
  const fg_backend *backend = &profiler->backend;
  if (backend->api->after_frame) backend->api->after_frame(backend->self);
  if (profiler->in_frame) {
    fg_library_misuse(profiler, __func__, "a frame is still open");
    close_frame(profiler);
  }
  if (fg_outlet_is_open(&profiler->outlet) && !backend->api->idle_at_destroy)
    wait_for_frames(profiler);
  collect(profiler, 0);
  fg_outlet_close(&profiler->outlet);
  fg_frames_free(&profiler->finished);
  fg_paths_free(&profiler->paths);
  fg_recorder_destroy(profiler->recorder);
  backend->timer.destroy(backend->timer.self);
  if (backend->api->destroy) backend->api->destroy(backend->self);
  free(profiler);
}
