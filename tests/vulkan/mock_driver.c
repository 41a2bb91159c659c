// A Vulkan driver with what none here has: a graphics queue, a compute queue that runs beside it, a
// queue for transfers alone, and memory budgets. A dispatch of N groups takes N microseconds. Each
// queue starts on its work when the device was last idle, or when its own last work ends.
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#define VK_NO_PROTOTYPES
#include <vulkan/vk_icd.h>

enum { FAMILIES = 3, MOST_COMMANDS = 256, MOST_QUERIES = 64, MEMORY_BYTES = 1 << 16 };

typedef struct command {
  uint64_t nanoseconds;
  uint64_t *stamp;
  const uint64_t *from;
  uint32_t count;
  uint64_t *to;
} command;

// Every dispatchable object, whichever members it needs.
typedef struct dispatchable {
  VK_LOADER_DATA loader;
  uint64_t clock;
  command commands[MOST_COMMANDS];
  size_t count;
} dispatchable;

static dispatchable instance, physical_device, device, queues[FAMILIES];
static uint64_t allocated;

static void *handle_for(dispatchable *object) {
  set_loader_magic_value(object);
  return object;
}

static VkResult create_instance(const void *info, const void *allocator, VkInstance *made) {
  (void)info, (void)allocator;
  *made = handle_for(&instance);
  return VK_SUCCESS;
}

static VkResult list_nothing(const char *layer, uint32_t *count, void *all) {
  (void)layer, (void)all;
  *count = 0;
  return VK_SUCCESS;
}

static VkResult get_version(uint32_t *version) {
  *version = VK_API_VERSION_1_1;
  return VK_SUCCESS;
}

static VkResult list_devices(VkInstance owner, uint32_t *count, VkPhysicalDevice *all) {
  (void)owner;
  *count = 1;
  if (all) *all = handle_for(&physical_device);
  return VK_SUCCESS;
}

static VkResult list_extensions(void *owner, const char *layer, uint32_t *count,
                                VkExtensionProperties *all) {
  (void)owner, (void)layer;
  *count = 1;
  if (all) *all = (VkExtensionProperties){VK_EXT_MEMORY_BUDGET_EXTENSION_NAME, 1};
  return VK_SUCCESS;
}

static void get_properties(void *owner, VkPhysicalDeviceProperties *properties) {
  (void)owner;
  *properties = (VkPhysicalDeviceProperties){
      .apiVersion = VK_API_VERSION_1_1, .deviceName = "Mock GPU", .limits.timestampPeriod = 1};
}

static void get_properties2(void *owner, VkPhysicalDeviceProperties2 *properties) {
  get_properties(owner, &properties->properties);
}

static void get_families(void *owner, uint32_t *count, VkQueueFamilyProperties *all) {
  static const VkQueueFlags flags[FAMILIES] = {VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT,
                                               VK_QUEUE_COMPUTE_BIT, VK_QUEUE_TRANSFER_BIT};
  (void)owner;
  *count = FAMILIES;
  for (int i = 0; all && i < FAMILIES; i++)
    all[i] = (VkQueueFamilyProperties){flags[i], .queueCount = 1, .timestampValidBits = 64};
}

static void get_memory(void *owner, VkPhysicalDeviceMemoryProperties *memory) {
  (void)owner;
  *memory = (VkPhysicalDeviceMemoryProperties){
      .memoryTypeCount = 1, .memoryTypes = {{.propertyFlags = 7}}, .memoryHeapCount = 1};
}

static void get_memory2(void *owner, VkPhysicalDeviceMemoryProperties2 *memory) {
  get_memory(owner, &memory->memoryProperties);
  VkPhysicalDeviceMemoryBudgetPropertiesEXT *budgets = memory->pNext;
  budgets->heapUsage[0] = allocated;
  budgets->heapBudget[0] = 1 << 30;
}

static VkResult create_device(void *owner, const void *info, const void *allocator,
                              VkDevice *made) {
  (void)owner, (void)info, (void)allocator;
  *made = handle_for(&device);
  return VK_SUCCESS;
}

static void get_queue(void *owner, uint32_t family, uint32_t index, VkQueue *queue) {
  (void)owner, (void)index;
  *queue = handle_for(&queues[family]);
}

// Pools, fences and buffers. A buffer is its own memory, to which a block of memory then points.
static VkResult create_object(void *owner, const void *info, const void *allocator, void **made) {
  (void)owner, (void)info, (void)allocator;
  *made = calloc(1, MEMORY_BYTES);
  return *made ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

static void destroy_object(void *owner, void *object) {
  (void)owner;
  free(object);
}

static VkResult allocate_memory(void *owner, const VkMemoryAllocateInfo *info,
                                const void *allocator, void **made) {
  allocated += info->allocationSize;
  return create_object(owner, info, allocator, made);
}

static void get_needs(void *owner, void *buffer, VkMemoryRequirements *needs) {
  (void)owner, (void)buffer;
  *needs = (VkMemoryRequirements){MEMORY_BYTES, 8, 1};
}

static VkResult bind_memory(void *owner, void *buffer, void **memory) {
  (void)owner;
  *memory = buffer;
  return VK_SUCCESS;
}

static VkResult map_memory(void *owner, void **memory, uint64_t offset, uint64_t size,
                           uint32_t flags, void **mapped) {
  (void)owner, (void)offset, (void)size, (void)flags;
  *mapped = *memory;
  return VK_SUCCESS;
}

static VkResult allocate_commands(void *owner, const void *info, VkCommandBuffer *made) {
  (void)owner, (void)info;
  dispatchable *commands = calloc(1, sizeof *commands);
  if (commands) *made = handle_for(commands);
  return commands ? VK_SUCCESS : VK_ERROR_OUT_OF_HOST_MEMORY;
}

static VkResult begin_commands(dispatchable *commands) {
  commands->count = 0;
  return VK_SUCCESS;
}

static void add(dispatchable *commands, command added) {
  if (commands->count == MOST_COMMANDS) abort();
  commands->commands[commands->count++] = added;
}

static void dispatch(dispatchable *commands, uint32_t groups) {
  add(commands, (command){.nanoseconds = (uint64_t)groups * 1000});
}

static void write_timestamp(dispatchable *commands, uint32_t stage, uint64_t *pool,
                            uint32_t query) {
  (void)stage;
  add(commands, (command){.stamp = &pool[query % MOST_QUERIES]});
}

static void copy_results(dispatchable *commands, const uint64_t *pool, uint32_t first,
                         uint32_t count, uint64_t *buffer, uint64_t offset) {
  add(commands, (command){.from = &pool[first], .count = count, .to = &buffer[offset / 8]});
}

static void run(dispatchable *queue, const dispatchable *commands) {
  for (const command *each = commands->commands; each < commands->commands + commands->count;
       each++) {
    if (queue == &queues[FAMILIES - 1] && each->count) abort(); // as Vulkan forbids
    queue->clock += each->nanoseconds;
    if (each->stamp) *each->stamp = queue->clock;
    if (each->count) memcpy(each->to, each->from, each->count * sizeof *each->to);
  }
}

static VkResult submit(dispatchable *queue, uint32_t count, const VkSubmitInfo *batches) {
  if (queue->clock < device.clock) queue->clock = device.clock;
  for (uint32_t batch = 0; batch < count; batch++)
    for (uint32_t i = 0; i < batches[batch].commandBufferCount; i++)
      run(queue, (dispatchable *)batches[batch].pCommandBuffers[i]);
  return VK_SUCCESS;
}

static VkResult wait_for_device(void) {
  for (int i = 0; i < FAMILIES; i++)
    if (device.clock < queues[i].clock) device.clock = queues[i].clock;
  device.clock += 5000;
  return VK_SUCCESS;
}

static VkResult succeed(void) {
  return VK_SUCCESS;
}

// Most of these take fewer arguments than they are given, which the ABIs of Linux allow.
static PFN_vkVoidFunction get_proc(void *owner, const char *name) {
#define CALL(name, function) \
  { name, (PFN_vkVoidFunction)(function) }
  static const struct {
    const char *names;
    PFN_vkVoidFunction function;
  } calls[] = {
      CALL("vkGetDeviceProcAddr", get_proc),
      CALL("vkCreateInstance", create_instance),
      CALL("vkEnumerateInstanceExtensionProperties", list_nothing),
      CALL("vkEnumerateInstanceVersion", get_version),
      CALL("vkEnumeratePhysicalDevices", list_devices),
      CALL("vkEnumerateDeviceExtensionProperties", list_extensions),
      CALL("vkGetPhysicalDeviceProperties", get_properties),
      CALL("vkGetPhysicalDeviceProperties2", get_properties2),
      CALL("vkGetPhysicalDeviceQueueFamilyProperties", get_families),
      CALL("vkGetPhysicalDeviceMemoryProperties", get_memory),
      CALL("vkGetPhysicalDeviceMemoryProperties2", get_memory2),
      CALL("vkCreateDevice", create_device),
      CALL("vkGetDeviceQueue", get_queue),
      CALL("vkCreateCommandPool vkCreateQueryPool vkCreateFence vkCreateBuffer", create_object),
      CALL("vkDestroyCommandPool vkDestroyQueryPool vkDestroyFence vkDestroyBuffer",
           destroy_object),
      CALL("vkDestroyEvent vkFreeMemory", destroy_object),
      CALL("vkAllocateMemory", allocate_memory),
      CALL("vkGetBufferMemoryRequirements", get_needs),
      CALL("vkBindBufferMemory", bind_memory),
      CALL("vkMapMemory", map_memory),
      CALL("vkAllocateCommandBuffers", allocate_commands),
      CALL("vkBeginCommandBuffer", begin_commands),
      CALL("vkCmdDispatch", dispatch),
      CALL("vkCmdWriteTimestamp", write_timestamp),
      CALL("vkCmdCopyQueryPoolResults", copy_results),
      CALL("vkQueueSubmit", submit),
      CALL("vkDeviceWaitIdle", wait_for_device),
      CALL("vkEndCommandBuffer vkCmdResetQueryPool vkCmdPipelineBarrier vkCmdCopyBuffer", succeed),
      CALL("vkGetFenceStatus vkResetFences vkQueueWaitIdle vkDestroyDevice vkDestroyInstance",
           succeed),
      // The loader refuses a driver without these.
      CALL("vkGetPhysicalDeviceFeatures vkGetPhysicalDeviceFormatProperties", succeed),
      CALL("vkGetPhysicalDeviceImageFormatProperties", succeed),
      CALL("vkGetPhysicalDeviceSparseImageFormatProperties", succeed),
  };
  (void)owner;
  size_t length = strlen(name);
  for (size_t i = 0; i < sizeof calls / sizeof *calls; i++) {
    const char *found = strstr(calls[i].names, name);
    if (found && (found[length] == ' ' || !found[length])) return calls[i].function;
  }
  return NULL;
}

PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance owner, const char *name) {
  return get_proc(owner, name);
}

VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t *version) {
  if (*version > 5) *version = 5;
  return VK_SUCCESS;
}
