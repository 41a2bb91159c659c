// What a command buffer has recorded that bears on sections and counts. Only a submit shows in
// which order buffers run, and so which sections are open, so that is when logs are read.
#pragma once

#include "inject/vulkan/device.h"

// Running totals. The first few are CPU times in counts of fg_vk_now, and count at one submit
// alone.
typedef enum fg_vk_total {
  FG_VK_RECORDING_TIME,
  FG_VK_DRAW_TIME,
  FG_VK_UPLOAD_TIME,
  FG_VK_TEXTURE_TIME,
  FG_VK_TIME_COUNT,
  FG_VK_WORKS = FG_VK_TIME_COUNT, // commands that give the GPU something to do
  FG_VK_DRAWS,
  FG_VK_DISPATCHES,
  FG_VK_TRIANGLES,
  FG_VK_TOTAL_COUNT,
} fg_vk_total;

typedef struct fg_vk_totals {
  uint64_t values[FG_VK_TOTAL_COUNT];
} fg_vk_totals;

// What names the sections. Once a process has used a later way, the earlier ones count no more.
typedef enum fg_vk_naming { FG_VK_BY_PASSES, FG_VK_BY_LABELS, FG_VK_BY_ENGINE } fg_vk_naming;
extern _Atomic fg_vk_naming fg_vk_naming_in_use;

// Notes that the process uses it, and returns whether it counts.
bool fg_vk_use_naming(fg_vk_naming naming);
bool fg_vk_naming_counts(fg_vk_naming naming, fg_vk_naming in_use);

typedef enum fg_vk_event_kind {
  FG_VK_STAMP,
  FG_VK_PUSH, // a label, or a linked engine's section
  FG_VK_POP,
  FG_VK_BEGIN_PASS, // a render pass, or a run of dispatches or of copies
  FG_VK_END_PASS,
  FG_VK_USE_PIPELINE,
  FG_VK_BEGIN_FRAME, // of a linked engine
  FG_VK_END_FRAME,
  FG_VK_DROP_FRAME,
  FG_VK_TIMED_DRAW,    // see timed_draws.h
  FG_VK_ALTERATION,    // see alterations.h
  FG_VK_LIST_PIPELINE, // see pipeline_uses.h
} fg_vk_event_kind;

typedef struct fg_vk_stamp {
  VkQueryPool pool;
  uint32_t query;
  uint32_t width; // with multiview, it takes a query for each view
} fg_vk_stamp;

typedef struct fg_vk_event {
  fg_vk_event_kind kind;
  fg_vk_naming naming; // that it belongs to
  fg_vk_totals totals; // of all that came before it
  union {
    fg_vk_stamp stamp;
    size_t data;     // where in the log's `data` a section's name or another value starts
    uint32_t shader; // the number of a pipeline's description
    const void *profiler;
    struct fg_vk_used_pipeline *pipeline;
  };
} fg_vk_event;

typedef struct fg_vk_tally {
  uint64_t time, count;
} fg_vk_tally;

// Zero is the empty log.
typedef struct fg_vk_log {
  fg_vk_totals totals;
  fg_vk_tally calls[FG_VK_TIMED_COMMANDS];
  FG_ARRAY(fg_vk_event) events;
  FG_ARRAY(char) data;
  const char *why_no_triangles;
  const char *why_untimed; // why some of its work has no timestamp before it
  bool waits_for_event;
  bool ends_frame;    // of a linked engine
  bool is_incomplete; // memory ran out
  bool times_counted;
} fg_vk_log;

void fg_vk_log_clear(fg_vk_log *log);
void fg_vk_log_free(fg_vk_log *log);

// Gives the event the log's totals, and a copy of any `data`, with a zero after it.
void fg_vk_log_add(fg_vk_log *log, fg_vk_event event, const void *data, size_t size);
// Adds all of another log. Its CPU times come along only the first time.
void fg_vk_log_append(fg_vk_log *log, fg_vk_log *other);
