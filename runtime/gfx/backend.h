// The line between gfx/ and a graphics API. Above it, gfx/*.c checks a scene's calls and records
// them as commands. Below it, a backend replays whole lists of commands, and has nothing to check.
//
// To add one, fill in this table in a folder of its own; gfx/null/ is the smallest example. Give it
// a library in runtime/CMakeLists.txt, and choose it in bindings/device.c.
#pragma once

#include "gfx/device.h"
#include "gfx/reflection.h"
#include "gfx/replay.h"

// A point in the GPU's work that the CPU can wait for.
typedef struct fg_fence fg_fence;

struct fg_gfx_backend {
  // gfx/ allocates the backend's structs, zeroed, and frees them.
  size_t device_size;         // its device, whose first member is an fg_device
  size_t resource_size;       // what it keeps for each resource, at `backend_data`
  const fg_call_table *calls; // the driver calls that the meter can time

  // Fills in the device. `close` follows even if it fails.
  bool (*open)(fg_device *device, const fg_device_request *request, fg_error *error);
  void (*close)(fg_device *device);
  // As fg_device_check, for a device that is not yet known to be lost.
  bool (*check)(fg_device *device, fg_error *error);
  // The known work that the timer check times. After a failure there is nothing to destroy.
  bool (*open_loads)(fg_device *device, fg_loads *loads, fg_error *error);

  // Compiles a shader at once, and describes what it takes through reflection.h.
  bool (*compile_shader)(fg_device *device, const fg_shader_desc *desc, fg_reflection *reflection);
  // Runs a list of commands, by way of fg_replay_each, whose result it returns. Every resource but
  // a shader is made by a command. Another scene's list may have run since this scene's last one.
  bool (*replay)(fg_device *device, const fg_replay *replay);
  // Copies a buffer, or all layers of one level of a texture, to `data` before it returns.
  void (*read)(fg_device *device, fg_resource *resource, int level, void *data);
  // What FG_COMMAND_RELEASE does, for the resources that are left when a scene ends. The command
  // that creates the resource may never have been replayed.
  void (*destroy_resource)(fg_device *device, fg_resource *resource);

  // Sends the work so far to the GPU, and gives a fence that follows it.
  fg_fence *(*submit)(fg_device *device);
  // Blocks until `fence` signals, and frees it. With NULL, blocks until all work so far is done.
  void (*wait)(fg_device *device, fg_fence *fence);
  // Stretches `from`'s first colour over `area` of `to`, or of the window if `to` is NULL.
  void (*present)(fg_device *device, const fg_target *from, const fg_target *to, fg_rect area);

  // These may be NULL. device.h says what they do.
  void (*wrap_calls)(fg_device *device);
  bool (*read_uuid)(const fg_device *device, uint8_t uuid[FG_UUID_SIZE]);
  bool (*read_memory)(const fg_device *device, fg_device_memory *memory);
  size_t (*read_heaps)(const fg_device *device, fg_stream_heap heaps[FG_MAX_HEAPS]);
};
