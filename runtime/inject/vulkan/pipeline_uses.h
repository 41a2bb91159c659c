// In a run with shader statistics: tells the runner which pipelines each section of a frame uses.
#pragma once

#include "inject/vulkan/diagnosis.h"

struct fg_vk_used_pipeline;

// Goes before each draw and dispatch.
void fg_vk_log_pipeline_use(fg_vk_commands *commands, fg_vk_draw_form form);
// At a submit. It sends the pipeline too, the first time. `used` is NULL if it is not known.
bool fg_vk_report_pipeline_use(struct fg_vk_used_pipeline *used, uint32_t frame,
                               const char *section);
