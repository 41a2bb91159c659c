// A Vulkan device's life, its errors, its timer and its fences, and the backend's table.
#include "gfx/vulkan/device.h"

#include "gfx/vulkan/backend.h"
#include "gfx/vulkan/barriers.h"
#include "gfx/vulkan/images.h"
#include "gfx/vulkan/swapchain.h"
#include "timers/vulkan_instance.h"
#include "timers/vulkan_loads.h"

bool fg_vulkan_note_failure(fg_vulkan_device *device, VkResult result, const char *what) {
  if (result == VK_ERROR_DEVICE_LOST) device->base.lost = true;
  if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
    return FG_VULKAN_REFUSE(device, FG_NO_MEMORY, "the driver ran out of memory");
  return device->problem.status == FG_OK && fg_vulkan_succeeded(result, what, &device->problem);
}

bool fg_vulkan_note_no_memory(fg_vulkan_device *device) {
  return device->problem.status == FG_OK && fg_fail_memory(&device->problem);
}

static bool check(fg_device *base, fg_error *error) {
  fg_error *problem = &((fg_vulkan_device *)base)->problem;
  if (problem->status == FG_OK) return true;
  *error = *problem;
  problem->status = FG_OK;
  return false;
}

static void wrap_calls(fg_device *base) {
  fg_vulkan_device *device = (fg_vulkan_device *)base;
#define WRAP(name) \
  device->vk.name = (PFN_##name)fg_meter_wrap(base->meter, #name, (fg_proc)device->raw.name);
  FG_VULKAN_CALLS(WRAP)
}

// What the timer asks of its recording.

static fg_vulkan_device *device_of(fg_vulkan_recording *recording) {
  return (fg_vulkan_device *)((char *)recording - offsetof(fg_vulkan_device, recording));
}

static void submit_and_wait(fg_vulkan_recording *recording) {
  fg_vulkan_finish(device_of(recording), &device_of(recording)->raw);
}

static void end_pass(fg_vulkan_recording *recording) {
  fg_vulkan_pass_end(device_of(recording), &device_of(recording)->raw);
}

static void barrier(fg_vulkan_recording *recording) {
  fg_vulkan_barrier(device_of(recording), &device_of(recording)->raw);
}

static void wait_without_timestamps(void *self) {
  submit_and_wait(&((fg_vulkan_device *)self)->recording);
}

static bool open_device(fg_device *base, const fg_device_request *request, fg_error *error) {
  fg_vulkan_device *device = (fg_vulkan_device *)base;
  device->span = 1;
  device->recording = (fg_vulkan_recording){
      .submit_and_wait = submit_and_wait, .end_pass = end_pass, .barrier = barrier};
  if (!fg_vulkan_open(device, request, error)) return false;
  wrap_calls(base);
  if (!fg_vulkan_queue_open(device)) return check(base, error);
  if (request->window.self && !fg_vulkan_swapchain_open(device, &request->window, error))
    return false;
  VkQueueFamilyProperties family;
  if (!fg_vulkan_read_family(&device->handles, &family, error)) return false;
  base->timer = (fg_timer){.self = device, .wait_idle = wait_without_timestamps};
  return !family.timestampValidBits ||
         fg_vulkan_timer_create(&base->timer, &device->handles, &device->recording,
                                FG_VULKAN_ANY_STAMPS, error);
}

static void close_device(fg_device *base) {
  fg_vulkan_device *device = (fg_vulkan_device *)base;
  const fg_vulkan_queue *handles = &device->handles;
  if (handles->queue) {
    fg_vulkan_queue_close(device);
    fg_vulkan_swapchain_close(device);
    if (base->timer.destroy) base->timer.destroy(base->timer.self);
    device->raw.vkDestroyQueryPool(handles->device, device->statistics, NULL);
    fg_vulkan_destroy_samplers(device);
    fg_vulkan_scratch_trim(device, false);
    fg_vulkan_free_empty_blocks(device);
  }
  if (handles->device) FG_VK_INSTANCE_CALL(handles, vkDestroyDevice)(handles->device, NULL);
  if (handles->instance) fg_vulkan_close_instance(handles);
}

// The loads' pass must end wherever a scene's would, so the device keeps them.

static void issue_load(void *self, const fg_load *load) {
  const fg_vulkan_device *device = self;
  device->loads.issue(device->loads.self, load);
}

static void end_load_pass(void *self) {
  fg_vulkan_device *device = self;
  fg_vulkan_pass_end(device, &device->raw);
}

static void destroy_loads(void *self) {
  fg_vulkan_device *device = self;
  fg_vulkan_finish(device, &device->raw);
  device->loads.destroy(device->loads.self);
  device->loads = (fg_loads){0};
}

static bool open_loads(fg_device *base, fg_loads *loads, fg_error *error) {
  fg_vulkan_device *device = (fg_vulkan_device *)base;
  if (!fg_vulkan_loads_create(loads, &device->handles, &device->recording, error)) return false;
  device->loads = *loads;
  loads->self = device;
  loads->issue = issue_load;
  loads->end_pass = end_load_pass;
  loads->destroy = destroy_loads;
  return true;
}

// A fence is its submission's number.
static fg_fence *submit(fg_device *base) {
  fg_vulkan_device *device = (fg_vulkan_device *)base;
  uintptr_t number = fg_vulkan_submit(device, &device->raw);
  fg_vulkan_scratch_trim(device, true);
  return (fg_fence *)number; // NOLINT(performance-no-int-to-ptr)
}

static void wait_for_fence(fg_device *base, fg_fence *fence) {
  fg_vulkan_device *device = (fg_vulkan_device *)base;
  if (fence)
    fg_vulkan_wait(device, &device->raw, (uintptr_t)fence);
  else
    fg_vulkan_finish(device, &device->raw);
}

const fg_gfx_backend fg_vulkan_backend = {
    .device_size = sizeof(fg_vulkan_device),
    .resource_size = sizeof(fg_vulkan_object),
    .calls = &fg_vulkan_call_table,
    .open = open_device,
    .close = close_device,
    .check = check,
    .open_loads = open_loads,
    .compile_shader = fg_vulkan_compile_shader,
    .replay = fg_vulkan_replay,
    .read = fg_vulkan_read,
    .destroy_resource = fg_vulkan_destroy_resource,
    .submit = submit,
    .wait = wait_for_fence,
    .present = fg_vulkan_present,
    .wrap_calls = wrap_calls,
    .read_uuid = fg_vulkan_read_adapter_uuid,
    .read_memory = fg_vulkan_read_adapter_memory,
    .read_heaps = fg_vulkan_read_own_heaps,
};
