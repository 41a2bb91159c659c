// A shader's inputs on their way to the GPU. Loose uniforms go into scratch memory, and one dynamic
// offset finds them, so a new value needs no new descriptor set.
#include <string.h>

#include "gfx/vulkan/images.h"
#include "gfx/vulkan/shader.h"
#include "gfx/vulkan/transfer.h"

typedef union descriptor {
  VkDescriptorImageInfo image;
  VkDescriptorBufferInfo buffer;
} descriptor;

// GLSL's name for a format is the scripts' name, but for two.
static bool is_named(fg_format format, const char *in_glsl) {
  if (format == FG_RGB10A2) return strcmp(in_glsl, "rgb10_a2") == 0;
  if (format == FG_R11G11B10F) return strcmp(in_glsl, "r11f_g11f_b10f") == 0;
  return strcmp(in_glsl, fg_format_names[format]) == 0;
}

static bool check_storable(fg_vulkan_device *device, const fg_program_resource *resource,
                           const fg_texture_desc *desc) {
  const char *format = fg_format_names[desc->format];
  if (!(device->format_features[desc->format] & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT))
    return FG_VULKAN_REFUSE(device, FG_UNAVAILABLE,
                            "on this device, image \"%s\" cannot take a texture of %s",
                            resource->name, format);
  return !resource->format || is_named(desc->format, resource->format) ||
         FG_VULKAN_REFUSE(device, FG_INVALID,
                          "image \"%s\" is declared as %s, but the texture (%s) is %s; on Vulkan "
                          "they must agree",
                          resource->name, resource->format, desc->label, format);
}

static bool describe_texture(fg_vulkan_device *device, const fg_program_resource *resource,
                             const fg_uniform *uniform, fg_binding binding,
                             VkDescriptorImageInfo *info) {
  const fg_texture_desc *desc = &((const fg_texture *)binding.resource)->desc;
  *info = (VkDescriptorImageInfo){.imageLayout = VK_IMAGE_LAYOUT_GENERAL};
  if (resource->kind == FG_DESCRIPTOR_IMAGE) {
    if (!check_storable(device, resource, desc)) return false;
    if (binding.level == FG_ALL_LEVELS) binding.level = 0;
  } else {
    info->sampler = fg_vulkan_sampler(device, desc, uniform->type->shadow);
    if (!info->sampler) return false;
  }
  info->imageView = fg_vulkan_image_view(device, &fg_vulkan_object_of(binding.resource)->image,
                                         desc, binding.level, FG_ALL_LAYERS);
  return info->imageView != VK_NULL_HANDLE;
}

static VkDescriptorBufferInfo describe_buffer(const fg_vulkan_device *device,
                                              fg_descriptor_kind kind, const fg_resource *buffer) {
  VkDeviceSize size = buffer->bytes; // from which a storage block's array has its length
  if (kind == FG_DESCRIPTOR_BLOCK) size = fg_vulkan_padded_size(buffer);
  if (kind == FG_DESCRIPTOR_BLOCK && size > device->limits.maxUniformBufferRange)
    size = device->limits.maxUniformBufferRange;
  return (VkDescriptorBufferInfo){fg_vulkan_object_of(buffer)->buffer.handle, 0, size};
}

static VkWriteDescriptorSet write_of(VkDescriptorSet set, uint32_t binding, uint32_t element,
                                     VkDescriptorType type, const descriptor *written) {
  return (VkWriteDescriptorSet){.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                .dstSet = set,
                                .dstBinding = binding,
                                .dstArrayElement = element,
                                .descriptorCount = 1,
                                .descriptorType = type,
                                .pImageInfo = &written->image,
                                .pBufferInfo = &written->buffer};
}

// With the program's `bindings`. Null on failure.
__attribute__((noinline)) static VkDescriptorSet make_set(fg_vulkan_device *device,
                                                          const fg_shader *shader) {
  const fg_vulkan_program *program = fg_vulkan_program_of(shader);
  VkDescriptorSet set = fg_vulkan_take_set(device, program->set_layout);
  if (!set) return VK_NULL_HANDLE;
  descriptor descriptors[FG_VULKAN_MOST_DESCRIPTORS];
  VkWriteDescriptorSet writes[FG_VULKAN_MOST_DESCRIPTORS];
  uint32_t count = 0;
  for (; count < shader->binding_count; count++) {
    const fg_program_resource *resource = &program->linked.resources.items[count];
    fg_binding binding = program->bindings[count];
    if (!fg_vulkan_object_of(binding.resource)->is_made) return VK_NULL_HANDLE;
    if (binding.resource->kind == FG_BUFFER)
      descriptors[count].buffer = describe_buffer(device, resource->kind, binding.resource);
    else if (!describe_texture(device, resource, &shader->uniforms.items[count], binding,
                               &descriptors[count].image))
      return VK_NULL_HANDLE;
    writes[count] = write_of(set, resource->binding, resource->element,
                             fg_vulkan_descriptor_types[resource->kind], &descriptors[count]);
  }
  const fg_program_block *loose = &program->linked.blocks[FG_VALUES_LOOSE];
  if (loose->size) {
    descriptors[count].buffer = (VkDescriptorBufferInfo){program->loose.buffer, 0, loose->size};
    writes[count] = write_of(set, loose->binding, 0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC,
                             &descriptors[count]);
    count++;
  }
  device->vk.vkUpdateDescriptorSets(device->handles.device, count, writes, 0, NULL);
  return set;
}

static inline bool copy_loose_values(fg_vulkan_device *device, fg_vulkan_program *program) {
  size_t size = program->linked.blocks[FG_VALUES_LOOSE].size;
  VkBuffer before = program->loose.buffer;
  if (!fg_vulkan_scratch_take(device, FG_SCRATCH_UNIFORMS, size, &program->loose)) return false;
  memcpy(program->loose.bytes, program->values[FG_VALUES_LOOSE], size);
  program->has_changed[FG_VALUES_LOOSE] = false;
  if (program->loose.buffer != before) program->set = VK_NULL_HANDLE;
  return true;
}

static inline bool bind_set(fg_vulkan_device *device, const fg_shader *shader,
                            fg_vulkan_program *program) {
  if (program->has_changed[FG_VALUES_LOOSE] && !copy_loose_values(device, program)) return false;
  if (!program->set) program->set = make_set(device, shader);
  if (!program->set) return false;
  uint32_t offset = (uint32_t)program->loose.offset;
  device->vk.vkCmdBindDescriptorSets(
      device->recording.commands,
      shader->compute ? VK_PIPELINE_BIND_POINT_COMPUTE : VK_PIPELINE_BIND_POINT_GRAPHICS,
      program->layout, 0, 1, &program->set, program->values[FG_VALUES_LOOSE] ? 1 : 0, &offset);
  return true;
}

static void push_constants(fg_vulkan_device *device, fg_vulkan_program *program) {
  const fg_program_block *pushed = &program->linked.blocks[FG_VALUES_PUSHED];
  device->vk.vkCmdPushConstants(device->recording.commands, program->layout,
                                fg_vulkan_stages(pushed->stages), 0, (uint32_t)pushed->size,
                                program->values[FG_VALUES_PUSHED]);
  program->has_changed[FG_VALUES_PUSHED] = false;
}

bool fg_vulkan_bind_values(fg_vulkan_device *device, const fg_shader *shader) {
  fg_vulkan_program *program = fg_vulkan_program_of(shader);
  if (program->has_changed[FG_VALUES_PUSHED]) push_constants(device, program);
  return !program->has_changed[FG_VALUES_LOOSE] || bind_set(device, shader, program);
}

bool fg_vulkan_bind_inputs(fg_vulkan_device *device, const fg_shader *shader,
                           const fg_binding *bindings, bool is_bound) {
  fg_vulkan_program *program = fg_vulkan_program_of(shader);
  bool has_loose = program->values[FG_VALUES_LOOSE] != NULL;
  if (program->values[FG_VALUES_PUSHED] && (!is_bound || program->has_changed[FG_VALUES_PUSHED]))
    push_constants(device, program);
  if (!has_loose && !shader->binding_count) return true;
  if (program->set_generation != device->set_generation) {
    program->set_generation = device->set_generation;
    program->set = VK_NULL_HANDLE;
    program->has_changed[FG_VALUES_LOOSE] = has_loose;
  }
  for (size_t i = 0; i < shader->binding_count; i++) {
    fg_binding *last = &program->bindings[i];
    if (last->resource == bindings[i].resource && last->level == bindings[i].level) continue;
    *last = bindings[i];
    program->set = VK_NULL_HANDLE;
  }
  bool is_current = is_bound && program->set && !program->has_changed[FG_VALUES_LOOSE];
  return is_current || bind_set(device, shader, program);
}
