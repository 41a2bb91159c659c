#include "inject/vulkan/diagnosis.h"

#include "inject/commands.h"
#include "inject/experiments.h"
#include "inject/settings.h"
#include "inject/vulkan/alterations.h"
#include "inject/vulkan/objects.h"
#include "inject/vulkan/pipeline_uses.h"
#include "inject/vulkan/recording.h"
#include "inject/vulkan/timed_draws.h"

bool fg_vk_is_diagnosing(void) {
  return fg_settings_get()->times_draws || fg_settings_get()->lists_pipelines ||
         fg_experiments_get()->kinds;
}

void fg_vk_begin_diagnosis(fg_vk_commands *commands, const VkCommandBufferBeginInfo *info) {
  if (!fg_vk_is_diagnosing()) return;
  fg_vk_diagnosis *self = &commands->diagnosis;
  *self = (fg_vk_diagnosis){.times_draws = fg_settings_get()->times_all_draws ||
                                           fg_commands_extra_work() & FG_EXTRA_DRAWS,
                            .alters_draws = fg_experiments_get()->kinds != 0,
                            .lists_pipelines = fg_settings_get()->lists_pipelines};
  self->is_on = self->times_draws || self->alters_draws || self->lists_pipelines;
  self->has_own_statistics = commands->is_secondary && info->pInheritanceInfo->pipelineStatistics;
  if (self->alters_draws) fg_vk_begin_alterations(commands);
}

void fg_vk_diagnose_pipeline(fg_vk_commands *commands, fg_vk_object *pipeline, VkPipeline handle) {
  fg_vk_diagnosis *self = &commands->diagnosis;
  bool is_compute = pipeline->pipeline.is_compute;
  self->pipelines[is_compute ? FG_VK_DISPATCH : FG_VK_DRAW] = pipeline;
  self->is_decided = false;
  if (!is_compute) self->bound = handle;
}

bool fg_vk_begin_draw(fg_vk_commands *commands, fg_vk_draw_form form) {
  const fg_vk_diagnosis *self = &commands->diagnosis;
  fg_vk_prepare_work(commands, fg_vk_is_dispatch(form) ? FG_VK_DISPATCH : FG_VK_DRAW);
  bool is_kept = !self->alters_draws || fg_vk_alter_draw(commands, form);
  if (is_kept && self->lists_pipelines) fg_vk_log_pipeline_use(commands, form);
  if (is_kept && self->times_draws) fg_vk_begin_timed_draw(commands, form);
  commands->log.totals.values[FG_VK_WORKS]++; // even if it is left out, so that its section stays
  return is_kept;
}

void fg_vk_end_draw(fg_vk_commands *commands, fg_vk_draw_form form) {
  if (commands->diagnosis.times_draws) fg_vk_end_timed_draw(commands, form);
}
