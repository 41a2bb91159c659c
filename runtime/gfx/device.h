// A GPU as scenes use it, whatever the graphics API: its name, its limits, its timer and its
// health.
#pragma once

#include <stdint.h>

#include "base/symbols.h"
#include "counters/meter.h"
#include "profiler/stream.h"
#include "profiler/timer_check.h"

typedef struct fg_gfx_backend fg_gfx_backend;

typedef struct fg_device_limits {
  int texture_size, texture_3d_size, cube_size, layers, samples, color_attachments;
  int texture_units, image_units, uniform_blocks, storage_blocks, groups[3];
  int patch_size, indirect_draws; // the most vertices in a patch, and draws in one indirect call
  int64_t storage_block_size;
} fg_device_limits;

// What some devices lack. gfx/ refuses each where it is lacking, so a backend never meets it there.
typedef enum fg_feature {
  FG_FEATURE_INDIRECT,       // several draws in a call, each with a first instance; and dispatches
  FG_FEATURE_INDIRECT_COUNT, // the number of draws comes from a buffer
  FG_FEATURE_INDIRECT_INSTANCE_ID, // gl_InstanceID leaves out the first instance
  FG_FEATURE_GEOMETRY,
  FG_FEATURE_TESSELLATION,
  FG_FEATURE_BC, // all of bc1 to bc7
  FG_FEATURE_COUNT,
} fg_feature;
// As `requires` names them. Ends with NULL.
extern const char *const fg_feature_names[FG_FEATURE_COUNT + 1];
// As messages name them.
extern const char *const fg_feature_phrases[FG_FEATURE_COUNT];

typedef struct fg_device {
  const fg_gfx_backend *backend;
  fg_meter *meter; // times the driver calls that a scene's commands make
  bool vsync;      // for a backend that shows its window's pictures itself
  // The backend fills in the rest.
  fg_timer timer;
  const char *renderer, *vendor, *version;
  fg_device_limits limits;
  bool compute, pipeline_statistics;
  bool features[FG_FEATURE_COUNT];
  bool lost;
} fg_device;

// A platform's window, for an API that presents through a surface. It outlives the device.
typedef struct fg_device_window {
  void *self;
  const char *const *extensions; // that the instance needs
  uint32_t extension_count;
  // Takes a VkInstance, and fills in a VkSurfaceKHR, which the backend destroys.
  bool (*create_surface)(void *self, void *instance, void *surface, fg_error *error);
  void (*pixel_size)(void *self, int *width, int *height);
} fg_device_window;

// Which device to open. Each backend reads its own part.
typedef struct fg_device_request {
  // OpenGL: a platform's, whose context must stay current until the device is destroyed.
  fg_get_proc get_proc;
  // Vulkan: its place in vkEnumeratePhysicalDevices, and a window, whose `self` is NULL for none.
  // With a window, the backend's `present` also shows the picture: no platform swaps it.
  int index;
  fg_device_window window;
} fg_device_request;

fg_device *fg_device_create(const fg_gfx_backend *backend, const fg_device_request *request,
                            fg_error *error);
void fg_device_destroy(fg_device *device);

// Fails if the driver has reported an error or a reset since the last check. It waits for a
// threaded driver, so it has no place in the middle of a frame.
bool fg_device_check(fg_device *device, fg_error *error);

// Fails, with how to skip a test, unless the device has the feature.
bool fg_device_require(const fg_device *device, fg_feature feature, fg_error *error);

// Marks the device as lost, and fails.
bool fg_device_lose(fg_device *device, fg_error *error);

// Blocks until all work so far is done. The wait counts in no metric.
void fg_device_wait_idle(fg_device *device);

// Runs the timer check on the backend's known work. Not inside a frame. A wrong timer is a verdict
// in `result`, not a failure.
bool fg_device_check_timer(fg_device *device, fg_timer_check *result, fg_error *error);

// Call it after the meter's groups have changed, so that the calls that joined one are timed.
void fg_device_wrap_calls(fg_device *device);

// The adapter is the physical GPU under a device.

enum { FG_UUID_SIZE = 16 };

// Bytes for the whole adapter, whichever process holds them.
typedef struct fg_device_memory {
  const char *extension; // that gave the figures
  int64_t total;         // 0 if the extension has none
  int64_t free;
} fg_device_memory;

// False if the driver gives no UUID, or the device spans several adapters.
bool fg_device_uuid(const fg_device *device, uint8_t uuid[FG_UUID_SIZE]);

// False if the driver has no figures, or impossible ones.
bool fg_device_read_memory(const fg_device *device, fg_device_memory *memory);

// This process's usage and budget in each heap. Returns how many there are: 0 if the API does not
// say.
size_t fg_device_read_heaps(const fg_device *device, fg_stream_heap heaps[FG_MAX_HEAPS]);
