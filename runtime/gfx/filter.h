// What the files behind inspect.h share. The filter reads a frame's commands, and records them
// again with its changes.
#pragma once

#include "gfx/gfx_internal.h"
#include "gfx/inspect.h"
#include "profiler/record.h"

enum { FG_MAX_PLACE = 512 };

typedef struct fg_call_note {
  size_t label, place; // offsets into the log's text
} fg_call_note;

typedef struct fg_call_log {
  bool is_on;
  char place[FG_MAX_PLACE], deferred_place[FG_MAX_PLACE];
  FG_ARRAY(char) text;
  FG_ARRAY(fg_call_note) notes; // one for each call that the scene recorded
  FG_ARRAY(fg_logged_call) calls;
} fg_call_log;

typedef struct fg_tiny_texture {
  fg_texture *texture;
  bool shadow;
} fg_tiny_texture;

typedef struct fg_counting_target {
  fg_handle beside; // the scene's target, whose depth it shares
  fg_target *target;
} fg_counting_target;

typedef struct fg_overdraw {
  fg_texture *counts;
  bool is_done;
  FG_ARRAY(fg_counting_target) targets;
} fg_overdraw;

struct fg_filter_state {
  fg_call_log log;
  bool alters; // fg_alter_section has been called
  FG_ARRAY(fg_altered_section) sections;
  FG_ARRAY(fg_tiny_texture) tiny_textures;
  fg_overdraw overdraw;
  fg_command_words recorded; // the frame as the scene made it
};

// How far the filter has got in a frame.
typedef struct fg_cursor {
  fg_gfx *gfx;
  size_t word;
  uint32_t path;
  fg_target_command pass;
  uint64_t script; // of the last section command
  size_t calls;    // draws and dispatches so far, as recorded
  uint32_t spans;  // sections entered so far, as filtered
} fg_cursor;

// Makes it at the first call. NULL if memory runs out.
fg_filter_state *fg_filter_of(fg_gfx *gfx);
void fg_filter_destroy(fg_filter_state *filter);
// Rewrites the frame that has just been recorded.
bool fg_filter_frame(fg_gfx *gfx);
// The next recorded command, or NULL. It moves the cursor's path and pass along.
fg_command *fg_cursor_next(fg_cursor *cursor);
// The section that the cursor is in, if it has this experiment.
fg_altered_section *fg_cursor_has(const fg_cursor *cursor, fg_experiment experiment);
// Appends a copy.
bool fg_command_copy(fg_gfx *gfx, const fg_command *command);

// call_log.c
void fg_log_begin_frame(fg_call_log *log);
// Goes before and after deferred work, which belongs to the place that began it.
void fg_log_swap_places(fg_call_log *log);
// Follows the recording of each draw and dispatch. `number`, unless 0, is put after the label.
bool fg_log_note(fg_gfx *gfx, const char *label, uint32_t number);
// These two go round a call's command. `call` is the one that the scene recorded.
bool fg_log_open(fg_cursor *cursor, const fg_command *call);
bool fg_log_close(fg_cursor *cursor);
void fg_log_take(fg_call_log *log, const fg_record *record);

// experiments.c
// Changes a command where it lies. False if it is to be left out, or with `*failed`, on an error.
bool fg_experiments_apply(fg_cursor *cursor, fg_command *command, bool *failed);

// variants.c
// Starts to follow the values of uniforms.
bool fg_uniforms_follow(fg_gfx *gfx);
// Notes the values. Unless `is_recorded`, the shader gets them only when it is next used.
void fg_uniforms_hold(const fg_uniform_command *command, bool is_recorded);
// Records the values that `user`, which is the shader or a variant of it, has yet to get.
bool fg_uniforms_catch_up(fg_gfx *gfx, const fg_shader *shader, const fg_shader *user);
// Records `draw` with a variant of its shader, which must have caught up.
bool fg_variant_draw(fg_gfx *gfx, const fg_draw_command *draw, const fg_shader *variant,
                     const fg_draw_state *state);

// overdraw.c
// Makes the texture, if this frame has draws to count.
bool fg_overdraw_begin(fg_gfx *gfx);
// Records what counts a draw's fragments, or clears the depth that they are tested against. It may
// change the command.
bool fg_overdraw_mirror(fg_cursor *cursor, fg_command *command);
