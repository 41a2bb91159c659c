// Counts a context's errors through KHR_debug, which leaves the error flag alone and asks the
// driver nothing. error_calls.lua says which hook calls what.
#pragma once

#include "inject/context.h"
#include "inject/debug_settings.h"

typedef struct fg_debug_output {
  fg_debug_settings program;
  _Atomic bool is_probing, heard_probe;
  bool is_threaded; // the driver runs calls after they have returned
  PFNGLENABLEPROC enable;
  PFNGLDEBUGMESSAGECONTROLPROC control;
} fg_debug_output;

// For a context that is current for the first time. Sets its `debug`, or says why `api_errors` is
// unavailable.
void fg_debug_output_attach(fg_context *context);

// An error of the call that is under way, or with `is_late`, of an earlier one.
void fg_count_error(fg_context *context, const char *message, bool is_late);
// Adds 1 to the open sections and the frame, even in a context that never draws.
void fg_count_event(fg_context *context, fg_counter counter);

// These need `context->debug`. The first takes the program's arguments, and leaves the driver's.
void fg_debug_track_callback(fg_context *context, GLDEBUGPROC *callback, const void **user);
void fg_debug_track_switch(fg_context *context, bool on);
void fg_debug_track_control(fg_context *context, GLenum source, GLenum type, GLenum severity,
                            GLsizei count, const GLuint *ids, bool enabled);
void fg_debug_track_pop(fg_context *context);

static inline bool fg_is_debug_query(const fg_context *context, GLenum name) {
  return context->debug && (name == GL_DEBUG_OUTPUT || name == GL_DEBUG_LOGGED_MESSAGES ||
                            name == GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH);
}
