// How a profiler that is linked into an engine hands its frames to the preloaded library, so
// that they count once, with the engine's sections and the driver's counters together.
//
// The linked library looks the entry point up with dlsym(RTLD_DEFAULT, FG_HANDOVER_SYMBOL). If it
// is there and `adopt` succeeds, it streams nothing itself, and passes on its frame and section
// calls. The two may come from different releases, so members are only ever appended.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "base/symbols.h"

#define FG_HANDOVER_SYMBOL "framegate_handover"
// On Vulkan, the layer gives the entry point under this name, through vkGetDeviceProcAddr.
#define FG_VULKAN_HANDOVER_CALL "vkGetFramegateHandover"

// All of these act on the context that is current on the calling thread.
typedef struct fg_handover {
  size_t size; // of this struct

  // From now on the context's frames and sections are those of the calls below, and no longer its
  // swaps and debug groups. False if the preloaded library does not know the context.
  bool (*adopt)(void);
  // The driver's own function behind one that the engine's loader gave. The linked profiler's
  // timer should call these, or its waits will count as the engine's.
  fg_proc (*unhooked)(const char *name, fg_proc loaded);

  // Misuse drops the frame. A swap between two frames counts in the earlier one's wait_api.
  void (*frame_begin)(void);
  void (*section_begin)(const char *name, size_t length);
  void (*section_end)(void);
  void (*frame_end)(void);
  // Drops the open frame. The runner gets the warning, unless it is NULL.
  void (*spoil)(const char *warning);

  // For Vulkan, which has no current context, and no `unhooked`: names the profiler and the command
  // buffer that this thread's next calls are about.
  void (*select)(const void *profiler, void *commands);
} fg_handover;

typedef const fg_handover *(*fg_handover_entry)(void);
