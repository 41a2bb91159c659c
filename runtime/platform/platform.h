// Ways to get an OpenGL context or a window. Each loads its library on first use, so none is needed
// to start.
#pragma once

#include "base/symbols.h"
#include "platform/window.h"

// What is known of a device without opening it.
typedef struct fg_device_listing {
  bool software;
  const char *drm_file; // such as "/dev/dri/card1"; NULL if the driver names none
} fg_device_listing;

typedef struct fg_platform {
  const char *name;
  // How many devices `open` can choose from: at least 1, or 0 on failure.
  int (*count_devices)(fg_error *error);
  // Makes a core context of version 3.3 or later current on this thread. NULL on failure.
  void *(*open)(int device, fg_error *error);
  void (*close)(void *context);
  fg_get_proc get_proc;
  const fg_window_calls *window; // NULL if its contexts have none
  // NULL if the platform knows nothing of its devices. Call `count_devices` first.
  fg_device_listing (*describe_device)(int device);
} fg_platform;

// NULL, with an error, for a platform that was left out of this build.
const fg_platform *fg_platform_find(const char *name, fg_error *error);

extern const fg_platform fg_platform_egl, fg_platform_glfw, fg_platform_sdl;

// For the platforms: the kinds of context to ask a driver for, best first.
typedef struct fg_context_request {
  int major, minor;
  bool reports_resets;
} fg_context_request;

// Starts from a zeroed request. False after the last one.
bool fg_next_context_request(fg_context_request *request);
