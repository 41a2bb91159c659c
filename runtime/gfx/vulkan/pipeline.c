#include "gfx/vulkan/pipeline.h"

#include <string.h>

#include "gfx/vulkan/formats.h"
#include "gfx/vulkan/shader.h"

static bool describe_input(fg_vulkan_device *device, const fg_input *input,
                           const fg_attribute_desc *desc, fg_vulkan_vertex_layout *layout,
                           int index) {
  int rows = desc->components == 16 ? 4 : desc->components;
  size_t scalar_size = fg_scalars[desc->type].bytes;
  layout->inputs[index].format = fg_vulkan_vertex_format(device, desc, rows, input->type->scalar);
  layout->inputs[index].stride = (uint32_t)desc->stride;
  layout->inputs[index].column_size = (uint32_t)((size_t)rows * scalar_size);
  layout->inputs[index].rate =
      desc->per_instance ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX;
  if (desc->offset % scalar_size || desc->stride % scalar_size)
    return FG_VULKAN_REFUSE(
        device, FG_INVALID,
        "on Vulkan, the offset and the stride of attribute \"%s\" must be multiples of %zu",
        input->name, scalar_size);
  return layout->inputs[index].format ||
         FG_VULKAN_REFUSE(device, FG_UNAVAILABLE,
                          "on Vulkan, this device cannot read attribute \"%s\" of %d x %s as %s; "
                          "give the attribute the type that the shader reads",
                          input->name, desc->components, fg_scalar_names[desc->type],
                          input->type->name);
}

// Meshes that are laid out alike get one number, and so share pipelines.
static bool number_layout(fg_vulkan_device *device, const fg_draw_command *draw,
                          fg_layout *of_mesh) {
  const fg_shader *shader = draw->shader;
  fg_vulkan_program *program = fg_vulkan_program_of(shader);
  fg_vulkan_vertex_layout layout = {0};
  for (int i = 0; i < shader->input_count; i++)
    if (!describe_input(device, &shader->inputs[i],
                        &draw->mesh->attributes[of_mesh->attribute_of_input[i]].desc, &layout, i))
      return false;
  size_t at = 0;
  while (at < program->vertex_layouts.count &&
         memcmp(&program->vertex_layouts.items[at], &layout, sizeof layout) != 0)
    at++;
  if (at == program->vertex_layouts.count && !FG_PUSH(program->vertex_layouts, layout))
    return fg_vulkan_note_no_memory(device);
  of_mesh->backend_object = at + 1;
  return true;
}

bool fg_vulkan_pipeline_key_of(fg_vulkan_device *device, const fg_draw_command *draw,
                               const fg_vulkan_target_key *target, fg_vulkan_pipeline_key *key) {
  *key = (fg_vulkan_pipeline_key){.target = *target,
                                  .primitive = (uint8_t)draw->primitive,
                                  .patch_size = (uint8_t)draw->patch_size,
                                  .blend = (uint8_t)draw->state.blend,
                                  .masked_channels = draw->state.masked_channels};
  if (!draw->shader->input_count) return true;
  fg_layout *layout = &draw->mesh->layouts.items[draw->layout];
  if (!layout->backend_object && !number_layout(device, draw, layout)) return false;
  memcpy(key->vertex_layout, &(uint32_t){(uint32_t)layout->backend_object}, sizeof(uint32_t));
  return true;
}

typedef struct vertex_input {
  VkVertexInputBindingDescription bindings[FG_MAX_ATTRIBUTES];
  VkVertexInputAttributeDescription attributes[4 * FG_MAX_ATTRIBUTES];
  VkPipelineVertexInputStateCreateInfo info;
} vertex_input;

static void describe_vertices(const fg_shader *shader, const fg_vulkan_pipeline_key *key,
                              vertex_input *to) {
  uint32_t number, count = 0;
  memcpy(&number, key->vertex_layout, sizeof number);
  for (uint32_t i = 0; i < (uint32_t)shader->input_count; i++) {
    const fg_vulkan_vertex_layout *layout =
        &fg_vulkan_program_of(shader)->vertex_layouts.items[number - 1];
    const fg_input *input = &shader->inputs[i];
    to->bindings[i] =
        (VkVertexInputBindingDescription){i, layout->inputs[i].stride, layout->inputs[i].rate};
    for (uint32_t column = 0; column < (input->type->components == 16 ? 4U : 1U); column++)
      to->attributes[count++] = (VkVertexInputAttributeDescription){
          (uint32_t)input->location + column, i, layout->inputs[i].format,
          column * layout->inputs[i].column_size};
  }
  to->info = (VkPipelineVertexInputStateCreateInfo){
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = (uint32_t)shader->input_count,
      .pVertexBindingDescriptions = to->bindings,
      .vertexAttributeDescriptionCount = count,
      .pVertexAttributeDescriptions = to->attributes};
}

static bool has_output(const fg_program *program, uint32_t location) {
  for (size_t i = 0; i < program->outputs.count; i++) {
    const fg_program_variable *output = &program->outputs.items[i];
    if (location >= output->location && location - output->location < output->elements) return true;
  }
  return false;
}

static bool describe_blend(fg_vulkan_device *device, const fg_program *program,
                           const fg_vulkan_pipeline_key *key, uint32_t index,
                           VkPipelineColorBlendAttachmentState *state) {
  const VkBlendFactor one = VK_BLEND_FACTOR_ONE, zero = VK_BLEND_FACTOR_ZERO;
  const VkBlendFactor rest = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA;
  const struct {
    VkBlendFactor color, alpha, destination;
    VkBlendOp operation;
  } blends[] = {
      [FG_BLEND_ALPHA] = {VK_BLEND_FACTOR_SRC_ALPHA, one, rest, VK_BLEND_OP_ADD},
      [FG_BLEND_PREMULTIPLIED] = {one, one, rest, VK_BLEND_OP_ADD},
      [FG_BLEND_ADD] = {one, one, one, VK_BLEND_OP_ADD},
      [FG_BLEND_MULTIPLY] = {VK_BLEND_FACTOR_DST_COLOR, VK_BLEND_FACTOR_DST_ALPHA, zero,
                             VK_BLEND_OP_ADD},
      [FG_BLEND_MIN] = {one, one, one, VK_BLEND_OP_MIN},
      [FG_BLEND_MAX] = {one, one, one, VK_BLEND_OP_MAX},
  };
  fg_format format = key->target.formats[index];
  *state = (VkPipelineColorBlendAttachmentState){
      .blendEnable = key->blend && fg_formats[format].sampled == FG_F32, // as on OpenGL
      .srcColorBlendFactor = blends[key->blend].color,
      .dstColorBlendFactor = blends[key->blend].destination,
      .colorBlendOp = blends[key->blend].operation,
      .srcAlphaBlendFactor = blends[key->blend].alpha,
      .dstAlphaBlendFactor = blends[key->blend].destination,
      .alphaBlendOp = blends[key->blend].operation,
      .colorWriteMask = has_output(program, index) ? FG_ALL_CHANNELS & ~key->masked_channels : 0};
  return !state->blendEnable ||
         (device->format_features[format] & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT) ||
         FG_VULKAN_REFUSE(device, FG_UNAVAILABLE, "this device cannot blend into %s on Vulkan",
                          fg_format_names[format]);
}

typedef struct rasterizer {
  VkPipelineRasterizationProvokingVertexStateCreateInfoEXT provoking;
  VkPipelineRasterizationLineStateCreateInfoEXT lines;
  VkPipelineRasterizationStateCreateInfo info;
} rasterizer;

// By OpenGL's rules. With rows from the bottom, its counter-clockwise is Vulkan's clockwise.
static void describe_rasterizer(const fg_vulkan_device *device, const fg_vulkan_pipeline_key *key,
                                rasterizer *to) {
  *to = (rasterizer){
      .provoking =
          {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT,
           .provokingVertexMode = VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT},
      .lines = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT,
                .lineRasterizationMode = VK_LINE_RASTERIZATION_MODE_BRESENHAM_EXT},
      .info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
               .pNext = &to->provoking,
               .frontFace = VK_FRONT_FACE_CLOCKWISE,
               .lineWidth = 1}};
  if (device->features.bresenham_lines && key->target.samples == 1)
    to->provoking.pNext = &to->lines;
}

static uint32_t describe_stages(const fg_vulkan_program *program,
                                VkPipelineShaderStageCreateInfo stages[FG_STAGE_COUNT]) {
  uint32_t count = 0;
  for (unsigned stage = 0; stage < FG_STAGE_COUNT; stage++)
    if (program->modules[stage])
      stages[count++] = (VkPipelineShaderStageCreateInfo){
          .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = (VkShaderStageFlagBits)fg_vulkan_stages(1U << stage),
          .module = program->modules[stage],
          .pName = "main"};
  return count;
}

static VkPipelineRenderingCreateInfo describe_target(const fg_vulkan_device *device,
                                                     const fg_vulkan_target_key *target,
                                                     VkFormat colors[FG_MAX_COLOR_ATTACHMENTS]) {
  VkPipelineRenderingCreateInfo info = {.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                        .colorAttachmentCount = target->color_count,
                                        .pColorAttachmentFormats = colors};
  for (int i = 0; i < target->attachment_count; i++) {
    fg_format format = target->formats[i];
    if (i < target->color_count) colors[i] = device->formats[format];
    if (fg_formats[format].depth) info.depthAttachmentFormat = device->formats[format];
    if (fg_formats[format].stencil) info.stencilAttachmentFormat = device->formats[format];
  }
  return info;
}

// draw.c sets these.
static const VkDynamicState DYNAMIC_STATES[] = {
    VK_DYNAMIC_STATE_VIEWPORT,
    VK_DYNAMIC_STATE_SCISSOR,
    VK_DYNAMIC_STATE_CULL_MODE,
    VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE,
    VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE,
    VK_DYNAMIC_STATE_DEPTH_COMPARE_OP,
    VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE,
    VK_DYNAMIC_STATE_STENCIL_OP,
    VK_DYNAMIC_STATE_STENCIL_REFERENCE,
    VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK,
    VK_DYNAMIC_STATE_STENCIL_WRITE_MASK,
};

static bool make_pipeline(fg_vulkan_device *device, const fg_shader *shader,
                          const fg_vulkan_pipeline_key *key, VkPipeline *pipeline) {
  const fg_vulkan_program *program = fg_vulkan_program_of(shader);
  VkPipelineColorBlendAttachmentState blends[FG_MAX_COLOR_ATTACHMENTS];
  for (uint32_t i = 0; i < key->target.color_count; i++)
    if (!describe_blend(device, &program->linked, key, i, &blends[i])) return false;
  VkFormat colors[FG_MAX_COLOR_ATTACHMENTS];
  VkPipelineRenderingCreateInfo target = describe_target(device, &key->target, colors);
  VkPipelineShaderStageCreateInfo stages[FG_STAGE_COUNT];
  vertex_input vertices;
  describe_vertices(shader, key, &vertices);
  rasterizer raster;
  describe_rasterizer(device, key, &raster);
  VkPipelineInputAssemblyStateCreateInfo assembly = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = fg_vulkan_topologies[key->primitive]};
  // With OpenGL's origin, `cw` and `ccw` mean what they do there.
  VkPipelineTessellationDomainOriginStateCreateInfo origin = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_DOMAIN_ORIGIN_STATE_CREATE_INFO,
      .domainOrigin = VK_TESSELLATION_DOMAIN_ORIGIN_LOWER_LEFT};
  VkPipelineTessellationStateCreateInfo patches = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
      .pNext = &origin,
      .patchControlPoints = key->patch_size};
  VkPipelineViewportDepthClipControlCreateInfoEXT depth_range = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT,
      .negativeOneToOne = VK_TRUE};
  VkPipelineViewportStateCreateInfo viewport = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .pNext = &depth_range,
      .viewportCount = 1,
      .scissorCount = 1};
  VkPipelineMultisampleStateCreateInfo samples = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = key->target.samples};
  VkPipelineDepthStencilStateCreateInfo depth = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO};
  VkPipelineColorBlendStateCreateInfo blend = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
      .attachmentCount = key->target.color_count,
      .pAttachments = blends};
  VkPipelineDynamicStateCreateInfo dynamic = {
      .sType = VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO,
      .dynamicStateCount = FG_COUNT(DYNAMIC_STATES),
      .pDynamicStates = DYNAMIC_STATES};
  VkGraphicsPipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                       .pNext = &target,
                                       .stageCount = describe_stages(program, stages),
                                       .pStages = stages,
                                       .pVertexInputState = &vertices.info,
                                       .pInputAssemblyState = &assembly,
                                       .pTessellationState = key->patch_size ? &patches : NULL,
                                       .pViewportState = &viewport,
                                       .pRasterizationState = &raster.info,
                                       .pMultisampleState = &samples,
                                       .pDepthStencilState = &depth,
                                       .pColorBlendState = &blend,
                                       .pDynamicState = &dynamic,
                                       .layout = program->layout};
  return FG_VULKAN_TRY(device, vkCreateGraphicsPipelines, VK_NULL_HANDLE, 1, &info, NULL, pipeline);
}

VkPipeline fg_vulkan_pipeline(fg_vulkan_device *device, const fg_shader *shader,
                              const fg_vulkan_pipeline_key *key) {
  fg_vulkan_program *program = fg_vulkan_program_of(shader);
  for (size_t i = 0; i < program->pipelines.count; i++)
    if (memcmp(&program->pipelines.items[i].key, key, sizeof *key) == 0)
      return program->pipelines.items[i].handle;
  fg_vulkan_keyed_pipeline made = {.key = *key};
  bool has_room = FG_RESERVE(program->pipelines, program->pipelines.count + 1) ||
                  fg_vulkan_note_no_memory(device);
  if (!has_room || !make_pipeline(device, shader, key, &made.handle)) return VK_NULL_HANDLE;
  program->pipelines.items[program->pipelines.count++] = made;
  device->base.meter->counters[FG_COUNTER_SHADER_COMPILES]++;
  return made.handle;
}

bool fg_vulkan_make_compute_pipeline(fg_vulkan_device *device, fg_vulkan_program *program) {
  VkPipelineShaderStageCreateInfo stages[FG_STAGE_COUNT];
  describe_stages(program, stages);
  VkComputePipelineCreateInfo info = {.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                      .stage = stages[0],
                                      .layout = program->layout};
  return FG_VULKAN_TRY(device, vkCreateComputePipelines, VK_NULL_HANDLE, 1, &info, NULL,
                       &program->compute);
}
