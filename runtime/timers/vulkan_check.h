// Runs the timer check on a Vulkan queue, with a command buffer of its own.
#pragma once

#include "profiler/timer_check.h"
#include "timers/vulkan_api.h"

// It submits to the queue and waits, so no other thread may use that meanwhile. As with
// fg_timer_check_run, a wrong timer is a verdict and not a failure.
bool fg_vulkan_check_timer(const fg_vulkan_queue *queue, fg_timer_check *result, fg_error *error);
