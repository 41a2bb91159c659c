// The baseline of draws.lua on Vulkan: a loop by hand, which gives each draw a new uniform through
// a dynamic offset, as the backend does. Only the objects that it draws with are the backend's.
// `bench_bare_vulkan DEVICE DRAWS FRAMES` prints the time that each frame took to record, in ms.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bare_shaders.h"
#include "base/clock.h"
#include "gfx/gfx_internal.h"
#include "gfx/vulkan/backend.h"
#include "gfx/vulkan/draw.h"
#include "gfx/vulkan/shader.h"

static void require(bool succeeded, const fg_error *error) {
  if (succeeded) return;
  fprintf(stderr, "%s\n", error->message);
  exit(3);
}

static VkDescriptorSet make_set(fg_vulkan_device *device, const fg_vulkan_program *program,
                                VkBuffer uniforms) {
  const fg_program_block *block = &program->linked.blocks[FG_VALUES_LOOSE];
  VkWriteDescriptorSet write = {.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                .dstSet = fg_vulkan_take_set(device, program->set_layout),
                                .dstBinding = block->binding,
                                .descriptorCount = 1,
                                .descriptorType = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC,
                                .pBufferInfo = &(VkDescriptorBufferInfo){uniforms, 0, block->size}};
  require(write.dstSet, &device->problem);
  device->raw.vkUpdateDescriptorSets(device->handles.device, 1, &write, 0, NULL);
  return write.dstSet;
}

// The pipeline and its state are bound, and a pass is open.
static uint64_t time_draws(fg_vulkan_device *device, const fg_vulkan_program *program, long draws) {
  const fg_vulkan_calls *vk = &device->raw;
  VkCommandBuffer commands = device->recording.commands;
  size_t stride = device->limits.minUniformBufferOffsetAlignment;
  if (stride < 4 * sizeof(float)) stride = 4 * sizeof(float);
  fg_vulkan_scratch uniforms;
  require(fg_vulkan_scratch_take(device, FG_SCRATCH_UNIFORMS, (size_t)draws * stride, &uniforms),
          &device->problem);
  VkDescriptorSet set = make_set(device, program, uniforms.buffer);
  uint64_t began = fg_now();
  for (long draw = 0; draw < draws; draw++) {
    float at[] = {(float)(draw % 100) / 50 - 1, (float)draw / 5000 - 1};
    memcpy(uniforms.bytes + (size_t)draw * stride, at, sizeof at);
    uint32_t offset = (uint32_t)(uniforms.offset + (size_t)draw * stride);
    vk->vkCmdBindDescriptorSets(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, program->layout, 0, 1,
                                &set, 1, &offset);
    vk->vkCmdDraw(commands, 3, 1, 0, 0);
  }
  return fg_now() - began;
}

int main(int argc, char **argv) {
  if (argc != 4) {
    fputs("usage: bench_bare_vulkan DEVICE DRAWS FRAMES\n", stderr);
    return 2;
  }
  long draws = strtol(argv[2], NULL, 10), frames = strtol(argv[3], NULL, 10);
  fg_error error;
  fg_device_request request = {.index = (int)strtol(argv[1], NULL, 10)};
  fg_device *base = fg_device_create(&fg_vulkan_backend, &request, &error);
  require(base, &error);
  fg_gfx *gfx = fg_gfx_create(base, SIDE, SIDE, &error);
  require(gfx, &error);
  fg_handle handle =
      fg_shader_create(gfx, &(fg_shader_desc){.vertex = VERTEX, .fragment = FRAGMENT});
  require(handle && fg_draw(gfx, &(fg_draw_desc){.shader = handle}), fg_gfx_error(gfx));

  fg_vulkan_device *device = (fg_vulkan_device *)base;
  const fg_shader *shader = fg_handles_get(&gfx->handles, handle);
  for (long frame = 0; frame < frames; frame++) {
    fg_vulkan_draw(device, &(fg_draw_command){.shader = shader, .count = 3, .instances = 1});
    printf("%.6f\n", (double)time_draws(device, fg_vulkan_program_of(shader), draws) / 1e6);
    fg_device_wait_idle(base);
  }
  require(fg_device_check(base, &error), &error);
  fg_gfx_destroy(gfx);
  fg_device_destroy(base);
  return 0;
}
