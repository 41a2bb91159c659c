#include "shader/module.h"

#include <spirv-tools/libspirv.h>
#include <stdlib.h>
#include <string.h>

enum { HEADER_WORDS = 5, MAX_NEW_NAME = 64 };
enum { VERSION_1_4 = 0x10400, VERSION_1_5 = 0x10500, VERSION_1_6 = 0x10600 };

static spv_target_env environment_of(uint32_t version) {
  if (version >= VERSION_1_6) return SPV_ENV_VULKAN_1_3;
  if (version == VERSION_1_5) return SPV_ENV_VULKAN_1_2;
  return version == VERSION_1_4 ? SPV_ENV_VULKAN_1_1_SPIRV_1_4 : SPV_ENV_VULKAN_1_1;
}

bool fg_spirv_validate(const uint32_t *words, size_t count, fg_error *error) {
  if (count <= HEADER_WORDS || words[0] != SpvMagicNumber)
    return fg_fail(error, FG_INVALID, "it does not start as little-endian SPIR-V does");
  spv_context context = spvContextCreate(environment_of(words[1]));
  spv_diagnostic diagnostic = NULL;
  bool valid = spvValidateBinary(context, words, count, &diagnostic) == SPV_SUCCESS;
  if (!valid) fg_fail(error, FG_INVALID, "%s", diagnostic ? diagnostic->error : "it is damaged");
  spvDiagnosticDestroy(diagnostic);
  spvContextDestroy(context);
  return valid;
}

static bool index_result(fg_module *module, fg_instruction *instruction) {
  size_t needed = (size_t)instruction->id + 1;
  if (!FG_RESERVE(module->by_id, needed)) return false;
  while (module->by_id.count < needed)
    module->by_id.items[module->by_id.count++] = NULL;
  module->by_id.items[instruction->id] = instruction;
  return true;
}

uint32_t fg_module_insert(fg_module *module, fg_instruction *before, SpvOp op, uint32_t type,
                          uint32_t id, const uint32_t *operands, size_t count) {
  fg_instruction *added = malloc(sizeof *added + count * sizeof *operands);
  if (!added) {
    module->out_of_memory = true;
    return id;
  }
  fg_instruction *previous = before ? before->previous : module->last;
  *added = (fg_instruction){.previous = previous,
                            .next = before,
                            .op = op,
                            .type = type,
                            .id = id,
                            .count = (uint32_t)count};
  if (count) memcpy(added->operands, operands, count * sizeof *operands);
  *(previous ? &previous->next : &module->first) = added;
  *(before ? &before->previous : &module->last) = added;
  if (id && !index_result(module, added)) module->out_of_memory = true;
  return id;
}

typedef struct reader {
  fg_module *module;
  bool in_functions;
} reader;

static spv_result_t read_instruction(void *context, const spv_parsed_instruction_t *parsed) {
  reader *self = context;
  size_t skipped = 1 + (parsed->type_id != 0) + (parsed->result_id != 0);
  fg_module_insert(self->module, NULL, parsed->opcode, parsed->type_id, parsed->result_id,
                   parsed->words + skipped, parsed->num_words - skipped);
  if (self->module->out_of_memory) return SPV_ERROR_OUT_OF_MEMORY;
  if (parsed->opcode == SpvOpFunction) self->in_functions = true;
  uint64_t literals = UINT64_MAX;
  for (size_t i = 0; i < parsed->num_operands; i++) {
    if (parsed->operands[i].type != SPV_OPERAND_TYPE_ID) continue;
    size_t word = parsed->operands[i].offset;
    if (word - skipped < 64) literals &= ~(UINT64_C(1) << (word - skipped));
    if (self->in_functions) fg_module_get(self->module, parsed->words[word])->used = true;
  }
  self->module->last->literals = literals;
  return SPV_SUCCESS;
}

bool fg_module_read(fg_module *module, const uint32_t *words, size_t count, fg_error *error) {
  *module = (fg_module){.version = words[1], .bound = words[3]};
  spv_context context = spvContextCreate(environment_of(module->version));
  reader self = {.module = module};
  spv_result_t result = spvBinaryParse(context, &self, words, count, NULL, read_instruction, NULL);
  spvContextDestroy(context);
  if (module->out_of_memory) return fg_fail_memory(error);
  return result == SPV_SUCCESS || fg_fail(error, FG_INVALID, "the SPIR-V cannot be parsed");
}

static uint32_t length_of(const fg_instruction *instruction) {
  if (instruction->op == SpvOpNop) return 0;
  return 1 + (instruction->type != 0) + (instruction->id != 0) + instruction->count;
}

uint32_t *fg_module_write(const fg_module *module, size_t *count, fg_error *error) {
  *count = HEADER_WORDS;
  FG_EACH_INSTRUCTION (at, module)
    *count += length_of(at);
  uint32_t *words = module->out_of_memory ? NULL : malloc(*count * sizeof *words);
  if (!words) {
    fg_fail_memory(error);
    return NULL;
  }
  const uint32_t header[HEADER_WORDS] = {SpvMagicNumber, module->version, 0, module->bound, 0};
  memcpy(words, header, sizeof header);
  uint32_t *next = words + HEADER_WORDS;
  FG_EACH_INSTRUCTION (at, module) {
    if (at->op == SpvOpNop) continue;
    *next++ = length_of(at) << SpvWordCountShift | at->op;
    if (at->type) *next++ = at->type;
    if (at->id) *next++ = at->id;
    memcpy(next, at->operands, at->count * sizeof *next);
    next += at->count;
  }
  return words;
}

void fg_module_free(fg_module *module) {
  for (fg_instruction *at = module->first, *next; at; at = next) {
    next = at->next;
    free(at);
  }
  free(module->by_id.items);
  *module = (fg_module){0};
}

fg_instruction *fg_module_get(const fg_module *module, uint32_t id) {
  // With room for the operands that a caller expects of a type.
  static union {
    fg_instruction instruction;
    uint32_t room[32];
  } nothing;
  if (id < module->by_id.count && module->by_id.items[id]) return module->by_id.items[id];
  return &nothing.instruction;
}

fg_instruction *fg_module_find(const fg_module *module, SpvOp op) {
  FG_EACH_INSTRUCTION (at, module)
    if (at->op == op) return at;
  return NULL;
}

static bool is_type(const fg_instruction *instruction) {
  return instruction->op >= SpvOpTypeVoid && instruction->op <= SpvOpTypeForwardPointer;
}

// Names and decorations come before all types.
#define EACH_ANNOTATION(at, module) \
  for (fg_instruction * (at) = (module)->first; (at) && !is_type(at); (at) = (at)->next)

const char *fg_module_name(const fg_module *module, uint32_t id, uint32_t member) {
  EACH_ANNOTATION (at, module) {
    if (at->op == SpvOpName && member == FG_WHOLE && at->operands[0] == id)
      return (const char *)&at->operands[1];
    if (at->op == SpvOpMemberName && at->operands[0] == id && at->operands[1] == member)
      return (const char *)&at->operands[2];
  }
  return "";
}

// The decoration that an instruction gives `id` or one of its members, with its operands after it.
static uint32_t *decoration_in(fg_instruction *at, uint32_t id, uint32_t *member) {
  bool of_member = at->op == SpvOpMemberDecorate || at->op == SpvOpMemberDecorateString;
  bool of_whole =
      at->op == SpvOpDecorate || at->op == SpvOpDecorateString || at->op == SpvOpDecorateId;
  if ((!of_member && !of_whole) || at->operands[0] != id) return NULL;
  *member = of_member ? at->operands[1] : FG_WHOLE;
  return &at->operands[of_member ? 2 : 1];
}

uint32_t *fg_module_decoration(const fg_module *module, uint32_t id, uint32_t member,
                               SpvDecoration decoration) {
  EACH_ANNOTATION (at, module) {
    uint32_t decorated, *found = decoration_in(at, id, &decorated);
    if (found && decorated == member && *found == decoration) return found + 1;
  }
  return NULL;
}

uint32_t fg_module_number(const fg_module *module, uint32_t id, uint32_t member,
                          SpvDecoration decoration) {
  const uint32_t *found = fg_module_decoration(module, id, member, decoration);
  return found ? *found : 0;
}

static fg_instruction *first_type(const fg_module *module) {
  fg_instruction *at = module->first;
  while (!is_type(at))
    at = at->next;
  return at;
}

void fg_module_rename(fg_module *module, uint32_t id, uint32_t member, const char *name) {
  SpvOp op = member == FG_WHOLE ? SpvOpName : SpvOpMemberName;
  size_t head = member == FG_WHOLE ? 1 : 2;
  uint32_t operands[MAX_NEW_NAME / sizeof(uint32_t) + 3] = {id};
  if (member != FG_WHOLE) operands[1] = member;
  size_t length = strnlen(name, MAX_NEW_NAME);
  memcpy(operands + head, name, length);
  fg_instruction *at = module->first;
  for (; !is_type(at) && at->op != SpvOpDecorate && at->op != SpvOpMemberDecorate; at = at->next)
    if (at->op == op && memcmp(at->operands, operands, head * sizeof *operands) == 0)
      at->op = SpvOpNop;
  fg_module_insert(module, at, op, 0, 0, operands, head + length / sizeof(uint32_t) + 1);
}

void fg_module_decorate(fg_module *module, uint32_t id, SpvDecoration decoration, uint32_t number) {
  uint32_t *found = fg_module_decoration(module, id, FG_WHOLE, decoration);
  if (found)
    *found = number;
  else
    fg_module_insert(module, first_type(module), SpvOpDecorate, 0, 0,
                     FG_OPERANDS(id, decoration, number));
}

void fg_module_flag(fg_module *module, uint32_t id, SpvDecoration decoration) {
  if (!fg_module_decoration(module, id, FG_WHOLE, decoration))
    fg_module_insert(module, first_type(module), SpvOpDecorate, 0, 0, FG_OPERANDS(id, decoration));
}

void fg_module_undecorate(fg_module *module, uint32_t id, SpvDecoration decoration) {
  EACH_ANNOTATION (at, module) {
    uint32_t member;
    const uint32_t *found = decoration_in(at, id, &member);
    if (found && (*found == decoration || decoration == SpvDecorationMax)) at->op = SpvOpNop;
  }
}

static uint32_t new_id(fg_module *module) {
  return module->bound++;
}

uint32_t fg_module_compute(fg_module *module, fg_instruction *before, SpvOp op, uint32_t type,
                           const uint32_t *operands, size_t count) {
  return fg_module_insert(module, before, op, type, new_id(module), operands, count);
}

uint32_t fg_module_declare(fg_module *module, SpvOp op, uint32_t type, const uint32_t *operands,
                           size_t count) {
  fg_instruction *at = module->first;
  for (; at->op != SpvOpFunction; at = at->next)
    if (at->op == op && at->type == type && at->count == count &&
        memcmp(at->operands, operands, count * sizeof *operands) == 0)
      return at->id;
  return fg_module_compute(module, at, op, type, operands, count);
}

// Where an entry point's list of variables starts, after its name.
static uint32_t interface_start(const fg_instruction *entry) {
  return 3 + (uint32_t)(strlen((const char *)&entry->operands[2]) / sizeof(uint32_t));
}

// Writes the entry point again as "main", with one variable in its list or out of it.
static void rewrite_entry(fg_module *module, uint32_t variable, bool listed) {
  fg_instruction *entry = fg_module_find(module, SpvOpEntryPoint);
  uint32_t *operands = calloc(entry->count + 2, sizeof *operands);
  if (!operands) {
    module->out_of_memory = true;
    return;
  }
  memcpy(operands, entry->operands, 2 * sizeof *operands);
  memcpy(operands + 2, "main", sizeof "main");
  size_t count = 4;
  for (uint32_t i = interface_start(entry); i < entry->count; i++)
    if (entry->operands[i] != variable) operands[count++] = entry->operands[i];
  if (listed) operands[count++] = variable;
  fg_module_insert(module, entry, SpvOpEntryPoint, 0, 0, operands, count);
  if (!module->out_of_memory) entry->op = SpvOpNop;
  free(operands);
}

static void place_variable(fg_module *module, uint32_t id, SpvStorageClass storage, uint32_t type) {
  uint32_t pointer = fg_module_declare(module, SpvOpTypePointer, 0, FG_OPERANDS(storage, type));
  fg_module_insert(module, fg_module_find(module, SpvOpFunction), SpvOpVariable, pointer, id,
                   FG_OPERANDS(storage));
  fg_module_get(module, id)->used = true;
  bool crosses_stages = storage == SpvStorageClassInput || storage == SpvStorageClassOutput;
  rewrite_entry(module, id, crosses_stages || module->version >= VERSION_1_4);
}

uint32_t fg_module_add_variable(fg_module *module, SpvStorageClass storage, uint32_t type) {
  uint32_t id = new_id(module);
  place_variable(module, id, storage, type);
  return id;
}

void fg_module_retype(fg_module *module, uint32_t variable, SpvStorageClass storage,
                      uint32_t type) {
  fg_module_get(module, variable)->op = SpvOpNop;
  place_variable(module, variable, storage, type);
}

void fg_module_remove_variable(fg_module *module, uint32_t variable) {
  fg_module_get(module, variable)->op = SpvOpNop;
  fg_module_undecorate(module, variable, SpvDecorationMax);
  EACH_ANNOTATION (at, module)
    if (at->op == SpvOpName && at->operands[0] == variable) at->op = SpvOpNop;
  rewrite_entry(module, variable, false);
}

void fg_module_require(fg_module *module, SpvCapability capability) {
  EACH_ANNOTATION (at, module)
    if (at->op == SpvOpCapability && at->operands[0] == capability) return;
  fg_module_insert(module, module->first, SpvOpCapability, 0, 0, FG_OPERANDS(capability));
}

static fg_instruction *find_entry(const fg_module *module, fg_stage stage, const char *name) {
  fg_instruction *last = NULL;
  int count = 0;
  EACH_ANNOTATION (at, module) {
    // SPIR-V numbers the stages as fg_stage does.
    if (at->op != SpvOpEntryPoint || at->operands[0] != stage) continue;
    if (strcmp((const char *)&at->operands[2], name ? name : "main") == 0) return at;
    last = at;
    count++;
  }
  return !name && count == 1 ? last : NULL;
}

bool fg_module_choose_entry(fg_module *module, fg_stage stage, const char *name) {
  const fg_instruction *chosen = find_entry(module, stage, name);
  if (!chosen) return false;
  EACH_ANNOTATION (at, module) {
    bool is_mode = at->op == SpvOpExecutionMode || at->op == SpvOpExecutionModeId;
    if (at->op == SpvOpEntryPoint && at != chosen) at->op = SpvOpNop;
    if (is_mode && at->operands[0] != chosen->operands[1]) at->op = SpvOpNop;
  }
  rewrite_entry(module, 0, false);
  return true;
}

bool fg_module_lists(const fg_module *module, uint32_t variable) {
  const fg_instruction *entry = fg_module_find(module, SpvOpEntryPoint);
  for (uint32_t i = interface_start(entry); i < entry->count; i++)
    if (entry->operands[i] == variable) return true;
  return false;
}

fg_instruction *fg_module_start(const fg_module *module) {
  uint32_t function = fg_module_find(module, SpvOpEntryPoint)->operands[1];
  fg_instruction *start = fg_module_get(module, function);
  while (start->op != SpvOpLabel)
    start = start->next;
  // Local variables come first in their block.
  for (fg_instruction *at = start; at->op != SpvOpFunctionEnd; at = at->next)
    if (at->op == SpvOpVariable) start = at;
  return start->next;
}

const uint32_t *fg_module_mode(const fg_module *module, SpvExecutionMode mode) {
  EACH_ANNOTATION (at, module)
    if ((at->op == SpvOpExecutionMode || at->op == SpvOpExecutionModeId) && at->operands[1] == mode)
      return &at->operands[2];
  return NULL;
}
