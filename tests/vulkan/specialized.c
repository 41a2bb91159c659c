// Dispatches one shader module as two pipelines, and ends each frame in a wait. Under the label
// "short" its local array has 4 floats, and under "long" LENGTH. Usage: specialized FRAMES LENGTH
#include <stdint.h>
#include <stdlib.h>

#include "history.spv.h"
#include "setup/vulkan_setup.h"

static engine vk;

#define DEBUG_CALL(name) ((PFN_##name)vkGetInstanceProcAddr(vk.instance, #name))

static VkPipeline specialize(int32_t length) {
  VkShaderModuleCreateInfo module = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                     .codeSize = sizeof history_spirv,
                                     .pCode = history_spirv};
  VkSpecializationInfo constants = {1, &(VkSpecializationMapEntry){7, 0, sizeof length},
                                    sizeof length, &length};
  VkComputePipelineCreateInfo info = {
      .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
      .stage = {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                .stage = VK_SHADER_STAGE_COMPUTE_BIT,
                .pName = "keep_history",
                .pSpecializationInfo = &constants},
      .layout = vk.layout};
  VkPipeline made;
  MUST(vkCreateShaderModule(vk.device, &module, NULL, &info.stage.module));
  MUST(vkCreateComputePipelines(vk.device, VK_NULL_HANDLE, 1, &info, NULL, &made));
  vkDestroyShaderModule(vk.device, info.stage.module, NULL);
  return made;
}

static void dispatch_under(VkCommandBuffer commands, const char *name, VkPipeline pipeline) {
  VkDebugUtilsLabelEXT label = {.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT,
                                .pLabelName = name};
  DEBUG_CALL(vkCmdBeginDebugUtilsLabelEXT)(commands, &label);
  vkCmdPushConstants(commands, vk.layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, 4, &(int32_t){1});
  vk.pipeline = pipeline;
  dispatch(&vk, commands, 1);
  DEBUG_CALL(vkCmdEndDebugUtilsLabelEXT)(commands);
}

int main(int argc, char **argv) {
  if (argc != 3) quit("usage: specialized FRAMES LENGTH");
  open_device_with(&vk, VK_API_VERSION_1_1, VK_EXT_DEBUG_UTILS_EXTENSION_NAME, NULL);
  make_buffer(&vk);
  make_set(&vk);
  VkPushConstantRange pushed = {VK_SHADER_STAGE_COMPUTE_BIT, 0, 4};
  VkPipelineLayoutCreateInfo layout = {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                       .setLayoutCount = 1,
                                       .pSetLayouts = &vk.set_layout,
                                       .pushConstantRangeCount = 1,
                                       .pPushConstantRanges = &pushed};
  MUST(vkCreatePipelineLayout(vk.device, &layout, NULL, &vk.layout));
  VkPipeline shorter = specialize(4), longer = specialize((int32_t)strtol(argv[2], NULL, 10));
  VkDebugUtilsObjectNameInfoEXT name = {VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT, NULL,
                                        VK_OBJECT_TYPE_PIPELINE, (uint64_t)longer, "history"};
  MUST(DEBUG_CALL(vkSetDebugUtilsObjectNameEXT)(vk.device, &name));
  for (long frames = strtol(argv[1], NULL, 10); frames > 0; frames--) {
    VkCommandBuffer commands = begin_commands(&vk);
    dispatch_under(commands, "short", shorter);
    dispatch_under(commands, "long", longer);
    submit(&vk, commands);
    finish(&vk);
  }
  vkDestroyPipeline(vk.device, shorter, NULL);
  close_engine(&vk);
}
