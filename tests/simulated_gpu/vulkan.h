// The model behind a timer and loads that behave as Vulkan's do: commands are only recorded until
// the queue is waited for, and timestamps count ticks.
#pragma once

#include "model.h"
#include "profiler/timer.h"
#include "profiler/timer_check_loads.h"

fg_timer simulated_vulkan_timer(gpu_model *gpu);
fg_loads simulated_vulkan_loads(gpu_model *gpu);
