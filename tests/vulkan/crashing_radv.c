// RADV, but it crashes on every compute pipeline. Its version says whether it could open a file.
#define VK_NO_PROTOTYPES
#include <dlfcn.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

static PFN_vkGetInstanceProcAddr real_get_proc;
static VkResult (*real_negotiate)(uint32_t *version);
static PFN_vkGetPhysicalDeviceProperties2 real_get_properties;

__attribute__((constructor)) static void load(void) {
  void *radv = dlopen("libvulkan_radeon.so", RTLD_NOW);
  *(void **)&real_get_proc = dlsym(radv, "vk_icdGetInstanceProcAddr");
  *(void **)&real_negotiate = dlsym(radv, "vk_icdNegotiateLoaderICDInterfaceVersion");
}

static void crash(void) {
  signal(SIGSEGV, SIG_DFL); // in place of a sanitizer's handler
  raise(SIGSEGV);
}

// The compiler chains the driver's properties alone.
static void get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties2 *properties) {
  real_get_properties(device, properties);
  VkPhysicalDeviceDriverProperties *driver = properties->pNext;
  FILE *opened = fopen("/dev/null", "r");
  snprintf(driver->driverInfo, sizeof driver->driverInfo, "Mock %s", opened ? "free" : "confined");
  if (opened) fclose(opened);
}

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
  return real_negotiate(version);
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char *name) {
  if (strcmp(name, "vkCreateComputePipelines") == 0) return crash;
  if (strcmp(name, "vkGetPhysicalDeviceProperties2") != 0) return real_get_proc(instance, name);
  real_get_properties = (PFN_vkGetPhysicalDeviceProperties2)real_get_proc(instance, name);
  return (PFN_vkVoidFunction)get_properties;
}
