// What resources of every kind share: a handle, a memory account, and being released.
#include <stdio.h>
#include <stdlib.h>

#include "gfx/gfx_internal.h"

// Drivers count in 32 bits, and some fail silently past that.
static const size_t MAX_RESOURCE_BYTES = INT32_MAX;

const char *const fg_resource_kind_names[FG_RESOURCE_KIND_COUNT + 1] = {
    [FG_BUFFER] = "buffer", [FG_TEXTURE] = "texture", [FG_MESH] = "mesh",
    [FG_TARGET] = "target", [FG_SHADER] = "shader",
};

void *fg_resource_add(fg_gfx *gfx, fg_resource_kind kind, size_t size, const char *label) {
  // The backend's data follows the struct, in the same allocation.
  fg_resource *resource = calloc(1, size + gfx->device->backend->resource_size);
  if (resource) resource->handle = fg_handles_add(&gfx->handles, resource);
  if (!resource || !resource->handle) {
    free(resource);
    fg_fail_memory(&gfx->error);
    return NULL;
  }
  resource->kind = kind;
  resource->backend_data = (char *)resource + size;
  snprintf(resource->label, sizeof resource->label, "%s", label ? label : "unlabelled");
  resource->next = gfx->resources;
  if (resource->next) resource->next->previous = resource;
  gfx->resources = resource;
  return resource;
}

bool fg_resource_check_size(fg_gfx *gfx, fg_resource_kind kind, size_t bytes) {
  if (bytes > 0 && bytes <= MAX_RESOURCE_BYTES) return true;
  return FG_REFUSE_SIZE(gfx, "a %s of %zu bytes is outside the limit of 1 to %zu",
                        fg_resource_kind_names[kind], bytes, MAX_RESOURCE_BYTES);
}

bool fg_resource_charge(fg_gfx *gfx, fg_resource *resource, fg_resource_kind kind, size_t bytes) {
  if (bytes && !fg_memory_charge(&gfx->memory, fg_resource_kind_names[kind], resource->label, bytes,
                                 &resource->account))
    return fg_fail_memory(&gfx->error);
  resource->bytes = bytes;
  return true;
}

void *fg_resource_get(fg_gfx *gfx, fg_handle handle, fg_resource_kind kind) {
  fg_resource *resource = fg_handles_get(&gfx->handles, handle);
  if (resource && resource->kind == kind) return resource;
  if (resource)
    fg_fail(&gfx->error, FG_INVALID, "a %s is needed, not a %s (%s)", fg_resource_kind_names[kind],
            fg_resource_kind_names[resource->kind], resource->label);
  else
    fg_fail(&gfx->error, FG_INVALID, "the %s was released", fg_resource_kind_names[kind]);
  return NULL;
}

fg_handle fg_resource_commit(fg_gfx *gfx, fg_resource *resource, bool ok) {
  if (ok && fg_commands_commit(gfx)) return resource->handle;
  fg_error cause = gfx->error;
  fg_release(gfx, resource->handle);
  gfx->error = cause;
  return 0;
}

static void move_to_released(fg_gfx *gfx, fg_resource *resource) {
  if (resource->previous)
    resource->previous->next = resource->next;
  else
    gfx->resources = resource->next;
  if (resource->next) resource->next->previous = resource->previous;
  resource->next = gfx->released;
  gfx->released = resource;
}

static bool release(fg_gfx *gfx, fg_resource *resource) {
  if (!fg_command_add_resource(gfx, FG_COMMAND_RELEASE, resource)) return false;
  fg_handles_remove(&gfx->handles, resource->handle);
  if (resource->bytes) fg_memory_refund(&gfx->memory, resource->account, resource->bytes);
  move_to_released(gfx, resource);
  return true;
}

static bool release_mesh_buffers(fg_gfx *gfx, const fg_mesh *mesh) {
  for (int i = 0; i < mesh->attribute_count; i++)
    if (mesh->attributes[i].owns_buffer && !release(gfx, mesh->attributes[i].buffer)) return false;
  return !mesh->indices || release(gfx, mesh->indices);
}

static bool draws_into(const fg_target *target, fg_handle handle) {
  for (int i = 0; i < target->attachment_count; i++)
    if (target->attachments[i].texture == handle) return true;
  return target->base.handle == handle;
}

bool fg_release(fg_gfx *gfx, fg_handle resource) {
  fg_resource *released = fg_handles_get(&gfx->handles, resource);
  if (!released) return FG_REFUSE(gfx, "it was released already");
  for (int depth = 1; depth <= gfx->pass_depth; depth++)
    if (draws_into(gfx->passes[depth].target, resource))
      return FG_REFUSE(gfx, "an open pass draws into this %s (%s), so it cannot be released",
                       fg_resource_kind_names[released->kind], released->label);
  if (!release(gfx, released)) return false;
  if (released->kind == FG_MESH && !release_mesh_buffers(gfx, (fg_mesh *)released)) return false;
  return fg_commands_commit(gfx);
}

static void free_resource(fg_resource *resource) {
  if (resource->kind == FG_MESH) free(((fg_mesh *)resource)->layouts.items);
  if (resource->kind == FG_SHADER) {
    fg_shader *shader = (fg_shader *)resource;
    for (size_t i = 0; i < shader->uniforms.count; i++) {
      free(shader->uniforms.items[i].info.name);
      free(shader->uniforms.items[i].values);
      free(shader->uniforms.items[i].held);
    }
    fg_stages_free(shader->glsl, shader->spirv);
    free(shader->uniforms.items);
  }
  free(resource);
}

void fg_resources_free_released(fg_gfx *gfx) {
  while (gfx->released) {
    fg_resource *resource = gfx->released;
    gfx->released = resource->next;
    free_resource(resource);
  }
}

void fg_resources_destroy_all(fg_gfx *gfx) {
  while (gfx->resources)
    move_to_released(gfx, gfx->resources);
  for (fg_resource *resource = gfx->released; resource; resource = resource->next)
    gfx->device->backend->destroy_resource(gfx->device, resource);
  fg_resources_free_released(gfx);
}
