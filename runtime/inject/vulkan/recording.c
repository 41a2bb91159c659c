#include "inject/vulkan/recording.h"

#include <string.h>

#include "inject/reporting.h"
#include "inject/vulkan/alterations.h"
#include "inject/vulkan/pipelines.h"
#include "inject/vulkan/targets.h"

static void note_recording_time(fg_vk_commands *commands) {
  uint64_t now = fg_vk_now();
  if (now > commands->last_noted)
    commands->log.totals.values[FG_VK_RECORDING_TIME] += now - commands->last_noted;
  commands->last_noted = now;
}

static void write_stamp(fg_vk_commands *commands) {
  fg_vk_event event = {.kind = FG_VK_STAMP};
  if (!fg_vk_take_queries(commands, FG_VK_TIMESTAMPS, &event.stamp)) return;
  commands->device->next.vkCmdWriteTimestamp(commands->handle, VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT,
                                             event.stamp.pool, event.stamp.query);
  fg_vk_log_add(&commands->log, event, NULL, 0);
}

// A barrier is not allowed inside a render pass, but a wait for an event is. In a secondary buffer
// the validation layers lose track of the event; a second timestamp has the same effect on
// lavapipe.
static void hold_later_work(fg_vk_commands *commands) {
  const fg_vk_device *device = commands->device;
  const VkPipelineStageFlags all = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
  if (!commands->in_pass) {
    device->next.vkCmdPipelineBarrier(commands->handle, all, all, 0, 0, NULL, 0, NULL, 0, NULL);
  } else if (commands->is_secondary) {
    write_stamp(commands);
  } else {
    device->next.vkCmdWaitEvents(commands->handle, 1, &device->passed, all, all, 0, NULL, 0, NULL,
                                 0, NULL);
    commands->log.waits_for_event = true;
  }
}

static void stamp_if_needed(fg_vk_commands *commands) {
  if (!commands->needs_stamp || commands->only_secondaries) return;
  commands->needs_stamp = false;
  if (commands->why_untimed) {
    commands->log.why_untimed = commands->why_untimed;
    return;
  }
  write_stamp(commands);
  if (commands->device->mode == FG_BOUNDARY_SERIAL) hold_later_work(commands);
}

void fg_vk_stamp_now(fg_vk_commands *commands) {
  commands->needs_stamp = true;
  stamp_if_needed(commands);
}

void fg_vk_mark(fg_vk_commands *commands, fg_vk_event event, const void *data, size_t size) {
  if (!fg_vk_use_naming(event.naming)) return;
  note_recording_time(commands);
  fg_vk_log_add(&commands->log, event, data, size);
  if (commands->diagnosis.alters_draws) fg_vk_follow_mark(commands);
  commands->needs_stamp = true;
  commands->logged_shaders = 0;
  commands->run = FG_VK_DRAW;
}

static void inherit_pass(fg_vk_commands *commands, const VkCommandBufferInheritanceInfo *info) {
  const VkCommandBufferInheritanceRenderingInfo *rendering =
      fg_vk_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_COMMAND_BUFFER_INHERITANCE_RENDERING_INFO);
  commands->in_pass = true;
  if (info->renderPass)
    commands->view_mask = fg_vk_view_mask(commands->device, info->renderPass, info->subpass);
  else if (rendering)
    commands->view_mask = rendering->viewMask;
}

void fg_vk_begin_commands(fg_vk_commands *commands, const VkCommandBufferBeginInfo *info) {
  fg_vk_log_clear(&commands->log);
  commands->queries[FG_VK_TIMESTAMPS].used = commands->queries[FG_VK_STATISTICS].used = 0;
  commands->last_noted = fg_vk_now();
  commands->why_untimed = commands->why_pool_is_untimed;
  commands->needs_stamp = true; // the buffer before it may end a label
  commands->in_pass = commands->is_suspending = commands->only_secondaries = false;
  commands->view_mask = 0;
  commands->run = FG_VK_DRAW;
  commands->shaders[FG_VK_DRAW] = commands->shaders[FG_VK_DISPATCH] = commands->logged_shaders = 0;
  commands->is_simultaneous = info->flags & VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT;
  commands->topology = VK_PRIMITIVE_TOPOLOGY_MAX_ENUM;
  fg_vk_begin_diagnosis(commands, info);
  if (!commands->is_secondary) return;
  if (info->flags & VK_COMMAND_BUFFER_USAGE_RENDER_PASS_CONTINUE_BIT)
    inherit_pass(commands, info->pInheritanceInfo);
  // It may run twice within one render pass, where its queries cannot be reset.
  if (commands->is_simultaneous && !commands->why_untimed)
    commands->why_untimed =
        "a secondary command buffer for simultaneous use can have no timestamps";
}

void fg_vk_end_commands(fg_vk_commands *commands) {
  note_recording_time(commands);
}

void fg_vk_push_label(fg_vk_commands *commands, const char *name) {
  if (!name) name = "";
  fg_vk_mark(commands, (fg_vk_event){.kind = FG_VK_PUSH, .naming = FG_VK_BY_LABELS}, name,
             strnlen(name, FG_MAX_SECTION_NAME));
}

void fg_vk_pop_label(fg_vk_commands *commands) {
  fg_vk_mark(commands, (fg_vk_event){.kind = FG_VK_POP, .naming = FG_VK_BY_LABELS}, NULL, 0);
}

void VKAPI_CALL fg_vkCmdBeginDebugUtilsLabelEXT(VkCommandBuffer commandBuffer,
                                                const VkDebugUtilsLabelEXT *pLabelInfo) {
  fg_vk_commands *commands = fg_vk_commands_of(commandBuffer);
  const fg_vk_device *device = commands->device;
  if (!device->drops_labels) device->next.vkCmdBeginDebugUtilsLabelEXT(commandBuffer, pLabelInfo);
  fg_vk_push_label(commands, pLabelInfo->pLabelName);
}

void VKAPI_CALL fg_vkCmdEndDebugUtilsLabelEXT(VkCommandBuffer commandBuffer) {
  fg_vk_commands *commands = fg_vk_commands_of(commandBuffer);
  const fg_vk_device *device = commands->device;
  if (!device->drops_labels) device->next.vkCmdEndDebugUtilsLabelEXT(commandBuffer);
  fg_vk_pop_label(commands);
}

static void begin_section_of_pass(fg_vk_commands *commands, struct fg_pass_target target) {
  fg_vk_mark(commands, (fg_vk_event){.kind = FG_VK_BEGIN_PASS}, &target, sizeof target);
}

// Loading and clearing the attachments is work, so the timestamp comes before the pass.
static void enter_pass(fg_vk_commands *commands, struct fg_pass_target target) {
  begin_section_of_pass(commands, target);
  stamp_if_needed(commands);
  commands->log.totals.values[FG_VK_WORKS]++;
}

static void enter_subpass(fg_vk_commands *commands, VkSubpassContents contents) {
  commands->only_secondaries = contents != VK_SUBPASS_CONTENTS_INLINE;
  commands->view_mask = fg_vk_view_mask(commands->device, commands->render_pass, commands->subpass);
}

void fg_vk_begin_pass(fg_vk_commands *commands, const VkRenderPassBeginInfo *info,
                      VkSubpassContents contents) {
  enter_pass(commands, fg_vk_target_of_pass(commands->device, info));
  commands->in_pass = true;
  commands->is_suspending = false;
  commands->render_pass = info->renderPass;
  commands->subpass = 0;
  enter_subpass(commands, contents);
}

void fg_vk_next_subpass(fg_vk_commands *commands, VkSubpassContents contents) {
  commands->subpass++;
  enter_subpass(commands, contents);
}

void fg_vk_begin_rendering(fg_vk_commands *commands, const VkRenderingInfo *info) {
  if (!(info->flags & VK_RENDERING_RESUMING_BIT))
    enter_pass(commands, fg_vk_target_of_rendering(commands->device, info));
  commands->in_pass = true;
  commands->is_suspending = info->flags & VK_RENDERING_SUSPENDING_BIT;
  commands->only_secondaries = info->flags & VK_RENDERING_CONTENTS_SECONDARY_COMMAND_BUFFERS_BIT;
  commands->view_mask = info->viewMask;
}

void fg_vk_end_pass(fg_vk_commands *commands) {
  commands->in_pass = commands->only_secondaries = false;
  commands->view_mask = 0;
  if (!commands->is_suspending)
    fg_vk_mark(commands, (fg_vk_event){.kind = FG_VK_END_PASS}, NULL, 0);
}

void fg_vk_execute(fg_vk_commands *commands, uint32_t count, const VkCommandBuffer *secondaries) {
  note_recording_time(commands);
  // One that has no timestamps of its own gets one before it, where that is allowed.
  if (count > 0 && fg_vk_commands_of(secondaries[0])->why_untimed && !commands->is_suspending)
    stamp_if_needed(commands);
  for (uint32_t i = 0; i < count; i++)
    fg_vk_log_append(&commands->log, &fg_vk_commands_of(secondaries[i])->log);
  commands->needs_stamp = true;
  commands->run = FG_VK_DRAW;
  commands->logged_shaders = 0;
}

void fg_vk_bind_pipeline(fg_vk_commands *commands, VkPipelineBindPoint point, VkPipeline pipeline) {
  fg_vk_object *object =
      fg_vk_find_object(commands->device, VK_OBJECT_TYPE_PIPELINE, (uint64_t)pipeline);
  // The work of a pipeline that is not known must not be put down to the one before it.
  if (!object && point <= VK_PIPELINE_BIND_POINT_COMPUTE)
    commands->diagnosis.pipelines[point == VK_PIPELINE_BIND_POINT_COMPUTE] = NULL;
  if (!object) return;
  if (commands->diagnosis.is_on) fg_vk_diagnose_pipeline(commands, object, pipeline);
  const fg_vk_pipeline *bound = &object->pipeline;
  commands->shaders[bound->is_compute ? FG_VK_DISPATCH : FG_VK_DRAW] =
      fg_vk_describe_pipeline(object);
  if (bound->is_compute) return;
  if (!bound->has_dynamic_topology) commands->topology = bound->topology;
  if (!bound->has_dynamic_restart) commands->restarts = bound->restarts;
}

void fg_vk_prepare_work(fg_vk_commands *commands, fg_vk_work work) {
  bool is_run = !commands->in_pass && (work == FG_VK_DISPATCH || work == FG_VK_COPY);
  if (is_run && work != commands->run) {
    struct fg_pass_target target = {.is_dispatch = work == FG_VK_DISPATCH};
    if (work == FG_VK_COPY) target.formats[0] = "copies";
    begin_section_of_pass(commands, target);
    commands->run = work;
  }
  stamp_if_needed(commands);
  if (work > FG_VK_DISPATCH || commands->logged_shaders == commands->shaders[work]) return;
  commands->logged_shaders = commands->shaders[work];
  if (commands->logged_shaders && fg_vk_naming_counts(FG_VK_BY_PASSES, fg_vk_naming_in_use))
    fg_vk_log_add(&commands->log,
                  (fg_vk_event){.kind = FG_VK_USE_PIPELINE, .shader = commands->logged_shaders},
                  NULL, 0);
}

static void count_unknown_triangles(fg_vk_commands *commands, const char *reason) {
  commands->log.totals.values[FG_VK_TRIANGLES] += FG_UNKNOWN_MARK;
  commands->log.why_no_triangles = reason;
}

static uint32_t triangles_in_strip(VkPrimitiveTopology topology, uint32_t vertices) {
  if (topology == VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY) vertices /= 2;
  return vertices > 2 ? vertices - 2 : 0;
}

void fg_vk_count_draw(fg_vk_commands *commands, uint32_t vertices, uint32_t instances,
                      bool indexed) {
  uint64_t *totals = commands->log.totals.values, triangles = 0;
  totals[FG_VK_DRAWS]++;
  switch (commands->topology) {
  case VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST:
    triangles = vertices / 3;
    break;
  case VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY:
    triangles = vertices / 6;
    break;
  case VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP:
  case VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN:
  case VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY:
    if (indexed && commands->restarts)
      count_unknown_triangles(commands, "the program draws strips with primitive restart");
    triangles = triangles_in_strip(commands->topology, vertices);
    break;
  case VK_PRIMITIVE_TOPOLOGY_PATCH_LIST:
    count_unknown_triangles(commands, "the program draws patches, which the GPU divides");
    break;
  case VK_PRIMITIVE_TOPOLOGY_MAX_ENUM:
    count_unknown_triangles(commands, "the program draws with a topology that is not known");
    break;
  default:
    if (vertices > 0 && instances > 0) fg_report_other_primitives();
    break;
  }
  totals[FG_VK_TRIANGLES] += triangles * instances;
}

void fg_vk_count_hidden_draw(fg_vk_commands *commands) {
  commands->log.totals.values[FG_VK_DRAWS]++;
  count_unknown_triangles(commands, "the program draws indirectly, several at once or from meshes");
}
