// What the layer does at each draw and dispatch in a run with draws (timed_draws.h), experiments
// (alterations.h) or shader statistics (pipeline_uses.h). Any other run only tests `is_on`.
#pragma once

#include "inject/descriptions.h"
#include "inject/vulkan/log.h"

typedef struct fg_vk_commands fg_vk_commands;

typedef enum fg_vk_draw_form {
  FG_VK_OF_VERTICES,
  FG_VK_OF_MESHES, // or of commands that the GPU made, which may be such
  FG_VK_OF_GROUPS,
  FG_VK_OF_RAYS,
} fg_vk_draw_form;

enum { FG_VK_MAX_SCISSORS = 16 };

// Of a command buffer, from vkBeginCommandBuffer on.
typedef struct fg_vk_diagnosis {
  bool is_on, times_draws, alters_draws, lists_pipelines;
  struct fg_vk_object *pipelines[2]; // that the program has bound for draws and for dispatches

  // For pipeline_uses.c.
  const struct fg_vk_object *listed_pipeline;
  size_t events_when_listed;

  // For timed_draws.c.
  bool has_own_statistics; // a query of the program's is active
  char label[FG_LABEL_SIZE];
  fg_vk_stamp query; // of the draw that is being recorded
  uint32_t stamps_before, timed_count;
  uint64_t triangles_before;

  // For alterations.c.
  uint64_t identity; // of the buffer among those of its frame
  unsigned depth, outer_pops, passes;
  size_t open_labels[FG_MAX_SECTION_DEPTH]; // where the log's `data` has their names
  VkExtent2D pass_size;
  bool is_decided; // `kinds` holds for the next draw too, if that has the same form
  fg_vk_draw_form decided_form;
  uint32_t kinds;
  size_t alteration; // where the log's `data` has the last
  VkPipeline bound;  // in the driver: the program's, or a variant
  bool has_small_scissors;
  uint32_t scissor_count;
  VkRect2D scissors[FG_VK_MAX_SCISSORS]; // the program's
} fg_vk_diagnosis;

bool fg_vk_is_diagnosing(void);

void fg_vk_begin_diagnosis(fg_vk_commands *commands, const VkCommandBufferBeginInfo *info);
// The rest need `is_on`.
void fg_vk_diagnose_pipeline(fg_vk_commands *commands, struct fg_vk_object *pipeline,
                             VkPipeline handle);
// In place of fg_vk_before_work. False if the call is to be left out, and then it needs no end.
bool fg_vk_begin_draw(fg_vk_commands *commands, fg_vk_draw_form form);
void fg_vk_end_draw(fg_vk_commands *commands, fg_vk_draw_form form);

static inline bool fg_vk_is_dispatch(fg_vk_draw_form form) {
  return form == FG_VK_OF_GROUPS || form == FG_VK_OF_RAYS;
}
