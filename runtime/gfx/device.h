// An OpenGL context as scenes use it: its functions, its limits and its health.
#pragma once

#include <glad/gl.h>

#include "base/symbols.h"
#include "counters/meter.h"
#include "profiler/timer.h"

typedef struct fg_device_limits {
  int texture_size, texture_3d_size, cube_size, layers, samples, color_attachments;
  int texture_units, image_units, uniform_blocks, storage_blocks, groups[3];
  GLint64 storage_block_size;
} fg_device_limits;

typedef struct fg_device {
  GladGLContext gl;  // for a scene's work
  GladGLContext raw; // for the runner's own calls, which count in no metric
  fg_get_proc get_proc;
  fg_meter *meter; // times the calls in `gl`
  fg_timer timer;
  const char *renderer, *vendor, *version;
  fg_device_limits limits;
  bool compute, pipeline_statistics;
  bool lost;
} fg_device;

// Wraps the current context, which must stay current until the device is destroyed.
fg_device *fg_device_create(fg_get_proc get_proc, fg_error *error);
void fg_device_destroy(fg_device *device);

// Loads `gl` again, after the meter's groups have changed.
void fg_device_wrap(fg_device *device);

// Fails if the driver has reported an error or a reset since the last check. It waits for a
// threaded driver, so it has no place in the middle of a frame.
bool fg_device_check(fg_device *device, fg_error *error);

// Marks the device as lost, and fails.
bool fg_device_lose(fg_device *device, fg_error *error);

// Blocks until `fence` signals, then deletes it. `gl` is one of the device's two tables.
void fg_device_wait(fg_device *device, const GladGLContext *gl, GLsync fence);
// The same for a new fence: blocks until all work so far is done.
void fg_device_wait_idle(fg_device *device, const GladGLContext *gl);
