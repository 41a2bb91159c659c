// Appending to the command list and handing it to the backend, and the commands that need no
// resource.
#include <string.h>

#include "base/hints.h"
#include "gfx/filter.h"

enum { MAX_WORDS = FG_MAX_COMMAND_BYTES / sizeof(uint64_t) };

bool fg_flush_deferred(fg_gfx *gfx) {
  bool (*flush)(void *context) = gfx->deferred;
  gfx->deferred = NULL;
  if (!flush) return true;
  if (gfx->filter) fg_log_swap_places(&gfx->filter->log);
  bool flushed = flush(gfx->deferred_context);
  if (gfx->filter) fg_log_swap_places(&gfx->filter->log);
  return flushed;
}

bool fg_defer(fg_gfx *gfx, bool (*flush)(void *context), void *context) {
  if (!fg_flush_deferred(gfx)) return false;
  gfx->deferred = flush;
  gfx->deferred_context = context;
  if (gfx->filter) memcpy(gfx->filter->log.deferred_place, gfx->filter->log.place, FG_MAX_PLACE);
  return true;
}

FG_NOINLINE static bool make_room(fg_gfx *gfx, size_t words) {
  if (!fg_flush_deferred(gfx)) return false;
  size_t needed = gfx->commands.count + words;
  if (needed > MAX_WORDS)
    return FG_REFUSE_SIZE(gfx, "this frame's commands and uploads pass the limit of %d MiB",
                          FG_MAX_COMMAND_BYTES >> 20);
  return FG_RESERVE(gfx->commands, needed) || fg_fail_memory(&gfx->error);
}

inline void *fg_command_add(fg_gfx *gfx, fg_command_kind kind, size_t size) {
  size_t words = (size + sizeof(uint64_t) - 1) / sizeof(uint64_t);
  size_t needed = gfx->commands.count + words;
  if ((gfx->deferred || needed > gfx->commands.capacity || needed > MAX_WORDS) &&
      !make_room(gfx, words))
    return NULL;
  fg_command *command = (fg_command *)&gfx->commands.items[gfx->commands.count];
  *command = (fg_command){kind, (uint32_t)(words * sizeof(uint64_t))};
  gfx->commands.count += words;
  return command;
}

bool fg_command_add_resource(fg_gfx *gfx, fg_command_kind kind, fg_resource *resource) {
  fg_resource_command *command = fg_command_add(gfx, kind, sizeof *command);
  if (command) command->resource = resource;
  return command != NULL;
}

fg_data_command *fg_command_add_data(fg_gfx *gfx, fg_command_kind kind, fg_resource *resource,
                                     const void *data, size_t size) {
  size_t copied = data && gfx->in_frame ? size : 0;
  fg_data_command *command = fg_command_add(gfx, kind, sizeof *command + copied);
  if (!command) return NULL;
  *command = (fg_data_command){.head = command->head,
                               .resource = resource,
                               .size = data ? size : 0,
                               .borrowed = copied ? NULL : data};
  if (copied) memcpy(command->copied, data, copied);
  return command;
}

bool fg_commands_replay(fg_gfx *gfx, const fg_section_listener *listener, bool count_shader_runs) {
  fg_replay replay = {.words = gfx->commands.items,
                      .word_count = gfx->commands.count,
                      .listener = listener,
                      .count_shader_runs = count_shader_runs,
                      .counters = gfx->counters,
                      .script_scale = gfx->script_scale,
                      .readback = gfx->readback.items,
                      .error = &gfx->replay_error};
  bool after_work = gfx->device->backend->replay(gfx->device, &replay);
  gfx->commands.count = 0;
  gfx->active_pass = (fg_pass){0};
  fg_resources_free_released(gfx);
  return after_work;
}

bool fg_commands_commit(fg_gfx *gfx) {
  if (gfx->in_frame) return true;
  fg_commands_replay(gfx, NULL, false);
  return fg_gfx_check(gfx);
}

static inline bool add_section_command(fg_gfx *gfx, fg_command_kind kind, uint32_t path) {
  if (!gfx->in_frame) return true;
  fg_section_command *command = fg_command_add(gfx, kind, sizeof *command);
  if (!command) return false;
  command->path = path;
  command->script = fg_stopwatch_read(&gfx->recording);
  return true;
}

bool fg_section_open(fg_gfx *gfx, const char *name, size_t length) {
  if (gfx->in_frame && gfx->section_count >= FG_MAX_ENTRIES)
    return FG_REFUSE(gfx, "this frame enters more than the limit of %d sections", FG_MAX_ENTRIES);
  uint32_t path;
  if (!fg_paths_child(&gfx->paths, gfx->open_path, name, length, &path, &gfx->error) ||
      !add_section_command(gfx, FG_COMMAND_ENTER, path))
    return false;
  gfx->open_path = path;
  gfx->section_count++;
  return true;
}

bool fg_section_close(fg_gfx *gfx) {
  if (gfx->open_path == FG_ROOT_PATH) return FG_REFUSE(gfx, "no section is open");
  if (!add_section_command(gfx, FG_COMMAND_LEAVE, gfx->open_path)) return false;
  gfx->open_path = gfx->paths.nodes.items[gfx->open_path].parent;
  return true;
}

bool fg_wait(fg_gfx *gfx) {
  return fg_command_add(gfx, FG_COMMAND_WAIT, sizeof(fg_command)) && fg_commands_commit(gfx);
}
