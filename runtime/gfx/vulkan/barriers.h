// Barriers, only where work depends on earlier work. Each orders everything, so that one serves all
// the resources that were used before it. A command asks of each of its resources whether it must
// wait, sets at most one barrier, and then notes its own uses.
#pragma once

#include "gfx/vulkan/device.h"

static inline bool fg_vulkan_overlaps(const fg_vulkan_device *device, const fg_vulkan_use *use,
                                      fg_vulkan_range range) {
  return use->span == device->span && range.first < use->range.end && use->range.first < range.end;
}

static inline bool fg_vulkan_must_wait(const fg_vulkan_device *device, const fg_resource *resource,
                                       fg_vulkan_range range, bool writes) {
  const fg_vulkan_object *object = fg_vulkan_object_of(resource);
  return fg_vulkan_overlaps(device, &object->written, range) ||
         (writes && fg_vulkan_overlaps(device, &object->read, range));
}

static inline void fg_vulkan_note_use(fg_vulkan_device *device, const fg_resource *resource,
                                      fg_vulkan_range range, bool writes) {
  fg_vulkan_object *object = fg_vulkan_object_of(resource);
  fg_vulkan_use *use = writes ? &object->written : &object->read;
  if (use->span != device->span) *use = (fg_vulkan_use){device->span, range};
  if (range.first < use->range.first) use->range.first = range.first;
  if (range.end > use->range.end) use->range.end = range.end;
  device->span_has_work = true;
}

// `level` may be FG_ALL_LEVELS, and `layer` FG_ALL_LAYERS.
static inline fg_vulkan_range fg_vulkan_layers(const fg_texture *texture, int level, int layer,
                                               int count) {
  if (level == FG_ALL_LEVELS) return FG_VULKAN_WHOLE;
  uint32_t first = (uint32_t)(level * texture->desc.layers);
  if (layer == FG_ALL_LAYERS)
    return (fg_vulkan_range){first, first + (uint32_t)texture->desc.layers};
  return (fg_vulkan_range){first + (uint32_t)layer, first + (uint32_t)(layer + count)};
}

// Ends the pass first. `calls` is one of the device's two tables.
void fg_vulkan_barrier(fg_vulkan_device *device, const fg_vulkan_calls *calls);
// All three steps for a command outside any pass that uses one resource. It ends the pass.
void fg_vulkan_use_alone(fg_vulkan_device *device, const fg_resource *resource,
                         fg_vulkan_range range, bool writes);
// Lets the CPU read what transfers have written, once they are done.
void fg_vulkan_barrier_for_host(fg_vulkan_device *device);
// Takes a new image to the general layout.
void fg_vulkan_barrier_for_new_image(fg_vulkan_device *device, VkImage image,
                                     VkImageAspectFlags aspects);
