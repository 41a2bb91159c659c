// Lists the textures and buffers of all stages, and gives each name one binding.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shader/linker.h"

enum { MAX_ELEMENTS = 1024 };

// What the stages so far have under one name. Its place in the list is its binding.
typedef struct binding {
  char name[FG_LONG_NAME];
  fg_program_resource resource;
  bool is_array;
} binding;

typedef FG_ARRAY(binding) bindings;

bool fg_is_storage_block(const fg_module *module, const fg_instruction *variable) {
  const fg_instruction *type = fg_type_innermost(module, fg_type_pointee(module, variable));
  return variable->operands[0] == SpvStorageClassStorageBuffer ||
         fg_module_decoration(module, type->id, FG_WHOLE, SpvDecorationBufferBlock);
}

void fg_resource_name(const fg_unit *unit, const fg_instruction *variable,
                      char name[FG_LONG_NAME]) {
  static const char DXC_COUNTER[] = "counter.var.";
  const fg_module *module = &unit->module;
  const fg_instruction *type = fg_type_innermost(module, fg_type_pointee(module, variable));
  const char *own = fg_unit_name(unit, variable->id, FG_WHOLE);
  // GLSL names a block by its type. HLSL's buffers share types, and only a cbuffer has no variable.
  if (type->op == SpvOpTypeStruct && (!unit->hlsl || !*own))
    own = fg_unit_name(unit, type->id, FG_WHOLE);
  const char *counter = strstr(own, "@count");
  if (counter)
    snprintf(name, FG_LONG_NAME, "%.*s.counter", (int)(counter - own), own);
  else if (strncmp(own, DXC_COUNTER, strlen(DXC_COUNTER)) == 0)
    snprintf(name, FG_LONG_NAME, "%s.counter", own + strlen(DXC_COUNTER));
  else if (*own)
    snprintf(name, FG_LONG_NAME, "%s", own);
  else
    snprintf(name, FG_LONG_NAME, "set%u_binding%u",
             fg_module_number(module, variable->id, FG_WHOLE, SpvDecorationDescriptorSet),
             fg_module_number(module, variable->id, FG_WHOLE, SpvDecorationBinding));
}

static bool is_writable(const fg_module *module, const fg_instruction *variable,
                        const fg_instruction *type) {
  if (fg_module_decoration(module, variable->id, FG_WHOLE, SpvDecorationNonWritable)) return false;
  for (uint32_t i = 0; type->op == SpvOpTypeStruct && i < type->count; i++)
    if (!fg_module_decoration(module, type->id, i, SpvDecorationNonWritable)) return true;
  return type->op != SpvOpTypeStruct;
}

// Cuts an array of textures after the last element that is used, as OpenGL does: scripts need not
// give the others. Gives its length.
static uint32_t trim(fg_module *module, const fg_instruction *variable) {
  const fg_instruction *array = fg_type_pointee(module, variable);
  uint32_t declared = fg_type_length(module, array), length = 0;
  FG_EACH_INSTRUCTION (at, module) {
    if (at->op != SpvOpAccessChain && at->op != SpvOpLoad) continue;
    if (at->operands[0] != variable->id) continue;
    if (at->op == SpvOpLoad || at->count < 2) return declared;
    const fg_instruction *index = fg_module_get(module, at->operands[1]);
    if (index->op != SpvOpConstant || index->operands[0] >= declared) return declared;
    if (index->operands[0] >= length) length = index->operands[0] + 1;
  }
  if (length == 0 || length == declared) return declared;
  uint32_t integer = fg_module_declare(module, SpvOpTypeInt, 0, FG_OPERANDS(32, 0));
  uint32_t constant = fg_module_declare(module, SpvOpConstant, integer, FG_OPERANDS(length));
  fg_module_retype(
      module, variable->id, SpvStorageClassUniformConstant,
      fg_module_declare(module, SpvOpTypeArray, 0, FG_OPERANDS(array->operands[0], constant)));
  return length;
}

static bool describe(fg_unit *unit, const fg_instruction *variable, binding *it, fg_error *error) {
  fg_module *module = &unit->module;
  fg_program_resource *resource = &it->resource;
  const fg_instruction *whole = fg_type_pointee(module, variable);
  const fg_instruction *type = whole->op == SpvOpTypeArray ? fg_type_element(module, whole) : whole;
  fg_resource_name(unit, variable, it->name);
  it->is_array = type != whole;
  resource->stages = 1U << unit->stage;
  resource->elements = fg_type_length(module, whole);
  if (fg_type_is_array(type) || resource->elements > MAX_ELEMENTS)
    return fg_unit_refuse(
        unit, error, it->name,
        "\"%s\" must be an array of one dimension, with a stated length of at most %d", it->name,
        MAX_ELEMENTS);
  if (type->op == SpvOpTypeStruct) {
    bool is_storage = fg_is_storage_block(module, variable);
    resource->kind = is_storage ? FG_DESCRIPTOR_STORAGE : FG_DESCRIPTOR_BLOCK;
    resource->writes = is_storage && is_writable(module, variable, type);
    resource->block_size = fg_type_struct_size(module, type);
    return true;
  }
  if (type->op == SpvOpTypeImage) {
    resource->kind = FG_DESCRIPTOR_IMAGE;
    resource->writes = is_writable(module, variable, type);
    resource->format = fg_type_image_format(type);
  } else if (type->op != SpvOpTypeSampledImage) {
    return fg_unit_refuse(unit, error, it->name, "\"%s\" has a type that scripts cannot set",
                          it->name);
  }
  fg_type_name(module, type, resource->type);
  if (it->is_array) resource->elements = trim(module, variable);
  return true;
}

static bool merge(binding *into, const binding *it, fg_error *error) {
  fg_program_resource *all = &into->resource;
  const fg_program_resource *one = &it->resource;
  bool formats_differ = all->format && one->format && all->format != one->format;
  if (all->kind != one->kind || strcmp(all->type, one->type) != 0 ||
      into->is_array != it->is_array || formats_differ)
    return fg_fail_link(error, "\"%s\" is declared with two types", it->name);
  all->stages |= one->stages;
  all->writes |= one->writes;
  if (one->format) all->format = one->format;
  if (one->elements > all->elements) all->elements = one->elements;
  if (one->block_size > all->block_size) all->block_size = one->block_size;
  return true;
}

static bool is_resource(const fg_instruction *at) {
  if (at->op != SpvOpVariable) return false;
  SpvStorageClass storage = at->operands[0];
  return storage == SpvStorageClassUniformConstant || storage == SpvStorageClassUniform ||
         storage == SpvStorageClassStorageBuffer;
}

static bool bind_stage(fg_unit *unit, bindings *list, fg_error *error) {
  fg_module *module = &unit->module;
  const fg_instruction *loose = fg_value_variable(module, FG_VALUES_LOOSE);

  FG_EACH_INSTRUCTION (at, module) {
    if (!is_resource(at) || at == loose) continue;
    binding it = {0};
    if (!describe(unit, at, &it, error)) return false;
    if (at->op == SpvOpNop) continue; // trimmed, and moved to where this loop will meet it again
    size_t index = 0;
    while (index < list->count && strcmp(list->items[index].name, it.name) != 0)
      index++;
    if (index == list->count && !FG_PUSH(*list, it)) return fg_fail_memory(error);
    if (!merge(&list->items[index], &it, error)) return false;
    fg_module_decorate(module, at->id, SpvDecorationDescriptorSet, 0);
    fg_module_decorate(module, at->id, SpvDecorationBinding, (uint32_t)index);
  }
  return true;
}

static bool add_elements(fg_program *program, const binding *it, uint32_t number) {
  for (uint32_t i = 0; i < it->resource.elements; i++) {
    fg_program_resource resource = it->resource;
    resource.binding = number;
    resource.element = i;
    if (asprintf(&resource.name, it->is_array ? "%s[%u]" : "%s", it->name, i) < 0) return false;
    if (FG_PUSH(program->resources, resource)) continue;
    free(resource.name);
    return false;
  }
  return true;
}

bool fg_bind_resources(fg_linker *linker) {
  bindings list = {0};
  bool ok = true;
  for (int i = 0; ok && i < linker->count; i++)
    ok = bind_stage(&linker->units[i], &list, linker->error);
  for (size_t i = 0; ok && i < list.count; i++)
    ok =
        add_elements(linker->program, &list.items[i], (uint32_t)i) || fg_fail_memory(linker->error);
  linker->program->blocks[FG_VALUES_LOOSE].binding = (uint32_t)list.count;
  free(list.items);
  return ok;
}
