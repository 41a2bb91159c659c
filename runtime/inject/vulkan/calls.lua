-- What the Vulkan layer does around each call. Every command that vk.xml calls an action gets a hook
-- even if no rule names it, since one that was missed would be charged to the wrong section. The first
-- rule that matches a name, less its vendor's suffix, applies. `before` and `after` are C, in which
-- `commands` (for a vkCmd call) or `device_state`, and `result`, are at hand.

local call_patterns = require "counters.call_patterns"

---@class VulkanRule
---@field calls string[] Lua patterns for whole names
---@field work string? the fg_vk_work that it gives the GPU
---@field form string? the fg_vk_draw_form of a draw or a dispatch
---@field diagnosis boolean? only a run that diagnosis.h is for hooks it
---@field groups string? of driver time
---@field before string?
---@field after string? for a call with a result, only if that is a success
---@field waits boolean? for the GPU, so that it may end a frame

local HIDDEN_DRAW = "fg_vk_count_hidden_draw(commands);"
local DISPATCH = "commands->log.totals.values[FG_VK_DISPATCHES]++;"

local definitions = {
  SUFFIXES = { "KHR", "EXT", "NVX", "NV", "AMD", "HUAWEI", "INTEL" },

  ---@type VulkanRule[]
  rules = {
    {
      calls = { "vkCmdDraw" },
      work = "DRAW",
      form = "VERTICES",
      groups = "draw_api",
      after = "fg_vk_count_draw(commands, vertexCount, instanceCount, false);",
    },
    {
      calls = { "vkCmdDrawIndexed" },
      work = "DRAW",
      form = "VERTICES",
      groups = "draw_api",
      after = "fg_vk_count_draw(commands, indexCount, instanceCount, true);",
    },
    {
      calls = { "vkCmdDrawMeshTasks%a*", "vkCmdExecuteGeneratedCommands" },
      work = "DRAW",
      form = "MESHES",
      groups = "draw_api",
      after = HIDDEN_DRAW,
    },
    {
      calls = { "vkCmdDraw%a+" },
      work = "DRAW",
      form = "VERTICES",
      groups = "draw_api",
      after = HIDDEN_DRAW,
    },
    {
      calls = { "vkCmdDispatch%a*" },
      work = "DISPATCH",
      form = "GROUPS",
      groups = "draw_api",
      after = DISPATCH,
    },
    {
      calls = { "vkCmdTraceRays%w*" },
      work = "DISPATCH",
      form = "RAYS",
      groups = "draw_api",
      after = DISPATCH,
    },
    { calls = { "vkCmdClear%a+" }, work = "COPY", groups = "draw_api" },
    { calls = { "vkCmdCopyBufferToImage2?" }, work = "COPY", groups = "upload_api texture_api" },
    { calls = { "vkCmdCopyBuffer2?", "vkCmdUpdateBuffer" }, work = "COPY", groups = "upload_api" },
    { calls = { "vkCmdPipelineBarrier2?", "vkCmdWaitEvents2?" }, work = "WAIT" },
    -- Actions that cost nothing, and must not begin a section.
    {
      calls = {
        "vkCmdResetQueryPool",
        "vkCmdWriteTimestamp2?",
        "vkCmdWriteBufferMarker2?",
        "vkCmd%a+ConditionalRendering",
        "vkCmdSetCheckpoint",
        "vkCmdSetPerformance%a+",
      },
    },

    {
      calls = { "vkCmdBeginQuery%a*" },
      diagnosis = true,
      after = "fg_vk_note_query(commands, queryPool, true);",
    },
    {
      calls = { "vkCmdEndQuery%a*" },
      diagnosis = true,
      after = "fg_vk_note_query(commands, queryPool, false);",
    },
    {
      calls = { "vkCreateQueryPool" },
      diagnosis = true,
      after = "fg_vk_add_query_pool(device_state, *pQueryPool, pCreateInfo);",
    },
    {
      calls = { "vkDestroyQueryPool" },
      diagnosis = true,
      before = "FG_VK_FORGET(QUERY_POOL, queryPool);",
    },
    {
      calls = { "vkCmdInsertDebugUtilsLabel" },
      diagnosis = true,
      after = "fg_vk_label_draw(commands, pLabelInfo->pLabelName);",
    },
    {
      calls = { "vkCmdDebugMarkerInsert" },
      diagnosis = true,
      after = "fg_vk_label_draw(commands, pMarkerInfo->pMarkerName);",
    },
    {
      calls = { "vkCmdSetScissor" },
      diagnosis = true,
      after = "fg_vk_note_scissors(commands, firstScissor, scissorCount, pScissors, false);",
    },
    {
      calls = { "vkCmdSetScissorWithCount" },
      diagnosis = true,
      after = "fg_vk_note_scissors(commands, 0, scissorCount, pScissors, true);",
    },

    {
      calls = { "vkCmdBeginRenderPass" },
      before = "fg_vk_begin_pass(commands, pRenderPassBegin, contents);",
    },
    {
      calls = { "vkCmdBeginRenderPass2" },
      before = "fg_vk_begin_pass(commands, pRenderPassBegin, pSubpassBeginInfo->contents);",
    },
    { calls = { "vkCmdNextSubpass" }, after = "fg_vk_next_subpass(commands, contents);" },
    {
      calls = { "vkCmdNextSubpass2" },
      after = "fg_vk_next_subpass(commands, pSubpassBeginInfo->contents);",
    },
    {
      calls = { "vkCmdBeginRendering" },
      before = "fg_vk_begin_rendering(commands, pRenderingInfo);",
    },
    {
      calls = { "vkCmdEndRenderPass2?", "vkCmdEndRendering" },
      after = "fg_vk_end_pass(commands);",
    },
    {
      calls = { "vkCmdExecuteCommands" },
      before = "fg_vk_execute(commands, commandBufferCount, pCommandBuffers);",
    },
    {
      calls = { "vkCmdBindPipeline" },
      after = "fg_vk_bind_pipeline(commands, pipelineBindPoint, pipeline);",
    },
    {
      calls = { "vkCmdSetPrimitiveTopology" },
      after = "commands->topology = primitiveTopology;",
    },
    {
      calls = { "vkCmdSetPrimitiveRestartEnable" },
      after = "commands->restarts = primitiveRestartEnable;",
    },
    {
      calls = { "vkCmdDebugMarkerBegin" },
      after = "fg_vk_push_label(commands, pMarkerInfo->pMarkerName);",
    },
    { calls = { "vkCmdDebugMarkerEnd" }, after = "fg_vk_pop_label(commands);" },
    {
      calls = { "vkQueueBeginDebugUtilsLabel" },
      after = "fg_vk_push_queue_label(device_state, queue, pLabelInfo->pLabelName);",
    },
    {
      calls = { "vkQueueEndDebugUtilsLabel" },
      after = "fg_vk_pop_queue_label(device_state, queue);",
    },

    {
      calls = { "vkCreateCommandPool" },
      after = "fg_vk_add_pool(device_state, *pCommandPool, pCreateInfo);",
    },
    {
      calls = { "vkDestroyCommandPool" },
      before = "fg_vk_remove_pool(device_state, commandPool);",
    },
    {
      calls = { "vkAllocateCommandBuffers" },
      after = "fg_vk_add_commands(device_state, pAllocateInfo, pCommandBuffers);",
    },
    {
      calls = { "vkFreeCommandBuffers" },
      before = "fg_vk_remove_commands(commandBufferCount, pCommandBuffers);",
    },
    { calls = { "vkBeginCommandBuffer" }, after = "fg_vk_begin_commands(commands, pBeginInfo);" },
    { calls = { "vkEndCommandBuffer" }, before = "fg_vk_end_commands(commands);" },
    {
      calls = { "vkGetDeviceQueue" },
      after = "fg_vk_add_queue(device_state, *pQueue, queueFamilyIndex, queueIndex);",
    },
    {
      calls = { "vkGetDeviceQueue2" },
      after = "fg_vk_add_queue(device_state, *pQueue, pQueueInfo->queueFamilyIndex, pQueueInfo->queueIndex);",
    },

    {
      calls = { "vkWaitForFences", "vkQueueWaitIdle", "vkDeviceWaitIdle", "vkWaitSemaphores" },
      groups = "wait_api wait_render",
      waits = true,
    },
    {
      calls = { "vkCreateSemaphore" },
      after = "fg_vk_add_semaphore(device_state, *pSemaphore, pCreateInfo);",
    },
    {
      calls = { "vkDestroySemaphore" },
      before = "fg_vk_remove_semaphore(device_state, semaphore);",
    },
    {
      calls = { "vkSignalSemaphore" },
      after = "fg_vk_note_signal(device_state, pSignalInfo->semaphore, pSignalInfo->value);",
    },
    { calls = { "vkAcquireNextImage2?", "vkWaitForPresent" }, groups = "wait_api" },
    { calls = { "vkMapMemory" }, groups = "upload_api wait_transfer" },
    { calls = { "vkUnmapMemory", "vkFlushMappedMemoryRanges" }, groups = "upload_api" },
    { calls = { "vkInvalidateMappedMemoryRanges" }, groups = "wait_transfer" },

    {
      calls = { "vkCreateShaderModule" },
      groups = "shader_api",
      after = "fg_vk_add_module(device_state, *pShaderModule, pCreateInfo);",
    },
    {
      calls = { "vkCreateGraphicsPipelines" },
      groups = "shader_api",
      after = "fg_vk_add_graphics_pipelines(device_state, createInfoCount, pCreateInfos, pPipelines);",
    },
    {
      calls = { "vkCreateComputePipelines" },
      groups = "shader_api",
      after = "fg_vk_add_compute_pipelines(device_state, createInfoCount, pCreateInfos, pPipelines);",
    },
    {
      calls = { "vkCreateRayTracingPipelines" },
      groups = "shader_api",
      after = "fg_vk_count_pipelines(createInfoCount, pPipelines);",
    },
    {
      calls = { "vkCreateDescriptorSetLayout" },
      diagnosis = true,
      after = "fg_vk_add_set_layout(device_state, *pSetLayout, pCreateInfo);",
    },
    {
      calls = { "vkDestroyDescriptorSetLayout" },
      diagnosis = true,
      before = "FG_VK_FORGET(DESCRIPTOR_SET_LAYOUT, descriptorSetLayout);",
    },
    {
      calls = { "vkCreatePipelineLayout" },
      diagnosis = true,
      after = "fg_vk_add_pipeline_layout(device_state, *pPipelineLayout, pCreateInfo);",
    },
    {
      calls = { "vkDestroyPipelineLayout" },
      diagnosis = true,
      before = "FG_VK_FORGET(PIPELINE_LAYOUT, pipelineLayout);",
    },
    {
      calls = { "vkCreateRenderPass" },
      after = "fg_vk_add_render_pass(device_state, *pRenderPass, pCreateInfo);",
    },
    {
      calls = { "vkCreateRenderPass2" },
      after = "fg_vk_add_render_pass2(device_state, *pRenderPass, pCreateInfo);",
    },
    {
      calls = { "vkCreateFramebuffer" },
      after = "fg_vk_add_framebuffer(device_state, *pFramebuffer, pCreateInfo);",
    },
    { calls = { "vkCreateImage" }, after = "fg_vk_add_image(device_state, *pImage, pCreateInfo);" },
    {
      calls = { "vkCreateImageView" },
      after = "fg_vk_add_view(device_state, *pView, pCreateInfo);",
    },
    {
      calls = { "vkAllocateMemory" },
      after = "fg_vk_add_memory(device_state, *pMemory, pAllocateInfo);",
    },
    { calls = { "vkFreeMemory" }, before = "fg_vk_remove_memory(device_state, memory);" },
    {
      calls = { "vkSetDebugUtilsObjectName" },
      after = "fg_vk_name_object(device_state, pNameInfo);",
    },
    { calls = { "vkDestroyShaderModule" }, before = "FG_VK_FORGET(SHADER_MODULE, shaderModule);" },
    {
      calls = { "vkDestroyPipeline" },
      before = "fg_vk_destroy_variants(device_state, pipeline); FG_VK_FORGET(PIPELINE, pipeline);",
    },
    { calls = { "vkDestroyRenderPass" }, before = "FG_VK_FORGET(RENDER_PASS, renderPass);" },
    { calls = { "vkDestroyFramebuffer" }, before = "FG_VK_FORGET(FRAMEBUFFER, framebuffer);" },
    { calls = { "vkDestroyImage" }, before = "FG_VK_FORGET(IMAGE, image);" },
    { calls = { "vkDestroyImageView" }, before = "FG_VK_FORGET(IMAGE_VIEW, imageView);" },
    {
      calls = { "vkDestroySwapchain" },
      before = "fg_vk_remove_swapchain(device_state, swapchain);",
    },
  },

  -- Written by hand, each as fg_NAME, with the groups that its time counts in.
  own = {
    vkCmdBeginDebugUtilsLabelEXT = "",
    vkCmdEndDebugUtilsLabelEXT = "",
    vkCreateSwapchainKHR = "",
    vkDestroyDevice = "",
    vkGetDeviceProcAddr = "",
    vkQueuePresentKHR = "wait_api",
    vkQueueSubmit = "wait_api",
    vkQueueSubmit2 = "wait_api",
    vkQueueSubmit2KHR = "wait_api",
  },
}

---@param name string of a call
---@return VulkanRule? rule the one that applies
function definitions.find(name)
  name = call_patterns.without_vendor(name, definitions.SUFFIXES)
  for _, rule in ipairs(definitions.rules) do
    if call_patterns.match(name, rule.calls) then
      return rule
    end
  end
end

return definitions
