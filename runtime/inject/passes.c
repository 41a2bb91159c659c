#include "inject/passes.h"

#include <stdio.h>
#include <stdlib.h>

#include "inject/commands.h"
#include "inject/frames.h"
#include "inject/readback.h"
#include "inject/sections.h"
#include "inject/shaders.h"
#include "inject/storage.h"

enum { THUMBNAIL_SIDE = 160 };

// Its name is the section's, and the number of its description.
static void send_thumbnail(fg_context *context, uint32_t description) {
  const fg_passes *passes = &context->passes;
  bool exists = !passes->framebuffer ||
                fg_object_find(&context->objects, GL_FRAMEBUFFER, passes->framebuffer);
  if (!exists || context->in_begin || context->list_mode) return;
  char name[48];
  snprintf(name, sizeof name, "%s #%u", context->paths.nodes.items[passes->pass_path].name,
           (unsigned)description);
  fg_readback_send(
      context, name,
      (fg_readback){.framebuffer = passes->framebuffer, .longest_side = THUMBNAIL_SIDE});
}

// A pass without its description would be missing from the section that `passes` puts it in.
static void describe(fg_context *context, uint32_t path, const fg_pass_description *description) {
  if (!path || !context->session.in_frame) return;
  uint32_t number = fg_describe_pass(description);
  if (!number) fg_session_drop_frame(&context->session);
  fg_recorder_describe(context->session.recorder, path, number);
  if (!description->target.is_dispatch && fg_commands_extra_work() & FG_EXTRA_THUMBNAILS)
    send_thumbnail(context, number);
}

// A pass that only clears the window, or blits to it, has no viewport to go by.
static void settle_window_size(fg_passes *passes) {
  struct fg_pass_target *target = &passes->pass.target;
  if (!passes->pass_path || passes->framebuffer) return;
  if (target->width) {
    passes->window_size[0] = target->width;
    passes->window_size[1] = target->height;
  }
  target->width = passes->window_size[0];
  target->height = passes->window_size[1];
}

void fg_passes_describe(fg_context *context) {
  fg_passes *passes = &context->passes;
  settle_window_size(passes);
  describe(context, passes->dispatch_path, &passes->dispatch);
  describe(context, passes->pass_path, &passes->pass);
}

static uint32_t enter(fg_context *context, const char *kind, size_t number) {
  char name[32];
  int length = snprintf(name, sizeof name, "%s %zu", kind, number);
  fg_section_stack *stack = &context->session.stack;
  return fg_sections_push(stack, name, (size_t)length) ? stack->top : 0;
}

static void leave(fg_context *context, uint32_t *path, const fg_pass_description *description) {
  if (!*path) return;
  describe(context, *path, description);
  fg_stack_pop(&context->session.stack);
  *path = 0;
}

void fg_passes_end_dispatch(fg_context *context) {
  leave(context, &context->passes.dispatch_path, &context->passes.dispatch);
}

void fg_passes_end(fg_context *context) {
  fg_passes_end_dispatch(context);
  settle_window_size(&context->passes);
  leave(context, &context->passes.pass_path, &context->passes.pass);
  context->passes.compute_shaders.count = 0;
}

void fg_passes_restart(fg_context *context) {
  fg_passes_end(context);
  context->passes.count = 0;
}

static void add_shader(fg_context *context, fg_pass_description *description, uint32_t shader) {
  if (!fg_pass_add_shader(description, shader)) fg_session_drop_frame(&context->session);
}

// A window's size is in no call, so its pass is as large as its viewports.
static void cover_viewport(struct fg_pass_target *target, const uint32_t *viewport) {
  if (target->width < viewport[0]) target->width = viewport[0];
  if (target->height < viewport[1]) target->height = viewport[1];
}

void fg_passes_draw(fg_context *context, uint32_t framebuffer) {
  fg_passes *passes = &context->passes;
  if (passes->pass_path && passes->framebuffer == framebuffer) return;
  fg_passes_end(context);
  passes->framebuffer = framebuffer;
  passes->pass.shaders.count = passes->last_shader = 0;
  fg_describe_framebuffer(context, framebuffer, &passes->pass.target);
  passes->pass_path = enter(context, "pass", ++passes->count);
}

void fg_passes_note_shaders(fg_context *context) {
  fg_passes *passes = &context->passes;
  if (!passes->pass_path) return;
  if (!passes->framebuffer) cover_viewport(&passes->pass.target, context->objects.viewport);
  if (context->objects.program && context->objects.shader == passes->last_shader) return;
  uint32_t shaders[FG_STAGES];
  fg_current_shaders(context, false, shaders);
  for (int stage = 0; stage < FG_STAGES; stage++)
    if (shaders[stage]) add_shader(context, &passes->pass, shaders[stage]);
  passes->last_shader = shaders[0];
}

void fg_passes_dispatch(fg_context *context) {
  fg_passes *passes = &context->passes;
  uint32_t shaders[FG_STAGES];
  fg_current_shaders(context, true, shaders);
  fg_pass_description *dispatch = &passes->dispatch;
  uint32_t open_shader = dispatch->shaders.count ? dispatch->shaders.items[0] : 0;
  if (passes->dispatch_path && open_shader == shaders[0]) return;
  fg_passes_end_dispatch(context);
  size_t at = 0, count = passes->compute_shaders.count;
  while (at < count && passes->compute_shaders.items[at] != shaders[0])
    at++;
  if (at == count && !FG_PUSH(passes->compute_shaders, shaders[0])) return;
  dispatch->target.is_dispatch = true;
  dispatch->shaders.count = 0;
  add_shader(context, dispatch, shaders[0]);
  passes->dispatch_path = enter(context, "dispatch", at + 1);
}

void fg_passes_free(fg_passes *passes) {
  free(passes->pass.shaders.items);
  free(passes->dispatch.shaders.items);
  free(passes->compute_shaders.items);
}
