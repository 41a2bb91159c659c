// The steps of linking, in order.
#include <stdlib.h>
#include <string.h>

#include "shader/linker.h"

static bool read_stages(fg_linker *linker, const char *const glsl[FG_STAGE_COUNT],
                        const fg_spirv spirv[FG_STAGE_COUNT]) {
  for (int stage = 0; stage < FG_STAGE_COUNT; stage++) {
    bool is_spirv = spirv && spirv[stage].words;
    if (!is_spirv && !glsl[stage]) continue;
    fg_unit *unit = &linker->units[linker->count++];
    unit->stage = stage;
    if (is_spirv ? !fg_unit_from_spirv(unit, &spirv[stage], linker->error)
                 : !fg_unit_from_glsl(unit, glsl[stage], linker->error))
      return false;
    if (stage == FG_STAGE_VERTEX) fg_locate_variables(unit, SpvStorageClassInput);
    if (stage == FG_STAGE_FRAGMENT) fg_locate_variables(unit, SpvStorageClassOutput);
    if (linker->count > 1 && !fg_match_varyings(unit - 1, unit, linker->error)) return false;
  }
  return true;
}

// The optimizer leaves these in a module that has an extension which it does not know.
static void remove_unused_variables(fg_module *module) {
  FG_EACH_INSTRUCTION (at, module) {
    if (at->op != SpvOpVariable || at->used) continue;
    SpvStorageClass storage = at->operands[0];
    if (storage != SpvStorageClassOutput || !fg_module_lists(module, at->id))
      fg_module_remove_variable(module, at->id);
  }
}

static bool simplify(const fg_linker *linker, fg_unit *unit) {
  fg_error *error = linker->error;
  if (!fg_unit_optimize(unit, error)) return false;
  if (fg_combine_samplers(unit) && !fg_unit_tidy(unit, error)) return false;
  remove_unused_variables(&unit->module);
  if (!unit->from_hlsl) return true;
  fg_unformat_images(unit, &linker->target);
  return fg_check_direct3d_layouts(unit, error);
}

// From the last to the first, since what a stage does not read the one before need not compute.
static bool simplify_stages(fg_linker *linker) {
  for (int i = linker->count - 1; i >= 0; i--) {
    fg_unit *unit = &linker->units[i];
    bool is_last = i == linker->count - 1;
    if (!is_last && !fg_prune_varyings(unit, unit + 1, linker->error)) return false;
    bool feeds_rasterizer =
        is_last ? unit->stage < FG_STAGE_FRAGMENT : unit[1].stage == FG_STAGE_FRAGMENT;
    if (!linker->target.opengl) fg_adapt_builtins(unit, &linker->target, feeds_rasterizer);
    if (!simplify(linker, unit)) return false;
  }
  return true;
}

static void describe_compute(const fg_module *module, fg_program *program) {
  const uint32_t *size = fg_module_mode(module, SpvExecutionModeLocalSize);
  const uint32_t *constants = fg_module_mode(module, SpvExecutionModeLocalSizeId);
  FG_EACH_INSTRUCTION (at, module)
    if ((at->op == SpvOpConstantComposite || at->op == SpvOpSpecConstantComposite) &&
        fg_module_number(module, at->id, FG_WHOLE, SpvDecorationBuiltIn) == SpvBuiltInWorkgroupSize)
      constants = at->operands;
  for (int i = 0; i < 3; i++) {
    if (constants)
      program->local_size[i] = fg_module_get(module, constants[i])->operands[0];
    else if (size)
      program->local_size[i] = size[i];
  }
  FG_EACH_VARIABLE (at, module, SpvStorageClassWorkgroup)
    program->shared_size += fg_type_packed_size(module, fg_type_pointee(module, at));
}

// HLSL states these in its hull shader, and GLSL in its evaluation shader.
static void describe_primitives(const fg_unit *unit, fg_program *program) {
  static const struct {
    SpvExecutionMode mode;
    uint32_t vertices;
  } MODES[] = {
      {SpvExecutionModeInputPoints, 1},         {SpvExecutionModePointMode, 1},
      {SpvExecutionModeInputLines, 2},          {SpvExecutionModeIsolines, 2},
      {SpvExecutionModeTriangles, 3},           {SpvExecutionModeQuads, 3},
      {SpvExecutionModeInputLinesAdjacency, 4}, {SpvExecutionModeInputTrianglesAdjacency, 6}};
  uint32_t *vertices = unit->stage == FG_STAGE_GEOMETRY ? &program->geometry_vertices
                                                        : &program->tessellated_vertices;
  for (size_t i = 0; i < FG_COUNT(MODES); i++)
    if (fg_module_mode(&unit->module, MODES[i].mode) &&
        (!*vertices || MODES[i].vertices < *vertices))
      *vertices = MODES[i].vertices;
}

static bool add_capability(fg_program *program, uint32_t capability) {
  for (size_t i = 0; i < program->capabilities.count; i++)
    if (program->capabilities.items[i] == capability) return true;
  return FG_PUSH(program->capabilities, capability);
}

static bool list_capabilities(const fg_unit *unit, fg_program *program, fg_error *error) {
  FG_EACH_INSTRUCTION (at, &unit->module) {
    if (at->op != SpvOpCapability) continue;
    if (at->operands[0] == SpvCapabilityClipDistance)
      return fg_unit_refuse(unit, error, "gl_ClipDistance",
                            "gl_ClipDistance would clip on Vulkan, and do nothing on OpenGL");
    if (!add_capability(program, at->operands[0])) return fg_fail_memory(error);
  }
  return true;
}

static bool finish_stage(const fg_unit *unit, fg_program *program, fg_error *error) {
  if (unit->stage == FG_STAGE_VERTEX &&
      !fg_list_variables(unit, SpvStorageClassInput, &program->inputs, error))
    return false;
  if (unit->stage == FG_STAGE_FRAGMENT &&
      !fg_list_variables(unit, SpvStorageClassOutput, &program->outputs, error))
    return false;
  if (unit->stage == FG_STAGE_COMPUTE) describe_compute(&unit->module, program);
  if (fg_counts_instances_from_zero(unit)) program->instances_from_zero = true;
  describe_primitives(unit, program);
  if (!list_capabilities(unit, program, error)) return false;
  fg_spirv *code = &program->stages[unit->stage];
  code->words = fg_module_write(&unit->module, &code->count, error);
  if (!code->words) return false;
  // A driver may do anything with code that is not valid, so none leaves here.
  fg_error problem;
  return fg_spirv_validate(code->words, code->count, &problem) ||
         fg_unit_refuse(unit, error, NULL, "Vulkan does not allow what it becomes: %.2000s",
                        problem.message);
}

bool fg_program_link(const fg_link_target *target, const char *const glsl[FG_STAGE_COUNT],
                     const fg_spirv spirv[FG_STAGE_COUNT], fg_program *program, fg_error *error) {
  *program = (fg_program){0};
  fg_linker linker = {.target = *target, .program = program, .error = error};
  bool ok = read_stages(&linker, glsl, spirv) && simplify_stages(&linker) &&
            fg_bind_resources(&linker) && fg_gather_values(&linker);
  for (int i = 0; i < linker.count; i++) {
    ok = ok && finish_stage(&linker.units[i], program, error);
    fg_unit_free(&linker.units[i]);
  }
  if (!ok) fg_program_free(program);
  return ok;
}

static void free_variables(fg_program_variables *variables) {
  for (size_t i = 0; i < variables->count; i++)
    free(variables->items[i].name);
  free(variables->items);
}

void fg_program_free(fg_program *program) {
  for (int stage = 0; stage < FG_STAGE_COUNT; stage++)
    free((void *)program->stages[stage].words);
  for (size_t i = 0; i < program->resources.count; i++)
    free(program->resources.items[i].name);
  free(program->resources.items);
  for (size_t i = 0; i < program->values.count; i++) {
    free(program->values.items[i].name);
    free(program->values.items[i].opengl_name);
  }
  free(program->values.items);
  for (int block = 0; block < FG_VALUE_BLOCK_COUNT; block++)
    free(program->blocks[block].initial);
  free_variables(&program->inputs);
  free_variables(&program->outputs);
  free(program->capabilities.items);
  *program = (fg_program){0};
}

size_t fg_program_offset(const fg_program_value *value, size_t element, size_t column, size_t row) {
  return value->offset + element * value->element_stride + column * value->column_stride +
         row * value->row_stride;
}

void fg_program_store(const fg_program_value *value, const void *scalars, size_t elements,
                      void *block) {
  const char *next = scalars;
  // A scalar or a vector, which a scene may set for each draw.
  if (elements == 1 && value->columns == 1) {
    char *first = (char *)block + value->offset;
    for (size_t row = 0, rows = value->rows, stride = value->row_stride; row < rows; row++)
      memcpy(first + row * stride, next + row * sizeof(uint32_t), sizeof(uint32_t));
    return;
  }
  for (size_t element = 0; element < elements; element++)
    for (size_t column = 0; column < value->columns; column++)
      for (size_t row = 0; row < value->rows; row++, next += sizeof(uint32_t))
        memcpy((char *)block + fg_program_offset(value, element, column, row), next,
               sizeof(uint32_t));
}

void fg_program_load(const fg_program_value *value, const void *block, void *scalars) {
  char *next = scalars;
  for (size_t element = 0; element < value->elements; element++)
    for (size_t column = 0; column < value->columns; column++)
      for (size_t row = 0; row < value->rows; row++, next += sizeof(uint32_t))
        memcpy(next, (const char *)block + fg_program_offset(value, element, column, row),
               sizeof(uint32_t));
}
