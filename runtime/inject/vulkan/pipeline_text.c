#include "inject/vulkan/pipeline_text.h"

#include <stdlib.h>
#include <string.h>

#include "base/hex.h"
#include "inject/settings.h"

typedef struct writer {
  FILE *out;
  char *text;
  size_t size;
} writer;

static bool begin(writer *self) {
  *self = (writer){0};
  if (fg_settings_get()->lists_pipelines) self->out = open_memstream(&self->text, &self->size);
  return self->out != NULL;
}

static const fg_vk_bytes *finish(writer *self) {
  bool is_whole = !ferror(self->out);
  const fg_vk_bytes *kept =
      fclose(self->out) == 0 && is_whole ? fg_vk_keep_bytes(self->text, self->size) : NULL;
  free(self->text);
  return kept;
}

static void copy(FILE *out, const fg_vk_bytes *text, const char *what) {
  if (text)
    fwrite(text->words, 1, text->size, out);
  else
    fprintf(out, "problem its %s is not known\n", what);
}

static void copy_object(FILE *out, const fg_vk_device *device, VkObjectType type, uint64_t handle,
                        const char *what) {
  const fg_vk_object *object = fg_vk_find_object(device, type, handle);
  copy(out, object ? object->text : NULL, what);
}

const char *fg_vk_device_text(const VkDeviceCreateInfo *info) {
  // They take the place of a bound pipeline, through a call that this layer does not see.
  for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
    if (strcmp(info->ppEnabledExtensionNames[i], "VK_EXT_shader_object") == 0)
      return "problem the program enables VK_EXT_shader_object\n";
  const VkPhysicalDeviceRobustness2FeaturesEXT *second =
      fg_vk_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT);
  const VkPhysicalDeviceFeatures2 *chained =
      fg_vk_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2);
  const VkPhysicalDeviceFeatures *features = chained ? &chained->features : info->pEnabledFeatures;
  if (second && second->robustBufferAccess2) return "robust 2\n";
  return features && features->robustBufferAccess ? "robust 1\n" : "";
}

static void keep_object(fg_vk_device *device, VkObjectType type, uint64_t handle, writer *lines) {
  const fg_vk_bytes *text = finish(lines);
  fg_vk_object *added = fg_vk_add_object(device, type, handle);
  if (added) added->text = text;
}

void fg_vk_add_set_layout(fg_vk_device *device, VkDescriptorSetLayout layout,
                          const VkDescriptorSetLayoutCreateInfo *info) {
  writer lines;
  if (!begin(&lines)) return;
  const VkDescriptorSetLayoutBindingFlagsCreateInfo *flags = fg_vk_find_in_chain(
      info->pNext, VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO);
  fprintf(lines.out, "set %u\n", info->flags);
  for (uint32_t i = 0; i < info->bindingCount; i++) {
    const VkDescriptorSetLayoutBinding *binding = &info->pBindings[i];
    bool samples = binding->descriptorType == VK_DESCRIPTOR_TYPE_SAMPLER ||
                   binding->descriptorType == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    fprintf(lines.out, "binding %u %u %u %u %u %d\n", binding->binding, binding->descriptorType,
            binding->descriptorCount, binding->stageFlags,
            flags && i < flags->bindingCount ? flags->pBindingFlags[i] : 0,
            samples && binding->pImmutableSamplers);
  }
  keep_object(device, VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT, (uint64_t)layout, &lines);
}

void fg_vk_add_pipeline_layout(fg_vk_device *device, VkPipelineLayout layout,
                               const VkPipelineLayoutCreateInfo *info) {
  writer lines;
  if (!begin(&lines)) return;
  fputs("layout\n", lines.out);
  for (uint32_t i = 0; i < info->setLayoutCount; i++)
    if (info->pSetLayouts[i])
      copy_object(lines.out, device, VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT,
                  (uint64_t)info->pSetLayouts[i], "descriptor set layout");
    else
      fputs("set 0\n", lines.out);
  for (uint32_t i = 0; i < info->pushConstantRangeCount; i++) {
    const VkPushConstantRange *range = &info->pPushConstantRanges[i];
    fprintf(lines.out, "push %u %u %u\n", range->stageFlags, range->offset, range->size);
  }
  keep_object(device, VK_OBJECT_TYPE_PIPELINE_LAYOUT, (uint64_t)layout, &lines);
}

static void write_depth(FILE *out, VkFormat format) {
  fprintf(out, "depth %u %u\n", format == VK_FORMAT_S8_UINT ? 0 : format,
          format >= VK_FORMAT_S8_UINT ? format : 0);
}

// The two versions of a render pass have the same members.
#define WRITE_SUBPASS(out, info, pass)                                         \
  for (uint32_t i = 0; i < (pass)->colorAttachmentCount; i++) {                \
    uint32_t at = (pass)->pColorAttachments[i].attachment;                     \
    fprintf(out, "color %u %u\n", i,                                           \
            at == VK_ATTACHMENT_UNUSED ? 0 : (info)->pAttachments[at].format); \
  }                                                                            \
  if ((pass)->pDepthStencilAttachment &&                                       \
      (pass)->pDepthStencilAttachment->attachment != VK_ATTACHMENT_UNUSED)     \
  write_depth(out, (info)->pAttachments[(pass)->pDepthStencilAttachment->attachment].format)

const fg_vk_bytes *fg_vk_subpass_text(const VkRenderPassCreateInfo *info, uint32_t subpass) {
  writer lines;
  if (!begin(&lines)) return NULL;
  WRITE_SUBPASS(lines.out, info, &info->pSubpasses[subpass]);
  return finish(&lines);
}

const fg_vk_bytes *fg_vk_subpass_text2(const VkRenderPassCreateInfo2 *info, uint32_t subpass) {
  writer lines;
  if (!begin(&lines)) return NULL;
  WRITE_SUBPASS(lines.out, info, &info->pSubpasses[subpass]);
  return finish(&lines);
}

static void write_stage(FILE *out, const VkPipelineShaderStageCreateInfo *stage) {
  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo *subgroup = fg_vk_find_in_chain(
      stage->pNext, VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO);
  uint32_t size = subgroup ? subgroup->requiredSubgroupSize : 0;
  // Any other size was chosen for the device that the program runs on.
  fprintf(out, "stage %u %u %u =", stage->stage, stage->flags, size == 32 || size == 64 ? size : 0);
  fg_write_hex(out, stage->pName, strlen(stage->pName));
  const VkSpecializationInfo *constants = stage->pSpecializationInfo;
  for (uint32_t i = 0; constants && i < constants->mapEntryCount; i++) {
    const VkSpecializationMapEntry *entry = &constants->pMapEntries[i];
    fprintf(out, "\nconstant %u =", entry->constantID);
    fg_write_hex(out, (const char *)constants->pData + entry->offset, entry->size);
  }
  fputc('\n', out);
}

static void write_layout(FILE *out, const fg_vk_device *device, VkPipelineLayout layout) {
  if (layout) copy_object(out, device, VK_OBJECT_TYPE_PIPELINE_LAYOUT, (uint64_t)layout, "layout");
  fputs(device->pipeline_text, out);
}

const fg_vk_bytes *fg_vk_compute_text(const fg_vk_device *device,
                                      const VkComputePipelineCreateInfo *info) {
  writer lines;
  if (!begin(&lines)) return NULL;
  write_stage(lines.out, &info->stage);
  write_layout(lines.out, device, info->layout);
  return finish(&lines);
}

static bool has_stage(const VkGraphicsPipelineCreateInfo *info, VkShaderStageFlagBits stage) {
  for (uint32_t i = 0; i < info->stageCount; i++)
    if (info->pStages[i].stage == stage) return true;
  return false;
}

// Says so, for a state that RADV has long let be dynamic, and that bears on the code.
static bool write_dynamic(FILE *out, const VkGraphicsPipelineCreateInfo *info,
                          VkDynamicState state) {
  if (fg_vk_is_dynamic(info, state)) fprintf(out, "dynamic %u\n", state);
  return fg_vk_is_dynamic(info, state);
}

static void write_input(FILE *out, const VkGraphicsPipelineCreateInfo *info) {
  write_dynamic(out, info, VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY);
  if (info->pInputAssemblyState) fprintf(out, "topology %u\n", info->pInputAssemblyState->topology);
  const VkPipelineVertexInputStateCreateInfo *input = info->pVertexInputState;
  if (write_dynamic(out, info, VK_DYNAMIC_STATE_VERTEX_INPUT_EXT) || !input) return;
  write_dynamic(out, info, VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE);
  for (uint32_t i = 0; i < input->vertexBindingDescriptionCount; i++) {
    const VkVertexInputBindingDescription *each = &input->pVertexBindingDescriptions[i];
    fprintf(out, "vertices %u %u %u\n", each->binding, each->stride, each->inputRate);
  }
  for (uint32_t i = 0; i < input->vertexAttributeDescriptionCount; i++) {
    const VkVertexInputAttributeDescription *each = &input->pVertexAttributeDescriptions[i];
    fprintf(out, "attribute %u %u %u %u\n", each->location, each->binding, each->format,
            each->offset);
  }
  const VkPipelineVertexInputDivisorStateCreateInfoEXT *divisors = fg_vk_find_in_chain(
      input->pNext, VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT);
  for (uint32_t i = 0; divisors && i < divisors->vertexBindingDivisorCount; i++)
    fprintf(out, "divisor %u %u\n", divisors->pVertexBindingDivisors[i].binding,
            divisors->pVertexBindingDivisors[i].divisor);
}

// Returns whether it makes no fragments.
static bool write_raster(FILE *out, const VkGraphicsPipelineCreateInfo *info) {
  if (has_stage(info, VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT) &&
      !write_dynamic(out, info, VK_DYNAMIC_STATE_PATCH_CONTROL_POINTS_EXT))
    fprintf(out, "patch %u\n", info->pTessellationState->patchControlPoints);
  const VkPipelineRasterizationStateCreateInfo *raster = info->pRasterizationState;
  if (!raster) return false;
  bool discards = raster->rasterizerDiscardEnable &&
                  !fg_vk_is_dynamic(info, VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE);
  bool has_mode = !fg_vk_is_dynamic(info, VK_DYNAMIC_STATE_POLYGON_MODE_EXT);
  fprintf(out, "raster %d %u\n", discards, has_mode ? raster->polygonMode : VK_POLYGON_MODE_FILL);
  return discards;
}

// Where they are dynamic, every channel is written, so that no code is dropped.
static void write_blends(FILE *out, const VkGraphicsPipelineCreateInfo *info) {
  const VkPipelineColorBlendStateCreateInfo *blend = info->pColorBlendState;
  bool has_mask = !fg_vk_is_dynamic(info, VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT);
  bool has_equation = !fg_vk_is_dynamic(info, VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT) &&
                      !fg_vk_is_dynamic(info, VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT);
  if (!has_mask && !has_equation) return;
  for (uint32_t i = 0; blend && i < blend->attachmentCount; i++) {
    VkPipelineColorBlendAttachmentState each = {0};
    if (has_equation && blend->pAttachments[i].blendEnable) each = blend->pAttachments[i];
    fprintf(out, "blend %u %u %u %u %u %u %u %u %u\n", i, each.blendEnable,
            each.srcColorBlendFactor, each.dstColorBlendFactor, each.colorBlendOp,
            each.srcAlphaBlendFactor, each.dstAlphaBlendFactor, each.alphaBlendOp,
            has_mask ? blend->pAttachments[i].colorWriteMask : 0xF);
  }
}

static void write_samples(FILE *out, const VkGraphicsPipelineCreateInfo *info) {
  const VkPipelineMultisampleStateCreateInfo *state = info->pMultisampleState;
  if (!state) return;
  bool has_count = !fg_vk_is_dynamic(info, VK_DYNAMIC_STATE_RASTERIZATION_SAMPLES_EXT);
  uint32_t count = has_count ? state->rasterizationSamples : VK_SAMPLE_COUNT_1_BIT;
  fprintf(out, "samples %u %u %u %u\n", count > 8 ? 8 : count, state->sampleShadingEnable,
          state->sampleShadingEnable ? (unsigned)(100 * state->minSampleShading) : 0,
          state->alphaToCoverageEnable);
}

static void write_target(FILE *out, const fg_vk_device *device,
                         const VkGraphicsPipelineCreateInfo *info, bool with_attachments) {
  const VkPipelineRenderingCreateInfo *rendering =
      fg_vk_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
  const fg_vk_object *pass =
      fg_vk_find_object(device, VK_OBJECT_TYPE_RENDER_PASS, (uint64_t)info->renderPass);
  fg_vk_subpass subpass = {0};
  if (pass && info->subpass < pass->subpasses.count)
    subpass = pass->subpasses.items[info->subpass];
  else if (rendering && !info->renderPass)
    subpass = (fg_vk_subpass){rendering->viewMask, rendering->colorAttachmentCount, NULL};
  if (subpass.view_mask) fprintf(out, "views %u\n", subpass.view_mask);
  if (!with_attachments) return;
  if (info->renderPass) {
    copy(out, subpass.text, "render pass");
  } else if (rendering) {
    for (uint32_t i = 0; i < rendering->colorAttachmentCount; i++)
      fprintf(out, "color %u %u\n", i, rendering->pColorAttachmentFormats[i]);
    fprintf(out, "depth %u %u\n", rendering->depthAttachmentFormat,
            rendering->stencilAttachmentFormat);
  }
  write_samples(out, info);
  if (subpass.color_count > 0) write_blends(out, info);
}

// Pointers to state that a pipeline does not have may hold anything.
const fg_vk_bytes *fg_vk_graphics_text(const fg_vk_device *device,
                                       const VkGraphicsPipelineCreateInfo *info, VkFlags parts) {
  writer lines;
  if (!begin(&lines)) return NULL;
  FILE *out = lines.out;
  const VkPipelineLibraryCreateInfoKHR *libraries =
      fg_vk_find_in_chain(info->pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
  for (uint32_t i = 0; libraries && i < libraries->libraryCount; i++)
    copy_object(out, device, VK_OBJECT_TYPE_PIPELINE, (uint64_t)libraries->pLibraries[i],
                "library");
  bool has_geometry = parts & VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT;
  bool has_stages = has_geometry || parts & VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT;
  for (uint32_t i = 0; has_stages && i < info->stageCount; i++)
    write_stage(out, &info->pStages[i]);
  if (has_stages || libraries) write_layout(out, device, info->layout);
  if (parts & VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT &&
      (!has_geometry || has_stage(info, VK_SHADER_STAGE_VERTEX_BIT)))
    write_input(out, info);
  bool discards = has_geometry && write_raster(out, info);
  bool has_output = parts & VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT;
  if (has_stages || has_output) write_target(out, device, info, has_output && !discards);
  return finish(&lines);
}
