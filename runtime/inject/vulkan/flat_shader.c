#include "inject/vulkan/flat_shader.h"

#include <stdlib.h>
#include <string.h>

#include "inject/vulkan/sources.h"
#include "inject/vulkan/spirv.h"

// From the SPIR-V specification.
enum {
  OP_ENTRY_POINT = 15,
  OP_EXECUTION_MODE = 16,
  OP_TYPE_POINTER = 32,
  OP_CONSTANT_NULL = 46,
  OP_FUNCTION = 54,
  OP_FUNCTION_END = 56,
  OP_VARIABLE = 59,
  OP_STORE = 62,
  OP_DECORATE = 71,
  OP_LABEL = 248,
  OP_RETURN = 253,
  OP_EXECUTION_MODE_ID = 331,
};
enum { BOUND_WORD = 3, FRAGMENT = 4, OUTPUT = 3, LOCATION = 30 };
enum { ORIGIN_UPPER_LEFT = 7, EARLY_FRAGMENT_TESTS = 9 };
enum { MOST_OUTPUTS = 64 };

typedef struct rewriting {
  fg_spirv_words whole;
  const uint32_t *entry_point, *function;
  struct {
    uint32_t variable, type;
  } outputs[MOST_OUTPUTS];
  uint32_t output_count;
  uint32_t first_new_id; // the function's; its label and the outputs' zeros follow
  FG_ARRAY(uint32_t) words;
  bool failed;
} rewriting;

// The first instruction of that kind, and of at least four words, with that id at that place.
static const uint32_t *find(const rewriting *self, uint32_t opcode, size_t place, uint32_t id) {
  fg_spirv_words module = self->whole;
  for (const uint32_t *op; (op = fg_spirv_next(&module));)
    if (fg_spirv_opcode(op) == opcode && fg_spirv_length(op) >= 4 && op[place] == id &&
        (opcode != OP_DECORATE || op[2] == LOCATION))
      return op;
  return NULL;
}

static const uint32_t *find_entry_point(const rewriting *self, const char *name) {
  fg_spirv_words module = self->whole;
  for (const uint32_t *op; (op = fg_spirv_next(&module));) {
    if (fg_spirv_opcode(op) != OP_ENTRY_POINT || fg_spirv_length(op) < 4) continue;
    size_t room = (fg_spirv_length(op) - 3) * sizeof *op;
    if (op[1] == FRAGMENT && strlen(name) < room && strncmp((const char *)&op[3], name, room) == 0)
      return op;
  }
  return NULL;
}

static void find_outputs(rewriting *self, size_t interface_start) {
  for (size_t at = interface_start; at < fg_spirv_length(self->entry_point); at++) {
    uint32_t id = self->entry_point[at];
    const uint32_t *variable = find(self, OP_VARIABLE, 2, id);
    if (!variable || variable[3] != OUTPUT || !find(self, OP_DECORATE, 1, id)) continue;
    const uint32_t *pointer = find(self, OP_TYPE_POINTER, 1, variable[1]);
    self->failed = !pointer || self->output_count == MOST_OUTPUTS;
    if (self->failed) return;
    self->outputs[self->output_count].variable = id;
    self->outputs[self->output_count++].type = pointer[3];
  }
}

static void put_words(rewriting *self, const uint32_t *words, size_t count) {
  for (size_t i = 0; i < count; i++)
    if (!FG_PUSH(self->words, words[i])) self->failed = true;
}

static void put(rewriting *self, uint32_t opcode, const uint32_t *operands, size_t count) {
  put_words(self, &(uint32_t){(uint32_t)(count + 1) << 16 | opcode}, 1);
  put_words(self, operands, count);
}

// It has no inputs, which could make it run for each sample, and no output of depth.
static void put_entry_point(rewriting *self, size_t interface_start) {
  uint32_t length = (uint32_t)interface_start + self->output_count;
  put_words(self, (uint32_t[]){length << 16 | OP_ENTRY_POINT, FRAGMENT, self->first_new_id}, 3);
  put_words(self, self->entry_point + 3, interface_start - 3);
  for (uint32_t i = 0; i < self->output_count; i++)
    put_words(self, &self->outputs[i].variable, 1);
}

static void put_zeros(rewriting *self) {
  uint32_t id = self->first_new_id;
  for (uint32_t i = 0; i < self->output_count; i++)
    put(self, OP_CONSTANT_NULL, (uint32_t[]){self->outputs[i].type, id + 2 + i}, 2);
}

static void put_function(rewriting *self) {
  uint32_t id = self->first_new_id;
  put(self, OP_FUNCTION, (uint32_t[]){self->function[1], id, 0, self->function[4]}, 4);
  put(self, OP_LABEL, &(uint32_t){id + 1}, 1);
  for (uint32_t i = 0; i < self->output_count; i++)
    put(self, OP_STORE, (uint32_t[]){self->outputs[i].variable, id + 2 + i}, 2);
  put(self, OP_RETURN, NULL, 0);
  put(self, OP_FUNCTION_END, NULL, 0);
}

// The old functions stay, unused, since names and decorations refer to what is in them.
static void rewrite(rewriting *self, const fg_vk_bytes *spirv, size_t interface_start) {
  self->first_new_id = spirv->words[BOUND_WORD];
  put_words(self, spirv->words, FG_SPIRV_HEADER_WORDS);
  if (self->failed) return;
  self->words.items[BOUND_WORD] += 2 + self->output_count;
  bool has_zeros = false;
  fg_spirv_words module = self->whole;
  for (const uint32_t *op; (op = fg_spirv_next(&module));) {
    uint32_t opcode = fg_spirv_opcode(op);
    if (opcode == OP_FUNCTION && !has_zeros) put_zeros(self);
    if (opcode == OP_FUNCTION) has_zeros = true;
    if (opcode == OP_ENTRY_POINT) {
      if (op == self->entry_point) put_entry_point(self, interface_start);
    } else if (opcode == OP_EXECUTION_MODE || opcode == OP_EXECUTION_MODE_ID) {
      if (fg_spirv_length(op) == 3 && op[1] == self->entry_point[2] &&
          (op[2] == ORIGIN_UPPER_LEFT || op[2] == EARLY_FRAGMENT_TESTS))
        put(self, OP_EXECUTION_MODE, (uint32_t[]){self->first_new_id, op[2]}, 2);
    } else {
      put_words(self, op, fg_spirv_length(op));
    }
  }
  put_function(self);
}

VkShaderModule fg_vk_make_flat_shader(const fg_vk_device *device,
                                      const VkPipelineShaderStageCreateInfo *stage) {
  const fg_vk_bytes *spirv = fg_vk_spirv_of(device, stage);
  size_t count = spirv ? spirv->size / sizeof(uint32_t) : 0;
  if (count < FG_SPIRV_HEADER_WORDS) return VK_NULL_HANDLE;
  rewriting self = {.whole = {spirv->words + FG_SPIRV_HEADER_WORDS, spirv->words + count}};
  self.entry_point = find_entry_point(&self, stage->pName);
  self.function = self.entry_point ? find(&self, OP_FUNCTION, 2, self.entry_point[2]) : NULL;
  if (!self.function || fg_spirv_length(self.function) < 5) return VK_NULL_HANDLE;
  size_t interface_start = 3 + strlen(stage->pName) / sizeof(uint32_t) + 1;
  find_outputs(&self, interface_start);
  rewrite(&self, spirv, interface_start);

  VkShaderModuleCreateInfo info = {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                                   .codeSize = self.words.count * sizeof(uint32_t),
                                   .pCode = self.words.items};
  VkShaderModule made = VK_NULL_HANDLE;
  if (self.failed ||
      device->next.vkCreateShaderModule(device->handles.device, &info, NULL, &made) != VK_SUCCESS)
    made = VK_NULL_HANDLE;
  free(self.words.items);
  return made;
}
