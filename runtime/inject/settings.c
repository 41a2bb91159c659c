#include "inject/settings.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "base/clock.h"
#include "inject/hooks.h"
#include "profiler/sender.h"

static const char *const MILESTONES[] = {
    [FG_SWAP] = "swap", [FG_FINISH] = "glFinish", [FG_FLUSH] = "glFlush", [FG_SUBMIT] = "submit",
    [FG_WAIT] = "wait", [FG_CONTEXT] = "context", [FG_VULKAN] = "vulkan", [FG_LINKED] = "linked"};

enum { WORK_HINT_NS = 50000000 };

static fg_settings settings;

static void read_groups(const char *text) {
  while (text && *text && settings.own_groups < FG_MAX_OWN_GROUPS) {
    char name[128] = "";
    size_t length = strcspn(text, ",;");
    if (length < sizeof name) memcpy(name, text, length);
    fg_hook *hook = fg_hook_find(name);
    if (hook) hook->groups |= 1U << (FG_COUNTER_OWN_GROUPS + settings.own_groups);
    if (text[length] != ',') settings.own_groups++;
    text += length + (text[length] != 0);
  }
}

static void read_settings(void) {
  const char *delimiter = getenv("FRAMEGATE_DELIMITER");
  for (int i = 0; delimiter && i < FG_CONTEXT; i++)
    if (strcmp(delimiter, MILESTONES[i]) == 0) settings.delimiter = (fg_milestone)i;
  settings.wanted = getenv("FRAMEGATE_SOCKET") != NULL;
  settings.counts_shader_runs = getenv("FRAMEGATE_PIPELINE") != NULL;
  const char *draws = getenv("FRAMEGATE_DRAWS");
  settings.times_draws = draws != NULL;
  settings.times_all_draws = draws && strcmp(draws, "all") == 0;
  settings.lists_pipelines = getenv("FRAMEGATE_SHADERS") != NULL;
  settings.has_filter = settings.times_draws || getenv("FRAMEGATE_EXPERIMENTS");
  for (size_t i = 0; settings.has_filter && i < FG_HOOK_COUNT; i++)
    fg_hooks[i].tracks |= fg_hooks[i].has_rule;
  const char *device = getenv("FRAMEGATE_EGL_DEVICE");
  settings.egl_device = device ? (int)strtol(device, NULL, 10) : -1;
  settings.passes_in_groups = getenv("FRAMEGATE_PASSES") != NULL;
  const char *merged = getenv("FRAMEGATE_MERGE");
  settings.merged_names = merged ? strdup(merged) : NULL;
  read_groups(getenv("FRAMEGATE_GROUPS"));
}

const fg_settings *fg_settings_get(void) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  pthread_once(&once, read_settings);
  return &settings;
}

static void send_hint(const char *hint) {
  fg_sender sender;
  fg_sender_open(&sender, FG_SEND_TO_SOCKET);
  fg_sender_put_note(&sender, FG_STREAM_HINT, hint);
  fg_sender_close(&sender);
}

void fg_note_milestone(fg_milestone reached) {
  static atomic_bool noted[FG_COUNT(MILESTONES)];
  if (!atomic_load_explicit(&noted[reached], memory_order_relaxed) &&
      !atomic_exchange(&noted[reached], true))
    send_hint(MILESTONES[reached]);
}

void fg_note_work_without_frames(void) {
  static _Atomic uint64_t next;
  uint64_t now = fg_now();
  if (now < next) return;
  next = now + WORK_HINT_NS;
  send_hint("work");
}
