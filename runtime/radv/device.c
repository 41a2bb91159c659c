#include "radv/device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

// With no descriptors left to get, the driver can reach no GPU, no shader cache and no drirc, even
// in a version that ignores these variables. Others, such as RADV_PERFTEST, would change the code.
static bool isolate(const char *chip) {
  static const struct rlimit none = {0, 0};
  return clearenv() == 0 && setenv("RADV_FORCE_FAMILY", chip, 1) == 0 &&
         setenv("RADV_DEBUG", "nocache", 1) == 0 &&
         setenv("MESA_SHADER_CACHE_DISABLE", "true", 1) == 0 &&
         setrlimit(RLIMIT_NOFILE, &none) == 0 && setrlimit(RLIMIT_CORE, &none) == 0;
}

static bool load_calls(fg_radv *self, PFN_vkGetInstanceProcAddr get_proc, VkInstance instance,
                       fg_error *error) {
#define LOAD(name)                                    \
  self->name = (PFN_##name)get_proc(instance, #name); \
  if (!self->name) return fg_fail(error, FG_UNAVAILABLE, "the driver lacks %s", #name);
  FG_RADV_CALLS(LOAD)
#undef LOAD
  return true;
}

static bool find_null_device(fg_radv *self, VkInstance instance, fg_error *error) {
  uint32_t count = 1;
  VkPhysicalDeviceDriverProperties driver = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DRIVER_PROPERTIES};
  VkPhysicalDeviceProperties2 properties = {.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2,
                                            .pNext = &driver};
  VkResult result = self->vkEnumeratePhysicalDevices(instance, &count, &self->physical_device);
  if (result == VK_SUCCESS && count == 1)
    self->vkGetPhysicalDeviceProperties2(self->physical_device, &properties);
  if (driver.driverID != VK_DRIVER_ID_MESA_RADV)
    return fg_fail(error, FG_UNAVAILABLE, "the driver offers no device for RADV_FORCE_FAMILY");
  snprintf(self->version, sizeof self->version, "%s", driver.driverInfo);
  return true;
}

// The driver is called directly. Vulkan's loader would bring in layers and other drivers.
bool fg_radv_open(fg_radv *self, const char *library, const char *chip, fg_error *error) {
  *self = (fg_radv){0};
  PFN_vkGetInstanceProcAddr get_proc;
  VkResult (*negotiate)(uint32_t * version);
  const fg_symbol entries[] = {{"vk_icdGetInstanceProcAddr", &get_proc},
                               {"vk_icdNegotiateLoaderICDInterfaceVersion", &negotiate}};
  if (!fg_dlopen_symbols(library, entries, FG_COUNT(entries), error)) {
    error->status = FG_INVALID;
    return false;
  }
  if (!isolate(chip)) return fg_fail(error, FG_UNAVAILABLE, "its process cannot be isolated");
  negotiate(&(uint32_t){5});
  VkApplicationInfo application = {.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                   .apiVersion = VK_API_VERSION_1_3};
  VkInstanceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                               .pApplicationInfo = &application};
  PFN_vkCreateInstance create = (PFN_vkCreateInstance)get_proc(NULL, "vkCreateInstance");
  VkInstance instance;
  return fg_vulkan_succeeded(create(&info, NULL, &instance), "vkCreateInstance", error) &&
         load_calls(self, get_proc, instance, error) && find_null_device(self, instance, error);
}

const fg_radv_device *fg_radv_device_for(fg_radv *self, uint32_t robust, fg_error *error) {
  static const char *const extensions[] = {VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME,
                                           VK_EXT_ROBUSTNESS_2_EXTENSION_NAME};
  fg_radv_device *device = &self->devices[robust];
  if (device->sampler) return device;
  VkPhysicalDeviceRobustness2FeaturesEXT robustness = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ROBUSTNESS_2_FEATURES_EXT,
      .robustBufferAccess2 = robust == 2};
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics = {
      .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR,
      .pNext = &robustness,
      .pipelineExecutableInfo = VK_TRUE};
  VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                             .pNext = &statistics,
                             .enabledExtensionCount = FG_COUNT(extensions),
                             .ppEnabledExtensionNames = extensions,
                             .pEnabledFeatures =
                                 &(VkPhysicalDeviceFeatures){.robustBufferAccess = robust > 0}};
  VkSamplerCreateInfo sampler = {.sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO};
  VkResult result = self->vkCreateDevice(self->physical_device, &info, NULL, &device->handle);
  if (result == VK_SUCCESS)
    result = self->vkCreateSampler(device->handle, &sampler, NULL, &device->sampler);
  return fg_vulkan_succeeded(result, "making RADV's null device", error) ? device : NULL;
}
