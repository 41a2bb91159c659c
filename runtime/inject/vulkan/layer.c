// The layer's entry points, and the program's instances.
#include <string.h>

#include "inject/hooks.h"
#include "inject/settings.h"
#include "inject/vulkan/device.h"
#include "inject/window_placement.h"
#include "inject/windows.h"

enum { MAX_INSTANCES = 64 };

fg_stopwatch fg_vk_stopwatch;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static fg_vk_instance instances[MAX_INSTANCES];

static fg_vk_instance *find_instance(const void *key) {
  for (fg_vk_instance *each = instances; each < instances + MAX_INSTANCES; each++)
    if (each->key == key) return each;
  return NULL;
}

const fg_vk_instance *fg_vk_instance_of(const void *handle) {
  return find_instance(fg_vk_key_of(handle));
}

static void describe(fg_vk_instance *instance, const VkInstanceCreateInfo *info) {
  const VkApplicationInfo *application = info->pApplicationInfo;
  const char *engine = application && application->pEngineName ? application->pEngineName : "";
  // Zink draws an OpenGL program's frames, which are measured as such.
  instance->is_left_alone = !fg_settings_get()->wanted || strcmp(engine, "mesa zink") == 0;
  instance->version = application ? application->apiVersion : 0;
  instance->has_properties2 = false;
  for (uint32_t i = 0; i < info->enabledExtensionCount; i++)
    if (strcmp(info->ppEnabledExtensionNames[i],
               VK_KHR_GET_PHYSICAL_DEVICE_PROPERTIES_2_EXTENSION_NAME) == 0)
      instance->has_properties2 = true;
}

static VkResult VKAPI_CALL create_instance(const VkInstanceCreateInfo *info,
                                           const VkAllocationCallbacks *allocator,
                                           VkInstance *handle) {
  const VkStructureType type = VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO;
  VkLayerInstanceCreateInfo *link = fg_vk_find_in_chain(info->pNext, type);
  while (link && link->function != VK_LAYER_LINK_INFO)
    link = fg_vk_find_in_chain(link->pNext, type);
  if (!link) return VK_ERROR_INITIALIZATION_FAILED;
  PFN_vkGetInstanceProcAddr get_proc = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
  link->u.pLayerInfo = link->u.pLayerInfo->pNext;
  PFN_vkCreateInstance create = (PFN_vkCreateInstance)get_proc(NULL, "vkCreateInstance");
  VkResult result = create(info, allocator, handle);
  if (result != VK_SUCCESS) return result;

  pthread_mutex_lock(&lock);
  if (!fg_vk_stopwatch.began) fg_stopwatch_start(&fg_vk_stopwatch);
  fg_vk_instance *added = find_instance(NULL);
  if (added) {
    added->handle = *handle;
    added->get_proc = get_proc;
    // Asked later, the loader may answer with this layer's own hooks.
    added->create_xcb_surface = get_proc(*handle, "vkCreateXcbSurfaceKHR");
    added->create_xlib_surface = get_proc(*handle, "vkCreateXlibSurfaceKHR");
    added->destroy = (PFN_vkDestroyInstance)get_proc(*handle, "vkDestroyInstance");
    added->destroy_surface = (PFN_vkDestroySurfaceKHR)get_proc(*handle, "vkDestroySurfaceKHR");
    describe(added, info);
    added->key = fg_vk_key_of(*handle);
  }
  pthread_mutex_unlock(&lock);
  if (added) return VK_SUCCESS;
  ((PFN_vkDestroyInstance)get_proc(*handle, "vkDestroyInstance"))(*handle, allocator);
  return VK_ERROR_OUT_OF_HOST_MEMORY;
}

static void VKAPI_CALL destroy_instance(VkInstance handle, const VkAllocationCallbacks *allocator) {
  fg_vk_instance *instance = find_instance(fg_vk_key_of(handle));
  PFN_vkDestroyInstance destroy = instance->destroy;
  instance->key = NULL; // first, since another thread's new instance may get the same one
  destroy(handle, allocator);
}

static void VKAPI_CALL destroy_surface(VkInstance handle, VkSurfaceKHR surface,
                                       const VkAllocationCallbacks *allocator) {
  const fg_vk_instance *instance = fg_vk_instance_of(handle);
  if (!instance->is_left_alone) fg_windows_forget(surface);
  instance->destroy_surface(handle, surface, allocator);
}

// The structures for XCB and for Xlib both begin so. Spelled out, so that building needs no X
// headers.
typedef struct x_surface_info {
  VkStructureType type;
  const void *next;
  VkFlags flags;
  void *connection;
  uint32_t window;
} x_surface_info;

typedef VkResult(VKAPI_PTR *create_x_surface_call)(VkInstance, const x_surface_info *,
                                                   const VkAllocationCallbacks *, VkSurfaceKHR *);

static VkResult VKAPI_CALL create_x_surface(VkInstance handle, const x_surface_info *info,
                                            const VkAllocationCallbacks *allocator,
                                            VkSurfaceKHR *surface) {
  bool is_xcb = info->type == VK_STRUCTURE_TYPE_XCB_SURFACE_CREATE_INFO_KHR;
  const fg_vk_instance *instance = fg_vk_instance_of(handle);
  create_x_surface_call create = (create_x_surface_call)(is_xcb ? instance->create_xcb_surface
                                                                : instance->create_xlib_surface);
  VkResult result = create(handle, info, allocator, surface);
  if (result == VK_SUCCESS) fg_placement_note_surface(*surface, info->window);
  return result;
}

static PFN_vkVoidFunction VKAPI_CALL get_instance_proc(VkInstance handle, const char *name) {
  static const struct {
    const char *name;
    PFN_vkVoidFunction hook;
  } always[] = {
      {"vkGetInstanceProcAddr", (PFN_vkVoidFunction)get_instance_proc},
      {"vkGetDeviceProcAddr", (PFN_vkVoidFunction)fg_vkGetDeviceProcAddr},
      {"vkCreateInstance", (PFN_vkVoidFunction)create_instance},
      {"vkDestroyInstance", (PFN_vkVoidFunction)destroy_instance},
      {"vkCreateDevice", (PFN_vkVoidFunction)fg_vkCreateDevice},
  };
  for (size_t i = 0; i < FG_COUNT(always); i++)
    if (strcmp(name, always[i].name) == 0) return always[i].hook;
  const fg_vk_instance *instance = handle ? fg_vk_instance_of(handle) : NULL;
  PFN_vkVoidFunction next = instance ? instance->get_proc(handle, name) : NULL;
  if (!next || instance->is_left_alone) return next;
  if (strcmp(name, "vkDestroySurfaceKHR") == 0) return (PFN_vkVoidFunction)destroy_surface;
  if (strcmp(name, "vkCreateXcbSurfaceKHR") == 0 || strcmp(name, "vkCreateXlibSurfaceKHR") == 0)
    return (PFN_vkVoidFunction)create_x_surface;
  // The loader asks here for the device calls of instance extensions, such as labels.
  PFN_vkVoidFunction hook = fg_vk_find_hook(name);
  return hook ? hook : next;
}

// The manifest names it. Under Vulkan's own name, it would be found in a process that only
// preloads.
FG_EXPORT VkResult framegate_negotiate_layer(VkNegotiateLayerInterface *interface) {
  if (interface->loaderLayerInterfaceVersion < 2) return VK_ERROR_INITIALIZATION_FAILED;
  interface->loaderLayerInterfaceVersion = 2;
  interface->pfnGetInstanceProcAddr = get_instance_proc;
  interface->pfnGetDeviceProcAddr = fg_vkGetDeviceProcAddr;
  interface->pfnGetPhysicalDeviceProcAddr = NULL;
  return VK_SUCCESS;
}
