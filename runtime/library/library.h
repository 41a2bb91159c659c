// Inside the C library: what gl.c, vulkan.c and d3d11.c give to framegate.c to make a profiler.
#pragma once

#include "base/error.h"
#include "framegate/framegate.h"
#include "profiler/paths.h"
#include "profiler/recorder.h"
#include "profiler/stream.h"
#include "profiler/stream_handover.h"
#include "profiler/timer_check.h"

typedef struct fg_heaps {
  fg_stream_heap items[FG_MAX_HEAPS];
  size_t count;
} fg_heaps;

// What differs between graphics APIs, beside the timer. Every function may be NULL.
typedef struct fg_api {
  const char *name;
  bool idle_at_destroy; // the caller has waited, so a frame in flight will never finish
  bool (*before_frame)(void *self, fg_error *error);
  void (*after_frame)(void *self);
  void (*before_handover)(void *self);
  bool (*read_heaps)(void *self, fg_heaps *heaps, fg_error *error);
  void (*destroy)(void *self);
} fg_api;

// The context, queue or device that one profiler measures.
typedef struct fg_profiler_setup {
  const fg_api *api;
  void *self; // for the functions of `api`
  fg_timer timer;
  fg_boundary_mode mode;
  bool timer_checked, overlaps;
  double timer_error;   // of one section, in nanoseconds; 0 if it is not known
  uint32_t max_entries; // into sections, in one frame
  char renderer[256], vendor[64], version[128];
  bool has_uuid;
  uint8_t uuid[FG_STREAM_UUID_SIZE]; // of the device
  const fg_handover *handover;       // if the preloaded library reports this context's frames
} fg_profiler_setup;

// NULL stands for a check whose timestamps never came, which are as useless as wrong ones.
void fg_library_take_verdict(fg_profiler_setup *setup, const fg_timer_check *check);

// Takes over the timer and `self`, even if it fails.
fg_profiler *fg_library_create(const fg_profiler_setup *setup, const char *call);
// The `self` of a profiler that `api` made. NULL, with the error set, for any other.
void *fg_library_self(fg_profiler *profiler, const fg_api *api, const char *call);

// Sets the thread's last error to "call: message", and returns false.
bool fg_library_fail(const char *call, const char *message);
// The same, and drops the frame if one is open.
bool fg_library_misuse(fg_profiler *profiler, const char *call, const char *message);

// Refuses a description that is NULL, or that has an option of a later release.
#define FG_CHECK_DESC(desc, error) \
  fg_library_check_reserved((desc) ? (desc)->reserved : NULL, FG_COUNT((desc)->reserved), error)
bool fg_library_check_reserved(void *const *reserved, size_t count, fg_error *error);
