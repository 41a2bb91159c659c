// Times each draw and dispatch, as a section of its own that no result shows.
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "gfx/filter.h"

// What a boundary costs depends on the target, and drifts with the machine's load.
enum { CALLS_BETWEEN_EMPTY_SECTIONS = 16 };

bool fg_log_calls(fg_gfx *gfx) {
  fg_filter_state *filter = fg_filter_of(gfx);
  if (filter) filter->log.is_on = true;
  return filter != NULL;
}

void fg_log_place(fg_gfx *gfx, const char *place) {
  if (gfx->filter) snprintf(gfx->filter->log.place, FG_MAX_PLACE, "%s", place);
}

const fg_logged_call *fg_logged_calls(const fg_gfx *gfx, size_t *count) {
  *count = gfx->filter ? gfx->filter->log.calls.count : 0;
  return *count ? gfx->filter->log.calls.items : NULL;
}

void fg_log_begin_frame(fg_call_log *log) {
  log->text.count = log->notes.count = log->calls.count = 0;
  log->place[0] = 0;
}

void fg_log_swap_places(fg_call_log *log) {
  char place[FG_MAX_PLACE];
  memcpy(place, log->place, FG_MAX_PLACE);
  memcpy(log->place, log->deferred_place, FG_MAX_PLACE);
  memcpy(log->deferred_place, place, FG_MAX_PLACE);
}

static bool add_text(fg_call_log *log, const char *text, size_t *offset) {
  size_t size = strlen(text) + 1;
  if (!FG_RESERVE(log->text, log->text.count + size)) return false;
  *offset = log->text.count;
  memcpy(log->text.items + *offset, text, size);
  log->text.count += size;
  return true;
}

bool fg_log_note(fg_gfx *gfx, const char *label, uint32_t number) {
  fg_call_log *log = &gfx->filter->log;
  if (!log->is_on || !gfx->in_frame) return true;
  char numbered[FG_MAX_NAME];
  if (label && number) {
    snprintf(numbered, sizeof numbered, "%s %u", label, number);
    label = numbered;
  }
  fg_call_note note;
  return (add_text(log, label ? label : "", &note.label) &&
          add_text(log, log->place, &note.place) && FG_PUSH(log->notes, note)) ||
         fg_fail_memory(&gfx->error);
}

static bool add_boundary(const fg_cursor *cursor, fg_command_kind kind) {
  fg_section_command boundary = {{kind, sizeof boundary}, cursor->path, cursor->script};
  return fg_command_copy(cursor->gfx, &boundary.head);
}

static bool open_section(fg_cursor *cursor, fg_logged_call call) {
  call.span = ++cursor->spans;
  call.nanoseconds = NAN;
  if (!FG_PUSH(cursor->gfx->filter->log.calls, call)) return fg_fail_memory(&cursor->gfx->error);
  return add_boundary(cursor, FG_COMMAND_ENTER);
}

bool fg_log_close(fg_cursor *cursor) {
  return add_boundary(cursor, FG_COMMAND_LEAVE);
}

bool fg_log_open(fg_cursor *cursor, const fg_command *call) {
  const fg_call_log *log = &cursor->gfx->filter->log;
  const fg_call_note *note = &log->notes.items[cursor->calls - 1];
  fg_logged_call logged = {
      .kind = FG_LOGGED_NOTHING,
      .path = cursor->path,
      .label = log->text.items + note->label,
      .place = log->text.items + note->place,
      .target = cursor->pass.target ? cursor->pass.target->base.handle : 0,
  };
  size_t count = log->calls.count;
  bool needs_empty = count % CALLS_BETWEEN_EMPTY_SECTIONS == 0 ||
                     log->calls.items[count - 1].target != logged.target;
  if (needs_empty && !(open_section(cursor, logged) && fg_log_close(cursor))) return false;

  if (call->kind == FG_COMMAND_DRAW) {
    const fg_draw_command *draw = (const fg_draw_command *)call;
    logged.kind = FG_LOGGED_DRAW;
    logged.shader = draw->shader->number;
    uint64_t triangles = fg_draw_triangles(draw);
    logged.triangles = triangles < FG_UNKNOWN_MARK ? triangles : FG_UNKNOWN;
  } else {
    logged.kind = FG_LOGGED_DISPATCH;
    logged.shader = ((const fg_dispatch_command *)call)->shader->number;
  }
  return open_section(cursor, logged);
}

void fg_log_take(fg_call_log *log, const fg_record *record) {
  const fg_boundary *boundaries = record->boundaries.items;
  for (size_t i = 0; i < log->calls.count; i++) {
    fg_logged_call *call = &log->calls.items[i];
    call->fragments = FG_UNKNOWN;
    if (record->dropped || call->span >= record->spans.count) continue;
    const fg_span *span = &record->spans.items[call->span];
    call->nanoseconds = boundaries[span->end].gpu - boundaries[span->begin].gpu;
    call->fragments = span->counters[FG_COUNTER_FRAGMENTS];
  }
}
