// Reading one stage for the linker, and optimizing it.
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shader/dialect.h"
#include "shader/glslang.h"
#include "shader/linker.h"
#include "shader/optimizer.h"

enum { MAX_MESSAGE = 3000 };

const char *fg_unit_name(const fg_unit *unit, uint32_t id, uint32_t member) {
  return fg_glsl_original_name(fg_module_name(&unit->module, id, member));
}

bool fg_unit_refuse(const fg_unit *unit, fg_error *error, const char *name, const char *format,
                    ...) {
  char message[MAX_MESSAGE], place[32] = "";
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  const char *found = name && unit->text ? fg_glsl_find_word(unit->text, name) : NULL;
  if (found) {
    int line = 1;
    for (const char *at = unit->text; at < found; at++)
      line += *at == '\n';
    snprintf(place, sizeof place, "ERROR: 0:%d: ", line);
  }
  return fg_fail(error, FG_INVALID, "%s shader does not compile:\n%s%s",
                 fg_stage_names[unit->stage], place, message);
}

bool fg_fail_link(fg_error *error, const char *format, ...) {
  char message[MAX_MESSAGE];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  return fg_fail(error, FG_INVALID, "shader does not link:\n%s", message);
}

static bool compile(fg_stage stage, const char *text, fg_glsl_rules rules, fg_module *module,
                    fg_error *error) {
  size_t count;
  uint32_t *words = fg_glsl_compile(stage, text, rules, &count, error);
  bool ok = words && fg_module_read(module, words, count, error);
  free(words);
  return ok;
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as structs nest
static bool holds_texture(const fg_module *module, const fg_instruction *type) {
  type = fg_type_innermost(module, type);
  for (uint32_t i = 0; type->op == SpvOpTypeStruct && i < type->count; i++)
    if (holds_texture(module, fg_module_get(module, type->operands[i]))) return true;
  return type->op == SpvOpTypeSampledImage || type->op == SpvOpTypeImage;
}

static bool check_structs(const fg_unit *unit, fg_error *error) {
  const fg_module *module = &unit->declared;
  FG_EACH_VARIABLE (at, module, SpvStorageClassUniformConstant) {
    const fg_instruction *type = fg_type_innermost(module, fg_type_pointee(module, at));
    if (type->op != SpvOpTypeStruct || !holds_texture(module, type)) continue;
    const char *name = fg_glsl_original_name(fg_module_name(module, at->id, FG_WHOLE));
    return fg_unit_refuse(
        unit, error, name,
        "uniform \"%s\" is a struct with a sampler or an image, which Vulkan does "
        "not allow; make that a uniform of its own",
        name);
  }
  return true;
}

static bool from_opengl(fg_unit *unit, fg_error *error) {
  // glslang would take these, and give them another meaning.
  static const char *const REFUSED[] = {"origin_upper_left", "pixel_center_integer", "atomic_uint"};
  for (size_t i = 0; i < FG_COUNT(REFUSED); i++)
    if (fg_glsl_find_word(unit->text, REFUSED[i]))
      return fg_unit_refuse(unit, error, REFUSED[i], "Vulkan has no %s", REFUSED[i]);
  char *text = fg_glsl_modernize(unit->stage, unit->text, error);
  bool ok = text != NULL;
  if (ok && fg_glsl_find_word(text, "uniform"))
    ok = compile(unit->stage, text, FG_RULES_OPENGL, &unit->declared, error) &&
         check_structs(unit, error);
  ok = ok && compile(unit->stage, text, FG_RULES_RELAXED, &unit->module, error);
  free(text);
  // Desktop OpenGL gives mediump no meaning.
  FG_EACH_INSTRUCTION (at, &unit->module) {
    bool decorates = at->op == SpvOpDecorate || at->op == SpvOpMemberDecorate;
    if (decorates && at->operands[at->op == SpvOpDecorate ? 1 : 2] == SpvDecorationRelaxedPrecision)
      at->op = SpvOpNop;
  }
  return ok;
}

bool fg_unit_from_glsl(fg_unit *unit, const char *source, fg_error *error) {
  unit->text = fg_glsl_preprocess(unit->stage, source, FG_RULES_OPENGL, error);
  if (!unit->text) return false;
  unit->opengl = !fg_glsl_is_for_vulkan(unit->text);
  if (unit->opengl) return from_opengl(unit, error);
  // Relaxed rules allow loose uniforms, which experiments add. But they drop an initialiser, where
  // the strict ones name its line.
  fg_glsl_rules rules =
      fg_glsl_initialises_uniform(unit->text) ? FG_RULES_VULKAN : FG_RULES_RELAXED;
  return compile(unit->stage, source, rules, &unit->module, error);
}

static bool refuse_entry(const fg_unit *unit, const char *wanted, fg_error *error) {
  char list[FG_LONG_NAME] = "";
  FG_EACH_INSTRUCTION (at, &unit->module) {
    if (at->op != SpvOpEntryPoint) continue;
    size_t length = strlen(list);
    snprintf(list + length, sizeof list - length, "%s\"%s\" (%s)", length ? ", " : "",
             (const char *)&at->operands[2],
             at->operands[0] < FG_STAGE_COUNT ? fg_stage_names[at->operands[0]] : "another stage");
  }
  return fg_unit_refuse(unit, error, NULL, "the SPIR-V has no %s entry point \"%s\"; it has %s",
                        fg_stage_names[unit->stage], wanted ? wanted : "main", list);
}

static bool run_passes(fg_unit *unit, const char *const *passes, fg_error *error) {
  size_t count;
  uint32_t *words = fg_module_write(&unit->module, &count, error);
  if (!words) return false;
  char problem[MAX_MESSAGE];
  uint32_t *result = fg_spirv_optimize(words, &count, passes, problem, sizeof problem);
  free(words);
  if (!result) return fg_unit_refuse(unit, error, NULL, "%s", problem);
  fg_module_free(&unit->module);
  bool ok = fg_module_read(&unit->module, result, count, error);
  free(result);
  return ok;
}

bool fg_unit_from_spirv(fg_unit *unit, const fg_spirv *spirv, fg_error *error) {
  static const char *const PASSES[] = {"--flatten-decorations", "--freeze-spec-const",
                                       "--fold-spec-const-op-composite",
                                       "--eliminate-dead-functions", NULL};
  fg_error problem;
  if (!fg_spirv_validate(spirv->words, spirv->count, &problem))
    return fg_unit_refuse(unit, error, NULL, "it is not valid SPIR-V for Vulkan: %.2000s",
                          problem.message);
  if (!fg_module_read(&unit->module, spirv->words, spirv->count, error)) return false;
  if (!fg_module_choose_entry(&unit->module, unit->stage, spirv->entry))
    return refuse_entry(unit, spirv->entry, error);
  if (fg_module_find(&unit->module, SpvOpTypeForwardPointer))
    return fg_unit_refuse(unit, error, NULL, "scripts cannot give it the address of a buffer");
  const fg_instruction *source = fg_module_find(&unit->module, SpvOpSource);
  unit->from_hlsl = spirv->from_hlsl;
  unit->hlsl = spirv->from_hlsl || (source && source->operands[0] == SpvSourceLanguageHLSL);
  if (unit->from_hlsl) fg_use_direct3d_remainders(unit);
  return run_passes(unit, PASSES, error);
}

bool fg_unit_optimize(fg_unit *unit, fg_error *error) {
  static const char *const PASSES[] = {"--strip-nonsemantic",
                                       "--freeze-spec-const",
                                       "--fold-spec-const-op-composite",
                                       "--wrap-opkill",
                                       "--eliminate-dead-branches",
                                       "--merge-return",
                                       "--inline-entry-points-exhaustive",
                                       "--eliminate-dead-functions",
                                       "--fix-storage-class",
                                       "--private-to-local",
                                       "--ssa-rewrite",
                                       "--ccp",
                                       "--eliminate-dead-branches",
                                       "--eliminate-dead-code-aggressive",
                                       NULL};
  return run_passes(unit, PASSES, error);
}

bool fg_unit_tidy(fg_unit *unit, fg_error *error) {
  static const char *const PASSES[] = {"--eliminate-dead-code-aggressive", NULL};
  return run_passes(unit, PASSES, error);
}

void fg_unit_free(fg_unit *unit) {
  fg_module_free(&unit->module);
  fg_module_free(&unit->declared);
  free(unit->text);
}
