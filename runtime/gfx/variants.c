// Variants of a shader, with another fragment stage, and keeping the uniforms of all in step. A
// value is recorded only when it changes, so one that a shader has missed must be given to it
// later.
#include <stdlib.h>
#include <string.h>

#include "gfx/filter.h"

// In the masks of who lacks a value: this for the shader itself, and the next bits for its
// variants.
enum { OWN_BIT = 1, ALL_BITS = (OWN_BIT << (FG_VARIANT_COUNT + 1)) - 1 };

static bool has_input(const fg_shader *shader, const char *name) {
  for (int i = 0; i < shader->input_count; i++)
    if (strcmp(shader->inputs[i].name, name) == 0) return true;
  return false;
}

// Notes which of the shader's uniforms each of the variant's stands for.
static bool match_uniforms(fg_gfx *gfx, const fg_shader *shader, fg_shader *variant) {
  for (size_t i = 0; i < variant->uniforms.count; i++) {
    fg_uniform *uniform = &variant->uniforms.items[i];
    int slot = fg_shader_find(gfx, shader->base.handle, uniform->info.name);
    if (slot < 0 && i < variant->binding_count)
      return FG_REFUSE(gfx, "the variant would read \"%s\"", uniform->info.name);
    if (slot < 0) continue;
    uniform->original = &shader->uniforms.items[slot];
    uniform->writes = uniform->original->writes;
  }
  for (int i = 0; i < variant->input_count; i++)
    if (!has_input(shader, variant->inputs[i].name))
      return FG_REFUSE(gfx, "the variant would read \"%s\"", variant->inputs[i].name);
  return true;
}

bool fg_shader_add_variant(fg_gfx *gfx, fg_handle shader, fg_variant_kind kind,
                           const char *fragment, bool decides_depth) {
  fg_shader *own = fg_resource_get(gfx, shader, FG_SHADER);
  if (!own) return false;
  if (own->compute) return FG_REFUSE(gfx, "a compute shader has no fragment stage");
  fg_shader_desc desc = {.label = own->base.label, .fragment = fragment};
  for (int stage = 0; stage < FG_STAGE_FRAGMENT; stage++) {
    desc.glsl[stage] = own->glsl[stage];
    desc.spirv[stage] = own->spirv[stage];
  }
  fg_handle handle = fg_shader_create(gfx, &desc);
  if (!handle) return false;
  fg_shader *variant = fg_handles_get(&gfx->handles, handle);
  variant->is_variant = true;
  if (!fg_resource_commit(gfx, &variant->base, match_uniforms(gfx, own, variant))) return false;
  own->variants[kind] = variant;
  own->decides_depth = decides_depth;
  return true;
}

static bool follow_shader(fg_shader *shader) {
  for (size_t i = shader->binding_count; i < shader->uniforms.count; i++) {
    fg_uniform *uniform = &shader->uniforms.items[i];
    size_t room = (size_t)uniform->info.components * (size_t)uniform->info.elements;
    uniform->held = calloc(room, sizeof(uint32_t));
    if (!uniform->held) return false;
    memcpy(uniform->held, uniform->values, uniform->known_values * sizeof(uint32_t));
    uniform->held_elements = (int)(uniform->known_values / (size_t)uniform->info.components);
    uniform->lacked_by = uniform->held_elements ? ALL_BITS & ~OWN_BIT : 0;
  }
  shader->lacked_by = ALL_BITS & ~OWN_BIT;
  return true;
}

bool fg_uniforms_follow(fg_gfx *gfx) {
  for (fg_resource *resource = gfx->resources; resource; resource = resource->next)
    if (resource->kind == FG_SHADER && !follow_shader((fg_shader *)resource))
      return fg_fail_memory(&gfx->error);
  return true;
}

static size_t bytes_of(const fg_uniform *uniform, int elements) {
  return (size_t)elements * (size_t)uniform->info.components * sizeof(uint32_t);
}

void fg_uniforms_hold(const fg_uniform_command *command, bool is_recorded) {
  fg_uniform *uniform = (fg_uniform *)command->uniform;
  memcpy(uniform->held, command->values, bytes_of(uniform, command->elements));
  if (command->elements > uniform->held_elements) uniform->held_elements = command->elements;
  uniform->lacked_by |= is_recorded ? ALL_BITS & ~OWN_BIT : ALL_BITS;
  ((fg_shader *)command->shader)->lacked_by |= uniform->lacked_by;
}

static bool record_held(fg_gfx *gfx, const fg_shader *user, const fg_uniform *to,
                        const fg_uniform *from) {
  int elements = from->held_elements < to->info.elements ? from->held_elements : to->info.elements;
  size_t size = bytes_of(to, elements);
  fg_uniform_command *command = fg_command_add(gfx, FG_COMMAND_UNIFORM, sizeof *command + size);
  if (!command) return false;
  command->shader = user;
  command->uniform = to;
  command->elements = elements;
  memcpy(command->values, from->held, size);
  return true;
}

bool fg_uniforms_catch_up(fg_gfx *gfx, const fg_shader *shader, const fg_shader *user) {
  unsigned bit = OWN_BIT;
  for (int kind = 0; kind < FG_VARIANT_COUNT; kind++)
    if (shader->variants[kind] == user) bit = OWN_BIT << (kind + 1);
  if (!(shader->lacked_by & bit)) return true;
  ((fg_shader *)shader)->lacked_by &= ~bit;
  for (size_t i = user->binding_count; i < user->uniforms.count; i++) {
    fg_uniform *to = &user->uniforms.items[i];
    fg_uniform *from = user == shader ? to : to->original;
    if (!from || !(from->lacked_by & bit)) continue;
    from->lacked_by &= ~bit;
    if (!record_held(gfx, user, to, from)) return false;
  }
  return true;
}

bool fg_variant_draw(fg_gfx *gfx, const fg_draw_command *draw, const fg_shader *variant,
                     const fg_draw_state *state) {
  uint32_t layout = 0;
  if (draw->mesh && !fg_mesh_layout(gfx, draw->mesh, variant, &layout)) return false;
  fg_draw_command *command = fg_command_add(
      gfx, FG_COMMAND_DRAW, sizeof *command + variant->binding_count * sizeof(fg_binding));
  if (!command) return false;
  fg_command head = command->head;
  *command = *draw;
  command->head = head;
  command->shader = variant;
  command->layout = layout;
  command->state = *state;
  const fg_uniform *first = draw->shader->uniforms.items;
  for (size_t i = 0; i < variant->binding_count; i++)
    command->bindings[i] = draw->bindings[variant->uniforms.items[i].original - first];
  return true;
}
