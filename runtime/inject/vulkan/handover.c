// The handover (profiler/stream_handover.h) for Vulkan. A linked profiler's frames and sections go
// into the logs as labels do, and so get the layer's counters.
#include "inject/reporting.h"
#include "inject/settings.h"
#include "inject/vulkan/frames.h"
#include "inject/vulkan/recording.h"

static _Thread_local struct {
  const void *profiler;
  VkCommandBuffer commands;
} selected __attribute__((tls_model("initial-exec")));

static void select_commands(const void *profiler, void *commands) {
  selected.profiler = profiler;
  selected.commands = commands;
}

static bool adopt(void) {
  fg_vk_use_naming(FG_VK_BY_ENGINE);
  fg_note_milestone(FG_LINKED);
  return true;
}

// After misuse, there may be no command buffer any more.
static void mark(fg_vk_event_kind kind, const char *name, size_t length) {
  fg_vk_commands *commands = fg_vk_known_commands(selected.commands);
  if (!commands) return;
  fg_vk_event event = {.kind = kind, .naming = FG_VK_BY_ENGINE, .profiler = selected.profiler};
  fg_vk_mark(commands, event, name, length);
  if (kind == FG_VK_END_FRAME) commands->log.ends_frame = true;
}

static void frame_begin(void) {
  mark(FG_VK_BEGIN_FRAME, NULL, 0);
}

static void section_begin(const char *name, size_t length) {
  mark(FG_VK_PUSH, name, length);
}

static void section_end(void) {
  mark(FG_VK_POP, NULL, 0);
}

static void frame_end(void) {
  mark(FG_VK_END_FRAME, NULL, 0);
}

static void spoil(const char *warning) {
  mark(FG_VK_DROP_FRAME, NULL, 0);
  if (warning) fg_report_warning(warning);
}

const fg_handover *fg_vk_handover(void) {
  static const fg_handover handover = {.size = sizeof handover,
                                       .adopt = adopt,
                                       .frame_begin = frame_begin,
                                       .section_begin = section_begin,
                                       .section_end = section_end,
                                       .frame_end = frame_end,
                                       .spoil = spoil,
                                       .select = select_commands};
  return &handover;
}
