// Meshes: named attributes over buffers, and how each shader reads them.
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "gfx/gfx_internal.h"

enum { MAX_STRIDE = 2048 }; // the least that a driver may allow

static int find_attribute(const fg_mesh *mesh, const char *name) {
  for (int i = 0; i < mesh->attribute_count; i++)
    if (strcmp(mesh->attributes[i].name, name) == 0) return i;
  return -1;
}

static void measure_bounds(fg_mesh *mesh, const fg_attribute_desc *desc, const char *data,
                           size_t count) {
  for (size_t i = 0; i < count; i++) {
    float point[4] = {0};
    memcpy(point, data + desc->offset + i * desc->stride, (size_t)desc->components * sizeof(float));
    for (int axis = 0; axis < 3; axis++) {
      mesh->bounds.low[axis] = i ? fminf(mesh->bounds.low[axis], point[axis]) : point[axis];
      mesh->bounds.high[axis] = i ? fmaxf(mesh->bounds.high[axis], point[axis]) : point[axis];
    }
  }
  mesh->has_bounds = true;
}

static size_t element_size(const fg_attribute_desc *desc) {
  return (size_t)desc->components * fg_scalars[desc->type].bytes;
}

static bool check_attribute(fg_gfx *gfx, const fg_attribute_desc *desc) {
  if (strlen(desc->name) >= FG_MAX_NAME)
    return FG_REFUSE(gfx, "an attribute's name is longer than %d bytes", FG_MAX_NAME - 1);
  if ((desc->components < 1 || desc->components > 4) && desc->components != 16)
    return FG_REFUSE(gfx, "attribute \"%s\" must have 1 to 4 components, or 16, not %d", desc->name,
                     desc->components);
  size_t size = element_size(desc);
  if (desc->stride && (desc->stride < size || desc->stride > MAX_STRIDE))
    return FG_REFUSE(gfx, "the stride of attribute \"%s\" must be from %zu to %d bytes, not %zu",
                     desc->name, size, MAX_STRIDE, desc->stride);
  if (!desc->buffer && !desc->stride && !desc->offset && desc->size % size)
    return FG_REFUSE(gfx, "attribute \"%s\" has %zu bytes, which is no whole number of %d x %s",
                     desc->name, desc->size, desc->components, fg_scalar_names[desc->type]);
  return true;
}

// Gives the number of elements that the attribute has data for.
static bool add_attribute(fg_gfx *gfx, fg_mesh *mesh, const fg_attribute_desc *given,
                          size_t *count) {
  if (!check_attribute(gfx, given)) return false;
  fg_attribute *attribute = &mesh->attributes[mesh->attribute_count];
  fg_attribute_desc *desc = &attribute->desc;
  snprintf(attribute->name, sizeof attribute->name, "%s", given->name);
  *desc = *given;
  desc->name = attribute->name;
  desc->data = NULL;
  if (!desc->stride) desc->stride = element_size(desc);
  if (!given->buffer)
    desc->buffer =
        fg_mesh_buffer_create(gfx, &(fg_buffer_desc){mesh->base.label, given->size, given->data});
  attribute->buffer = desc->buffer ? fg_resource_get(gfx, desc->buffer, FG_BUFFER) : NULL;
  if (!attribute->buffer) return false;
  attribute->owns_buffer = !given->buffer;
  mesh->attribute_count++;

  size_t bytes = attribute->buffer->bytes;
  if (desc->offset > bytes || bytes - desc->offset < element_size(desc))
    return FG_REFUSE(gfx,
                     "attribute \"%s\" at offset %zu is out of range: its buffer has %zu bytes",
                     desc->name, desc->offset, bytes);
  *count = (bytes - desc->offset - element_size(desc)) / desc->stride + 1;
  if (given->data && desc->type == FG_F32 && desc->components <= 4 && !desc->per_instance &&
      strcmp(desc->name, "position") == 0)
    measure_bounds(mesh, desc, given->data, *count);
  return true;
}

static bool add_attributes(fg_gfx *gfx, fg_mesh *mesh, const fg_mesh_desc *desc) {
  const char *first_with_data = NULL;
  size_t vertices_with_data = 0;
  mesh->count = mesh->instances = SIZE_MAX;
  for (int i = 0; i < desc->attribute_count; i++) {
    const fg_attribute_desc *attribute = &desc->attributes[i];
    size_t count;
    if (!add_attribute(gfx, mesh, attribute, &count)) return false;
    size_t *least = attribute->per_instance ? &mesh->instances : &mesh->count;
    if (count < *least) *least = count;
    // A buffer may be roomy on purpose, but data of two lengths is a mistake.
    if (attribute->buffer || attribute->per_instance) continue;
    if (first_with_data && count != vertices_with_data)
      return FG_REFUSE(gfx, "attribute \"%s\" has %zu vertices, but \"%s\" has %zu",
                       attribute->name, count, first_with_data, vertices_with_data);
    first_with_data = attribute->name;
    vertices_with_data = count;
  }
  return true;
}

static bool add_indices(fg_gfx *gfx, fg_mesh *mesh, const fg_mesh_desc *desc) {
  for (size_t i = 0; i < desc->index_count; i++)
    if (desc->indices[i] >= mesh->count)
      return FG_REFUSE(gfx,
                       "index %u (entry %zu of indices) is out of range: the vertices are 0 to %zu",
                       desc->indices[i], i + 1, mesh->count - 1);
  fg_handle buffer = fg_mesh_buffer_create(
      gfx,
      &(fg_buffer_desc){mesh->base.label, desc->index_count * sizeof(uint32_t), desc->indices});
  mesh->indices = fg_handles_get(&gfx->handles, buffer);
  mesh->count = desc->index_count;
  return buffer != 0;
}

fg_handle fg_mesh_create(fg_gfx *gfx, const fg_mesh_desc *desc) {
  if (!desc->attribute_count && !desc->indices)
    return FG_REFUSE(gfx, "a mesh needs attributes or indices");
  fg_mesh *mesh = fg_resource_add(gfx, FG_MESH, sizeof *mesh, desc->label);
  if (!mesh) return 0;
  mesh->primitive = desc->primitive;
  bool ok = add_attributes(gfx, mesh, desc);
  if (ok && desc->indices) ok = add_indices(gfx, mesh, desc);
  return fg_resource_commit(gfx, &mesh->base, ok);
}

bool fg_mesh_bounds(fg_gfx *gfx, fg_handle mesh, fg_bounds *bounds) {
  const fg_mesh *found = fg_resource_get(gfx, mesh, FG_MESH);
  if (found) *bounds = found->bounds;
  return found && found->has_bounds;
}

bool fg_mesh_has_attribute(fg_gfx *gfx, fg_handle mesh, const char *name) {
  const fg_mesh *found = fg_resource_get(gfx, mesh, FG_MESH);
  return found && find_attribute(found, name) >= 0;
}

static bool refuse_missing(fg_gfx *gfx, const fg_mesh *mesh, const char *input) {
  char names[FG_MAX_ATTRIBUTES * (FG_MAX_NAME + 2)] = "none";
  size_t used = 0;
  for (int i = 0; i < mesh->attribute_count; i++)
    used += (size_t)snprintf(names + used, sizeof names - used, "%s%s", i ? ", " : "",
                             mesh->attributes[i].name);
  return FG_REFUSE(gfx, "the shader reads attribute \"%s\", which the mesh (%s) lacks; it has: %s",
                   input, mesh->base.label, names);
}

bool fg_mesh_layout(fg_gfx *gfx, fg_mesh *mesh, const fg_shader *shader, uint32_t *layout) {
  for (*layout = 0; *layout < mesh->layouts.count; ++*layout)
    if (mesh->layouts.items[*layout].shader == shader->base.handle) return true;

  fg_layout added = {.shader = shader->base.handle};
  for (int i = 0; i < shader->input_count; i++) {
    const fg_input *input = &shader->inputs[i];
    int index = find_attribute(mesh, input->name);
    if (index < 0) return refuse_missing(gfx, mesh, input->name);
    added.attribute_of_input[i] = index;
    const fg_attribute_desc *desc = &mesh->attributes[index].desc;
    bool fractional = desc->type == FG_F32 || desc->type == FG_F16;
    bool wants_integers = input->type->scalar != FG_F32;
    bool only_one_is_a_matrix = (input->type->components == 16) != (desc->components == 16);
    if ((wants_integers && fractional) || only_one_is_a_matrix)
      return FG_REFUSE(gfx, "the shader reads \"%s\" as %s, but the mesh has %d x %s", input->name,
                       input->type->name, desc->components, fg_scalar_names[desc->type]);
  }
  return FG_PUSH(mesh->layouts, added) || fg_fail_memory(&gfx->error);
}
