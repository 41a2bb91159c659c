// Opening a Vulkan device with what OpenGL's rules need, and describing it to gfx/.
#include <limits.h>

#include "gfx/vulkan/formats.h"
#include "timers/vulkan_instance.h"

enum { MOST_EXTENSIONS = 8 };

// The features that the device has, as a chain that both asks for them and enables them.
typedef struct feature_request {
  VkPhysicalDeviceFeatures2 core;
  VkPhysicalDeviceDepthClipControlFeaturesEXT depth_range;
  VkPhysicalDeviceProvokingVertexFeaturesEXT provoking;
  VkPhysicalDeviceLineRasterizationFeaturesEXT lines;
  const char *extensions[MOST_EXTENSIONS];
  uint32_t extension_count;
} feature_request;

static void chain(feature_request *to, void *features, VkStructureType type) {
  VkBaseOutStructure *link = features;
  link->sType = type;
  link->pNext = to->core.pNext;
  to->core.pNext = link;
}

static bool add_extension(const fg_vulkan_device *device, feature_request *to, const char *name) {
  if (!fg_vulkan_has_extension(&device->handles, name)) return false;
  to->extensions[to->extension_count++] = name;
  return true;
}

static bool refuse_lacking(const fg_vulkan_device *device, const char *extension, const char *use,
                           fg_error *error) {
  return fg_fail(error, FG_UNAVAILABLE, "%s lacks %s, which scenes on Vulkan need for %s",
                 device->names.renderer, extension, use);
}

static bool choose_features(fg_vulkan_device *device, bool has_window, feature_request *to,
                            fg_error *error) {
  fg_vulkan_features *has = &device->features;
  to->core.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
  chain(to, &has->v11, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
  chain(to, &has->v12, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  chain(to, &has->v13, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES);
  if (add_extension(device, to, VK_EXT_DEPTH_CLIP_CONTROL_EXTENSION_NAME))
    chain(to, &to->depth_range, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEPTH_CLIP_CONTROL_FEATURES_EXT);
  if (add_extension(device, to, VK_EXT_PROVOKING_VERTEX_EXTENSION_NAME))
    chain(to, &to->provoking, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROVOKING_VERTEX_FEATURES_EXT);
  if (add_extension(device, to, VK_EXT_LINE_RASTERIZATION_EXTENSION_NAME))
    chain(to, &to->lines, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_LINE_RASTERIZATION_FEATURES_EXT);
  has->memory_budget = add_extension(device, to, VK_EXT_MEMORY_BUDGET_EXTENSION_NAME);
  PFN_vkGetPhysicalDeviceFeatures2 get =
      FG_VK_INSTANCE_CALL(&device->handles, vkGetPhysicalDeviceFeatures2);
  get(device->handles.physical_device, &to->core);

  // All stay on, robust access among them, but for those that no scene can use and that may cost.
  has->v11.protectedMemory = VK_FALSE;
  has->v12.bufferDeviceAddress = VK_FALSE;
  has->v12.bufferDeviceAddressCaptureReplay = VK_FALSE;
  has->v12.bufferDeviceAddressMultiDevice = VK_FALSE;
  to->provoking.transformFeedbackPreservesProvokingVertex = VK_FALSE;
  has->v10 = to->core.features;
  has->bresenham_lines = to->lines.bresenhamLines;
  if (!to->depth_range.depthClipControl)
    return refuse_lacking(device, VK_EXT_DEPTH_CLIP_CONTROL_EXTENSION_NAME,
                          "OpenGL's range of depths", error);
  if (!to->provoking.provokingVertexLast)
    return refuse_lacking(device, VK_EXT_PROVOKING_VERTEX_EXTENSION_NAME, "OpenGL's flat varyings",
                          error);
  return !has_window || add_extension(device, to, VK_KHR_SWAPCHAIN_EXTENSION_NAME) ||
         refuse_lacking(device, VK_KHR_SWAPCHAIN_EXTENSION_NAME, "a window", error);
}

static bool choose_family(fg_vulkan_device *device, fg_error *error) {
  const VkQueueFlags both = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT;
  fg_vulkan_queue *handles = &device->handles;
  VkQueueFamilyProperties family;
  for (handles->family = 0; fg_vulkan_read_family(handles, &family, error); handles->family++)
    if ((family.queueFlags & both) == both) return true;
  return fg_fail(error, FG_UNAVAILABLE, "%s has no Vulkan queue that draws",
                 device->names.renderer);
}

static bool make_device(fg_vulkan_device *device, const feature_request *wanted, fg_error *error) {
  fg_vulkan_queue *handles = &device->handles;
  VkDeviceQueueCreateInfo queue = {.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                   .queueFamilyIndex = handles->family,
                                   .queueCount = 1,
                                   .pQueuePriorities = &(float){1}};
  VkDeviceCreateInfo info = {.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                             .pNext = &wanted->core,
                             .queueCreateInfoCount = 1,
                             .pQueueCreateInfos = &queue,
                             .enabledExtensionCount = wanted->extension_count,
                             .ppEnabledExtensionNames = wanted->extensions};
  PFN_vkCreateDevice create = FG_VK_INSTANCE_CALL(handles, vkCreateDevice);
  VkDevice made;
  if (!fg_vulkan_succeeded(create(handles->physical_device, &info, NULL, &made), "vkCreateDevice",
                           error))
    return false;
  handles->device = made;
#define ENTRY(name) FG_SYMBOL_ENTRY(device->raw, name)
  const fg_symbol calls[] = {FG_VULKAN_CALLS(ENTRY)};
  if (!fg_vulkan_load_calls(handles, calls, FG_COUNT(calls), error)) return false;
  device->raw.vkGetDeviceQueue(made, handles->family, 0, &handles->queue);
  return true;
}

static int least(uint32_t a, uint32_t b) {
  uint32_t smaller = a < b ? a : b;
  return smaller < INT_MAX ? (int)smaller : INT_MAX;
}

static fg_device_limits limits_of(const VkPhysicalDeviceLimits *from) {
  VkSampleCountFlags samples =
      from->framebufferColorSampleCounts & from->framebufferDepthSampleCounts;
  while (samples & (samples - 1))
    samples &= samples - 1;
  const uint32_t *groups = from->maxComputeWorkGroupCount;
  return (fg_device_limits){
      .texture_size = least(from->maxImageDimension2D, from->maxFramebufferWidth),
      .texture_3d_size = least(from->maxImageDimension3D, INT_MAX),
      .cube_size = least(from->maxImageDimensionCube, INT_MAX),
      .layers = least(from->maxImageArrayLayers, INT_MAX),
      .samples = (int)samples,
      .color_attachments = least(from->maxColorAttachments, FG_MAX_COLOR_ATTACHMENTS),
      .texture_units =
          least(from->maxPerStageDescriptorSamplers, from->maxPerStageDescriptorSampledImages),
      .image_units = least(from->maxPerStageDescriptorStorageImages, INT_MAX),
      // One is for the loose uniforms.
      .uniform_blocks = least(from->maxPerStageDescriptorUniformBuffers, INT_MAX) - 1,
      .storage_blocks = least(from->maxPerStageDescriptorStorageBuffers, INT_MAX),
      .groups = {least(groups[0], INT_MAX), least(groups[1], INT_MAX), least(groups[2], INT_MAX)},
      .patch_size = least(from->maxTessellationPatchSize, UINT8_MAX), // a byte of a pipeline's key
      .indirect_draws = least(from->maxDrawIndirectCount, INT_MAX),
      .storage_block_size = from->maxStorageBufferRange,
  };
}

static bool describe(fg_vulkan_device *device, fg_error *error) {
  fg_device *base = &device->base;
  const fg_vulkan_queue *handles = &device->handles;
  VkPhysicalDevice physical = handles->physical_device;
  device->names = fg_vulkan_name_device(handles);
  base->renderer = device->names.renderer;
  base->vendor = device->names.vendor;
  base->version = device->names.version;
  VkPhysicalDeviceProperties properties;
  FG_VK_INSTANCE_CALL(handles, vkGetPhysicalDeviceProperties)(physical, &properties);
  if (properties.apiVersion < VK_API_VERSION_1_3)
    return fg_fail(error, FG_UNAVAILABLE, "scenes need Vulkan 1.3, and %s has %s", base->renderer,
                   base->version);
  FG_VK_INSTANCE_CALL(handles, vkGetPhysicalDeviceMemoryProperties)
  (physical, &device->memory_types);
  device->limits = properties.limits;
  base->limits = limits_of(&properties.limits);
  fg_vulkan_choose_formats(device);
  return true;
}

static void offer_features(const fg_vulkan_features *has, bool *features) {
  features[FG_FEATURE_INDIRECT] = has->v10.multiDrawIndirect && has->v10.drawIndirectFirstInstance;
  features[FG_FEATURE_INDIRECT_INSTANCE_ID] =
      features[FG_FEATURE_INDIRECT] && has->v11.shaderDrawParameters;
  features[FG_FEATURE_INDIRECT_COUNT] = features[FG_FEATURE_INDIRECT] && has->v12.drawIndirectCount;
  features[FG_FEATURE_GEOMETRY] = has->v10.geometryShader;
  features[FG_FEATURE_TESSELLATION] = has->v10.tessellationShader;
  features[FG_FEATURE_BC] = has->v10.textureCompressionBC;
}

bool fg_vulkan_open(fg_vulkan_device *device, const fg_device_request *request, fg_error *error) {
  const fg_device_window *window = &request->window;
  fg_vulkan_instance instance;
  if (!fg_vulkan_open_instance(&instance, VK_API_VERSION_1_3, window->extensions,
                               window->extension_count, error))
    return false;
  device->handles = instance.handles;
  if (request->index < 0 || (uint32_t)request->index >= instance.count)
    return fg_fail(error, FG_UNAVAILABLE, "there is no Vulkan device %d: this machine has %u",
                   request->index, instance.count);
  device->handles.physical_device = instance.found[request->index];
  feature_request wanted = {0};
  if (!describe(device, error) || !choose_family(device, error) ||
      !choose_features(device, window->self != NULL, &wanted, error))
    return false;
  device->base.compute = true;
  device->base.pipeline_statistics = device->features.v10.pipelineStatisticsQuery;
  offer_features(&device->features, device->base.features);
  return make_device(device, &wanted, error);
}
