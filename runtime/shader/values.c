// Loose uniforms and push constants. Each stage comes with a block of its own for each; here they
// get one layout, in which a name has one place, and their members are listed part by part.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shader/linker.h"

enum { MAX_BLOCK_SIZE = 1 << 24, MAX_VALUES = 1 << 14 };

// A member of some stage's block.
typedef struct slot {
  char name[FG_LONG_NAME], type[FG_LONG_NAME];
  fg_value_block block;
  uint32_t offset;
  bool listed;
} slot;

typedef FG_ARRAY(slot) slots;

// A part of a member, as the walk goes down to scalars, vectors and matrices.
typedef struct part {
  const fg_instruction *type;
  uint32_t offset, matrix_stride;
  bool row_major;
  // The same part in the unit's `declared`, if it has one.
  const fg_instruction *declared_type, *initial;
  char name[FG_LONG_NAME], opengl_name[FG_LONG_NAME];
} part;

typedef struct walk {
  fg_linker *linker;
  const fg_unit *unit;
  fg_value_block block;
  bool lists; // or it only stores initial values
} walk;

fg_instruction *fg_value_variable(const fg_module *module, fg_value_block block) {
  if (block == FG_VALUES_PUSHED) {
    FG_EACH_VARIABLE (at, module, SpvStorageClassPushConstant)
      return at;
    return NULL;
  }
  FG_EACH_VARIABLE (at, module, SpvStorageClassUniform) {
    const char *name = fg_module_name(module, fg_type_pointee(module, at)->id, FG_WHOLE);
    if (strcmp(name, "gl_DefaultUniformBlock") == 0 || strstr(name, "$Global")) return at;
  }
  return NULL;
}

static size_t round_up(size_t bytes) {
  return (bytes + 15) & ~(size_t)15;
}

static void name_member(const fg_unit *unit, uint32_t structure, uint32_t member,
                        char name[FG_LONG_NAME]) {
  const char *own = fg_unit_name(unit, structure, member);
  if (*own)
    snprintf(name, FG_LONG_NAME, "%s", own);
  else
    snprintf(name, FG_LONG_NAME, "offset%u",
             fg_module_number(&unit->module, structure, member, SpvDecorationOffset));
}

static slot *find_slot(const slots *all, const char *name) {
  for (size_t i = 0; i < all->count; i++)
    if (strcmp(all->items[i].name, name) == 0) return &all->items[i];
  return NULL;
}

// How far the members that no earlier stage has must move, to come after all of theirs.
static uint32_t shift_for(const fg_unit *unit, const fg_instruction *structure, const slots *all,
                          size_t end) {
  uint32_t lowest = UINT32_MAX;
  for (uint32_t i = 0; i < structure->count; i++) {
    char name[FG_LONG_NAME];
    name_member(unit, structure->id, i, name);
    uint32_t offset = fg_module_number(&unit->module, structure->id, i, SpvDecorationOffset);
    if (!find_slot(all, name) && offset < lowest) lowest = offset;
  }
  return lowest >= end ? 0 : (uint32_t)round_up(end) - (lowest & ~15U);
}

static bool is_member_used(const fg_module *module, uint32_t variable, uint32_t member) {
  FG_EACH_INSTRUCTION (at, module) {
    bool is_chain = fg_is_access_chain(at);
    if ((!is_chain && at->op != SpvOpLoad) || at->operands[0] != variable) continue;
    if (!is_chain || at->count < 2) return true;
    if (fg_module_get(module, at->operands[1])->operands[0] == member) return true;
  }
  return false;
}

static const fg_instruction *constituent(const fg_module *module, const fg_instruction *constant,
                                         uint32_t index) {
  if (!constant || constant->op != SpvOpConstantComposite || index >= constant->count) return NULL;
  return fg_module_get(module, constant->operands[index]);
}

static void store_initial(const fg_module *module, const fg_instruction *initial, bool is_array,
                          const fg_program_value *value, char *block) {
  for (uint32_t i = 0; i < value->elements * value->columns * value->rows; i++) {
    uint32_t row = i % value->rows, column = i / value->rows % value->columns;
    uint32_t element = i / value->rows / value->columns;
    const fg_instruction *at = is_array ? constituent(module, initial, element) : initial;
    if (value->columns > 1) at = constituent(module, at, column);
    if (value->rows > 1) at = constituent(module, at, row);
    if (!at) continue;
    uint32_t bits = at->op == SpvOpConstant ? at->operands[0] : at->op == SpvOpConstantTrue;
    memcpy(block + fg_program_offset(value, element, column, row), &bits, sizeof bits);
  }
}

static fg_program_value describe_value(const walk *self, const part *it) {
  const fg_module *module = &self->unit->module, *declared = &self->unit->declared;
  const fg_instruction *type = fg_type_innermost(module, it->type);
  fg_program_value value = {.block = self->block, .offset = it->offset, .columns = 1, .rows = 1};
  value.elements = fg_type_length(module, it->type);
  value.element_stride = fg_module_number(module, it->type->id, FG_WHOLE, SpvDecorationArrayStride);
  value.row_stride = sizeof(uint32_t);
  if (it->declared_type)
    fg_type_name(declared, fg_type_innermost(declared, it->declared_type), value.type);
  else
    fg_type_name(module, type, value.type);
  if (type->op == SpvOpTypeVector) value.rows = type->operands[1];
  if (type->op != SpvOpTypeMatrix) return value;

  uint32_t columns = type->operands[1], rows = fg_type_element(module, type)->operands[1];
  value.transposed = self->unit->hlsl;
  value.columns = value.transposed ? rows : columns;
  value.rows = value.transposed ? columns : rows;
  bool by_rows = it->row_major != value.transposed;
  value.column_stride = by_rows ? sizeof(uint32_t) : it->matrix_stride;
  value.row_stride = by_rows ? it->matrix_stride : sizeof(uint32_t);
  if (rows != columns && strncmp(value.type, "mat", 3) == 0)
    snprintf(value.type, sizeof value.type, "mat%ux%u", value.columns, value.rows);
  return value;
}

static bool add_value(const walk *self, const part *it) {
  fg_program *program = self->linker->program;
  fg_program_value value = describe_value(self, it);
  if (it->initial)
    store_initial(&self->unit->declared, it->initial, fg_type_is_array(it->type), &value,
                  program->blocks[self->block].initial);
  if (!self->lists) return true;
  if (program->values.count == MAX_VALUES)
    return fg_fail_link(self->linker->error, "it has more than %d uniforms", MAX_VALUES);
  value.name = strdup(it->name);
  value.opengl_name = strdup(it->opengl_name);
  if (value.name && value.opengl_name && FG_PUSH(program->values, value)) return true;
  free(value.name);
  free(value.opengl_name);
  return fg_fail_memory(self->linker->error);
}

static void enter_member(const fg_module *module, const fg_instruction *structure, uint32_t member,
                         part *it) {
  it->type = fg_module_get(module, structure->operands[member]);
  it->offset += fg_module_number(module, structure->id, member, SpvDecorationOffset);
  it->matrix_stride = fg_module_number(module, structure->id, member, SpvDecorationMatrixStride);
  it->row_major = fg_module_decoration(module, structure->id, member, SpvDecorationRowMajor);
}

// The part for one member of a struct, or one element of an array.
static part child_of(const fg_unit *unit, const part *it, uint32_t index) {
  const fg_module *module = &unit->module, *declared = &unit->declared;
  bool is_struct = it->type->op == SpvOpTypeStruct;
  part child = *it;
  size_t named = strlen(it->name), aliased = strlen(it->opengl_name);
  snprintf(child.opengl_name + aliased, FG_LONG_NAME - aliased,
           is_struct ? "." FG_OPENGL_MEMBER : "[%u]", index);
  if (is_struct) {
    char member[FG_LONG_NAME];
    name_member(unit, it->type->id, index, member);
    snprintf(child.name + named, FG_LONG_NAME - named, ".%.255s", member);
    enter_member(module, it->type, index, &child);
  } else {
    snprintf(child.name + named, FG_LONG_NAME - named, "[%u]", index);
    child.type = fg_type_element(module, it->type);
    child.offset +=
        index * fg_module_number(module, it->type->id, FG_WHOLE, SpvDecorationArrayStride);
  }
  if (it->declared_type)
    child.declared_type =
        fg_module_get(declared, it->declared_type->operands[is_struct ? index : 0]);
  child.initial = constituent(declared, it->initial, index);
  return child;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as types nest
static bool add_parts(const walk *self, const part *it) {
  const fg_module *module = &self->unit->module;
  uint32_t count = it->type->count;
  if (it->type->op != SpvOpTypeStruct) {
    if (!fg_type_is_array(it->type)) return add_value(self, it);
    const fg_instruction *element = fg_type_element(module, it->type);
    if (element->op != SpvOpTypeStruct && !fg_type_is_array(element)) return add_value(self, it);
    count = fg_type_length(module, it->type);
  }
  for (uint32_t i = 0; i < count; i++) {
    part child = child_of(self->unit, it, i);
    if (!add_parts(self, &child)) return false;
  }
  return true;
}

static void find_declaration(const fg_module *declared, const char *name, part *it) {
  FG_EACH_VARIABLE (at, declared, SpvStorageClassUniformConstant) {
    if (strcmp(fg_module_name(declared, at->id, FG_WHOLE), name) != 0) continue;
    it->declared_type = fg_type_pointee(declared, at);
    if (at->count > 1) it->initial = fg_module_get(declared, at->operands[1]);
  }
}

static bool grow_block(fg_program_block *block, size_t size, fg_error *error) {
  if (size <= block->size) return true;
  if (size > MAX_BLOCK_SIZE)
    return fg_fail_link(error, "its uniforms take more than %d bytes", MAX_BLOCK_SIZE);
  char *grown = realloc(block->initial, size);
  if (!grown) return fg_fail_memory(error);
  memset(grown + block->size, 0, size - block->size);
  block->initial = grown;
  block->size = size;
  return true;
}

// Moves a member to the slot of its name, which is added if no stage has had it.
static slot *place_member(const walk *self, const fg_instruction *structure, uint32_t member,
                          uint32_t shift, slots *all) {
  const fg_module *module = &self->unit->module;
  fg_error *error = self->linker->error;
  uint32_t *offset = fg_module_decoration(module, structure->id, member, SpvDecorationOffset);
  slot own = {.block = self->block, .offset = *offset + shift};
  name_member(self->unit, structure->id, member, own.name);
  fg_type_describe(module, fg_module_get(module, structure->operands[member]), true, own.type);
  if (!find_slot(all, own.name) && !FG_PUSH(*all, own)) {
    fg_fail_memory(error);
    return NULL;
  }
  slot *found = find_slot(all, own.name);
  if (found->block != own.block || strcmp(found->type, own.type) != 0) {
    fg_fail_link(error, "uniform \"%s\" is declared in two ways: as %s, and as %s", own.name,
                 found->type, own.type);
    return NULL;
  }
  *offset = found->offset;
  size_t end = *offset + fg_type_member_size(module, structure, member);
  return grow_block(&self->linker->program->blocks[self->block], end, error) ? found : NULL;
}

static bool gather_block(fg_linker *linker, fg_unit *unit, fg_value_block kind, slots *all) {
  fg_module *module = &unit->module;
  const fg_instruction *variable = fg_value_variable(module, kind);
  if (!variable) return true;
  const fg_instruction *structure = fg_type_pointee(module, variable);
  fg_program_block *block = &linker->program->blocks[kind];
  block->stages |= 1U << unit->stage;
  if (kind == FG_VALUES_LOOSE) {
    fg_module_decorate(module, variable->id, SpvDecorationDescriptorSet, 0);
    fg_module_decorate(module, variable->id, SpvDecorationBinding, block->binding);
  }
  uint32_t shift = shift_for(unit, structure, all, block->size);
  for (uint32_t i = 0; i < structure->count; i++) {
    walk self = {linker, unit, kind, false};
    slot *place = place_member(&self, structure, i, shift, all);
    if (!place) return false;
    self.lists = !place->listed && is_member_used(module, variable->id, i);
    place->listed |= self.lists;
    part whole = {0};
    enter_member(module, structure, i, &whole);
    memcpy(whole.name, place->name, sizeof whole.name);
    snprintf(whole.opengl_name, FG_LONG_NAME, FG_OPENGL_VALUE, kind, place->offset);
    find_declaration(&unit->declared, fg_module_name(module, structure->id, i), &whole);
    if ((self.lists || whole.initial) && !add_parts(&self, &whole)) return false;
  }
  // Nothing may follow a struct within its last 16 bytes.
  return kind == FG_VALUES_PUSHED || grow_block(block, round_up(block->size), linker->error);
}

bool fg_gather_values(fg_linker *linker) {
  slots all = {0};
  bool ok = true;
  for (int i = 0; ok && i < linker->count; i++)
    ok = gather_block(linker, &linker->units[i], FG_VALUES_LOOSE, &all) &&
         gather_block(linker, &linker->units[i], FG_VALUES_PUSHED, &all);
  free(all.items);
  return ok;
}
