// A context's debug output as the program has set it. The driver's own is always on, and calls the
// preloaded library, so the program's switch, callback, log and filter of API errors are kept here.
// The driver still filters all other messages. Any thread may call these.
#pragma once

#include <glad/gl.h>
#include <pthread.h>
#include <stdbool.h>

#include "base/array.h"

typedef struct fg_debug_message {
  GLenum source, type;
  GLuint id;
  GLenum severity;
  GLsizei length;
  const GLchar *text;
} fg_debug_message;

// What one glDebugMessageControl says of API errors.
typedef struct fg_debug_rule {
  GLint depth;     // of the debug group that it ends with
  GLenum severity; // or GL_DONT_CARE
  bool has_id;
  GLuint id;
  bool enabled;
} fg_debug_rule;

typedef struct fg_debug_settings {
  pthread_mutex_t lock;
  _Atomic bool enabled;
  GLDEBUGPROC callback;
  const void *user;
  FG_ARRAY(fg_debug_rule) rules; // the last that matches holds
  FG_ARRAY(fg_debug_message) log;
  size_t log_limit;
} fg_debug_settings;

static inline bool fg_is_api_error(const fg_debug_message *message) {
  return message->source == GL_DEBUG_SOURCE_API && message->type == GL_DEBUG_TYPE_ERROR;
}

// Does with a message what the driver would have done.
void fg_debug_deliver(fg_debug_settings *settings, const fg_debug_message *message);

void fg_debug_set_callback(fg_debug_settings *settings, GLDEBUGPROC callback, const void *user);
void fg_debug_add_rule(fg_debug_settings *settings, fg_debug_rule rule);
// Drops the rules of groups deeper than this.
void fg_debug_end_groups(fg_debug_settings *settings, GLint depth);

// The answer to GL_DEBUG_OUTPUT, or to a query about the log.
GLint fg_debug_query(fg_debug_settings *settings, GLenum name);
// As glGetDebugMessageLog.
GLuint fg_debug_read_log(fg_debug_settings *settings, GLuint count, GLsizei room, GLenum *sources,
                         GLenum *types, GLuint *ids, GLenum *severities, GLsizei *lengths,
                         GLchar *texts);
