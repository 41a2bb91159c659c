// Turns the logs of submitted command buffers into sections. The caller has the queue's lock.
#pragma once

#include "inject/vulkan/queue.h"

// Before any change to the queue's sections: starts afresh with a new frame, or a new way of
// naming.
void fg_vk_catch_up(fg_vk_queue *queue);
// A queue's labels and its command buffers' are two stacks, and need not nest in each other.
typedef enum fg_vk_label_owner { FG_VK_OF_COMMANDS, FG_VK_OF_QUEUE } fg_vk_label_owner;

void fg_vk_push_section(fg_vk_queue *queue, const char *name, fg_vk_label_owner owner);
void fg_vk_pop_section(fg_vk_queue *queue, fg_vk_label_owner owner);

// Makes a part of the open frame from `queue->log`. Returns the command buffers that must go around
// the program's, or NULL if none need to.
fg_vk_readback *fg_vk_replay(fg_vk_queue *queue);
