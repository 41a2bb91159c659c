// Gives the built-in variables of a stage for Vulkan the meaning that they have on OpenGL.
#include "shader/linker.h"

static const uint32_t FLOAT_ONE = 0x3F800000;

static bool is_builtin(const fg_module *module, uint32_t id, uint32_t member, SpvBuiltIn builtin) {
  const uint32_t *found = fg_module_decoration(module, id, member, SpvDecorationBuiltIn);
  return found && *found == builtin;
}

static const fg_instruction *find_input(const fg_module *module, SpvBuiltIn builtin) {
  FG_EACH_VARIABLE (at, module, SpvStorageClassInput)
    if (at->used && is_builtin(module, at->id, FG_WHOLE, builtin)) return at;
  return NULL;
}

static uint32_t add_builtin(fg_module *module, SpvStorageClass storage, uint32_t type,
                            SpvBuiltIn builtin) {
  uint32_t variable = fg_module_add_variable(module, storage, type);
  fg_module_decorate(module, variable, SpvDecorationBuiltIn, builtin);
  return variable;
}

// Makes an input an ordinary variable, for the caller to fill. Gives what the input held.
static uint32_t take_over(fg_module *module, fg_instruction *start, uint32_t variable,
                          uint32_t type, SpvBuiltIn builtin) {
  fg_module_undecorate(module, variable, SpvDecorationMax);
  fg_module_retype(module, variable, SpvStorageClassPrivate, type);
  uint32_t input = add_builtin(module, SpvStorageClassInput, type, builtin);
  return fg_module_compute(module, start, SpvOpLoad, type, FG_OPERANDS(input));
}

// OpenGL's runs from the top of a point, which is its last row.
static void flip_point_coordinate(fg_module *module) {
  const fg_instruction *variable = find_input(module, SpvBuiltInPointCoord);
  if (!variable) return;
  fg_instruction *start = fg_module_start(module);
  const fg_instruction *vector = fg_type_pointee(module, variable);
  uint32_t scalar = vector->operands[0];
  uint32_t one = fg_module_declare(module, SpvOpConstant, scalar, FG_OPERANDS(FLOAT_ONE));
  uint32_t given = take_over(module, start, variable->id, vector->id, SpvBuiltInPointCoord);
  uint32_t y =
      fg_module_compute(module, start, SpvOpCompositeExtract, scalar, FG_OPERANDS(given, 1));
  y = fg_module_compute(module, start, SpvOpFSub, scalar, FG_OPERANDS(one, y));
  uint32_t flipped =
      fg_module_compute(module, start, SpvOpCompositeInsert, vector->id, FG_OPERANDS(y, given, 1));
  fg_module_insert(module, start, SpvOpStore, 0, 0, FG_OPERANDS(variable->id, flipped));
}

bool fg_counts_instances_from_zero(const fg_unit *unit) {
  return (unit->opengl || unit->from_hlsl) && find_input(&unit->module, SpvBuiltInInstanceIndex);
}

static void subtract_base_instance(fg_module *module) {
  const fg_instruction *variable = find_input(module, SpvBuiltInInstanceIndex);
  fg_instruction *start = fg_module_start(module);
  uint32_t type = fg_type_pointee(module, variable)->id;
  const fg_instruction *own = find_input(module, SpvBuiltInBaseInstance);
  uint32_t input =
      own ? own->id : add_builtin(module, SpvStorageClassInput, type, SpvBuiltInBaseInstance);
  fg_module_require(module, SpvCapabilityDrawParameters);
  uint32_t index = take_over(module, start, variable->id, type, SpvBuiltInInstanceIndex);
  uint32_t base = fg_module_compute(module, start, SpvOpLoad, type, FG_OPERANDS(input));
  index = fg_module_compute(module, start, SpvOpISub, type, FG_OPERANDS(index, base));
  fg_module_insert(module, start, SpvOpStore, 0, 0, FG_OPERANDS(variable->id, index));
}

// The output that holds gl_PointSize, itself or as a member. It is added if there is none.
static uint32_t point_size_output(fg_module *module, uint32_t scalar, uint32_t *member) {
  FG_EACH_VARIABLE (at, module, SpvStorageClassOutput) {
    const fg_instruction *type = fg_type_pointee(module, at);
    if (!fg_module_lists(module, at->id)) continue;
    for (*member = 0; type->op == SpvOpTypeStruct && *member < type->count; ++*member)
      if (is_builtin(module, type->id, *member, SpvBuiltInPointSize)) return at->id;
    *member = FG_WHOLE;
    if (is_builtin(module, at->id, FG_WHOLE, SpvBuiltInPointSize)) return at->id;
  }
  *member = FG_WHOLE;
  return add_builtin(module, SpvStorageClassOutput, scalar, SpvBuiltInPointSize);
}

static void store_point_size(fg_module *module, fg_instruction *before) {
  uint32_t scalar = fg_module_declare(module, SpvOpTypeFloat, 0, FG_OPERANDS(32));
  uint32_t member, pointer = point_size_output(module, scalar, &member);
  if (member != FG_WHOLE) {
    uint32_t integer = fg_module_declare(module, SpvOpTypeInt, 0, FG_OPERANDS(32, 1));
    uint32_t index = fg_module_declare(module, SpvOpConstant, integer, FG_OPERANDS(member));
    uint32_t type =
        fg_module_declare(module, SpvOpTypePointer, 0, FG_OPERANDS(SpvStorageClassOutput, scalar));
    pointer =
        fg_module_compute(module, before, SpvOpAccessChain, type, FG_OPERANDS(pointer, index));
  }
  uint32_t one = fg_module_declare(module, SpvOpConstant, scalar, FG_OPERANDS(FLOAT_ONE));
  fg_module_insert(module, before, SpvOpStore, 0, 0, FG_OPERANDS(pointer, one));
}

// Vulkan draws no points without a size. The stage's own stores come later, and so win.
static void default_point_size(fg_unit *unit, const fg_link_target *target) {
  fg_module *module = &unit->module;
  if (unit->stage != FG_STAGE_VERTEX) {
    bool makes_points = fg_module_mode(module, SpvExecutionModeOutputPoints) ||
                        fg_module_mode(module, SpvExecutionModePointMode);
    if (!makes_points || !target->late_point_size) return;
    fg_module_require(module, unit->stage == FG_STAGE_GEOMETRY
                                  ? SpvCapabilityGeometryPointSize
                                  : SpvCapabilityTessellationPointSize);
  }
  store_point_size(module, fg_module_start(module));
  // Each vertex that is emitted leaves the outputs undefined.
  FG_EACH_INSTRUCTION (at, module)
    if (at->op == SpvOpEmitVertex) store_point_size(module, at->next);
}

void fg_adapt_builtins(fg_unit *unit, const fg_link_target *target, bool feeds_rasterizer) {
  if (unit->stage == FG_STAGE_FRAGMENT) flip_point_coordinate(&unit->module);
  if (target->draw_parameters && fg_counts_instances_from_zero(unit))
    subtract_base_instance(&unit->module);
  if (feeds_rasterizer) default_point_size(unit, target);
}
