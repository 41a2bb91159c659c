// The public profiler for an OpenGL or OpenGL ES context.
#include "framegate/gl.h"

#include <stdlib.h>
#include <string.h>

#include "library/library.h"
#include "profiler/sender.h"
#include "timers/gl_api.h"
#include "timers/gl_loads.h"
#include "timers/gl_timer.h"

#ifdef __linux__

#include <dlfcn.h>

// The preloaded library's, if it is there and takes the current context's frames.
static const fg_handover *find_handover(void) {
  void *address = dlsym(RTLD_DEFAULT, FG_HANDOVER_SYMBOL);
  fg_handover_entry entry;
  memcpy(&entry, &address, sizeof entry);
  if (!address) dlerror(); // the caller's next dlerror should not be about us
  return address ? entry() : NULL;
}

static _Thread_local struct {
  const fg_handover *handover;
  fg_get_proc get_proc;
} hooked;

static fg_proc get_unhooked(const char *name) {
  fg_proc loaded = hooked.get_proc(name);
  return loaded ? hooked.handover->unhooked(name, loaded) : NULL;
}

// A loader of the driver's own functions, so that the profiler's calls do not count as the
// engine's.
static fg_get_proc without_hooks(const fg_handover *handover, fg_get_proc get_proc) {
  hooked.handover = handover;
  hooked.get_proc = get_proc;
  return handover ? get_unhooked : get_proc;
}

#else

static const fg_handover *find_handover(void) {
  return NULL;
}

static fg_get_proc without_hooks(const fg_handover *handover, fg_get_proc get_proc) {
  (void)handover;
  return get_proc;
}

#endif

static const fg_api GL = {.name = "gl"}, GLES = {.name = "gles"};

static bool describe(fg_get_proc get_proc, fg_profiler_setup *setup, fg_error *error) {
  FG_GL_POINTER(const char *, glGetString, (GLenum))
  if (!fg_symbols_load(get_proc, &(fg_symbol){"glGetString", &glGetString}, 1, error)) return false;
  const char *version = glGetString(GL_VERSION), *renderer = glGetString(GL_RENDERER),
             *vendor = glGetString(GL_VENDOR);
  if (!version || !renderer || !vendor)
    return fg_fail(error, FG_INVALID, "no OpenGL context is current on this thread");
  snprintf(setup->version, sizeof setup->version, "%s", version);
  snprintf(setup->renderer, sizeof setup->renderer, "%s", renderer);
  snprintf(setup->vendor, sizeof setup->vendor, "%s", vendor);
  setup->api = strncmp(version, "OpenGL ES", strlen("OpenGL ES")) == 0 ? &GLES : &GL;
  return true;
}

// A context in which the check cannot run stays unchecked.
static void check_timer(fg_get_proc get_proc, fg_profiler_setup *setup) {
  fg_loads loads;
  fg_error error;
  if (!fg_gl_loads_create(&loads, get_proc, FG_GL_ENGINE_CONTEXT, &error)) return;
  fg_timer_check check;
  bool finished = fg_timer_check_run(&setup->timer, &loads, &check, &error);
  loads.destroy(loads.self);
  if (finished)
    fg_library_take_verdict(setup, &check);
  else if (error.status != FG_NO_MEMORY)
    fg_library_take_verdict(setup, NULL);
}

static void choose_mode(fg_gl_timer wanted, fg_get_proc get_proc, fg_profiler_setup *setup) {
  setup->mode = wanted == FG_GL_TIMER_SERIAL ? FG_BOUNDARY_SERIAL : FG_BOUNDARY_ASYNC;
  if (getenv("FRAMEGATE_TIMER"))
    setup->mode = fg_requested_mode(setup->renderer);
  else if (wanted == FG_GL_TIMER_AUTO && setup->timer.valid_bits)
    check_timer(get_proc, setup);
}

static bool make_setup(const fg_gl_desc *desc, fg_profiler_setup *setup, fg_error *error) {
  if (!desc->get_proc) return fg_fail(error, FG_INVALID, "get_proc is needed");
  if ((unsigned)desc->timer > FG_GL_TIMER_SERIAL)
    return fg_fail(error, FG_INVALID, "timer is %d, which is no fg_gl_timer", (int)desc->timer);
  const fg_handover *handover = find_handover();
  fg_get_proc get_proc = without_hooks(handover, desc->get_proc);
  *setup = (fg_profiler_setup){.max_entries = FG_MAX_ENTRIES};
  if (!describe(get_proc, setup, error) || !fg_gl_timer_create(&setup->timer, get_proc, error))
    return false;
  choose_mode(desc->timer, get_proc, setup);
  if (handover && handover->adopt()) setup->handover = handover;
  return true;
}

fg_profiler *fg_gl_create(const fg_gl_desc *desc) {
  fg_profiler_setup setup;
  fg_error error;
  if (FG_CHECK_DESC(desc, &error) && make_setup(desc, &setup, &error))
    return fg_library_create(&setup, __func__);
  fg_library_fail(__func__, error.message);
  return NULL;
}
