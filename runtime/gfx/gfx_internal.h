// The inside of an fg_gfx, and what the files of the recording half share. Backends do not see it.
#pragma once

#include "base/stopwatch.h"
#include "gfx/backend.h"
#include "gfx/pipeline_log.h"
#include "profiler/memory_accounts.h"
#include "profiler/metrics.h"
#include "profiler/paths.h"

typedef struct fg_pass {
  fg_target *target;
  fg_handle handle;
  fg_rect viewport;
} fg_pass;

typedef FG_ARRAY(uint64_t) fg_command_words;
typedef struct fg_filter_state fg_filter_state;

struct fg_gfx {
  fg_device *device;
  fg_error error;

  fg_handles handles;
  fg_resource *resources; // those with a live handle
  fg_resource *released;  // those whose release is recorded, and not yet replayed
  fg_memory_accounts memory;
  fg_handle picture;

  // Recording.
  fg_command_words commands;
  bool (*deferred)(void *context);
  void *deferred_context;
  bool in_frame;
  fg_stopwatch recording;
  double script_scale;                   // of its counts, once the frame is recorded
  fg_pass passes[FG_MAX_PASS_DEPTH + 1]; // the first is its own target
  int pass_depth;
  fg_pass active_pass; // as the commands so far leave it
  fg_paths paths;
  uint32_t open_path;
  size_t section_count; // in this frame
  fg_compute_use compute_use;
  uint32_t shader_count;
  fg_filter_state *filter;       // NULL unless inspect.h is in use
  fg_pipeline_log *pipeline_log; // NULL unless it was asked for

  // Replay.
  uint64_t *counters;      // the device's
  FG_ARRAY(char) readback; // where fg_readback's copies go
  fg_error replay_error;   // the first one since the last check
};

// Fails if a replay has failed, or the driver has, since the last check.
bool fg_gfx_check(fg_gfx *gfx);

// Appends a command of `size` bytes with only its head filled in. Valid until the next one.
void *fg_command_add(fg_gfx *gfx, fg_command_kind kind, size_t size);
bool fg_command_add_resource(fg_gfx *gfx, fg_command_kind kind, fg_resource *resource);
// `offset` and `region` start at zero.
fg_data_command *fg_command_add_data(fg_gfx *gfx, fg_command_kind kind, fg_resource *resource,
                                     const void *data, size_t size);

// Hands the list to the backend, and empties it. `listener` may be NULL. Returns whether any
// command came after the last section's boundary. A failure waits for fg_gfx_check.
bool fg_commands_replay(fg_gfx *gfx, const fg_section_listener *listener, bool count_shader_runs);

// Ends a public call. Outside a frame, replays what it recorded and checks the driver's answer.
bool fg_commands_commit(fg_gfx *gfx);

// Records a change of target or viewport, if the current pass needs one before it can draw.
bool fg_pass_activate(fg_gfx *gfx);

// A zeroed resource of `size` bytes with a handle, owned by `gfx`.
void *fg_resource_add(fg_gfx *gfx, fg_resource_kind kind, size_t size, const char *label);
// Gives a new resource its bytes, which count as memory of `kind` until it is released.
bool fg_resource_charge(fg_gfx *gfx, fg_resource *resource, fg_resource_kind kind, size_t bytes);
// Fails unless a buffer or a texture may have that many bytes.
bool fg_resource_check_size(fg_gfx *gfx, fg_resource_kind kind, size_t bytes);
// A buffer that counts as part of a mesh.
fg_handle fg_mesh_buffer_create(fg_gfx *gfx, const fg_buffer_desc *desc);
// Fails unless the handle is live and of that kind.
void *fg_resource_get(fg_gfx *gfx, fg_handle handle, fg_resource_kind kind);
// Ends a create call: the handle if `ok` and the driver agrees, or else 0, with the resource gone.
fg_handle fg_resource_commit(fg_gfx *gfx, fg_resource *resource, bool ok);
// Frees every resource, and the backend's objects for it.
void fg_resources_destroy_all(fg_gfx *gfx);
// Frees those whose release has just been replayed.
void fg_resources_free_released(fg_gfx *gfx);

bool fg_texture_check_level(fg_gfx *gfx, const fg_texture *texture, int level);

// The index of the mesh's layout for this shader. Fails if the mesh lacks one of its inputs.
bool fg_mesh_layout(fg_gfx *gfx, fg_mesh *mesh, const fg_shader *shader, uint32_t *layout);

// Such as "lines", for 2 vertices each.
const char *fg_primitives_of(int vertices);

typedef enum fg_indirect_kind {
  FG_INDIRECT_DISPATCH,
  FG_INDIRECT_DRAW,
  FG_INDIRECT_INDEXED_DRAW,
} fg_indirect_kind;

// Checks the arguments' place in their buffers, and fills in the defaults.
bool fg_indirect_describe(fg_gfx *gfx, const fg_indirect_desc *desc, fg_indirect_kind kind,
                          fg_indirect *indirect);

// Copies each stage's code, for the caller to free even after a failure.
bool fg_stages_copy(fg_gfx *gfx, const fg_shader_desc *desc, char **glsl, fg_spirv *spirv);
void fg_stages_free(char **glsl, fg_spirv *spirv);

// These two need the pipeline log. `target` is the one that is active before the frame's commands.
bool fg_pipeline_log_shader(fg_gfx *gfx, const fg_shader *shader, const fg_shader_desc *desc);
bool fg_pipeline_log_frame(fg_gfx *gfx, const fg_target *target);
void fg_pipeline_log_destroy(fg_pipeline_log *log);

// Set the error and give false, which also serves as the handle 0.
#define FG_REFUSE(gfx, ...) (fg_fail(&(gfx)->error, FG_INVALID, __VA_ARGS__), false)
#define FG_REFUSE_SIZE(gfx, ...) (fg_fail(&(gfx)->error, FG_TOO_LARGE, __VA_ARGS__), false)
