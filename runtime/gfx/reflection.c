#include "gfx/reflection.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool add_uniform(fg_reflection *reflection, const char *name, fg_uniform uniform) {
  size_t scalars = (size_t)uniform.info.components * (size_t)uniform.info.elements;
  uniform.info.name = strdup(name);
  if (scalars) uniform.values = calloc(scalars, sizeof(uint32_t));
  bool allocated = uniform.info.name && (uniform.values || !scalars);
  if (allocated && FG_PUSH(reflection->shader->uniforms, uniform)) return true;
  free(uniform.info.name);
  free(uniform.values);
  return fg_fail_memory(reflection->error);
}

static bool is_readonly(const fg_reflection *reflection, const char *name) {
  size_t length = strcspn(name, "[");
  for (const char *const *listed = reflection->readonly; listed && *listed; listed++)
    if (strlen(*listed) == length && strncmp(*listed, name, length) == 0) return true;
  return false;
}

static bool add_binding(fg_reflection *reflection, const char *name, fg_uniform uniform,
                        int *unit) {
  const fg_device_limits *limits = reflection->limits;
  const int allowed[] = {[FG_UNIFORM_SAMPLER] = limits->texture_units,
                         [FG_UNIFORM_IMAGE] = limits->image_units,
                         [FG_UNIFORM_BLOCK] = limits->uniform_blocks,
                         [FG_UNIFORM_STORAGE] = limits->storage_blocks};
  fg_uniform_kind kind = uniform.info.kind;
  *unit = reflection->units_taken[kind]++;
  if (*unit >= allowed[kind] || *unit >= FG_MAX_UNITS)
    return fg_fail(reflection->error, FG_INVALID,
                   "\"%s\" is past the limit of %d bindings of its kind", name, *unit);
  bool writable = kind == FG_UNIFORM_IMAGE || kind == FG_UNIFORM_STORAGE;
  uniform.location = *unit;
  uniform.writes = writable && !is_readonly(reflection, name);
  if (!add_uniform(reflection, name, uniform)) return false;
  reflection->shader->binding_count++;
  return true;
}

bool fg_reflect_texture(fg_reflection *reflection, const char *name, const fg_glsl_type *type,
                        int *unit) {
  fg_uniform uniform = {.info = {.kind = type->kind, .type_name = type->name}, .type = type};
  return add_binding(reflection, name, uniform, unit);
}

bool fg_reflect_block(fg_reflection *reflection, const char *name, fg_uniform_kind kind,
                      size_t size, int *unit) {
  const char *type_name = kind == FG_UNIFORM_BLOCK ? "uniform block" : "storage block";
  fg_uniform uniform = {.info = {.kind = kind, .type_name = type_name, .block_size = size}};
  return add_binding(reflection, name, uniform, unit);
}

bool fg_reflect_value(fg_reflection *reflection, const char *name, const fg_glsl_type *type,
                      int elements, int location) {
  fg_uniform_info info = {.kind = FG_UNIFORM_VALUE,
                          .type_name = type->name,
                          .scalar = type->scalar,
                          .components = type->components,
                          .elements = elements};
  return add_uniform(reflection, name,
                     (fg_uniform){.info = info, .type = type, .location = location});
}

bool fg_reflect_input(fg_reflection *reflection, const char *name, const fg_glsl_type *type,
                      int elements, int location) {
  fg_shader *shader = reflection->shader;
  if (!type || elements > 1 || (type->columns > 1 && type->components != 16))
    return fg_fail(reflection->error, FG_INVALID,
                   "vertex input \"%s\" must be a scalar, a vector or a mat4", name);
  if (shader->input_count == FG_MAX_ATTRIBUTES)
    return fg_fail(reflection->error, FG_INVALID, "the shader has more than %d vertex inputs",
                   FG_MAX_ATTRIBUTES);
  fg_input *input = &shader->inputs[shader->input_count++];
  *input = (fg_input){.location = location, .type = type};
  snprintf(input->name, sizeof input->name, "%s", name);
  return true;
}

static const fg_glsl_type *find_type(fg_reflection *reflection, const char *name,
                                     const char *type_name) {
  const fg_glsl_type *type = fg_glsl_type_find(type_name);
  if (!type)
    fg_fail(reflection->error, FG_INVALID, "uniform \"%s\" has a type that scripts cannot set (%s)",
            name, type_name);
  return type;
}

static bool add_resource(fg_reflection *reflection, const fg_program_resource *resource) {
  int unit;
  if (resource->kind == FG_DESCRIPTOR_BLOCK || resource->kind == FG_DESCRIPTOR_STORAGE) {
    fg_uniform_kind kind =
        resource->kind == FG_DESCRIPTOR_BLOCK ? FG_UNIFORM_BLOCK : FG_UNIFORM_STORAGE;
    return fg_reflect_block(reflection, resource->name, kind, resource->block_size, &unit);
  }
  const fg_glsl_type *type = find_type(reflection, resource->name, resource->type);
  return type && fg_reflect_texture(reflection, resource->name, type, &unit);
}

bool fg_reflect_program(fg_reflection *reflection, const fg_program *program) {
  fg_shader *shader = reflection->shader;
  shader->geometry_vertices = (int)program->geometry_vertices;
  shader->tessellated_vertices = (int)program->tessellated_vertices;
  shader->instances_from_zero = program->instances_from_zero;
  for (size_t i = 0; i < program->resources.count; i++) {
    const fg_program_resource *resource = &program->resources.items[i];
    if (!add_resource(reflection, resource)) return false;
    shader->uniforms.items[i].writes &= resource->writes;
    shader->uniforms.items[i].format = resource->format;
  }
  for (size_t i = 0; i < program->values.count; i++) {
    const fg_program_value *value = &program->values.items[i];
    const fg_glsl_type *type = find_type(reflection, value->name, value->type);
    if (!type || !fg_reflect_value(reflection, value->name, type, (int)value->elements, (int)i))
      return false;
  }
  for (size_t i = 0; i < program->inputs.count; i++) {
    const fg_program_variable *input = &program->inputs.items[i];
    if (!fg_reflect_input(reflection, input->name, fg_glsl_type_find(input->type),
                          (int)input->elements, (int)input->location))
      return false;
  }
  return true;
}
