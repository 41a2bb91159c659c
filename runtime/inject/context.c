#include "inject/context.h"

#include <stdlib.h>
#include <unistd.h>

#include "inject/debug_output.h"
#include "inject/draw_filter.h"
#include "inject/exit.h"
#include "inject/frames.h"
#include "inject/parts.h"
#include "inject/shader_errors.h"

_Static_assert(FG_HOOK_COUNT <= UINT16_MAX, "`called` holds the numbers of hooks");

_Thread_local fg_context *fg_current __attribute__((tls_model("initial-exec")));

static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;
static fg_context *contexts;

void fg_context_tally(fg_context *context, size_t number, uint64_t nanoseconds) {
  uint32_t groups = fg_hooks[number].groups | 1U << FG_COUNTER_DRIVER_TIME;
  for (; groups; groups &= groups - 1)
    context->counters[__builtin_ctz(groups)] += nanoseconds;
  if (context->calls[number].count++ == 0)
    context->called[context->called_count++] = (uint16_t)number;
  context->calls[number].nanoseconds += nanoseconds;
}

fg_proc fg_context_get_proc(const char *name) {
  fg_proc sibling = fg_current->make_current;
  fg_get_proc loader = (fg_get_proc)fg_lookup_beside(sibling, fg_current->system->get_proc_address);
  fg_proc found = loader ? loader(name) : NULL;
  // Before version 1.5, EGL's loader may know extensions alone.
  return found ? fg_hook_bypass(name, found) : fg_lookup_loaded(name);
}

// Closing a display takes its contexts with it, and passes no hook.
static bool is_still_current(fg_context *context) {
  if (!context->get_current)
    context->get_current =
        fg_lookup_beside(context->make_current, context->system->get_current_context);
  return context->get_current && ((void *(*)(void))context->get_current)() == context->handle;
}

// Reads the parts in flight while that is still possible.
static void drain_current(void) {
  fg_context *context = fg_hook_enter();
  if (!context) return;
  bool has_work = context->session.in_frame || fg_parts_has_unread(context);
  if (has_work && is_still_current(context)) {
    fg_frames_leave(context, false);
    if (fg_parts_has_unread(context)) fg_parts_collect_all(context);
  }
  fg_hook_leave(context);
}

// Frees the contexts that are destroyed and current nowhere. With the list's lock.
static void sweep(void) {
  for (fg_context **link = &contexts, *context; (context = *link);) {
    if (!context->destroyed || context->bound) {
      link = &context->next;
      continue;
    }
    *link = context->next;
    fg_windows_forget(context);
    fg_filter_free(context);
    fg_parts_free(context);
    fg_passes_free(&context->passes);
    fg_objects_free(&context->objects);
    free(context->builds.items);
    free(context->shader_runs);
    free(context);
  }
}

static void drain_at_exit(void) {
  static _Thread_local pid_t registered __attribute__((tls_model("initial-exec")));
  if (registered != getpid()) fg_at_thread_exit(drain_current);
  registered = getpid();
}

// With the list's lock.
static fg_context *find_or_add(const fg_window_system *system, void *display, void *handle) {
  for (fg_context *context = contexts; context; context = context->next)
    if (context->handle == handle && !context->destroyed) return context;
  fg_context *added = calloc(1, sizeof *added);
  if (!added) return NULL;
  *added = (fg_context){.next = contexts, .display = display, .handle = handle, .system = system};
  if (!fg_parts_init(added) || !fg_objects_init(&added->objects, handle)) added->phase = FG_STOPPED;
  contexts = added;
  return added;
}

void fg_context_leaving(const void *handle, const void *surface) {
  if (fg_current && fg_current->handle == handle && fg_current->surface == surface) return;
  fg_context *context = fg_hook_enter();
  if (!context) return;
  if (is_still_current(context)) {
    fg_shader_poll_builds(context);
    fg_frames_leave(context, context->handle != handle);
  }
  fg_hook_leave(context);
}

static void note_surface(fg_context *context, void *surface) {
  if (context->surface != surface || !context->bound) fg_windows_bind(surface, context);
  context->surface = surface;
}

// For a context that is current for the first time.
static void set_up_current(void) {
  fg_context *context = fg_hook_enter();
  if (!context) return;
  context->was_bound = true;
  context->version = fg_gl_read_version(fg_context_get_proc);
  context->get_integers = (PFNGLGETINTEGERVPROC)fg_context_get_proc("glGetIntegerv");
  fg_debug_output_attach(context);
  fg_shader_errors_attach(context);
  fg_filter_attach(context);
  fg_hook_leave(context);
}

void fg_context_bound(const fg_window_system *system, fg_proc make_current, void *display,
                      void *handle, void *surface) {
  fg_context *before = fg_current;
  if (!fg_settings_get()->wanted || (before && before->inside_hook)) return;
  if (before && before->handle == handle) {
    note_surface(before, surface);
    return;
  }
  if (handle) fg_note_milestone(FG_CONTEXT);
  drain_at_exit();
  pthread_mutex_lock(&list_lock);
  if (before) before->bound = false;
  fg_current = handle ? find_or_add(system, display, handle) : NULL;
  if (fg_current) {
    note_surface(fg_current, surface);
    fg_current->bound = true;
    fg_current->make_current = make_current;
  }
  sweep();
  pthread_mutex_unlock(&list_lock);
  if (fg_current && !fg_current->was_bound) set_up_current();
}

// A NULL handle stands for every context of the display.
static bool matches(const fg_context *context, const void *display, const void *handle) {
  return handle ? context->handle == handle : context->display == display;
}

// A context that is current somewhere lives on until it is released.
static void mark_destroyed(const void *display, const void *handle) {
  fg_objects_context_destroyed(display, handle);
  pthread_mutex_lock(&list_lock);
  for (fg_context *context = contexts; context; context = context->next)
    if (matches(context, display, handle)) context->destroyed = true;
  sweep();
  pthread_mutex_unlock(&list_lock);
}

void fg_context_ending(const void *display, const void *handle) {
  if (fg_current && matches(fg_current, display, handle)) drain_current();
  mark_destroyed(display, handle);
}

void *fg_context_created(const void *display, const void *shared, void *handle) {
  if (fg_current && fg_current->handle == handle) fg_context_bound(NULL, NULL, NULL, NULL, NULL);
  if (!handle) return NULL;
  mark_destroyed(NULL, handle);
  fg_objects_context_created(display, handle, shared);
  return handle;
}
