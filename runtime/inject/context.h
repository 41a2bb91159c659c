// What the preloaded library knows of each of a program's contexts, and which one a thread has.
#pragma once

#include <glad/gl.h>
#include <pthread.h>

#include "base/clock.h"
#include "inject/hooks.h"
#include "inject/objects.h"
#include "inject/passes.h"
#include "inject/settings.h"
#include "inject/windows.h"
#include "profiler/session.h"
#include "timers/gl_timer.h"

struct fg_context;

// The calls of GLX or EGL that lead to a context's driver.
typedef struct fg_window_system {
  const char *get_proc_address, *get_current_context;
  // Of the current context's surface. False if it reads from another.
  bool (*read_size)(const struct fg_context *context, int *width, int *height);
} fg_window_system;

typedef enum fg_phase {
  FG_WAITING, // for the process's first frame to end: a probe that never swaps is left alone
  FG_MEASURING,
  FG_STOPPED,
} fg_phase;

// A compile or a link whose outcome is not known yet.
typedef struct fg_build {
  GLuint name;
  bool is_program;
  uint64_t began;
} fg_build;

enum { FG_RESTART_AT_OWN_INDEX = 1, FG_RESTART_AT_FIXED_INDEX = 2 };

typedef struct fg_context {
  // Under the lock of the list of contexts.
  struct fg_context *next;
  void *display, *handle;
  bool bound, destroyed;
  const fg_window_system *system;
  fg_proc make_current; // the function that bound it, and so the library that it belongs to

  // The rest belongs to the thread that has the context.
  fg_phase phase;
  bool inside_hook; // calls that the driver, or a layer over it, makes are not the program's
  bool was_bound;
  fg_gl_version version;
  void *surface; // that it draws to
  void *unsynced_surface;
  fg_proc get_current, set_interval, flush;
  PFNGLGENQUERIESPROC gen_queries;
  PFNGLDELETEQUERIESPROC delete_queries;
  PFNGLGETINTEGERVPROC get_integers;
  PFNGLGETBUFFERPARAMETERIVPROC get_buffer_integer;
  const char *size_query; // the name of that one

  // OpenGL's state, followed from outside, since asking for it stalls a threaded driver.
  fg_objects objects;
  GLuint draw_framebuffer;
  GLuint last_drawn;   // the framebuffer
  GLenum list_mode;    // while a display list is being compiled
  bool in_begin;       // between glBegin and glEnd
  bool holds_vertices; // of such pairs, which the driver may be keeping back to draw in one batch
  unsigned restarts;   // a bit for each kind of primitive restart that is enabled
  bool maps_coherently;
  bool disjoint_for_program, disjoint_for_timer; // the other has read the flag, and so cleared it

  // Errors and shader runs.
  struct fg_debug_output *debug; // NULL if the driver does not report its errors
  unsigned error_count;          // of those that came during their calls
  FG_ARRAY(fg_build) builds;
  bool tells_completion, needs_program, program_in_use, pipeline_in_use;
  struct fg_statistics *shader_runs; // NULL unless they are being counted
  uint32_t never_known;              // a bit for each counter that no section can have

  struct fg_filter *filter; // NULL unless the run has draws or experiments
  bool drops_call;          // the one under way, which an experiment skips
  bool has_indexed_state;   // the program sets draw buffers or viewports apart
  bool captures_vertices;   // transform feedback is active

  uint64_t counters[FG_COUNTER_COUNT];
  struct fg_call_tally {
    uint64_t nanoseconds, count;
  } calls[FG_HOOK_COUNT];
  uint16_t called[FG_HOOK_COUNT]; // the hooks whose tally is not zero
  size_t called_count;

  // Parts of frames, and their sections, which frames.c finds.
  fg_paths paths;
  fg_timer timer;
  fg_session session;
  fg_boundary_mode mode;
  unsigned ignored_pushes; // past the limits on sections, and not yet popped
  bool has_groups;         // if not, each run of draws into one framebuffer is a section: a pass
  bool adopted;            // a linked profiler says where frames and sections are
  bool ends_frames;        // and its frames are the program's
  fg_passes passes;
  int64_t frame;        // the program's, when the context last did anything
  bool has_worked;      // since its last delimiter
  bool is_handing_over; // its part has ended for the flush that is under way
  int64_t frame_last_left;
  unsigned frames_left_in_a_row;
  uint64_t counters_before[FG_COUNTER_COUNT];    // when they were last passed on
  const char *unknown_reasons[FG_COUNTER_COUNT]; // why a counter last had no figure
} fg_context;

extern _Thread_local fg_context *fg_current __attribute__((tls_model("initial-exec")));

// Before the thread's context may change to `handle`, and after it has. NULL is none.
void fg_context_leaving(const void *handle, const void *surface);
void fg_context_bound(const fg_window_system *system, fg_proc make_current, void *display,
                      void *handle, void *surface);

// Before the destruction of a context, or with no handle, of all on a display. Also after a
// creation, since a context can go unseen with its display, and its address be used again.
void fg_context_ending(const void *display, const void *handle);
void *fg_context_created(const void *display, const void *shared, void *handle);

enum { FG_NEVER = 1000 };

// Whether it is of that version of OpenGL, or of OpenGL ES, or later. 33 is 3.3.
static inline bool fg_context_is_from(const fg_context *context, long desktop, long es) {
  return context->version.number >= (context->version.es ? es : desktop);
}

// Before a timestamp, which Mesa would otherwise put ahead of the vertices that it holds.
static inline void fg_context_flush_vertices(fg_context *context) {
  if (context->holds_vertices && context->flush) context->flush();
  context->holds_vertices = false;
}

// An unhooked function of the current context, or NULL.
fg_proc fg_context_get_proc(const char *name);
// The same with its type. A loader may give a function for any name, so go by the version.
#define FG_GL(type, name) ((PFNGL##type##PROC)fg_context_get_proc(name))

// The thread's context, unless the call is to be passed on untouched. Pair it with fg_hook_leave.
static inline fg_context *fg_hook_enter(void) {
  fg_context *context = fg_current;
  if (!context || context->inside_hook || context->phase == FG_STOPPED) return NULL;
  context->inside_hook = true;
  return context;
}

static inline void fg_hook_leave(fg_context *context) {
  context->inside_hook = false;
}

// These two go around the driver's function.
static inline uint64_t fg_hook_start(size_t number) {
  return fg_hooks[number].groups ? fg_now() : 0;
}

void fg_context_tally(fg_context *context, size_t number, uint64_t nanoseconds);

static inline void fg_hook_stop(fg_context *context, size_t number, uint64_t began) {
  if (began) fg_context_tally(context, number, fg_now() - began);
}
