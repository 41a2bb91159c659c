#include "timers/vulkan_instance.h"

void fg_vulkan_close_instance(const fg_vulkan_queue *handles) {
  FG_VK_INSTANCE_CALL(handles, vkDestroyInstance)(handles->instance, NULL);
}

bool fg_vulkan_open_instance(fg_vulkan_instance *instance, uint32_t version,
                             const char *const *extensions, uint32_t extension_count,
                             fg_error *error) {
  *instance = (fg_vulkan_instance){.count = FG_COUNT(instance->found)};
  fg_vulkan_queue *handles = &instance->handles;
  const fg_symbol entry = {"vkGetInstanceProcAddr", &handles->get_proc};
  if (!fg_dlopen_symbols("libvulkan.so.1", &entry, 1, error)) return false;
  VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                   .pApplicationName = "framegate",
                                   .apiVersion = version};
  VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                               .pApplicationInfo = &application,
                               .enabledExtensionCount = extension_count,
                               .ppEnabledExtensionNames = extensions};
  VkResult result = FG_VK_INSTANCE_CALL(handles, vkCreateInstance)(&info, NULL, &handles->instance);
  if (result == VK_ERROR_INCOMPATIBLE_DRIVER)
    return fg_fail(error, FG_UNAVAILABLE, "no Vulkan driver is installed");
  if (!fg_vulkan_succeeded(result, "vkCreateInstance", error)) return false;
  PFN_vkEnumeratePhysicalDevices list = FG_VK_INSTANCE_CALL(handles, vkEnumeratePhysicalDevices);
  result = list(handles->instance, &instance->count, instance->found);
  if (fg_vulkan_succeeded(result, "vkEnumeratePhysicalDevices", error)) return true;
  fg_vulkan_close_instance(handles);
  return false;
}
