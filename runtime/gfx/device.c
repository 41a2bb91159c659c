#include "gfx/device.h"

#include <stdlib.h>

#include "gfx/backend.h"

fg_device *fg_device_create(const fg_gfx_backend *backend, fg_get_proc get_proc, fg_error *error) {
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
  if (backend->open(device, get_proc, error)) return device;
  fg_device_destroy(device);
  return NULL;
}

void fg_device_destroy(fg_device *device) {
  if (!device) return;
  device->backend->close(device);
  free(device->meter);
  free(device);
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
