#include "shader/translate.h"

#include <spirv_cross_c.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shader/dialect.h"
#include "shader/glslang.h"
#include "shader/linker.h"

static bool is_for_vulkan(fg_stage stage, const char *source) {
  // Starting glslang takes long, so first look at all the words, with those of the macros.
  char *text = strdup(source);
  for (char *at = text; at && (at = strchr(at, '#'));)
    *at = ' ';
  bool may_be = text && fg_glsl_is_for_vulkan(text);
  free(text);
  if (!may_be) return false;
  fg_error ignored; // the driver will say what is wrong
  text = fg_glsl_preprocess(stage, source, FG_RULES_OPENGL, &ignored);
  bool is = text && fg_glsl_is_for_vulkan(text);
  free(text);
  return is;
}

bool fg_needs_translation(const char *const glsl[FG_STAGE_COUNT],
                          const fg_spirv spirv[FG_STAGE_COUNT]) {
  for (int stage = 0; stage < FG_STAGE_COUNT; stage++)
    if (spirv[stage].words || (glsl[stage] && is_for_vulkan(stage, glsl[stage]))) return true;
  return false;
}

static uint32_t variable_for_member(fg_module *module, const fg_instruction *structure,
                                    uint32_t member, fg_value_block block, uint32_t *made) {
  if (made[member]) return made[member];
  char name[FG_TYPE_NAME];
  snprintf(name, sizeof name, FG_OPENGL_VALUE, block,
           fg_module_number(module, structure->id, member, SpvDecorationOffset));
  made[member] =
      fg_module_add_variable(module, SpvStorageClassUniformConstant, structure->operands[member]);
  fg_module_rename(module, made[member], FG_WHOLE, name);
  return made[member];
}

// Makes each member of a block of values a uniform of its own.
static void split_values(fg_module *module, fg_value_block block) {
  const fg_instruction *variable = fg_value_variable(module, block);
  if (!variable) return;
  const fg_instruction *structure = fg_type_pointee(module, variable);
  uint32_t *made = calloc(2 * (size_t)structure->count, sizeof *made);
  if (!made) {
    module->out_of_memory = true;
    return;
  }
  uint32_t *loaded = made + structure->count;
  FG_EACH_INSTRUCTION (at, module) {
    bool is_chain = fg_is_access_chain(at);
    if ((!is_chain && at->op != SpvOpLoad) || at->operands[0] != variable->id) continue;
    if (is_chain && at->count > 1) {
      uint32_t member = fg_module_get(module, at->operands[1])->operands[0];
      at->operands[1] = variable_for_member(module, structure, member, block, made);
      memmove(at->operands, at->operands + 1, --at->count * sizeof *at->operands);
    } else if (!is_chain) {
      for (uint32_t i = 0; i < structure->count; i++)
        loaded[i] =
            fg_module_compute(module, at, SpvOpLoad, structure->operands[i],
                              FG_OPERANDS(variable_for_member(module, structure, i, block, made)));
      fg_module_insert(module, at, SpvOpCompositeConstruct, at->type, at->id, loaded,
                       structure->count);
      at->op = SpvOpNop;
    }
  }
  free(made);
  fg_module_undecorate(module, structure->id, SpvDecorationBlock);
  fg_module_remove_variable(module, variable->id);
}

// SPIRV-Cross changes names that GLSL reserves, and values are found by name.
static void number_members(fg_module *module) {
  FG_EACH_INSTRUCTION (at, module) {
    if (at->op != SpvOpTypeStruct || fg_module_decoration(module, at->id, 0, SpvDecorationBuiltIn))
      continue;
    for (uint32_t i = 0; i < at->count; i++) {
      char name[FG_TYPE_NAME];
      snprintf(name, sizeof name, FG_OPENGL_MEMBER, i);
      fg_module_rename(module, at->id, i, name);
    }
  }
}

// Stages may declare one resource in different ways, so they share its unit and not its name.
static void bind_units(fg_module *module, fg_stage stage, const fg_program *program,
                       const int *units) {
  FG_EACH_INSTRUCTION (at, module) {
    if (at->op != SpvOpVariable) continue;
    uint32_t *binding = fg_module_decoration(module, at->id, FG_WHOLE, SpvDecorationBinding);
    if (!binding) continue;
    size_t first = 0;
    while (first < program->resources.count && program->resources.items[first].binding != *binding)
      first++;
    if (first == program->resources.count) continue;
    *binding = (uint32_t)units[first];
    char name[FG_LONG_NAME];
    snprintf(name, sizeof name, "fg_%s_resource%u", fg_stage_names[stage], at->id);
    fg_module_rename(module, at->id, FG_WHOLE, name);
    snprintf(name, sizeof name, "fg_%s_block%u", fg_stage_names[stage], at->id);
    const fg_instruction *type = fg_type_innermost(module, fg_type_pointee(module, at));
    if (type->op == SpvOpTypeStruct) fg_module_rename(module, type->id, FG_WHOLE, name);
  }
}

typedef struct glsl_options {
  unsigned version;
  bool for_vulkan, adds_base_instance;
} glsl_options;

static const char *cross_compile(spvc_context context, const uint32_t *words, size_t count,
                                 glsl_options wanted) {
  spvc_parsed_ir parsed;
  spvc_compiler compiler;
  spvc_compiler_options options;
  if (spvc_context_parse_spirv(context, words, count, &parsed) != SPVC_SUCCESS ||
      spvc_context_create_compiler(context, SPVC_BACKEND_GLSL, parsed,
                                   SPVC_CAPTURE_MODE_TAKE_OWNERSHIP, &compiler) != SPVC_SUCCESS ||
      spvc_compiler_create_compiler_options(compiler, &options) != SPVC_SUCCESS)
    return NULL;
  spvc_compiler_options_set_uint(options, SPVC_COMPILER_OPTION_GLSL_VERSION, wanted.version);
  spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_ES, false);
  spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_VULKAN_SEMANTICS,
                                 wanted.for_vulkan);
  spvc_compiler_options_set_bool(options, SPVC_COMPILER_OPTION_GLSL_SUPPORT_NONZERO_BASE_INSTANCE,
                                 wanted.adds_base_instance);
  const char *text = NULL;
  spvc_compiler_install_compiler_options(compiler, options);
  return spvc_compiler_compile(compiler, &text) == SPVC_SUCCESS ? text : NULL;
}

static char *write_glsl(const fg_unit *unit, glsl_options options, fg_error *error) {
  size_t count;
  uint32_t *words = fg_module_write(&unit->module, &count, error);
  spvc_context context;
  if (!words || spvc_context_create(&context) != SPVC_SUCCESS) {
    free(words);
    fg_fail_memory(error);
    return NULL;
  }
  const char *text = cross_compile(context, words, count, options);
  const char *problem = spvc_context_get_last_error_string(context);
  char *copy = text ? strdup(text) : NULL;
  if (text && !copy)
    fg_fail_memory(error);
  else if (!text && strstr(problem, "cannot be expressed as any of std430"))
    fg_unit_refuse(
        unit, error, NULL,
        "OpenGL has no layout for one of its blocks, as when a vector of three follows a "
        "scalar; align each vector to its size, and one of three to 16 bytes");
  else if (!text)
    fg_unit_refuse(unit, error, NULL, "OpenGL's GLSL cannot express it: %s", problem);
  spvc_context_destroy(context);
  free(words);
  return copy;
}

char *fg_program_translate(const fg_program *program, fg_stage stage, const int *units, int version,
                           fg_error *error) {
  fg_unit unit = {.stage = stage};
  const fg_spirv *code = &program->stages[stage];
  char *text = NULL;
  if (fg_module_read(&unit.module, code->words, code->count, error)) {
    split_values(&unit.module, FG_VALUES_LOOSE);
    split_values(&unit.module, FG_VALUES_PUSHED);
    number_members(&unit.module);
    bind_units(&unit.module, stage, program, units);
    glsl_options options = {(unsigned)version, false, !program->instances_from_zero};
    text = write_glsl(&unit, options, error);
  }
  fg_unit_free(&unit);
  return text;
}

static void write_names(const fg_unit *unit, FILE *out) {
  const fg_module *module = &unit->module;
  const fg_instruction *loose = fg_value_variable(module, FG_VALUES_LOOSE);
  FG_EACH_INSTRUCTION (at, module) {
    if (at->op != SpvOpVariable) continue;
    bool has_values = at == loose || at->operands[0] == SpvStorageClassPushConstant;
    if (!has_values && !fg_module_decoration(module, at->id, FG_WHOLE, SpvDecorationBinding))
      continue;
    const fg_instruction *type = fg_type_innermost(module, fg_type_pointee(module, at));
    if (type->op == SpvOpTypeSampler) continue;
    char name[FG_LONG_NAME] = "";
    if (!has_values) fg_resource_name(unit, at, name);
    fputs(name, out);
    for (uint32_t i = 0; type->op == SpvOpTypeStruct && i < type->count; i++)
      fprintf(out, "%c%s", has_values ? '\n' : '\t', fg_unit_name(unit, type->id, i));
    fputc('\n', out);
  }
}

bool fg_spirv_describe(fg_stage stage, const fg_spirv *spirv, fg_spirv_outline *outline,
                       fg_error *error) {
  *outline = (fg_spirv_outline){0};
  fg_unit unit = {.stage = stage};
  bool ok = fg_unit_from_spirv(&unit, spirv, error);
  if (ok) {
    size_t size;
    FILE *out = open_memstream(&outline->names, &size);
    if (out) write_names(&unit, out);
    ok = (out && fclose(out) == 0 && outline->names) || fg_fail_memory(error);
  }
  fg_error ignored;
  if (ok) outline->glsl = write_glsl(&unit, (glsl_options){450, true, true}, &ignored);
  fg_unit_free(&unit);
  return ok;
}
