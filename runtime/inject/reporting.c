#include "inject/reporting.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "inject/allocations.h"
#include "inject/clock/clock.h"
#include "inject/commands.h"
#include "inject/descriptions.h"
#include "profiler/assembly.h"
#include "profiler/interval.h"

// A frame whose parts are still missing so many frames later is dropped.
enum { MOST_PENDING = 64 };

typedef struct pending_frame {
  fg_assembly assembly;
  unsigned missing_parts;
  bool is_left_out;
  uint32_t frame_only; // as in fg_counts
} pending_frame;

_Atomic int64_t fg_open_frame;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct report {
  fg_sender sender;
  char renderer[256];
  bool has_timestamps;
  fg_paths paths;
  pending_frame frames[MOST_PENDING]; // by number, from `oldest` to the open one
  int64_t oldest;
  pthread_t thread; // that ends the frames
  fg_interval interval;
  const char *unknown_reasons[FG_COUNTER_COUNT];
  uint32_t never_known;
  bool warned_of_unread;
  unsigned turns_owed; // frames that have been put, each of which the runner answers with a turn
} report;

static bool is_measuring(void) {
  return fg_open_frame > FG_NO_FRAME_YET;
}

static pending_frame *frame_at(int64_t number) {
  return &report.frames[number % MOST_PENDING];
}

// NULL if it has been sent or given up.
static pending_frame *frame_of(const fg_record *part) {
  return is_measuring() && part->index >= report.oldest ? frame_at(part->index) : NULL;
}

static void warn_of_unread(void) {
  if (!report.warned_of_unread)
    fg_sender_put_note(&report.sender, FG_STREAM_WARNING,
                       "a context ended before the last of its frames could be read");
  report.warned_of_unread = true;
}

// Replaces the counts that hold FG_UNKNOWN_MARK.
static void mark_unknown(fg_record *record, uint32_t frame_only) {
  for (int counter = 0; counter < FG_COUNTER_COUNT; counter++) {
    if (!report.unknown_reasons[counter]) continue;
    for (size_t at = 0; at < record->spans.count; at++) {
      uint64_t *value = &record->spans.items[at].counters[counter];
      if (report.never_known >> counter & 1 || *value >= FG_UNKNOWN_MARK) *value = FG_UNKNOWN;
      if (frame_only >> counter & 1 && at > 0) *value = FG_UNKNOWN;
    }
  }
}

static void put_oldest(void) {
  pending_frame *frame = frame_at(report.oldest++);
  if (frame->is_left_out) return;
  if (frame->missing_parts > 0) frame->assembly.record.dropped = FG_DROP_UNDELIVERED;
  fg_record *record = fg_assembly_finish(&frame->assembly, report.has_timestamps);
  mark_unknown(record, frame->frame_only);
  if (fg_sender_is_open(&report.sender)) fg_descriptions_put(&report.sender.writer);
  fg_sender_put_frame(&report.sender, &report.paths, record);
  report.turns_owed++;
}

static void put_complete_frames(void) {
  while (report.oldest < fg_open_frame) {
    const pending_frame *frame = frame_at(report.oldest);
    if (frame->missing_parts > 0 && !frame->is_left_out) return;
    put_oldest();
  }
}

// It is there only if the program has a fixed clock.
#pragma weak framegate_clock_end_frame

static void advance_clock(void) {
  const char *warning = framegate_clock_end_frame ? framegate_clock_end_frame() : NULL;
  if (warning) fg_sender_put_note(&report.sender, FG_STREAM_WARNING, warning);
}

static void open_next_frame(void) {
  advance_clock();
  int64_t number = fg_open_frame + 1;
  if (number - report.oldest == MOST_PENDING) put_oldest();
  pending_frame *frame = frame_at(number);
  frame->missing_parts = frame->frame_only = 0;
  frame->is_left_out = false;
  frame->assembly.record.index = (uint32_t)number;
  report.thread = pthread_self();
  bool has_room = number < UINT32_MAX && fg_assembly_clear(&frame->assembly);
  fg_open_frame = has_room ? number : FG_NO_MORE_FRAMES;
}

static void close_source(void) {
  put_complete_frames();
  for (; report.oldest < fg_open_frame; report.oldest++)
    if (!frame_at(report.oldest)->is_left_out) warn_of_unread();
  fg_sender_close(&report.sender);
}

static void open_source(const fg_stream_source *source, const uint8_t *uuid) {
  snprintf(report.renderer, sizeof report.renderer, "%s", source->renderer ? source->renderer : "");
  report.has_timestamps = source->mode != FG_BOUNDARY_NONE;
  memset(report.unknown_reasons, 0, sizeof report.unknown_reasons);
  report.never_known = report.turns_owed = 0;
  fg_commands_reset();
  if (!fg_sender_open(&report.sender, FG_SEND_TO_SOCKET) ||
      !fg_sender_put_source(&report.sender, *source))
    fg_open_frame = FG_NO_MORE_FRAMES;
  else if (uuid)
    fg_stream_put_device(&report.sender.writer, uuid);
}

bool fg_report_source(const fg_stream_source *source, const uint8_t *uuid, bool is_main) {
  fg_commands_hold();
  pthread_mutex_lock(&lock);
  if (is_measuring() && (is_main || !fg_sender_is_open(&report.sender))) {
    close_source();
    open_source(source, uuid);
  }
  bool same_device = source->renderer && strcmp(source->renderer, report.renderer) == 0;
  pthread_mutex_unlock(&lock);
  fg_commands_release();
  return same_device;
}

// A forked child has no use of its parent's frames, and may go on to draw its own.
static void start_afresh(void) {
  fg_commands_after_fork();
  fg_runner_disconnect(&report.sender.socket);
  report = (struct report){0};
  fg_open_frame = FG_NO_FRAME_YET;
  pthread_mutex_init(&lock, NULL);
}

void fg_report_begin_frames(void) {
  pthread_mutex_lock(&lock);
  if (fg_open_frame == FG_NO_FRAME_YET) {
    pthread_atfork(NULL, NULL, start_afresh);
    report.oldest = 1;
    if (!fg_paths_init(&report.paths)) fg_open_frame = FG_NO_MORE_FRAMES;
  } else if (is_measuring()) {
    frame_at(fg_open_frame)->is_left_out = true;
  }
  if (fg_open_frame != FG_NO_MORE_FRAMES) open_next_frame();
  fg_interval_next(&report.interval, NULL, true);
  fg_allocations_end_frame(NULL, 0);
  pthread_mutex_unlock(&lock);
}

static atomic_bool has_other_primitives;

void fg_report_other_primitives(void) {
  if (!has_other_primitives) has_other_primitives = true;
}

// Not at the draw, since command buffers may be recorded before there is a stream.
static void tell_of_other_primitives(void) {
  static bool has_told;
  if (!has_other_primitives || has_told || !fg_sender_is_open(&report.sender)) return;
  fg_sender_put_note(&report.sender, FG_STREAM_HINT, "other primitives");
  has_told = true;
}

void fg_report_end_frame(void) {
  pthread_mutex_lock(&lock);
  tell_of_other_primitives();
  if (is_measuring()) {
    fg_record *record = &frame_at(fg_open_frame)->assembly.record;
    fg_interval_next(&report.interval, record, true);
    if (!record->began) record->began = report.interval.began;
    fg_stream_writer *writer = fg_sender_is_open(&report.sender) ? &report.sender.writer : NULL;
    record->gauges[FG_GAUGE_MEMORY] = fg_allocations_end_frame(writer, record->index);
    open_next_frame();
  }
  pthread_mutex_unlock(&lock);
}

void fg_report_expect_part(fg_record *part, const char *section) {
  pthread_mutex_lock(&lock);
  uint32_t path = FG_ROOT_PATH;
  part->index = 0;
  if (is_measuring()) {
    pending_frame *frame = frame_at(fg_open_frame);
    fg_error error;
    if (section &&
        !fg_paths_child(&report.paths, FG_ROOT_PATH, section, strlen(section), &path, &error))
      part->dropped = FG_DROP_INCOMPLETE;
    if (!section || pthread_equal(report.thread, pthread_self()))
      fg_assembly_note_cpu(&frame->assembly, part);
    frame->missing_parts++;
    part->index = (uint32_t)fg_open_frame;
  }
  part->destination = (void *)(uintptr_t)path; // NOLINT(performance-no-int-to-ptr)
  pthread_mutex_unlock(&lock);
}

void fg_report_part(const fg_record *part, const fg_paths *paths) {
  pthread_mutex_lock(&lock);
  pending_frame *frame = frame_of(part);
  if (frame) {
    uint32_t section = (uint32_t)(uintptr_t)part->destination;
    fg_assembly_add(&frame->assembly, &report.paths, section, part, paths);
    frame->missing_parts--;
  }
  pthread_mutex_unlock(&lock);
}

void fg_report_part_lost(const fg_record *part) {
  pthread_mutex_lock(&lock);
  pending_frame *frame = frame_of(part);
  if (frame && !frame->is_left_out) {
    frame->is_left_out = true;
    if (part->index < fg_open_frame) warn_of_unread();
  }
  pthread_mutex_unlock(&lock);
}

uint64_t fg_report_time_in_frame(void) {
  pthread_mutex_lock(&lock);
  uint64_t now = fg_now(), began = is_measuring() ? report.interval.began : now;
  pthread_mutex_unlock(&lock);
  return now > began ? now - began : 0;
}

void fg_report_own_time(uint64_t nanoseconds) {
  pthread_mutex_lock(&lock);
  if (is_measuring() && pthread_equal(report.thread, pthread_self()))
    frame_at(fg_open_frame)->assembly.wait_since_part += nanoseconds;
  pthread_mutex_unlock(&lock);
}

static void add_counts(const fg_counts *counts) {
  fg_record *record = &frame_at(fg_open_frame)->assembly.record;
  for (int counter = 0; counter < FG_COUNTER_COUNT; counter++) {
    record->spans.items[0].counters[counter] += counts->counters[counter];
    const char *reason = counts->unknown_reasons ? counts->unknown_reasons[counter] : NULL;
    if (!reason || reason == report.unknown_reasons[counter]) continue;
    report.unknown_reasons[counter] = reason;
    fg_sender_put_unavailable(&report.sender, fg_metric_names[FG_METRIC_COUNTERS + counter],
                              reason);
  }
  frame_at(fg_open_frame)->frame_only |= counts->frame_only;
  report.never_known |= counts->never_known;
  if (counts->call_count > 0)
    fg_stream_put_calls(&report.sender.writer, record->index, counts->calls, counts->call_count);
}

void fg_report_counts(const fg_counts *counts) {
  pthread_mutex_lock(&lock);
  if (is_measuring() && fg_sender_is_open(&report.sender)) add_counts(counts);
  pthread_mutex_unlock(&lock);
}

void fg_report_late_count(fg_counter counter, uint64_t amount) {
  pthread_mutex_lock(&lock);
  if (is_measuring() && report.oldest < fg_open_frame)
    frame_at(fg_open_frame - 1)->assembly.record.spans.items[0].counters[counter] += amount;
  pthread_mutex_unlock(&lock);
}

void fg_report_heaps(const fg_stream_heap *heaps, size_t count) {
  pthread_mutex_lock(&lock);
  if (fg_sender_is_open(&report.sender))
    fg_stream_put_heaps(&report.sender.writer, fg_now(), report.renderer, heaps, count);
  pthread_mutex_unlock(&lock);
}

void fg_report_warning(const char *warning) {
  pthread_mutex_lock(&lock);
  fg_sender_put_note(&report.sender, FG_STREAM_WARNING, warning);
  pthread_mutex_unlock(&lock);
}

void fg_report_unavailable(const char *metric, const char *reason) {
  pthread_mutex_lock(&lock);
  fg_sender_put_unavailable(&report.sender, metric, reason);
  pthread_mutex_unlock(&lock);
}

bool fg_report_api_error(uint32_t frame, const char *message) {
  pthread_mutex_lock(&lock);
  bool is_open = fg_sender_is_open(&report.sender);
  if (is_open) fg_stream_put_api_error(&report.sender.writer, frame, message);
  pthread_mutex_unlock(&lock);
  return is_open;
}

bool fg_report_fields(fg_stream_type type, uint32_t frame, const fg_stream_field *fields,
                      size_t count) {
  pthread_mutex_lock(&lock);
  bool is_put = fg_sender_is_open(&report.sender) &&
                fg_stream_put_fields(&report.sender.writer, type, frame, fields, count);
  pthread_mutex_unlock(&lock);
  return is_put;
}

void fg_report_lost(void) {
  pthread_mutex_lock(&lock);
  fg_sender_put_lost(&report.sender);
  fg_sender_flush(&report.sender);
  fg_open_frame = FG_NO_MORE_FRAMES;
  pthread_mutex_unlock(&lock);
}

bool fg_report_send(void) {
  pthread_mutex_lock(&lock);
  if (is_measuring() && fg_sender_is_open(&report.sender)) {
    put_complete_frames();
    if (!fg_sender_flush(&report.sender)) fg_open_frame = FG_NO_MORE_FRAMES;
  }
  pthread_mutex_unlock(&lock);
  return is_measuring();
}

bool fg_report_takes_turns(void) {
  pthread_mutex_lock(&lock);
  bool takes_turns = fg_sender_takes_turns(&report.sender);
  pthread_mutex_unlock(&lock);
  return takes_turns;
}

// It waits without the lock, since other threads go on drawing.
void fg_report_await_turn(void) {
  pthread_mutex_lock(&lock);
  unsigned turns = is_measuring() && fg_sender_takes_turns(&report.sender) ? report.turns_owed : 0;
  report.turns_owed = 0;
  pthread_mutex_unlock(&lock);
  fg_commands_await_turns(turns);
}

fg_runner_socket fg_report_socket(void) {
  pthread_mutex_lock(&lock);
  fg_runner_socket socket = report.sender.socket;
  pthread_mutex_unlock(&lock);
  return socket;
}

bool fg_report_stopped(uint32_t frame) {
  pthread_mutex_lock(&lock);
  bool is_told = is_measuring() && fg_sender_is_open(&report.sender);
  if (is_told) {
    put_complete_frames();
    if (!fg_stream_put_stopped(&report.sender.writer, frame)) fg_sender_close(&report.sender);
  }
  if (!fg_sender_flush(&report.sender)) fg_open_frame = FG_NO_MORE_FRAMES;
  pthread_mutex_unlock(&lock);
  return is_told;
}

bool fg_report_picture(const fg_stream_picture *picture) {
  pthread_mutex_lock(&lock);
  bool is_put = is_measuring() && fg_sender_is_open(&report.sender) &&
                fg_stream_put_picture(&report.sender.writer, (uint32_t)fg_open_frame, picture);
  if (is_put && !fg_sender_flush(&report.sender)) fg_open_frame = FG_NO_MORE_FRAMES;
  pthread_mutex_unlock(&lock);
  return is_put;
}

void fg_report_leave_out(int64_t wall, int64_t cpu) {
  pthread_mutex_lock(&lock);
  report.interval.began += (uint64_t)wall;
  report.interval.cpu_time += (uint64_t)cpu;
  // Another thread may have begun the interval since, which then holds only part of that time.
  uint64_t now = fg_now(), cpu_now = fg_clock_read(CLOCK_PROCESS_CPUTIME_ID);
  if (report.interval.began > now) report.interval.began = now;
  if (report.interval.cpu_time > cpu_now) report.interval.cpu_time = cpu_now;
  pthread_mutex_unlock(&lock);
}

__attribute__((destructor)) static void end_stream(void) {
  pthread_mutex_lock(&lock);
  if (is_measuring()) close_source();
  fg_open_frame = FG_NO_MORE_FRAMES;
  pthread_mutex_unlock(&lock);
}
