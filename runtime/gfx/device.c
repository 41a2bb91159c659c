#include "gfx/device.h"

#include <stdlib.h>

#include "gfx/backend.h"

const char *const fg_feature_names[FG_FEATURE_COUNT + 1] = {
    [FG_FEATURE_INDIRECT] = "indirect",
    [FG_FEATURE_INDIRECT_COUNT] = "indirect_count",
    [FG_FEATURE_INDIRECT_INSTANCE_ID] = "indirect_instance_id",
    [FG_FEATURE_GEOMETRY] = "geometry",
    [FG_FEATURE_TESSELLATION] = "tessellation",
    [FG_FEATURE_BC] = "bc",
};

const char *const fg_feature_phrases[FG_FEATURE_COUNT] = {
    [FG_FEATURE_INDIRECT] = "indirect draws and dispatches",
    [FG_FEATURE_INDIRECT_COUNT] = "draw counts that come from a buffer",
    [FG_FEATURE_INDIRECT_INSTANCE_ID] = "gl_InstanceID and SV_InstanceID in indirect draws",
    [FG_FEATURE_GEOMETRY] = "geometry shaders",
    [FG_FEATURE_TESSELLATION] = "tessellation shaders",
    [FG_FEATURE_BC] = "the compressed formats bc1 to bc7",
};

fg_device *fg_device_create(const fg_gfx_backend *backend, const fg_device_request *request,
                            fg_error *error) {
  fg_device *device = calloc(1, backend->device_size);
  fg_meter *meter = fg_meter_create(backend->calls);
  if (!device || !meter) {
    free(device);
    free(meter);
    fg_fail_memory(error);
    return NULL;
  }
  device->backend = backend;
  device->meter = meter;
  fg_current_meter = meter;
  if (backend->open(device, request, error)) return device;
  fg_device_destroy(device);
  return NULL;
}

void fg_device_destroy(fg_device *device) {
  if (!device) return;
  device->backend->close(device);
  free(device->meter);
  free(device);
}

bool fg_device_require(const fg_device *device, fg_feature feature, fg_error *error) {
  return device->features[feature] ||
         fg_fail(error, FG_UNAVAILABLE,
                 "this device (%s, %s) lacks %s; requires = \"%s\" skips a test here",
                 device->renderer, device->version, fg_feature_phrases[feature],
                 fg_feature_names[feature]);
}

bool fg_device_lose(fg_device *device, fg_error *error) {
  device->lost = true;
  return fg_fail(error, FG_LOST, "the device was lost (a GPU reset or a driver fault)");
}

bool fg_device_check(fg_device *device, fg_error *error) {
  // A driver reports a reset only while it lasts, so the device remembers it.
  if (device->lost) return fg_device_lose(device, error);
  return device->backend->check(device, error);
}

void fg_device_wait_idle(fg_device *device) {
  device->backend->wait(device, NULL);
}

bool fg_device_check_timer(fg_device *device, fg_timer_check *result, fg_error *error) {
  fg_loads loads;
  if (!device->backend->open_loads(device, &loads, error)) return false;
  bool finished = fg_timer_check_run(&device->timer, &loads, result, error);
  loads.destroy(loads.self);
  if (!finished && error->status == FG_LOST) device->lost = true;
  return fg_device_check(device, error) && finished;
}

void fg_device_wrap_calls(fg_device *device) {
  if (device->backend->wrap_calls) device->backend->wrap_calls(device);
}

bool fg_device_uuid(const fg_device *device, uint8_t uuid[FG_UUID_SIZE]) {
  return device->backend->read_uuid && device->backend->read_uuid(device, uuid);
}

bool fg_device_read_memory(const fg_device *device, fg_device_memory *memory) {
  return device->backend->read_memory && device->backend->read_memory(device, memory);
}

size_t fg_device_read_heaps(const fg_device *device, fg_stream_heap heaps[FG_MAX_HEAPS]) {
  return device->backend->read_heaps ? device->backend->read_heaps(device, heaps) : 0;
}
