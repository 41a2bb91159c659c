// The calls on a device that the backend makes.
#pragma once

#include "counters/meter.h"
#include "timers/vulkan_api.h"

#define FG_VULKAN_CALLS(X)         \
  X(vkGetDeviceQueue)              \
  X(vkDeviceWaitIdle)              \
  X(vkQueueSubmit)                 \
  X(vkCreateFence)                 \
  X(vkDestroyFence)                \
  X(vkResetFences)                 \
  X(vkWaitForFences)               \
  X(vkCreateCommandPool)           \
  X(vkDestroyCommandPool)          \
  X(vkResetCommandPool)            \
  X(vkAllocateCommandBuffers)      \
  X(vkBeginCommandBuffer)          \
  X(vkEndCommandBuffer)            \
  X(vkAllocateMemory)              \
  X(vkFreeMemory)                  \
  X(vkMapMemory)                   \
  X(vkCreateBuffer)                \
  X(vkDestroyBuffer)               \
  X(vkGetBufferMemoryRequirements) \
  X(vkBindBufferMemory)            \
  X(vkCreateImage)                 \
  X(vkDestroyImage)                \
  X(vkGetImageMemoryRequirements)  \
  X(vkBindImageMemory)             \
  X(vkCreateImageView)             \
  X(vkDestroyImageView)            \
  X(vkCreateSampler)               \
  X(vkDestroySampler)              \
  X(vkCreateShaderModule)          \
  X(vkDestroyShaderModule)         \
  X(vkCreateDescriptorSetLayout)   \
  X(vkDestroyDescriptorSetLayout)  \
  X(vkCreatePipelineLayout)        \
  X(vkDestroyPipelineLayout)       \
  X(vkCreateGraphicsPipelines)     \
  X(vkCreateComputePipelines)      \
  X(vkDestroyPipeline)             \
  X(vkCreateDescriptorPool)        \
  X(vkDestroyDescriptorPool)       \
  X(vkResetDescriptorPool)         \
  X(vkAllocateDescriptorSets)      \
  X(vkUpdateDescriptorSets)        \
  X(vkCreateQueryPool)             \
  X(vkDestroyQueryPool)            \
  X(vkGetQueryPoolResults)         \
  X(vkCmdResetQueryPool)           \
  X(vkCmdBeginQuery)               \
  X(vkCmdEndQuery)                 \
  X(vkCmdPipelineBarrier)          \
  X(vkCmdBeginRendering)           \
  X(vkCmdEndRendering)             \
  X(vkCmdClearAttachments)         \
  X(vkCmdClearColorImage)          \
  X(vkCmdClearDepthStencilImage)   \
  X(vkCmdFillBuffer)               \
  X(vkCmdCopyBuffer)               \
  X(vkCmdCopyBufferToImage)        \
  X(vkCmdCopyImageToBuffer)        \
  X(vkCmdBlitImage)                \
  X(vkCmdBindPipeline)             \
  X(vkCmdBindDescriptorSets)       \
  X(vkCmdPushConstants)            \
  X(vkCmdBindVertexBuffers)        \
  X(vkCmdBindIndexBuffer)          \
  X(vkCmdSetViewport)              \
  X(vkCmdSetScissor)               \
  X(vkCmdSetCullMode)              \
  X(vkCmdSetDepthTestEnable)       \
  X(vkCmdSetDepthWriteEnable)      \
  X(vkCmdSetDepthCompareOp)        \
  X(vkCmdSetStencilTestEnable)     \
  X(vkCmdSetStencilOp)             \
  X(vkCmdSetStencilReference)      \
  X(vkCmdSetStencilCompareMask)    \
  X(vkCmdSetStencilWriteMask)      \
  X(vkCmdDraw)                     \
  X(vkCmdDrawIndexed)              \
  X(vkCmdDrawIndirect)             \
  X(vkCmdDrawIndexedIndirect)      \
  X(vkCmdDrawIndirectCount)        \
  X(vkCmdDrawIndexedIndirectCount) \
  X(vkCmdDispatchIndirect)         \
  X(vkCmdDispatch)

typedef struct fg_vulkan_calls {
  FG_VULKAN_CALLS(FG_VK_MEMBER)
} fg_vulkan_calls;

// Written by counters/generate_wrappers.lua.
extern const fg_call_table fg_vulkan_call_table;
