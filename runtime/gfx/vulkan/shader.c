// Making a shader: its SPIR-V, its layout, and its description for gfx/.
#include "gfx/vulkan/shader.h"

#include <stdlib.h>
#include <string.h>

#include "base/clock.h"

static bool make_layout(fg_vulkan_device *device, fg_vulkan_program *program) {
  const fg_program *linked = &program->linked;
  VkDescriptorSetLayoutBinding bindings[FG_VULKAN_MOST_DESCRIPTORS];
  uint32_t count = 0;
  for (size_t i = 0; i < linked->resources.count; i++) {
    const fg_program_resource *resource = &linked->resources.items[i];
    if (resource->element == 0)
      bindings[count++] = (VkDescriptorSetLayoutBinding){
          .binding = resource->binding,
          .descriptorType = fg_vulkan_descriptor_types[resource->kind],
          .descriptorCount = resource->elements,
          .stageFlags = fg_vulkan_stages(resource->stages)};
  }
  const fg_program_block *loose = &linked->blocks[FG_VALUES_LOOSE];
  const fg_program_block *pushed = &linked->blocks[FG_VALUES_PUSHED];
  if (loose->size)
    bindings[count++] =
        (VkDescriptorSetLayoutBinding){.binding = loose->binding,
                                       .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC,
                                       .descriptorCount = 1,
                                       .stageFlags = fg_vulkan_stages(loose->stages)};
  VkDescriptorSetLayoutCreateInfo set = {.sType =
                                             VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                         .bindingCount = count,
                                         .pBindings = bindings};
  VkPushConstantRange constants = {fg_vulkan_stages(pushed->stages), 0, (uint32_t)pushed->size};
  VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .setLayoutCount = 1,
                                       .pSetLayouts = &program->set_layout,
                                       .pushConstantRangeCount = pushed->size ? 1 : 0,
                                       .pPushConstantRanges = &constants};
  return FG_VULKAN_TRY(device, vkCreateDescriptorSetLayout, &set, NULL, &program->set_layout) &&
         FG_VULKAN_TRY(device, vkCreatePipelineLayout, &layout, NULL, &program->layout);
}

static bool make_objects(fg_vulkan_device *device, fg_vulkan_program *program) {
  for (int stage = 0; stage < FG_STAGE_COUNT; stage++) {
    fg_spirv code = program->linked.stages[stage];
    VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = code.count * sizeof(uint32_t),
                                     .pCode = code.words};
    if (code.words &&
        !FG_VULKAN_TRY(device, vkCreateShaderModule, &info, NULL, &program->modules[stage]))
      return false;
  }
  return make_layout(device, program) &&
         (!program->modules[FG_STAGE_COMPUTE] || fg_vulkan_make_compute_pipeline(device, program));
}

static bool allocate_values(fg_vulkan_program *program) {
  for (int i = 0; i < FG_VALUE_BLOCK_COUNT; i++) {
    const fg_program_block *block = &program->linked.blocks[i];
    if (!block->size) continue;
    program->values[i] = malloc(block->size);
    if (!program->values[i]) return false;
    memcpy(program->values[i], block->initial, block->size);
  }
  program->bindings = calloc(program->linked.resources.count + 1, sizeof(fg_binding));
  return program->bindings != NULL;
}

bool fg_vulkan_compile_shader(fg_device *base, const fg_shader_desc *desc,
                              fg_reflection *reflection) {
  fg_vulkan_device *device = (fg_vulkan_device *)base;
  fg_error *error = reflection->error;
  fg_program linked;
  uint64_t began = fg_now();
  const fg_vulkan_features *has = &device->features;
  fg_link_target target = {.draw_parameters = has->v11.shaderDrawParameters,
                           .late_point_size = has->v10.shaderTessellationAndGeometryPointSize,
                           .unformatted_writes = has->v10.shaderStorageImageWriteWithoutFormat};
  if (!fg_program_link(&target, desc->glsl, desc->spirv, &linked, error)) return false;
  base->meter->counters[FG_COUNTER_SHADER_API] += fg_now() - began;
  fg_vulkan_program *program = calloc(1, sizeof *program);
  if (!program) {
    fg_program_free(&linked);
    return fg_fail_memory(error);
  }
  program->linked = linked;
  for (size_t i = 0; i < linked.resources.count; i++)
    program->writes |= linked.resources.items[i].writes;
  fg_vulkan_object_of(&reflection->shader->base)->program = program;
  if (!fg_reflect_program(reflection, &linked) || !fg_vulkan_check_program(device, &linked, error))
    return false;
  if (!allocate_values(program)) return fg_fail_memory(error);
  return make_objects(device, program) || fg_device_check(base, error);
}

void fg_vulkan_program_discard(fg_vulkan_device *device, fg_vulkan_program *program) {
  if (!program) return;
  for (size_t i = 0; i < program->pipelines.count; i++)
    fg_vulkan_discard(device, (fg_vulkan_garbage){.pipeline = program->pipelines.items[i].handle});
  fg_vulkan_discard(device, (fg_vulkan_garbage){.pipeline = program->compute,
                                                .layout = program->layout,
                                                .set_layout = program->set_layout});
  for (int stage = 0; stage < FG_STAGE_COUNT; stage++)
    device->vk.vkDestroyShaderModule(device->handles.device, program->modules[stage], NULL);
  for (int i = 0; i < FG_VALUE_BLOCK_COUNT; i++)
    free(program->values[i]);
  fg_program_free(&program->linked);
  free(program->vertex_layouts.items);
  free(program->pipelines.items);
  free(program->bindings);
  free(program);
}
