// Applies experiments (inject/experiments.h) to draws and dispatches.
//
// A draw must be altered as it is recorded, but only its submit shows which section it is in. So
// the layer first goes by the labels and passes of the command buffer alone. Each submit then
// checks that, tells the runner what was done, and remembers the right answer for the next buffer
// that is recorded in the same way.
#pragma once

#include "inject/experiments.h"
#include "inject/vulkan/diagnosis.h"

void fg_vk_begin_alterations(fg_vk_commands *commands);
// After an event of fg_vk_mark has been logged.
void fg_vk_follow_mark(fg_vk_commands *commands);
// The program has set scissors. With `sets_count`, they are all that there are.
void fg_vk_note_scissors(fg_vk_commands *commands, uint32_t first, uint32_t count,
                         const VkRect2D *scissors, bool sets_count);
// Binds and sets what the next draw needs. False if it is to be left out.
bool fg_vk_alter_draw(fg_vk_commands *commands, fg_vk_draw_form form);

// At a submit: what was done to the draws of the FG_VK_ALTERATION event with this data.
fg_experiment_outcome fg_vk_check_alteration(const char *data, fg_draw_place place);
