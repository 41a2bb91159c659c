#include "inject/vulkan/variants.h"

#include <stdlib.h>
#include <string.h>

#include "inject/experiments.h"
#include "inject/vulkan/diagnosis.h"
#include "inject/vulkan/flat_shader.h"

enum { MOST_ATTACHMENTS = 32, MOST_STAGES = 8, MOST_LIBRARIES = 4 };
enum {
  PIPELINE_KINDS = FG_EXPERIMENT_ONE_PIXEL | FG_EXPERIMENT_NO_BLEND | FG_EXPERIMENT_FLAT_SHADER
};

// A pipeline's description, with room for the parts that change.
typedef struct description {
  const fg_vk_device *device;
  VkGraphicsPipelineCreateInfo info;
  VkGraphicsPipelineLibraryFlagsEXT parts;
  uint32_t changed;
  const char *problem;
  VkPipelineViewportStateCreateInfo viewports;
  VkRect2D scissors[FG_VK_MAX_SCISSORS];
  VkPipelineColorBlendStateCreateInfo blending;
  VkPipelineColorBlendAttachmentState attachments[MOST_ATTACHMENTS];
  VkPipelineShaderStageCreateInfo stages[MOST_STAGES];
  VkShaderModule flat;
} description;

static fg_vk_scissor_state scissor_state_of(const VkGraphicsPipelineCreateInfo *info) {
  if (fg_vk_is_dynamic(info, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT))
    return FG_VK_DYNAMIC_SCISSOR_COUNT;
  return fg_vk_is_dynamic(info, VK_DYNAMIC_STATE_SCISSOR) ? FG_VK_DYNAMIC_SCISSORS
                                                          : FG_VK_STATIC_SCISSORS;
}

// Pointers to state that a pipeline does not use may hold anything.
static bool uses(const description *made, VkGraphicsPipelineLibraryFlagsEXT part) {
  const VkGraphicsPipelineCreateInfo *info = &made->info;
  bool discards = made->parts & VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT &&
                  !fg_vk_is_dynamic(info, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE) &&
                  info->pRasterizationState && info->pRasterizationState->rasterizerDiscardEnable;
  return made->parts & part && !discards;
}

static void shrink_scissors(description *made) {
  if (!uses(made, VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT) ||
      scissor_state_of(&made->info) != FG_VK_STATIC_SCISSORS)
    return;
  made->viewports = *made->info.pViewportState;
  if (made->viewports.scissorCount > FG_VK_MAX_SCISSORS) {
    made->problem = "a pipeline has too many scissors";
    return;
  }
  for (uint32_t i = 0; i < made->viewports.scissorCount; i++)
    made->scissors[i] = fg_vk_one_pixel(made->viewports.pScissors[i]);
  made->viewports.pScissors = made->scissors;
  made->info.pViewportState = &made->viewports;
  made->changed |= FG_EXPERIMENT_ONE_PIXEL;
}

static bool has_color(const description *made) {
  const VkGraphicsPipelineCreateInfo *info = &made->info;
  if (info->renderPass) {
    const fg_vk_object *pass =
        fg_vk_find_object(made->device, VK_OBJECT_TYPE_RENDER_PASS, (uint64_t)info->renderPass);
    return pass && info->subpass < pass->subpasses.count &&
           pass->subpasses.items[info->subpass].color_count > 0;
  }
  const VkPipelineRenderingCreateInfo *rendering =
      fg_vk_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
  return rendering && rendering->colorAttachmentCount > 0;
}

static void stop_blending(description *made) {
  if (!uses(made, VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT) ||
      !has_color(made))
    return;
  if (fg_vk_is_dynamic(&made->info, VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT)) {
    made->problem = "the program turns blending on and off as dynamic state";
    return;
  }
  made->blending = *made->info.pColorBlendState;
  if (made->blending.attachmentCount > MOST_ATTACHMENTS) {
    made->problem = "a pipeline has too many attachments";
    return;
  }
  for (uint32_t i = 0; i < made->blending.attachmentCount; i++) {
    made->attachments[i] = made->blending.pAttachments[i];
    if (made->attachments[i].blendEnable) made->changed |= FG_EXPERIMENT_NO_BLEND;
    made->attachments[i].blendEnable = VK_FALSE;
  }
  made->blending.pAttachments = made->attachments;
  made->info.pColorBlendState = &made->blending;
}

static void flatten_shader(description *made) {
  uint32_t count = made->info.stageCount;
  if (!uses(made, VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT) || count > MOST_STAGES)
    return;
  for (uint32_t i = 0; i < count; i++) {
    VkPipelineShaderStageCreateInfo *stage = &made->stages[i];
    *stage = made->info.pStages[i];
    if (stage->stage != VK_SHADER_STAGE_FRAGMENT_BIT) continue;
    made->flat = fg_vk_make_flat_shader(made->device, stage);
    if (!made->flat) made->problem = "a fragment shader's SPIR-V could not be read";
    stage->module = made->flat;
    stage->pNext = NULL;
    made->changed |= FG_EXPERIMENT_FLAT_SHADER;
  }
  made->info.pStages = made->stages;
}

static const VkPipelineLibraryCreateInfoKHR *
libraries_of(const VkGraphicsPipelineCreateInfo *info) {
  return fg_vk_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
}

static const fg_vk_object *find_pipeline(const fg_vk_device *device, VkPipeline handle) {
  return fg_vk_find_object(device, VK_OBJECT_TYPE_PIPELINE, (uint64_t)handle);
}

// The copy of a linked pipeline has a chain of its own, since the program's cannot be changed. That
// can carry the structures that come after the list of libraries, but not those before it.
static void link_variants(description *made, uint32_t kinds, VkPipelineLibraryCreateInfoKHR *list,
                          VkPipeline handles[MOST_LIBRARIES]) {
  const VkPipelineLibraryCreateInfoKHR *given = libraries_of(&made->info);
  bool has_other_library = false;
  for (uint32_t i = 0; given && i < given->libraryCount && i < MOST_LIBRARIES; i++) {
    fg_vk_variant library =
        fg_vk_variant_of(find_pipeline(made->device, given->pLibraries[i]), kinds);
    if (library.problem) made->problem = library.problem;
    handles[i] = library.handle;
    made->changed |= library.changed;
    if (library.handle != given->pLibraries[i]) has_other_library = true;
  }
  if (!has_other_library) return;
  if (given->libraryCount > MOST_LIBRARIES || (made->info.pNext != given && made->parts))
    made->problem = "a pipeline has both libraries and state of its own";
  *list = *given;
  list->pLibraries = handles;
  made->info.pNext = list;
}

static fg_vk_variant make_variant(description made, VkPipeline original, uint32_t kinds) {
  const fg_vk_device *device = made.device;
  VkPipelineLibraryCreateInfoKHR libraries;
  VkPipeline library_handles[MOST_LIBRARIES];
  if (kinds & FG_EXPERIMENT_ONE_PIXEL) shrink_scissors(&made);
  if (kinds & FG_EXPERIMENT_NO_BLEND) stop_blending(&made);
  if (kinds & FG_EXPERIMENT_FLAT_SHADER) flatten_shader(&made);
  link_variants(&made, kinds, &libraries, library_handles);
  made.info.flags &= ~(VkFlags)(VK_PIPELINE_CREATE_DERIVATIVE_BIT |
                                VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT);
  fg_vk_variant variant = {kinds, made.changed, original, made.problem};
  if (made.changed && !made.problem &&
      device->next.vkCreateGraphicsPipelines(device->handles.device, VK_NULL_HANDLE, 1, &made.info,
                                             NULL, &variant.handle) != VK_SUCCESS)
    variant = (fg_vk_variant){kinds, 0, original, "the driver refused the altered pipeline"};
  device->next.vkDestroyShaderModule(device->handles.device, made.flat, NULL);
  return variant;
}

static fg_vk_scissor_state linked_scissor_state(const description *given) {
  if (given->parts & VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT)
    return scissor_state_of(&given->info);
  const VkPipelineLibraryCreateInfoKHR *libraries = libraries_of(&given->info);
  for (uint32_t i = 0; libraries && i < libraries->libraryCount; i++) {
    const fg_vk_object *library = find_pipeline(given->device, libraries->pLibraries[i]);
    if (library && library->variants && library->variants->scissors != FG_VK_STATIC_SCISSORS)
      return library->variants->scissors;
  }
  return FG_VK_STATIC_SCISSORS;
}

static const fg_vk_variant *find_variant(const fg_vk_variants *all, uint32_t kinds) {
  for (size_t i = 0; all && i < all->count; i++)
    if (all->items[i].kinds == kinds) return &all->items[i];
  return NULL;
}

void fg_vk_make_variants(const fg_vk_device *device, fg_vk_object *pipeline, VkPipeline handle,
                         const VkGraphicsPipelineCreateInfo *info,
                         VkGraphicsPipelineLibraryFlagsEXT parts) {
  const fg_experiments *experiments = fg_experiments_get();
  if (!experiments->kinds) return;
  fg_vk_variants *all = calloc(1, sizeof *all + (experiments->count + 1) * sizeof *all->items);
  if (!all) return;
  const description given = {.device = device, .info = *info, .parts = parts};
  all->original = handle;
  all->scissors = linked_scissor_state(&given);
  all->items[all->count++] = (fg_vk_variant){.handle = handle};
  for (size_t i = 0; i < experiments->count; i++) {
    uint32_t kinds = experiments->rules[i].kinds & PIPELINE_KINDS;
    if (!find_variant(all, kinds)) all->items[all->count++] = make_variant(given, handle, kinds);
  }
  pipeline->variants = all;
}

void fg_vk_destroy_variants(const fg_vk_device *device, VkPipeline handle) {
  const fg_vk_object *pipeline = fg_experiments_get()->kinds ? find_pipeline(device, handle) : NULL;
  const fg_vk_variants *all = pipeline ? pipeline->variants : NULL;
  for (size_t i = 0; all && i < all->count; i++)
    if (all->items[i].handle != handle)
      device->next.vkDestroyPipeline(device->handles.device, all->items[i].handle, NULL);
}

fg_vk_variant fg_vk_variant_of(const fg_vk_object *pipeline, uint32_t kinds) {
  const fg_vk_variant *found =
      pipeline ? find_variant(pipeline->variants, kinds & PIPELINE_KINDS) : NULL;
  return found ? *found : (fg_vk_variant){.problem = "the layer does not know a draw's pipeline"};
}
