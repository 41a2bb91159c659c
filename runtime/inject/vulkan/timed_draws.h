// Times each draw and dispatch between two timestamps of its own, and sends those of extra frames
// (inject/draws.h). Only buffers that are recorded in an extra frame have them, unless the runner
// asks for all: it does so in a second start, if the program submits buffers that it recorded
// earlier.
#pragma once

#include "inject/vulkan/diagnosis.h"
#include "inject/vulkan/sources.h"

// The data of an FG_VK_TIMED_DRAW event, which comes just before the timestamp after the draw.
typedef struct fg_vk_timed_draw {
  fg_vk_draw_form form;
  uint32_t stamps_back; // to the timestamp before the draw; 0 if it has none
  bool has_boundary;    // as far back again is another, with no work since
  fg_vk_stamp query;    // of statistics
  uint64_t triangles;   // as its arguments have them, or FG_UNKNOWN
  bool has_triangle_topology;
  fg_vk_sources *sources; // may be NULL
  char label[FG_LABEL_SIZE];
} fg_vk_timed_draw;

typedef struct fg_vk_submitted_draw {
  fg_vk_timed_draw draw;
  char *section;        // NULL unless the frame is an extra one
  uint32_t stamp_after; // its place among the run's
  size_t statistics_at; // among the run's
} fg_vk_submitted_draw;

// Those of one run of command buffers. Zero is the empty list.
typedef struct fg_vk_draw_list {
  FG_ARRAY(fg_vk_submitted_draw) draws;
  size_t statistics_count;
  bool is_wanted;
} fg_vk_draw_list;

// vkCmdInsertDebugUtilsLabelEXT names the next draw.
void fg_vk_label_draw(fg_vk_commands *commands, const char *label);
void fg_vk_begin_timed_draw(fg_vk_commands *commands, fg_vk_draw_form form);
void fg_vk_end_timed_draw(fg_vk_commands *commands, fg_vk_draw_form form);

// Empties the list for a run of the open frame.
void fg_vk_begin_draw_list(fg_vk_draw_list *list);
void fg_vk_free_draw_list(fg_vk_draw_list *list);
// Adds an event's draw, and takes over its `section`. False if memory runs out.
bool fg_vk_list_draw(fg_vk_draw_list *list, const char *data, char *section,
                     uint32_t stamps_passed);
// Tells the runner if the run has draws that the list lacks.
void fg_vk_check_draw_list(const fg_vk_draw_list *list, const fg_vk_log *log, uint32_t frame);

// `ticks` has the run's timestamps and `statistics` its queries' results. Either may be NULL.
struct fg_vk_statistics;
void fg_vk_send_draws(const fg_vk_draw_list *list, uint32_t frame, const fg_timer *timer,
                      double tick_ns, const uint64_t *ticks,
                      const struct fg_vk_statistics *statistics);
