// What the layer adds while a program records. A label or a pass only notes that a section may have
// changed, and the timestamp goes just before the next work. So neighbouring boundaries share one,
// and none falls where Vulkan allows none: between a suspended pass and its resumption, or in a
// subpass of secondary command buffers, which stamp themselves.
#pragma once

#include "inject/vulkan/commands.h"

void fg_vk_begin_commands(fg_vk_commands *commands, const VkCommandBufferBeginInfo *info);
void fg_vk_end_commands(fg_vk_commands *commands);

void fg_vk_push_label(fg_vk_commands *commands, const char *name);
void fg_vk_pop_label(fg_vk_commands *commands);
// Any event at which sections change.
void fg_vk_mark(fg_vk_commands *commands, fg_vk_event event, const void *data, size_t size);

// A boundary at which no section changes.
void fg_vk_stamp_now(fg_vk_commands *commands);

// These three come before the driver's call, and the next two after it.
void fg_vk_begin_pass(fg_vk_commands *commands, const VkRenderPassBeginInfo *info,
                      VkSubpassContents contents);
void fg_vk_begin_rendering(fg_vk_commands *commands, const VkRenderingInfo *info);
void fg_vk_execute(fg_vk_commands *commands, uint32_t count, const VkCommandBuffer *secondaries);
void fg_vk_next_subpass(fg_vk_commands *commands, VkSubpassContents contents);
void fg_vk_end_pass(fg_vk_commands *commands);

void fg_vk_bind_pipeline(fg_vk_commands *commands, VkPipelineBindPoint point, VkPipeline pipeline);

void fg_vk_prepare_work(fg_vk_commands *commands, fg_vk_work work);

// Most draws follow another with the same shaders in the same section, and need nothing.
static inline void fg_vk_before_work(fg_vk_commands *commands, fg_vk_work work) {
  if (work != FG_VK_DRAW || commands->needs_stamp ||
      commands->logged_shaders != commands->shaders[FG_VK_DRAW])
    fg_vk_prepare_work(commands, work);
  commands->log.totals.values[FG_VK_WORKS]++;
}

static inline void fg_vk_add_time(fg_vk_commands *commands, size_t call, uint64_t began) {
  uint64_t time = fg_vk_now() - began, *totals = commands->log.totals.values;
  if ((int64_t)time < 0) time = 0; // the thread has moved to another core
  uint32_t groups = fg_vk_call_table[call].groups;
  if (groups & 1U << FG_COUNTER_DRAW_API) totals[FG_VK_DRAW_TIME] += time;
  if (groups & 1U << FG_COUNTER_UPLOAD_API) totals[FG_VK_UPLOAD_TIME] += time;
  if (groups & 1U << FG_COUNTER_TEXTURE_API) totals[FG_VK_TEXTURE_TIME] += time;
  commands->log.calls[call].time += time;
  commands->log.calls[call].count++;
}

void fg_vk_count_draw(fg_vk_commands *commands, uint32_t vertices, uint32_t instances,
                      bool indexed);
// One whose arguments do not say how much it draws.
void fg_vk_count_hidden_draw(fg_vk_commands *commands);
