#include "inject/debug_output.h"

#include <stdio.h>
#include <stdlib.h>

#include "inject/api_errors.h"

enum { NO_CAPABILITY = 0x7FFF, KINDS_OF_ERROR = 8 };

void fg_count_event(fg_context *context, fg_counter counter) {
  if (context->session.in_frame)
    context->counters[counter]++;
  else
    fg_count_outside_parts(counter);
}

void fg_count_error(fg_context *context, const char *message, bool is_late) {
  fg_api_error_say(message);
  if (is_late) {
    fg_count_late_error();
  } else {
    context->error_count++;
    fg_count_event(context, FG_COUNTER_API_ERRORS);
  }
}

static void GLAD_API_PTR on_message(GLenum source, GLenum type, GLuint id, GLenum severity,
                                    GLsizei length, const GLchar *text, const void *user) {
  fg_debug_output *debug = (fg_debug_output *)user;
  fg_debug_message message = {source, type, id, severity, length, text ? text : ""};
  if (debug->is_probing) {
    if (fg_is_api_error(&message)) debug->heard_probe = true;
    return;
  }
  if (fg_is_api_error(&message)) {
    fg_context *context = fg_current;
    bool is_late = debug->is_threaded || !context || context->debug != debug;
    fg_count_error(context, message.text, is_late);
  }
  fg_debug_deliver(&debug->program, &message);
}

static fg_proc get_debug_proc(const fg_context *context, const char *name) {
  char full[64];
  snprintf(full, sizeof full, "%s%s", name, context->version.es ? "KHR" : "");
  return fg_context_get_proc(full);
}

static bool checks_errors(const fg_context *context) {
  GLint flags = 0;
  if (fg_context_is_from(context, 30, 32)) context->get_integers(GL_CONTEXT_FLAGS, &flags);
  return !(flags & GL_CONTEXT_FLAG_NO_ERROR_BIT);
}

// Makes an error, since a driver need report none outside a debug context. The program has not yet
// used the context, so its error flag is clear, as it is afterwards. NULL if errors are reported.
static const char *probe(fg_debug_output *debug, PFNGLGETERRORPROC get_error) {
  debug->enable(NO_CAPABILITY);
  debug->is_threaded = !debug->heard_probe;
  bool is_raised = false;
  for (int kinds = 0; kinds < KINDS_OF_ERROR && get_error() != GL_NO_ERROR; kinds++)
    is_raised = true;
  if (!is_raised) return "the program's context does not check for errors";
  return debug->heard_probe ? NULL : "the driver reports no errors outside a debug context";
}

// NULL, or why it cannot.
static const char *listen(fg_context *context) {
  if (!fg_gl_has_extension(&context->version, "GL_KHR_debug")) return "the driver lacks KHR_debug";
  if (!checks_errors(context)) return "the program's context does not check for errors";
  PFNGLDEBUGMESSAGECALLBACKPROC set_callback =
      (PFNGLDEBUGMESSAGECALLBACKPROC)get_debug_proc(context, "glDebugMessageCallback");
  PFNGLGETERRORPROC get_error = (PFNGLGETERRORPROC)fg_context_get_proc("glGetError");
  PFNGLDISABLEPROC disable = (PFNGLDISABLEPROC)fg_context_get_proc("glDisable");
  // It is never freed: the driver may still call back while it destroys the context.
  fg_debug_output *debug = calloc(1, sizeof *debug);
  if (!debug) return "out of memory";
  debug->enable = (PFNGLENABLEPROC)fg_context_get_proc("glEnable");
  debug->control = (PFNGLDEBUGMESSAGECONTROLPROC)get_debug_proc(context, "glDebugMessageControl");
  if (!set_callback || !get_error || !disable || !debug->enable || !debug->control) {
    free(debug);
    return "the driver lacks the functions of KHR_debug";
  }
  GLint was_enabled = 0, log_limit = 0;
  context->get_integers(GL_DEBUG_OUTPUT, &was_enabled);
  context->get_integers(GL_MAX_DEBUG_LOGGED_MESSAGES, &log_limit);
  pthread_mutex_init(&debug->program.lock, NULL);
  debug->program.enabled = was_enabled;
  debug->program.log_limit = (size_t)log_limit;

  debug->is_probing = true;
  set_callback(on_message, debug);
  debug->enable(GL_DEBUG_OUTPUT);
  const char *problem = probe(debug, get_error);
  if (problem) {
    set_callback(NULL, NULL);
    if (!was_enabled) disable(GL_DEBUG_OUTPUT);
  } else {
    debug->is_probing = false;
    context->debug = debug;
  }
  return problem; // NOLINT(clang-analyzer-unix.Malloc)
}

void fg_debug_output_attach(fg_context *context) {
  const char *problem = context->version.number ? listen(context) : "the context does not answer";
  if (!problem) return;
  context->unknown_reasons[FG_COUNTER_API_ERRORS] = problem;
  context->never_known |= 1U << FG_COUNTER_API_ERRORS;
}

// Asking also lets a threaded driver deliver its messages before the settings change.
static GLint group_depth(const fg_context *context) {
  GLint depth = 1;
  context->get_integers(GL_DEBUG_GROUP_STACK_DEPTH, &depth);
  return depth;
}

void fg_debug_track_callback(fg_context *context, GLDEBUGPROC *callback, const void **user) {
  if (context->debug->is_threaded) group_depth(context);
  fg_debug_set_callback(&context->debug->program, *callback, *user);
  *callback = on_message;
  *user = context->debug;
}

void fg_debug_track_switch(fg_context *context, bool on) {
  fg_debug_output *debug = context->debug;
  if (context->in_begin || context->list_mode == GL_COMPILE) return;
  if (!on) debug->enable(GL_DEBUG_OUTPUT);
  if (debug->is_threaded && on != debug->program.enabled) group_depth(context);
  debug->program.enabled = on;
}

void fg_debug_track_control(fg_context *context, GLenum source, GLenum type, GLenum severity,
                            GLsizei count, const GLuint *ids, bool enabled) {
  bool names_errors = source == GL_DEBUG_SOURCE_API && type == GL_DEBUG_TYPE_ERROR;
  bool covers_errors = (source == GL_DEBUG_SOURCE_API || source == GL_DONT_CARE) &&
                       (type == GL_DEBUG_TYPE_ERROR || type == GL_DONT_CARE);
  bool is_valid = count == 0 || (count > 0 && ids && names_errors && severity == GL_DONT_CARE);
  if (!covers_errors || !is_valid || context->in_begin) return;
  fg_debug_output *debug = context->debug;
  fg_debug_rule rule = {.depth = group_depth(context), .severity = severity, .enabled = enabled};
  if (count == 0) fg_debug_add_rule(&debug->program, rule);
  for (GLsizei i = 0; i < count; i++) {
    rule.has_id = true;
    rule.id = ids[i];
    fg_debug_add_rule(&debug->program, rule);
  }
  if (enabled) return;
  debug->control(GL_DEBUG_SOURCE_API, GL_DEBUG_TYPE_ERROR, GL_DONT_CARE, 0, NULL, GL_TRUE);
  if (count > 0)
    debug->control(GL_DEBUG_SOURCE_API, GL_DEBUG_TYPE_ERROR, GL_DONT_CARE, count, ids, GL_TRUE);
}

void fg_debug_track_pop(fg_context *context) {
  fg_debug_settings *settings = &context->debug->program;
  size_t count = settings->rules.count; // which only this thread changes
  if (count && settings->rules.items[count - 1].depth > 1)
    fg_debug_end_groups(settings, group_depth(context));
}
