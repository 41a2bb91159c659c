// A program for mock_driver.c. In each frame the graphics queue works for 200 us and the compute
// queue, beside it, for 300. Usage: queues FRAMES [transfer]
#include <vulkan/vulkan.h>

#include "setup/quit.h"

#define MUST(call) ((call) >= VK_SUCCESS ? (void)0 : quit(#call))

enum { FAMILIES = 3 };

static VkDevice open_device(VkInstance instance) {
  VkPhysicalDevice physical_device;
  MUST(vkEnumeratePhysicalDevices(instance, &(uint32_t){1}, &physical_device));
  const float priority = 1;
  VkDeviceQueueCreateInfo queues[FAMILIES];
  for (uint32_t i = 0; i < FAMILIES; i++) // the graphics queue is not the first that it asks for
    queues[i] = (VkDeviceQueueCreateInfo){.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                          .queueFamilyIndex = (i + 1) % FAMILIES,
                                          .queueCount = 1,
                                          .pQueuePriorities = &priority};
  VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                             .queueCreateInfoCount = FAMILIES,
                             .pQueueCreateInfos = queues};
  VkDevice device;
  MUST(vkCreateDevice(physical_device, &info, NULL, &device));
  return device;
}

static VkCommandBuffer record(VkDevice device, uint32_t family) {
  VkCommandPoolCreateInfo pool = {.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                  .queueFamilyIndex = family};
  VkCommandBufferAllocateInfo one = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                     .commandBufferCount = 1};
  VkCommandBufferBeginInfo begin = {.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  VkCommandBuffer commands;
  MUST(vkCreateCommandPool(device, &pool, NULL, &one.commandPool));
  MUST(vkAllocateCommandBuffers(device, &one, &commands));
  MUST(vkBeginCommandBuffer(commands, &begin));
  if (family + 1 < FAMILIES)
    vkCmdDispatch(commands, 200 + 100 * family, 1, 1);
  else
    vkCmdCopyBuffer(commands, VK_NULL_HANDLE, VK_NULL_HANDLE, 0, NULL);
  MUST(vkEndCommandBuffer(commands));
  return commands;
}

int main(int argc, char **argv) {
  if (argc < 2) quit("usage: queues FRAMES [transfer]");
  VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                   .apiVersion = VK_API_VERSION_1_1};
  VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                               .pApplicationInfo = &application};
  VkInstance instance;
  MUST(vkCreateInstance(&info, NULL, &instance));
  VkDevice device = open_device(instance);
  VkQueue queues[FAMILIES];
  VkCommandBuffer buffers[FAMILIES];
  for (uint32_t family = 0; family < FAMILIES; family++) {
    vkGetDeviceQueue(device, family, 0, &queues[family]);
    buffers[family] = record(device, family);
  }
  for (long left = strtol(argv[1], NULL, 10); left > 0; left--) {
    for (int family = 0; family < (argc > 2 ? FAMILIES : FAMILIES - 1); family++) {
      VkSubmitInfo batch = {.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            .commandBufferCount = 1,
                            .pCommandBuffers = &buffers[family]};
      MUST(vkQueueSubmit(queues[family], 1, &batch, VK_NULL_HANDLE));
    }
    MUST(vkDeviceWaitIdle(device));
  }
  return 0; // without destroying anything, as many programs do
}
