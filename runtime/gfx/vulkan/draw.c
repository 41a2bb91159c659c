#include "gfx/vulkan/draw.h"

#include <string.h>

#include "gfx/vulkan/barriers.h"
#include "gfx/vulkan/shader.h"

void fg_vulkan_set_uniform(const fg_uniform_command *command) {
  fg_vulkan_program *program = fg_vulkan_program_of(command->shader);
  const fg_program_value *value = &program->linked.values.items[command->uniform->location];
  fg_program_store(value, command->values, (size_t)command->elements,
                   program->values[value->block]);
  program->has_changed[value->block] = true;
}

// A call's resources are gone through twice: to ask whether it must wait, and to note their use.
typedef enum visit { ASK, NOTE } visit;

static inline bool visit_one(fg_vulkan_device *device, visit step, const fg_resource *resource,
                             fg_vulkan_range range, bool writes) {
  if (step == ASK) return fg_vulkan_must_wait(device, resource, range, writes);
  fg_vulkan_note_use(device, resource, range, writes);
  return false;
}

static inline bool visit_bindings(fg_vulkan_device *device, visit step, const fg_shader *shader,
                                  const fg_binding *bindings) {
  for (size_t i = 0; i < shader->binding_count; i++) {
    const fg_uniform *uniform = &shader->uniforms.items[i];
    const fg_resource *resource = bindings[i].resource;
    fg_vulkan_range range = FG_VULKAN_WHOLE;
    if (resource->kind == FG_TEXTURE)
      range = fg_vulkan_layers((const fg_texture *)resource, bindings[i].level, FG_ALL_LAYERS, 0);
    if (visit_one(device, step, resource, range, uniform->writes)) return true;
  }
  return false;
}

static inline bool visit_arguments(fg_vulkan_device *device, visit step,
                                   const fg_indirect *indirect) {
  if (!indirect->buffer) return false;
  return visit_one(device, step, indirect->buffer, FG_VULKAN_WHOLE, false) ||
         (indirect->count_buffer &&
          visit_one(device, step, indirect->count_buffer, FG_VULKAN_WHOLE, false));
}

static const fg_attribute *attribute_of(const fg_draw_command *command, int input) {
  const fg_mesh *mesh = command->mesh;
  return &mesh->attributes[mesh->layouts.items[command->layout].attribute_of_input[input]];
}

static inline bool visit_draw(fg_vulkan_device *device, visit step,
                              const fg_draw_command *command) {
  for (int i = 0; i < command->shader->input_count; i++)
    if (visit_one(device, step, attribute_of(command, i)->buffer, FG_VULKAN_WHOLE, false))
      return true;
  const fg_resource *indices = command->mesh ? command->mesh->indices : NULL;
  return (indices && visit_one(device, step, indices, FG_VULKAN_WHOLE, false)) ||
         visit_arguments(device, step, &command->indirect) ||
         visit_bindings(device, step, command->shader, command->bindings);
}

static bool visit_dispatch(fg_vulkan_device *device, visit step,
                           const fg_dispatch_command *command) {
  return visit_arguments(device, step, &command->indirect) ||
         visit_bindings(device, step, command->shader, command->bindings);
}

static bool bind_mesh(fg_vulkan_device *device, const fg_draw_command *command) {
  const fg_mesh *mesh = command->mesh;
  const fg_layout *layout = &mesh->layouts.items[command->layout];
  if (device->bound.vertices == layout) return true;
  VkBuffer buffers[FG_MAX_ATTRIBUTES];
  VkDeviceSize offsets[FG_MAX_ATTRIBUTES];
  int count = command->shader->input_count;
  for (int i = 0; i < count; i++) {
    const fg_attribute *attribute = attribute_of(command, i);
    const fg_vulkan_object *object = fg_vulkan_object_of(attribute->buffer);
    if (!object->is_made) return false;
    buffers[i] = object->buffer.handle;
    offsets[i] = attribute->desc.offset;
  }
  VkCommandBuffer commands = device->recording.commands;
  if (mesh->indices) {
    const fg_vulkan_object *indices = fg_vulkan_object_of(mesh->indices);
    if (!indices->is_made) return false;
    device->vk.vkCmdBindIndexBuffer(commands, indices->buffer.handle, 0, VK_INDEX_TYPE_UINT32);
  }
  if (count) device->vk.vkCmdBindVertexBuffers(commands, 0, (uint32_t)count, buffers, offsets);
  device->bound.vertices = layout;
  return true;
}

static int64_t clamp(int64_t value, int64_t low, int64_t high) {
  if (value < low) return low;
  return value > high ? high : value;
}

// OpenGL's scissor may reach outside the target, and Vulkan's may not.
static VkRect2D scissor_of(const fg_draw_state *state, fg_rect viewport) {
  fg_rect area = state->scissored ? state->scissor : viewport;
  int64_t right = viewport.x + viewport.width, top = viewport.y + viewport.height;
  int64_t x = clamp(area.x, viewport.x, right), y = clamp(area.y, viewport.y, top);
  return (VkRect2D){{(int32_t)x, (int32_t)y},
                    {(uint32_t)(clamp((int64_t)area.x + area.width, x, right) - x),
                     (uint32_t)(clamp((int64_t)area.y + area.height, y, top) - y)}};
}

static bool is_same_rect(fg_rect a, fg_rect b) {
  return a.x == b.x && a.y == b.y && a.width == b.width && a.height == b.height;
}

static void set_stencil_face(fg_vulkan_device *device, VkStencilFaceFlags side,
                             fg_stencil_face face) {
  _Static_assert((int)FG_STENCIL_NOT_EQUAL == VK_COMPARE_OP_NOT_EQUAL &&
                     (int)FG_STENCIL_DECREMENT_WRAP == VK_STENCIL_OP_DECREMENT_AND_WRAP,
                 "tests and operations are in Vulkan's order");
  device->vk.vkCmdSetStencilOp(device->recording.commands, side, face.fail, face.pass,
                               face.depth_fail, face.test);
}

static void set_stencil(fg_vulkan_device *device, const fg_stencil *stencil) {
  const VkStencilFaceFlags both = VK_STENCIL_FACE_FRONT_AND_BACK;
  const fg_vulkan_calls *vk = &device->vk;
  VkCommandBuffer commands = device->recording.commands;
  vk->vkCmdSetStencilTestEnable(commands, stencil->enabled);
  vk->vkCmdSetStencilReference(commands, both, stencil->reference);
  vk->vkCmdSetStencilCompareMask(commands, both, stencil->read_mask);
  vk->vkCmdSetStencilWriteMask(commands, both, stencil->write_mask);
  set_stencil_face(device, VK_STENCIL_FACE_FRONT_BIT, stencil->front);
  set_stencil_face(device, VK_STENCIL_FACE_BACK_BIT, stencil->back);
}

static void set_state(fg_vulkan_device *device, const fg_draw_state *state) {
  static const VkCullModeFlags culls[] = {[FG_CULL_NONE] = VK_CULL_MODE_NONE,
                                          [FG_CULL_BACK] = VK_CULL_MODE_BACK_BIT,
                                          [FG_CULL_FRONT] = VK_CULL_MODE_FRONT_BIT};
  static const VkCompareOp tests[] = {
      [FG_DEPTH_NONE] = VK_COMPARE_OP_ALWAYS,
      [FG_DEPTH_LESS] = VK_COMPARE_OP_LESS,
      [FG_DEPTH_LESS_EQUAL] = VK_COMPARE_OP_LESS_OR_EQUAL,
      [FG_DEPTH_EQUAL] = VK_COMPARE_OP_EQUAL,
      [FG_DEPTH_GREATER] = VK_COMPARE_OP_GREATER,
      [FG_DEPTH_GREATER_EQUAL] = VK_COMPARE_OP_GREATER_OR_EQUAL,
      [FG_DEPTH_ALWAYS] = VK_COMPARE_OP_ALWAYS,
  };
  const fg_vulkan_calls *vk = &device->vk;
  VkCommandBuffer commands = device->recording.commands;
  fg_vulkan_bound *bound = &device->bound;
  const fg_draw_state *last = &bound->state;
  fg_rect area = device->pass.viewport;
  bool all = !bound->has_state, has_moved = all || !is_same_rect(area, bound->viewport);
  if (has_moved) {
    VkViewport viewport = {
        (float)area.x, (float)area.y, (float)area.width, (float)area.height, 0, 1};
    vk->vkCmdSetViewport(commands, 0, 1, &viewport);
  }
  if (has_moved || state->scissored != last->scissored ||
      (state->scissored && !is_same_rect(state->scissor, last->scissor))) {
    VkRect2D scissor = scissor_of(state, area);
    vk->vkCmdSetScissor(commands, 0, 1, &scissor);
  }
  if (all || state->cull != last->cull) vk->vkCmdSetCullMode(commands, culls[state->cull]);
  if (all || state->depth != last->depth || state->depth_read_only != last->depth_read_only) {
    vk->vkCmdSetDepthTestEnable(commands, state->depth != FG_DEPTH_NONE);
    vk->vkCmdSetDepthWriteEnable(commands, state->depth && !state->depth_read_only);
    vk->vkCmdSetDepthCompareOp(commands, tests[state->depth]);
  }
  if (all || memcmp(&state->stencil, &last->stencil, sizeof last->stencil) != 0)
    set_stencil(device, &state->stencil);
  bound->has_state = true;
  bound->state = *state;
  bound->viewport = area;
}

static bool bind_shader(fg_vulkan_device *device, const fg_draw_command *command) {
  fg_vulkan_bound *bound = &device->bound;
  const fg_vulkan_program *program = fg_vulkan_program_of(command->shader);
  bool is_bound = bound->program == program;
  fg_vulkan_pipeline_key key;
  if (!fg_vulkan_pipeline_key_of(device, command, &device->pass.key, &key)) return false;
  if (!is_bound || memcmp(&key, &bound->key, sizeof key) != 0) {
    VkPipeline pipeline = fg_vulkan_pipeline(device, command->shader, &key);
    if (!pipeline) return false;
    device->vk.vkCmdBindPipeline(device->recording.commands, VK_PIPELINE_BIND_POINT_GRAPHICS,
                                 pipeline);
    bound->key = key;
  }
  bool has_inputs = fg_vulkan_bind_inputs(device, command->shader, command->bindings, is_bound);
  bound->program = has_inputs ? program : NULL;
  return has_inputs;
}

// Null if it could not be made.
static VkBuffer handle_of(const fg_resource *buffer) {
  const fg_vulkan_object *object = fg_vulkan_object_of(buffer);
  return object->is_made ? object->buffer.handle : VK_NULL_HANDLE;
}

static void draw_indirect(fg_vulkan_device *device, const fg_draw_command *command, bool indexed) {
  const fg_vulkan_calls *vk = &device->vk;
  const fg_indirect *indirect = &command->indirect;
  VkCommandBuffer commands = device->recording.commands;
  VkBuffer arguments = handle_of(indirect->buffer);
  if (!arguments) return;
  if (!indirect->count_buffer) {
    PFN_vkCmdDrawIndirect draw = indexed ? vk->vkCmdDrawIndexedIndirect : vk->vkCmdDrawIndirect;
    draw(commands, arguments, indirect->offset, indirect->count, indirect->stride);
    return;
  }
  VkBuffer count = handle_of(indirect->count_buffer);
  PFN_vkCmdDrawIndirectCount draw =
      indexed ? vk->vkCmdDrawIndexedIndirectCount : vk->vkCmdDrawIndirectCount;
  if (count)
    draw(commands, arguments, indirect->offset, count, indirect->count_offset, indirect->count,
         indirect->stride);
}

// Not inline, so that a draw that needs none of it stays short.
__attribute__((noinline)) static bool prepare_draw(fg_vulkan_device *device,
                                                   const fg_draw_command *command) {
  device->bound.last_draw = NULL;
  if (visit_draw(device, ASK, command)) fg_vulkan_barrier(device, &device->vk);
  if (!device->pass.is_open) {
    if (!fg_vulkan_object_of(&device->pass.target->base)->is_made) return false;
    fg_vulkan_pass_begin(device);
  }
  if (!bind_shader(device, command) || (command->mesh && !bind_mesh(device, command))) return false;
  set_state(device, &command->state);
  visit_draw(device, NOTE, command);
  if (!fg_vulkan_program_of(command->shader)->writes) device->bound.last_draw = command;
  return true;
}

// Most draws differ from the last one in the values of uniforms alone.
static bool repeats(const fg_draw_command *last, const fg_draw_command *command) {
  return last && last->head.size == command->head.size &&
         memcmp(last, command, command->head.size) == 0;
}

void fg_vulkan_draw(fg_vulkan_device *device, const fg_draw_command *command) {
  bool is_ready = repeats(device->bound.last_draw, command)
                      ? fg_vulkan_bind_values(device, command->shader)
                      : prepare_draw(device, command);
  if (!is_ready) return;
  VkCommandBuffer commands = device->recording.commands;
  bool indexed = command->mesh && command->mesh->indices;
  if (command->indirect.buffer)
    draw_indirect(device, command, indexed);
  else if (indexed)
    device->vk.vkCmdDrawIndexed(commands, command->count, command->instances, command->first, 0, 0);
  else
    device->vk.vkCmdDraw(commands, command->count, command->instances, command->first, 0);
}

void fg_vulkan_dispatch(fg_vulkan_device *device, const fg_dispatch_command *command) {
  const fg_shader *shader = command->shader;
  const fg_vulkan_program *program = fg_vulkan_program_of(shader);
  VkCommandBuffer commands = device->recording.commands;
  fg_vulkan_pass_end(device, &device->vk);
  if (visit_dispatch(device, ASK, command)) fg_vulkan_barrier(device, &device->vk);
  bool is_bound = device->bound.program == program;
  if (!is_bound)
    device->vk.vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, program->compute);
  bool has_inputs = fg_vulkan_bind_inputs(device, shader, command->bindings, is_bound);
  device->bound.program = has_inputs ? program : NULL;
  if (!has_inputs) return;
  visit_dispatch(device, NOTE, command);
  const fg_indirect *indirect = &command->indirect;
  if (!indirect->buffer)
    device->vk.vkCmdDispatch(commands, command->groups[0], command->groups[1], command->groups[2]);
  else if (handle_of(indirect->buffer))
    device->vk.vkCmdDispatchIndirect(commands, handle_of(indirect->buffer), indirect->offset);
}
