// The inputs and outputs of stages. Vulkan connects them by location alone; OpenGL does so by name
// unless both have a location, and Direct3D by semantic.
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shader/dialect.h"
#include "shader/linker.h"

enum { UNFED = 4096, NO_LOCATION = -1 }; // UNFED is the location of an input that matches no output

typedef struct varying {
  uint32_t id;
  const fg_instruction *type; // of one vertex
  const char *name, *semantic;
  int location, component;
  bool per_patch;
  int assigned;
} varying;

typedef FG_ARRAY(varying) varyings;

static bool has_decoration(const fg_module *module, const fg_instruction *variable,
                           SpvDecoration decoration) {
  const fg_instruction *type = fg_type_innermost(module, fg_type_pointee(module, variable));
  return fg_module_decoration(module, variable->id, FG_WHOLE, decoration) ||
         (type->op == SpvOpTypeStruct && fg_module_decoration(module, type->id, 0, decoration));
}

static bool is_authors(const fg_module *module, const fg_instruction *variable) {
  return fg_module_lists(module, variable->id) &&
         !has_decoration(module, variable, SpvDecorationBuiltIn);
}

static bool has_element_for_each_vertex(fg_stage stage, SpvStorageClass storage) {
  if (stage == FG_STAGE_TESS_CONTROL) return true;
  return storage == SpvStorageClassInput &&
         (stage == FG_STAGE_TESS_EVALUATION || stage == FG_STAGE_GEOMETRY);
}

// HLSL's compilers put a path before it: "input.normal", "in.var.NORMAL".
static const char *last_part(const char *name) {
  const char *dot = strrchr(name, '.');
  return dot ? dot + 1 : name;
}

static varying describe(const fg_unit *unit, const fg_instruction *variable) {
  const fg_module *module = &unit->module;
  uint32_t id = variable->id;
  varying it = {.id = id, .type = fg_type_pointee(module, variable), .assigned = NO_LOCATION};
  it.per_patch = has_decoration(module, variable, SpvDecorationPatch);
  if (!it.per_patch && has_element_for_each_vertex(unit->stage, variable->operands[0]) &&
      fg_type_is_array(it.type))
    it.type = fg_type_element(module, it.type);
  uint32_t inner = fg_type_innermost(module, it.type)->id;
  bool is_block = fg_module_decoration(module, inner, FG_WHOLE, SpvDecorationBlock);
  it.name = last_part(fg_unit_name(unit, is_block ? inner : id, FG_WHOLE));
  it.semantic = (const char *)fg_module_decoration(module, id, FG_WHOLE, SpvDecorationUserSemantic);
  const uint32_t *location = fg_module_decoration(module, id, FG_WHOLE, SpvDecorationLocation);
  if (!location && is_block)
    location = fg_module_decoration(module, inner, 0, SpvDecorationLocation);
  it.location = location ? (int)*location : NO_LOCATION;
  it.component = (int)fg_module_number(module, id, FG_WHOLE, SpvDecorationComponent);
  return it;
}

static bool list_varyings(const fg_unit *unit, SpvStorageClass storage, varyings *list) {
  FG_EACH_VARIABLE (at, &unit->module, storage)
    if (is_authors(&unit->module, at) && !FG_PUSH(*list, describe(unit, at))) return false;
  return true;
}

// TEXCOORD is texcoord0.
static bool same_semantic(const char *a, const char *b) {
  while (*a && !isdigit((unsigned char)*a) &&
         toupper((unsigned char)*a) == toupper((unsigned char)*b))
    a++, b++;
  return strcmp(*a ? a : "0", *b ? b : "0") == 0;
}

static bool feeds(const varying *output, const varying *input) {
  if (output->semantic && input->semantic) return same_semantic(output->semantic, input->semantic);
  if (output->location != NO_LOCATION && input->location != NO_LOCATION)
    return output->location == input->location && output->component == input->component;
  return strcmp(output->name, input->name) == 0;
}

static varying *find_output(const varyings *outputs, const varying *input, bool by_place) {
  for (size_t i = 0; i < outputs->count; i++)
    if (feeds(&outputs->items[i], input)) return &outputs->items[i];
  // A lone output with no location, such as the default vertex shader's, counts as location 0.
  bool is_lone = outputs->count == 1 && outputs->items[0].location == NO_LOCATION;
  return by_place && is_lone && input->location == 0 ? outputs->items : NULL;
}

static void relocate(fg_module *module, const varying *it, uint32_t location) {
  uint32_t inner = fg_type_innermost(module, it->type)->id;
  fg_module_undecorate(module, inner, SpvDecorationLocation);
  fg_module_undecorate(module, inner, SpvDecorationComponent);
  fg_module_undecorate(module, it->id, SpvDecorationComponent);
  fg_module_decorate(module, it->id, SpvDecorationLocation, location);
}

static void assign(fg_module *module, varying *output, uint32_t *next) {
  if (output->assigned != NO_LOCATION) return;
  output->assigned = (int)*next;
  relocate(module, output, *next);
  *next += fg_type_locations(module, output->type);
}

static bool check_types(const fg_unit *from, const varying *output, const fg_unit *to,
                        const varying *input, fg_error *error) {
  char given[FG_LONG_NAME], taken[FG_LONG_NAME];
  fg_type_describe(&from->module, output->type, false, given);
  fg_type_describe(&to->module, input->type, false, taken);
  if (strcmp(given, taken) == 0 && output->per_patch == input->per_patch) return true;
  return fg_fail_link(
      error, "the %s shader's output \"%s\" is %s%s, but the %s shader reads \"%s\" as %s%s",
      fg_stage_names[from->stage], output->name, output->per_patch ? "patch " : "", given,
      fg_stage_names[to->stage], input->name, input->per_patch ? "patch " : "", taken);
}

bool fg_match_varyings(fg_unit *from, fg_unit *to, fg_error *error) {
  varyings outputs = {0}, inputs = {0};
  bool ok = (list_varyings(from, SpvStorageClassOutput, &outputs) &&
             list_varyings(to, SpvStorageClassInput, &inputs)) ||
            fg_fail_memory(error);
  uint32_t next = 0;
  for (size_t i = 0; ok && i < inputs.count; i++) {
    const varying *input = &inputs.items[i];
    varying *output = find_output(&outputs, input, !to->opengl);
    if (output) {
      ok = check_types(from, output, to, input, error);
      assign(&from->module, output, &next);
    }
    relocate(&to->module, input, output ? (uint32_t)output->assigned : UNFED);
  }
  for (size_t i = 0; ok && i < outputs.count; i++)
    assign(&from->module, &outputs.items[i], &next);
  free(outputs.items);
  free(inputs.items);
  return ok;
}

static bool reads_location(const fg_module *module, uint32_t location) {
  FG_EACH_VARIABLE (at, module, SpvStorageClassInput)
    if (at->used && is_authors(module, at) &&
        fg_module_number(module, at->id, FG_WHOLE, SpvDecorationLocation) == location)
      return true;
  return false;
}

bool fg_prune_varyings(fg_unit *from, const fg_unit *to, fg_error *error) {
  FG_EACH_VARIABLE (at, &to->module, SpvStorageClassInput) {
    if (!at->used || !is_authors(&to->module, at)) continue;
    varying input = describe(to, at);
    if (input.location == UNFED)
      return fg_fail_link(error, "the %s shader reads \"%s\", but the %s shader has no such output",
                          fg_stage_names[to->stage], input.name, fg_stage_names[from->stage]);
  }
  if (from->stage == FG_STAGE_TESS_CONTROL) return true; // its invocations read each other's
  fg_module *module = &from->module;
  FG_EACH_VARIABLE (at, module, SpvStorageClassOutput) {
    if (!is_authors(module, at)) continue;
    uint32_t location = fg_module_number(module, at->id, FG_WHOLE, SpvDecorationLocation);
    if (reads_location(&to->module, location)) {
      // The optimizer drops an output that is never written, and its input would have none.
      if (at->used) continue;
      uint32_t zero = fg_module_declare(module, SpvOpConstantNull, fg_type_pointee(module, at)->id,
                                        &location, 0);
      fg_module_insert(module, fg_module_start(module), SpvOpStore, 0, 0,
                       FG_OPERANDS(at->id, zero));
      continue;
    }
    fg_module_undecorate(module, at->id, SpvDecorationMax);
    fg_module_retype(module, at->id, SpvStorageClassPrivate, fg_type_pointee(module, at)->id);
  }
  return true;
}

static bool is_free(const fg_module *module, SpvStorageClass storage, uint32_t first,
                    uint32_t count) {
  FG_EACH_VARIABLE (at, module, storage) {
    const uint32_t *taken = fg_module_decoration(module, at->id, FG_WHOLE, SpvDecorationLocation);
    if (taken && *taken < first + count &&
        first < *taken + fg_type_locations(module, fg_type_pointee(module, at)))
      return false;
  }
  return true;
}

// Of those with no location, the one that the source has first. SPIR-V has them in order of use.
static const fg_instruction *next_to_locate(const fg_unit *unit, SpvStorageClass storage) {
  const fg_module *module = &unit->module;
  const fg_instruction *first = NULL;
  const char *first_place = NULL;
  FG_EACH_VARIABLE (at, module, storage) {
    if (!is_authors(module, at) || has_decoration(module, at, SpvDecorationLocation)) continue;
    const char *place = fg_glsl_find_word(unit->text, fg_unit_name(unit, at->id, FG_WHOLE));
    if (!first || (place && first_place && place < first_place)) first = at, first_place = place;
  }
  return first;
}

void fg_locate_variables(fg_unit *unit, SpvStorageClass storage) {
  fg_module *module = &unit->module;
  const fg_instruction *variable;
  while (unit->text && !module->out_of_memory && (variable = next_to_locate(unit, storage))) {
    uint32_t location = 0, count = fg_type_locations(module, fg_type_pointee(module, variable));
    while (!is_free(module, storage, location, count))
      location++;
    fg_module_decorate(module, variable->id, SpvDecorationLocation, location);
  }
}

static char *variable_name(const fg_unit *unit, const varying *it) {
  char name[FG_LONG_NAME];
  snprintf(name, sizeof name, "%s", it->name);
  if (!*name) snprintf(name, sizeof name, "location%d", it->location);
  // dxc keeps only the semantic.
  if (strncmp(fg_unit_name(unit, it->id, FG_WHOLE), "in.var.", strlen("in.var.")) == 0)
    for (char *at = name; *at; at++)
      *at = (char)tolower((unsigned char)*at);
  return strdup(name);
}

bool fg_list_variables(const fg_unit *unit, SpvStorageClass storage, fg_program_variables *list,
                       fg_error *error) {
  const fg_module *module = &unit->module;
  FG_EACH_VARIABLE (at, module, storage) {
    if (!at->used || !is_authors(module, at)) continue;
    varying it = describe(unit, at);
    fg_program_variable variable = {.name = variable_name(unit, &it),
                                    .location = (uint32_t)it.location,
                                    .elements = fg_type_length(module, it.type)};
    fg_type_name(module, fg_type_innermost(module, it.type), variable.type);
    if (variable.name && FG_PUSH(*list, variable)) continue;
    free(variable.name);
    return fg_fail_memory(error);
  }
  return true;
}
