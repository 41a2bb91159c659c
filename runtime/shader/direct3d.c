// Direct3D packs buffers more tightly than Vulkan and OpenGL allow, so HLSL's compilers move
// members when they make SPIR-V. Data that a script laid out for Direct3D would be misread; this
// refuses that.
// NOLINTBEGIN(misc-no-recursion): as types nest
#include <stdio.h>
#include <string.h>

#include "shader/linker.h"

enum { REGISTER = 16 };

typedef struct checker {
  const fg_unit *unit;
  const char *buffer;
  bool in_registers; // of 16 bytes, as a cbuffer or a tbuffer; a structured buffer has no padding
  const fg_instruction *cbuffer; // or NULL
  fg_error *error;
} checker;

// A member, or an element of one.
typedef struct place {
  uint32_t structure, member;
  const char *name;
} place;

static size_t round_up(size_t bytes, size_t unit) {
  return (bytes + unit - 1) / unit * unit;
}

static bool agree(const checker *self, const char *what, const char *name, size_t direct3d,
                  size_t here) {
  if (direct3d == here) return true;
  return fg_unit_refuse(
      self->unit, self->error, NULL,
      "in %s \"%s\", the %s of \"%s\" is %zu bytes in Direct3D, but would be %zu here; add "
      "padding, or use float4 and its like, so that the two agree",
      self->cbuffer ? "cbuffer" : "buffer", self->buffer, what, name, direct3d, here);
}

static size_t scalar_size(const fg_module *module, const fg_instruction *type) {
  while (fg_type_is_array(type) || type->op == SpvOpTypeMatrix || type->op == SpvOpTypeVector)
    type = fg_type_element(module, type);
  if (type->op != SpvOpTypeStruct) return fg_type_packed_size(module, type);
  size_t largest = 1;
  for (uint32_t i = 0; i < type->count; i++) {
    size_t size = scalar_size(module, fg_module_get(module, type->operands[i]));
    if (size > largest) largest = size;
  }
  return largest;
}

static bool check_struct(const checker *self, const fg_instruction *structure, size_t *size);

// Gives the size that Direct3D has for it, in which the last element or column has no padding.
static bool check_type(const checker *self, const fg_instruction *type, place at, size_t *size) {
  const fg_module *module = &self->unit->module;
  if (type->op == SpvOpTypeStruct) return check_struct(self, type, size);
  size_t count, each, stride;
  if (fg_type_is_array(type)) {
    if (!check_type(self, fg_type_element(module, type), at, &each)) return false;
    count = fg_type_length(module, type);
    stride = fg_module_number(module, type->id, FG_WHOLE, SpvDecorationArrayStride);
  } else if (type->op == SpvOpTypeMatrix) {
    bool by_rows = fg_module_decoration(module, at.structure, at.member, SpvDecorationRowMajor);
    count = by_rows ? fg_type_element(module, type)->operands[1] : type->operands[1];
    each = fg_type_packed_size(module, type) / count;
    stride = fg_module_number(module, at.structure, at.member, SpvDecorationMatrixStride);
  } else {
    *size = fg_type_packed_size(module, type);
    return true;
  }
  size_t expected = round_up(each, self->in_registers ? REGISTER : scalar_size(module, type));
  *size = (count - 1) * expected + each;
  return agree(self, "stride", at.name, expected, stride);
}

static bool check_struct(const checker *self, const fg_instruction *structure, size_t *size) {
  const fg_module *module = &self->unit->module;
  bool follows_aggregate = false;
  *size = 0;
  for (uint32_t i = 0; i < structure->count; i++) {
    const fg_instruction *type = fg_module_get(module, structure->operands[i]);
    place at = {structure->id, i, fg_unit_name(self->unit, structure->id, i)};
    if (!*at.name || *at.name == '@') at.name = self->buffer;
    size_t bytes, expected = round_up(*size, scalar_size(module, type));
    if (!check_type(self, type, at, &bytes)) return false;
    bool is_aggregate =
        fg_type_is_array(type) || type->op == SpvOpTypeStruct || type->op == SpvOpTypeMatrix;
    if (self->in_registers && (is_aggregate || expected % REGISTER + bytes > REGISTER))
      expected = round_up(expected, REGISTER);
    size_t offset = fg_module_number(module, structure->id, i, SpvDecorationOffset);
    // In a cbuffer's own members the compilers follow Direct3D, except that they fill the last
    // register of an aggregate. Any other difference there is the author's packoffset.
    bool is_packed_by_hand = structure == self->cbuffer &&
                             scalar_size(module, type) == sizeof(float) &&
                             !(follows_aggregate && offset == round_up(*size, REGISTER));
    if (!is_packed_by_hand && !agree(self, "offset", at.name, expected, offset)) return false;
    follows_aggregate = is_aggregate;
    *size = offset + bytes;
  }
  return true;
}

bool fg_check_direct3d_layouts(const fg_unit *unit, fg_error *error) {
  const fg_module *module = &unit->module;
  const fg_instruction *loose = fg_value_variable(module, FG_VALUES_LOOSE); // set by name
  FG_EACH_INSTRUCTION (at, module) {
    if (at->op != SpvOpVariable || at == loose) continue;
    if (at->operands[0] != SpvStorageClassUniform &&
        at->operands[0] != SpvStorageClassStorageBuffer)
      continue;
    char name[FG_LONG_NAME];
    fg_resource_name(unit, at, name);
    const fg_instruction *block = fg_type_innermost(module, fg_type_pointee(module, at));
    bool is_structured =
        block->count && fg_module_get(module, block->operands[0])->op == SpvOpTypeRuntimeArray;
    checker self = {unit, name, !is_structured, fg_is_storage_block(module, at) ? NULL : block,
                    error};
    size_t size;
    if (!check_struct(&self, block, &size)) return false;
  }
  return true;
}
// NOLINTEND(misc-no-recursion)

void fg_use_direct3d_remainders(fg_unit *unit) {
  FG_EACH_INSTRUCTION (at, &unit->module) {
    if (at->op == SpvOpFMod) at->op = SpvOpFRem;
    if (at->op == SpvOpSMod) at->op = SpvOpSRem;
  }
}
