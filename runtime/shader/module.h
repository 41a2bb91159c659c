// A SPIR-V module as a list of instructions, to be read and edited. SPIRV-Tools parses it.
#pragma once

#include <spirv.h>

#include "base/array.h"
#include "base/error.h"
#include "shader/stages.h"

typedef struct fg_instruction {
  struct fg_instruction *previous, *next;
  SpvOp op;          // OpNop once it is removed
  uint32_t type, id; // of its result, or 0
  bool used;         // whether a function named its result, when the module was read
  uint64_t literals; // a bit for each of the first 64 operands that was no id, when it was read
  uint32_t count;
  uint32_t operands[]; // those after the result
} fg_instruction;

typedef struct fg_module {
  uint32_t version, bound;
  fg_instruction *first, *last;
  FG_ARRAY(fg_instruction *) by_id;
  bool out_of_memory; // edits do not fail: writing the module does
} fg_module;

#define FG_EACH_INSTRUCTION(at, module) \
  for (fg_instruction * (at) = (module)->first; at; (at) = (at)->next)

static inline bool fg_is_access_chain(const fg_instruction *at) {
  return at->op == SpvOpAccessChain || at->op == SpvOpInBoundsAccessChain;
}

static inline bool fg_operand_is_id(const fg_instruction *at, uint32_t operand) {
  return operand >= 64 || !(at->literals >> operand & 1);
}

// The last two arguments of the functions that take operands.
#define FG_OPERANDS(...) \
  (const uint32_t[]){__VA_ARGS__}, sizeof((const uint32_t[]){__VA_ARGS__}) / sizeof(uint32_t)

// Whether Vulkan would take it. The message is the validator's.
bool fg_spirv_validate(const uint32_t *words, size_t count, fg_error *error);

// The rest of this file trusts that the module is valid. Free it even if reading fails.
bool fg_module_read(fg_module *module, const uint32_t *words, size_t count, fg_error *error);
// The caller frees the words.
uint32_t *fg_module_write(const fg_module *module, size_t *count, fg_error *error);
void fg_module_free(fg_module *module);

// Never NULL: an id that nothing defines gives an OpNop.
fg_instruction *fg_module_get(const fg_module *module, uint32_t id);
// The first with that opcode, or NULL.
fg_instruction *fg_module_find(const fg_module *module, SpvOp op);

// In place of a member's index: the id itself.
#define FG_WHOLE UINT32_MAX

// Empty if it has none.
const char *fg_module_name(const fg_module *module, uint32_t id, uint32_t member);
// The decoration's operands, which may be changed, or NULL if it is not there.
uint32_t *fg_module_decoration(const fg_module *module, uint32_t id, uint32_t member,
                               SpvDecoration decoration);
// Its first operand, or 0.
uint32_t fg_module_number(const fg_module *module, uint32_t id, uint32_t member,
                          SpvDecoration decoration);

// Editing. An instruction stays where it is in memory, so a loop may edit as it goes.

// Gives `id`. If another instruction had that result, the caller removes it.
uint32_t fg_module_insert(fg_module *module, fg_instruction *before, SpvOp op, uint32_t type,
                          uint32_t id, const uint32_t *operands, size_t count);
// Adds an instruction with a new result, which it gives.
uint32_t fg_module_compute(fg_module *module, fg_instruction *before, SpvOp op, uint32_t type,
                           const uint32_t *operands, size_t count);
// A type or a constant, which is added unless the module has it.
uint32_t fg_module_declare(fg_module *module, SpvOp op, uint32_t type, const uint32_t *operands,
                           size_t count);
uint32_t fg_module_add_variable(fg_module *module, SpvStorageClass storage, uint32_t type);
// Gives a global variable another storage class or type. Pointers into it are left as they are.
void fg_module_retype(fg_module *module, uint32_t variable, SpvStorageClass storage, uint32_t type);
void fg_module_remove_variable(fg_module *module, uint32_t variable);
void fg_module_require(fg_module *module, SpvCapability capability);

void fg_module_rename(fg_module *module, uint32_t id, uint32_t member, const char *name);
void fg_module_decorate(fg_module *module, uint32_t id, SpvDecoration decoration, uint32_t number);
// A decoration with no operand.
void fg_module_flag(fg_module *module, uint32_t id, SpvDecoration decoration);
// Takes a decoration off an id and its members; SpvDecorationMax takes all.
void fg_module_undecorate(fg_module *module, uint32_t id, SpvDecoration decoration);

// Leaves one entry point, named "main". False if there is none of that stage and name.
bool fg_module_choose_entry(fg_module *module, fg_stage stage, const char *name);
// Whether it lists the variable, as it does each of its own inputs and outputs.
bool fg_module_lists(const fg_module *module, uint32_t variable);
// Where code goes that must run before all else.
fg_instruction *fg_module_start(const fg_module *module);
// The operands of one of the entry point's modes, or NULL.
const uint32_t *fg_module_mode(const fg_module *module, SpvExecutionMode mode);
