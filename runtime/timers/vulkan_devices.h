// The runner's own look at this machine's Vulkan devices: to choose one for scenes, and for engines
// that give it no queue. It loads Vulkan's loader at run time. This header names nothing of
// Vulkan's.
#pragma once

#include "profiler/timer_check.h"

enum { FG_MAX_VULKAN_DEVICES = 16 };

typedef struct fg_listed_device {
  char renderer[256];
  bool software, has_uuid;
  uint8_t uuid[16];
} fg_listed_device;

typedef struct fg_listed_devices {
  size_t count;
  fg_listed_device items[FG_MAX_VULKAN_DEVICES];
} fg_listed_devices;

// In the loader's order. It opens none of them.
bool fg_vulkan_list_devices(fg_listed_devices *devices, fg_error *error);

typedef struct fg_checked_device {
  char renderer[256], version[32]; // as in the frame stream
  bool finished;                   // if not, `problem` says why
  fg_timer_check check;
  fg_error problem;
} fg_checked_device;

typedef struct fg_checked_devices {
  size_t count;
  fg_checked_device items[FG_MAX_VULKAN_DEVICES];
} fg_checked_devices;

// Checks the timer of each device, or with a `renderer`, of those with that name. Of several that
// are alike, it opens only the first. Fails only if Vulkan cannot be started.
bool fg_vulkan_check_devices(const char *renderer, fg_checked_devices *devices, fg_error *error);
