#include "inject/vulkan/replay.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "inject/reporting.h"
#include "inject/sections.h"
#include "inject/vulkan/alterations.h"
#include "inject/vulkan/frames.h"
#include "inject/vulkan/pipeline_uses.h"
#include "inject/windows.h"

typedef struct replay {
  fg_vk_queue *queue;
  const fg_vk_log *log;
  double nanoseconds_per_count;
  double recording_scale; // the same, or less if threads recorded side by side
  uint32_t stamps_passed;
  uint64_t works_at_last_stamp;
  size_t next_stamp; // among the events; their count stands for the timestamp after them all
  bool has_untimed_point;
  unsigned frame_ends;
  char *altered_section; // that of the last alteration, spelled; and its path
  uint32_t altered_path;
  fg_experiment_outcome outcome; // in that section, and not yet reported
} replay;

// A pass without its description would be missing from the section that `passes` puts it in.
static void describe_pass(fg_vk_queue *queue) {
  if (!queue->pass_path || !queue->session.in_frame) return;
  uint32_t number = fg_describe_pass(&queue->pass);
  if (!number) fg_session_drop_frame(&queue->session);
  fg_recorder_describe(queue->session.recorder, queue->pass_path, number);
}

static void end_pass(fg_vk_queue *queue) {
  describe_pass(queue);
  if (queue->pass_path) fg_stack_pop(&queue->session.stack);
  queue->pass_path = 0;
}

static void enter_pass(fg_vk_queue *queue) {
  queue->pass.shaders.count = 0;
  char name[32];
  snprintf(name, sizeof name, "pass %u", ++queue->passes);
  if (fg_sections_push(&queue->session.stack, name, SIZE_MAX))
    queue->pass_path = queue->session.stack.top;
}

static void forget_sections(fg_vk_queue *queue) {
  end_pass(queue);
  fg_stack_clear(&queue->session.stack);
  queue->ignored_pushes = 0;
  queue->in_render_pass = false;
}

void fg_vk_catch_up(fg_vk_queue *queue) {
  if (queue->naming != fg_vk_naming_in_use) forget_sections(queue);
  queue->naming = fg_vk_naming_in_use;
  if (queue->frame == fg_open_frame) return;
  queue->frame = fg_open_frame;
  queue->passes = 0;
  end_pass(queue);
}

void fg_vk_push_section(fg_vk_queue *queue, const char *name, fg_vk_label_owner owner) {
  end_pass(queue); // it is on the same stack
  if (queue->ignored_pushes > 0 || !fg_sections_push(&queue->session.stack, name, SIZE_MAX))
    queue->ignored_pushes++;
  else
    queue->owners = queue->owners << 1 | owner;
}

// The other owner's labels inside the one that ends go on outside it.
void fg_vk_pop_section(fg_vk_queue *queue, fg_vk_label_owner owner) {
  fg_section_stack *stack = &queue->session.stack;
  end_pass(queue);
  if (queue->ignored_pushes > 0) {
    queue->ignored_pushes--;
    return;
  }
  uint32_t inside[64], count = 0, path = stack->top;
  for (; path != FG_ROOT_PATH && (queue->owners >> count & 1) != owner; count++) {
    inside[count] = path;
    path = queue->paths.nodes.items[path].parent;
  }
  if (path == FG_ROOT_PATH) return;
  for (uint32_t i = 0; i <= count; i++) {
    fg_stack_pop(stack);
    queue->owners >>= 1;
  }
  while (count > 0)
    fg_vk_push_section(queue, queue->paths.nodes.items[inside[--count]].name, !owner);
}

// A run of dispatches or of copies goes on from one command buffer into the next.
static void begin_pass(fg_vk_queue *queue, const char *stored_target) {
  struct fg_pass_target target;
  memcpy(&target, stored_target, sizeof target);
  bool is_same_run = !target.width && !queue->in_render_pass &&
                     queue->pass.target.is_dispatch == target.is_dispatch;
  if (queue->pass_path && is_same_run) return;
  end_pass(queue);
  queue->pass.target = target;
  queue->in_render_pass = target.width > 0;
  enter_pass(queue);
}

// NULL for the main queue of the main device, whose sections are the frame's own.
static const char *section_of(const fg_vk_queue *queue, char name[FG_WINDOW_NAME_SIZE]) {
  if (fg_windows_name_section(NULL, queue->device, name)) return name;
  if (queue->number == 1) return NULL;
  snprintf(name, FG_WINDOW_NAME_SIZE, "queue %zu", queue->number);
  return name;
}

static char *spell_open_section(const fg_vk_queue *queue) {
  char name[FG_WINDOW_NAME_SIZE];
  return fg_sections_spell(&queue->paths, queue->session.stack.top, section_of(queue, name));
}

static void list_draw(const replay *self, const char *data) {
  fg_vk_queue *queue = self->queue;
  char *section = queue->timed.is_wanted ? spell_open_section(queue) : NULL;
  if (!fg_vk_list_draw(&queue->timed, data, section, self->stamps_passed))
    fg_session_drop_frame(&queue->session);
}

static void list_pipeline(fg_vk_queue *queue, const fg_vk_event *event) {
  if (queue->frame <= FG_NO_FRAME_YET) return;
  char *section = spell_open_section(queue);
  if (!fg_vk_report_pipeline_use(event->pipeline, (uint32_t)queue->frame, section))
    fg_session_drop_frame(&queue->session);
  free(section);
}

static void report_outcome(replay *self) {
  if (self->outcome.calls > 0 && self->queue->frame > FG_NO_FRAME_YET)
    fg_experiments_report((uint32_t)self->queue->frame, &self->outcome);
  self->outcome.calls = 0;
}

static void check_alteration(replay *self, const char *data) {
  fg_vk_queue *queue = self->queue;
  if (!self->altered_section || self->altered_path != queue->session.stack.top) {
    report_outcome(self);
    free(self->altered_section);
    self->altered_section = spell_open_section(queue);
    self->altered_path = queue->session.stack.top;
  }
  if (!self->altered_section) {
    fg_session_drop_frame(&queue->session);
    return;
  }
  fg_draw_place place = {.section = self->altered_section};
  if (queue->pass_path) {
    place.width = queue->pass.target.width;
    place.height = queue->pass.target.height;
  }
  fg_experiment_outcome next = fg_vk_check_alteration(data, place), last = self->outcome;
  if (next.kinds == last.kinds && next.changed == last.changed && next.problem == last.problem)
    next.calls += last.calls;
  else
    report_outcome(self);
  self->outcome = next;
}

static void apply(replay *self, const fg_vk_event *event) {
  fg_vk_queue *queue = self->queue;
  bool is_of_draws = event->kind == FG_VK_TIMED_DRAW || event->kind == FG_VK_ALTERATION ||
                     event->kind == FG_VK_LIST_PIPELINE;
  if (!is_of_draws && !fg_vk_naming_counts(event->naming, queue->naming)) return;
  switch (event->kind) {
  case FG_VK_STAMP:
    if (queue->in_render_pass && !queue->pass_path) enter_pass(queue);
    break;
  case FG_VK_PUSH:
    fg_vk_push_section(queue, self->log->data.items + event->data, FG_VK_OF_COMMANDS);
    break;
  case FG_VK_POP:
    fg_vk_pop_section(queue, FG_VK_OF_COMMANDS);
    break;
  case FG_VK_BEGIN_PASS:
    begin_pass(queue, self->log->data.items + event->data);
    break;
  case FG_VK_END_PASS:
    end_pass(queue);
    queue->in_render_pass = false;
    break;
  case FG_VK_USE_PIPELINE:
    if (!fg_pass_add_shader(&queue->pass, event->shader)) fg_session_drop_frame(&queue->session);
    break;
  case FG_VK_BEGIN_FRAME:
    forget_sections(queue);
    queue->ends_frames = fg_vk_begin_linked_frame(queue->device, event->profiler);
    queue->frame = fg_open_frame;
    break;
  case FG_VK_END_FRAME:
    forget_sections(queue);
    self->frame_ends++;
    break;
  case FG_VK_TIMED_DRAW:
    list_draw(self, self->log->data.items + event->data);
    break;
  case FG_VK_ALTERATION:
    check_alteration(self, self->log->data.items + event->data);
    break;
  case FG_VK_LIST_PIPELINE:
    list_pipeline(queue, event);
    break;
  default:
    fg_session_drop_frame(&queue->session);
  }
}

static uint64_t works_in(const fg_vk_totals *totals) {
  return totals->values[FG_VK_WORKS];
}

static void find_next_stamp(replay *self, size_t from) {
  self->next_stamp = from;
  while (self->next_stamp < self->log->events.count &&
         self->log->events.items[self->next_stamp].kind != FG_VK_STAMP)
    self->next_stamp++;
}

static void set_counters(const replay *self, const fg_vk_totals *totals) {
  uint64_t *counters = self->queue->counters;
  const uint64_t *values = totals->values;
  double scale = self->nanoseconds_per_count;
  counters[FG_COUNTER_DRAW_API] = fg_stopwatch_nanoseconds(values[FG_VK_DRAW_TIME], scale);
  counters[FG_COUNTER_UPLOAD_API] = fg_stopwatch_nanoseconds(values[FG_VK_UPLOAD_TIME], scale);
  counters[FG_COUNTER_TEXTURE_API] = fg_stopwatch_nanoseconds(values[FG_VK_TEXTURE_TIME], scale);
  counters[FG_COUNTER_DRAW_CALLS] = values[FG_VK_DRAWS];
  counters[FG_COUNTER_DISPATCHES] = values[FG_VK_DISPATCHES];
  counters[FG_COUNTER_TRIANGLES] = values[FG_VK_TRIANGLES];
}

// Notes the boundary that the recorder is about to take: the timestamp with no work between the
// two.
static void add_point(replay *self, const fg_vk_totals *totals) {
  const fg_vk_log *log = self->log;
  const fg_vk_totals *at_next = self->next_stamp < log->events.count
                                    ? &log->events.items[self->next_stamp].totals
                                    : &log->totals;
  fg_vk_point point = {
      .stamp = self->stamps_passed,
      .cpu = fg_stopwatch_nanoseconds(totals->values[FG_VK_RECORDING_TIME], self->recording_scale)};
  if (works_in(at_next) != works_in(totals)) {
    point.is_untimed = !self->stamps_passed || self->works_at_last_stamp != works_in(totals);
    if (self->stamps_passed) point.stamp--;
  }
  if (point.is_untimed) self->has_untimed_point = true;
  self->queue->points.items[self->queue->points.count++] = point;
  set_counters(self, totals);
}

static void follow_stack(replay *self, const fg_vk_totals *totals) {
  if (!fg_stack_is_ahead(&self->queue->session.stack)) return;
  add_point(self, totals);
  fg_session_follow_stack(&self->queue->session, true);
}

// Sections that end before any work belong to the last part, and are not entered again.
static size_t apply_leading_ends(replay *self) {
  size_t at = 0;
  for (; at < self->log->events.count; at++) {
    const fg_vk_event *event = &self->log->events.items[at];
    bool begins_pass = event->kind == FG_VK_BEGIN_PASS;
    if (works_in(&event->totals) > 0 ||
        !(event->kind == FG_VK_POP || event->kind == FG_VK_BEGIN_FRAME || begins_pass))
      break;
    apply(self, event);
  }
  return at;
}

static fg_record *record_sections(replay *self, fg_boundary_mode mode) {
  static const fg_vk_totals start;
  fg_vk_queue *queue = self->queue;
  const fg_vk_log *log = self->log;
  size_t at = apply_leading_ends(self);
  queue->points.count = 0;
  find_next_stamp(self, 0);
  if (!FG_RESERVE(queue->points, log->events.count + 3)) return NULL;
  add_point(self, &start);
  if (!fg_session_begin_frame(&queue->session, mode)) return NULL;
  follow_stack(self, &start);
  for (; at < log->events.count; at++) {
    const fg_vk_event *event = &log->events.items[at];
    apply(self, event);
    follow_stack(self, &event->totals);
    if (event->kind != FG_VK_STAMP) continue;
    self->stamps_passed++;
    self->works_at_last_stamp = works_in(&event->totals);
    find_next_stamp(self, at + 1);
  }
  describe_pass(queue);
  add_point(self, &log->totals);
  if (log->is_incomplete || self->frame_ends > 1) fg_session_drop_frame(&queue->session);
  return fg_session_end_frame(&queue->session, true);
}

// A section's CPU time is that of recording it, and not of this replay.
static void set_cpu_times(const fg_vk_queue *queue, fg_record *part) {
  for (size_t i = 0; !part->dropped && i < part->boundaries.count; i++) {
    fg_boundary *boundary = &part->boundaries.items[i];
    boundary->cpu = boundary->cpu_net = queue->points.items[i].cpu;
  }
  part->began -= queue->points.items[queue->points.count - 1].cpu;
}

static void report_counts(const replay *self) {
  const char *reasons[FG_COUNTER_COUNT] = {[FG_COUNTER_TRIANGLES] = self->log->why_no_triangles};
  fg_stream_call calls[FG_VK_TIMED_COMMANDS];
  fg_counts counts = {.unknown_reasons = reasons, .calls = calls};
  memcpy(counts.counters, self->queue->counters, sizeof counts.counters);
  for (size_t i = 0; i < FG_VK_TIMED_COMMANDS; i++) {
    fg_vk_tally tally = self->log->calls[i];
    if (tally.count == 0) continue;
    uint64_t time = fg_stopwatch_nanoseconds(tally.time, self->nanoseconds_per_count);
    calls[counts.call_count++] = (fg_stream_call){fg_vk_call_table[i].name, time, tally.count};
  }
  fg_report_counts(&counts);
}

static bool has_stamps(const fg_vk_log *log) {
  for (size_t i = 0; i < log->events.count; i++)
    if (log->events.items[i].kind == FG_VK_STAMP) return true;
  return false;
}

static void say_what_is_untimed(const replay *self, fg_record *part, const char *section) {
  fg_vk_queue *queue = self->queue;
  const char *reason = queue->why_untimed ? queue->why_untimed : self->log->why_untimed;
  if (queue->device->mode == FG_BOUNDARY_NONE || !reason) return;
  // Copy engines run beside the rest of the GPU, so the frame's time is good without them.
  part->is_beside_frame = queue->why_untimed && section;
  if (queue->frame_told_untimed == fg_open_frame) return;
  queue->frame_told_untimed = fg_open_frame;
  fg_report_unavailable("gpu", reason);
}

static fg_vk_readback *prepare_readback(const replay *self, fg_record *part, bool is_checked) {
  fg_vk_queue *queue = self->queue;
  fg_vk_readback *readback = queue->timer.begun;
  fg_vk_draw_list spare = readback->timed;
  readback->timed = queue->timed;
  queue->timed = spare;
  if (!fg_vk_timer_prepare(&queue->timer, self->log) ||
      !FG_RESERVE(readback->points, queue->points.count)) {
    part->dropped = FG_DROP_INCOMPLETE;
    return NULL;
  }
  memcpy(readback->points.items, queue->points.items, queue->points.count * sizeof(fg_vk_point));
  if (!is_checked) readback->points.items[0].is_untimed = true;
  return readback;
}

static double scale_of_recording(const replay *self) {
  double spent = (double)self->log->totals.values[FG_VK_RECORDING_TIME];
  double available = (double)fg_report_time_in_frame();
  return spent * self->nanoseconds_per_count > available ? available / spent
                                                         : self->nanoseconds_per_count;
}

static fg_vk_readback *make_part(replay *self) {
  fg_vk_queue *queue = self->queue;
  bool is_timed = has_stamps(self->log) && queue->timer.table.valid_bits;
  self->nanoseconds_per_count = fg_vk_nanoseconds_per_count();
  self->recording_scale = scale_of_recording(self);
  fg_vk_begin_draw_list(&queue->timed);
  // Serial's waits are in the command buffers already.
  fg_record *part = record_sections(self, is_timed ? FG_BOUNDARY_ASYNC : FG_BOUNDARY_NONE);
  if (!part) {
    fg_report_warning("out of memory");
    fg_report_lost();
    return NULL;
  }
  set_cpu_times(queue, part);
  bool is_on_source = fg_vk_note_work(queue->device);
  fg_vk_check_draw_list(&queue->timed, self->log, (uint32_t)queue->frame);
  if (!is_timed)
    fg_vk_send_draws(&queue->timed, (uint32_t)queue->frame, &queue->timer.table, 0, NULL, NULL);
  fg_vk_readback *readback = is_timed ? prepare_readback(self, part, is_on_source) : NULL;
  char name[FG_WINDOW_NAME_SIZE];
  const char *section = section_of(queue, name);
  if (!is_timed || self->has_untimed_point) say_what_is_untimed(self, part, section);
  fg_report_expect_part(part, section);
  report_counts(self);
  return readback;
}

fg_vk_readback *fg_vk_replay(fg_vk_queue *queue) {
  replay self = {.queue = queue, .log = &queue->log};
  fg_vk_readback *readback = NULL;
  fg_vk_catch_up(queue);
  if (works_in(&queue->log.totals) > 0 || queue->log.is_incomplete || has_stamps(&queue->log)) {
    readback = make_part(&self);
  } else {
    for (size_t i = 0; i < queue->log.events.count; i++)
      apply(&self, &queue->log.events.items[i]);
  }
  report_outcome(&self);
  free(self.altered_section);
  if (self.frame_ends > 0 && queue->ends_frames) queue->device->owes_frame_end = true;
  return readback;
}
