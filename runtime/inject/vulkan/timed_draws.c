#include "inject/vulkan/timed_draws.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "inject/commands.h"
#include "inject/reporting.h"
#include "inject/vulkan/objects.h"
#include "inject/vulkan/recording.h"
#include "inject/vulkan/statistics.h"

void fg_vk_label_draw(fg_vk_commands *commands, const char *label) {
  snprintf(commands->diagnosis.label, FG_LABEL_SIZE, "%s", label ? label : "");
}

// One draw in so many has an empty interval before it, which shows what the timestamps cost.
enum { DRAWS_TO_A_BOUNDARY = 16 };

static bool has_boundary(const fg_vk_diagnosis *self) {
  return self->timed_count % DRAWS_TO_A_BOUNDARY == 0;
}

// The query lies outside the timestamps, so that its cost is not the draw's.
void fg_vk_begin_timed_draw(fg_vk_commands *commands, fg_vk_draw_form form) {
  fg_vk_diagnosis *self = &commands->diagnosis;
  self->triangles_before = commands->log.totals.values[FG_VK_TRIANGLES];
  self->query = form == FG_VK_OF_VERTICES ? fg_vk_begin_statistics(commands) : (fg_vk_stamp){0};
  if (has_boundary(self)) fg_vk_stamp_now(commands);
  size_t events = commands->log.events.count;
  fg_vk_stamp_now(commands);
  self->stamps_before = (uint32_t)(commands->log.events.count - events);
}

static bool is_triangles(VkPrimitiveTopology topology) {
  return topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST ||
         topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP ||
         topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN ||
         topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY ||
         topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY;
}

void fg_vk_end_timed_draw(fg_vk_commands *commands, fg_vk_draw_form form) {
  fg_vk_diagnosis *self = &commands->diagnosis;
  bool is_dispatch = fg_vk_is_dispatch(form);
  uint64_t triangles = commands->log.totals.values[FG_VK_TRIANGLES] - self->triangles_before;
  const fg_vk_object *pipeline = self->pipelines[is_dispatch ? FG_VK_DISPATCH : FG_VK_DRAW];
  fg_vk_timed_draw draw = {
      .form = form,
      .stamps_back = self->stamps_before,
      .has_boundary = has_boundary(self),
      .query = self->query,
      .triangles = is_dispatch || triangles >= FG_UNKNOWN_MARK ? FG_UNKNOWN : triangles,
      .has_triangle_topology = is_triangles(commands->topology),
      .sources = pipeline && form != FG_VK_OF_RAYS ? fg_vk_sources_of(pipeline) : NULL};
  memcpy(draw.label, self->label, sizeof draw.label);
  self->label[0] = 0;
  self->timed_count++;
  fg_vk_log_add(&commands->log, (fg_vk_event){.kind = FG_VK_TIMED_DRAW}, &draw, sizeof draw);
  fg_vk_stamp_now(commands);
  fg_vk_end_statistics(commands, self->query);
}

static void clear(fg_vk_draw_list *list) {
  while (list->draws.count > 0)
    free(list->draws.items[--list->draws.count].section);
  list->statistics_count = 0;
}

void fg_vk_begin_draw_list(fg_vk_draw_list *list) {
  clear(list);
  list->is_wanted = fg_commands_extra_work() & FG_EXTRA_DRAWS;
}

void fg_vk_free_draw_list(fg_vk_draw_list *list) {
  clear(list);
  free(list->draws.items);
}

bool fg_vk_list_draw(fg_vk_draw_list *list, const char *data, char *section,
                     uint32_t stamps_passed) {
  fg_vk_submitted_draw listed = {
      .section = section, .stamp_after = stamps_passed, .statistics_at = list->statistics_count};
  memcpy(&listed.draw, data, sizeof listed.draw);
  if (!FG_PUSH(list->draws, listed)) {
    free(section);
    return false;
  }
  list->statistics_count += listed.draw.query.width;
  return true;
}

void fg_vk_check_draw_list(const fg_vk_draw_list *list, const fg_vk_log *log, uint32_t frame) {
  const uint64_t *totals = log->totals.values;
  // measure/program/draws.lua knows this text.
  if (list->is_wanted && list->draws.count < totals[FG_VK_DRAWS] + totals[FG_VK_DISPATCHES])
    fg_draws_send_problem(frame, "the program submits commands that it recorded earlier");
}

// With multiview, a driver may spread its counts over the views' queries in any way.
static void add_statistics(fg_timed_draw *sent, const fg_vk_timed_draw *draw,
                           const fg_vk_statistics *of_views) {
  fg_vk_statistics sum = {0};
  for (uint32_t view = 0; view < draw->query.width; view++) {
    sum.primitives += of_views[view].primitives;
    sum.fragments += of_views[view].fragments;
  }
  sent->fragments = sum.fragments;
  if (sent->triangles == FG_UNKNOWN && draw->has_triangle_topology)
    sent->triangles = sum.primitives;
}

// FG_UNKNOWN if the timestamps run backwards.
static uint64_t time_between(uint64_t first, uint64_t last, const fg_timer *timer, double tick_ns) {
  uint64_t mask = timer->valid_bits < 64 ? ((uint64_t)1 << timer->valid_bits) - 1 : UINT64_MAX;
  uint64_t elapsed = (last - first) & mask;
  return elapsed <= mask / 2 ? (uint64_t)((double)elapsed * tick_ns) : FG_UNKNOWN;
}

void fg_vk_send_draws(const fg_vk_draw_list *list, uint32_t frame, const fg_timer *timer,
                      double tick_ns, const uint64_t *ticks, const fg_vk_statistics *statistics) {
  for (size_t i = 0; list->is_wanted && i < list->draws.count; i++) {
    const fg_vk_submitted_draw *listed = &list->draws.items[i];
    const fg_vk_timed_draw *draw = &listed->draw;
    fg_timed_draw sent = {.section = listed->section,
                          .is_dispatch = fg_vk_is_dispatch(draw->form),
                          .label = draw->label,
                          .shader = draw->sources ? fg_vk_send_sources(draw->sources) : 0,
                          .nanoseconds = FG_UNKNOWN,
                          .triangles = draw->triangles,
                          .fragments = FG_UNKNOWN};
    if (ticks && draw->stamps_back) {
      const uint64_t *after = &ticks[listed->stamp_after], *before = after - draw->stamps_back;
      sent.nanoseconds = time_between(*before, *after, timer, tick_ns);
      if (draw->has_boundary)
        fg_draws_send_boundary(
            frame, time_between(*(before - draw->stamps_back), *before, timer, tick_ns));
    }
    if (statistics && draw->query.width)
      add_statistics(&sent, draw, &statistics[listed->statistics_at]);
    fg_draws_send(frame, &sent);
  }
}
