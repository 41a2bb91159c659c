#include "inject/debug_settings.h"

#include <stdlib.h>
#include <string.h>

static bool passes_filter(const fg_debug_settings *settings, const fg_debug_message *message) {
  if (!fg_is_api_error(message)) return true;
  for (size_t i = settings->rules.count; i-- > 0;) {
    const fg_debug_rule *rule = &settings->rules.items[i];
    bool has_severity = rule->severity == GL_DONT_CARE || rule->severity == message->severity;
    if (has_severity && (!rule->has_id || rule->id == message->id)) return rule->enabled;
  }
  return message->severity != GL_DEBUG_SEVERITY_LOW;
}

static void add_to_log(fg_debug_settings *settings, fg_debug_message message) {
  if (settings->log.count >= settings->log_limit) return;
  char *copy = strndup(message.text, message.length < 0 ? SIZE_MAX : (size_t)message.length);
  if (!copy) return;
  message.text = copy;
  message.length = (GLsizei)strlen(copy) + 1; // the log's lengths include the terminator
  if (!FG_PUSH(settings->log, message)) free(copy);
}

void fg_debug_deliver(fg_debug_settings *settings, const fg_debug_message *message) {
  if (!settings->enabled) return;
  pthread_mutex_lock(&settings->lock);
  bool is_wanted = passes_filter(settings, message);
  GLDEBUGPROC callback = settings->callback;
  const void *user = settings->user;
  if (is_wanted && !callback) add_to_log(settings, *message);
  pthread_mutex_unlock(&settings->lock);
  if (is_wanted && callback)
    callback(message->source, message->type, message->id, message->severity, message->length,
             message->text, user);
}

void fg_debug_set_callback(fg_debug_settings *settings, GLDEBUGPROC callback, const void *user) {
  pthread_mutex_lock(&settings->lock);
  settings->callback = callback;
  settings->user = user;
  pthread_mutex_unlock(&settings->lock);
}

static bool replaces(const fg_debug_rule *later, const fg_debug_rule *earlier) {
  return later->depth == earlier->depth && later->severity == earlier->severity &&
         later->has_id == earlier->has_id && later->id == earlier->id;
}

void fg_debug_add_rule(fg_debug_settings *settings, fg_debug_rule rule) {
  pthread_mutex_lock(&settings->lock);
  size_t kept = 0;
  for (size_t i = 0; i < settings->rules.count; i++)
    if (!replaces(&rule, &settings->rules.items[i]))
      settings->rules.items[kept++] = settings->rules.items[i];
  settings->rules.count = kept;
  (void)FG_PUSH(settings->rules, rule);
  pthread_mutex_unlock(&settings->lock);
}

void fg_debug_end_groups(fg_debug_settings *settings, GLint depth) {
  pthread_mutex_lock(&settings->lock);
  while (settings->rules.count && settings->rules.items[settings->rules.count - 1].depth > depth)
    settings->rules.count--;
  pthread_mutex_unlock(&settings->lock);
}

GLint fg_debug_query(fg_debug_settings *settings, GLenum name) {
  pthread_mutex_lock(&settings->lock);
  GLint value = settings->enabled;
  if (name == GL_DEBUG_LOGGED_MESSAGES) value = (GLint)settings->log.count;
  if (name == GL_DEBUG_NEXT_LOGGED_MESSAGE_LENGTH)
    value = settings->log.count ? settings->log.items[0].length : 0;
  pthread_mutex_unlock(&settings->lock);
  return value;
}

GLuint fg_debug_read_log(fg_debug_settings *settings, GLuint count, GLsizei room, GLenum *sources,
                         GLenum *types, GLuint *ids, GLenum *severities, GLsizei *lengths,
                         GLchar *texts) {
  pthread_mutex_lock(&settings->lock);
  GLuint taken = 0;
  for (; taken < count && taken < settings->log.count; taken++) {
    const fg_debug_message *message = &settings->log.items[taken];
    if (texts && message->length > room) break;
    if (texts) {
      memcpy(texts, message->text, (size_t)message->length);
      texts += message->length;
      room -= message->length;
    }
    if (sources) sources[taken] = message->source;
    if (types) types[taken] = message->type;
    if (ids) ids[taken] = message->id;
    if (severities) severities[taken] = message->severity;
    if (lengths) lengths[taken] = message->length;
    free((void *)message->text);
  }
  settings->log.count -= taken;
  if (taken)
    memmove(settings->log.items, settings->log.items + taken,
            settings->log.count * sizeof *settings->log.items);
  pthread_mutex_unlock(&settings->lock);
  return taken;
}
