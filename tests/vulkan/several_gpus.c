// A libvulkan.so.1 that disguises the real loader's devices, as tests/programs/several_gpus.c does
// EGL's. VULKAN_GPUS has a character for each: a digit makes it the card that EGL has under that
// number, and "s" leaves it a software renderer. The cards have VK_EXT_memory_budget. Each device
// that is opened adds its character to the file "opened-vulkan" in the current folder.
#define VK_NO_PROTOTYPES
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <vulkan/vulkan_core.h>

enum { MOST_DEVICES = 8, MOST_EXTENSIONS = 32, USAGE = 48 << 20, BUDGET = 1 << 30 };

static PFN_vkGetInstanceProcAddr real_get_proc;
static VkInstance last_instance;

#define REAL(name) ((PFN_##name)real_get_proc(last_instance, #name))

static char disguise_of(VkPhysicalDevice device) {
  VkPhysicalDevice all[MOST_DEVICES];
  uint32_t count = MOST_DEVICES;
  const char *disguises = getenv("VULKAN_GPUS");
  REAL(vkEnumeratePhysicalDevices)(last_instance, &count, all);
  if (!disguises || strlen(disguises) != count) abort();
  for (uint32_t i = 0; i < count; i++)
    if (all[i] == device) return disguises[i];
  abort();
}

static void get_properties(VkPhysicalDevice device, VkPhysicalDeviceProperties *properties) {
  REAL(vkGetPhysicalDeviceProperties)(device, properties);
  if (disguise_of(device) == 's') return;
  properties->deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
  snprintf(properties->deviceName, sizeof properties->deviceName, "Twin");
}

static void *find_in_chain(void *first, VkStructureType type) {
  VkBaseOutStructure *next = first;
  while (next && next->sType != type)
    next = next->pNext;
  return next;
}

static void get_properties2(VkPhysicalDevice device, VkPhysicalDeviceProperties2 *properties) {
  REAL(vkGetPhysicalDeviceProperties2)(device, properties);
  get_properties(device, &properties->properties);
  VkPhysicalDeviceIDProperties *ids =
      find_in_chain(properties, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ID_PROPERTIES);
  char disguise = disguise_of(device);
  if (ids && disguise != 's') memset(ids->deviceUUID, 1 + disguise - '0', VK_UUID_SIZE);
}

static VkResult list_extensions(VkPhysicalDevice device, const char *layer, uint32_t *count,
                                VkExtensionProperties *extensions) {
  uint32_t room = *count;
  VkResult result = REAL(vkEnumerateDeviceExtensionProperties)(device, layer, count, extensions);
  if (disguise_of(device) == 's' || (extensions && *count == room)) return result;
  if (extensions)
    extensions[*count] = (VkExtensionProperties){VK_EXT_MEMORY_BUDGET_EXTENSION_NAME, 1};
  ++*count;
  return result;
}

static void get_memory(VkPhysicalDevice device, VkPhysicalDeviceMemoryProperties2 *memory) {
  REAL(vkGetPhysicalDeviceMemoryProperties2)(device, memory);
  VkPhysicalDeviceMemoryBudgetPropertiesEXT *heaps =
      find_in_chain(memory, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MEMORY_BUDGET_PROPERTIES_EXT);
  if (!heaps) return;
  heaps->heapUsage[0] = USAGE;
  heaps->heapBudget[0] = BUDGET;
}

static VkResult create_device(VkPhysicalDevice device, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *made) {
  FILE *log = fopen("opened-vulkan", "a");
  if (!log) abort();
  fputc(disguise_of(device), log);
  fclose(log);
  const char *extensions[MOST_EXTENSIONS];
  VkDeviceCreateInfo real = *info;
  real.ppEnabledExtensionNames = extensions;
  real.enabledExtensionCount = 0;
  if (info->enabledExtensionCount > MOST_EXTENSIONS) abort();
  for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
    if (strcmp(info->ppEnabledExtensionNames[i], VK_EXT_MEMORY_BUDGET_EXTENSION_NAME) != 0)
      extensions[real.enabledExtensionCount++] = info->ppEnabledExtensionNames[i];
  return REAL(vkCreateDevice)(device, &real, allocator, made);
}

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name);

PFN_vkVoidFunction vkGetInstanceProcAddr(VkInstance instance, const char *name) {
  static const struct {
    const char *name;
    PFN_vkVoidFunction function;
  } own[] = {
      {"vkGetPhysicalDeviceProperties", (PFN_vkVoidFunction)get_properties},
      {"vkGetPhysicalDeviceProperties2", (PFN_vkVoidFunction)get_properties2},
      {"vkEnumerateDeviceExtensionProperties", (PFN_vkVoidFunction)list_extensions},
      {"vkGetPhysicalDeviceMemoryProperties2", (PFN_vkVoidFunction)get_memory},
      {"vkCreateDevice", (PFN_vkVoidFunction)create_device},
  };
  if (!real_get_proc)
    real_get_proc = __extension__(PFN_vkGetInstanceProcAddr)
        dlsym(dlopen(REAL_VULKAN, RTLD_LAZY | RTLD_LOCAL), "vkGetInstanceProcAddr");
  if (instance) last_instance = instance;
  for (size_t i = 0; i < sizeof own / sizeof *own; i++)
    if (strcmp(name, own[i].name) == 0) return own[i].function;
  return real_get_proc(instance, name);
}
