// The timer check's known work for Vulkan 1.0, with a private target and buffer. It needs no
// feature. Draws go into one render pass, as an engine's do, and dispatches after it.
#pragma once

#include "profiler/timer_check_loads.h"
#include "timers/vulkan_timer.h"

// The loads are those that the queue's family can run, and go into `recording`. Destroy them once
// the queue is idle. After a failure there is nothing to destroy.
bool fg_vulkan_loads_create(fg_loads *loads, const fg_vulkan_queue *queue,
                            const fg_vulkan_recording *recording, fg_error *error);
