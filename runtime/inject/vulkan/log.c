#include "inject/vulkan/log.h"

#include <stdlib.h>
#include <string.h>

#include "inject/settings.h"

_Atomic fg_vk_naming fg_vk_naming_in_use;

bool fg_vk_naming_counts(fg_vk_naming naming, fg_vk_naming in_use) {
  if (naming == FG_VK_BY_PASSES && in_use == FG_VK_BY_LABELS)
    return fg_settings_get()->passes_in_groups;
  return naming >= in_use;
}

bool fg_vk_use_naming(fg_vk_naming naming) {
  fg_vk_naming in_use = fg_vk_naming_in_use;
  while (naming > in_use && !atomic_compare_exchange_weak(&fg_vk_naming_in_use, &in_use, naming))
    continue;
  return fg_vk_naming_counts(naming, in_use);
}

void fg_vk_log_clear(fg_vk_log *log) {
  *log = (fg_vk_log){.events = log->events, .data = log->data};
  log->events.count = log->data.count = 0;
}

void fg_vk_log_free(fg_vk_log *log) {
  free(log->events.items);
  free(log->data.items);
  *log = (fg_vk_log){0};
}

static bool add_data(fg_vk_log *log, const void *bytes, size_t size) {
  if (!FG_RESERVE(log->data, log->data.count + size)) return false;
  if (size) memcpy(log->data.items + log->data.count, bytes, size);
  log->data.count += size;
  return true;
}

void fg_vk_log_add(fg_vk_log *log, fg_vk_event event, const void *data, size_t size) {
  event.totals = log->totals;
  bool has_room = true;
  if (data) {
    event.data = log->data.count;
    has_room = add_data(log, data, size) && add_data(log, "", 1);
  }
  if (!has_room || !FG_PUSH(log->events, event)) log->is_incomplete = true;
}

static fg_vk_totals sum(fg_vk_totals base, const fg_vk_totals *added, bool with_times) {
  for (int i = with_times ? 0 : FG_VK_TIME_COUNT; i < FG_VK_TOTAL_COUNT; i++)
    base.values[i] += added->values[i];
  return base;
}

static bool has_data(fg_vk_event_kind kind) {
  return kind == FG_VK_PUSH || kind == FG_VK_BEGIN_PASS || kind == FG_VK_TIMED_DRAW ||
         kind == FG_VK_ALTERATION;
}

void fg_vk_log_append(fg_vk_log *log, fg_vk_log *other) {
  // Several threads may submit or execute one buffer at once.
  bool with_times = !__atomic_exchange_n(&other->times_counted, true, __ATOMIC_RELAXED);
  size_t data_before = log->data.count;
  if (other->is_incomplete || !add_data(log, other->data.items, other->data.count) ||
      !FG_RESERVE(log->events, log->events.count + other->events.count)) {
    log->is_incomplete = true;
    return;
  }
  for (size_t i = 0; i < other->events.count; i++) {
    fg_vk_event event = other->events.items[i];
    event.totals = sum(log->totals, &event.totals, with_times);
    if (has_data(event.kind)) event.data += data_before;
    log->events.items[log->events.count++] = event;
  }
  log->totals = sum(log->totals, &other->totals, with_times);
  for (size_t i = 0; with_times && i < FG_VK_TIMED_COMMANDS; i++) {
    log->calls[i].time += other->calls[i].time;
    log->calls[i].count += other->calls[i].count;
  }
  if (other->why_no_triangles) log->why_no_triangles = other->why_no_triangles;
  if (other->why_untimed) log->why_untimed = other->why_untimed;
  if (other->waits_for_event) log->waits_for_event = true;
}
